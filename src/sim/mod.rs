//! The native simulator: runs a circuit's netlist, with no outside tool.

mod machine;
mod simulator;
mod streams;
mod waves;

pub use simulator::Simulator;
pub use streams::{Run, Traffic};
