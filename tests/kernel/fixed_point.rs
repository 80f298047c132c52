//! Fixed-point kernels against the saturating wrapper.

use fixed::traits::Fixed as FixedType;
use fixed::types::{I1F7, I4F4, I8F0, I8F8, I16F16, U0F8, U4F4};
use gatewright::kernel::Saturating;
use gatewright::prelude::*;

use crate::support::*;

fn operators<T: Real>(a: T, b: T) -> Vec<T> {
    let scaled = [a / T::lit(-0.5), a / T::lit(4.0), a * T::lit(1.0), a / T::lit(0.0), T::lit(0.3) / b];
    [
        &[a + b, a - b, a * b, a / b, a.mul_add(b, a), a.sqrt(), -(-a), a.abs(), a.min(b), a.max(b)][..],
        &scaled,
    ]
    .concat()
}

fn assert_eval_matches_wrapper<F: FixedType>(
    kernel: &Kernel,
    items: &Items,
    host: impl Fn(&[Saturating<F>]) -> Vec<Saturating<F>>,
) {
    let format = FixedFormat::of::<F>();
    let number = |units: &BigInt| {
        Saturating(F::from_num(FixedValue::from_raw(units.clone(), format).unwrap().to_f64()))
    };
    for ((inputs, _), (outputs, _)) in items.iter().zip(kernel.eval_bits(items).unwrap().iter()) {
        let inputs = Vec::from_iter(inputs.iter().map(number));
        assert_eq!(Vec::from_iter(outputs.iter().map(number)), host(&inputs), "{format}, for {inputs:?}");
    }
}

fn check_every_pair<F: FixedType>() {
    let format = FixedFormat::of::<F>();
    let kernel = Kernel::new("operators", format, ["a", "b"], |[a, b]| operators(a, b));
    let mut pairs = Items::new(2);
    (0..1 << 16)
        .for_each(|n: i32| pairs.push([n, n >> 8].map(|bits| format.shape.wrap(&bits.into())), false));
    assert_eval_matches_wrapper::<F>(&kernel, &pairs, |pair| operators(pair[0], pair[1]));
    assert_hardware_matches_model(&design(&kernel, 150), 1);
}

#[test]
fn every_pair_of_bytes_gives_what_the_wrapper_does() {
    check_every_pair::<I4F4>();
    check_every_pair::<I1F7>();
    check_every_pair::<I8F0>();
    check_every_pair::<U4F4>();
    check_every_pair::<U0F8>();
}

#[test]
fn random_graphs_give_what_the_wrapper_does() {
    for seed in 0..20 {
        let kernel =
            Kernel::new("random", FixedFormat::of::<I16F16>(), ["a", "b"], |x| random_function(seed, 10, &x));
        assert_eval_matches_wrapper::<I16F16>(&kernel, &kernel.stimulus().unwrap(), |x| {
            random_function(seed, 10, x)
        });
        if seed < 3 {
            assert_hardware_matches_model(&design(&kernel, 120), seed);
        }
    }
}

#[test]
fn functions_are_within_a_unit_of_the_wrapper() {
    fn functions<T: Real>(x: T) -> [T; 6] {
        [x.sin(), x.tan(), x.exp(), x.ln(), x.rsqrt(), x.acos()]
    }
    let kernel = Kernel::new("functions", FixedFormat::of::<I8F8>(), ["x"], |[x]| functions(x));
    for x in (i16::MIN..i16::MAX).step_by(97).chain(-300..300).map(I8F8::from_bits) {
        for (got, wanted) in kernel.eval(&[x.to_num()]).unwrap().into_iter().zip(functions(Saturating(x))) {
            assert!(
                (got - wanted.0.to_num::<f64>()).abs() <= 1.0 / 256.0,
                "{got}, not {}, for {x}",
                wanted.0
            );
        }
    }
    assert_hardware_matches_model(&design(&kernel, 100), 1);
}
