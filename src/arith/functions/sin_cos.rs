use num_bigint::BigInt;
use num_traits::Zero;

use super::shared::{constant, finish, flipped, over_argument, share_of_error, tabulate, within};
use crate::arith::float::Cases;
use crate::arith::{Float, Sticky, short_product};
use crate::num::{FloatFormat, Precise, Rounding, unsigned};

/// An angle has at most this many integer bits.
const REACH: u32 = 21;

impl Float<'_> {
    /// Its sine and cosine, each within 1 ulp. Both are NaN if its magnitude is 2^21 or more.
    #[track_caller]
    pub fn sin_cos(self) -> (Self, Self) {
        if !self.suits("sincos") {
            return (self, self);
        }
        let (m, format, a) = (self.bits().module(), self.format(), self.fields("a"));
        let (reach, precision) = (REACH.min(format.bias() as u32 + 1), format.precision());
        let (x, is_far) = a.to_magnitude(reach, precision + 5);

        // `|x| = k pi/2 + r`. A rough `k` will do, since the tables go a little past an eighth of a turn.
        let right_angle = Precise::pi() / 2;
        let rough = short_product(
            x.round(6, Rounding::Floor),
            constant(m, &(Precise::from(1) / &right_angle), reach as i32 + 6),
            6,
        );
        let k = within(rough.round(0, Rounding::NearestUp), reach as i32, false).named("k");
        // `r` keeps its precision however much cancels, and is out by 0.19 E of itself.
        let cancelled = most_cancelled(format, reach);
        let point = (cancelled + precision + 5) as i32;
        let r = within(x - short_product(k, constant(m, &right_angle, point + reach as i32), point), 1, true)
            .named("r");
        let is_reflected = r.raw().top_bit().named("reflected");
        let size = within(flipped(r, is_reflected), 0, false).named("size");

        let coarse = size.round(precision as i32 + 5, Rounding::Floor);
        let cosine = tabulate("cosine", coarse, 0.0..0.875, share_of_error(format, 0.8), Precise::cos);
        let ratio =
            tabulate("ratio", coarse, 0.0..0.875, share_of_error(format, 0.25), over_argument(Precise::sin));

        // An angle of under a half has lost bits in fixed point, so its sine starts from its own significand.
        let stored = a.stored();
        let is_small = stored.exponent.lt(format.bias() - 1).named("small_angle");
        let start = is_small
            .select(stored.significand << (point as u32 - precision), size.raw())
            .wrap(unsigned(point as u32));
        let (significand, distance) =
            Sticky::exact(start).normalize(cancelled.max(precision), None, precision + 5, "size");
        let exponent = is_small.select(stored.exponent - format.bias(), -1) - distance;
        let sine =
            short_product(significand.bits.with_point(precision as i32 + 4), ratio, precision as i32 + 4)
                .named("sine");

        let (never, is_nan) = (m.constant(0), is_far | a.special);
        let sine = finish(format, is_reflected, exponent, sine, -1..2, Cases::new(is_nan, never, a.zero));
        let cosine = finish(format, never, never, cosine, -1..1, Cases::new(is_nan, never, never));
        let (is_odd, is_opposite) = (k.raw().bit(0), k.raw().bit(1));
        let signed = |value: Self, negated| value.with_sign((value.sign() ^ negated) & !is_nan);
        (
            signed(Self::select(is_odd, cosine, sine), is_opposite ^ a.sign),
            signed(Self::select(is_odd, sine, cosine), is_opposite ^ is_odd),
        )
    }
}

/// The most leading zeros that `r` can have, for any angle of a half or more.
///
/// Among multiples of a number, those nearest to whole numbers are the ones that Euclid's algorithm finds.
fn most_cancelled(format: FloatFormat, reach: u32) -> u32 {
    const POINT: i32 = 180;
    let nearest = |exponent: i32| {
        // The right angles in one unit of the significand, and what the best multiples of that leave over.
        let unit = Precise::scaled(2, exponent - format.fraction_bits() as i32) / Precise::pi();
        let whole = BigInt::from(1) << POINT;
        let (mut earlier, mut latest) =
            ((BigInt::ZERO, whole.clone()), (BigInt::from(1), unit.to_units(POINT) % whole));
        while !latest.1.is_zero() {
            let times = &earlier.1 / &latest.1;
            let next = (&earlier.0 + &times * &latest.0, &earlier.1 - &times * &latest.1);
            if next.0.bits() > u64::from(format.precision()) {
                break;
            }
            earlier = std::mem::replace(&mut latest, next);
        }
        POINT as u32 - latest.1.bits() as u32 + 1
    };
    (-1..reach as i32).map(nearest).max().unwrap_or(0)
}
