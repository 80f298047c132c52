//! Packs gates into 4-input LUTs. The timing model counts these LUTs, and barriers make synthesis build them.

use smallvec::SmallVec;

use crate::ir::{Bit, Module, Node, NodeId, Op};

pub const LUT_INPUTS: usize = 4;
/// Yosys builds narrower adders from LUTs.
const SHORTEST_CARRY_CHAIN: u32 = 5;

type Inputs = SmallVec<[Bit; LUT_INPUTS]>;

/// The LUTs that give a node's result.
#[derive(Clone, Default)]
pub struct Luts {
    /// The inputs of each bit's LUT, or one list that all the bits share.
    inputs: Vec<Inputs>,
    /// The sources whose gates are repeated inside these LUTs.
    pub merged: SmallVec<[NodeId; 2]>,
    /// Levels of LUTs since the last node that is not logic.
    depth: u32,
    /// Every reader has merged it, so it takes no LUTs of its own.
    pub absorbed: bool,
}

impl Luts {
    /// The most signals that one bit depends on.
    pub fn fan_in(&self) -> usize {
        self.inputs.iter().map(Inputs::len).max().unwrap_or(0)
    }

    fn of_bit(&self, bit: u32) -> &Inputs {
        &self.inputs[(bit as usize).min(self.inputs.len() - 1)]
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

/// The LUTs of each node that is logic.
pub fn pack(module: &Module) -> Vec<Option<Luts>> {
    let readers = module.reader_counts();
    let mut unmerged_readers = readers.clone();
    let mut packed: Vec<Option<Luts>> = Vec::with_capacity(module.nodes.len());
    for node in &module.nodes {
        let luts = is_logic(node).then(|| pack_node(module, node, &packed, &readers));
        for operand in node.operands.iter().filter(|_| luts.is_some()) {
            let mut sources: SmallVec<[NodeId; 4]> = operand.sources().map(|(source, _)| source).collect();
            sources.dedup();
            for source in sources.into_iter().filter(|id| luts.iter().any(|luts| luts.merged.contains(id))) {
                unmerged_readers[source.index()] = unmerged_readers[source.index()].saturating_sub(1);
            }
        }
        packed.push(luts);
    }
    for (luts, unmerged) in packed.iter_mut().zip(unmerged_readers) {
        luts.iter_mut().for_each(|luts| luts.absorbed = unmerged == 0);
    }
    packed
}

/// The LUTs of a node that has merged nothing.
pub fn unmerged(node: &Node) -> Luts {
    let inputs = if node.op.is_bitwise() {
        let mut columns = vec![Inputs::new(); node.width as usize];
        for (index, operand) in node.operands.iter().enumerate() {
            let word = operand.resize(node.width, node.op.is_control(index));
            columns.iter_mut().zip(word.bits()).for_each(|(column, bit)| include(column, bit));
        }
        columns
    } else {
        let mut all: Vec<(NodeId, u32)> =
            node.sources().flat_map(|(id, bits)| bits.map(move |bit| (id, bit))).collect();
        all.sort_unstable();
        all.dedup();
        vec![all.into_iter().map(|(id, bit)| Bit::Of(id, bit)).collect()]
    };
    Luts { inputs, depth: 1, ..Luts::default() }
}

fn include(inputs: &mut Inputs, bit: Bit) {
    if matches!(bit, Bit::Of(..)) && !inputs.contains(&bit) {
        inputs.push(bit);
    }
}

/// Merges the deepest sources first, for as long as they fit and that saves a level or a LUT.
fn pack_node(module: &Module, node: &Node, packed: &[Option<Luts>], readers: &[u32]) -> Luts {
    let mut luts = unmerged(node);
    let mut sources: Vec<(NodeId, &Luts)> =
        node.sources().filter_map(|(id, _)| Some((id, packed[id.index()].as_ref()?))).collect();
    sources.sort_by_key(|&(id, source)| (std::cmp::Reverse(source.depth), readers[id.index()], id));
    sources.dedup_by_key(|(id, _)| *id);
    for (id, source) in sources {
        // One gate that steers a whole word is cheaper on its own than as an extra input to every bit.
        let steers = 2 * module[id].width < node.width;
        let pays = !steers && (readers[id.index()] == 1 || source.depth >= luts.depth);
        let inputs = (luts.fan_in() <= LUT_INPUTS && (pays || source.fan_in() <= 1))
            .then(|| with_source(&luts, id, source));
        match inputs.flatten() {
            Some(inputs) => {
                (luts.inputs, luts.depth) = (inputs, luts.depth.max(source.depth));
                luts.merged.push(id);
            }
            None => luts.depth = luts.depth.max(source.depth + 1),
        }
    }
    luts
}

/// Each LUT's inputs with those of `source` in place of its result, if they all fit.
fn with_source(luts: &Luts, id: NodeId, source: &Luts) -> Option<Vec<Inputs>> {
    let widen = |inputs: &Inputs| {
        let mut wider = Inputs::new();
        for &input in inputs {
            match input {
                Bit::Of(from, bit) if from == id => {
                    source.of_bit(bit).iter().for_each(|&bit| include(&mut wider, bit))
                }
                other => include(&mut wider, other),
            }
        }
        (wider.len() <= LUT_INPUTS || inputs.len() == 1).then_some(wider)
    };
    luts.inputs.iter().map(widen).collect()
}
