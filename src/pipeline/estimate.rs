//! The clock and area that a finished design should reach.

use super::{Area, timing};
use crate::ir::{Module, Op};
use crate::target::Target;

/// What the delay table predicts. Only routing gives the real figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The fastest clock, within the device's limits.
    pub mhz: f64,
    /// The resources.
    pub area: Area,
}

/// Estimates a module whose only instances are blocks. Paths from and to its ports are left out.
pub fn estimate(module: &Module, target: Target) -> Estimate {
    let delays = target.delays();
    let timings = timing::analyze(module, delays);
    let mut times: Vec<f64> = Vec::with_capacity(timings.len());
    let arrival = |timing: &timing::NodeTiming, times: &[f64]| {
        timing.from.iter().map(|&(source, ns)| times[source.index()] + ns).fold(f64::NEG_INFINITY, f64::max)
    };
    for (node, timing) in module.nodes.iter().zip(&timings) {
        times.push(match timing.launch {
            _ if matches!(node.op, Op::Input(_)) => f64::NEG_INFINITY,
            Some(ns) => ns,
            None => arrival(timing, &times).max(if arrival(timing, &times).is_finite() {
                timing.own
            } else {
                f64::MIN
            }),
        });
    }
    let ends = timings.iter().filter(|timing| timing.launch.is_some());
    let logic_ns = ends.map(|timing| arrival(timing, &times)).fold(0.0, f64::max);
    let area = Area::of(module, delays);
    let (limit, _) = target.clock_limits().limit(area.multipliers, area.block_rams);
    Estimate { mhz: limit.min(1000.0 / (delays.register + logic_ns)), area }
}
