//! The last step of every operator: rounds a result, and packs it.

use super::{Flagged, Float};
use crate::arith::Sticky;
use crate::hdl::Signal;
use crate::num::{FloatFormat, unsigned};

/// One bit for each case in which a result is not the number that was computed.
#[derive(Clone, Copy)]
pub(crate) struct Cases<'m> {
    pub nan: Signal<'m>,
    /// The result is infinite or NaN. It overrides `zero`.
    pub special: Signal<'m>,
    pub zero: Signal<'m>,
    pub invalid: Signal<'m>,
    pub divide_by_zero: Signal<'m>,
}

impl<'m> Cases<'m> {
    /// A result that is NaN if `nan`, infinite if `infinite`, and zero if `zero`, in that order, with no flag.
    pub fn new(nan: Signal<'m>, infinite: Signal<'m>, zero: Signal<'m>) -> Self {
        let never = nan.module().constant(0);
        Self { nan, special: nan | infinite, zero, invalid: never, divide_by_zero: never }
    }
}

/// `significand * 2^(exponent + bump - bias)`, with the point after the top bit.
#[derive(Clone, Copy)]
pub(crate) struct Unrounded<'m> {
    pub sign: Signal<'m>,
    pub exponent: Signal<'m>,
    /// One bit, which the rounding adder takes at no cost. When it is set, rounding must not carry the
    /// significand up to 2 from an exponent of -1.
    pub bump: Signal<'m>,
    /// Its top bit is set unless it is zero, or unless `exponent + bump` is 1 or less.
    pub significand: Sticky<'m>,
    /// It is never half way between two normal numbers, so rounding one of those needs no sticky bit.
    pub never_ties: bool,
    /// Whether `exponent + bump` is past the largest, where that is known sooner than the exponent.
    pub is_huge: Option<Signal<'m>>,
    pub cases: Cases<'m>,
}

impl<'m> Unrounded<'m> {
    /// A result with no bump, that may be a tie.
    pub fn new(sign: Signal<'m>, exponent: Signal<'m>, significand: Sticky<'m>, cases: Cases<'m>) -> Self {
        Self {
            sign,
            exponent,
            bump: sign.module().constant(0),
            significand,
            never_ties: false,
            is_huge: None,
            cases,
        }
    }

    /// From a significand whose leading one is in either of its top two bits. `exponent` is that of the second.
    pub fn from_either(sign: Signal<'m>, exponent: Signal<'m>, wide: Sticky<'m>, cases: Cases<'m>) -> Self {
        let (bump, width) = (wide.bits.top_bit().named("carried"), wide.bits.width());
        let bits = bump.select(wide.bits.bits(1..), wide.bits.bits(..width - 1)).named("significand");
        Self {
            bump,
            ..Self::new(
                sign,
                exponent,
                Sticky { bits, sticky: wide.sticky | (bump & wide.bits.bit(0)) },
                cases,
            )
        }
    }

    /// Tells it that the top bit is set whenever the result is a number other than zero.
    pub fn known_normalized(self) -> Self {
        let (m, bits) = (self.sign.module(), self.significand.bits);
        let bits = m.concat([bits.bits(..bits.width() - 1), m.constant(1)]);
        Self { significand: Sticky { bits, ..self.significand }, ..self }
    }

    /// Rounds it, shifting it right first if it is too small to be normal.
    pub fn round(self, format: FloatFormat) -> Flagged<'m> {
        if !format.has_subnormals() || (self.exponent + self.bump).range().min >= 1.into() {
            return self.round_in_place(format);
        }
        let shortfall = (-self.exponent + !self.bump).named("shortfall");
        let distance =
            shortfall.lt(0).select(0, shortfall.wrap(unsigned(shortfall.range().max.bits() as u32)));
        let significand = self.significand.shift_right(distance, format.precision() + 2, "subnormal");
        Self { significand, never_ties: false, ..self }.round_in_place(format)
    }

    /// Rounds it where it stands. In a format with subnormals, one of those must already have its leading zeros.
    pub fn round_in_place(self, format: FloatFormat) -> Flagged<'m> {
        let (m, cases, split) = (self.sign.module(), self.cases, format.fraction_bits());
        let Sticky { bits, sticky } = self.significand.top(format.precision() + 1);
        let (guard, fraction, top) = (bits.bit(0), bits.bits(1..=split), bits.top_bit());
        let is_negative = self.exponent.lt(0);
        let field = self.exponent.wrap(unsigned(self.exponent.width().max(format.exponent_bits())));
        let (field, beyond) =
            (field.bits(..format.exponent_bits()), field.bits(format.exponent_bits()..).any());
        let is_past = !is_negative & (beyond | (field.bits(1..).all() & (field.bit(0) | self.bump)));
        let is_huge = self.is_huge.unwrap_or(top & is_past);

        let special = (cases.special | (is_huge & !cases.zero)).named("special");
        // The exponent field is zero, unless rounding carries into it.
        let (blank, flushed) = if format.has_subnormals() {
            (cases.zero | !top, cases.zero)
        } else {
            let blank = cases.zero | !top | is_negative;
            (blank, blank | !(beyond | field.any() | self.bump))
        };
        let (blank, cleared) = (blank.named("blank"), (special | flushed).named("cleared"));
        let is_rounded = !special & !if format.has_subnormals() { cases.zero } else { blank };
        let (fraction, up) = match format.rounds_to_odd() {
            true => (m.concat([fraction.bit(0) | guard | sticky, fraction.bits(1..)]), m.constant(0)),
            false if self.never_ties => (fraction, guard),
            false => (fraction, guard & (sticky | fraction.bit(0))),
        };
        let field = (special | blank).select(special.repeat(field.width()), field).named("exponent");
        let steps = [
            (up & is_rounded).named("round_up"),
            m.constant(0).repeat(split - 1),
            self.bump & !special & !blank,
        ];
        let fraction = m.concat([fraction.bits(..split - 1), fraction.top_bit() | cases.nan]);
        let rounded = m.concat([fraction, field]).wrapping_add(m.concat(steps)).named("rounded");
        let fraction = cleared.select(0, rounded.bits(..split - 1)).resize(unsigned(split - 1));
        let quiet = (cleared & !cases.nan).select(0, rounded.bit(split - 1));
        let packed = m.concat([fraction, quiet, rounded.bits(split..), self.sign & !cases.nan]);

        let is_number = !cases.special & !cases.zero;
        let overflow = is_number & rounded.bits(split..).all();
        let underflow = is_number
            & match format.has_subnormals() {
                // One more bit says whether the number would have rounded to a normal one, had it not been shifted.
                true => {
                    !top & (guard | sticky)
                        & !self.significand.top(format.precision() + 2).bits.bits(..=split + 1).all()
                }
                false => (bits.any() | sticky) & !rounded.bits(split..).any(),
            };
        let inexact = overflow | underflow | (is_number & (guard | sticky));
        let flags = m.concat([inexact, underflow, overflow, cases.divide_by_zero, cases.invalid]);
        Flagged { value: Float::from_bits(packed, format), flags }
    }
}
