//! Design files, and the steps that build, simulate and synthesise a design.

pub mod file;
pub mod output;

pub use file::{DesignFile, Keys};
pub use output::{DesignFiles, MovedAside, Output, write_file};
