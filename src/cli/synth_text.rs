//! A synthesis report, for people.

use std::path::Path;

use super::figures;
use super::table::Table;
use crate::design::{ClockReport, SynthReport};

pub fn describe(report: &SynthReport, hdl_dir: &Path) -> String {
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
        table.row(&[&"density", &format!("{density:.1} M items/s per 1,000 cells")]);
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
