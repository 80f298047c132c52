//! Operators with a constant operand, or the same one twice.

use gatewright::arith::Float;
use gatewright::num::FloatValue;
use gatewright::prelude::*;

use crate::support::{assert_gives, both_ways, circuit, every_number, fields, pipeline, values};

fn every_input(format: FloatFormat) -> Items {
    Items::from_samples(every_number(format).map(|number| number.to_bits()))
}

#[test]
fn every_constant_of_a_six_bit_format_is_exact_on_either_side() {
    for format in both_ways("e3m2") {
        for k in every_number(format) {
            let dut = circuit(|m| {
                pipeline(m, ("x", format), |x| {
                    let k = Float::constant(m, &k);
                    let plain = [x.add_flagged(k), k.sub_flagged(x), x.mul_flagged(k), k.mul_flagged(x)];
                    let others = [x.div_flagged(k), k.div_flagged(x), x.mul_add(k, x), x.mul_add(x, k)];
                    [plain.map(fields), others.map(fields)]
                });
            });
            assert_gives(&dut, &every_input(format), &format!("{k:?}"), |x| {
                let x = FloatValue::from_bits(format, &x[0]);
                [
                    x.add(&k),
                    k.sub(&x),
                    x.mul(&k),
                    k.mul(&x),
                    x.div(&k),
                    k.div(&x),
                    x.mul_add(&k, &x),
                    x.mul_add(&x, &k),
                ]
                .map(values)
                .concat()
            });
        }
    }
}

#[test]
fn powers_of_two_are_exact_into_and_out_of_the_subnormal_range() {
    for format in both_ways("e4m6") {
        for places in -12..=7 {
            let k = FloatValue::from_f64(format, -f64::from(places).exp2());
            let dut = circuit(|m| {
                let k = || Float::constant(m, &k);
                pipeline(m, ("x", format), |x| [x.mul_flagged(k()), x.div_flagged(k())].map(fields));
            });
            assert_gives(&dut, &every_input(format), &format!("2^{places}"), |x| {
                let x = FloatValue::from_bits(format, &x[0]);
                [x.mul(&k), x.div(&k)].map(values).concat()
            });
        }
    }
}

#[test]
fn a_power_of_two_takes_no_multiplier_and_no_divider() {
    let area = |constant: f64, divides: bool| {
        let constant = FloatValue::from_f64(FloatFormat::F32, constant);
        let dut = circuit(|m| {
            pipeline(m, ("x", FloatFormat::F32), |x| {
                let k = Float::constant(m, &constant);
                if divides { x / k } else { x * k }
            });
        });
        dut.estimate().area
    };
    assert!(area(0.123, false).multipliers > 0);
    for power in [8.0, 0.125] {
        assert_eq!((area(power, false).multipliers, area(power, true).multipliers), (0, 0));
        assert_eq!(area(power, true), area(1.0 / power, false));
    }
}

#[test]
fn squares_and_other_repeated_operands_are_exact() {
    for format in ["e5m6", "e2m7", "e3m8"].into_iter().flat_map(both_ways) {
        let dut = circuit(|m| {
            pipeline(m, ("x", format), |x| {
                [
                    x.mul_flagged(x),
                    x.mul_flagged(-x),
                    x.add_flagged(x),
                    x.sub_flagged(x),
                    x.div_flagged(x),
                    x.mul_add(x, x),
                ]
                .map(fields)
            });
        });
        assert_gives(&dut, &every_input(format), &format!("{format:?}"), |x| {
            let x = FloatValue::from_bits(format, &x[0]);
            let negated = x.with_sign(!x.is_negative());
            [x.mul(&x), x.mul(&negated), x.add(&x), x.sub(&x), x.div(&x), x.mul_add(&x, &x)]
                .map(values)
                .concat()
        });
    }
}
