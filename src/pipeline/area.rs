//! A count of the cells that a netlist will take, without synthesis.

use std::ops::AddAssign;

use super::luts;
use super::timing::is_block_ram;
use crate::ir::{Module, Node, Op};
use crate::target::{Delays, ecp5};

/// Estimated resources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    /// 4-input LUTs, with those in carry chains and LUT RAM.
    pub luts: u32,
    /// Flip-flops.
    pub flip_flops: u32,
    /// Multiplier blocks.
    pub multipliers: u32,
    /// Block RAMs.
    pub block_rams: u32,
}

impl Area {
    /// The larger of the LUTs and the flip-flops, since they come in pairs.
    pub fn cells(&self) -> u32 {
        self.luts.max(self.flip_flops)
    }

    pub(super) fn of(module: &Module) -> Self {
        let mut area = Self::default();
        for (node, luts) in module.nodes.iter().zip(luts::pack(module)) {
            if !luts.is_some_and(|luts| luts.absorbed) {
                area += Self::of_node(module, node);
            }
        }
        area
    }

    /// A device's delays in a design of this size.
    pub(super) fn delays(&self, table: &Delays) -> Delays {
        table.at_scale(self.luts, self.multipliers)
    }

    pub(super) fn lut_ram(width: u32, depth: usize) -> Self {
        let banks = depth.div_ceil(16) as u32;
        Self::luts(width.div_ceil(4) * 6 * banks + width * (banks - 1))
    }

    fn luts(luts: u32) -> Self {
        Self { luts, ..Self::default() }
    }

    fn of_node(module: &Module, node: &Node) -> Self {
        /// A chain takes cells to start and to end.
        const CHAIN_ENDS: u32 = 4;
        match &node.op {
            Op::Input(_) | Op::Wire | Op::Barrier | Op::Write { .. } => Self::default(),
            Op::Register { .. } => Self { flip_flops: node.width, ..Self::default() },
            Op::Delay(items) => Self { flip_flops: node.width * items, ..Self::default() },
            Op::Add | Op::Sub | Op::Less { .. } => Self::luts(node.operands[0].width() + CHAIN_ENDS),
            Op::Mul => {
                let tiles =
                    node.operands.iter().map(|a| a.unextended().0.width().div_ceil(ecp5::MULTIPLIER_BITS));
                Self { multipliers: tiles.product(), ..Self::default() }
            }
            Op::ShiftLeft | Op::ShiftRight { .. } => Self::luts(node.width * node.operands[1].width()),
            Op::Table(entries) => Self::luts(node.width * entries.len().div_ceil(16) as u32),
            Op::Read { memory, latency, .. } => {
                let depth = module.memories[*memory].depth;
                if *latency == 0 || !is_block_ram(module, *memory) {
                    return Self { flip_flops: node.width * latency, ..Self::lut_ram(node.width, depth) };
                }
                let (words, width) = ecp5::ram_shape(depth).unwrap_or(ecp5::RAM_SHAPES[5]);
                Self {
                    block_rams: node.width.div_ceil(width) * depth.div_ceil(words) as u32,
                    ..Self::default()
                }
            }
            Op::Instance(instance) => Self {
                multipliers: instance.module.block.map_or(0, |block| block.multipliers),
                ..Self::default()
            },
            _ => Self::luts(
                node.width * (luts::unmerged(node).fan_in() as u32).saturating_sub(1).div_ceil(3).max(1),
            ),
        }
    }
}

impl AddAssign for Area {
    fn add_assign(&mut self, other: Self) {
        self.luts += other.luts;
        self.flip_flops += other.flip_flops;
        self.multipliers += other.multipliers;
        self.block_rams += other.block_rams;
    }
}
