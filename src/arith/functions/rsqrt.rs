use super::shared::{finish, share_of_error, tabulate};
use crate::arith::Float;
use crate::arith::float::Cases;
use crate::num::Precise;

impl Float<'_> {
    /// `1 / sqrt(self)`, within 1 ulp. That of a zero is the infinity of its sign.
    #[track_caller]
    #[must_use]
    pub fn rsqrt(self) -> Self {
        if !self.suits("rsqrt") {
            return self;
        }
        let (m, format, a) = (self.bits().module(), self.format(), self.fields("a"));
        let (x, split) = (a.normalized("a"), format.fraction_bits());
        let exponent = (x.exponent - format.bias()).named("unbiased");
        // One table holds the significands of even exponents, and then the doubled significands of odd ones.
        let position = m.concat([x.significand.bits(..split), exponent.bit(0)]).with_point(split as i32);
        let function = |at: &Precise| Precise::from(1) / if *at < 1.into() { at + 1 } else { at * 2 }.sqrt();
        let root = tabulate("rsqrt", position, 0.0..2.0, share_of_error(format, 0.99), function);
        let cases = Cases::new(a.nan | (a.sign & !a.zero), a.zero, a.special);
        finish(format, a.sign, -(exponent >> 1), root, -2..1, cases)
    }
}
