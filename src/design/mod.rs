//! Design files, and the steps that build, simulate and synthesise a design.

pub mod output;

pub use output::{DesignFiles, MovedAside, Output, write_file};
