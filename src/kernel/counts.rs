//! A kernel's operators, counted by kind.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::graph::{Block, Function, Graph, Op};

/// A kind of hardware unit. Signs and the logic of conditions cost next to nothing, and have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OperatorKind {
    /// `+` and `-`.
    Add,
    /// `*`.
    Mul,
    /// `mul_add`.
    Fma,
    /// `/`.
    Div,
    /// `sqrt`.
    Sqrt,
    /// `rsqrt`.
    Rsqrt,
    /// The sine of an angle, its cosine, or both.
    SinCos,
    /// `atan2`.
    Atan2,
    /// `exp`.
    Exp,
    /// `ln`.
    Ln,
    /// A comparison, `min` or `max`.
    Compare,
    /// `select`.
    Select,
    /// A change of format, at a fused kernel's ports or round a fixed-point kernel's functions.
    Convert,
}

impl OperatorKind {
    /// Its name in tables and manifests.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn of(op: &Op) -> Option<Self> {
        Some(match op {
            Op::Add | Op::Sub => Self::Add,
            Op::Mul => Self::Mul,
            Op::MulAdd => Self::Fma,
            Op::Div => Self::Div,
            Op::Sqrt => Self::Sqrt,
            Op::Function(Function::Rsqrt) => Self::Rsqrt,
            Op::Function(Function::Sin | Function::Cos) => Self::SinCos,
            Op::Function(Function::Atan2) => Self::Atan2,
            Op::Function(Function::Exp) => Self::Exp,
            Op::Function(Function::Ln) => Self::Ln,
            Op::Less | Op::LessEq | Op::Equal | Op::Min | Op::Max => Self::Compare,
            Op::Select => Self::Select,
            Op::Convert(_) => Self::Convert,
            _ => return None,
        })
    }
}

/// The operators of one kind. Each is in one of the three counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Count {
    /// Those with no constant operand.
    pub variable: u32,
    /// Those with a constant operand, apart from the next.
    pub constant: u32,
    /// Those that multiply or divide by a power of two, and so take no multiplier or divider.
    pub power_of_two: u32,
}

/// The operators of a straight stretch of the function, or of a loop's body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BlockOperators {
    /// `body` where there is no loop. Otherwise `before`, `loop` and `after`, or `loop1`, `between1` and so on.
    pub name: String,
    /// The kinds that it has.
    pub counts: BTreeMap<OperatorKind, Count>,
}

impl BlockOperators {
    /// Those of one kind.
    pub fn count(&self, kind: OperatorKind) -> Count {
        self.counts.get(&kind).copied().unwrap_or_default()
    }

    fn of(name: String, graph: &Graph, holds: impl Fn(Block) -> bool) -> Self {
        let (mut counts, mut angles) = (BTreeMap::<_, Count>::new(), FxHashSet::default());
        for node in graph.nodes.iter().filter(|node| holds(node.block)) {
            let Some(kind) = OperatorKind::of(&node.op) else { continue };
            if kind == OperatorKind::SinCos && !angles.insert(node.operands[0]) {
                continue;
            }
            let scales = match kind {
                OperatorKind::Mul => &node.operands[..],
                OperatorKind::Div => &node.operands[1..],
                _ => &[],
            };
            let count = counts.entry(kind).or_default();
            if scales.iter().any(|&id| graph.constant(id).is_some_and(|value| value.power_of_two().is_some()))
            {
                count.power_of_two += 1;
            } else if node.operands.iter().any(|&id| graph.constant(id).is_some()) {
                count.constant += 1;
            } else {
                count.variable += 1;
            }
        }
        Self { name, counts }
    }
}

/// The operators that a kernel's hardware has. It prints as a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Operators {
    /// Each block, in order.
    pub blocks: Vec<BlockOperators>,
    /// All of them together.
    pub total: BlockOperators,
}

impl Operators {
    pub(super) fn of(graph: &Graph) -> Self {
        let block = |block| BlockOperators::of(graph.block_name(block), graph, |own| own == block);
        Self {
            blocks: graph.blocks().map(block).collect(),
            total: BlockOperators::of("total".into(), graph, |_| true),
        }
    }
}

impl fmt::Display for Operators {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let blocks = if self.blocks.len() > 1 { &self.blocks[..] } else { &[] };
        let columns = || blocks.iter().chain([&self.total]);
        write!(f, "{:<24}", "operator")?;
        columns().try_for_each(|block| write!(f, "{:>9}", block.name))?;
        for (&kind, &total) in &self.total.counts {
            let split = |count: Count| [count.variable, count.constant, count.power_of_two];
            for (row, operand) in ["", ", constant", ", power of two"].into_iter().enumerate() {
                if split(total)[row] > 0 {
                    write!(f, "\n{:<24}", kind.name() + operand)?;
                    columns().try_for_each(|block| write!(f, "{:>9}", split(block.count(kind))[row]))?;
                }
            }
        }
        Ok(())
    }
}
