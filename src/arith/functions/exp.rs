use super::shared::{constant, finish, flipped, share_of_error, tabulate, within};
use crate::arith::float::Cases;
use crate::arith::{Float, short_product};
use crate::num::{Precise, Rounding};

impl Float<'_> {
    /// `e` to its power, within 1 ulp.
    #[track_caller]
    #[must_use]
    pub fn exp(self) -> Self {
        if !self.suits("exp") {
            return self;
        }
        let (m, format, a) = (self.bits().module(), self.format(), self.fields("a"));
        // Past this many integer bits the result is zero or infinite.
        let reach =
            (f64::from(format.bias() + format.precision() as i32) * std::f64::consts::LN_2).log2() as u32 + 1;
        let point = format.precision() as i32 + 5;
        let (magnitude, is_far) = a.to_magnitude(reach, point as u32);
        let x = flipped(magnitude, a.sign).named("x");

        // `x = k ln 2 + r`. A rough `k` will do, since it only has to bring `r` within a half of zero.
        let ln_2 = Precise::from(2).ln();
        let rough = x.round(4, Rounding::Floor) * constant(m, &(Precise::from(1) / &ln_2), reach as i32 + 4);
        let k = rough.round(0, Rounding::NearestUp).named("k");
        let whole = short_product(k, constant(m, &ln_2, point + reach as i32 + 2), point);
        // `r` is out by at most 2.7 of its units, which is 0.17 E.
        let r = within(x - whole, 0, true).named("r");
        let power = tabulate("exp", r, -0.5..0.5, share_of_error(format, 0.8), Precise::exp);

        let is_far = is_far | a.special;
        finish(format, m.constant(0), k.raw(), power, -1..1, Cases::new(a.nan, is_far & !a.sign, is_far))
    }
}
