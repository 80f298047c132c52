//! Whether a design fits its device.

use super::Design;
use crate::eda::{Usage, Utilisation};
use crate::target::Capacity;

/// Counts of LUTs, flip-flops, multipliers and block RAMs, against what a device has.
pub(super) fn utilisation(counts: [u64; 4], capacity: Capacity) -> Utilisation {
    let [luts, flip_flops, multipliers, block_rams] = counts;
    let usage = |used, available: u32| Usage { used, available: available.into() };
    Utilisation {
        luts: usage(luts, capacity.cells),
        flip_flops: usage(flip_flops, capacity.cells),
        multipliers: usage(multipliers, capacity.multipliers),
        block_rams: usage(block_rams, capacity.block_rams),
    }
}

/// As in `160 multipliers where there are 156`, if the device is short of anything.
pub(super) fn shortage(utilisation: &Utilisation) -> Option<String> {
    let short = utilisation.named().into_iter().filter(|(_, usage)| usage.used > usage.available);
    let short: Vec<String> = short
        .map(|(name, Usage { used, available })| format!("{used} {name} where there are {available}"))
        .collect();
    (!short.is_empty()).then(|| short.join(", and "))
}

impl Design {
    /// The signs, short of synthesis, that it will not fit its device or meet its clock.
    pub fn warnings(&self) -> Vec<String> {
        let (platform, area) = (self.circuit().platform(), self.circuit().estimate().area);
        let (target, max_dsps) = (platform.target, platform.max_dsps);
        let (asked, estimated) = (platform.mhz, self.circuit().estimate().mhz.floor());
        // Routing is seldom a tenth faster than the estimate.
        let too_slow = (estimated < 0.9 * asked)
            .then(|| format!("it is unlikely to reach {asked} MHz: the estimate is {estimated} MHz"));
        let Some(capacity) = target.capacity() else { return too_slow.into_iter().collect() };
        let too_many = (max_dsps > capacity.multipliers).then(|| {
            format!("max_dsps is {max_dsps}, but the {target} has {} multipliers", capacity.multipliers)
        });
        let counts = [area.luts, area.flip_flops, area.multipliers, area.block_rams].map(u64::from);
        let too_large = shortage(&utilisation(counts, capacity))
            .map(|short| format!("it is unlikely to fit the {target}: the estimate is {short}"));
        too_many.into_iter().chain(too_large).chain(too_slow).collect()
    }
}
