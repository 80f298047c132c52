//! Finds signals that cross between clock domains with no synchroniser.

use super::{Module, NodeId, Op};
use crate::error::{Error, Place, Result};

/// Checks a flat module. A memory may be written in one domain and read in another.
pub fn check_crossings(module: &Module) -> Result<()> {
    for domain in 0..module.domains.len() {
        // For each node, a register or port of this domain that reaches it through logic alone.
        let mut launched_by: Vec<Option<NodeId>> = Vec::with_capacity(module.nodes.len());
        for (id, node) in module.iter() {
            let own = if let Op::Input(port) = node.op {
                Some(module.inputs[port].domain)
            } else {
                node.op.domain()
            };
            launched_by.push(match own {
                Some(own) => (own == domain).then_some(id),
                None => node.sources().find_map(|(source, _)| launched_by[source.index()]),
            });
        }
        for node in &module.nodes {
            let Some(catcher) = node.op.domain().filter(|&catcher| catcher != domain) else { continue };
            let synchronized = usize::from(matches!(node.op, Op::Register { synchronizer: true, .. }));
            let mut sources = node.operands[synchronized..].iter().flat_map(|operand| operand.sources());
            if let Some(launcher) = sources.find_map(|(source, _)| launched_by[source.index()]) {
                let (from, to) = (&module.domains[domain].clock, &module.domains[catcher].clock);
                let (source, sink) = (&module[launcher].tag, &node.tag);
                let message = format!(
                    "`{}` (on `{from}`) reaches `{}` (on `{to}`) with no synchroniser",
                    source.name(),
                    sink.name()
                );
                return Err(Error::new(message)
                    .at(sink.origin)
                    .note(format!("`{}` is made at {}", source.name(), Place::from(source.origin)))
                    .help("pass a single bit through `synchronize`, or a word through a RAM"));
            }
        }
    }
    Ok(())
}
