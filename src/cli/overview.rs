//! Bare `gen`: builds every bundled design, and says what to run next.

use super::hints::Hint;
use super::selection::{Chosen, Selection};
use super::table::Table;
use super::terminal::Terminal;
use super::{build, figures};
use crate::design::BUNDLED;
use crate::eda::Tool;
use crate::error::Result;

pub fn run(terminal: &Terminal) -> Result<()> {
    let selection = Selection::all();
    let mut table = Table::new("<<>>>>>");
    table.row(&[&"design", &"what it is", &"MHz", &"latency", &"M items/s", &"cells*", &"multipliers*"]);
    for Chosen { design, .. } in &selection.load()? {
        let manifest = build::write(design, selection.root())?.manifest;
        let (mhz, area) = (design.circuit().platform().mhz, design.circuit().estimate().area);
        table.row(&[
            &design.name(),
            &design.summary(),
            &mhz,
            &figures::latency(manifest.latency),
            &format!("{:.1}", mhz * manifest.items_per_clock),
            &area.cells(),
            &area.multipliers,
        ]);
    }
    terminal.print("Wrote each design's Verilog to hdl-out/, its testbench to testbenches/ and its clock to constraints/.")?;
    terminal.print(format_args!(
        "\n{table}\n\n  * Estimates. The clock is the one asked for. `synth` measures all three.\n"
    ))?;

    let example = BUNDLED[0].name;
    let mut next = Table::new("<<");
    if Tool::ALL.iter().all(|tool| tool.locate().is_ok()) {
        next.row(&[&Hint::new("sim").arg(example), &"# check it against its model, in Verilator"]);
        next.row(&[&Hint::new("synth").arg(example), &"# place and route it"]);
    } else {
        next.row(&[
            &Hint::new("sim").arg(example).option("--engine", ["native"]),
            &"# check it against its model",
        ]);
        next.row(&[&Hint::new("doctor"), &"# get the tools that simulate and route Verilog"]);
    }
    next.row(&[&format!("{} > my_filter.toml", Hint::new("new").arg("fir")), &"# start your own"]);
    terminal.print(format_args!("Next:\n{next}"))
}
