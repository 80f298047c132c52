//! Memories.

use std::fmt::Write;

use super::expression::Expressions;
use super::layout::{INDENT, begin_end, range};
use super::nets::constant;
use super::registers::{always, branch};
use crate::ir::{Memory, MemoryStyle, Node, Op, Value};
use crate::num::Bits;

/// The time that Yosys takes over an `initial` block grows as the square of its length.
const WORDS_IN_A_BLOCK: usize = 512;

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
    let index = format!("{name}_index");
    if words.len() < *depth {
        let _ = writeln!(text, "{INDENT}integer {index};");
    }
    for first in (0..*depth).step_by(WORDS_IN_A_BLOCK) {
        let end = (first + WORDS_IN_A_BLOCK).min(*depth);
        let zeros = words.len().clamp(first, end);
        let mut lines: Vec<String> =
            (first..zeros).map(|at| format!("{name}[{at}] = {};", constant(&words[at]))).collect();
        if zeros < end {
            lines.push(format!("for ({index} = {zeros}; {index} < {end}; {index} = {index} + 1)"));
            lines.push(format!("{INDENT}{name}[{index}] = {};", constant(&Bits::zero(*width))));
        }
        text += &begin_end("initial", &lines);
    }
    text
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
