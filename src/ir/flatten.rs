//! Copies every instance's body into its parent.

use super::{Instance, Label, Memory, Module, Node, Op, Tag, Value, sort};
use crate::error::Result;

/// One module with no instances, apart from those of modules that `keep_whole` picks.
///
/// Nets are named by their path, as in `filter.sum_s3`.
pub fn flatten(top: &Module, keep_whole: fn(&Module) -> bool) -> Result<Module> {
    let mut copier = Copier { flat: Module { memories: Vec::new(), ..top.emptied() }, keep_whole };
    let domains: Vec<usize> = (0..top.domains.len()).collect();
    let outputs = copier.copy(top, "", &domains, None);
    for (output, value) in top.outputs.iter().zip(outputs) {
        copier.flat.add_output(&output.name, value);
    }
    sort(copier.flat)
}

struct Copier {
    flat: Module,
    keep_whole: fn(&Module) -> bool,
}

impl Copier {
    /// Appends `module`'s nodes, and gives its outputs.
    fn copy(
        &mut self,
        module: &Module,
        prefix: &str,
        domains: &[usize],
        inputs: Option<&[Value]>,
    ) -> Vec<Value> {
        let path = |name: &str| format!("{prefix}{name}");
        let first_memory = self.flat.memories.len();
        let memories =
            module.memories.iter().map(|memory| Memory { name: path(&memory.name), ..memory.clone() });
        self.flat.memories.extend(memories);

        let (mut moved, mut positions) = (Vec::new(), Vec::new());
        for node in &module.nodes {
            positions.push(self.flat.nodes.len());
            let mut op = node.op.clone();
            match &mut op {
                Op::Register { domain, .. } => *domain = domains[*domain],
                Op::Read { memory, domain, .. } | Op::Write { memory, domain } => {
                    (*memory, *domain) = (first_memory + *memory, domains[*domain]);
                }
                Op::Instance(instance) => {
                    instance.domains.iter_mut().for_each(|domain| *domain = domains[*domain])
                }
                _ => {}
            }
            let mut push = |op, width, name: String| {
                let tag = Tag { label: Some(Label::derived(name)), ..node.tag.clone() };
                Value::of(self.flat.push(op, Vec::new(), width, tag), width)
            };
            moved.push(match (&node.op, inputs, opened(node, self.keep_whole)) {
                (Op::Input(index), Some(inputs), _) => inputs[*index].clone(),
                // A wire for each output, so that one output may feed back to make another.
                (_, _, Some(instance)) => {
                    let wire = |output: &super::Output| {
                        push(
                            Op::Wire,
                            output.value.width(),
                            path(&format!("{}.{}", node.tag.name(), output.name)),
                        )
                    };
                    Value::concat(&instance.module.outputs.iter().map(wire).collect::<Vec<_>>())
                }
                _ => push(op, node.width, path(node.tag.name())),
            });
        }

        let relocate = |value: &Value| value.substitute(|id| &moved[id.index()]);
        self.flat
            .aliases
            .extend(module.aliases.iter().map(|(name, value)| (path(name).into(), relocate(value))));
        let wires = module.nodes.iter().filter(|node| node.op == Op::Wire);
        self.flat
            .aliases
            .extend(wires.map(|wire| (path(wire.tag.name()).into(), relocate(&wire.operands[0]))));
        for (node, position) in module.nodes.iter().zip(positions) {
            let operands: Vec<Value> = node.operands.iter().map(relocate).collect();
            if let Some(Instance { module: child, domains: inner }) = opened(node, self.keep_whole) {
                let prefix = path(&format!("{}.", node.tag.name()));
                let inner: Vec<usize> = inner.iter().map(|&domain| domains[domain]).collect();
                let outputs = self.copy(child, &prefix, &inner, Some(&operands));
                let aliases = &mut self.flat.aliases;
                for (port, value) in child.inputs.iter().zip(operands) {
                    aliases.push((format!("{prefix}{}", port.name).into(), value));
                }
                // An output is a port inside the child, and a net beside it.
                for (port, value) in child.outputs.iter().zip(&outputs) {
                    for joint in ['.', '_'] {
                        let name = path(&format!("{}{joint}{}", node.tag.name(), port.name));
                        aliases.push((name.into(), value.clone()));
                    }
                }
                for (wire, output) in self.flat.nodes[position..].iter_mut().zip(outputs) {
                    wire.operands = vec![output];
                }
            } else if !operands.is_empty() {
                self.flat.nodes[position].operands = operands;
            }
        }
        module.outputs.iter().map(|output| relocate(&output.value)).collect()
    }
}

fn opened(node: &Node, keep_whole: fn(&Module) -> bool) -> Option<&Instance> {
    match &node.op {
        Op::Instance(instance) if !keep_whole(&instance.module) => Some(instance),
        _ => None,
    }
}
