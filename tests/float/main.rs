//! Floating point, through the public API: the host model, the operators, the functions and their tables.
//!
//! Every test is seeded.

mod building_blocks;
mod constants;
mod conversions;
mod functions;
mod host_model;
mod operators;
mod refusals;
mod sample_files;
mod support;
mod tables;
mod tolerance;
mod verilog;
