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
        let rank = |number: Self, rival: Self| m.concat([rival.sign(), number.magnitude()]);
        let swaps = rank(self, other).lt(rank(other, self)).named("swaps");
        let (large, small) = (
            Self::select(swaps, other, self).fields("large"),
            Self::select(swaps, self, other).fields("small"),
        );
        let (a, b) = (self.fields("a"), other.fields("b"));
        let large = Fields { hidden: a.hidden | b.hidden, special: a.special | b.special, ..large };
        let small = Fields { hidden: a.hidden & b.hidden, special: a.special & b.special, ..small };

        let (base, addend) = (large.stored(), small.stored());
        let is_present = if format.has_subnormals() { m.constant(1) } else { small.hidden };
        let ahead = |of: Fields<'m>, rival: Fields<'m>| {
            (of.stored().exponent - rival.stored().exponent).wrap(unsigned(format.exponent_bits()))
        };
        let gap = swaps.select(ahead(b, a), ahead(a, b)).named("gap");
        let addend = Sticky::exact(addend.significand & is_present.repeat(precision));
        let aligned = addend.shift_right(gap, precision + 2, "aligned").jammed();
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
        // The last step of normalising goes in as the bump. A sum too small to be normal is exact, so it does not round.
        let exponent = base.exponent - (distance.bits(1..) << 1);
        let is_huge = Some(base.exponent.bits(1..).all() & sum.top_bit());
        let unrounded = Unrounded::new(large.sign & !(zero & subtracts), exponent, significand, cases);
        Unrounded { bump: !distance.bit(0), is_huge, ..unrounded }.round_in_place(format)
    }

    /// `self - other`.
    #[track_caller]
    pub fn sub_flagged(self, other: Self) -> Flagged<'m> {
        self.add_flagged(-other)
    }
}
