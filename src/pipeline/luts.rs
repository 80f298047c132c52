//! Packs gates into 4-input LUTs, the LUTs inside carry cells, and registers' own clear inputs.
//!
//! The timing model counts what is packed here, and barriers and carry cells make synthesis build it.

use std::cmp::Reverse;
use std::sync::Arc;

use smallvec::SmallVec;

use super::loads::Loads;
use crate::ir::{Bit, Module, Node, NodeId, Op, Packed, Value};

pub const LUT_INPUTS: usize = 4;
/// Yosys builds narrower adders from LUTs.
const SHORTEST_CARRY_CHAIN: u32 = 5;
/// A narrower register is not worth a clear net of its own, unless that keeps a LUT from following an adder.
pub const NARROWEST_CLEARED: u32 = 6;

type Inputs = SmallVec<[Bit; LUT_INPUTS]>;

/// Where a node's logic goes.
#[derive(Clone, Default)]
pub struct Packing {
    /// The LUTs that give its result, if it is logic.
    pub luts: Option<Luts>,
    /// The sources whose gates are repeated inside its own LUTs or carry cells.
    pub merged: SmallVec<[NodeId; 2]>,
    /// It takes no LUTs of its own.
    pub absorbed: bool,
    /// It is a choice on the way into registers that they make themselves, by their clear or their enable.
    pub is_clear: bool,
}

#[derive(Clone, Default)]
pub struct Luts {
    /// The inputs of each bit's LUT, or one list that all the bits share.
    inputs: Vec<Inputs>,
    /// Levels of LUTs since the last node that is not logic.
    depth: u32,
    /// It and all that it has merged are bitwise.
    is_bitwise: bool,
}

impl Luts {
    /// The LUTs of a node that has merged nothing.
    pub fn of(node: &Node) -> Self {
        let inputs = if node.op.is_bitwise() {
            let words = node
                .operands
                .iter()
                .enumerate()
                .map(|(index, operand)| operand.resize(node.width, node.op.is_control(index)));
            columns(words, node.width)
        } else {
            let mut all: Vec<(NodeId, u32)> =
                node.sources().flat_map(|(id, bits)| bits.map(move |bit| (id, bit))).collect();
            all.sort_unstable();
            all.dedup();
            vec![all.into_iter().map(|(id, bit)| Bit::Of(id, bit)).collect()]
        };
        Self { inputs, depth: 1, is_bitwise: node.op.is_bitwise() }
    }

    /// The most signals that one bit depends on.
    pub fn fan_in(&self) -> usize {
        self.inputs.iter().map(Inputs::len).max().unwrap_or(0)
    }

    /// `inputs`, with these LUTs' own inputs in place of their results, which are the node `id`.
    fn opened_in(&self, id: NodeId, inputs: &Inputs) -> Inputs {
        let mut wider = Inputs::new();
        for &input in inputs {
            match input {
                Bit::Of(from, bit) if from == id => {
                    self.inputs[(bit as usize).min(self.inputs.len() - 1)]
                        .iter()
                        .for_each(|&bit| include(&mut wider, bit));
                }
                other => include(&mut wider, other),
            }
        }
        wider
    }
}

pub fn is_carry_chain(node: &Node) -> bool {
    matches!(node.op, Op::Add | Op::Sub | Op::Less { .. }) && node.operands[0].width() >= SHORTEST_CARRY_CHAIN
}

pub fn is_logic(node: &Node) -> bool {
    use Op::{Add, All, Any, Eq, Less, Parity, Sub, Table};
    let is_small_adder = matches!(node.op, Add | Sub | Less { .. }) && !is_carry_chain(node);
    node.op.is_bitwise() || is_small_adder || matches!(node.op, Eq | Any | All | Parity | Table(_))
}

/// Decides the packing of a body, and records it in the nodes. Registers will come between some of them, and
/// deciding afresh after that could lengthen a path.
pub fn decide(body: &mut Module, has_carry_cells: bool) {
    body.nodes.iter_mut().for_each(|node| node.tag.packed = None);
    let packed = pack_with(body, Some(has_carry_cells));
    let mut is_merged = vec![false; packed.len()];
    packed.iter().flat_map(|packing| &packing.merged).for_each(|source| is_merged[source.index()] = true);
    for (serial, (node, packing)) in (0..).zip(body.nodes.iter_mut().zip(packed)) {
        let is_packed = packing.luts.is_some() || !packing.merged.is_empty() || packing.is_clear;
        let merged = packing.merged.iter().map(|source| source.0).collect();
        node.tag.packed = is_packed.then(|| {
            Arc::new(Packed {
                serial,
                merged,
                is_merged: is_merged[serial as usize],
                is_clear: packing.is_clear,
            })
        });
    }
}

/// The packing that was decided, and the likeliest one for any other logic.
pub fn pack(module: &Module) -> Vec<Packing> {
    pack_with(module, None)
}

/// `has_carry_cells` is given only while the packing is being decided.
fn pack_with(module: &Module, has_carry_cells: Option<bool>) -> Vec<Packing> {
    let (loads, only_registered) = (Loads::of(module), only_registered(module));
    let mut packed: Vec<Packing> = Vec::with_capacity(module.nodes.len());
    for (node, only_registered) in module.nodes.iter().zip(only_registered) {
        let is_cycle_exact =
            has_carry_cells.is_none() && node.tag.stage.is_none() && node.tag.packed.is_none();
        packed.push(match node.op {
            Op::Mux if is_cycle_exact && is_hold(module, packed.len(), node) => {
                Packing { is_clear: true, ..Packing::default() }
            }
            Op::Mux if only_registered && is_worth_a_clear(module, node) => {
                Packing { is_clear: true, ..Packing::default() }
            }
            _ if is_logic(node) => pack_logic(module, node, &packed, (!is_cycle_exact).then_some(&loads)),
            Op::Add | Op::Sub
                if is_carry_chain(node) && (has_carry_cells == Some(true) || node.tag.packed.is_some()) =>
            {
                pack_adder(module, node, &packed)
            }
            _ => Packing::default(),
        });
    }
    let mut is_read_whole = vec![false; packed.len()];
    let outputs = module.outputs.iter().flat_map(|output| output.value.sources());
    outputs.for_each(|(source, _)| is_read_whole[source.index()] = true);
    for (node, packing) in module.nodes.iter().zip(&packed) {
        node.sources()
            .for_each(|(source, _)| is_read_whole[source.index()] |= !packing.merged.contains(&source));
    }
    for (packing, is_read_whole) in packed.iter_mut().zip(is_read_whole) {
        packing.absorbed = packing.is_clear || (packing.luts.is_some() && !is_read_whole);
    }
    packed
}

/// Whether the multiplexer at `index` only lets a register keep its value, which that register's enable does.
fn is_hold(module: &Module, index: usize, mux: &Node) -> bool {
    let register = module
        .whole_node(&mux.operands[2])
        .map(|id| &module[id])
        .filter(|node| matches!(node.op, Op::Register { .. }));
    register.is_some_and(|register| {
        module.whole_node(&register.operands[0]).is_some_and(|next| next.index() == index)
    })
}

fn is_worth_a_clear(module: &Module, mux: &Node) -> bool {
    let follows_adder = mux.sources().any(|(source, _)| is_carry_chain(&module[source]));
    let was_one = mux.tag.packed.as_ref().is_some_and(|packed| packed.is_clear);
    mux.operands[1..].iter().any(Value::is_const)
        && (mux.width >= NARROWEST_CLEARED || follows_adder || was_one)
}

/// For each node, whether all that reads it is a plain register, or an output, which is about to have one.
fn only_registered(module: &Module) -> Vec<bool> {
    let mut only = vec![true; module.nodes.len()];
    let is_plain =
        |node: &&Node| matches!(node.op, Op::Register { reset: None, .. }) && node.operands[1].is_const();
    module
        .nodes
        .iter()
        .filter(|node| !is_plain(node))
        .flat_map(Node::sources)
        .for_each(|(source, _)| only[source.index()] = false);
    only
}

fn columns(words: impl Iterator<Item = Value>, width: u32) -> Vec<Inputs> {
    let mut columns = vec![Inputs::new(); width as usize];
    words.for_each(|word| columns.iter_mut().zip(word.bits()).for_each(|(column, bit)| include(column, bit)));
    columns
}

fn include(inputs: &mut Inputs, bit: Bit) {
    if matches!(bit, Bit::Of(..)) && !inputs.contains(&bit) {
        inputs.push(bit);
    }
}

/// Whether it was decided that `source` merges into `node`, if anything was.
fn decision(node: &Node, source: &Node) -> Option<bool> {
    let merged = &node.tag.packed.as_ref()?.merged;
    Some(source.tag.packed.as_ref().is_some_and(|source| merged.contains(&source.serial)))
}

/// A node's sources that are logic: any that it must merge, and then the deepest first.
fn logic_sources<'a>(module: &Module, node: &Node, packed: &'a [Packing]) -> Vec<(NodeId, &'a Luts)> {
    let mut sources: Vec<_> =
        node.sources().filter_map(|(id, _)| Some((id, packed[id.index()].luts.as_ref()?))).collect();
    sources.sort_by_key(|&(id, source)| (Reverse((decision(node, &module[id]), source.depth)), id));
    sources.dedup_by_key(|(id, _)| *id);
    sources
}

/// Merges inverters, and bits that nothing else reads, for as long as they fit.
///
/// A gate that is also needed elsewhere stays out, since synthesis would only share its one LUT again. Cycle-exact
/// code has no `loads`: no barrier holds it, so synthesis repeats its gates, and widens its LUTs, as speed needs.
fn pack_logic(module: &Module, node: &Node, packed: &[Packing], loads: Option<&Loads>) -> Packing {
    let most_inputs = LUT_INPUTS + usize::from(loads.is_none());
    let (mut luts, mut merged) = (Luts::of(node), SmallVec::new());
    for (id, source) in logic_sources(module, node, packed) {
        let has_room = node.tag.packed.as_ref().is_none_or(|packed| !packed.is_merged) || luts.fan_in() <= 1;
        let is_private = node
            .sources()
            .all(|(from, bits)| from != id || loads.is_none_or(|loads| loads.most(id, bits) == 1));
        let pays =
            (has_room && is_private) || source.fan_in() <= 1 || decision(node, &module[id]) == Some(true);
        let widen = |inputs: &Inputs| {
            Some(source.opened_in(id, inputs)).filter(|wider| wider.len() <= most_inputs || inputs.len() == 1)
        };
        match (pays && luts.fan_in() <= LUT_INPUTS).then(|| luts.inputs.iter().map(widen).collect()).flatten()
        {
            Some(inputs) => {
                luts = Luts {
                    inputs,
                    depth: luts.depth.max(source.depth),
                    is_bitwise: luts.is_bitwise && source.is_bitwise,
                };
                merged.push(id);
            }
            None => luts.depth = luts.depth.max(source.depth + 1),
        }
    }
    Packing { luts: Some(luts), merged, ..Packing::default() }
}

/// A carry cell has room for three inputs, so long as one of the two bits that it adds needs only two of them.
fn pack_adder(module: &Module, node: &Node, packed: &[Packing]) -> Packing {
    let mut sources = logic_sources(module, node, packed);
    sources.retain(|(_, source)| source.is_bitwise);
    sources.sort_by_key(|&(id, _)| Reverse((decision(node, &module[id]), module[id].width)));
    let mut merged = SmallVec::new();
    let mut sides = None;
    for (id, source) in sources {
        let sides = sides.get_or_insert_with(|| {
            [0, 1].map(|side| columns([node.operands[side].clone()].into_iter(), node.width))
        });
        let [a, b] = sides
            .each_ref()
            .map(|side| side.iter().map(|inputs| source.opened_in(id, inputs)).collect::<Vec<_>>());
        let fits = |(a, b): (&Inputs, &Inputs)| {
            a.len().min(b.len()) <= 2 && a.len() + b.iter().filter(|bit| !a.contains(bit)).count() <= 3
        };
        if a.iter().zip(&b).all(fits) {
            *sides = [a, b];
            merged.push(id);
        }
    }
    Packing { merged, ..Packing::default() }
}
