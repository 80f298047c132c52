//! `gen synth`.

use std::num::NonZeroU32;

use super::build::warn_of_size;
use super::progress::watch;
use super::selection::{Chosen, Selection};
use super::synth_text::describe;
use super::terminal::Terminal;
use crate::design::{Output, SynthOptions, SynthReport};
use crate::eda::PathSignal;
use crate::error::{Error, Result};

/// About the most that another seed gains.
const LUCKIEST_SEED: f64 = 1.2;
/// The share of a routed clock that is suggested in place of one that was missed.
const SAFER_CLOCK: f64 = 0.95;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Print the report as JSON: an object for one design, an array for several
    #[arg(long)]
    json: bool,
    /// Route with seeds 1 to N; seed 1 gives the figures, and the rest their spread
    #[arg(long, value_name = "N", default_value = "1")]
    seeds: NonZeroU32,
    /// The frequency for nextpnr to aim for [default: the design's clock]
    #[arg(long, value_name = "MHZ")]
    route_mhz: Option<f64>,
}

pub fn run(arguments: &Arguments, terminal: &Terminal) -> Result<()> {
    let selection = &arguments.selection;
    let options = SynthOptions { seeds: arguments.seeds, route_mhz: arguments.route_mhz };
    let mut reports = Vec::new();
    let finished = selection.load()?.iter().try_for_each(|chosen| {
        let (design, root) = (&chosen.design, selection.root());
        warn_of_size(design);
        let report = watch(design.name(), |observer| design.synthesize(root, &options, observer))?;
        let output = Output::new(root, design.name())?;
        if !arguments.json {
            let gap = if reports.is_empty() { "" } else { "\n" };
            terminal.print(format_args!("{gap}{}", describe(&report, output.hdl_dir())))?;
        }
        let checked = report.check().map_err(|error| advise(error, &report, arguments, chosen));
        reports.push(report);
        terminal.carry_on(checked)
    });
    if arguments.json && !reports.is_empty() {
        let json =
            if selection.is_several() { serde_json::json!(reports) } else { serde_json::json!(reports[0]) };
        terminal.print(format_args!("{json:#}"))?;
    }
    finished
}

/// Adds what to try to a failed check.
fn advise(error: Error, report: &SynthReport, arguments: &Arguments, chosen: &Chosen) -> Error {
    let route_mhz = arguments.route_mhz.map(|mhz| mhz.to_string());
    let again = |selection: &Selection| selection.hint_for("synth", chosen).option("--route-mhz", &route_mhz);
    let with = |key, value| again(&arguments.selection.with(key, value));
    let multipliers = report.resources.multipliers;
    if multipliers.used > multipliers.available {
        return error
            .help(format!("make logic of the other products: {}", with("max_dsps", multipliers.available)));
    }
    let Some(reached) = report.clock.capped_mhz.filter(|_| !report.clock.is_met()) else {
        return error.help("make the design smaller, or lower its clock, which saves registers");
    };
    let asked = report.clock.asked_mhz;
    let mut error = error;
    if arguments.json {
        error = error.note(format!("the path is {}", PathSignal::summary(&report.clock.critical_path)));
    }
    let lucky =
        report.seeds.iter().find(|seed| seed.routed_mhz.is_some_and(|mhz| mhz.min(report.cap.mhz) >= asked));
    if let Some(lucky) = lucky {
        error = error.note(format!("seed {} does meet it", lucky.seed));
    } else if report.seeds.len() == 1 && report.cap.mhz.min(reached * LUCKIEST_SEED) >= asked {
        error = error.note(format!(
            "another placement may meet it: {}",
            again(&arguments.selection).option("--seeds", ["4"])
        ));
    }
    error.help(format!("try a slower clock: {}", with("clock_mhz", (reached * SAFER_CLOCK) as u64)))
}
