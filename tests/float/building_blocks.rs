//! `short_product`, `quotient` and `root`, against integers.

use fastrand::Rng;
use gatewright::arith::{quotient, root, short_product};
use gatewright::prelude::*;

use crate::support::{assert_gives, circuit, items, pipeline, run};

/// Often an end of the range, or all ones below some bit, where dropped bits are worth the most.
fn hard_value(shape: Shape, random: &mut Rng) -> BigInt {
    match random.u8(..6) {
        0 => shape.range().min,
        1 => shape.range().max,
        2 => shape.wrap(&(random.u128(..) | u128::MAX >> random.u32(..128)).into()),
        _ => shape.wrap(&random.u128(..).into()),
    }
}

#[test]
fn a_short_product_keeps_its_stated_bound() {
    let mut random = Rng::with_seed(1);
    for _ in 0..60 {
        let [a, b] = [(); 2].map(|()| Shape { bits: random.u32(1..=72), signed: random.bool() });
        let dropped = random.u32(0..=a.bits + b.bits + 2);
        let dut = circuit(|m| {
            pipeline(m, [("a", a), ("b", b)], |[a, b]| short_product(a.with_point(0), b, -(dropped as i32)));
        });
        let input = items((0..300).map(|_| [a, b].map(|shape| hard_value(shape, &mut random))));
        let unit = BigInt::from(1) << dropped;
        for ((x, _), (product, _)) in input.iter().zip(run(&dut, &input).iter()) {
            let twice_error = (&product[0] * &unit - &x[0] * &x[1]) * 2;
            assert!(
                (&unit * -3..=unit.clone()).contains(&twice_error),
                "{x:?} in {a} and {b}, less {dropped} bits"
            );
        }
    }
}

#[test]
fn a_short_product_takes_fewer_multipliers() {
    let multipliers = |point: i32| {
        let format = FixedFormat::unsigned(68, 68);
        let dut =
            circuit(|m| pipeline(m, [("a", format), ("b", format)], |[a, b]| short_product(a, b, point)));
        dut.estimate().area.multipliers
    };
    assert!(multipliers(60) < multipliers(136));
}

#[test]
fn every_quotient_is_rounded_down_and_says_whether_it_is_exact() {
    for bits in [1, 2, 9] {
        let dut = circuit(|m| {
            pipeline(m, [("a", unsigned(7)), ("b", unsigned(6))], |[a, b]| {
                let result = quotient(a, b, bits);
                [result.bits, result.sticky]
            });
        });
        let pairs = items((1..64).flat_map(|b| (0..2 * b).map(move |a| [a, b])));
        assert_gives(&dut, &pairs, "the quotient", |x| {
            let dividend: BigInt = &x[0] << (bits - 1);
            vec![&dividend / &x[1], (dividend % &x[1] != BigInt::ZERO).into()]
        });
    }
}

#[test]
fn every_root_is_rounded_down_and_says_whether_it_is_exact() {
    for bits in [1, 2, 11, 12] {
        let dut = circuit(|m| {
            pipeline(m, ("a", unsigned(bits)), |a| {
                let result = root(a);
                [result.bits, result.sticky]
            });
        });
        assert_gives(&dut, &Items::from_samples(0..1 << bits), "the root", |x| {
            vec![x[0].sqrt(), (x[0].sqrt().pow(2) != x[0]).into()]
        });
    }
}
