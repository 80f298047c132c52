//! Adds nodes to a module, folding what is constant and sharing what is repeated.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::fold;
use crate::ir::{Label, Module, NodeId, Op, Tag, Value};
use crate::num::Bits;

/// How far a builder may reshape an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// It drops whole operations only, so that cycle-exact code reads as it was written.
    Words,
    /// It also drops single bits of gates and tables. Adders stay whole, so that they can be gathered into sums.
    Gates,
    /// It also drops single bits of adders. Each bit that stays would cost a pipeline registers.
    Bits,
}

pub struct Builder {
    pub module: Module,
    pub(super) folding: Folding,
    by_hash: FxHashMap<u64, NodeId>,
}

impl Builder {
    pub fn new(module: Module, folding: Folding) -> Self {
        Self { module, folding, by_hash: FxHashMap::default() }
    }

    /// The result of `op`, from as little new logic as possible.
    pub fn op(&mut self, op: Op, operands: Vec<Value>, width: u32, tag: &Tag) -> Value {
        if op.is_pure() && operands.iter().all(Value::is_const) {
            let constants: Vec<Bits> = operands.iter().filter_map(Value::as_const).collect();
            return Value::from(&op.evaluate(&constants));
        }
        if width == 0 && op.is_pure() {
            return Value::default();
        }
        fold::simplify(self, &op, &operands, width, tag)
            .unwrap_or_else(|| self.shared(op, operands, width, tag))
    }

    fn shared(&mut self, op: Op, operands: Vec<Value>, width: u32, tag: &Tag) -> Value {
        let hash = FxBuildHasher.hash_one((&op, &operands));
        let shareable =
            op.is_pure() || matches!(&op, Op::Instance(instance) if instance.module.block.is_some());
        if let Some(&twin) = self.by_hash.get(&hash).filter(|_| shareable) {
            let node = &self.module[twin];
            if node.op == op && node.operands == operands && node.tag.stage == tag.stage {
                let value = self.module.value(twin);
                if tag.is_named_by_author() && !node.tag.is_named_by_author() {
                    self.module[twin].tag = tag.clone();
                }
                return value;
            }
        }
        let id = self.module.push(op, operands, width, tag.clone());
        if shareable {
            self.by_hash.insert(hash, id);
        }
        Value::of(id, width)
    }

    /// An operation whose operands and result are all of one width.
    pub fn word(&mut self, op: Op, a: &Value, b: &Value, tag: &Tag) -> Value {
        self.op(op, vec![a.clone(), b.clone()], a.width(), tag)
    }

    pub fn not(&mut self, a: &Value, tag: &Tag) -> Value {
        self.op(Op::Not, vec![a.clone()], a.width(), tag)
    }

    pub fn mux(&mut self, select: &Value, a: &Value, b: &Value, tag: &Tag) -> Value {
        self.op(Op::Mux, vec![select.clone(), a.clone(), b.clone()], a.width(), tag)
    }

    pub fn equal(&mut self, a: &Value, b: &Value, tag: &Tag) -> Value {
        self.op(Op::Eq, vec![a.clone(), b.clone()], 1, tag)
    }

    /// `a + b + carry` or `a - b - carry`, on one carry chain with an extra bit at its foot.
    pub fn with_carry(&mut self, op: Op, a: &Value, b: &Value, carry: &Value, tag: &Tag) -> Value {
        if *carry == Value::zero(1) {
            return self.word(op, a, b, tag);
        }
        let foot = Value::number(1, usize::from(op == Op::Add));
        let tag = Tag { first_bit: 0, ..tag.clone() };
        self.word(op, &Value::concat([&foot, a]), &Value::concat([carry, b]), &tag).from_bit(1)
    }

    /// `options[index]` by a tree of multiplexers. Past the end it is one of the options.
    pub fn select(&mut self, index: &Value, mut options: Vec<Value>, tag: &Tag) -> Value {
        for place in 0..index.width() {
            let tag = if options.len() > 2 { tag.part("mux") } else { tag.clone() };
            let pick =
                |pair: &[Value]| self.mux(&index.slice(place, 1), &pair[pair.len() - 1], &pair[0], &tag);
            options = options.chunks(2).map(pick).collect();
        }
        options.swap_remove(0)
    }

    /// A register of the main domain that holds its value until [`Self::drive`] connects it.
    pub fn declare_register(&mut self, width: u32, reset: Option<Bits>, tag: Tag) -> Value {
        let own = Value::of(NodeId(self.module.nodes.len() as u32), width);
        let op = Op::Register { domain: 0, reset, synchronizer: false };
        self.module.push(op, vec![own.clone(), Value::one()], width, tag);
        own
    }

    pub fn drive(&mut self, register: &Value, next: Value, enable: Value) {
        let id = self.module.whole_node(register).expect("a declared register");
        self.module[id].operands = vec![next, enable];
    }

    pub fn register(&mut self, next: Value, enable: Value, reset: Option<Bits>, tag: Tag) -> Value {
        let register = self.declare_register(next.width(), reset, tag);
        self.drive(&register, next, enable);
        register
    }

    /// A stand-in for a value that is not made yet. The module must be sorted once it is driven.
    pub fn declare_wire(&mut self, width: u32, tag: &Tag) -> NodeId {
        let tag = Tag { label: Some(Label::derived(tag.name())), ..tag.clone() };
        self.module.push(Op::Wire, Vec::new(), width, tag)
    }
}
