//! The clock and area that a finished design should reach.

use super::Area;
use super::timing::{self, NodeTiming};
use crate::ir::{Module, Op};
use crate::target::{Delays, Target};

/// What the delay table predicts. Only routing gives the real figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The fastest clock, within the device's limits.
    pub mhz: f64,
    /// The resources.
    pub area: Area,
}

/// Estimates a module whose only instances are blocks.
pub fn estimate(module: &Module, target: Target) -> Estimate {
    let area = Area::of(module);
    let (limit, _) = target.clock_limits().limit(area.multipliers, area.block_rams);
    Estimate { mhz: limit.min(1000.0 / path_ns(module, &area.delays(target.delays()))), area }
}

/// The longest path from a register to a register, in ns.
pub fn longest_path_ns(module: &Module, table: &Delays) -> f64 {
    path_ns(module, &Area::of(module).delays(table))
}

fn path_ns(module: &Module, delays: &Delays) -> f64 {
    let timings = timing::analyze(module, delays);
    // A node that only ports reach has no time.
    let mut times: Vec<Option<f64>> = Vec::with_capacity(timings.len());
    let arrival = |timing: &NodeTiming, times: &[Option<f64>]| {
        timing.from.iter().filter_map(|&(source, ns)| Some(times[source.index()]? + ns)).reduce(f64::max)
    };
    for (node, timing) in module.nodes.iter().zip(&timings) {
        let is_port = matches!(node.op, Op::Input(_));
        times.push(timing.launch.filter(|_| !is_port).or_else(|| arrival(timing, &times)));
    }
    let ends = timings.iter().filter(|timing| timing.launch.is_some());
    delays.register + ends.filter_map(|timing| arrival(timing, &times)).fold(0.0, f64::max)
}
