//! Operations as text, and the choice of which ones get a net of their own.
//!
//! An operation's operands are exactly as wide as it is, and every net is unsigned, so Verilog's rules for
//! widths and signs never change a result. The two that need a signed context are never nested.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::nets::{Nets, constant};
use super::tables::{Tables, is_case};
use crate::ir::{Module, Node, NodeId, Op, Output, Value};

/// A longer expression gets a net of its own.
const LONGEST_NESTED: usize = 64;
/// Further cases become nets, since parsers run out of stack on a long chain of `else if`.
const DEEPEST_BRANCH: usize = 128;
/// Verilator has a limit on signed products.
const WIDEST_SIGNED_PRODUCT: u32 = 512;

/// How a node appears in the Verilog.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Net,
    /// Written out inside its only reader.
    Nested,
    /// An `if` in the `always` block of this register, which it feeds.
    Branch(NodeId),
}

pub struct Expressions<'a> {
    pub module: &'a Module,
    pub nets: Nets<'a>,
    pub tables: Tables<'a>,
    forms: Vec<Form>,
    /// The names of states that have been printed, with their values.
    pub states_used: RefCell<BTreeMap<(NodeId, usize), String>>,
}

impl<'a> Expressions<'a> {
    pub fn new(module: &'a Module) -> Self {
        let forms = vec![Form::Net; module.nodes.len()];
        let mut this = Self {
            module,
            nets: Nets::new(module),
            tables: Tables::new(module),
            forms,
            states_used: RefCell::default(),
        };
        let readers = sole_readers(module);
        for (id, node) in module.iter().filter(|(_, node)| matches!(node.op, Op::Register { .. })) {
            this.mark_branches(&node.operands[0], id, &readers, 0);
        }
        for (id, node) in module.iter() {
            let Some(reader) = readers[id.index()].filter(|_| this.form(id) == Form::Net) else { continue };
            let is_assigned = matches!(module[reader].op, Op::Register { .. } | Op::Barrier)
                || matches!(this.form(reader), Form::Branch(_));
            let is_lookup = matches!(node.op, Op::Table(_)) && !is_case(&node.op);
            let nests = (is_plain(&node.op) || is_lookup) && (is_plain(&module[reader].op) || is_assigned);
            if nests && (is_assigned || is_lookup || this.operation(node).len() <= LONGEST_NESTED) {
                this.forms[id.index()] = Form::Nested;
            }
        }
        for id in sole_outputs(module).filter(|&id| is_plain(&module[id].op)) {
            this.forms[id.index()] = Form::Nested;
        }
        this.nets.aliases_used.take();
        this
    }

    pub fn form(&self, id: NodeId) -> Form {
        self.forms[id.index()]
    }

    /// Marks the multiplexers that let a register keep its value, and says whether it found the register.
    fn mark_branches(
        &mut self,
        next: &Value,
        register: NodeId,
        readers: &[Option<NodeId>],
        depth: usize,
    ) -> bool {
        let Some(id) = self.module.whole_node(next) else { return false };
        let node = &self.module[id];
        if node.op != Op::Mux || readers[id.index()].is_none() || depth == DEEPEST_BRANCH {
            return id == register;
        }
        let holds = [1, 2]
            .map(|arm| self.mark_branches(&node.operands[arm], register, readers, depth + 1))
            .contains(&true);
        if holds || self.module[register].tag.states.is_some() {
            self.forms[id.index()] = Form::Branch(register);
        }
        holds
    }

    /// The operands and outputs that appear in the text. An arm in which a register keeps its value does not.
    pub fn printed_reads(&self) -> impl Iterator<Item = &'a Value> {
        let module = self.module;
        let operands = module.iter().flat_map(move |(id, node)| {
            node.operands.iter().enumerate().filter(move |&(index, operand)| {
                let source = module.whole_node(operand);
                node.op.is_control(index) || source.is_none_or(|source| self.form(id) != Form::Branch(source))
            })
        });
        operands.map(|(_, operand)| operand).chain(module.outputs.iter().map(|output| &output.value))
    }

    /// The node that `value` is, if that has this form.
    pub fn node_in_form(&self, value: &Value, form: Form) -> Option<&'a Node> {
        self.module.whole_node(value).filter(|&id| self.form(id) == form).map(|id| &self.module[id])
    }

    /// A value where it stands alone.
    pub fn value(&self, value: &Value) -> String {
        self.node_in_form(value, Form::Nested)
            .map_or_else(|| self.nets.text(value), |node| self.operation(node))
    }

    /// What drives an output port. That is the port's own name if the port is its driver's net.
    pub fn output(&self, output: &Output) -> String {
        match self.module.whole_node(&output.value) {
            Some(id) if self.form(id) == Form::Nested => self.operation(&self.module[id]),
            Some(id) if self.module[id].tag.name() == output.name => output.name.clone(),
            _ => self.nets.output_text(&output.value),
        }
    }

    /// A value that is compared with `register` or given to it, by its name if it is a state.
    pub fn value_for(&self, register: Option<NodeId>, value: &Value) -> String {
        let name = register.zip(value.as_const()).and_then(|(register, number)| {
            let tag = &self.module[register].tag;
            let state = tag.states.as_ref().filter(|_| tag.first_bit == 0)?.get(number.to_index())?;
            let name = crate::passes::identifier(&format!("{}_{state}", tag.name())).to_ascii_uppercase();
            let mut used = self.states_used.borrow_mut();
            let key = (register, number.to_index());
            let clashes = || used.values().any(|other| *other == name) || self.nets.is_taken(&name);
            (used.contains_key(&key) || !clashes()).then(|| used.entry(key).or_insert(name).clone())
        });
        name.unwrap_or_else(|| self.value(value))
    }

    /// A value as an operand. It goes in parentheses unless it binds tightly, or is a `chains_with`.
    fn operand(&self, value: &Value, chains_with: Option<&Op>) -> String {
        let text = self.value(value);
        match self.node_in_form(value, Form::Nested) {
            Some(node) if Some(&node.op) != chains_with && !(node.op == Op::Not && text.starts_with('~')) => {
                format!("({text})")
            }
            _ => text,
        }
    }

    fn comparison(&self, node: &Node, inverted: bool) -> Option<String> {
        let [a, b] = &node.operands[..] else { return None };
        let less = if inverted { ">=" } else { "<" };
        Some(match node.op {
            Op::Eq => {
                let b = if b.is_const() {
                    self.value_for(self.module.whole_node(a), b)
                } else {
                    self.operand(b, None)
                };
                format!("{} {} {b}", self.operand(a, None), if inverted { "!=" } else { "==" })
            }
            Op::Less { signed: true } => {
                format!("$signed({}) {less} $signed({})", self.value(a), self.value(b))
            }
            Op::Less { signed: false } => {
                format!("{} {less} {}", self.operand(a, None), self.operand(b, None))
            }
            _ => return None,
        })
    }

    /// The right-hand side for a node that is neither a table nor stateful.
    pub fn operation(&self, node: &Node) -> String {
        let operand = |index: usize| self.operand(&node.operands[index], None);
        let binary = |symbol| {
            // A constant reads best on the right.
            let first = usize::from(node.op != Op::Sub && node.operands[0].is_const());
            format!("{} {symbol} {}", self.operand(&node.operands[first], Some(&node.op)), operand(1 - first))
        };
        // Two unary operators in a row would read as another one, such as `~&`.
        let unary = |symbol| match self.node_in_form(&node.operands[0], Form::Nested) {
            Some(table) if matches!(table.op, Op::Table(_)) => format!("{symbol}{}", self.operation(table)),
            Some(inner) => format!("{symbol}({})", self.operation(inner)),
            None => format!("{symbol}{}", operand(0)),
        };
        match &node.op {
            Op::Not => {
                let inner = self.node_in_form(&node.operands[0], Form::Nested);
                inner.and_then(|inner| self.comparison(inner, true)).unwrap_or_else(|| unary("~"))
            }
            Op::And => binary("&"),
            Op::Or => binary("|"),
            Op::Xor => binary("^"),
            Op::Add => binary("+"),
            Op::Sub => binary("-"),
            Op::Mul if node.width > WIDEST_SIGNED_PRODUCT => binary("*"),
            Op::Mul => self.product(node),
            Op::Table(entries) => self.tables.lookup(entries, &operand(0)),
            Op::Any => unary("|"),
            Op::All => unary("&"),
            Op::Parity => unary("^"),
            Op::Mux => format!(
                "{} ? {} : {}",
                operand(0),
                operand(1),
                self.operand(&node.operands[2], Some(&Op::Mux))
            ),
            Op::ShiftLeft => format!("{} << {}", operand(0), operand(1)),
            Op::ShiftRight { signed: false } => format!("{} >> {}", operand(0), operand(1)),
            Op::ShiftRight { signed: true } => format!("$signed({}) >>> {}", operand(0), operand(1)),
            _ => self.comparison(node, false).unwrap_or_else(|| operand(0)),
        }
    }

    /// The factors go without their extensions, so that synthesis sees how small the multiplier is.
    fn product(&self, node: &Node) -> String {
        let [(a, a_signed), (b, b_signed)] = [0, 1].map(|index| node.operands[index].unextended());
        let factor = |core: &Value, signed: bool| match (a_signed || b_signed, core.as_const()) {
            (false, Some(bits)) => constant(&bits),
            (false, None) => self.nets.text(core),
            (true, _) => format!(
                "$signed({})",
                self.nets.text(&core.resize((core.width() + u32::from(!signed)).min(node.width), false))
            ),
        };
        format!("{} * {}", factor(&a, a_signed), factor(&b, b_signed))
    }
}

/// Whether an operation can hold others, and be held by them.
fn is_plain(op: &Op) -> bool {
    op.is_pure()
        && !matches!(op, Op::Barrier | Op::Mul | Op::ShiftLeft | Op::ShiftRight { .. } | Op::Table(_))
}

/// Whether each node is read once, and has no name to keep.
fn private_nodes(module: &Module) -> Vec<bool> {
    let mut counts = module.reader_counts();
    module.aliases.iter().flat_map(|(_, value)| value.sources()).for_each(|(id, _)| counts[id.index()] += 1);
    module
        .nodes
        .iter()
        .zip(counts)
        .map(|(node, count)| count == 1 && !node.tag.is_named_by_author())
        .collect()
}

/// The nodes that have no name to keep, and do nothing but drive one output.
fn sole_outputs(module: &Module) -> impl Iterator<Item = NodeId> {
    let private = private_nodes(module);
    module
        .outputs
        .iter()
        .filter_map(|output| module.whole_node(&output.value))
        .filter(move |id| private[id.index()])
}

/// For each node that has no name to keep, the one node that reads it, if that reads it once and whole.
fn sole_readers(module: &Module) -> Vec<Option<NodeId>> {
    let private = private_nodes(module);
    let mut readers = vec![None; module.nodes.len()];
    for (reader, node) in module.iter() {
        for id in node.operands.iter().filter_map(|operand| module.whole_node(operand)) {
            readers[id.index()] =
                (private[id.index()] && module[id].tag.stage == node.tag.stage).then_some(reader);
        }
    }
    readers
}
