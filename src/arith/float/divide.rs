//! Division.

use super::round::{Cases, Unrounded};
use super::{Flagged, Float};
use crate::arith::quotient;

impl<'m> Float<'m> {
    /// `self / divisor`. A constant power of two takes no divider.
    #[track_caller]
    pub fn div_flagged(self, divisor: Self) -> Flagged<'m> {
        let (format, divisor) = (self.format(), self.alike(divisor));
        if let Some(places) = divisor.power_of_two() {
            return self.with_sign(self.sign() ^ divisor.sign()).scale(-places);
        }
        let (a, b) = (self.fields("a"), divisor.fields("b"));
        let (x, y) = (a.normalized("dividend"), b.normalized("divisor"));
        let no_result = (a.zero & b.zero) | (a.infinite & b.infinite);
        let cases = Cases {
            invalid: a.signalling | b.signalling | no_result,
            divide_by_zero: b.zero & !a.zero & !a.special,
            ..Cases::new(a.nan | b.nan | no_result, a.special | b.zero, a.zero | b.special)
        };
        let significand = quotient(x.significand, y.significand, format.precision() + 2);
        let unrounded = Unrounded::from_either(
            a.sign ^ b.sign,
            x.exponent - y.exponent + (format.bias() - 1),
            significand,
            cases,
        );
        Unrounded { never_ties: true, ..unrounded.known_normalized() }.round(format)
    }
}
