//! Puts block RAMs that are read through two registers into the device's own cells.

use std::sync::Arc;

use crate::ir::{Domain, Instance, Label, Memory, MemoryStyle, Module, Node, NodeId, Op, Tag, Value, sort};

use crate::passes::finalize_names;
use crate::target::Target;
use crate::target::ecp5::{self, RamPort};

/// The module with an instance for each column of each such RAM. Each read port has its own copy.
pub fn map_block_rams(mut module: Module, target: Target) -> Module {
    let mut ports = vec![(Vec::new(), Vec::new()); module.memories.len()];
    for (id, node) in module.iter() {
        match node.op {
            Op::Read { memory, .. } => ports[memory].0.push(id),
            Op::Write { memory, .. } => ports[memory].1.push(id),
            _ => {}
        }
    }
    let mut changed = false;
    for (memory, (reads, writes)) in module.memories.clone().iter().zip(ports) {
        let registered = reads.iter().all(|&read| matches!(module[read].op, Op::Read { latency: 2, .. }));
        let suits =
            target.has_primitives() && memory.style == MemoryStyle::Block && registered && writes.len() <= 1;
        let Some((_, column_bits)) = ecp5::ram_shape(memory.depth).filter(|_| suits) else { continue };
        let write = writes.first().map(|&write| module[write].clone());
        for &read in &reads {
            let port = module[read].clone();
            let column = |low| {
                instantiate(
                    &mut module,
                    memory,
                    low..memory.width.min(low + column_bits),
                    &port,
                    write.as_ref(),
                )
            };
            let word = Value::concat(
                &(0..memory.width).step_by(column_bits as usize).map(column).collect::<Vec<_>>(),
            );
            become_wire(&mut module, read, word);
        }
        writes.into_iter().for_each(|write| become_wire(&mut module, write, Value::default()));
        changed = true;
    }
    if changed { sort(module).expect("a registered read makes no loop") } else { module }
}

fn become_wire(module: &mut Module, id: NodeId, value: Value) {
    let node = &mut module[id];
    (node.op, node.operands, node.tag.label) = (Op::Wire, vec![value], None);
}

fn instantiate(
    parent: &mut Module,
    memory: &Memory,
    bits: std::ops::Range<u32>,
    read: &Node,
    write: Option<&Node>,
) -> Value {
    let width = bits.end - bits.start;
    let mut domains: Vec<usize> =
        [Some(read), write].into_iter().flatten().filter_map(|port| port.op.domain()).collect();
    domains.dedup();
    let mut operands = read.operands.clone();
    if let Some(Node { operands: port, .. }) = write {
        operands.extend([port[0].clone(), port[1].slice(bits.start, width), port[2].clone()]);
    }
    let contents = memory
        .contents
        .as_ref()
        .map(|words| words.iter().map(|word| word.slice(bits.start, width)).collect());
    let column = Memory { name: "words".into(), width, contents, ..memory.clone() };
    let clocks = domains.iter().map(|&domain| parent.domains[domain].clone()).collect();
    let module = Arc::new(block(column, clocks, &operands, &read.tag));
    let tag = if width == memory.width {
        read.tag.clone()
    } else {
        read.tag.part(format_args!("from{}", bits.start))
    };
    Value::of(parent.push(Op::Instance(Instance { module, domains }), operands, width, tag), width)
}

/// One block as a module: a plain memory for the simulator, and the device's cell for the Verilog.
fn block(memory: Memory, domains: Vec<Domain>, operands: &[Value], tag: &Tag) -> Module {
    let (depth, width, write_domain) = (memory.depth, memory.width, domains.len() - 1);
    let name = format!("{}_{depth}x{width}", if operands.len() > 2 { "ram" } else { "rom" });
    let about = vec!["One block RAM, which gives a word two enabled cycles after its address.".into()];

    let mut module = Module { name, about, domains, memories: vec![memory], ..Module::default() };
    let names = ["read_address", "read_enable", "write_address", "write_data", "write_enable"];
    let port = |(index, operand): (usize, &Value)| {
        module.add_input(names[index], operand.width(), if index < 2 { 0 } else { write_domain }, tag.origin)
    };
    let inputs: Vec<Value> = operands.iter().enumerate().map(port).collect();
    let tag = Tag { label: Some(Label::derived("stored")), ..Tag::at(tag.origin) };
    let word =
        module.push(Op::Read { memory: 0, domain: 0, latency: 2 }, inputs[..2].into(), width, tag.clone());
    module.add_output("word", Value::of(word, width));
    let write = (inputs.len() > 2).then(|| {
        module.push(Op::Write { memory: 0, domain: write_domain }, inputs[2..].into(), 0, tag);
        (RamPort { domain: write_domain, address: &inputs[2], enable: &inputs[4] }, &inputs[3])
    });
    let read = RamPort { domain: 0, address: &inputs[0], enable: &inputs[1] };
    module.primitives = vec![ecp5::block_ram(&module.memories[0], write, &read)];
    finalize_names(&mut module);
    module
}
