//! Arranges item delays so that they share registers and follow the adders that feed them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::loops::Loops;
use crate::ir::{Chunk, Module, NodeId, Op, Tag, Value};
use crate::passes::{Folding, rewrite};

/// Makes all the delays of one value taps of one line.
///
/// With `whole_loops`, a delay on a loop stays in one piece, since only then can it be read ahead.
pub fn share_lines(body: &Module, whole_loops: bool) -> Module {
    let loops = Loops::of(body);
    let mut origins: Vec<Option<(&Value, u32)>> = vec![None; body.nodes.len()];
    let mut lines: FxHashMap<&Value, BTreeMap<u32, &Tag>> = FxHashMap::default();
    let stands_alone = |id| whole_loops && loops.holds(id);
    for (id, node) in body.iter() {
        let Op::Delay(items) = node.op else { continue };
        let earlier = body.whole_node(&node.operands[0]).and_then(|source| origins[source.index()]);
        let (origin, age) = earlier.map_or((&node.operands[0], items), |(origin, age)| (origin, age + items));
        origins[id.index()] = Some((origin, age));
        if !stands_alone(id) {
            lines.entry(origin).or_default().entry(age).or_insert(&node.tag);
        }
    }
    let mut taps: FxHashMap<(&Value, u32), Value> = FxHashMap::default();
    rewrite(body, Folding::Gates, |builder, id, translate| {
        let node = &body[id];
        let Some((origin, age)) = origins[id.index()] else {
            return builder.op(
                node.op.clone(),
                node.operands.iter().map(translate).collect(),
                node.width,
                &node.tag,
            );
        };
        if stands_alone(id) {
            return builder.op(Op::Delay(age), vec![translate(origin)], node.width, &node.tag);
        }
        let mut newest = (translate(origin), 0);
        for (age, tag) in lines.remove(origin).unwrap_or_default() {
            newest = (builder.op(Op::Delay(age - newest.1), vec![newest.0], node.width, tag), age);
            taps.insert((origin, age), newest.0.clone());
        }
        taps[&(origin, age)].clone()
    })
}

/// Cuts delays, and logic on loops, where the adders that feed them were split. Each piece can then have its
/// own stage, which is what lets an accumulator be wider than one cycle's carry.
pub fn follow_splits(body: &Module) -> Option<Module> {
    let cuts = cuts(body);
    cuts.iter().any(|cuts| !cuts.is_empty()).then(|| {
        rewrite(body, Folding::Bits, |builder, id, translate| {
            let (node, cuts) = (&body[id], &cuts[id.index()]);
            if cuts.is_empty() {
                return builder.op(
                    node.op.clone(),
                    node.operands.iter().map(translate).collect(),
                    node.width,
                    &node.tag,
                );
            }
            let mut whole = Value::default();
            for end in cuts.iter().chain([&node.width]) {
                let (low, width) = (whole.width(), end - whole.width());
                let cut = |(index, operand): (usize, &Value)| {
                    translate(&if node.op.is_control(index) {
                        operand.clone()
                    } else {
                        operand.slice(low, width)
                    })
                };
                let first_bit = node.tag.first_bit + low;
                let tag = Tag { first_bit, ..node.tag.part(format_args!("from{first_bit}")) };
                whole.append(&builder.op(
                    node.op.clone(),
                    node.operands.iter().enumerate().map(cut).collect(),
                    width,
                    &tag,
                ));
            }
            whole
        })
    })
}

fn cuts(body: &Module) -> Vec<BTreeSet<u32>> {
    let loops = Loops::of(body);
    let follows =
        |id: NodeId| matches!(body[id].op, Op::Delay(_)) || (body[id].op.is_bitwise() && loops.holds(id));
    let adder = |chunk: Chunk| {
        chunk.source().map(|(id, _)| id).filter(|&id| matches!(body[id].op, Op::Add | Op::Sub))
    };
    let mut cuts = vec![BTreeSet::new(); body.nodes.len()];
    let mut growing = true;
    while growing {
        growing = false;
        for (id, node) in body.iter().filter(|&(id, _)| follows(id)) {
            let mut found = Vec::new();
            for operand in &node.operands {
                let mut below = None;
                for (position, chunk) in operand.placed_chunks() {
                    if below.zip(adder(chunk)).is_some_and(|(low, high)| low != high) {
                        found.push(position);
                    }
                    below = adder(chunk);
                    if let Chunk::Slice { node: source, low, width } = chunk {
                        found.extend(
                            cuts[source.index()].range(low + 1..low + width).map(|cut| position + cut - low),
                        );
                    }
                }
            }
            for cut in found {
                growing |= cuts[id.index()].insert(cut);
            }
        }
    }
    cuts
}
