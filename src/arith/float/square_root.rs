//! The square root.

use super::round::{Cases, Unrounded};
use super::{Flagged, Float};
use crate::arith::root;

impl<'m> Float<'m> {
    /// The square root. That of -0 is -0.
    pub fn sqrt(self) -> Flagged<'m> {
        let (format, a) = (self.format(), self.fields("a"));
        let x = a.normalized("radicand");
        let twice_exponent = (x.exponent + format.bias()).named("twice_exponent");
        let radicand = twice_exponent.bit(0).select(x.significand << 1, x.significand).named("radicand");
        let no_result = a.sign & !a.zero & !a.nan;
        let cases =
            Cases { invalid: a.signalling | no_result, ..Cases::new(a.nan | no_result, a.special, a.zero) };
        let unrounded =
            Unrounded::new(a.sign, twice_exponent >> 1, root(radicand << (format.precision() + 1)), cases);
        Unrounded { never_ties: true, ..unrounded.known_normalized() }.round(format)
    }
}
