//! Addition and subtraction.

use super::fields::Fields;
use super::round::{Cases, Unrounded};
use super::{Flagged, Float};
use crate::arith::Sticky;
use crate::num::unsigned;

impl<'m> Float<'m> {
    /// `self + other`.
    #[track_caller]
    pub fn add_flagged(self, other: Self) -> Flagged<'m> {
        let (m, format, other) = (self.bits().module(), self.format(), self.alike(other));
        let precision = format.precision();
        let subtracts = (self.sign() ^ other.sign()).named("subtracts");
        // Of two that cancel, the positive one counts as the larger, which gives their sum its sign.
        let rank = |number: Self| m.concat([!number.sign(), number.magnitude()]);
        let swaps = rank(self).lt(rank(other)).named("swaps");
        let (large, small) = (
            Self::select(swaps, other, self).fields("large"),
            Self::select(swaps, self, other).fields("small"),
        );
        let (a, b) = (self.fields("a"), other.fields("b"));
        let large = Fields { hidden: a.hidden | b.hidden, special: a.special | b.special, ..large };
        let small = Fields { hidden: a.hidden & b.hidden, special: a.special & b.special, ..small };

        let (base, addend) = (large.stored(), small.stored());
        let is_present = if format.has_subnormals() { m.constant(1) } else { small.hidden };
        let gap = (base.exponent - addend.exponent).wrap(unsigned(format.exponent_bits())).named("gap");
        let addend = Sticky::exact(addend.significand & is_present.repeat(precision)).top(precision + 2);
        let aligned = addend.shift_right(gap, "aligned").jammed();
        let (wide, signed_addend) = (
            base.significand << 3,
            aligned.resize(unsigned(precision + 4)) ^ subtracts.repeat(precision + 4),
        );
        let sum = (wide + signed_addend + subtracts).wrap(unsigned(precision + 4)).named("sum");

        let limit = format.has_subnormals().then_some(base.exponent);
        let (significand, distance) =
            Sticky::exact(sum).normalize(precision + 1, limit, precision + 1, "normalized");
        let cancels = large.special & small.special & subtracts;
        let nan = (large.special & large.fraction.any()) | cancels;
        let zero = if format.has_subnormals() { m.constant(0) } else { !large.hidden };
        let invalid = a.signalling | b.signalling | (a.infinite & b.infinite & subtracts);
        let cases = Cases { invalid, special: large.special, ..Cases::new(nan, nan, zero) };
        let unrounded =
            Unrounded::new(large.sign & !(zero & subtracts), base.exponent - distance, significand, cases);
        // A sum that small is exact, so it does not round.
        Unrounded { bump: m.constant(1), ..unrounded }.round_in_place(format)
    }

    /// `self - other`.
    #[track_caller]
    pub fn sub_flagged(self, other: Self) -> Flagged<'m> {
        self.add_flagged(-other)
    }
}
