//! Builds an adder and the gates before it from the device's carry cells, which have a LUT in each bit.
//!
//! Yosys would give those gates LUTs of their own: twice the cells, and a level more.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::luts::{Packing, pack};
use crate::ir::{Bit, Chunk, Instance, Module, NodeId, Op, Tag, Value};
use crate::passes::{Folding, finalize_names, narrow};
use crate::target::ecp5::{self, CarryBit};

/// The staged module with an instance in place of each adder that has merged some gates.
pub fn instantiate(mut module: Module) -> Module {
    let packed = pack(&module);
    let adders = module
        .iter()
        .filter(|(id, _)| packed[id.index()].luts.is_none() && !packed[id.index()].merged.is_empty());
    let children: Vec<_> = adders.filter_map(|(id, _)| Some((id, extract(&module, &packed, id)?))).collect();
    if children.is_empty() {
        return module;
    }
    for (id, (child, operands)) in children {
        module[id].op = Op::Instance(Instance { module: Arc::new(child), domains: Vec::new() });
        module[id].operands = operands;
    }
    narrow(&module, Folding::Words)
}

/// The adder and its gates as a module, and what that module's inputs are.
fn extract(parent: &Module, packed: &[Packing], adder: NodeId) -> Option<(Module, Vec<Value>)> {
    let mut copier = Copier {
        parent,
        packed,
        child: Module::default(),
        operands: Vec::new(),
        copies: FxHashMap::default(),
    };
    let sum = copier.copy(adder);
    let Copier { mut child, operands, .. } = copier;
    let gates = child
        .nodes
        .iter()
        .filter(|node| node.op.is_bitwise() && node.op != Op::Not)
        .map(|node| node.op.mnemonic());
    child.name = format!("{}_{}{}", parent[adder].op.mnemonic(), gates.max().unwrap_or("inv"), sum.width());
    child.about.push("An adder whose carry cells also hold the gates before it.".into());

    let node = &child[child.whole_node(&sum)?];
    let is_difference = node.op == Op::Sub;
    let bits = node.operands[0]
        .bits()
        .zip(node.operands[1].bits())
        .map(|(a, b)| carry_bit(&child, a, b, is_difference));
    child.primitives = ecp5::carry_chain(&bits.collect::<Option<Vec<_>>>()?, is_difference);
    child.add_output("sum", sum);
    finalize_names(&mut child);
    Some((child, operands))
}

struct Copier<'a> {
    parent: &'a Module,
    packed: &'a [Packing],
    child: Module,
    operands: Vec<Value>,
    /// The child's value for each of the parent's, which is all of a merged node or else what a port brings.
    copies: FxHashMap<(Value, bool), Value>,
}

impl Copier<'_> {
    fn copy(&mut self, id: NodeId) -> Value {
        let node = &self.parent[id];
        let mut operand = |operand: &Value| {
            Value::concat(&operand.chunks().iter().map(|&chunk| self.chunk(id, chunk)).collect::<Vec<_>>())
        };
        let operands = node.operands.iter().map(&mut operand).collect();
        let tag = Tag { stage: None, ..node.tag.renamed(format!("{}ed", node.op.mnemonic())) };
        Value::of(self.child.push(node.op.clone(), operands, node.width, tag), node.width)
    }

    fn chunk(&mut self, reader: NodeId, chunk: Chunk) -> Value {
        let Some((source, bits)) = chunk.source() else { return chunk.into() };
        let is_merged = self.packed[reader.index()].merged.contains(&source);
        let whole = self.parent.value(source);
        let key = (if is_merged { whole } else { whole.slice(bits.start, bits.len() as u32) }, is_merged);
        if !self.copies.contains_key(&key) {
            let copy = if is_merged { self.copy(source) } else { self.port(&key.0, reader) };
            self.copies.insert(key.clone(), copy);
        }
        let low = if is_merged { bits.start } else { 0 };
        self.copies[&key].slice(low, bits.len() as u32).resize(chunk.width(), true)
    }

    fn port(&mut self, value: &Value, reader: NodeId) -> Value {
        self.operands.push(value.clone());
        self.child.add_input(
            &format!("in{}", self.child.inputs.len()),
            value.width(),
            0,
            self.parent[reader].tag.origin,
        )
    }
}

/// One bit's cell. The addend that needs fewer inputs has them first, since only two can make a carry.
fn carry_bit(module: &Module, a: Bit, b: Bit, is_difference: bool) -> Option<CarryBit> {
    let mut sides =
        [(a, false), (b, is_difference)].map(|(bit, inverted)| (inputs(module, bit), bit, inverted));
    sides.sort_by_key(|(inputs, ..)| inputs.len());
    let mut all = sides[0].0.clone();
    all.extend(sides[1].0.iter().filter(|input| !sides[0].0.contains(input)));
    (all.len() <= 3 && sides[0].0.len() <= 2).then(|| {
        let [first, second] =
            sides.map(|(_, bit, inverted)| truth(module, bit, &all) ^ if inverted { u8::MAX } else { 0 });
        CarryBit { inputs: all, first, second }
    })
}

/// The bits that the gates of `bit` read in the same column.
fn column(module: &Module, id: NodeId, bit: u32) -> impl Iterator<Item = Bit> {
    let node = &module[id];
    node.operands
        .iter()
        .enumerate()
        .map(move |(index, operand)| operand.bit(if node.op.is_control(index) { 0 } else { bit }))
}

/// The ports' bits that `bit` depends on.
fn inputs(module: &Module, bit: Bit) -> Vec<Bit> {
    let mut found = Vec::new();
    match bit {
        Bit::Const(_) => {}
        Bit::Of(id, _) if matches!(module[id].op, Op::Input(_)) => found.push(bit),
        Bit::Of(id, bit) => {
            for input in column(module, id, bit).flat_map(|bit| inputs(module, bit)) {
                if !found.contains(&input) {
                    found.push(input);
                }
            }
        }
    }
    found
}

/// `bit` for each of the eight values of `inputs`.
fn truth(module: &Module, bit: Bit, inputs: &[Bit]) -> u8 {
    let (id, index) = match bit {
        Bit::Const(high) => return if high { u8::MAX } else { 0 },
        _ if let Some(position) = inputs.iter().position(|&input| input == bit) => {
            return [0xaa, 0xcc, 0xf0][position];
        }
        Bit::Of(id, index) => (id, index),
    };
    let rows: Vec<u8> = column(module, id, index).map(|bit| truth(module, bit, inputs)).collect();
    let holds = |&row: &u8| {
        let operands: Vec<_> = rows.iter().map(|truth| (truth >> row & 1 == 1).into()).collect();
        module[id].op.evaluate(&operands).bit(0)
    };
    (0..8).filter(holds).map(|row| 1 << row).sum()
}
