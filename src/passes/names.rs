//! Gives every net the one name that it has in the Verilog, the waveforms and the reports.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keywords::is_keyword;
use crate::error::{Error, Result};
use crate::ir::{Label, Module, Node, NodeId, Op, Output, Value};

const LONGEST_NAME: usize = 96;

/// Checks a name that others rely on, and so cannot be adjusted. `what` says whose it is.
pub fn check_name(what: &str, name: &str) -> Result<()> {
    let legal = identifier(name);
    let fault = match name {
        "MULT18X18D" | "DP16KD" | "CCU2C" => {
            return Err(Error::new(format!("{what} cannot have the name of the cell {name}")));
        }
        _ if legal == name => return Ok(()),
        _ if is_keyword(name) => "it is a keyword in Verilog, SystemVerilog or C++".into(),
        _ if name.len() > LONGEST_NAME => format!("a name has at most {LONGEST_NAME} characters"),
        _ => "a name is a letter, then letters, digits and single underscores".into(),
    };
    Err(Error::new(format!("{what} cannot be called {name:?}: {fault}")).help(format!("call it {legal:?}")))
}

/// The nearest thing to `text` that every tool takes as a name.
pub fn identifier(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("_");
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert(0, 'n');
    }
    if is_keyword(&name) {
        name.push_str("_0");
    }
    name.truncate(LONGEST_NAME);
    name.truncate(name.trim_end_matches('_').len());
    name
}

/// Names each unnamed node after the nearest named net that it feeds, so that an edit renames little else.
pub fn derive_names(module: &mut Module) {
    // For each node, that net and how many steps away it is.
    let mut owners: Vec<Option<(u32, Arc<str>)>> = vec![None; module.nodes.len()];
    let offer = |owners: &mut [Option<(u32, Arc<str>)>], value: &Value, steps: u32, name: &Arc<str>| {
        for (id, _) in value.sources() {
            if owners[id.index()].as_ref().is_none_or(|(known, _)| steps <= *known) {
                owners[id.index()] = Some((steps, name.clone()));
            }
        }
    };
    module
        .outputs
        .iter()
        .for_each(|output| offer(&mut owners, &output.value, 1, &output.name.as_str().into()));
    module.aliases.iter().rev().for_each(|(name, value)| offer(&mut owners, value, 0, name));
    let loops = module.iter().filter(|(_, node)| node.op.may_look_ahead());
    for (id, node) in loops.chain(module.iter().rev()) {
        let own = node.tag.label.as_ref().map(|label| (0, label.text.clone()));
        if let Some((steps, name)) = own.or_else(|| owners[id.index()].clone()) {
            node.operands.iter().for_each(|operand| offer(&mut owners, operand, steps + 1, &name));
        }
    }
    for (node, owner) in module.nodes.iter_mut().zip(owners) {
        let name = || format!("{}_{}", owner.as_ref().map_or("net", |(_, name)| name), node.op.mnemonic());
        node.tag.label.get_or_insert_with(|| Label::derived(name()));
    }
}

/// Makes every name legal and unique. Ports keep theirs, and authors' names come before derived ones.
pub fn finalize_names(module: &mut Module) {
    let mut names = Names::default();
    let clocks = module.domains.iter().flat_map(|domain| [&domain.clock, &domain.reset]);
    let ports =
        module.inputs.iter().map(|port| &port.name).chain(module.outputs.iter().map(|port| &port.name));
    names.taken.extend(clocks.chain(ports).chain([&module.name]).map(|name| name.as_str().into()));
    names.taken.insert("unused".into());
    // A memory that has been replaced has no ports left, and its name is free for what replaced it.
    let read_memory = |node: &Node| if let Op::Read { memory, .. } = node.op { Some(memory) } else { None };
    for index in module.nodes.iter().filter_map(read_memory).collect::<BTreeSet<_>>() {
        let memory = &mut module.memories[index];
        memory.name = names.claim(&memory.name, &["index"]).to_string();
    }
    let mut named: FxHashSet<(Arc<str>, Value)> =
        module.outputs.iter().map(|output| (output.name.as_str().into(), output.value.clone())).collect();
    module.aliases.retain(|alias| named.insert(alias.clone()));
    // A net may be the output port of the same name.
    let is_port = |output: &Output| {
        let id = module.whole_node(&output.value)?;
        let Node { op, tag, .. } = &module[id];
        (tag.name() == output.name && tag.first_bit == 0 && !matches!(op, Op::Instance(_) | Op::Read { .. }))
            .then_some(id)
    };
    let ports: FxHashSet<NodeId> = module.outputs.iter().filter_map(is_port).collect();
    for given in [true, false] {
        for (id, node) in (0..)
            .map(NodeId)
            .zip(&mut module.nodes)
            .filter(|(_, node)| node.tag.is_named_by_author() == given)
        {
            let text = match &node.op {
                _ if ports.contains(&id) => continue,
                Op::Input(port) => module.inputs[*port].name.as_str().into(),
                Op::Barrier => names.claim(node.tag.name(), &["keep"]),
                Op::Read { latency: 2, .. } => names.claim(node.tag.name(), &["early"]),
                Op::Instance(instance) => names.claim(
                    node.tag.name(),
                    &instance.module.outputs.iter().map(|port| &*port.name).collect::<Vec<_>>(),
                ),
                _ => names.claim(node.tag.name(), &[]),
            };
            node.tag.label = Some(Label { text, given });
        }
        if given {
            module.aliases.iter_mut().for_each(|(name, _)| *name = names.claim(name, &[]));
        }
    }
}

#[derive(Default)]
struct Names {
    taken: FxHashSet<Arc<str>>,
    repeats: FxHashMap<String, u32>,
}

impl Names {
    /// A free name near `wish`. It also claims `NAME_SUFFIX` for each suffix, for the nets that go with it.
    fn claim(&mut self, wish: &str, suffixes: &[&str]) -> Arc<str> {
        let stem = identifier(wish);
        let mut name: Arc<str> = stem.as_str().into();
        let companions = |name: &str| {
            suffixes.iter().map(|suffix| format!("{name}_{suffix}").into()).collect::<Vec<Arc<str>>>()
        };
        while self.taken.contains(&name) || companions(&name).iter().any(|other| self.taken.contains(other)) {
            let repeat = self.repeats.entry(stem.clone()).or_insert(1);
            *repeat += 1;
            name = format!("{stem}_{repeat}").into();
        }
        self.taken.extend(companions(&name));
        self.taken.insert(name.clone());
        name
    }
}
