//! Operands as text: nets, their slices, and constants.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::layout::braces;
use crate::ir::{Chunk, Module, NodeId, Op, Value};
use crate::num::Bits;

/// A declared wire or register.
pub struct Net {
    pub name: String,
    /// Its lowest bit in its node's result.
    pub low: u32,
    pub width: u32,
    /// What the declaration numbers that bit.
    pub first_bit: u32,
}

impl Net {
    fn select(&self, low: u32, width: u32) -> String {
        let (name, first) = (&self.name, low - self.low + self.first_bit);
        match width {
            _ if width == self.width => name.clone(),
            1 => format!("{name}[{first}]"),
            _ => format!("{name}[{}:{first}]", first + width - 1),
        }
    }
}

/// Which of the authors' aliases stand in for the bits that they name.
#[derive(Clone, Copy, PartialEq)]
enum Aliases {
    None,
    /// Those of values that have no net of their own.
    OfWiring,
    All,
}

pub struct Nets<'a> {
    module: &'a Module,
    aliases: FxHashMap<&'a Value, usize>,
    /// The aliases that have been printed since this was last emptied.
    pub aliases_used: RefCell<BTreeSet<usize>>,
}

impl<'a> Nets<'a> {
    pub fn new(module: &'a Module) -> Self {
        let aliases = module.aliases.iter().enumerate().rev().map(|(index, (_, value))| (value, index));
        Self { module, aliases: aliases.collect(), aliases_used: RefCell::default() }
    }

    /// The nets that hold a node's result: one for each output of an instance, and otherwise one.
    pub fn of(&self, id: NodeId) -> Vec<Net> {
        let node = &self.module[id];
        let name = node.tag.name();
        match &node.op {
            Op::Instance(instance) => (instance.module.placed_outputs())
                .map(|(low, port)| Net {
                    name: format!("{name}_{}", port.name),
                    low,
                    width: port.value.width(),
                    first_bit: 0,
                })
                .collect(),
            Op::Write { .. } => Vec::new(),
            op => {
                let first_bit = if matches!(op, Op::Input(_)) { 0 } else { node.tag.first_bit };
                vec![Net { name: name.into(), low: 0, width: node.width, first_bit }]
            }
        }
    }

    /// Whether something in the module has this name.
    pub fn is_taken(&self, name: &str) -> bool {
        let module = self.module;
        module.name == name
            || module.nodes.iter().any(|node| node.tag.name() == name)
            || module.outputs.iter().any(|output| output.name == name)
            || module.memories.iter().any(|memory| memory.name == name)
            || module.aliases.iter().any(|(alias, _)| **alias == *name)
    }

    /// The text of a value, through the author's names for it or its parts.
    pub fn text(&self, value: &Value) -> String {
        self.text_with(value, Aliases::OfWiring)
    }

    /// The text of a value on its way out of the module, where a net goes by the name that it was given last.
    pub fn output_text(&self, value: &Value) -> String {
        self.text_with(value, Aliases::All)
    }

    /// The text of a value in terms of nodes alone.
    pub fn plain_text(&self, value: &Value) -> String {
        self.parts(value, Aliases::None)
    }

    fn text_with(&self, value: &Value, aliases: Aliases) -> String {
        if let Some(bits) = value.as_const() {
            return constant(&bits);
        }
        if !self.aliases.is_empty() {
            let (core, signed) = value.unextended();
            if let Some(name) = self.alias(value, aliases) {
                return name;
            } else if !signed && let Some(name) = self.alias(&core, aliases) {
                return format!("{{{}'d0, {name}}}", value.width() - core.width());
            }
        }
        self.parts(value, aliases)
    }

    fn alias(&self, value: &Value, aliases: Aliases) -> Option<String> {
        let applies = match aliases {
            Aliases::None => false,
            Aliases::OfWiring => self.module.whole_node(value).is_none(),
            Aliases::All => true,
        };
        let index = *self.aliases.get(value).filter(|_| applies)?;
        self.aliases_used.borrow_mut().insert(index);
        Some(self.module.aliases[index].0.to_string())
    }

    fn parts(&self, value: &Value, aliases: Aliases) -> String {
        let mut parts = Vec::new();
        let both_constant = |a: &Chunk, b: &Chunk| a.source().is_none() && b.source().is_none();
        for run in value.chunks().chunk_by(both_constant) {
            let part = Value::concat(&run.iter().map(|&chunk| chunk.into()).collect::<Vec<_>>());
            match (self.alias(&part, aliases), run[0]) {
                (Some(name), _) => parts.push(name),
                (_, Chunk::Const { .. }) => parts.extend(part.as_const().as_ref().map(constant)),
                (_, Chunk::Slice { node, low, width }) => parts.extend(self.slices(node, low..low + width)),
                (_, Chunk::Repeat { node, bit, width }) => {
                    parts.extend(self.slices(node, bit..bit + 1).map(|bit| format!("{{{width}{{{bit}}}}}")));
                }
            }
        }
        parts.reverse();
        if parts.len() == 1 { parts.remove(0) } else { braces(&parts) }
    }

    /// Some of a node's bits, lowest first.
    pub fn slices(&self, id: NodeId, bits: std::ops::Range<u32>) -> impl Iterator<Item = String> {
        self.of(id).into_iter().filter_map(move |net| {
            let (low, end) = (bits.start.max(net.low), bits.end.min(net.low + net.width));
            (low < end).then(|| net.select(low, end - low))
        })
    }
}

/// A sized constant: decimal where it looks like a count, and otherwise hexadecimal.
pub fn constant(bits: &Bits) -> String {
    let (width, value) = (bits.width(), bits.unsigned());
    match width {
        1 => format!("1'b{value}"),
        _ if value.bits() <= 8 || (value.bits() <= 24 && !bits.top_bit()) => format!("{width}'d{value}"),
        _ => format!("{width}'h{value:x}"),
    }
}

/// A constant that is known to be in two's complement.
pub fn signed_constant(bits: &Bits) -> String {
    let value = bits.to_int(true);
    format!("{}{}'d{}", if bits.top_bit() { "-" } else { "" }, bits.width(), value.magnitude())
}
