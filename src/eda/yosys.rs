//! Synthesis for the ECP5.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::netlist::{CellCounts, NETLIST_FILE, Netlist};
use super::process;
use super::sources::{Sources, check_module_name, remove_stale, write};
use super::tool::Tool;
use crate::error::{Error, Result};

const SCRIPT_FILE: &str = "synth.ys";
const LOG_FILE: &str = "yosys.log";
const GATES_FILE: &str = "gates.v";
const MODELS_FILE: &str = "ecp5_cells.v";

/// What Yosys's `cells_sim.v` includes. That file itself adds only an empty `DP16KD`, which would clash with a model.
const MODEL_PARTS: [&str; 2] = ["common_sim.vh", "ccu2c_sim.vh"];

/// Warnings that Yosys's netlists and models raise. Verilator would stop on them, and no author can mend them.
const WAIVED_WARNINGS: [&str; 11] = [
    "WIDTH",
    "PINMISSING",
    "UNOPTFLAT",
    "DECLFILENAME",
    "UNUSED",
    "UNDRIVEN",
    "CASEINCOMPLETE",
    "LITENDIAN",
    "COMBDLY",
    "INITIALDLY",
    "MULTIDRIVEN",
];

/// What Yosys made of a design.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Synthesis {
    /// The cells that it uses.
    pub cells: CellCounts,
    /// Yosys's log.
    pub log: PathBuf,
}

/// A synthesised design as Verilog, to simulate in place of its source.
///
/// Yosys has no model of `MULT18X18D` or `DP16KD`, and neither file defines them. A design that uses them, even by
/// inference, needs the caller's models too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GateLevel {
    /// The netlist, whose top module has the source's name and ports.
    pub netlist: PathBuf,
    /// Yosys's models of the logic, carry, flip-flop and LUT RAM cells, in one file that includes no other.
    pub cell_models: PathBuf,
}

/// Runs Yosys's `synth_ecp5`, and leaves the netlist in `work_dir` for [`route`](super::route).
///
/// `progress` is told each phase as it begins. Do not list simulation models of primitives in `files`.
pub fn synthesize(
    files: &[impl AsRef<Path>],
    top: &str,
    work_dir: &Path,
    progress: &dyn Fn(&str),
) -> Result<Synthesis> {
    run_yosys(files, top, work_dir, "", progress)
}

/// Like [`synthesize`], and also writes the result as Verilog.
pub fn synthesize_for_simulation(
    files: &[impl AsRef<Path>],
    top: &str,
    work_dir: &Path,
    progress: &dyn Fn(&str),
) -> Result<(Synthesis, GateLevel)> {
    // Separate bits spare the simulators from treating a whole vector as one loop or one event.
    let mut commands = format!("opt_clean -purge\nsplitnets\nwrite_verilog -noattr {GATES_FILE}\n");
    // Only Yosys knows where its data is: `+/` may be inside a sandbox.
    // Under its own name, a copy would be included in place of the original by the next run in this folder.
    let copy_of = |part| format!("copy_of_{part}");
    commands.extend(MODEL_PARTS.map(|part| format!("write_file {} +/ecp5/{part}\n", copy_of(part))));
    let synthesis = run_yosys(files, top, work_dir, &commands, progress)?;

    let gates = GateLevel { netlist: work_dir.join(GATES_FILE), cell_models: work_dir.join(MODELS_FILE) };
    join_with_waivers(&gates.netlist, "", std::slice::from_ref(&gates.netlist))?;
    join_with_waivers(
        &gates.cell_models,
        "`define NO_INCLUDES\n",
        &MODEL_PARTS.map(|part| work_dir.join(copy_of(part))),
    )?;
    Ok((synthesis, gates))
}

fn join_with_waivers(path: &Path, preamble: &str, parts: &[PathBuf]) -> Result<()> {
    let mut text = format!("{preamble}/* verilator lint_save */\n");
    text.extend(WAIVED_WARNINGS.map(|warning| format!("/* verilator lint_off {warning} */\n")));
    for part in parts {
        let verilog = fs::read_to_string(part).map_err(|cause| Error::io("read", part, cause))?;
        // Verilator warns of `specify` blocks, with a code that its older versions refuse to waive.
        // Icarus 11 cannot parse the `$error` that guards a parameter.
        let mut in_specify = false;
        for line in verilog.lines() {
            in_specify |= line.trim() == "specify";
            if !in_specify && !line.trim().starts_with("$error(") {
                text.extend([line, "\n"]);
            }
            in_specify &= line.trim() != "endspecify";
        }
    }
    text += "/* verilator lint_restore */\n";
    write(path, text.as_bytes())
}

fn run_yosys(
    files: &[impl AsRef<Path>],
    top: &str,
    work_dir: &Path,
    further_commands: &str,
    progress: &dyn Fn(&str),
) -> Result<Synthesis> {
    let mut command = Tool::Yosys.command()?;
    remove_stale(&work_dir.join(NETLIST_FILE))?;
    check_module_name(top)?;
    let sources = Sources::copy(files, work_dir)?;
    let copies = sources.copies().collect::<Vec<_>>().join(" ");
    let script =
        format!("read_verilog {copies}\nsynth_ecp5 -top {top} -json {NETLIST_FILE}\n{further_commands}");
    write(&work_dir.join(SCRIPT_FILE), script.as_bytes())?;

    progress("reading Verilog");
    let log = work_dir.join(LOG_FILE);
    command.current_dir(work_dir).args(["-s", SCRIPT_FILE]);
    let mut output =
        process::run_logged(&mut command, &log, &|line| phase(line).into_iter().for_each(progress))?;
    if !output.success() {
        output.text = sources.restore_paths(&output.text);
        let error = output.explain(Error::new(format!("Yosys could not synthesise `{top}`")));
        return Err(error.note(format!("the full log is {}", log.display())));
    }
    Ok(Synthesis { cells: Netlist::load(work_dir)?.cell_counts(), log })
}

/// The phase that a heading such as `2.46. Executing ABC9 pass.` begins.
fn phase(line: &str) -> Option<&'static str> {
    let (number, heading) = line.split_once(". Executing ")?;
    // Deeper headings are the steps of another pass.
    if number.matches('.').count() != 1 {
        return None;
    }
    match heading.split(' ').next()? {
        "PROC" => Some("elaborating"),
        "FSM" => Some("optimising"),
        "ALUMACC" => Some("mapping arithmetic"),
        "MEMORY_LIBMAP" => Some("mapping memories"),
        "DFFLEGALIZE" => Some("mapping flip-flops"),
        "ABC9" => Some("mapping logic"),
        "AUTONAME" => Some("writing the netlist"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_outer_headings_are_phases() {
        assert_eq!(phase("2.46. Executing ABC9 pass."), Some("mapping logic"));
        assert_eq!(phase("2.46.5. Executing PROC pass (convert processes to netlists)."), None);
    }
}
