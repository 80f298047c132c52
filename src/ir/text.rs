//! The netlist as text, a line a node, for tests and for debugging passes.

use std::fmt;

use super::{Chunk, Module, Op, Value};

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chunks = self.chunks().iter().rev().map(|chunk| match *chunk {
            Chunk::Const { word, width } => format!("{width}'d{word}"),
            Chunk::Slice { node, low, width } => format!("%{}[{}:{low}]", node.0, low + width - 1),
            Chunk::Repeat { node, bit, width } => format!("{width}*%{}[{bit}]", node.0),
        });
        f.write_str(&chunks.collect::<Vec<_>>().join("~"))
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (id, node) in self.iter() {
            write!(f, "%{}:{} = {}", id.0, node.width, node.op.mnemonic())?;
            match &node.op {
                Op::Less { signed: true } | Op::ShiftRight { signed: true } => f.write_str(".signed")?,
                Op::Delay(items) => write!(f, ".{items}")?,
                Op::Read { memory, .. } | Op::Write { memory, .. } => {
                    write!(f, ".{}", self.memories[*memory].name)?
                }
                Op::Instance(instance) => write!(f, ".{}", instance.module.name)?,
                _ => {}
            }
            node.operands.iter().try_for_each(|operand| write!(f, " {operand}"))?;
            node.tag.label.iter().try_for_each(|label| write!(f, "  ; {}", label.text))?;
            writeln!(f)?;
        }
        self.outputs.iter().try_for_each(|output| writeln!(f, "{} = {}", output.name, output.value))
    }
}
