//! A design's synthesised netlist, as sources for its testbench.

use std::path::Path;

use crate::design::step::{WORK_FOLDER, Workspace};
use crate::design::{Event, Observer, write_file};
use crate::eda;
use crate::error::Result;
use crate::testbench::source_path;

const MULTIPLIER: (&str, &str) = ("MULT18X18D.v", include_str!("../../../templates/models/MULT18X18D.v"));
const BLOCK_RAM: (&str, &str) = ("DP16KD.v", include_str!("../../../templates/models/DP16KD.v"));

/// Runs Yosys, and gives the value of the makefile's `SOURCES`.
pub fn sources(workspace: &Workspace, observer: Observer) -> Result<String> {
    let (manifest, hdl_dir) = (&workspace.manifest, workspace.output.hdl_dir());
    let work_dir = hdl_dir.join(WORK_FOLDER).join("gates");
    let on_phase = |phase: &str| observer(Event::Phase(&format!("Yosys: {phase}")));
    let (synthesis, gates) =
        eda::synthesize_for_simulation(&workspace.verilog(), &manifest.name, &work_dir, &on_phase)?;

    let mut files = vec![gates.netlist, gates.cell_models];
    files.extend(manifest.sim_files.iter().map(|file| hdl_dir.join(file)));
    // Yosys also infers blocks, for which the manifest lists no model.
    for (count, (name, model)) in
        [(synthesis.cells.multipliers, MULTIPLIER), (synthesis.cells.block_rams, BLOCK_RAM)]
    {
        if count > 0 && !manifest.sim_files.iter().any(|file| file == name) {
            write_file(work_dir.join(name), model)?;
            files.push(work_dir.join(name));
        }
    }
    let word = |file: &Path| {
        source_path(&manifest.name, &file.strip_prefix(hdl_dir).unwrap_or(file).to_string_lossy())
    };
    Ok(files.iter().map(|file| word(file)).collect::<Vec<_>>().join(" "))
}
