//! Rounding, negation and fixed-point signals, against definitions and against the `fixed` crate.

use fixed::types::{I4F4, I5F3, I6F2, I16F16, U2F6};
use gatewright::prelude::*;

use crate::support::integers::{every_value, round, saturate};
use crate::support::{Trace, circuit, generic};

#[test]
fn negate_and_abs_are_exact_for_every_value() {
    let format = FixedFormat::signed(6, 3);
    let mut trace = Trace::new(circuit("negate", generic(50), |m| {
        let x = m.input("x", format.shape).with_point(3);
        m.output("negated", (-x).raw());
        m.output("magnitude", x.abs().raw());
        m.output("saturated", (-x).convert(format, Rounding::Floor).raw());
    }));
    for x in -32..32i32 {
        trace.cycle(&[x.into()], &[(-x).into(), x.abs().into(), (-x).min(31).into()]);
    }
}

#[test]
fn every_mode_rounds_every_value_from_no_bits_to_all() {
    let cases =
        || Rounding::ALL.into_iter().flat_map(|rounding| (0..=8).map(move |places| (rounding, places)));
    for shape in [signed(1), unsigned(1), signed(6), unsigned(6)] {
        // With no room for a carry, the largest values round into overflow.
        let tight = |places: u32| Shape { bits: shape.bits.saturating_sub(places).max(1), ..shape };
        let mut trace = Trace::new(circuit("rounding", generic(50), |m| {
            let x = m.input("x", shape);
            for (number, (rounding, places)) in cases().enumerate() {
                m.output(&format!("rounded{number}"), x.round(places, rounding));
                m.output(&format!("saturated{number}"), x.round(places, rounding).saturate(tight(places)));
            }
        }));
        for x in every_value(shape) {
            let mut outputs = Vec::new();
            for (rounding, places) in cases() {
                let rounded = round(&x, places, rounding);
                assert_eq!(rounding.shift_right(&x, places), rounded, "{x} by {places}, {rounding:?}");
                outputs.extend([rounded.clone(), saturate(&rounded, tight(places))]);
            }
            trace.cycle(&[x], &outputs);
        }
    }
}

#[test]
fn arithmetic_agrees_with_the_fixed_crate() {
    let gain = I4F4::from_num(-1.3125);
    let mut trace = Trace::new(circuit("arithmetic", generic(50), |m| {
        let (a, b) = (m.input("a", signed(8)).with_point(3), m.input("b", unsigned(8)).with_point(6));
        let exact = [a + b, a - b, a * b, a * gain + b, Fixed::select(a.lt(b), a, b)];
        for (number, value) in exact.into_iter().enumerate() {
            m.output(
                &format!("exact{number}"),
                value.convert(FixedFormat::of::<I16F16>(), Rounding::Floor).raw(),
            );
        }
        m.output("saturated", (a * b).convert(FixedFormat::of::<I4F4>(), Rounding::Floor).raw());
        m.output("wrapped", (a * b).wrap(FixedFormat::of::<I6F2>(), Rounding::Floor).raw());
        for rounding in
            [Rounding::NearestEven, Rounding::NearestAway, Rounding::Ceiling, Rounding::TowardZero]
        {
            m.output(&format!("{rounding:?}"), (a * b).round(0, rounding).raw());
        }
        m.output("same", a.eq(b));
    }));
    for (a, b) in (-128..=127).flat_map(|a| (0..=255).step_by(8).chain([1, 255]).map(move |b| (a, b))) {
        let (x, y) = (I16F16::from(I5F3::from_bits(a)), I16F16::from(U2F6::from_bits(b)));
        let product = x * y;
        let exact = [x + y, x - y, product, x * I16F16::from(gain) + y, x.min(y)].map(I16F16::to_bits);
        let narrowed =
            [I4F4::saturating_from_num(product).to_bits(), I6F2::wrapping_from_num(product).to_bits()];
        let whole = [product.round_ties_even(), product.round(), product.ceil(), product.round_to_zero()];
        let outputs =
            [&exact[..], &narrowed.map(i32::from), &whole.map(I16F16::to_num), &[(x == y).into()]].concat();
        trace.cycle(&[a.into(), b.into()], &outputs.into_iter().map(BigInt::from).collect::<Vec<_>>());
    }
}

#[test]
fn host_values_convert_to_and_from_the_fixed_crate() {
    for value in (-128..=127).map(I4F4::from_bits) {
        let ours = FixedValue::from(value);
        assert_eq!(ours.to_f64(), value.to_num::<f64>());
        assert_eq!(ours.to_fixed::<I16F16>().unwrap(), value);
        assert_eq!(ours.to_fixed::<U2F6>().ok(), U2F6::checked_from_num(value));
        assert_eq!(
            ours.to_fixed::<I6F2>().ok(),
            Some(I6F2::from_num(value)).filter(|&coarse| coarse == value)
        );
    }
    for real in (-600..600).map(|sixty_fourths| f64::from(sixty_fourths) / 64.0) {
        let ours = FixedValue::from_f64(real, FixedFormat::of::<I4F4>()).ok();
        assert_eq!(ours, I4F4::checked_from_num(real).map(FixedValue::from), "{real}");
    }
}
