//! Critical paths: nextpnr's steps, and the same path in the Verilog's own names.

use serde::{Deserialize, Serialize};

use super::netlist::{Netlist, Signal, plain_name};
use super::sources::{SourceLine, Sources};

/// How fast one clock can run, and what limits it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClockTiming {
    /// The clock's port.
    pub name: String,
    /// The frequency that nextpnr reports. It does not time the inside of a registered multiplier or RAM.
    pub achieved_mhz: f64,
    /// The slowest path between two of its registers.
    pub steps: Vec<PathStep>,
    /// The same path as the signals that it passes through. Their delays add up to the steps'.
    pub signals: Vec<PathSignal>,
}

impl ClockTiming {
    /// The path in one line, such as `pair_s1 (1.30 ns) -> sum (1.62 ns) -> sum_s2 (0.00 ns)`.
    pub fn path_summary(&self) -> String {
        PathSignal::summary(&self.signals)
    }
}

/// What the time in a [`PathStep`] is spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    /// From the clock's edge to a register's output.
    ClkToQ,
    /// Through a cell.
    Logic,
    /// Along a net.
    Routing,
    /// A register's set-up time.
    Setup,
    /// Anything else, such as clock skew.
    #[serde(other)]
    Other,
}

/// One cell or net on a critical path.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PathStep {
    /// The net of a routing step, and otherwise the cell, as nextpnr names it.
    pub name: String,
    /// What the time is spent on.
    pub kind: StepKind,
    /// The time.
    pub delay_ns: f64,
    /// Where the net comes from, if the report says.
    pub source: Option<SourceLine>,
}

/// One of the Verilog's signals on a critical path.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PathSignal {
    /// Its name, with no bit index.
    pub name: String,
    /// The time to compute it from the signal before, and to route it onward.
    pub delay_ns: f64,
    /// Where it is declared.
    pub source: Option<SourceLine>,
}

impl PathSignal {
    /// A path in one line.
    pub fn summary(path: &[Self]) -> String {
        let parts = path.iter().map(|signal| format!("{} ({:.2} ns)", signal.name, signal.delay_ns));
        parts.collect::<Vec<_>>().join(" -> ")
    }
}

/// A path in nextpnr's report. Its ends are a clock edge, such as `posedge clk`, or `<async>`.
#[derive(Deserialize)]
pub(super) struct ReportedPath {
    from: String,
    to: String,
    path: Vec<ReportedStep>,
}

#[derive(Deserialize)]
struct ReportedStep {
    #[serde(rename = "type")]
    kind: StepKind,
    delay: f64,
    to: ReportedPin,
    net: Option<String>,
    #[serde(default)]
    sources: Vec<String>,
}

#[derive(Deserialize)]
struct ReportedPin {
    cell: String,
}

impl ReportedPath {
    pub(super) fn is_within(&self, clock: &str) -> bool {
        [&self.from, &self.to].iter().all(|edge| edge.split_once(' ').is_some_and(|(_, name)| name == clock))
    }

    pub(super) fn steps(&self, sources: &Sources) -> Vec<PathStep> {
        let step = |step: &ReportedStep| PathStep {
            name: step.net.as_ref().unwrap_or(&step.to.cell).clone(),
            kind: step.kind,
            delay_ns: to_picosecond(step.delay),
            source: sources.line_of(step.sources.iter().map(String::as_str)),
        };
        self.path.iter().map(step).collect()
    }
}

fn to_picosecond(ns: f64) -> f64 {
    (ns * 1e3).round() / 1e3
}

/// Groups steps by signal.
///
/// Yosys names an inner net after any neighbour, even one that is not on the path. So its time goes to the next
/// signal that the author named, which is the one being computed.
pub(super) fn condense(steps: &[PathStep], netlist: &Netlist, sources: &Sources) -> Vec<PathSignal> {
    let mut signals: Vec<PathSignal> = Vec::new();
    let mut unclaimed_ns = 0.0;
    for (index, step) in steps.iter().enumerate() {
        unclaimed_ns += step.delay_ns;
        let after_launch = index > 0 && steps[index - 1].kind == StepKind::ClkToQ;
        let named_after = |step: &PathStep| Signal { name: plain_name(&step.name).to_owned(), source: None };
        let signal = if index + 1 == steps.len() {
            netlist.signal_in_flip_flop(&step.name, sources).or_else(|| Some(named_after(step)))
        } else if step.kind == StepKind::Routing {
            let launcher = || after_launch.then(|| named_after(&steps[index - 1]));
            netlist.signal_on_net(&step.name, sources).or_else(launcher)
        } else {
            None
        };
        let Some(Signal { name, source }) = signal else { continue };
        let delay_ns = to_picosecond(std::mem::take(&mut unclaimed_ns));
        // A register that feeds itself is both ends of its path.
        let is_loop = signals.len() == 1 && index + 1 == steps.len();
        match signals.last_mut() {
            Some(last) if last.name == name && !is_loop => {
                last.delay_ns = to_picosecond(last.delay_ns + delay_ns)
            }
            _ => signals.push(PathSignal { name, delay_ns, source }),
        }
    }
    signals
}

#[cfg(test)]
mod tests {
    use super::*;

    const NETLIST: &str = r#"{"modules": {"top": {
        "attributes": {"top": "1"},
        "ports": {"out": {}},
        "cells": {"sum_TRELLIS_FF_DI": {"type": "TRELLIS_FF", "connections": {"Q": [6]}}},
        "netnames": {
            "pair_s1": {"bits": [2, 3], "attributes": {"src": "sources/0/top.v:4.1-4.9"}},
            "other_CCU2C_B0_COUT": {"bits": [4]},
            "other_LUT4_A_B": {"bits": ["0", 5]},
            "sum": {"bits": [5], "attributes": {"src": "sources/0/top.v:5.1-5.9"}},
            "out": {"bits": [6], "attributes": {"src": "sources/0/top.v:1.1-1.9"}},
            "sum_s2": {"bits": [6], "attributes": {"src": "sources/0/top.v:6.1-6.9"}}}}}}"#;

    const PATH: &str = r#"{"from": "posedge clk", "to": "posedge clk", "path": [
        {"type": "clk-to-q", "delay": 0.4, "to": {"cell": "pair_s1_TRELLIS_FF_Q"}},
        {"type": "routing", "delay": 0.9, "to": {"cell": "x"}, "net": "pair_s1[1]",
         "sources": ["/share/cells_map.v:108.2-108.4", "sources/0/top.v:4.1-4.9"]},
        {"type": "logic", "delay": 0.35, "to": {"cell": "other_CCU2C_B0$CCU2_COMB0"}},
        {"type": "routing", "delay": 0, "to": {"cell": "y"}, "net": "other_CCU2C_B0_COUT"},
        {"type": "logic", "delay": 0.3, "to": {"cell": "other_CCU2C_B1$CCU2_COMB0"}},
        {"type": "routing", "delay": 0.1, "to": {"cell": "sum_TRELLIS_FF_DI"}, "net": "other_LUT4_A_B[1]"},
        {"type": "setup", "delay": 0.05, "to": {"cell": "sum_TRELLIS_FF_DI"}}]}"#;

    #[test]
    fn a_path_reads_in_the_authors_names() {
        let sources = Sources(vec![("sources/0/top.v".into(), "my designs/top.v".into())]);
        let path: ReportedPath = serde_json::from_str(PATH).unwrap();
        assert!(path.is_within("clk") && !path.is_within("clk2"));

        let steps = path.steps(&sources);
        assert_eq!(steps[1].source.as_ref().unwrap().to_string(), "my designs/top.v:4");
        let signals = condense(&steps, &serde_json::from_str(NETLIST).unwrap(), &sources);
        let timing = ClockTiming { name: "clk".into(), achieved_mhz: 476.0, steps, signals };
        assert_eq!(timing.path_summary(), "pair_s1 (1.30 ns) -> sum (0.75 ns) -> sum_s2 (0.05 ns)");
    }
}
