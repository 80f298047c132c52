use std::fmt;

use num_bigint::BigInt;
use num_traits::One;

use super::{Bits, Range};

/// The width and signedness of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The number of bits, the sign included.
    pub bits: u32,
    /// Whether it is in two's complement.
    pub signed: bool,
}

/// A two's complement integer of `bits` bits.
pub const fn signed(bits: u32) -> Shape {
    Shape { bits, signed: true }
}

/// An unsigned integer of `bits` bits.
pub const fn unsigned(bits: u32) -> Shape {
    Shape { bits, signed: false }
}

impl Shape {
    /// One unsigned bit.
    pub const BIT: Self = unsigned(1);

    /// Every value that it can hold.
    pub fn range(self) -> Range {
        if self.signed && self.bits > 0 {
            let half = BigInt::one() << (self.bits - 1);
            Range::new(-&half, half - 1)
        } else {
            Range::new(0, (BigInt::one() << self.bits) - 1)
        }
    }

    /// The value of this shape that has the same low bits as `value`.
    pub fn wrap(self, value: &BigInt) -> BigInt {
        Bits::wrapping(self.bits, value).to_int(self.signed)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", if self.signed { "signed" } else { "unsigned" }, self.bits)
    }
}
