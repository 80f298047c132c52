//! The operations. Their comments are the specification, and [`Op::evaluate`] is its one implementation.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Module;
use crate::num::Bits;

/// What a node does. Unless stated, every operand is as wide as the result, and arithmetic wraps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The input port of this index.
    Input(usize),
    /// `[a]`: `a`, which may be a later node. [`super::sort`] removes these.
    Wire,
    /// `[a]`: `a`, as a net that synthesis must build and cannot see through.
    Barrier,
    /// `[a]`: each bit inverted.
    Not,
    /// `[a, b]`
    And,
    /// `[a, b]`
    Or,
    /// `[a, b]`
    Xor,
    /// `[select, a, b]`: `a` if the one bit `select` is set, otherwise `b`.
    Mux,
    /// `[a, b]`
    Add,
    /// `[a, b]`: `a - b`.
    Sub,
    /// `[a, b]`. It needs no sign, since the operands are already extended.
    Mul,
    /// `[a, b]` of one width: one bit, set if they are equal.
    Eq,
    /// `[a, b]` of one width: one bit, set if `a < b`.
    Less { signed: bool },
    /// `[a]` of any width: one bit, set if any of its bits is.
    Any,
    /// `[a]` of any width: one bit, set if all of its bits are.
    All,
    /// `[a]` of any width: one bit, set if an odd number of its bits are.
    Parity,
    /// `[a, distance]`. The distance is unsigned and of any width; zeros come in.
    ShiftLeft,
    /// `[a, distance]`. The distance is unsigned and of any width; the sign or zeros come in.
    ShiftRight { signed: bool },
    /// `[index]`: that entry. There is an entry for every index.
    Table(Arc<[Bits]>),
    /// `[next, enable]`: takes `next` at each clock edge where `enable` is set. Reset overrides both.
    /// A `synchronizer` may take `next` from another clock domain.
    Register { domain: usize, reset: Option<Bits>, synchronizer: bool },
    /// `[a]`: what `a` was this many items ago, or zero if that was before reset. In a pipeline's body only.
    Delay(u32),
    /// `[address, enable]`: a word of a memory, after `latency` registers that share `enable`.
    /// Past the depth the word is undefined.
    Read { memory: usize, domain: usize, latency: u32 },
    /// `[address, data, enable]`, with no result: stores a word at the clock edge. Of two writes to one
    /// address, the later node wins. A read in the same cycle gives the old word, but see
    /// [`super::MemoryStyle::Block`] and [`super::Memory::is_locked_in_reset`].
    Write { memory: usize, domain: usize },
    /// The child's inputs, in order. The result is the child's outputs, the first lowest.
    Instance(Instance),
}

/// A use of one module inside another.
#[derive(Clone, Debug)]
pub struct Instance {
    pub module: Arc<Module>,
    /// The parent's domain for each of the child's.
    pub domains: Vec<usize>,
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.module, &other.module) && self.domains == other.domains
    }
}

impl Eq for Instance {}

impl Hash for Instance {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.module.name.hash(state);
    }
}

impl Op {
    /// Whether its result depends on its present operands alone, so that [`Self::evaluate`] applies.
    pub fn is_pure(&self) -> bool {
        use Op::*;
        !matches!(self, Input(_) | Register { .. } | Delay(_) | Read { .. } | Write { .. } | Instance(_))
    }

    /// Whether it is an instance of an operator that was pipelined apart.
    pub fn is_operator(&self) -> bool {
        matches!(self, Self::Instance(instance) if instance.module.block.is_some() && !instance.module.is_multiplier())
    }

    /// Whether its operands may be later nodes, which is how a netlist holds a loop.
    pub fn may_look_ahead(&self) -> bool {
        match self {
            Self::Register { .. } | Self::Delay(_) => true,
            Self::Read { latency, .. } => *latency > 0,
            Self::Instance(instance) => instance.module.block.is_none(),
            _ => false,
        }
    }

    /// Whether each bit of its result depends on the same bit of each word that it takes, and no other.
    pub fn is_bitwise(&self) -> bool {
        matches!(self, Self::Not | Self::And | Self::Or | Self::Xor | Self::Mux)
    }

    /// Whether operand `index` is one bit that steers the whole word.
    pub fn is_control(&self, index: usize) -> bool {
        matches!(
            (self, index),
            (Self::Mux, 0) | (Self::Register { .. } | Self::Read { .. }, 1) | (Self::Write { .. }, 2)
        )
    }

    /// The clock domain that it acts in, if it holds state.
    pub fn domain(&self) -> Option<usize> {
        match *self {
            Self::Register { domain, .. } | Self::Write { domain, .. } => Some(domain),
            Self::Read { domain, latency, .. } if latency > 0 => Some(domain),
            _ => None,
        }
    }

    /// One word for it, which also ends the name of a net that the author left unnamed.
    pub fn mnemonic(&self) -> &'static str {
        match self {
            Self::Input(_) => "input",
            Self::Wire => "wire",
            Self::Barrier => "kept",
            Self::Not => "inv",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::Mux => "mux",
            Self::Add => "add",
            Self::Sub => "sub",
            Self::Mul => "mul",
            Self::Eq => "eq",
            Self::Less { .. } => "less",
            Self::Any => "any",
            Self::All => "all",
            Self::Parity => "parity",
            Self::ShiftLeft => "shl",
            Self::ShiftRight { .. } => "shr",
            Self::Table(_) => "table",
            Self::Register { .. } => "reg",
            Self::Delay(_) => "delay",
            Self::Read { .. } => "read",
            Self::Write { .. } => "write",
            Self::Instance(_) => "instance",
        }
    }

    /// The result of a pure operation.
    pub fn evaluate(&self, operands: &[Bits]) -> Bits {
        let a = &operands[0];
        let width = a.width();
        let distance = || operands[1].to_index().min(width as usize);
        match self {
            Self::Wire | Self::Barrier => a.clone(),
            Self::Not => Bits::ones(width).wrapping_sub(a),
            Self::And => Bits::new(width, a.unsigned() & operands[1].unsigned()),
            Self::Or => Bits::new(width, a.unsigned() | operands[1].unsigned()),
            Self::Xor => Bits::new(width, a.unsigned() ^ operands[1].unsigned()),
            Self::Mux => operands[if a.is_zero() { 2 } else { 1 }].clone(),
            Self::Add => Bits::new(width, a.unsigned() + operands[1].unsigned()),
            Self::Sub => a.wrapping_sub(&operands[1]),
            Self::Mul => Bits::new(width, a.unsigned() * operands[1].unsigned()),
            Self::Eq => (*a == operands[1]).into(),
            Self::Less { signed } => (a.to_int(*signed) < operands[1].to_int(*signed)).into(),
            Self::Any => (!a.is_zero()).into(),
            Self::All => (*a == Bits::ones(width)).into(),
            Self::Parity => (a.unsigned().count_ones() % 2 == 1).into(),
            Self::ShiftLeft => Bits::new(width, a.unsigned() << distance()),
            Self::ShiftRight { signed } => Bits::wrapping(width, &(a.to_int(*signed) >> distance())),
            Self::Table(entries) => entries[a.to_index()].clone(),
            _ => unreachable!("`{}` holds state", self.mnemonic()),
        }
    }
}
