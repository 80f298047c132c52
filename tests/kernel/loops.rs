//! `Real::repeat` in hardware.

use gatewright::design::Engine;
use gatewright::prelude::*;

use crate::support::*;

/// Counts `x` down by `step`, and then halves what a first loop found. A large `x` does not converge.
fn two_loops<T: Real>([x, step, later]: [T; 3]) -> ([T; 3], [T::Bool; 2]) {
    let ([left, passes, _], converged) = T::repeat(6, [x, T::lit(0.0), T::lit(0.0)], |[left, passes, _]| {
        let next = left - step.abs();
        ([next, passes + T::lit(1.0), left], next.less(T::lit(0.0)))
    });
    let ([small, other], halved) = T::repeat(3, [passes * later, left], |[a, b]| {
        ([b * T::lit(0.5), a], a.abs().less(step * T::lit(0.25)))
    });
    ([small, other + later, passes], [converged, halved])
}

#[test]
fn loops_give_what_the_host_does() {
    let kernel = Kernel::new("two_loops", F32, ["x", "step", "later"], two_loops);
    let (mut random, mut verdicts) = (fastrand::Rng::with_seed(1), std::collections::BTreeSet::new());
    for _ in 0..300 {
        let inputs = [8.0, 2.0, 6.0].map(|most| most * random.f32());
        let (numbers, conditions) = two_loops(inputs);
        let host = [&numbers.map(f64::from)[..], &conditions.map(f64::from)].concat();
        assert_eq!(kernel.eval(&inputs.map(f64::from)).unwrap(), host);
        let (numbers, conditions) = two_loops(inputs.map(f64::from));
        assert_eq!(
            kernel.reference(&inputs.map(f64::from)).unwrap(),
            [&numbers[..], &conditions.map(f64::from)].concat()
        );
        verdicts.insert(conditions);
    }
    assert_eq!(verdicts.len(), 4, "each loop must converge for some items only");
}

#[test]
fn two_loops_pass_the_testbench_with_frames() {
    let kernel = Kernel::new("two_loops", FloatFormat::F16, ["x", "step", "later"], two_loops);
    let design = kernel.pipeline_with(ecp5(200), Handshake { ready: true, last: true }).unwrap();
    assert_eq!(design.circuit().latency(), None);
    assert_eq!(design.files().unwrap().0.items_per_clock, 1.0 / 6.0);
    assert_lint_is_clean(design.circuit());
    simulate(&design, Engine::Verilator);
    assert_hardware_matches_model(&design, 1);
}

#[test]
fn degenerate_loops_give_what_the_host_does() {
    fn degenerate<T: Real>([x, y]: [T; 2]) -> ([T; 4], [T::Bool; 3]) {
        let ([a], never_ran) = T::repeat(0, [x], |[a]| ([a * a], a.less(y)));
        let ([b], once) = T::repeat(1, [a], |[b]| ([b + y], b.less(y)));
        let ([c, d], invariant) = T::repeat(3, [b, y], |[c, d]| ([c + d, T::lit(2.0)], x.less(y)));
        let ([same], _) = T::repeat(2, [c], |[same]| ([same], T::lit(1.0).less(T::lit(0.0))));
        ([a, b, d, same], [never_ran, once, invariant])
    }
    let kernel = Kernel::new("degenerate", FloatFormat::F16, ["x", "y"], degenerate);
    for inputs in [[1.0, 2.0], [5.0, 3.0]] {
        let (numbers, conditions) = degenerate(inputs);
        assert_eq!(kernel.eval(&inputs).unwrap(), [&numbers[..], &conditions.map(f64::from)].concat());
    }
    assert_hardware_matches_model(&design(&kernel, 100), 1);
}
