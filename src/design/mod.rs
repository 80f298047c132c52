//! A circuit with what checks it, and the steps that build, simulate and synthesise one.

mod build;
mod from_file;
mod output;

pub use build::Design;
pub use output::{DesignFiles, MovedAside, Output, write_file};
