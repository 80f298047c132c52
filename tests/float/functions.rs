//! The functions: their error against `f64`, and their special values.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use gatewright::design::Engine;
use gatewright::num::FloatValue;
use gatewright::prelude::*;

use crate::support::{both_ways, core, format, items, run, simulate};

const UNARY: [&str; 4] = ["sincos", "rsqrt", "exp", "ln"];

fn function(op: &str, format: FloatFormat) -> Design {
    core(&format!(
        "op={op} format={format} subnormals={} interface=valid clock_mhz=30",
        format.has_subnormals()
    ))
}

fn truth(op: &str, x: &[f64]) -> Vec<f64> {
    match op {
        "sincos" if x[0].abs() >= 2f64.powi(21) => vec![f64::NAN; 2],
        "sincos" => vec![x[0].sin(), x[0].cos()],
        "atan2" => vec![x[0].atan2(x[1])],
        "rsqrt" => vec![1.0 / x[0].sqrt()],
        "exp" => vec![x[0].exp()],
        _ => vec![x[0].ln()],
    }
}

/// Whether `got` is `exact`, or is one of the two numbers on either side of it.
fn is_faithful(got: &FloatValue, exact: f64) -> bool {
    let format = got.format();
    if *got == FloatValue::from_f64(format, exact) {
        return true;
    }
    let (size, least_normal) = (got.to_f64().abs(), f64::from(1 - format.bias()).exp2());
    let step = |by: i32| FloatValue::from_bits(format, &(got.to_bits() + by)).to_f64().abs();
    let above = if size == 0.0 && !format.has_subnormals() { least_normal } else { step(1) };
    let is_between = match size < exact.abs() {
        true => exact.abs() < above,
        false => size > 0.0 && step(-1) < exact.abs(),
    };
    is_between && !got.is_nan() && got.is_negative() == exact.is_sign_negative()
}

/// Runs a function on `input`, or else on the core's own stimulus.
fn assert_is_faithful(op: &str, format: FloatFormat, input: Option<Items>) {
    let design = function(op, format);
    let input = input.unwrap_or_else(|| design.stimulus()[0].clone());
    for ((operands, _), (results, _)) in input.iter().zip(run(design.circuit(), &input).iter()) {
        let x: Vec<f64> = operands.iter().map(|bits| FloatValue::from_bits(format, bits).to_f64()).collect();
        for (bits, exact) in results.iter().zip(truth(op, &x)) {
            let got = FloatValue::from_bits(format, bits);
            assert!(is_faithful(&got, exact), "{op}{x:?} in {format:?} is {:e}, not {exact:e}", got.to_f64());
        }
    }
}

fn assert_is_faithful_everywhere(format: FloatFormat) {
    for op in UNARY {
        assert_is_faithful(op, format, Some(Items::from_samples(0..1 << format.bits())));
    }
    assert_is_faithful("atan2", format, None);
}

#[test]
fn every_f16_is_within_one_ulp() {
    assert_is_faithful_everywhere(FloatFormat::F16);
}

#[test]
fn every_bf16_is_within_one_ulp() {
    assert_is_faithful_everywhere(FloatFormat::BF16);
}

#[test]
fn every_number_of_small_and_lopsided_formats_is_within_one_ulp() {
    ["e2m1", "e2m8", "e3m2", "e4m3", "e5m5", "e9m1"]
        .into_iter()
        .flat_map(both_ways)
        .for_each(assert_is_faithful_everywhere);
}

#[test]
fn every_angle_of_a_seven_bit_format_is_within_one_ulp() {
    for format in both_ways("e3m3") {
        assert_is_faithful("atan2", format, Some(items((0..1 << 14).map(|pair| [pair >> 7, pair & 127]))));
    }
}

#[test]
fn hard_f32_arguments_are_within_one_ulp() {
    for op in UNARY.into_iter().chain(["atan2"]) {
        both_ways("f32").into_iter().for_each(|format| assert_is_faithful(op, format, None));
    }
}

#[test]
fn hard_f64_arguments_pass_the_testbench() {
    for op in UNARY.into_iter().chain(["atan2"]) {
        simulate(&function(op, format("f64")), Engine::Native, false).unwrap();
    }
}

/// Each row is the operands and then the results, which must be the nearest f32 bit for bit.
fn assert_table<const N: usize>(op: &str, rows: &[([f64; N], &[f64])]) {
    let bits = |x: f64| FloatValue::from_f64(FloatFormat::F32, x).to_bits();
    let input = items(rows.iter().map(|(operands, _)| operands.map(bits)));
    for ((operands, expected), (got, _)) in
        rows.iter().zip(run(function(op, FloatFormat::F32).circuit(), &input).iter())
    {
        assert_eq!(got, expected.iter().copied().map(bits).collect::<Vec<_>>(), "{op}{operands:?}");
    }
}

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

#[test]
fn special_values_are_those_of_ieee_754() {
    assert_table(
        "sincos",
        &[([0.0], &[0.0, 1.0]), ([-0.0], &[-0.0, 1.0]), ([-INF], &[NAN; 2]), ([NAN], &[NAN; 2])],
    );
    assert_table(
        "rsqrt",
        &[
            ([0.0], &[INF]),
            ([-0.0], &[-INF]),
            ([INF], &[0.0]),
            ([-1.0], &[NAN]),
            ([-INF], &[NAN]),
            ([4.0], &[0.5]),
        ],
    );
    assert_table(
        "exp",
        &[([0.0], &[1.0]), ([-0.0], &[1.0]), ([INF], &[INF]), ([-INF], &[0.0]), ([NAN], &[NAN])],
    );
    assert_table(
        "ln",
        &[([1.0], &[0.0]), ([0.0], &[-INF]), ([-0.0], &[-INF]), ([INF], &[INF]), ([-1.0], &[NAN])],
    );
}

#[test]
fn atan2_follows_the_table_of_ieee_754() {
    let upper_half = [
        (0.0, 0.0, 0.0),
        (0.0, -0.0, PI),
        (0.0, 1.0, 0.0),
        (0.0, -1.0, PI),
        (1.0, 0.0, FRAC_PI_2),
        (1.0, -0.0, FRAC_PI_2),
        (1.0, INF, 0.0),
        (1.0, -INF, PI),
        (INF, 1.0, FRAC_PI_2),
        (INF, -1.0, FRAC_PI_2),
        (INF, INF, FRAC_PI_4),
        (INF, -INF, 3.0 * FRAC_PI_4),
        (NAN, 1.0, NAN),
        (0.0, NAN, NAN),
        (INF, NAN, NAN),
    ];
    let rows: Vec<_> =
        upper_half.iter().flat_map(|&(y, x, angle)| [([y, x], [angle]), ([-y, x], [-angle])]).collect();
    assert_table("atan2", &rows.iter().map(|(operands, angle)| (*operands, &angle[..])).collect::<Vec<_>>());
}

#[test]
fn sincos_is_right_up_to_its_limit_and_nan_from_there() {
    let limit = 2f32.powi(21);
    let angles = [limit.next_down(), -limit.next_down(), limit, -limit, limit.next_up(), f32::MAX];
    assert_is_faithful("sincos", FloatFormat::F32, Some(Items::from_samples(angles.map(f32::to_bits))));
}
