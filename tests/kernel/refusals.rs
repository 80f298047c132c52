//! What each mistake says.

use std::cell::Cell;

use gatewright::hdl::Pass;
use gatewright::kernel::Traced;
use gatewright::prelude::*;

use crate::support::*;

/// Each error, with the text of the line that it names in place of that line's number.
fn messages(errors: impl IntoIterator<Item = gatewright::Error>) -> String {
    let describe = |error: gatewright::Error| {
        let place = error.place().expect("a mistake has a place").clone();
        assert_eq!(place.file, file!(), "{error}");
        let line = include_str!("refusals.rs").lines().nth(place.line.unwrap() - 1).unwrap();
        error.to_string().replace(&place.to_string(), line.trim())
    };
    errors.into_iter().map(describe).collect::<Vec<_>>().join("\n\n")
}

fn refused(kernel: Kernel) -> gatewright::Error {
    kernel.pipeline(Target::ECP5_85K, Mhz(100)).err().expect("the kernel is refused")
}

fn identity(format: impl Into<gatewright::kernel::Format>) -> Kernel {
    Kernel::new("k", format, ["x"], |[x]| x)
}

fn halve([x]: [Traced; 1]) -> Traced {
    Traced::repeat(4, [x], |[x]| ([x * Real::lit(0.5)], x.less(Real::lit(1.0)))).0[0]
}

#[test]
fn functions() {
    let (early, leaked) = (Traced::lit(1.0) + Traced::lit(2.0), Cell::new(None));
    let leak = |[x]: [Traced; 1]| {
        leaked.set(Some(x));
        ([x], x.less(x))
    };
    let kernels = [
        Kernel::new("k", F32, ["x"], |[x]| x % x),
        Kernel::new("k", F32, ["x"], |[x]| x + early),
        Kernel::new("k", F32, ["x"], |[x]| Real::repeat(2, [x], leak).0[0] + leaked.get().unwrap()),
        Kernel::new("k", F32, ["x"], |[_]| leaked.get().unwrap()),
        Kernel::new("k", F32, ["x"], |x| Real::repeat(2, x, |x| ([halve(x)], x[0].less(x[0])))),
        Kernel::new("k", F32, ["x"], |x| Real::repeat(70_000, x, leak)),
    ];
    insta::assert_snapshot!(messages(kernels.map(refused)));
}

#[test]
fn formats() {
    let kernels = [
        Kernel::new("k", FloatFormat::new(15, 112).unwrap(), ["x"], |[x]| x.tan()),
        Kernel::new("k", FixedFormat::signed(64, 32), ["x"], |[x]| x.exp()),
        identity(FixedFormat::signed(16, 8)).fused(),
        identity(FixedFormat::signed(16, 17)),
        identity(FixedFormat::unsigned(u32::MAX, 0)),
    ];
    insta::assert_snapshot!(messages(kernels.map(refused)));
}

#[test]
fn ports_and_clocks() {
    let kernels = [
        Kernel::new("k", F32, [], |[]| Traced::lit(1.0)),
        Kernel::new("k", F32, ["x"], |[_]| Vec::<Traced>::new()),
        Kernel::new("k", F32, ["x", "x"], |inputs| inputs),
        Kernel::new("module", F32, ["x"], |inputs| inputs),
        identity(F32).outputs(["a", "b"]),
        identity(F32).tried_on([[1.0, 2.0]]),
    ];
    let (looping, no_ready) = (Kernel::new("k", F32, ["x"], halve), Handshake { ready: false, last: false });
    let others = [
        identity(F32).eval(&[]).unwrap_err(),
        identity(F32).eval_bits(&Items::from_samples([-1])).unwrap_err(),
        identity(F32).pipeline(Target::ECP5_85K, Mhz(900)).err().unwrap(),
        looping.pipeline_with(ecp5(100), no_ready).err().unwrap(),
    ];
    insta::assert_snapshot!(messages(kernels.map(refused).into_iter().chain(others)));
}

#[test]
fn modules() {
    fn mistake(describe: impl for<'m> FnOnce(&'m Module, Stream<'m, Signal<'m>>)) -> gatewright::Error {
        let m = Module::new("m", ecp5(100));
        describe(&m, m.input_stream("s_axis", ("x", unsigned(8))));
        m.finish().unwrap_err()
    }
    fn first(state: Vec<Signal<'_>>, (): ()) -> Pass<'_, Vec<Signal<'_>>, ()> {
        Pass { next: vec![state[0]], result: (), done: state[0].bit(0) }
    }
    let errors = [
        mistake(|_, s| drop(identity(F32).apply(s))),
        mistake(|m, s| drop(m.shared_operator("op", s.data(), |x| x + *s.data()))),
        mistake(|m, s| drop(m.shared_operator("op", s.data(), |x| x.delay(1)))),
        mistake(|m, s| _ = m.shared_operator("op", s.data(), |x| x + 1).call(s.data())),
        mistake(|m, s| drop(s.pipeline("p", |x| m.shared_operator("op", &x, |x| x + 1).call(&(x * x))))),
        mistake(|_, s| drop(s.map(|x| (vec![x * x], (), ())).recirculate("r", 0, first))),
        mistake(|_, s| drop(s.map(|x| (vec![x, x], (), ())).recirculate("r", 2, first))),
    ];
    insta::assert_snapshot!(messages(errors));
}

#[test]
fn a_panic_or_another_kernel_leaves_a_trace_whole() {
    let kernel = Kernel::new("outer", F32, ["x"], |[x]| {
        let failing = || Kernel::new("inner", F32, ["y"], |[_]| -> Traced { panic!("the author's own") });
        assert!(std::panic::catch_unwind(failing).is_err());
        x * Real::lit(identity(F32).eval(&[3.0]).unwrap()[0])
    });
    assert_eq!(kernel.eval(&[2.0]).unwrap(), [6.0]);
}
