//! Removes the nodes, and the bits at the ends of nodes, that no output depends on.

use std::ops::Range;

use super::Folding;
use super::rewrite::rewrite_keeping;
use crate::ir::{Module, Node, NodeId, Op, Tag, Value};

/// The module without what it does not need. Ports stay as they are.
pub fn narrow(module: &Module, folding: Folding) -> Module {
    let kept = kept_bits(module, folding);
    // An alias of bits that have gone would show zeros in their place.
    let is_kept = |(id, bits): (NodeId, Range<u32>)| {
        kept[id.index()].as_ref().is_some_and(|kept| kept.start <= bits.start && bits.end <= kept.end)
    };
    let aliases = module.aliases.iter().filter(|(_, value)| value.sources().all(is_kept));
    rewrite_keeping(module, aliases, folding, |builder, id, translate| {
        let node = &module[id];
        let Some(bits) = kept[id.index()].clone() else { return Value::default() };
        let width = bits.end - bits.start;
        let op = match &node.op {
            _ if width == node.width => node.op.clone(),
            Op::Table(entries) => {
                Op::Table(entries.iter().map(|entry| entry.slice(bits.start, width)).collect())
            }
            Op::Register { domain, reset, synchronizer } => Op::Register {
                domain: *domain,
                reset: reset.as_ref().map(|reset| reset.slice(bits.start, width)),
                synchronizer: *synchronizer,
            },
            other => other.clone(),
        };
        let operands = needed_operands(node, &bits).map(|operand| translate(&operand)).collect();
        let tag = Tag { first_bit: node.tag.first_bit + bits.start, ..node.tag.clone() };
        builder.op(op, operands, width, &tag).shifted_up(bits.start)
    })
}

/// What each operand contributes to `bits` of the result.
fn needed_operands<'a>(node: &'a Node, bits: &'a Range<u32>) -> impl Iterator<Item = Value> + 'a {
    node.operands.iter().enumerate().map(|(index, operand)| match node.op {
        _ if node.op.is_control(index) => operand.clone(),
        Op::ShiftLeft if index == 1 => operand.clone(),
        Op::Add | Op::Sub | Op::Mul | Op::ShiftLeft | Op::Register { .. } | Op::Delay(_) => {
            operand.slice(bits.start, bits.end - bits.start)
        }
        _ if node.op.is_bitwise() => operand.slice(bits.start, bits.end - bits.start),
        _ => operand.clone(),
    })
}

/// For each node that is needed, the bits that it must still compute.
fn kept_bits(module: &Module, folding: Folding) -> Vec<Option<Range<u32>>> {
    let mut kept: Vec<Option<Range<u32>>> = vec![None; module.nodes.len()];
    let mut writes = vec![Vec::new(); module.memories.len()];
    let mut wanted: Vec<(NodeId, Range<u32>)> = Vec::new();
    for (id, node) in module.iter() {
        match node.op {
            Op::Write { memory, .. } => writes[memory].push((id, 0..0)),
            Op::Input(_) => wanted.push((id, 0..node.width)),
            _ => {}
        }
    }
    wanted.extend(module.outputs.iter().flat_map(|output| output.value.sources()));
    // The last node first, so that each is visited once unless a loop widens it.
    let mut pending = std::collections::BinaryHeap::new();
    loop {
        while let Some((id, bits)) = wanted.pop() {
            let node = &module[id];
            let bits = match &node.op {
                Op::Register { .. } if folding == Folding::Words && node.tag.is_named_by_author() => {
                    0..node.width
                }
                Op::Add | Op::Sub | Op::Mul | Op::ShiftLeft => 0..bits.end,
                Op::Table(_) | Op::Register { .. } | Op::Delay(_) => bits,
                op if op.is_bitwise() => bits,
                _ => 0..node.width,
            };
            let before = kept[id.index()].clone();
            let after =
                before.clone().map_or(bits.clone(), |old| old.start.min(bits.start)..old.end.max(bits.end));
            if before != Some(after.clone()) {
                kept[id.index()] = Some(after);
                pending.push(id);
            }
        }
        let Some(id) = pending.pop() else { return kept };
        while pending.peek() == Some(&id) {
            pending.pop();
        }
        let bits = kept[id.index()].clone().expect("a pending node is kept");
        needed_operands(&module[id], &bits).for_each(|operand| wanted.extend(operand.sources()));
        if let Op::Read { memory, .. } = module[id].op {
            wanted.append(&mut writes[memory]);
        }
    }
}
