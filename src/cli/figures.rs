//! Numbers as people read them.

use crate::design::EstimateReport;

/// A count with its noun, as in `1 cycle` and `2 cycles`.
pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn latency(cycles: Option<u32>) -> String {
    cycles.map_or("not fixed".into(), |cycles| counted(cycles, "cycle"))
}

/// As in `1 item a clock` and `1 item in 8 clocks`.
pub fn rate(items_per_clock: f64) -> String {
    let short = |value: f64| (value * 100.0).round() / 100.0;
    match (short(items_per_clock), short(1.0 / items_per_clock)) {
        (1.0, _) => "1 item a clock".into(),
        (items @ 1.0.., _) => format!("{items} items a clock"),
        (_, clocks) => format!("1 item in {clocks} clocks"),
    }
}

pub fn estimate(estimate: &EstimateReport) -> String {
    let blocks = [counted(estimate.multipliers, "multiplier"), counted(estimate.block_rams, "block RAM")];
    format!(
        "{}, {}, about {:.0} MHz",
        counted(estimate.cells, "cell"),
        blocks.join(", "),
        estimate.mhz.floor()
    )
}
