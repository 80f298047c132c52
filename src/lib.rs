//! Turns ordinary Rust into pipelined, verified, readable Verilog.
//!
//! Start at [`hdl`] to describe a circuit, and at [`design`] to write one out with its testbench.

pub mod arith;
pub mod cli;
pub mod cores;
pub mod design;
pub mod eda;
pub mod error;
pub mod formats;
pub mod hdl;
mod ir;
pub mod kernel;
pub mod manifest;
pub mod num;
mod passes;
mod pipeline;
pub mod sim;
pub mod target;
pub mod testbench;
mod verilog;

pub use error::{Error, Result};
pub use pipeline::{Area, Estimate};
pub use verilog::VerilogFile;

/// What most circuits need.
pub mod prelude {
    pub use crate::design::Design;
    pub use crate::hdl::{Circuit, Fixed, Handshake, Module, Pipeline, Signal, Stream, Var};
    pub use crate::kernel::{Kernel, Real};
    pub use crate::num::{
        BigInt, FixedFormat, FixedValue, FloatFormat, Items, Rounding, Shape, signed, unsigned,
    };
    pub use crate::sim::Traffic;
    pub use crate::target::{Mhz, Platform, Target};
}

/// The manual's snippets are compiled and run.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/language.md")]
#[doc = include_str!("../docs/kernels.md")]
struct Manual;
