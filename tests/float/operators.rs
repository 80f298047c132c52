//! The correctly rounded operators, on the built-in simulator.

use gatewright::prelude::*;

use crate::support::{assert_core_is_exact, core, items, run};

const FLAGGED: [&str; 9] = ["add", "sub", "mul", "fma", "div", "sqrt", "lt", "le", "eq"];

fn assert_edge_cases_are_exact(formats: &[&str], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for (format, op) in
        formats.iter().flat_map(|format| FLAGGED.iter().chain(&["min", "max"]).map(move |op| (format, op)))
    {
        let keys = format!(
            "op={op} format={format} flags={} subnormals={} target={} clock_mhz={} max_dsps={} interface=valid",
            FLAGGED.contains(op),
            random.u8(..3) > 0,
            ["ecp5-85k", "generic"][random.usize(..2)],
            random.u32(20..=250),
            [0, 156, 156][random.usize(..3)],
        );
        assert_core_is_exact(&keys, None);
    }
}

#[test]
fn edge_cases_are_exact_in_narrow_and_lopsided_formats() {
    assert_edge_cases_are_exact(&["e2m1", "e2m9", "e3m2", "e5m2", "e15m1", "e3m20", "f16", "bf16"], 1);
}

#[test]
fn edge_cases_are_exact_in_wide_formats() {
    assert_edge_cases_are_exact(&["f32", "f64"], 2);
}

#[test]
fn edge_cases_are_exact_in_the_widest_format() {
    for op in ["add", "mul", "fma", "div", "sqrt"] {
        assert_core_is_exact(&format!("op={op} format=e15m112 flags=true target=generic clock_mhz=30"), None);
    }
}

#[test]
fn every_fused_multiply_add_of_a_five_bit_format_is_exact() {
    for keys in ["format=e2m2", "format=e3m1", "format=e3m1 subnormals=false"] {
        let triples = items((0..1 << 15).map(|bits| [bits & 31, bits >> 5 & 31, bits >> 10]));
        assert_core_is_exact(&format!("op=fma flags=true clock_mhz=50 {keys}"), Some(triples));
    }
}

/// The fields that an f32 operator gives for one pair of operands.
fn result(keys: &str, operands: [u32; 2]) -> Vec<u32> {
    let output = run(core(keys).circuit(), &items([operands]));
    output.get(0).0.iter().map(|field| field.try_into().unwrap()).collect()
}

#[test]
fn a_tiny_product_that_rounds_up_to_the_least_normal_number_underflows() {
    assert_eq!(result("op=mul flags=true", [0x0080_0000, 0x3f7f_ffff]), [0x0080_0000, 3]);
    assert_eq!(result("op=mul flags=true subnormals=false", [0x0080_0000, 0x3f7f_ffff]), [0, 3]);
}

#[test]
fn zeros_keep_their_signs() {
    const MINUS: u32 = 1 << 31;
    assert_eq!(result("op=add", [MINUS, MINUS]), [MINUS]);
    assert_eq!(result("op=add", [MINUS, 0]), [0]);
    assert_eq!(result("op=sub", [MINUS, 0]), [MINUS]);
    assert_eq!(result("op=add subnormals=false", [MINUS | 1, MINUS | 2]), [MINUS]);
    assert_eq!(result("op=min", [0, MINUS]), [MINUS]);
    assert_eq!(result("op=max", [MINUS, 0]), [0]);
}

#[test]
fn a_nan_gives_way_in_min_and_max() {
    assert_eq!(result("op=min", [0x7fc0_0000, 0x4000_0000]), [0x4000_0000]);
    assert_eq!(result("op=max", [0xc000_0000, 0x7f80_0001]), [0xc000_0000]);
    assert_eq!(result("op=max", [0xffff_ffff, 0x7f80_0001]), [0x7fc0_0000]);
}

#[test]
fn a_fused_subnormal_result_is_rounded_once() {
    // The product is just under half a last place. Rounding it in `f64` first makes a tie, which would go up.
    let operands = [0x1a00_0001u32, 0x19ff_fffe, 0x0040_0001];
    assert_eq!(run(core("op=fma").circuit(), &items([operands])), Items::from_samples([0x0040_0001]));
}
