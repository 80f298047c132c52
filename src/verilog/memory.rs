//! Memories and tables.

use std::fmt::Write;

use super::expression::Expressions;
use super::layout::{INDENT, range};
use super::nets::constant;
use super::registers::{always, branch};
use crate::ir::{Memory, MemoryStyle, Node, Op, Value};
use crate::num::Bits;

/// The array, and its contents at power-up.
pub fn declaration(memory: &Memory) -> String {
    let Memory { name, width, depth, contents, style } = memory;
    let attribute = match style {
        MemoryStyle::Auto => "",
        MemoryStyle::Distributed => "(* ram_style = \"distributed\" *) ",
        MemoryStyle::Block => "(* no_rw_check *) ",
    };
    let mut text = format!("{INDENT}{attribute}reg {}{name}[0:{}];\n", range(*width, 0), depth - 1);
    let Some(words) = contents else { return text };
    let mut lines: Vec<String> =
        (words.iter().enumerate()).map(|(at, word)| format!("{name}[{at}] = {};", constant(word))).collect();
    if words.len() < *depth {
        let (index, zero) = (format!("{name}_index"), constant(&Bits::zero(*width)));
        let _ = writeln!(text, "{INDENT}integer {index};");
        lines.push(format!(
            "for ({index} = {}; {index} < {depth}; {index} = {index} + 1) {name}[{index}] = {zero};",
            words.len()
        ));
    }
    let _ = writeln!(text, "{INDENT}initial begin");
    lines.iter().for_each(|line| text.extend([INDENT, INDENT, line, "\n"]));
    text + INDENT + "end\n"
}

/// The word that a port addresses.
pub fn word(expressions: &Expressions, port: &Node) -> String {
    let (Op::Read { memory, .. } | Op::Write { memory, .. }) = port.op else { unreachable!("a memory port") };
    format!("{}[{}]", expressions.module.memories[memory].name, expressions.value(&port.operands[0]))
}

/// The blocks for writes and registered reads. Writes share a block, so that the later one wins.
pub fn clocked_ports(expressions: &Expressions, ports: &[&Node]) -> String {
    let mut text = String::new();
    for (index, domain) in expressions.module.domains.iter().enumerate() {
        let own = ports.iter().filter(|port| port.op.domain() == Some(index));
        let lines: Vec<String> = own.flat_map(|port| statements(expressions, port, &domain.reset)).collect();
        if !lines.is_empty() {
            text += &always(&domain.clock, &lines);
        }
    }
    text
}

fn statements(expressions: &Expressions, port: &Node, reset: &str) -> Vec<String> {
    let (word, name) = (word(expressions, port), port.tag.name());
    let lines = match port.op {
        Op::Read { latency: 1, .. } => vec![format!("{name} <= {word};")],
        Op::Read { .. } => vec![format!("{name}_early <= {word};"), format!("{name} <= {name}_early;")],
        _ => vec![format!("{word} <= {};", expressions.value(&port.operands[1]))],
    };
    let mut conditions = Vec::new();
    if let Some(enable) = port.operands.last().filter(|&enable| *enable != Value::one()) {
        conditions.push(expressions.value(enable));
    }
    if expressions.module.uses_reset(port) {
        conditions.push(format!("!{reset}"));
    }
    if conditions.is_empty() { lines } else { branch(&conditions.join(" && "), lines, Vec::new()) }
}

/// A table as a `case` that has every index.
pub fn table(expressions: &Expressions, node: &Node, entries: &[Bits]) -> String {
    let (index, name) = (&node.operands[0], node.tag.name());
    let mut text = format!("{INDENT}always @* case ({})\n", expressions.value(index));
    for (at, entry) in entries.iter().enumerate() {
        let _ = writeln!(text, "{INDENT}{INDENT}{}'d{at}: {name} = {};", index.width(), constant(entry));
    }
    text + INDENT + "endcase\n"
}
