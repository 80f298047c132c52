//! Multiplication, and scaling by a power of two.

use super::fields::{Fields, Scaled};
use super::round::{Cases, Unrounded};
use super::{Flagged, Float};
use crate::arith::Sticky;
use crate::num::unsigned;

impl<'m> Float<'m> {
    /// `self * other`. A constant power of two takes no multiplier.
    #[track_caller]
    pub fn mul_flagged(self, other: Self) -> Flagged<'m> {
        let (format, other) = (self.format(), self.alike(other));
        for (number, factor) in [(self, other), (other, self)] {
            if let Some(places) = factor.power_of_two() {
                return number.with_sign(number.sign() ^ factor.sign()).scale(places);
            }
        }
        let (a, b) = (self.fields("a"), other.fields("b"));
        let (x, y) = self.factors(other, a, b);
        let product = Sticky::exact(
            (x.significand * y.significand).resize(unsigned(2 * format.precision())).named("product"),
        );
        let no_result = (a.zero & b.special) | (b.zero & a.special);
        let invalid = a.signalling | b.signalling | (a.zero & b.infinite) | (b.zero & a.infinite);
        let cases = Cases {
            invalid,
            special: a.special | b.special,
            ..Cases::new(a.nan | b.nan | no_result, a.nan, a.zero | b.zero)
        };
        let exponent = x.exponent + y.exponent - format.bias();
        let unrounded =
            Unrounded::from_either(a.sign ^ b.sign, exponent, product.top(format.precision() + 2), cases);
        if format.has_subnormals() { unrounded } else { unrounded.known_normalized() }.round(format)
    }

    /// The factors, with as few of them normalised as will do. The product of two subnormal numbers is subnormal,
    /// and so needs no leading one.
    fn factors(self, other: Self, a: Fields<'m>, b: Fields<'m>) -> (Scaled<'m>, Scaled<'m>) {
        if self.magnitude().is_same(other.magnitude()) {
            let stored = a.stored();
            return (stored, stored);
        }
        if !self.format().has_subnormals() || self.as_constant().is_some() || other.as_constant().is_some() {
            return (a.normalized("a"), b.normalized("b"));
        }
        // The exponents are only added, so they need not be exchanged with the fractions.
        let lesser =
            Fields { fraction: a.hidden.select(b.fraction, a.fraction), hidden: a.hidden & b.hidden, ..a };
        let greater =
            Fields { fraction: a.hidden.select(a.fraction, b.fraction), hidden: a.hidden | b.hidden, ..b };
        let (lesser, distance) = Sticky::exact(lesser.stored().significand).normalize(
            a.fraction.width(),
            None,
            a.fraction.width() + 1,
            "lesser",
        );
        let exponents = (a.stored().exponent + b.stored().exponent).named("exponents");
        (
            Scaled { exponent: exponents, significand: lesser.bits },
            Scaled { exponent: -distance, ..greater.stored() },
        )
    }

    /// `n`, if it is a constant whose magnitude is `2^n`.
    pub(super) fn power_of_two(self) -> Option<i32> {
        let (units, exponent) = self.as_constant()?.to_scaled()?;
        (units.magnitude().count_ones() == 1).then(|| exponent + units.bits() as i32 - 1)
    }

    /// `self * 2^places`, which only shifts a significand where it is or becomes subnormal.
    pub fn scale(self, places: i32) -> Flagged<'m> {
        let (m, format, a) = (self.bits().module(), self.format(), self.fields("a"));
        let (stored, cases) =
            (a.stored(), Cases { invalid: a.signalling, ..Cases::new(a.nan, a.special, a.zero) });
        let significand = Sticky::exact(stored.significand);
        if places <= 0 || !format.has_subnormals() {
            return Unrounded::new(a.sign, stored.exponent + places, significand, cases).round(format);
        }
        let (significand, distance) = significand.normalize(
            format.fraction_bits(),
            Some(m.constant(places)),
            format.precision(),
            "scaled",
        );
        Unrounded::new(a.sign, stored.exponent + places - distance, significand, cases).round_in_place(format)
    }
}
