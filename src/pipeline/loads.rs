use crate::ir::{Module, NodeId, Op};

/// How many LUTs and registers each bit drives.
pub struct Loads {
    starts: Vec<usize>,
    counts: Vec<u32>,
}

impl Loads {
    pub fn of(module: &Module) -> Self {
        let mut starts = vec![0];
        module.nodes.iter().for_each(|node| starts.push(starts[starts.len() - 1] + node.width as usize));
        let mut counts = vec![0; starts[module.nodes.len()]];
        let operands = module.nodes.iter().flat_map(|node| {
            node.operands.iter().enumerate().map(move |(index, operand)| match node.op {
                Op::Table(_) => (operand, node.width),
                Op::Mux | Op::Register { .. } if node.op.is_control(index) => (operand, node.width),
                _ => (operand, 1),
            })
        });
        for (value, each) in operands.chain(module.outputs.iter().map(|output| (&output.value, 1))) {
            for chunk in value.chunks() {
                let Some((source, bits)) = chunk.source() else { continue };
                let copies = chunk.width() / bits.len() as u32;
                let loaded = &mut counts[starts[source.index()] + bits.start as usize..][..bits.len()];
                loaded.iter_mut().for_each(|count| *count += each * copies);
            }
        }
        Self { starts, counts }
    }

    pub fn most(&self, node: NodeId, bits: std::ops::Range<u32>) -> u32 {
        self.counts[self.starts[node.index()] + bits.start as usize..][..bits.len()]
            .iter()
            .copied()
            .max()
            .unwrap_or(0)
    }
}
