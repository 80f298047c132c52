//! The word-level netlist, its checks, its text form, and the one definition of each operation.
//!
//! An operand is a [`Value`]: a list of slices and constants. Wiring therefore needs no nodes, and every
//! pass sees which bits are really in use.

mod crossing;
mod flatten;
mod module;
mod op;
mod order;
mod tag;
mod text;
mod value;

pub use crossing::check_crossings;
pub use flatten::flatten;
pub use module::{
    Block, BlockKind, Domain, Memory, MemoryStyle, Module, Node, NodeId, Output, Parameter, Pin, Primitive,
};
pub use op::{Instance, Op};
pub use order::sort;
pub use tag::{Label, Packed, Tag};
pub use value::{Bit, Chunk, Value};
