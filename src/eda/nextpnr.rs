//! Placing and routing for the ECP5.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::netlist::{NETLIST_FILE, Netlist};
use super::process::{self, Output};
use super::sources::{Sources, read_json, remove_stale};
use super::timing::{ClockTiming, ReportedPath, condense};
use super::tool::Tool;
use crate::error::{Error, Result};

/// An ECP5 part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Device<'a> {
    /// nextpnr's flag for it, without the dashes: `85k`, `25k`, `um5g-45k` and so on.
    pub flag: &'a str,
    /// The speed grade: 6, 7 or 8.
    pub speed: u8,
}

impl Device<'_> {
    /// The LFE5U-85F, in its fastest grade.
    pub const ECP5_85K: Self = Self { flag: "85k", speed: 8 };
}

/// How much of one resource a design takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// How many it uses.
    pub used: u64,
    /// How many the device has.
    pub available: u64,
}

/// How much of the device a design takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Utilisation {
    /// Look-up table sites (`TRELLIS_COMB`).
    #[serde(alias = "TRELLIS_COMB")]
    pub luts: Usage,
    /// Flip-flops (`TRELLIS_FF`).
    #[serde(alias = "TRELLIS_FF")]
    pub flip_flops: Usage,
    /// Multipliers (`MULT18X18D`).
    #[serde(alias = "MULT18X18D")]
    pub multipliers: Usage,
    /// Block RAMs (`DP16KD`).
    #[serde(alias = "DP16KD")]
    pub block_rams: Usage,
}

impl Utilisation {
    /// The larger of the LUTs and the flip-flops, since they come in pairs.
    pub fn cells(&self) -> Usage {
        std::cmp::max_by_key(self.luts, self.flip_flops, |usage| usage.used)
    }

    /// Each resource, with its name in the plural.
    pub fn named(&self) -> [(&'static str, Usage); 4] {
        [
            ("LUTs", self.luts),
            ("flip-flops", self.flip_flops),
            ("multipliers", self.multipliers),
            ("block RAMs", self.block_rams),
        ]
    }
}

/// What nextpnr made of a design.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Routing {
    /// The placer's seed.
    pub seed: u32,
    /// The resources in use.
    pub utilisation: Utilisation,
    /// The clocks, by name. A clock with no path from one of its registers to another is left out.
    pub clocks: Vec<ClockTiming>,
    /// nextpnr's log.
    pub log: PathBuf,
}

#[derive(Deserialize)]
struct Report {
    utilization: Utilisation,
    #[serde(default)]
    fmax: BTreeMap<String, Fmax>,
    #[serde(default)]
    critical_paths: Vec<ReportedPath>,
}

#[derive(Deserialize)]
struct Fmax {
    achieved: f64,
}

/// Places and routes the netlist that [`synthesize`](super::synthesize) left in `work_dir`, with no pins.
///
/// Missing `mhz` is not an error: compare it with [`ClockTiming::achieved_mhz`]. A design that does not fit is a
/// failed check. `progress` is told each phase as it begins. Different seeds may run in one folder at once.
pub fn route(
    work_dir: &Path,
    device: Device,
    mhz: f64,
    seed: u32,
    progress: &dyn Fn(&str),
) -> Result<Routing> {
    let mut command = Tool::NextpnrEcp5.command()?;
    check_route_mhz(mhz)?;
    if !work_dir.join(NETLIST_FILE).is_file() {
        return Err(Error::new(format!("{} holds no synthesised design to route", work_dir.display())));
    }
    let report_file = format!("nextpnr-seed{seed}.json");
    let log = work_dir.join(format!("nextpnr-seed{seed}.log"));
    remove_stale(&work_dir.join(&report_file))?;

    command.current_dir(work_dir).arg(format!("--{}", device.flag));
    command.args(["--speed", &device.speed.to_string(), "--out-of-context", "--seed", &seed.to_string()]);
    command.args(["--freq", &mhz.to_string(), "--timing-allow-fail"]);
    command.args(["--json", NETLIST_FILE, "--report", &report_file]);
    progress("loading the device");
    let output = process::run_logged(&mut command, &log, &|line| phase(line).into_iter().for_each(progress))?;
    if !output.success() {
        return Err(failure(&output, device).note(format!("the full log is {}", log.display())));
    }

    let report: Report = read_json(&work_dir.join(report_file))?;
    let (netlist, sources) = (Netlist::load(work_dir)?, Sources::load(work_dir)?);
    let clocks = report.fmax.into_iter().map(|(name, fmax)| {
        let path = report.critical_paths.iter().find(|path| path.is_within(&name));
        let steps = path.map(|path| path.steps(&sources)).unwrap_or_default();
        let signals = condense(&steps, &netlist, &sources);
        ClockTiming { name, achieved_mhz: fmax.achieved, steps, signals }
    });
    Ok(Routing { seed, utilisation: report.utilization, clocks: clocks.collect(), log })
}

/// Refuses a frequency that [`route`] could not aim for.
pub(crate) fn check_route_mhz(mhz: f64) -> Result<()> {
    if (0.001..=10_000.0).contains(&mhz) {
        return Ok(());
    }
    Err(Error::new(format!("cannot route for a clock of {mhz} MHz")).help("give one from 0.001 to 10000"))
}

fn phase(line: &str) -> Option<&'static str> {
    const PHASES: [(&str, &str); 5] = [
        ("Info: Packing IOs", "packing"),
        ("Info: Creating initial analytic placement", "placing"),
        ("Info: Running simulated annealing placer", "refining the placement"),
        ("Info: Routing..", "routing"),
        ("Info: Routing complete", "timing"),
    ];
    PHASES.iter().find(|(start, _)| line.starts_with(start)).map(|&(_, phase)| phase)
}

fn failure(output: &Output, device: Device) -> Error {
    const CROWDED: [&str; 4] = [
        "Unable to place cell",
        "Unable to find legal placement",
        "Failed to expand region",
        "Failed to route",
    ];
    let too_large = format!("the design does not fit the ECP5 {}", device.flag);
    let shortages = shortages(&output.text);
    if !shortages.is_empty() {
        Error::check_failed(format!("{too_large}: it needs {}", shortages.join(", and ")))
    } else if CROWDED.iter().any(|sign| output.text.contains(sign)) {
        output.explain(Error::check_failed(format!("{too_large}: nextpnr found no room for it")))
    } else {
        output.explain(Error::new("nextpnr could not place and route the design"))
    }
}

/// Reads lines such as `Info:   MULT18X18D:   160/  156   102%`, since a failed run writes no report.
fn shortages(log: &str) -> Vec<String> {
    let table = log.lines().skip_while(|line| !line.contains("Device utilisation")).skip(1);
    let rows = table.map_while(|line| {
        let (cell, figures) = line.strip_prefix("Info:")?.split_once(':')?;
        let (used, rest) = figures.split_once('/')?;
        let available = rest.split_whitespace().next()?.parse().ok()?;
        Some((cell.trim(), Usage { used: used.trim().parse().ok()?, available }))
    });
    let describe = |(cell, Usage { used, available })| {
        let resource = match cell {
            "TRELLIS_COMB" => "LUTs",
            "TRELLIS_FF" => "flip-flops",
            "TRELLIS_RAMW" => "LUT RAMs",
            "MULT18X18D" => "multipliers",
            "DP16KD" => "block RAMs",
            _ => "cells",
        };
        format!("{used} {resource} ({cell}) where there are {available}")
    };
    rows.filter(|(_, usage)| usage.used > usage.available).map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortages_come_from_the_table_after_packing() {
        let log = "Info:     Total LUT4s:  90000/83640   107%\n\n\
                   Info: Device utilisation:\n\
                   Info: \t      DP16KD:     208/    208   100%\n\
                   Info: \t  MULT18X18D:     160/    156   102%\n\
                   Info: \tTRELLIS_COMB:  100040/  83640   119%\n\n\
                   ERROR: Unable to place cell 'x'\n";
        assert_eq!(
            shortages(log),
            [
                "160 multipliers (MULT18X18D) where there are 156",
                "100040 LUTs (TRELLIS_COMB) where there are 83640"
            ]
        );
    }
}
