//! The delay of each node and each connection, from a device's table.
//!
//! A node's time is that of its lowest bit. An adder's higher bits follow at the speed of the carry, so
//! two adders in a row cost less than twice one.

use smallvec::SmallVec;

use super::loads::Loads;
use super::luts::{self, LUT_INPUTS, Luts, Packing, is_carry_chain};
use crate::ir::{Block, MemoryStyle, Module, Node, NodeId, Op};
use crate::target::Delays;

#[derive(Clone, Debug, Default)]
pub struct NodeTiming {
    /// From operands that are all in registers, to its result or to its own register.
    pub own: f64,
    /// From each source's time to this node's.
    pub from: SmallVec<[(NodeId, f64); 2]>,
    /// From its lowest bit to its highest.
    pub ripple: f64,
    /// If its result comes from a register, how much later that is than an ordinary one.
    pub launch: Option<f64>,
}

/// The timing of each node of a module whose only instances are blocks.
pub fn analyze(module: &Module, delays: &Delays) -> Vec<NodeTiming> {
    let (loads, packed) = (Loads::of(module), luts::pack(module));
    let time = |(node, packing): (&Node, &Packing)| {
        let mut timing = NodeTiming {
            launch: launch(module, node, delays),
            ripple: slope(node, delays) * f64::from(node.width),
            ..NodeTiming::default()
        };
        let (base, is_chain) = (entry_ns(module, node, packing.luts.as_ref(), delays), is_carry_chain(node));
        for (index, operand) in node.operands.iter().enumerate() {
            let is_enable = node.op.is_control(index) && (node.op != Op::Mux || packing.is_clear);
            for (position, chunk) in operand.placed_chunks() {
                let Some((source, bits)) = chunk.source() else { continue };
                // A chain waits for its lowest bits. The most heavily loaded, the sign, enters it last.
                let (bits, head_start) = match is_chain {
                    true => (bits.start..bits.start + 1, delays.carry_bit * f64::from(position)),
                    false => (bits, 0.0),
                };
                let entry = if is_enable { base.max(delays.control) } else { base };
                let loading = delays.loading(loads.most(source, bits.clone()));
                timing.own = timing.own.max(entry + loading - head_start);
                let ns = match packing.merged.contains(&source) {
                    true if is_chain => entry + loading - head_start - delays.lut,
                    true => loading,
                    _ if node.op == Op::Barrier => 0.0,
                    _ => {
                        entry + loading - head_start
                            + slope(driver(module, source), delays) * f64::from(bits.end - 1)
                    }
                };
                match timing.from.iter_mut().find(|(id, _)| *id == source) {
                    Some((_, known)) => *known = known.max(ns),
                    None => timing.from.push((source, ns)),
                }
            }
        }
        timing
    };
    module.nodes.iter().zip(&packed).map(time).collect()
}

/// The least that a stage holding only this node can take, however lightly its operands are loaded.
pub fn unloaded_ns(module: &Module, node: &Node, delays: &Delays) -> f64 {
    let luts = luts::is_logic(node).then(|| Luts::of(node));
    entry_ns(module, node, luts.as_ref(), delays) + slope(node, delays) * f64::from(node.width)
}

/// The node itself, or the one behind it if it is a barrier.
fn driver(module: &Module, id: NodeId) -> &Node {
    let behind = (module[id].op == Op::Barrier).then(|| module.whole_node(&module[id].operands[0]));
    &module[behind.flatten().unwrap_or(id)]
}

/// How much later each bit of a node's result is than the one below.
fn slope(node: &Node, delays: &Delays) -> f64 {
    if matches!(node.op, Op::Add | Op::Sub) && is_carry_chain(node) { delays.carry_bit } else { 0.0 }
}

fn launch(module: &Module, node: &Node, delays: &Delays) -> Option<f64> {
    match &node.op {
        Op::Input(_) | Op::Register { .. } | Op::Delay(_) | Op::Write { .. } => Some(0.0),
        Op::Read { latency: 0, .. } => None,
        Op::Read { memory, .. } if !is_block_ram(module, *memory) => Some(0.0),
        Op::Read { latency: 1, .. } => Some(delays.block_ram_access),
        Op::Read { .. } => Some(delays.block_ram_out),
        op if op.is_operator() => Some(0.0),
        Op::Instance(instance) => {
            instance.module.block.filter(|block| block.latency > 0).map(|_| delays.multiplier_out)
        }
        _ => None,
    }
}

/// Whether the memory is, or is likely to be inferred as, a block RAM.
pub fn is_block_ram(module: &Module, memory: usize) -> bool {
    let memory = &module.memories[memory];
    memory.style == MemoryStyle::Block || (memory.style == MemoryStyle::Auto && memory.depth > 64)
}

/// From an operand to the node's time, with the wire that brings it.
fn entry_ns(module: &Module, node: &Node, luts: Option<&Luts>, delays: &Delays) -> f64 {
    let chain = |bits: u32| delays.carry_start + delays.carry_bit * f64::from(bits);
    match &node.op {
        _ if let Some(luts) = luts => logic_ns(node, luts.fan_in() as u32, delays),
        Op::Add | Op::Sub => chain(0),
        Op::Less { .. } => chain(node.operands[0].width()) + delays.lut,
        Op::Mul if node.width <= 36 => delays.multiplier_through,
        Op::Mul => delays.multiplier_through + chain(0) + chain(node.width),
        Op::ShiftLeft | Op::ShiftRight { .. } => {
            delays.lut * f64::from(node.operands[1].width().min(node.width.ilog2() + 2))
                + delays.loading(node.width)
        }
        Op::Read { memory, latency, .. } if *latency == 0 || !is_block_ram(module, *memory) => {
            delays.lut_ram_read(module.memories[*memory].depth) + delays.loading(node.width)
        }
        Op::Read { memory, .. } | Op::Write { memory, .. } if is_block_ram(module, *memory) => {
            delays.block_ram_in
        }
        Op::Write { .. } => delays.control,
        op if op.is_operator() => 0.0,
        Op::Instance(instance) => match instance.module.block {
            Some(Block { latency: 0, .. }) => delays.multiplier_through,
            Some(_) => delays.multiplier_in,
            None => 0.0,
        },
        _ => 0.0,
    }
}

/// The LUTs for a function of this many inputs.
fn logic_ns(node: &Node, inputs: u32, delays: &Delays) -> f64 {
    let narrow = LUT_INPUTS as u32;
    if matches!(node.op, Op::Eq | Op::Any | Op::All | Op::Parity) {
        return delays.lut * f64::from((inputs.max(2) - 1).ilog(narrow) + 1);
    }
    // Up to seven inputs share a slice's multiplexers, and each two more are a level of LUTs.
    delays.lut * f64::from(1 + inputs.saturating_sub(7).div_ceil(2))
        + delays.wide_lut * f64::from(inputs.clamp(narrow, 7) - narrow)
}
