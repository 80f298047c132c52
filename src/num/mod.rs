//! Host values: bit vectors, ranges, fixed and floating point, and the items of a stream.

mod bits;
mod digits;
mod encoding;
mod fixed_point;
mod float_arithmetic;
mod float_format;
mod float_value;
mod items;
mod precise;
mod range;
mod rounding;
mod shape;

pub(crate) use bits::Bits;
pub(crate) use digits::signed_digits;
pub use encoding::Encoding;
pub use fixed_point::{FixedFormat, FixedValue};
pub use float_format::FloatFormat;
pub use float_value::{FloatValue, flag};
pub use items::Items;
pub use num_bigint::BigInt;
pub use precise::Precise;
pub use range::Range;
pub use rounding::Rounding;
pub use shape::{Shape, signed, unsigned};

/// The bits needed to number `count` things from zero.
pub fn index_bits(count: usize) -> u32 {
    usize::BITS - count.saturating_sub(1).leading_zeros()
}
