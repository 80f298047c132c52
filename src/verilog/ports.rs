//! A module's list of ports, and which clocks and resets belong on it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layout::{INDENT, range};
use super::tables::is_case;
use crate::ir::{Instance, Module, Node, Op};

/// For each domain, whether a module uses its clock and its reset.
pub type Controls = Vec<[bool; 2]>;

/// What an instance needs to know of a module that has been printed.
pub struct Child {
    pub name: String,
    pub controls: Controls,
}

pub type Children = FxHashMap<*const Module, Child>;

pub fn controls(module: &Module, children: &Children) -> Controls {
    let mut used = vec![[false; 2]; module.domains.len()];
    let mut mark = |domain: usize, [clock, reset]: [bool; 2]| {
        used[domain] = [used[domain][0] | clock, used[domain][1] | reset]
    };
    for node in &module.nodes {
        if let Op::Instance(Instance { module, domains }) = &node.op {
            domains
                .iter()
                .zip(&children[&Arc::as_ptr(module)].controls)
                .for_each(|(&domain, &inner)| mark(domain, inner));
        } else if let Some(domain) = node.op.domain() {
            mark(domain, [true, module.uses_reset(node)]);
        }
    }
    used
}

/// Each clock and reset, and whether it is used.
pub fn control_ports<'a>(
    module: &'a Module,
    controls: &'a Controls,
) -> impl Iterator<Item = (&'a String, bool)> {
    module
        .domains
        .iter()
        .zip(controls)
        .flat_map(|(domain, used)| [(&domain.clock, used[0]), (&domain.reset, used[1])])
}

/// The keyword that declares a node's net.
pub fn kind(node: &Node) -> &'static str {
    if is_case(&node.op) || node.op.domain().is_some() { "reg" } else { "wire" }
}

/// `clocks`, and then the other ports in the order in which they were made.
pub fn declarations<'a>(module: &Module, clocks: impl Iterator<Item = &'a String>) -> String {
    let mut lines: Vec<String> = clocks.map(|name| format!("input wire {name}")).collect();
    let mut outputs = module.outputs.iter().peekable();
    for position in 0..=module.inputs.len() {
        while let Some(output) = outputs.next_if(|output| output.after_inputs <= position) {
            let driver = module.whole_node(&output.value).map(|id| &module[id]);
            let kind = driver.filter(|node| node.tag.name() == output.name).map_or("wire", kind);
            lines.push(format!("output {kind} {}{}", range(output.value.width(), 0), output.name));
        }
        if let Some(input) = module.inputs.get(position) {
            lines.push(format!("input wire {}{}", range(input.width, 0), input.name));
        }
    }
    format!("(\n{INDENT}{}\n);\n", lines.join(&format!(",\n{INDENT}")))
}
