//! Puts nodes in evaluation order, removes wires, and finds combinational loops.

use super::{Module, NodeId, Op, Value};
use crate::error::{Error, Place, Result};

/// Orders the nodes, moving as few as it can, and replaces each wire by its driver.
pub fn sort(mut module: Module) -> Result<Module> {
    let order = evaluation_order(&module)?;
    let mut moved = vec![Value::default(); module.nodes.len()];
    let mut old: Vec<_> = std::mem::take(&mut module.nodes).into_iter().map(Some).collect();
    let mut names = Vec::new();
    for id in order {
        let node = old[id.index()].take().expect("each node is ordered once");
        // In a pipeline, a named wire is a register's value as another stage sees it, and the two names differ.
        let stays = node.tag.stage.is_some() && node.tag.is_named_by_author();
        moved[id.index()] = if node.op == Op::Wire && !stays {
            let given = node.tag.label.filter(|label| label.given);
            names.extend(given.map(|label| (label.text, Value::of(id, node.width))));
            node.operands[0].substitute(|source| &moved[source.index()])
        } else {
            Value::of(module.push(node.op, node.operands, node.width, node.tag), node.width)
        };
    }
    let update = |value: &Value| value.substitute(|source| &moved[source.index()]);
    let operands = module.nodes.iter_mut().flat_map(|node| &mut node.operands);
    let outputs = module.outputs.iter_mut().map(|output| &mut output.value);
    for value in operands.chain(outputs).chain(module.aliases.iter_mut().map(|(_, value)| value)) {
        *value = update(value);
    }
    for (name, value) in names {
        module.give_name(&update(&value), &name);
    }
    Ok(module)
}

fn evaluation_order(module: &Module) -> Result<Vec<NodeId>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        Open,
        Done,
    }
    let needs = |id: NodeId| module[id].sources().filter(move |_| !module[id].op.may_look_ahead());
    let mut marks = vec![Mark::New; module.nodes.len()];
    let mut order = Vec::with_capacity(marks.len());
    // Writes go last, so that they keep their order whatever their operands need. So do wires: one that only
    // closes a loop would pull its driver, and any registered read in that, ahead of the read's address.
    let goes_last = |id: &NodeId| matches!(module[*id].op, Op::Write { .. } | Op::Wire);
    let ids = || module.iter().map(|(id, _)| id);
    let mut path = Vec::new();
    for root in ids().filter(|id| !goes_last(id)).chain(ids().filter(goes_last)) {
        if marks[root.index()] == Mark::New {
            marks[root.index()] = Mark::Open;
            path.push((root, needs(root)));
        }
        while let Some((id, pending)) = path.last_mut() {
            match pending.next().map(|(source, _)| (source, marks[source.index()])) {
                None => {
                    marks[id.index()] = Mark::Done;
                    order.push(*id);
                    path.pop();
                }
                Some((_, Mark::Done)) => {}
                Some((source, Mark::New)) => {
                    marks[source.index()] = Mark::Open;
                    path.push((source, needs(source)));
                }
                Some((source, Mark::Open)) => {
                    let readers = path.iter().rev().map(|(id, _)| *id).take_while(|&id| id != source);
                    return Err(loop_error(module, readers.chain([source]).collect()));
                }
            }
        }
    }
    Ok(order)
}

/// `members` are in the order in which values flow.
fn loop_error(module: &Module, mut members: Vec<NodeId>) -> Error {
    // It takes a wire or an instance's port to close a loop, so that is where the author should look.
    let closer = members.iter().position(|&id| module[id].op == Op::Wire).unwrap_or(0);
    members.rotate_left(closer);
    let describe = |id: NodeId| {
        let node = &module[id];
        let what =
            node.tag.label.as_ref().map_or(node.op.mnemonic().into(), |label| format!("`{}`", label.text));
        format!("{what} at {}", Place::from(node.tag.origin))
    };
    let first = members[0];
    let mut error =
        Error::new("combinational loop").at(module[first].tag.origin).note(format!("   {}", describe(first)));
    for &id in members[1..].iter().chain([&first]) {
        error = error.note(format!("-> {}", describe(id)));
    }
    error.help("put a register or a `delay` in the loop")
}
