//! Tables. A small one is a constant that each reader indexes, and a large one is a `case`.
//!
//! Yosys takes a `case` for a ROM and moves the index's register to its output, which a small table cannot afford.

use std::collections::hash_map::Entry;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{INDENT, list};
use super::nets::{constant, signed_constant};
use crate::ir::{Module, NodeId, Op};
use crate::num::{Bits, Range};

const MOST_IN_A_CONSTANT: usize = 64;

pub fn is_case(op: &Op) -> bool {
    matches!(op, Op::Table(entries) if entries.len() > MOST_IN_A_CONSTANT)
}

/// A module's small tables, each declared once.
pub struct Tables<'a> {
    names: FxHashMap<&'a [Bits], String>,
    pub declarations: String,
}

impl<'a> Tables<'a> {
    pub fn new(module: &'a Module) -> Self {
        let outputs = module.outputs.iter().map(|output| output.name.as_str());
        let nets: Vec<&str> = module.nodes.iter().map(|node| node.tag.name()).chain(outputs).collect();
        let mut stem = String::from("TABLE");
        while nets.iter().any(|net| net.starts_with(&stem)) {
            stem.insert(0, 'T');
        }
        let mut tables = Self { names: FxHashMap::default(), declarations: String::new() };
        let inverters = module.nodes.iter().filter(|node| node.op == Op::Not);
        let inverted: FxHashSet<NodeId> =
            inverters.filter_map(|node| module.whole_node(&node.operands[0])).collect();
        for (id, node) in module.iter().filter(|(_, node)| !is_case(&node.op)) {
            let Op::Table(entries) = &node.op else { continue };
            let name = format!("{stem}_{}", tables.names.len());
            if let Entry::Vacant(slot) = tables.names.entry(entries) {
                tables.declarations += &declaration(slot.insert(name), entries, inverted.contains(&id));
            }
        }
        tables
    }

    pub fn lookup(&self, entries: &[Bits], index: &str) -> String {
        match (&self.names[entries], entries[0].width()) {
            (name, 1) => format!("{name}[{index}]"),
            (name, width) => format!("{name}[{index} * {width} +: {width}]"),
        }
    }
}

/// The entries are shown as their reader sees them: past any inverter, and signed if that brings them closer.
fn declaration(name: &str, entries: &[Bits], inverted: bool) -> String {
    let seen =
        |entry: &Bits| if inverted { Op::Not.evaluate(std::slice::from_ref(entry)) } else { entry.clone() };
    let shown: Vec<Bits> = entries.iter().rev().map(seen).collect();
    let spread = |signed| {
        let Range { min, max } =
            Range::spanning(&shown.iter().map(|entry| entry.to_int(signed)).collect::<Vec<_>>());
        max - min
    };
    let words =
        list(shown.iter().map(if spread(true) < spread(false) { signed_constant } else { constant }), 2);
    let (last, top) = (entries.len() - 1, entries.len() as u32 * entries[0].width() - 1);
    let invert = if inverted { "~" } else { "" };
    format!("{INDENT}localparam [{top}:0] {name} = {invert}{{  // entries {last} down to 0\n{words}}};\n")
}

/// A `case` that has every index.
pub fn case(name: &str, index: &str, entries: &[Bits]) -> String {
    let mut text = format!("{INDENT}always @* case ({index})\n");
    for (at, entry) in entries.iter().enumerate() {
        let _ =
            writeln!(text, "{INDENT}{INDENT}{}'d{at}: {name} = {};", entries.len().ilog2(), constant(entry));
    }
    text + INDENT + "endcase\n"
}
