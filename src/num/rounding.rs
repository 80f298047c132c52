use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

/// What to do with the low bits that a result has no room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To the nearest value, and a tie to the even one. It has no bias.
    #[default]
    NearestEven,
    /// To the nearest value, and a tie upwards.
    NearestUp,
    /// To the nearest value, and a tie away from zero.
    NearestAway,
    /// Downwards: the bits are dropped, at no cost.
    Floor,
    /// Upwards.
    Ceiling,
    /// Towards zero.
    TowardZero,
}

impl Rounding {
    /// Every mode.
    pub const ALL: [Self; 6] =
        [Self::NearestEven, Self::NearestUp, Self::NearestAway, Self::Floor, Self::Ceiling, Self::TowardZero];

    /// `value / 2^places`, rounded.
    pub fn shift_right(self, value: &BigInt, places: u32) -> BigInt {
        // Once the value is under a half, further places change nothing.
        let places = u64::from(places).min(value.bits() + 1);
        let below = value >> places;
        let rest = value - (&below << places);
        if rest.is_zero() {
            return below;
        }
        let against_half = rest.cmp(&(BigInt::from(1) << (places - 1)));
        let up = match (self, against_half) {
            (Self::Floor, _) => false,
            (Self::Ceiling, _) => true,
            (Self::TowardZero, _) => value.is_negative(),
            (_, Ordering::Less) => false,
            (_, Ordering::Greater) | (Self::NearestUp, _) => true,
            (Self::NearestEven, _) => below.bit(0),
            (Self::NearestAway, _) => value.is_positive(),
        };
        below + u8::from(up)
    }

    /// `value * 2^exponent`, rounded.
    pub fn scale(self, value: &BigInt, exponent: i32) -> BigInt {
        let places = exponent.unsigned_abs();
        if exponent < 0 { self.shift_right(value, places) } else { value << places }
    }
}
