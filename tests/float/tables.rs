//! `FunctionTable`, with closures.

use std::ops::Range;

use gatewright::arith::FunctionTable;
use gatewright::prelude::*;

use crate::support::{circuit, ecp5, pipeline, run};

/// Tries every input. One that is outside the domain must give the function of the nearer end.
fn assert_is_within(input: FixedFormat, domain: Range<f64>, error: f64, function: impl Fn(f64) -> f64) {
    let table = FunctionTable::new(input, domain.clone(), error, &function).unwrap();
    let dut = circuit(|m| pipeline(m, ("x", input), |x| table.evaluate(x)));
    let real = |raw: &BigInt, point: i32| i64::try_from(raw).unwrap() as f64 * f64::from(-point).exp2();
    let all = Items::from_samples((0..1 << input.shape.bits).map(|bits| input.shape.wrap(&bits.into())));
    let xs: Vec<f64> = all.iter().map(|(raw, _)| real(&raw[0], input.fraction_bits)).collect();
    let inside = || xs.iter().copied().filter(|x| domain.contains(x));
    let (first, last) = (inside().reduce(f64::min).unwrap(), inside().reduce(f64::max).unwrap());
    let point = dut.streams()[1].fields[0].fraction_bits.unwrap_or(0);
    for (x, (y, _)) in xs.iter().zip(run(&dut, &all).iter()) {
        let miss = (real(&y[0], point) - function(x.clamp(first, last))).abs();
        assert!(miss <= error, "over {domain:?}, the error at {x} is {miss:e}, not within {error:e}");
    }
}

#[test]
fn signed_domains_are_within_their_error() {
    assert_is_within(FixedFormat::signed(16, 12), -4.0..4.0, 1e-4, f64::tanh);
    assert_is_within(FixedFormat::signed(12, 9), -4.0..4.0, 1e-9, f64::sin);
    assert_is_within(FixedFormat::signed(12, 8), -7.3..-0.6, 1e-5, f64::recip);
}

#[test]
fn domains_need_not_be_powers_of_two() {
    assert_is_within(FixedFormat::unsigned(14, 11), 0.3..5.7, 2e-6, f64::ln);
    assert_is_within(FixedFormat::signed(13, 10), -0.77..2.1, 1e-3, |x| 100.0 * (-x * x).exp());
    assert_is_within(FixedFormat::unsigned(12, 4), 100.0..100.05, 1e-3, f64::sqrt);
    assert_is_within(FixedFormat::unsigned(12, 4), f64::NEG_INFINITY..f64::INFINITY, 1e-3, |x| {
        (x + 1.0).sqrt()
    });
}

#[test]
fn any_scale_and_any_error_will_do() {
    assert_is_within(FixedFormat::unsigned(12, -3), 0.0..30_000.0, 500.0, |x| x * x / 7.0);
    assert_is_within(FixedFormat::signed(12, 20), -1.0..1.0, 1e-12, f64::sin);
    assert_is_within(FixedFormat::signed(12, 8), -8.0..8.0, 1e-3, |_| -2.5);
    assert_is_within(FixedFormat::signed(12, 8), -8.0..8.0, 1e-3, |_| 0.0);
    assert_is_within(FixedFormat::signed(12, 8), -8.0..8.0, 1e-3, f64::abs);
    assert_is_within(FixedFormat::signed(12, 8), -8.0..8.0, 10.0, f64::cos);
}

#[test]
fn seeded_waves_are_within_their_error() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let [start, length, rate, phase, digits] = [(); 5].map(|()| random.f64());
        let domain = 4.0 * start - 4.0..4.0 * start - 3.9 + 4.0 * length;
        let wave = |x: f64| (6.0 * rate * x + 6.0 * phase).sin() * x;
        assert_is_within(FixedFormat::signed(12, 9), domain, 10f64.powf(-1.0 - 8.0 * digits), wave);
    }
}

#[test]
fn a_table_that_cannot_be_made_is_refused() {
    let input = FixedFormat::unsigned(16, 14);
    let fine = FunctionTable::new(input, 1.0..2.0, 1e-3, f64::ln).unwrap();
    let m = Module::new("dut", ecp5(100));
    pipeline(&m, ("x", FixedFormat::unsigned(18, 16)), |x| fine.evaluate(x));
    let errors = [
        FunctionTable::new(input, 5.0..6.0, 1e-3, f64::ln).err(),
        FunctionTable::new(input, f64::NAN..1.0, 1e-3, f64::ln).err(),
        FunctionTable::new(input, 0.0..1.0, 1e-3, f64::ln).err(),
        FunctionTable::new(input, 1.0..2.0, 0.0, f64::ln).err(),
        FunctionTable::new(FixedFormat::unsigned(129, 0), 1.0..2.0, 1e-3, f64::ln).err(),
        FunctionTable::new(FixedFormat::unsigned(32, 32), 0.0..1.0, 1e-9, f64::sqrt).err(),
        m.finish().err(),
    ];
    insta::assert_snapshot!(
        errors.map(|error| error.expect("it is refused").message().to_owned()).join("\n")
    );
}
