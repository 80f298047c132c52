//! IEEE 754 operators, for any format. Each is written with no stages, for use in a pipeline.

mod add;
mod compare;
mod convert;
mod divide;
mod fields;
mod fused_multiply_add;
mod multiply;
mod round;
mod signal;
mod square_root;

pub use compare::Comparison;
pub(super) use fields::Fields;
pub(super) use round::{Cases, Unrounded};
pub use signal::{Flagged, Float};
