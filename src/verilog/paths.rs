//! Which nets the Verilog has, so that a waveform can show the same ones.

use super::expression::{Expressions, Form};
use crate::ir::{Module, Op};

/// The path of each port and net from `module` down, as in `filter.sum_s3`. Clocks and resets are left out.
pub fn net_paths(module: &Module) -> Vec<String> {
    let mut paths: Vec<String> = module.inputs.iter().map(|port| port.name.clone()).collect();
    paths.extend(module.outputs.iter().map(|port| port.name.clone()));
    if module.primitives.iter().any(|cell| cell.model.is_some()) {
        return paths;
    }
    paths.extend(module.aliases.iter().map(|(name, _)| name.to_string()));
    let expressions = Expressions::new(module);
    for (id, node) in module.iter().filter(|&(id, _)| expressions.form(id) == Form::Net) {
        paths.extend(expressions.nets.of(id).into_iter().map(|net| net.name));
        if let Op::Instance(instance) = &node.op {
            paths
                .extend(net_paths(&instance.module).iter().map(|path| format!("{}.{path}", node.tag.name())));
        }
    }
    paths
}
