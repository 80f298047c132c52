use super::shared::{constant, finish, flipped, over_argument, share_of_error, tabulate};
use crate::arith::float::Cases;
use crate::arith::{Float, Sticky, quotient, short_product};
use crate::hdl::Fixed;
use crate::num::{Precise, unsigned};

impl Float<'_> {
    /// The angle of the point `(x, self)`, from -pi to pi, within 1 ulp. Zeros and infinities are as in IEEE 754.
    #[track_caller]
    #[must_use]
    pub fn atan2(self, x: Self) -> Self {
        if !self.suits("atan2") {
            return self;
        }
        let (m, format, x) = (self.bits().module(), self.format(), self.alike(x));
        let is_steep = (x.magnitude().lt(self.magnitude()) & !self.fields("y").zero).named("steep");
        let (small, large) = (
            Self::select(is_steep, x, self).fields("small"),
            Self::select(is_steep, self, x).fields("large"),
        );
        let (rise, run) = (small.normalized("small"), large.normalized("large"));
        let is_flat = (small.zero | (large.special & !small.special)).named("flat");

        // The tangent `z` is from 0 to 1. Its significand is short by 0.25 E at most.
        let point = format.precision() + 4;
        let significand = quotient(rise.significand, run.significand, point + 1).bits;
        let gap = run.exponent - rise.exponent;
        let gap = gap.wrap(unsigned(gap.range().max.bits() as u32)).named("gap");
        let z = Sticky::exact(significand).shift_right(gap, point + 1, "z").bits;
        let below_one = (z.bits(..point) | z.top_bit().repeat(point)).with_point(point as i32);
        let ratio = tabulate(
            "ratio",
            below_one,
            0.0..1.0,
            share_of_error(format, 0.25),
            over_argument(Precise::atan),
        );

        // An angle near zero keeps the tangent's own exponent. Any other is an offset from a right angle or two.
        let is_small = (!is_steep & !x.sign()).named("small_angle");
        let factor = is_flat.select(0, is_small.select(significand, z)).with_point(point as i32);
        let point = point as i32 + 1;
        let angle = short_product(factor, ratio, point).named("angle");
        let turn = |share: i32| constant(m, &(Precise::pi() * share / 2), point);
        let offset = Fixed::select(is_steep, turn(1), Fixed::select(x.sign(), turn(2), turn(0)));
        let sum = (offset + flipped(angle, is_steep ^ x.sign())).named("sum");

        let cases = Cases::new(large.nan, m.constant(0), is_small & is_flat);
        finish(format, self.sign(), -is_small.select(gap, 0), sum, -2..2, cases)
    }
}
