//! Comparisons, and the lesser and greater of two numbers.

use super::{Flagged, Float};
use crate::hdl::Signal;

/// How one number stands to another. Each is one bit, and all three are clear if either number is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'m> {
    /// `a < b`. Any NaN makes it invalid.
    pub less: Flagged<'m, Signal<'m>>,
    /// `a <= b`. Any NaN makes it invalid.
    pub less_or_equal: Flagged<'m, Signal<'m>>,
    /// `a == b`. Only a signalling NaN makes it invalid.
    pub equal: Flagged<'m, Signal<'m>>,
}

impl<'m> Float<'m> {
    /// Compares it with `other`. The two zeros are equal.
    #[track_caller]
    pub fn compare(self, other: Self) -> Comparison<'m> {
        let other = self.alike(other);
        let (a, b) = (self.fields("a"), other.fields("b"));
        let (unordered, both_zero) = ((a.nan | b.nan).named("unordered"), a.zero & b.zero);
        let flagged = |value: Signal<'m>, invalid: Signal<'m>| Flagged {
            value: value & !unordered,
            flags: invalid << 4,
        };
        Comparison {
            less: flagged(self.precedes(other) & !both_zero, unordered),
            less_or_equal: flagged(!other.precedes(self) | both_zero, unordered),
            equal: flagged(self.bits().eq(other.bits()) | both_zero, a.signalling | b.signalling),
        }
    }

    /// The lesser of the two. A NaN gives way to a number, and -0 is less than 0.
    #[track_caller]
    #[must_use]
    pub fn min(self, other: Self) -> Self {
        self.unless_nan(other, self.precedes(self.alike(other)))
    }

    /// The greater of the two. A NaN gives way to a number, and 0 is greater than -0.
    #[track_caller]
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        self.unless_nan(other, self.alike(other).precedes(self))
    }

    /// Whether it comes strictly first, with -0 before 0.
    fn precedes(self, other: Self) -> Signal<'m> {
        // Inverting both magnitudes when one sign is set reverses their order, and then the signs decide the rest.
        let (m, width) = (self.bits().module(), self.format().bits() - 1);
        let rank = |number: Self| m.concat([number.magnitude() ^ self.sign().repeat(width), !number.sign()]);
        rank(self).lt(rank(other)).named("precedes")
    }

    fn unless_nan(self, other: Self, prefers_self: Signal<'m>) -> Self {
        let (a, b) = (self.fields("a"), self.alike(other).fields("b"));
        Self::select(b.nan | (prefers_self & !a.nan), self, other).convert(self.format()).value
    }
}
