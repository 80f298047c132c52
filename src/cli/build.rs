//! `gen build`.

use std::path::Path;

use super::figures::{self, counted};
use super::progress::watch;
use super::selection::{Chosen, Selection};
use super::table::Table;
use super::terminal::{Terminal, warn};
use crate::design::{Built, Design, Event};
use crate::error::Result;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Arguments { selection }: &Arguments, terminal: &Terminal) -> Result<()> {
    for Chosen { design, .. } in &selection.load()? {
        let built = write(design, selection.root())?;
        let platform = design.circuit().platform();
        let (name, summary, target, mhz) = (design.name(), design.summary(), platform.target, platform.mhz);
        terminal.print(format_args!(
            "{name}: {summary}, for {target} at {mhz} MHz\n{}\n",
            details(design, &built)
        ))?;
    }
    let mut next = Table::new("<<");
    next.row(&[&selection.hint("sim"), &"# check against the model"]);
    next.row(&[&selection.hint("synth"), &"# place and route"]);
    terminal.print(format_args!("Next:\n{next}"))
}

/// Builds a design, and warns of what the user would not expect.
pub fn write(design: &Design, root: &Path) -> Result<Built> {
    let built = watch(design.name(), |observer| {
        observer(Event::Phase("writing the Verilog"));
        design.build(root)
    })?;
    built.moved_aside.iter().for_each(warn);
    warn_of_size(design);
    Ok(built)
}

pub fn warn_of_size(design: &Design) {
    design.warnings().iter().for_each(|warning| warn(format_args!("{}: {warning}", design.name())));
}

fn details(design: &Design, Built { manifest, output, .. }: &Built) -> Table {
    let mut table = Table::new("<<");
    let top = output.hdl_dir().join(manifest.files.first().map_or("", String::as_str));
    let beside = match manifest.files.len().saturating_sub(1) {
        0 => String::new(),
        more => format!("{} and ", counted(more as u64, "more module")),
    };
    table.row(&[&"Verilog", &format!("{}, with {beside}manifest.json", top.display())]);
    table.row(&[&"testbench", &output.testbench_dir().display()]);
    table.row(&[&"constraints", &output.constraints_dir().display()]);
    table.row(&[&"latency", &figures::latency(manifest.latency)]);
    table.row(&[&"rate", &figures::rate(manifest.items_per_clock)]);
    table.row(&[&"estimate", &figures::estimate(&design.circuit().estimate().into())]);
    if let Some(shift @ 1..) = manifest.core.get("output_shift").and_then(|shift| shift.as_u64()) {
        table.row(&[
            &"output",
            &format!("the exact result over 2^{shift}: it drops {}", counted(shift, "low bit")),
        ]);
    }
    if let Some(gain) = manifest.core.get("peak_gain_db").and_then(|gain| gain.as_f64()) {
        table.row(&[&"gain", &format!("{gain:.1} dB at the peak of its response, full scale to full scale")]);
    }
    for cell in design.circuit().primitives() {
        let model = manifest.sim_files.iter().find(|file| file.strip_suffix(".v") == Some(cell));
        let about = model.map_or("simulators run the plain logic beside it".into(), |file| {
            format!("{file} models it, for simulation only")
        });
        table.row(&[&"primitive", &format!("{cell}; {about}")]);
    }
    design.circuit().notes().iter().for_each(|note| table.row(&[&"note", note]));
    table
}
