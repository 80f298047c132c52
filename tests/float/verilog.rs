//! The operators as Verilog: in Verilator, after synthesis, and under lint.

use std::cmp::Ordering;

use gatewright::arith::Float;
use gatewright::design::Engine;
use gatewright::eda;
use gatewright::num::FloatValue;
use gatewright::prelude::*;

use crate::support::{both_ways, core, ecp5, fields, items, pipeline, simulate, values};

/// A design that reads each pair of operands in each of `formats`, which have the same fields.
fn design(
    formats: Vec<FloatFormat>,
    pairs: Items,
    hardware: for<'m> fn(Float<'m>, Float<'m>) -> Vec<Signal<'m>>,
    model: fn(&FloatValue, &FloatValue) -> Vec<BigInt>,
) -> Design {
    let m = Module::new("dut", ecp5(200));
    pipeline(&m, [("a", formats[0]), ("b", formats[0])], |[a, b]| {
        let results =
            |&format| hardware(Float::from_bits(a.bits(), format), Float::from_bits(b.bits(), format));
        formats.iter().map(results).collect::<Vec<_>>()
    });
    let circuit = m.finish().unwrap();
    let mut expected = Items::new(circuit.streams()[1].fields.len());
    for (x, _) in pairs.iter() {
        let results =
            |&format| model(&FloatValue::from_bits(format, &x[0]), &FloatValue::from_bits(format, &x[1]));
        expected.push(formats.iter().flat_map(results), false);
    }
    Design::new(circuit).checked_by(vec![pairs], move |_| vec![expected.clone()])
}

fn arithmetic<'m>(a: Float<'m>, b: Float<'m>) -> Vec<Signal<'m>> {
    [a.add_flagged(b), a.mul_flagged(b), a.div_flagged(b), a.sqrt()].map(fields).concat()
}

fn arithmetic_model(a: &FloatValue, b: &FloatValue) -> Vec<BigInt> {
    [a.add(b), a.mul(b), a.div(b), a.sqrt()].map(values).concat()
}

fn everything<'m>(a: Float<'m>, b: Float<'m>) -> Vec<Signal<'m>> {
    let order = a.compare(b);
    let comparisons = [order.less, order.less_or_equal, order.equal].map(|holds| [holds.value, holds.flags]);
    let extremes = vec![a.min(b).bits(), a.max(b).bits()];
    [arithmetic(a, b), fields(a.sub_flagged(b)).into(), comparisons.concat(), extremes].concat()
}

fn everything_model(a: &FloatValue, b: &FloatValue) -> Vec<BigInt> {
    let holds = |test: fn(Ordering) -> bool, quiet| {
        [BigInt::from(a.compare(b).is_some_and(test)), a.comparison_flags(b, quiet).into()]
    };
    let comparisons =
        [holds(Ordering::is_lt, false), holds(Ordering::is_le, false), holds(Ordering::is_eq, true)];
    let extremes = vec![a.min(b).to_bits(), a.max(b).to_bits()];
    [arithmetic_model(a, b), values(a.sub(b)).into(), comparisons.concat(), extremes].concat()
}

#[test]
fn every_pair_of_an_eight_bit_format_is_exact_in_verilator() {
    // An odd multiplier reaches every pair, and changes both operands on every cycle.
    let pairs = items((0..=u16::MAX).map(|index| index.wrapping_mul(40_503).to_le_bytes()));
    simulate(
        &design(both_ways("e4m3").into(), pairs, everything, everything_model),
        Engine::Verilator,
        false,
    )
    .unwrap();
}

/// Only synthesis sees the carry cells, so only this checks them.
#[test]
fn the_operators_are_exact_after_synthesis() {
    let pairs = core("op=add format=f16").stimulus()[0].clone();
    simulate(&design(vec![FloatFormat::F16], pairs, arithmetic, arithmetic_model), Engine::Verilator, true)
        .unwrap();
}

#[test]
fn the_verilog_is_lint_clean() {
    let flagged = ["add", "mul", "fma", "div", "sqrt", "lt", "convert to=i16", "convert format=u16 to=f16"];
    let plain = ["add subnormals=false", "mul", "min", "sincos", "atan2", "rsqrt", "exp", "ln"];
    for keys in
        flagged.map(|op| format!("op={op} flags=true")).into_iter().chain(plain.map(|op| format!("op={op}")))
    {
        let folder = tempfile::tempdir().unwrap();
        let built = core(&keys).build(folder.path()).unwrap();
        let names = built.manifest.files.iter().chain(&built.manifest.sim_files);
        let files: Vec<_> = names.map(|name| built.output.hdl_dir().join(name)).collect();
        eda::lint(&files, "dut").unwrap_or_else(|error| panic!("{keys}: {error}"));
    }
}
