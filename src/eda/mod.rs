//! The outside tools: finding them, running them, and reading their reports.
//!
//! No path or name reaches a shell or a Yosys script as the caller wrote it. Verilog files are copied into the
//! work folder under plain names, so each must stand alone, with no `` `include `` or `$readmemh`.

mod lint;
mod make;
mod netlist;
mod nextpnr;
mod process;
mod sources;
mod timing;
mod tool;
mod yosys;

pub use lint::lint;
pub use make::make;
pub use netlist::CellCounts;
pub(crate) use nextpnr::check_route_mhz;
pub use nextpnr::{Device, Routing, Usage, Utilisation, route};
pub use process::Output;
pub use sources::SourceLine;
pub use timing::{ClockTiming, PathSignal, PathStep, StepKind};
pub use tool::Tool;
pub use yosys::{GateLevel, Synthesis, synthesize, synthesize_for_simulation};
