//! The compiler, through its public API: the language, the pipeliner, the Verilog and the native simulator.
//!
//! Every test is seeded. `GATEWRIGHT_SEEDS=1000..5000` gives the random ones other seeds, or more.

mod block_rams;
mod fir;
mod fixed_point;
mod hierarchy;
mod mistakes;
mod misuse;
mod names;
mod operators;
mod pipelines;
mod program;
mod random_programs;
mod shown;
mod snapshots;
mod support;
mod synthesis;
mod timing;
