//! Conversions between formats, and to and from integers and fixed point.

use gatewright::prelude::*;

use crate::support::{assert_core_is_exact, core, items, run};

const ROUNDINGS: [&str; 6] =
    ["nearest-even", "nearest-away", "nearest-up", "toward-zero", "floor", "ceiling"];
const FLOATS: [&str; 7] = ["e2m1", "e2m9", "e4m3", "f16", "bf16", "f32", "f64"];
const FIXED: [&str; 9] = ["i1", "u1", "i8", "u16", "i32", "u64", "i1f15", "u0f40", "i64f64"];

/// Tries every value of a format of up to 12 bits, and the core's own stimulus for any other.
fn assert_converts(from: &str, to: &str, keys: &str) {
    let keys = format!("op=convert format={from} to={to} flags=true interface=valid clock_mhz=100 {keys}");
    let shape = core(&keys).circuit().streams()[0].fields[0].shape();
    let all = || Items::from_samples((0..1 << shape.bits).map(|bits| shape.wrap(&bits.into())));
    assert_core_is_exact(&keys, (shape.bits <= 12).then(all));
}

#[test]
fn every_format_converts_to_every_other() {
    for (from, to) in FLOATS.iter().flat_map(|from| FLOATS.map(|to| (from, to))) {
        assert_converts(from, to, "subnormals=true");
        assert_converts(from, to, "subnormals=false");
    }
    assert_converts("e15m112", "f32", "");
    assert_converts("f64", "e15m112", "");
}

#[test]
fn integers_and_fixed_point_convert_both_ways() {
    let mut random = fastrand::Rng::with_seed(1);
    for (float, fixed) in FLOATS.iter().flat_map(|float| FIXED.map(|fixed| (float, fixed))) {
        let subnormals = format!("subnormals={}", random.u8(..3) > 0);
        assert_converts(fixed, float, &subnormals);
        assert_converts(float, fixed, &format!("{subnormals} rounding={}", ROUNDINGS[random.usize(..6)]));
    }
}

#[test]
fn each_rounding_is_the_one_that_its_name_says() {
    let input = items([2.5, -2.5, 3.5, -0.25, 1e9, f32::NAN].map(|x: f32| [x.to_bits()]));
    let expected =
        [[2, -2, 4, 0], [3, -3, 4, 0], [3, -2, 4, 0], [2, -2, 3, 0], [2, -3, 3, -1], [3, -2, 4, 0]];
    for (rounding, expected) in ROUNDINGS.into_iter().zip(expected) {
        let output = run(core(&format!("op=convert to=i8 rounding={rounding}")).circuit(), &input);
        assert_eq!(output, Items::from_samples(expected.into_iter().chain([127, 0])), "{rounding}");
    }
}
