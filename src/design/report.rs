//! `synthesis.json`: what a design takes on the device, and how fast it runs.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Estimate;
use crate::eda::{PathSignal, Usage, Utilisation};
use crate::error::{Error, Result};

/// What [`Design::synthesize`](super::Design::synthesize) found. Routed figures are those of seed 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SynthReport {
    /// The layout's version, [`Self::FORMAT`].
    pub format: u32,
    /// The top module.
    pub name: String,
    /// The target that the design was pipelined for.
    pub target: String,
    /// The device that it was synthesised for. They differ for `generic`.
    pub device: String,
    /// Whether it was placed and routed. If not, the counts are Yosys's, and there is no routed figure.
    pub fits: bool,
    /// Why it does not fit.
    pub misfit: Option<String>,
    /// Whether it fits, and every clock is met.
    pub timing_met: bool,
    /// The resources.
    #[serde(flatten)]
    pub resources: Utilisation,
    /// The larger of the LUTs and the flip-flops.
    pub cells: Usage,
    /// The main clock.
    pub clock: ClockReport,
    /// Any others.
    pub other_clocks: Vec<ClockReport>,
    /// The fastest clock that the parts in use take.
    pub cap: ClockCap,
    /// The frequency that nextpnr aimed for.
    pub route_mhz: f64,
    /// The sustained input rate, over all lanes.
    pub items_per_clock: f64,
    /// The throughput at the capped clock.
    pub items_per_second: Option<f64>,
    /// Millions of items a second for each 1,000 cells.
    pub density: Option<f64>,
    /// Cycles from an item to its result, where that is fixed.
    pub latency: Option<u32>,
    /// What the compiler predicted. It is not a measurement.
    pub estimate: EstimateReport,
    /// The main clock with each seed.
    pub seeds: Vec<SeedReport>,
    /// Each tool's version.
    pub tools: BTreeMap<String, String>,
}

/// How fast one clock can run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClockReport {
    /// Its port.
    pub name: String,
    /// What the design asks for.
    pub asked_mhz: f64,
    /// What nextpnr reports, if the design was routed and has a path between two of this clock's registers.
    pub routed_mhz: Option<f64>,
    /// The lesser of that and the cap, if the design was routed.
    pub capped_mhz: Option<f64>,
    /// Its slowest path. Files are named relative to the report.
    pub critical_path: Vec<PathSignal>,
}

/// A limit on the clock that nextpnr does not check.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ClockCap {
    /// The limit.
    pub mhz: f64,
    /// The parts that set it, such as `multipliers`.
    pub set_by: &'static str,
}

/// One placement's result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SeedReport {
    /// The placer's seed.
    pub seed: u32,
    /// What nextpnr reports for the main clock, if it found room for the design and a path to time.
    pub routed_mhz: Option<f64>,
}

/// The compiler's prediction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct EstimateReport {
    /// The fastest clock.
    pub mhz: f64,
    /// Look-up tables.
    pub luts: u32,
    /// Flip-flops.
    pub flip_flops: u32,
    /// The larger of those two.
    pub cells: u32,
    /// Multiplier blocks.
    pub multipliers: u32,
    /// Block RAMs.
    pub block_rams: u32,
}

impl From<Estimate> for EstimateReport {
    fn from(Estimate { mhz, area }: Estimate) -> Self {
        let crate::Area { luts, flip_flops, multipliers, block_rams } = area;
        Self { mhz: hundredths(mhz), luts, flip_flops, cells: area.cells(), multipliers, block_rams }
    }
}

/// Rounds down, so that a clock that misses never reads as one that is met.
pub(super) fn hundredths(value: f64) -> f64 {
    (value * 100.0).floor() / 100.0
}

impl ClockReport {
    /// Whether it reaches what was asked for.
    pub fn is_met(&self) -> bool {
        self.capped_mhz.is_some_and(|mhz| mhz >= self.asked_mhz)
    }
}

impl SynthReport {
    /// The version of the report's layout.
    pub const FORMAT: u32 = 1;
    /// The report's name in `hdl-out/NAME/`.
    pub const FILE: &str = "synthesis.json";

    /// Every clock, the main one first.
    pub fn clocks(&self) -> impl Iterator<Item = &ClockReport> {
        std::iter::once(&self.clock).chain(&self.other_clocks)
    }

    /// The slowest and the fastest of the seeds' routed clocks.
    pub fn spread_mhz(&self) -> Option<(f64, f64)> {
        let routed = || self.seeds.iter().filter_map(|seed| seed.routed_mhz);
        routed().reduce(f64::min).zip(routed().reduce(f64::max))
    }

    /// Whether the design is usable as it was asked for.
    ///
    /// # Errors
    /// A failed check, if it does not fit or misses a clock.
    pub fn check(&self) -> Result<()> {
        let name = &self.name;
        if let Some(misfit) = &self.misfit {
            return Err(Error::check_failed(format!("`{name}` does not fit the {}: {misfit}", self.device)));
        }
        self.clocks().find(|clock| !clock.is_met()).map_or(Ok(()), |clock| {
            let ClockReport { name: port, asked_mhz, capped_mhz, .. } = clock;
            Err(Error::check_failed(format!(
                "`{name}` misses timing: {port} reaches {} MHz, and {asked_mhz} was asked for",
                capped_mhz.unwrap_or(0.0)
            )))
        })
    }
}
