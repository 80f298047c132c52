//! Turns ordinary Rust into pipelined, verified, readable Verilog.

pub mod design;
pub mod eda;
pub mod error;
pub mod formats;
pub mod manifest;
pub mod num;
pub mod testbench;

pub use error::{Error, Result};
