//! `gen sim`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::figures::{self, counted};
use super::progress::watch;
use super::selection::{Chosen, Selection};
use super::terminal::{Terminal, warn};
use crate::design::{Engine, SimOptions, SimReport, is_stdout};
use crate::error::{Error, ErrorKind, Result};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The simulator; `native` needs no outside tool
    #[arg(long, default_value_t, value_parser = engine_parser())]
    engine: Engine,
    /// Run these samples, as text or WAV, in place of the design's own stimulus
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write what the hardware gave, as text or WAV, if the run passes
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write every signal to a VCD file
    #[arg(long, value_name = "FILE")]
    waves: Option<PathBuf>,
    /// Run the gates that Yosys makes of the Verilog
    #[arg(long)]
    netlist: bool,
}

fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.map(Engine::name))
        .map(|name| Engine::ALL.into_iter().find(|engine| engine.name() == name).unwrap_or_default())
}

pub fn run(arguments: &Arguments, terminal: &Terminal) -> Result<()> {
    let Arguments { selection, engine, input, output, waves, netlist } = arguments;
    let options = SimOptions {
        engine: *engine,
        input: input.clone(),
        output: output.clone(),
        waves: waves.clone(),
        netlist: *netlist,
    };
    if selection.is_several() && (output.is_some() || waves.is_some()) {
        return Err(Error::new("--output and --waves each name one file, so they take one design"));
    }
    if output.iter().chain(waves).any(|path| is_stdout(path)) {
        terminal.give_up_stdout();
    }
    for chosen in &selection.load()? {
        let (design, name) = (&chosen.design, chosen.design.name());
        let result = match watch(name, |observer| design.simulate(selection.root(), &options, observer)) {
            Ok(report) => print(name, &report, &options, terminal),
            Err(error) if error.kind() == ErrorKind::CheckFailed => {
                terminal.print(format_args!("FAIL {name}"))?;
                Err(error.help(where_to_look(selection, chosen, &options)))
            }
            Err(error) => Err(error),
        };
        terminal.carry_on(result)?;
    }
    Ok(())
}

fn print(name: &str, report: &SimReport, options: &SimOptions, terminal: &Terminal) -> Result<()> {
    let mut facts =
        vec![format!("{} in, {} out as in the model", counted(report.beats_in, "beat"), report.beats_out)];
    facts.extend(report.latency.map(|cycles| format!("latency {cycles}")));
    facts.extend(report.items_per_clock.map(figures::rate));
    let gates = if options.netlist { ", after synthesis" } else { "" };
    terminal.print(format_args!("PASS {name} ({}{gates}): {}", options.engine, facts.join(", ")))?;
    for accuracy in &report.accuracy {
        terminal.print(format_args!("  {accuracy}"))?;
    }
    for path in options.output.iter().chain(&options.waves) {
        terminal.print(format_args!("  wrote {}", path.display()))?;
    }
    if report.dropped_bits > 0 {
        let dropped = counted(report.dropped_bits, "low bit");
        warn(format_args!(
            "WAV holds 32 bits, so the output lost {dropped} to rounding; a .txt file keeps all"
        ));
    }
    Ok(())
}

fn where_to_look(selection: &Selection, chosen: &Chosen, options: &SimOptions) -> String {
    if let Some(waves) = &options.waves {
        return format!("the waves are in {}", waves.display());
    }
    let again = selection
        .hint_for("sim", chosen)
        .option("--engine", [options.engine.name()])
        .option("--input", &options.input);
    let again = if options.netlist { again.arg("--netlist") } else { again };
    format!("to see it in waves: {}", again.option("--waves", ["fail.vcd"]))
}
