use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub(super) static ECP5: LazyLock<Delays> =
    LazyLock::new(|| toml::from_str(include_str!("ecp5.toml")).expect("the delay table is valid"));

/// A device's routed delays, in ns. A path costs `register`, plus what it passes through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Delays {
    /// Clock to output and set-up, with the longer wire that the worst of many paths has.
    pub register: f64,
    /// Each doubling of a design's LUTs from 1,000 to 8,000, which lengthens that wire.
    pub spread: f64,
    /// One level of LUTs, with the wire to it.
    pub lut: f64,
    /// Each input of a LUT beyond four.
    pub wide_lut: f64,
    /// Getting on and off a carry chain.
    pub carry_start: f64,
    /// Each bit of a carry chain.
    pub carry_bit: f64,
    /// Each doubling of a net's loads beyond four.
    pub fanout: f64,
    /// The wire to a register's enable, or to the write port of a LUT RAM.
    pub control: f64,
    /// Reading a LUT RAM of 16 words.
    pub lut_ram: f64,
    /// The wire to a multiplier block's input register, and its set-up.
    pub multiplier_in: f64,
    /// From a multiplier block's output register to the fabric.
    pub multiplier_out: f64,
    /// What each doubling of a design's multipliers from 4 to 32 adds to both, since the blocks lie in long rows.
    /// Each further doubling, up to 128, adds as much to every path.
    pub multiplier_spread: f64,
    /// Through a multiplier block that has no registers.
    pub multiplier_through: f64,
    /// The wire to a block RAM's port, and its set-up.
    pub block_ram_in: f64,
    /// From a block RAM's output register to the fabric.
    pub block_ram_out: f64,
    /// From a block RAM that has no output register.
    pub block_ram_access: f64,
}

impl Delays {
    /// The table for a design of this size, whose wires are longer.
    pub(crate) fn at_scale(&self, luts: u32, multipliers: u32) -> Self {
        let doublings =
            |count: u32, from: u32, to: u32| (f64::from(count.clamp(from, to)) / f64::from(from)).log2();
        let to_block = self.multiplier_spread * doublings(multipliers, 4, 32);
        // More blocks than that pull the logic between them apart as well.
        let between_blocks = self.multiplier_spread * doublings(multipliers, 32, 128);
        Self {
            register: self.register + self.spread * doublings(luts, 1000, 8000) + between_blocks,
            multiplier_in: self.multiplier_in + to_block,
            multiplier_out: self.multiplier_out + to_block,
            ..*self
        }
    }

    /// What a net with this many loads adds.
    pub fn loading(&self, loads: u32) -> f64 {
        if loads <= 4 { 0.0 } else { self.fanout * (f64::from(loads) / 4.0).log2() }
    }

    /// Reading a LUT RAM of `depth` words.
    pub fn lut_ram_read(&self, depth: usize) -> f64 {
        self.lut_ram + self.lut * f64::from(crate::num::index_bits(depth).saturating_sub(4).div_ceil(2))
    }
}
