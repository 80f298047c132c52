//! Host values: bit vectors, ranges, fixed point, and the items of a stream.

mod items;

pub use items::Items;
pub use num_bigint::BigInt;
