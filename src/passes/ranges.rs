//! Which integers each node can hold, so that a rebuilt sum is no wider than it needs to be.

use num_bigint::BigInt;

use crate::ir::{Module, Node, NodeId, Op, Value};
use crate::num::{Bits, Range, Shape};

/// Bits that stand for an integer in a known range, which they hold exactly.
#[derive(Clone, Debug)]
pub struct Number {
    pub value: Value,
    pub signed: bool,
    pub range: Range,
}

impl Number {
    /// Bits about which nothing more is known.
    pub fn any(value: Value, signed: bool) -> Self {
        let range = match value.as_const() {
            Some(bits) => Range::exactly(bits.to_int(signed)),
            None => Shape { bits: value.width(), signed }.range(),
        };
        Self { value, signed, range }
    }

    pub fn constant(value: &BigInt) -> Self {
        let range = Range::exactly(value.clone());
        let Shape { bits, signed } = range.shape();
        Self { value: Value::from(&Bits::wrapping(bits, value)), signed, range }
    }

    pub fn width(&self) -> u32 {
        self.value.width()
    }
}

/// For each node, a range that holds an integer with the same low bits as the node, if one is known.
pub struct Ranges<'a> {
    module: &'a Module,
    known: Vec<Option<Range>>,
}

impl<'a> Ranges<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut ranges = Self { module, known: Vec::with_capacity(module.nodes.len()) };
        for node in &module.nodes {
            let range =
                ranges.infer(node).filter(|range| (&range.max - &range.min).bits() <= u64::from(node.width));
            ranges.known.push(range);
        }
        ranges
    }

    fn infer(&self, node: &Node) -> Option<Range> {
        let operand = |index: usize| {
            let (number, shift) = self.number(&node.operands[index]);
            &number.range << shift
        };
        Some(match &node.op {
            Op::Add => &operand(0) + &operand(1),
            Op::Sub => &operand(0) - &operand(1),
            Op::Mul if node.operands[0] == node.operands[1] => operand(0).squared(),
            Op::Mul => &operand(0) * &operand(1),
            Op::Mux => operand(1).union(&operand(2)),
            Op::Delay(_) => operand(0).union(&Range::exactly(0)),
            Op::Table(entries) => {
                let read =
                    |signed| Range::spanning(&entries.iter().map(|e| e.to_int(signed)).collect::<Vec<_>>());
                [read(false), read(true)].into_iter().min_by_key(|range| &range.max - &range.min)?
            }
            _ => return None,
        })
    }

    /// Whether the node, read with this sign, is the very integer that its operands give, with no wrapping.
    pub fn is_exact(&self, id: NodeId, signed: bool) -> bool {
        let shape = Shape { bits: self.module[id].width, signed };
        self.known.get(id.index()).and_then(Option::as_ref).is_some_and(|range| range.fits(shape))
    }

    /// A number and a shift that give the same bits as `value`, without its low zeros or its extension.
    pub fn number(&self, value: &Value) -> (Number, u32) {
        let shift = value.low_zeros();
        let (core, extends_sign) = value.from_bit(shift).unextended();
        // Bits that reach the top may be read either way.
        let free = shift + core.width() == value.width();
        if let Some(bits) = value.from_bit(shift).as_const() {
            return (Number::constant(&bits.to_int(true)), shift);
        }
        let signs = if free { &[false, true][..] } else { &[extends_sign] };
        let exact = self.module.whole_node(&core).and_then(|id| {
            let signed = *signs.iter().find(|&&signed| self.is_exact(id, signed))?;
            Some((signed, self.known[id.index()].clone()?))
        });
        match exact {
            Some((signed, range)) => (Number { value: core, signed, range }, shift),
            None => (Number::any(core, extends_sign), shift),
        }
    }
}
