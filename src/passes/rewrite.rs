//! The frame of a pass: rebuilds a module a node at a time.

use std::sync::Arc;

use super::{Builder, Folding};
use crate::ir::{Module, NodeId, Op, Value, sort};

/// A module in which `replace` has given a value for each node of `old`.
///
/// `replace` gets each node in order, with a function that translates an old value into the new module.
pub fn rewrite(
    old: &Module,
    folding: Folding,
    replace: impl FnMut(&mut Builder, NodeId, &dyn Fn(&Value) -> Value) -> Value,
) -> Module {
    rewrite_keeping(old, &old.aliases, folding, replace)
}

/// As [`rewrite`], with only these of the aliases.
pub fn rewrite_keeping<'a>(
    old: &Module,
    aliases: impl IntoIterator<Item = &'a (Arc<str>, Value)>,
    folding: Folding,
    mut replace: impl FnMut(&mut Builder, NodeId, &dyn Fn(&Value) -> Value) -> Value,
) -> Module {
    let mut builder = Builder::new(old.emptied(), folding);
    builder.module.nodes.reserve(old.nodes.len());
    let mut moved = vec![Value::default(); old.nodes.len()];
    let mut stand_ins = Vec::new();
    for (id, node) in old.iter() {
        for (source, _) in node.sources().filter(|(source, _)| *source >= id) {
            if moved[source.index()].width() == 0 {
                let wire = builder.declare_wire(old[source].width, &old[source].tag);
                moved[source.index()] = builder.module.value(wire);
                stand_ins.push((wire, source));
            }
        }
        let first_new = builder.module.nodes.len();
        let value = replace(&mut builder, id, &|value| value.substitute(|source| &moved[source.index()]));
        // A node that became wiring keeps its name as an alias.
        if node.tag.is_named_by_author() && builder.module.nodes.len() == first_new && value.width() > 0 {
            builder.module.give_name(&value, node.tag.name());
        }
        moved[id.index()] = value;
    }
    let mut module = builder.module;
    let translate = |value: &Value| value.substitute(|source| &moved[source.index()]);
    module.outputs = old.outputs.clone();
    module.outputs.iter_mut().for_each(|output| output.value = translate(&output.value));
    for (name, value) in aliases {
        let translated = translate(value);
        if translated.width() == value.width() {
            module.give_name(&translated, name);
        }
    }
    if stand_ins.is_empty() {
        return module;
    }
    for (wire, source) in stand_ins {
        module[wire].operands = vec![moved[source.index()].resize(old[source].width, false)];
        debug_assert_eq!(module[wire].op, Op::Wire);
    }
    sort(module).expect("a rewrite makes no combinational loop")
}
