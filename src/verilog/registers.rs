//! `always` blocks.

use rustc_hash::FxHashMap;

use super::expression::{Expressions, Form};
use super::layout::{INDENT, begin_end};
use crate::ir::{NodeId, Op, Value};

/// The blocks for some registers. Those that share a clock, a reset and an enable share a block.
pub fn print(expressions: &Expressions, registers: &[NodeId]) -> String {
    let module = expressions.module;
    let (mut groups, mut positions): (Vec<Vec<NodeId>>, _) = (Vec::new(), FxHashMap::default());
    for &id in registers {
        let node = &module[id];
        let has_reset = matches!(node.op, Op::Register { reset: Some(_), .. });
        let alone = expressions.node_in_form(&node.operands[0], Form::Branch(id)).map(|_| id);
        let position =
            *positions.entry((node.op.domain(), has_reset, &node.operands[1], alone)).or_insert(groups.len());
        groups.resize(groups.len().max(position + 1), Vec::new());
        groups[position].push(id);
    }
    groups.iter().map(|group| block(expressions, group)).collect()
}

fn block(expressions: &Expressions, registers: &[NodeId]) -> String {
    let module = expressions.module;
    let first = &module[registers[0]];
    let domain = &module.domains[first.op.domain().unwrap_or(0)];
    let mut updates = Vec::new();
    registers.iter().for_each(|&id| updates.extend(assignment(expressions, id, &module[id].operands[0])));
    if first.operands[1] != Value::one() {
        updates = branch(&expressions.value(&first.operands[1]), updates, Vec::new());
    }
    let reset = |&id: &NodeId| match &module[id].op {
        Op::Register { reset: Some(bits), .. } => assignment(expressions, id, &bits.into()),
        _ => Vec::new(),
    };
    let resets: Vec<String> = registers.iter().flat_map(reset).collect();
    if !resets.is_empty() {
        updates = branch(&domain.reset, resets, updates);
    }
    always(&domain.clock, &updates)
}

pub fn always(clock: &str, statements: &[String]) -> String {
    format!("\n{}", begin_end(&format!("always @(posedge {clock})"), statements))
}

/// The lines that give `register` the value `next`, or none if it keeps its own.
fn assignment(expressions: &Expressions, register: NodeId, next: &Value) -> Vec<String> {
    let module = expressions.module;
    if module.whole_node(next) == Some(register) && module[register].operands[0] != *next {
        return Vec::new();
    }
    match expressions.node_in_form(next, Form::Branch(register)).map(|node| &node.operands[..]) {
        Some([condition, then, otherwise]) => {
            let [then, otherwise] = [then, otherwise].map(|arm| assignment(expressions, register, arm));
            branch(&expressions.value(condition), then, otherwise)
        }
        _ => vec![format!(
            "{} <= {};",
            module[register].tag.name(),
            expressions.value_for(Some(register), next)
        )],
    }
}

/// An `if`. An `else` that holds nothing but another `if` becomes `else if`.
pub fn branch(condition: &str, then: Vec<String>, mut otherwise: Vec<String>) -> Vec<String> {
    if then.is_empty() && !otherwise.is_empty() {
        let is_one_net = condition.chars().all(|c| c.is_ascii_alphanumeric() || "_[]".contains(c));
        let opposite = if is_one_net { format!("!{condition}") } else { format!("!({condition})") };
        return branch(&opposite, otherwise, then);
    }
    let indented = |lines: Vec<String>| lines.into_iter().map(|line| format!("{INDENT}{line}"));
    let mut lines = vec![format!("if ({condition}) begin")];
    lines.extend(indented(then));
    let is_one_if = otherwise
        .iter()
        .skip(1)
        .all(|line| line.starts_with(INDENT) || line.starts_with("end ") || line == "end");
    match otherwise.first_mut() {
        Some(first) if first.starts_with("if (") && is_one_if => {
            first.insert_str(0, "end else ");
            lines.append(&mut otherwise);
            return lines;
        }
        Some(_) => lines.extend(["end else begin".into()].into_iter().chain(indented(otherwise))),
        None => {}
    }
    lines.push("end".into());
    lines
}
