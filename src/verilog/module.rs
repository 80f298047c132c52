//! One module: its ports, then its nets and blocks, a stage at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::expression::{Expressions, Form};
use super::layout::{INDENT, braces, break_long_lines, list, range};
use super::nets::{constant, signed_constant};
use super::ports::{Children, control_ports, controls, declarations, kind};
use super::{barrier, memory, primitive, registers, tables};
use crate::ir::{Instance, Module, NodeId, Op};
use crate::num::Bits;

/// Everything between a module's name and its `endmodule`. A top module has every clock and reset, used or not.
pub fn print(module: &Module, children: &Children, prefix: &str, is_top: bool) -> String {
    let controls = controls(module, children);
    let outputs: FxHashSet<&str> = module.outputs.iter().map(|output| &*output.name).collect();
    let clocks = control_ports(module, &controls).filter(|&(_, used)| used || is_top);
    let head = declarations(module, clocks.map(|(name, _)| name));
    if module.primitives.iter().any(|cell| cell.model.is_some()) {
        return head + &primitive::print(module);
    }

    let expressions = Expressions::new(module);
    let declared = module
        .nodes
        .iter()
        .map(|node| matches!(node.op, Op::Input(_)) || outputs.contains(node.tag.name()))
        .collect();
    let mut printer = Printer {
        module,
        expressions,
        children,
        prefix,
        declared,
        declared_aliases: BTreeSet::new(),
        text: String::new(),
    };
    printer.body();
    let idle = control_ports(module, &controls).filter(|&(_, used)| is_top && !used);
    let spare_aliases = printer.spare_aliases();
    printer.unused(idle.map(|(name, _)| name.clone()).chain(spare_aliases).collect());
    let state = |(&(register, number), name): (&(NodeId, usize), &String)| {
        let width = module[register].width;
        format!("{INDENT}localparam [{}:0] {name} = {};\n", width - 1, constant(&Bits::new(width, number)))
    };
    let states: String = printer.expressions.states_used.borrow().iter().map(state).collect();
    let logic = states + &printer.expressions.tables.declarations + &break_long_lines(&printer.text);
    if module.primitives.is_empty() {
        return head + &logic;
    }
    format!("{head}`ifndef SYNTHESIS\n{logic}`else\n{}`endif\n", primitive::print(module))
}

struct Printer<'a> {
    module: &'a Module,
    expressions: Expressions<'a>,
    children: &'a Children,
    prefix: &'a str,
    declared: Vec<bool>,
    declared_aliases: BTreeSet<usize>,
    text: String,
}

impl Printer<'_> {
    fn body(&mut self) {
        let module = self.module;
        let mut stages: BTreeMap<Option<u32>, Vec<NodeId>> = BTreeMap::new();
        let mut memories = BTreeSet::new();
        for (id, node) in module.iter().filter(|(_, node)| !matches!(node.op, Op::Input(_))) {
            stages.entry(node.tag.stage).or_default().push(id);
            if let Op::Read { memory, .. } = node.op {
                memories.insert(memory);
            }
        }
        self.text.extend(memories.into_iter().map(|index| memory::declaration(&module.memories[index])));
        for (stage, nodes) in stages {
            if let Some(stage) = stage {
                let _ = writeln!(self.text, "\n{INDENT}// {:-<80}", format!("Stage {stage} "));
            }
            self.section(stage, &nodes);
        }
        let mut assignments = String::from("\n");
        for output in &module.outputs {
            let value = self.expressions.output(output);
            if value != output.name {
                let _ = writeln!(assignments, "{INDENT}assign {} = {value};", output.name);
            }
        }
        self.emit(&assignments);
    }

    fn section(&mut self, stage: Option<u32>, nodes: &[NodeId]) {
        let module = self.module;
        let reads = nodes.iter().flat_map(|&id| module[id].sources().map(|(source, _)| source));
        // A RAM joins stages, so logic too can be read before the section that drives it.
        let is_driven_later = |&id: &NodeId| {
            let node = &module[id];
            node.op.domain().is_some() || node.op.may_look_ahead() || node.tag.stage > stage
        };
        nodes.iter().copied().chain(reads).filter(is_driven_later).for_each(|id| self.declare(id));
        let (mut registers, mut ports, mut instances) = (Vec::new(), Vec::new(), Vec::new());
        for &id in nodes {
            let node = &module[id];
            match &node.op {
                _ if self.expressions.form(id) != Form::Net => {}
                Op::Register { .. } => registers.push(id),
                op if op.domain().is_some() => ports.push(node),
                op @ Op::Instance(instance) if op.may_look_ahead() && !instance.domains.is_empty() => {
                    instances.push((id, instance))
                }
                Op::Instance(instance) => {
                    self.declare(id);
                    self.emit(&self.instance(id, instance));
                }
                Op::Table(entries) if tables::is_case(&node.op) => {
                    self.declare(id);
                    self.emit(&tables::case(
                        node.tag.name(),
                        &self.expressions.value(&node.operands[0]),
                        entries,
                    ));
                }
                Op::Barrier => {
                    self.declare(id);
                    let value = self.expressions.value(&node.operands[0]);
                    self.emit(&barrier::instance(self.prefix, node.tag.name(), node.width, &value));
                }
                Op::Read { .. } => self.emit(&self.assignment(id, &memory::word(&self.expressions, node))),
                _ => self.emit(&self.assignment(id, &self.expressions.operation(node))),
            }
        }
        for (id, instance) in instances {
            self.emit(&format!("\n{}", self.instance(id, instance)));
        }
        self.emit(&registers::print(&self.expressions, &registers));
        self.emit(&memory::clocked_ports(&self.expressions, &ports));
    }

    /// Adds a statement, after the aliases that it is the first to use.
    fn emit(&mut self, statement: &str) {
        for index in self.expressions.nets.aliases_used.take() {
            self.declare_alias(index);
        }
        self.text += statement;
    }

    fn declare_alias(&mut self, index: usize) {
        if self.declared_aliases.insert(index) {
            let (name, value) = &self.module.aliases[index];
            let (range, text) = (range(value.width(), 0), self.expressions.nets.plain_text(value));
            let _ = writeln!(self.text, "{INDENT}wire {range}{name} = {text};");
        }
    }

    /// Declares the authors' names that no statement has used, and gives them.
    fn spare_aliases(&mut self) -> Vec<String> {
        let aliases = &self.module.aliases;
        let spare: Vec<usize> =
            (0..aliases.len()).filter(|index| !self.declared_aliases.contains(index)).collect();
        if !spare.is_empty() {
            let _ = writeln!(self.text, "\n{INDENT}// Named in the source, and kept for waveforms.");
        }
        spare.iter().for_each(|&index| self.declare_alias(index));
        spare.iter().map(|&index| aliases[index].0.to_string()).collect()
    }

    fn declare(&mut self, id: NodeId) {
        if self.declared[id.index()] {
            return;
        }
        self.declared[id.index()] = true;
        let node = &self.module[id];
        let attribute = if matches!(node.op, Op::Register { synchronizer: true, .. }) {
            "(* ASYNC_REG = \"TRUE\" *) "
        } else {
            ""
        };
        for net in self.expressions.nets.of(id) {
            let early = if matches!(node.op, Op::Read { latency: 2, .. }) {
                format!("{}_early, ", net.name)
            } else {
                String::new()
            };
            let _ = writeln!(
                self.text,
                "{INDENT}{attribute}{} {}{early}{};",
                kind(node),
                range(net.width, net.first_bit),
                net.name
            );
        }
    }

    fn assignment(&self, id: NodeId, value: &str) -> String {
        let node = &self.module[id];
        match self.declared[id.index()] {
            true => format!("{INDENT}assign {} = {value};\n", node.tag.name()),
            false => format!(
                "{INDENT}wire {}{} = {value};\n",
                range(node.width, node.tag.first_bit),
                node.tag.name()
            ),
        }
    }

    fn instance(&self, id: NodeId, Instance { module: inner, domains }: &Instance) -> String {
        let (node, child) = (&self.module[id], &self.children[&Arc::as_ptr(inner)]);
        let outer = domains
            .iter()
            .map(|&domain| &self.module.domains[domain])
            .flat_map(|domain| [&domain.clock, &domain.reset]);
        let clocks = control_ports(inner, &child.controls).zip(outer).filter(|((_, used), _)| *used);
        let mut pins: Vec<String> = clocks.map(|((port, _), net)| format!(".{port}({net})")).collect();
        for (port, operand) in inner.inputs.iter().zip(&node.operands) {
            let factor = operand.as_const().filter(|_| inner.is_multiplier());
            let net = factor.map_or_else(|| self.expressions.value(operand), |bits| signed_constant(&bits));
            pins.push(format!(".{}({net})", port.name));
        }
        pins.extend(
            inner
                .outputs
                .iter()
                .zip(self.expressions.nets.of(id))
                .map(|(port, net)| format!(".{}({})", port.name, net.name)),
        );
        let pins = if inner.is_multiplier() || domains.is_empty() {
            list(pins, 2)
        } else {
            format!("{INDENT}{INDENT}{}", pins.join(&format!(",\n{INDENT}{INDENT}")))
        };
        format!("{INDENT}{} {} (\n{pins}\n{INDENT});\n", child.name, node.tag.name())
    }

    /// Lists the bits that nothing reads, such as padding, in the one net that linters know to be unread.
    fn unused(&mut self, mut items: Vec<String>) {
        let module = self.module;
        let mut read: Vec<Vec<std::ops::Range<u32>>> = vec![Vec::new(); module.nodes.len()];
        for (id, bits) in self.expressions.printed_reads().flat_map(|value| value.sources()) {
            read[id.index()].push(bits);
        }
        for ((id, node), mut read) in module.iter().zip(read) {
            read.sort_unstable_by_key(|bits| bits.start);
            read.push(node.width..node.width);
            let mut covered = 0;
            for bits in read {
                if covered < bits.start {
                    items.extend(self.expressions.nets.slices(id, covered..bits.start));
                }
                covered = covered.max(bits.end);
            }
        }
        if !items.is_empty() {
            items.insert(0, "1'b0".into());
            let _ = writeln!(self.text, "\n{INDENT}wire unused = &{};", braces(&items));
        }
    }
}
