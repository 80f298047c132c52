//! Elementary functions of floating-point numbers, each within one unit in the last place.
//!
//! Each works out its result to within half a unit, and then rounds it to nearest. In the comments, `E` is the
//! relative error that half a unit allows, `2^-(precision + 1)`.

mod atan2;
mod exp;
mod ln;
mod rsqrt;
mod shared;
mod sin_cos;

pub(crate) use shared::check_format;
