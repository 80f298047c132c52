//! `gen synth`.

use std::num::NonZeroU32;
use std::path::Path;

use super::figures;
use super::hints::Hint;
use super::progress::watch;
use super::selection::{Chosen, Selection};
use super::table::Table;
use super::terminal::Terminal;
use crate::design::{ClockReport, Output, SynthOptions, SynthReport};
use crate::error::{Error, Result};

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

fn describe(report: &SynthReport, hdl_dir: &Path) -> String {
    let SynthReport { name, target, device, .. } = report;
    let verdict = match (report.fits, report.timing_met) {
        (false, _) => "does not fit",
        (true, false) => "misses timing on",
        (true, true) => "meets timing on",
    };
    let stand_in =
        if target == device { String::new() } else { format!(", which stands in for the {target} target") };
    let mut parts = vec![format!("{name} {verdict} the {device}{stand_in}\n{}", resources(report))];
    parts.push(speed(report, hdl_dir).to_string());
    let shown = report.clocks().filter(|clock| clock.name == report.clock.name || !clock.is_met());
    parts.extend(shown.filter(|clock| !clock.critical_path.is_empty()).map(|clock| path(clock, hdl_dir)));
    parts.join("\n\n")
}

fn resources(report: &SynthReport) -> Table {
    let mut table = Table::new("<><><");
    let [luts, flip_flops, multipliers, block_rams] = report.resources.named();
    for (name, usage) in [luts, flip_flops, ("cells", report.cells), multipliers, block_rams] {
        let share = format!("{:.1}%", 100.0 * usage.used as f64 / usage.available as f64);
        let remark = if usage.used > usage.available { "too many" } else { "" };
        table.row(&[
            &format!("{name:<11}"),
            &usage.used,
            &format!("of {}", usage.available),
            &share,
            &remark,
        ]);
    }
    table
}

fn speed(report: &SynthReport, hdl_dir: &Path) -> Table {
    let mut table = Table::new("<<");
    if !report.fits {
        table.row(&[&"counts", &"from Yosys; nothing was routed"]);
    }
    for clock in report.clocks() {
        let label = if report.other_clocks.is_empty() { "clock" } else { &clock.name };
        table.row(&[&label, &clock_line(clock, report)]);
    }
    if let Some((slowest, fastest)) = report.spread_mhz().filter(|_| report.seeds.len() > 1) {
        let seeds = report.seeds.len();
        table.row(&[
            &"seeds",
            &format!("{slowest} to {fastest} MHz routed, over {seeds}; the other figures are seed 1's"),
        ]);
    }
    if let Some((rate, density)) = report.items_per_second.zip(report.density) {
        table.row(&[
            &"throughput",
            &format!("{:.1} M items/s, at {}", rate / 1e6, figures::rate(report.items_per_clock)),
        ]);
        table.row(&[&"density", &format!("{density} M items/s per 1,000 cells")]);
    }
    table.row(&[&"latency", &figures::latency(report.latency)]);
    table.row(&[
        &"estimate",
        &format!("{} (the compiler's, before synthesis)", figures::estimate(&report.estimate)),
    ]);
    let tools: Vec<String> = report.tools.iter().map(|(tool, version)| format!("{tool} {version}")).collect();
    table.row(&[&format!("{:<11}", "tools"), &tools.join(", ")]);
    table.row(&[&"report", &hdl_dir.join(SynthReport::FILE).display()]);
    table
}

fn clock_line(clock: &ClockReport, report: &SynthReport) -> String {
    let mut line = format!("{} MHz asked", clock.asked_mhz);
    if let Some(routed) = clock.routed_mhz {
        line += &format!(", {routed} routed");
        if report.route_mhz != clock.asked_mhz {
            line += &format!(" (aiming for {})", report.route_mhz);
        }
    }
    if clock.capped_mhz != clock.routed_mhz {
        line += &format!(", capped at {} by the device's {}", report.cap.mhz, report.cap.set_by);
    }
    line
}

fn path(clock: &ClockReport, hdl_dir: &Path) -> String {
    let mut table = Table::new("><<");
    for signal in &clock.critical_path {
        let source =
            signal.source.as_ref().map(|source| hdl_dir.join(source.to_string()).display().to_string());
        table.row(&[&format!("  {:.2} ns", signal.delay_ns), &signal.name, &source.unwrap_or_default()]);
    }
    let total: f64 = clock.critical_path.iter().map(|signal| signal.delay_ns).sum();
    format!("  critical path of {}, {total:.2} ns:\n{table}", clock.name)
}

/// Adds what to try to a failed check.
fn advise(error: Error, report: &SynthReport, arguments: &Arguments, chosen: &Chosen) -> Error {
    let again = arguments
        .selection
        .hint_for("synth", chosen)
        .option("--route-mhz", arguments.route_mhz.map(|mhz| mhz.to_string()));
    let with = |key: &str, value: u64| -> Hint { again.clone().option("--set", [format!("{key}={value}")]) };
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
        let steps = report
            .clock
            .critical_path
            .iter()
            .map(|signal| format!("{} ({:.2} ns)", signal.name, signal.delay_ns));
        error = error.note(format!("the path is {}", steps.collect::<Vec<_>>().join(" -> ")));
    }
    let lucky =
        report.seeds.iter().find(|seed| seed.routed_mhz.is_some_and(|mhz| mhz.min(report.cap.mhz) >= asked));
    if let Some(lucky) = lucky {
        error = error.note(format!("seed {} does meet it", lucky.seed));
    } else if report.seeds.len() == 1 && report.cap.mhz >= asked {
        error =
            error.note(format!("another placement may meet it: {}", again.clone().option("--seeds", ["4"])));
    }
    error.help(format!("try a slower clock: {}", with("clock_mhz", (reached * 0.95) as u64)))
}
