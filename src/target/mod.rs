//! Devices: their resources, their delays and their primitives.

mod delays;
pub(crate) mod ecp5;

use std::fmt;
use std::str::FromStr;

pub use delays::Delays;

use crate::error::{Error, Result};

/// A clock frequency, as in `Mhz(200)` or `Mhz(148.5)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mhz<T = f64>(pub T);

/// What a device holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// 4-input LUTs, each with a flip-flop.
    pub cells: u32,
    /// 18x18 multipliers.
    pub multipliers: u32,
    /// 18-kbit block RAMs.
    pub block_rams: u32,
}

/// The fastest clocks, in MHz, that a device's parts take, whatever the paths between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClockLimits {
    /// For any design.
    pub fabric: f64,
    /// For a design with a multiplier block.
    pub multiplier: f64,
    /// For a design with a block RAM.
    pub block_ram: f64,
}

impl ClockLimits {
    /// The limit for a design with these parts, and the part that sets it.
    pub fn limit(&self, multipliers: u32, block_rams: u32) -> (f64, &'static str) {
        match (multipliers, block_rams) {
            (1.., _) => (self.multiplier, "multipliers"),
            (_, 1..) => (self.block_ram, "block RAMs"),
            _ => (self.fabric, "flip-flops"),
        }
    }
}

/// An FPGA to pipeline for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    name: &'static str,
    capacity: Option<Capacity>,
    has_primitives: bool,
}

impl Target {
    /// The Lattice LFE5U-85F, at speed grade 8.
    pub const ECP5_85K: Self = Self {
        name: "ecp5-85k",
        capacity: Some(Capacity { cells: 83_640, multipliers: 156, block_rams: 208 }),
        has_primitives: true,
    };

    /// Plain Verilog with no vendor primitives, pipelined with the ECP5's delays.
    pub const GENERIC: Self = Self { name: "generic", capacity: None, has_primitives: false };

    /// Every target.
    pub const ALL: [Self; 2] = [Self::ECP5_85K, Self::GENERIC];

    /// Its name in a design file.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What it holds, if it is a real device.
    pub fn capacity(self) -> Option<Capacity> {
        self.capacity
    }

    /// The delays that the pipeliner plans with.
    pub fn delays(self) -> &'static Delays {
        &delays::ECP5
    }

    /// The fastest clocks that its parts take.
    pub fn clock_limits(self) -> ClockLimits {
        // The multiplier's is the most that nextpnr times through one. The others follow from the least pulse
        // widths in Project Trellis's timing data.
        ClockLimits { fabric: 441.0, multiplier: 250.0, block_ram: 271.0 }
    }

    pub(crate) fn has_primitives(self) -> bool {
        self.has_primitives
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|target| target.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(format!("there is no target called {name:?}"))
                .help(format!("the targets are {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

/// What a design is built for: a device, a clock, and a share of the device's multipliers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    /// The device.
    pub target: Target,
    /// The main clock.
    pub mhz: f64,
    /// The most multiplier blocks that pipelines may take. Further products become logic.
    pub max_dsps: u32,
}

impl Platform {
    /// The whole of `target`, at `clock`.
    pub fn new(target: Target, clock: Mhz<impl Into<f64>>) -> Self {
        Self {
            target,
            mhz: clock.0.into(),
            max_dsps: target.capacity.map_or(u32::MAX, |all| all.multipliers),
        }
    }

    /// The same, with at most this many multiplier blocks.
    #[must_use]
    pub fn max_dsps(self, max_dsps: u32) -> Self {
        Self { max_dsps, ..self }
    }

    /// The time that a cycle leaves for logic in a small design, in ns.
    pub(crate) fn logic_ns(&self) -> f64 {
        1000.0 / self.mhz - self.target.delays().register
    }

    pub(crate) fn multipliers_keep_up(&self) -> bool {
        self.mhz <= self.target.clock_limits().multiplier
    }

    pub(crate) fn block_rams_keep_up(&self) -> bool {
        self.mhz <= self.target.clock_limits().block_ram
    }
}
