//! The delay of each node and each connection, from a device's table.
//!
//! A node's time is that of its lowest bit. An adder's higher bits follow at the speed of the carry, so
//! two adders in a row cost little more than one.

use smallvec::SmallVec;

use crate::ir::{Chunk, MemoryStyle, Module, Node, NodeId, Op};
use crate::target::Delays;

const LUT_INPUTS: u32 = 4;
/// Yosys builds narrower adders from LUTs.
const SHORTEST_CARRY_CHAIN: u32 = 5;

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
    /// Its logic fits in the LUTs of a node that reads it.
    pub absorbed: bool,
    /// The inputs that each of its last LUTs has in use, if it ends in LUTs.
    lut_inputs: Option<u32>,
    /// Levels of LUTs since the last node that is not logic.
    lut_depth: u32,
}

/// How a node is built.
enum Fabric {
    Luts,
    CarryChain { to_result: f64 },
    Fixed(f64),
}

/// The timing of each node of a module whose only instances are blocks.
pub fn analyze(module: &Module, delays: &Delays) -> Vec<NodeTiming> {
    let loads = Loads::of(module);
    let mut timings: Vec<NodeTiming> = Vec::with_capacity(module.nodes.len());
    for node in &module.nodes {
        let mut timing = NodeTiming { launch: launch(module, node, delays), ..NodeTiming::default() };
        let fabric = fabric(module, node, delays);
        let mut savings = SmallVec::<[(NodeId, f64); 2]>::new();
        let base = match fabric {
            Fabric::Luts => pack_luts(node, &timings, delays, &mut timing, &mut savings),
            Fabric::CarryChain { to_result } => delays.carry_start + to_result,
            Fabric::Fixed(ns) => ns,
        };
        timing.ripple = slope(node, delays) * f64::from(node.width);
        for (index, operand) in node.operands.iter().enumerate() {
            let is_enable = node.op.is_control(index) && node.op != Op::Mux;
            for (position, chunk) in operand.placed_chunks() {
                let Some((source, bits)) = chunk.source() else { continue };
                let (bit, head_start) = match fabric {
                    Fabric::CarryChain { .. } => (bits.start, delays.carry_bit * f64::from(position)),
                    _ => (bits.end - 1, 0.0),
                };
                let entry = if is_enable { base.max(delays.control) } else { base };
                // The most heavily loaded bit of a number is its sign, which enters a chain last.
                let loaded = if matches!(fabric, Fabric::CarryChain { .. }) { bit..bit + 1 } else { bits };
                let ns = entry + delays.loading(loads.most(source, loaded)) - head_start;
                timing.own = timing.own.max(ns);
                let saved = savings.iter().find(|(id, _)| *id == source).map_or(0.0, |&(_, saved)| saved);
                let ns = ns + slope(&module[source], delays) * f64::from(bit) - saved;
                match timing.from.iter_mut().find(|(id, _)| *id == source) {
                    Some((_, known)) => *known = known.max(ns),
                    None => timing.from.push((source, ns)),
                }
            }
        }
        savings.iter().for_each(|(source, _)| timings[source.index()].absorbed = true);
        timings.push(timing);
    }
    timings
}

/// The least that a stage holding only this node can take, however lightly its operands are loaded.
pub fn unloaded_ns(module: &Module, node: &Node, delays: &Delays) -> f64 {
    match fabric(module, node, delays) {
        Fabric::Luts => lut_tree(node, delays).0,
        Fabric::CarryChain { to_result } => {
            delays.carry_start + to_result + slope(node, delays) * f64::from(node.width)
        }
        Fabric::Fixed(ns) => ns,
    }
}

fn slope(node: &Node, delays: &Delays) -> f64 {
    if matches!(node.op, Op::Add | Op::Sub) && node.width >= SHORTEST_CARRY_CHAIN {
        delays.carry_bit
    } else {
        0.0
    }
}

fn launch(module: &Module, node: &Node, delays: &Delays) -> Option<f64> {
    match &node.op {
        Op::Input(_) | Op::Register { .. } | Op::Delay(_) | Op::Write { .. } => Some(0.0),
        Op::Read { latency: 0, .. } => None,
        Op::Read { memory, .. } if !is_block_ram(module, *memory) => Some(0.0),
        Op::Read { latency: 1, .. } => Some(delays.block_ram_access),
        Op::Read { .. } => Some(delays.block_ram_out),
        Op::Instance(instance) => {
            instance.module.block.filter(|block| block.latency > 0).map(|block| block.output_ns)
        }
        _ => None,
    }
}

/// Whether the memory is, or is likely to be inferred as, a block RAM.
pub fn is_block_ram(module: &Module, memory: usize) -> bool {
    let memory = &module.memories[memory];
    memory.style == MemoryStyle::Block || (memory.style == MemoryStyle::Auto && memory.depth > 64)
}

fn fabric(module: &Module, node: &Node, delays: &Delays) -> Fabric {
    let operand_bits = node.operands.first().map_or(0, |operand| operand.width());
    let chain = |bits: u32| delays.carry_bit * f64::from(bits);
    match &node.op {
        Op::Input(_) | Op::Wire | Op::Register { .. } | Op::Delay(_) => Fabric::Fixed(0.0),
        Op::Add | Op::Sub if node.width >= SHORTEST_CARRY_CHAIN => Fabric::CarryChain { to_result: 0.0 },
        Op::Less { .. } if operand_bits >= SHORTEST_CARRY_CHAIN => {
            Fabric::CarryChain { to_result: chain(operand_bits) + delays.lut }
        }
        Op::Mul if node.width <= 36 => Fabric::Fixed(delays.multiplier_through),
        Op::Mul => Fabric::Fixed(delays.multiplier_through + 2.0 * delays.carry_start + chain(node.width)),
        Op::ShiftLeft | Op::ShiftRight { .. } => {
            let levels = node.operands[1].width().min(node.width.ilog2() + 2);
            Fabric::Fixed(delays.lut * f64::from(levels) + delays.loading(node.width))
        }
        Op::Read { memory, latency, .. } if *latency == 0 || !is_block_ram(module, *memory) => {
            let memory = &module.memories[*memory];
            Fabric::Fixed(delays.lut_ram_read(memory.depth) + delays.loading(memory.width))
        }
        Op::Read { memory, .. } | Op::Write { memory, .. } if is_block_ram(module, *memory) => {
            Fabric::Fixed(delays.block_ram_in)
        }
        Op::Write { .. } => Fabric::Fixed(delays.control),
        Op::Instance(instance) => Fabric::Fixed(instance.module.block.map_or(0.0, |block| block.input_ns)),
        _ => Fabric::Luts,
    }
}

/// The signals that one bit of a node's result depends on.
pub fn fan_in(node: &Node) -> u32 {
    if node.op.is_bitwise() {
        node.operands.iter().filter(|operand| !operand.is_const()).count() as u32
    } else {
        node.sources().map(|(_, bits)| bits.len() as u32).sum()
    }
}

/// The delay of a node's own LUTs, how many levels they are, and the inputs that the last level uses.
fn lut_tree(node: &Node, delays: &Delays) -> (f64, u32, u32) {
    let mut inputs = fan_in(node);
    if matches!(node.op, Op::Table(_) | Op::Add | Op::Sub | Op::Less { .. }) && inputs > LUT_INPUTS {
        // Up to seven inputs share a slice's multiplexers, and each two more are a level of LUTs.
        let wide = inputs.min(7) - LUT_INPUTS;
        let levels = 1 + inputs.saturating_sub(7).div_ceil(2);
        return (delays.lut * f64::from(levels) + delays.wide_lut * f64::from(wide), levels, inputs);
    }
    let mut levels = 1;
    while inputs > LUT_INPUTS {
        (inputs, levels) = (inputs.div_ceil(LUT_INPUTS), levels + 1);
    }
    (delays.lut * f64::from(levels), levels, inputs)
}

/// Merges the deepest sources into the node's LUTs while inputs remain, as a technology mapper will.
fn pack_luts(
    node: &Node,
    timings: &[NodeTiming],
    delays: &Delays,
    timing: &mut NodeTiming,
    savings: &mut SmallVec<[(NodeId, f64); 2]>,
) -> f64 {
    let (ns, levels, mut inputs) = lut_tree(node, delays);
    // A group is merged whole or not at all: a word for a bitwise node, and otherwise a chunk.
    let groups: SmallVec<[(&[Chunk], u32); 4]> = if node.op.is_bitwise() {
        node.operands.iter().map(|operand| (operand.chunks(), 1)).collect()
    } else {
        let chunks = node.operands.iter().flat_map(|operand| operand.chunks().chunks(1));
        chunks.map(|chunk| (chunk, chunk[0].source().map_or(0, |(_, bits)| bits.len() as u32))).collect()
    };
    let sources = |chunks: &[Chunk]| -> SmallVec<[NodeId; 2]> {
        let ids = chunks.iter().filter_map(|chunk| chunk.source()).map(|(id, _)| id);
        ids.filter(|id| timings.get(id.index()).is_some_and(|t| t.lut_inputs.is_some())).collect()
    };
    let most = |ids: &[NodeId], measure: fn(&NodeTiming) -> u32| {
        ids.iter().map(|id| measure(&timings[id.index()])).max()
    };
    let mut groups: SmallVec<[_; 4]> =
        groups.into_iter().map(|(chunks, uses)| (sources(chunks), uses)).collect();
    groups.sort_by_key(|(ids, _)| std::cmp::Reverse(most(ids, |source| source.lut_depth)));
    timing.lut_depth = levels;
    for (ids, uses) in groups {
        let Some(depth) = most(&ids, |source| source.lut_depth) else { continue };
        let added = uses * (most(&ids, |source| source.lut_inputs.unwrap_or(1)).unwrap_or(1).max(1) - 1);
        let merges = levels == 1 && inputs + added <= LUT_INPUTS;
        if merges {
            inputs += added;
            savings.extend(ids.iter().map(|&id| (id, delays.lut)));
        }
        timing.lut_depth = timing.lut_depth.max(depth + levels - u32::from(merges));
    }
    timing.lut_inputs = Some(inputs);
    ns
}

/// How many LUTs and registers each bit drives.
struct Loads {
    starts: Vec<usize>,
    counts: Vec<u32>,
}

impl Loads {
    fn of(module: &Module) -> Self {
        let mut total = 0;
        let next = |node: &Node| {
            total += node.width as usize;
            total - node.width as usize
        };
        let starts: Vec<usize> = module.nodes.iter().map(next).collect();
        let mut counts = vec![0; total];
        for node in &module.nodes {
            for (index, operand) in node.operands.iter().enumerate() {
                let each = match node.op {
                    Op::Table(_) => node.width,
                    Op::Mux | Op::Register { .. } if node.op.is_control(index) => node.width,
                    _ => 1,
                };
                for chunk in operand.chunks() {
                    let Some((source, bits)) = chunk.source() else { continue };
                    let copies = chunk.width() / bits.len() as u32;
                    let start = starts[source.index()];
                    counts[start + bits.start as usize..start + bits.end as usize]
                        .iter_mut()
                        .for_each(|count| *count += each * copies);
                }
            }
        }
        Self { starts, counts }
    }

    fn most(&self, node: NodeId, bits: std::ops::Range<u32>) -> u32 {
        let start = self.starts[node.index()];
        self.counts[start + bits.start as usize..start + bits.end as usize].iter().copied().max().unwrap_or(0)
    }
}
