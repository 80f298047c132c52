//! Folding, sharing, and the count of operators.

use gatewright::kernel::{Count, OperatorKind, Traced};
use gatewright::prelude::*;

use crate::support::*;

fn lit(value: f64) -> Traced {
    Traced::lit(value)
}

#[test]
fn literals_are_folded_in_the_kernels_format() {
    let kernel = Kernel::new("folded", F32, ["x"], |[x]| x * (lit(16777216.0) + lit(1.0) - lit(16777215.0)));
    assert_eq!(kernel.eval(&[5.0]).unwrap(), [5.0]);
    assert_eq!(kernel.reference(&[5.0]).unwrap(), [10.0]);
    assert!(kernel.operators().unwrap().total.counts.is_empty());
    assert_eq!(kernel.fused().eval(&[5.0]).unwrap(), [10.0]);
}

#[test]
fn inexact_identities_are_left_alone() {
    let kernel = Kernel::new("kept", F32, ["x"], |[x]| [x + lit(0.0), x * lit(0.0)]);
    assert!(same(kernel.eval(&[-0.0]).unwrap()[0], 0.0));
    assert!(kernel.eval(&[f64::INFINITY]).unwrap()[1].is_nan());
    let flushed = Kernel::new("flushed", F32.flushing(), ["x"], |[x]| x * lit(1.0));
    assert_eq!(flushed.eval_bits(&Items::from_samples([1])).unwrap(), Items::from_samples([0]));
}

#[test]
fn repeats_are_shared_and_dead_code_is_dropped() {
    let kernel = Kernel::new("shared", F32, ["x", "y"], |[x, y]| {
        let _unused = x.exp() / y;
        [(x * y).sin() + (y * x).cos(), (x + x) / lit(8.0), lit(4.0) / x * lit(3.0), x * lit(2.0).ln()]
    });
    insta::assert_snapshot!(kernel.operators().unwrap(), @r"
    operator                    total
    add                             1
    mul                             1
    mul, constant                   2
    mul, power of two               1
    div, constant                   1
    div, power of two               1
    sincos                          1
    ");
}

#[test]
fn powers_of_two_take_no_multiplier() {
    let kernel = Kernel::new("scaled", F32, ["x"], |[x]| (x + x) * lit(-0.25) / lit(16.0));
    let design = design(&kernel, 200);
    let area = design.circuit().estimate().area;
    assert!(area.multipliers == 0 && area.luts < 800, "{area:?}");
    let (manifest, _) = design.files().unwrap();
    assert_eq!(manifest.core["operators"]["total"]["counts"]["mul"]["power_of_two"], 2);
}

#[test]
fn each_block_has_its_own_count() {
    let kernel = Kernel::new("blocks", F32, ["x", "y"], |[x, y]| {
        let sine = y.sin();
        let ([z], _) = Real::repeat(9, [x], |[z]| ([z * (x / y)], z.less(sine)));
        let _unused = Real::repeat(9, [z], |[z]| ([z.sqrt()], z.less(x)));
        z + y.cos()
    });
    let operators = kernel.operators().unwrap();
    assert_eq!(operators.blocks[1].count(OperatorKind::Mul), Count { variable: 1, ..Count::default() });
    insta::assert_snapshot!(operators, @r"
    operator                   before     loop    after    total
    add                             0        0        1        1
    mul                             0        1        0        1
    div                             1        0        0        1
    sincos                          1        0        0        1
    compare                         0        1        0        1
    ");
}
