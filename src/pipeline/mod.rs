//! Turns a body that is written as though it took one cycle into a pipeline that meets a clock.
//!
//! The steps are: rebuild sums and products, split what is too slow, schedule for the fewest register bits,
//! insert the registers, and move long delays into RAM.

mod area;
mod barriers;
mod block_rams;
mod carry_cells;
mod compile;
mod delays;
mod estimate;
mod loads;
mod loops;
mod luts;
mod memories;
mod options;
mod products;
mod readers;
mod schedule;
mod shift_registers;
mod solver;
mod split;
mod stages;
mod sum_tree;
mod sums;
mod timing;

pub use area::Area;
pub use block_rams::map_block_rams;
pub use compile::{Pipeline, compile};
pub use estimate::{Estimate, estimate, longest_path_ns};
pub use options::Options;
