//! An interpreter of a flat netlist.

use fastrand::Rng;

use crate::ir::{MemoryStyle, Module, NodeId, Op, Value};
use crate::num::Bits;

pub struct Machine {
    pub netlist: Module,
    values: Vec<Bits>,
    memories: Vec<Vec<Bits>>,
    /// The nodes to evaluate when something has changed, in order.
    logic: Vec<NodeId>,
    /// The nodes that act at a clock edge, each with the inner register of a two-cycle read.
    clocked: Vec<(NodeId, Bits)>,
    is_settled: bool,
    /// The source of what the hardware leaves undefined.
    random: Rng,
}

pub fn random_bits(random: &mut Rng, width: u32) -> Bits {
    let mut bits = Bits::default();
    (0..width).step_by(64).for_each(|done| bits.append(&Bits::new((width - done).min(64), random.u64(..))));
    bits
}

impl Machine {
    /// Inputs start at zero, and everything that has no defined contents starts random.
    pub fn new(netlist: Module, mut random: Rng) -> Self {
        let start = |node: &crate::ir::Node| match node.op {
            Op::Input(_) => Bits::zero(node.width),
            _ => random_bits(&mut random, node.width),
        };
        let values: Vec<Bits> = netlist.nodes.iter().map(start).collect();
        let fill = |memory: &crate::ir::Memory| {
            let word = |at: usize| match &memory.contents {
                Some(words) => words.get(at).cloned().unwrap_or(Bits::zero(memory.width)),
                None => random_bits(&mut random, memory.width),
            };
            (0..memory.depth).map(word).collect()
        };
        let memories = netlist.memories.iter().map(fill).collect();
        let ids = netlist.iter().filter(|(_, node)| !matches!(node.op, Op::Input(_))).map(|(id, _)| id);
        let (clocked, logic): (Vec<NodeId>, _) = ids.partition(|&id| netlist[id].op.domain().is_some());
        let clocked = clocked.into_iter().map(|id| (id, values[id.index()].clone())).collect();
        Self { netlist, values, memories, logic, clocked, is_settled: false, random }
    }

    pub fn set(&mut self, input: NodeId, bits: Bits) {
        self.is_settled &= self.values[input.index()] == bits;
        self.values[input.index()] = bits;
    }

    pub fn get(&mut self, value: &Value) -> Bits {
        self.settle();
        read(&self.values, value)
    }

    fn settle(&mut self) {
        if self.is_settled {
            return;
        }
        self.is_settled = true;
        let mut operands = Vec::new();
        for &id in &self.logic {
            let node = &self.netlist[id];
            operands.clear();
            operands.extend(node.operands.iter().map(|operand| read(&self.values, operand)));
            self.values[id.index()] = match node.op {
                Op::Read { memory, .. } => word(&self.memories[memory], &operands[0], &mut self.random),
                _ => node.op.evaluate(&operands),
            };
        }
    }

    /// A rising edge of each clock for which `ticks` holds.
    pub fn edge(&mut self, ticks: impl Fn(usize) -> bool, in_reset: bool) {
        self.settle();
        let (netlist, values) = (&self.netlist, &self.values);
        let is_enabled =
            |id: NodeId| netlist[id].operands.last().is_some_and(|enable| !read(values, enable).is_zero());
        let is_due = |id: NodeId| netlist[id].op.domain().is_some_and(&ticks);
        let mut writes = Vec::new();
        for &(id, _) in &self.clocked {
            if let Op::Write { memory, .. } = netlist[id].op
                && is_due(id)
                && is_enabled(id)
                && !(in_reset && netlist.uses_reset(&netlist[id]))
            {
                writes.push((
                    memory,
                    read(values, &netlist[id].operands[0]),
                    read(values, &netlist[id].operands[1]),
                ));
            }
        }
        let mut updates = Vec::with_capacity(self.clocked.len());
        for (id, inner) in self.clocked.iter_mut().filter(|(id, _)| is_due(*id)) {
            let first = || read(values, &netlist[*id].operands[0]);
            let next = match &netlist[*id].op {
                Op::Register { reset: Some(bits), .. } if in_reset => bits.clone(),
                Op::Register { .. } if is_enabled(*id) => first(),
                &Op::Read { memory, latency, .. } if is_enabled(*id) => {
                    let address = first();
                    let collides = netlist.memories[memory].style == MemoryStyle::Block
                        && writes.iter().any(|(written, at, _)| *written == memory && *at == address);
                    let stored = match collides {
                        true => random_bits(&mut self.random, inner.width()),
                        false => word(&self.memories[memory], &address, &mut self.random),
                    };
                    if latency == 1 { stored } else { std::mem::replace(inner, stored) }
                }
                _ => continue,
            };
            updates.push((*id, next));
        }
        updates.into_iter().for_each(|(id, next)| self.values[id.index()] = next);
        for (memory, address, data) in writes {
            if let Some(word) = self.memories[memory].get_mut(address.to_index()) {
                *word = data;
            }
        }
        self.is_settled = false;
    }
}

fn read(values: &[Bits], value: &Value) -> Bits {
    value.evaluate(|id| &values[id.index()])
}

fn word(words: &[Bits], address: &Bits, random: &mut Rng) -> Bits {
    words.get(address.to_index()).cloned().unwrap_or_else(|| random_bits(random, words[0].width()))
}
