//! Marks the nets that synthesis must build as they are.
//!
//! Left alone, Yosys undoes four of the pipeliner's decisions:
//! - it flattens two levels of LUTs into wide ones of four times the area;
//! - it merges two adders into a compressor of twice the LUTs;
//! - it moves the registers of a table's index to the table's wider output;
//! - it takes part of a table or a narrow multiplexer for a register's reset, which gives single bits reset nets
//!   of their own.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::luts::{self, NARROWEST_CLEARED, Packing, is_carry_chain};
use crate::ir::{Label, Module, Node, NodeId, Op, Tag, Value};
use crate::passes::{Builder, Folding, rewrite};

/// The staged module with a barrier on each such net.
pub fn insert(module: Module) -> Module {
    let packed = luts::pack(&module);
    // For each node, the bits that go through a barrier.
    let mut barred: Vec<Option<Range<u32>>> = vec![None; packed.len()];
    for (reader, node) in module.iter() {
        for (source, bits) in
            node.sources().filter(|&(source, _)| must_stand(&module, &packed, source, reader))
        {
            let known = barred[source.index()].get_or_insert(bits.clone());
            *known = known.start.min(bits.start)..known.end.max(bits.end);
        }
    }
    if barred.iter().all(Option::is_none) && !module.nodes.iter().any(|node| matches!(node.op, Op::Table(_)))
    {
        return module;
    }
    // A reader that has merged a node's gates takes them from before the barrier.
    let mut before_barrier: FxHashMap<NodeId, Value> = FxHashMap::default();
    rewrite(&module, Folding::Words, |builder, id, translate| {
        let node = &module[id];
        let operand = |operand: &Value| {
            let parts = operand.chunks().iter().map(|&chunk| {
                let merged = chunk.source().filter(|&(source, _)| is_merged(&packed, source, id));
                match merged.and_then(|(source, _)| before_barrier.get(&source)) {
                    Some(gates) => Value::from(chunk).substitute(|_| gates),
                    None => translate(&chunk.into()),
                }
            });
            Value::concat(&parts.collect::<Vec<_>>())
        };
        let operands = node.operands.iter().map(operand).collect();
        let Some(Range { start, end }) = barred[id.index()] else {
            return logic(builder, node, operands, &node.tag);
        };
        let gates = logic(builder, node, operands, &node.tag.part("logic"));
        before_barrier.insert(id, gates.clone());
        let kept = barrier(
            builder,
            gates.slice(start, end - start),
            &Tag { first_bit: node.tag.first_bit + start, ..node.tag.clone() },
        );
        Value::concat([&gates.slice(0, start), &kept, &gates.from_bit(end)])
    })
}

fn barrier(builder: &mut Builder, value: Value, tag: &Tag) -> Value {
    let (width, tag) = (value.width(), Tag { label: Some(Label::given(tag.name())), ..tag.clone() });
    builder.op(Op::Barrier, vec![value], width, &tag)
}

/// A table is hidden from the registers after it by an inverter, which ends up inside its LUTs. Unlike a barrier,
/// that leaves Yosys free to share the registers of equal columns.
fn logic(builder: &mut Builder, node: &Node, mut operands: Vec<Value>, tag: &Tag) -> Value {
    let Op::Table(entries) = &node.op else { return builder.op(node.op.clone(), operands, node.width, tag) };
    if operands[0]
        .sources()
        .all(|(source, _)| !builder.module[source].op.is_pure() || builder.module[source].op == Op::Wire)
    {
        operands[0] = barrier(builder, operands[0].clone(), &node.tag.part("index"));
    }
    let inverted = entries.iter().map(|entry| Op::Not.evaluate(std::slice::from_ref(entry))).collect();
    let word = builder.op(Op::Table(inverted), operands, node.width, &tag.part("inverted"));
    builder.not(&word, tag)
}

fn is_merged(packed: &[Packing], source: NodeId, reader: NodeId) -> bool {
    packed[reader.index()].merged.contains(&source)
}

fn must_stand(module: &Module, packed: &[Packing], source: NodeId, reader: NodeId) -> bool {
    let (from, to) = (&module[source], &module[reader]);
    let is_adder = |node: &Node| matches!(node.op, Op::Add | Op::Sub);
    let has_constant = |operand: &Value| operand.chunks().iter().any(|chunk| chunk.source().is_none());
    match (&from.op, &to.op) {
        _ if is_adder(from) && is_adder(to) && is_carry_chain(to) => {
            to.operands.iter().any(|operand| operand.slice(0, from.width) == module.value(source))
        }
        (Op::Mux, Op::Register { .. }) => {
            !packed[source.index()].is_clear
                && from.width < NARROWEST_CLEARED
                && from.operands.iter().any(has_constant)
        }
        _ => {
            packed[source.index()].luts.is_some()
                && packed[reader.index()].luts.is_some()
                && !is_merged(packed, source, reader)
        }
    }
}
