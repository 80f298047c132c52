//! Netlist-to-netlist clean-ups, and the builder that every rewrite goes through.

mod builder;
mod fold;
mod keywords;
mod names;
mod narrow;
mod ranges;
mod rewrite;

pub use builder::{Builder, Folding};
pub use names::{check_name, derive_names, finalize_names, identifier};
pub use narrow::narrow;
pub use ranges::{Number, Ranges};
pub use rewrite::rewrite;
