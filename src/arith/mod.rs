//! Arithmetic that is built from the language: sums of products, function tables, and floating point.

mod distributed;
mod float;
mod functions;
mod product;
mod recurrence;
mod shift;
mod table;

pub use distributed::distributed_sum;
pub use float::{Comparison, Flagged, Float};
pub(crate) use functions::check_format;
pub use product::short_product;
pub use recurrence::{quotient, root};
pub use shift::Sticky;
pub use table::FunctionTable;
