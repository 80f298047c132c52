use super::shared::{constant, finish, flipped, over_argument, share_of_error, tabulate};
use crate::arith::float::Cases;
use crate::arith::{Float, Sticky, short_product};
use crate::num::{Precise, signed, unsigned};

impl Float<'_> {
    /// Its natural logarithm, within 1 ulp.
    #[track_caller]
    #[must_use]
    pub fn ln(self) -> Self {
        if !self.suits("ln") {
            return self;
        }
        let (m, format, a) = (self.bits().module(), self.format(), self.fields("a"));
        let (x, split, precision) = (a.normalized("a"), format.fraction_bits(), format.precision() as i32);
        // `x = 2^e (1 + t)`, with `t` from -1/4 to 1/2.
        let (fraction, is_halved) =
            (x.significand.bits(..split), x.significand.bit(split - 1).named("halved"));
        let t = is_halved
            .select(fraction.as_signed(), fraction.bits(..split - 1) << 1)
            .wrap(signed(split + 1))
            .named("t");
        let e = (x.exponent - format.bias() + is_halved).named("e");
        let ratio = over_argument(|t| (t + 1).ln());
        let ratio =
            tabulate("ratio", t.with_point(precision), -0.25..0.5, share_of_error(format, 0.25), ratio);

        // Near 1 the result is as small as `t`, so `t` is normalised before it is multiplied.
        let is_near_one = e.eq(0).named("near_one");
        let limit = is_near_one.select(split, 0);
        let (size, distance) =
            Sticky::exact(t.abs().wrap(unsigned(split))).normalize(split, Some(limit), split, "t");
        let point = precision + 6;
        let part = short_product(size.bits.with_point(precision), ratio, point).named("part");
        let whole = e.abs().with_point(0);
        let whole_bits = whole.raw().width() as i32;
        let whole = short_product(whole, constant(m, &Precise::from(2).ln(), point + whole_bits), point);
        let sign = is_near_one.select(is_halved, e.lt(0)).named("sign");
        // The sum is at least 0.2, and out by 0.125 E from the table and 4.5 units from the rest.
        let sum = (whole + flipped(part, sign ^ is_halved)).named("sum");

        let is_one = is_near_one & !fraction.any();
        let cases = Cases::new(a.nan | (a.sign & !a.zero), a.special | a.zero, is_one);
        finish(format, a.zero | (sign & !a.special), -distance, sum, -3..whole_bits, cases)
    }
}
