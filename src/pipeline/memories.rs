//! Chooses what each RAM and large table in a body is built from, and forwards recent writes to reads.
//!
//! In a body, a read sees the writes of all earlier items. In the pipeline the last few of those are still
//! on their way to the RAM, so each read also looks at them through item delays.

use std::sync::Arc;

use super::loops::Loops;
use crate::ir::{Memory, MemoryStyle, Module, Node, NodeId, Op, Tag, Value, sort};
use crate::num::index_bits;
use crate::passes::{Builder, Folding, rewrite};
use crate::target::{Platform, ecp5};

/// A RAM of up to this many words is smaller in LUTs.
const DEEPEST_LUT_RAM: usize = 64;
/// A table takes a block RAM only if it would take more LUTs than this.
const LARGEST_LUT_TABLE: usize = 192;
const DEEPEST_BLOCK: usize = ecp5::RAM_SHAPES[5].0;

/// The body with its memories placed, and for each memory, how many items' writes are forwarded.
///
/// That is `slack` more than the least, which lets a write come that many items later. With `quick_loops`, what
/// is read on a loop stays in LUTs, since a block RAM's two registers may be more than the loop has room for.
pub fn place(
    body: &Module,
    platform: &Platform,
    interval: u32,
    slack: u32,
    quick_loops: bool,
) -> (Module, Vec<u32>) {
    let loops = Loops::of(body);
    let must_be_quick = |id: NodeId| quick_loops && loops.holds(id);
    let mut writes: Vec<Vec<NodeId>> = vec![Vec::new(); body.memories.len()];
    let mut is_quick = vec![false; body.memories.len()];
    for (id, node) in body.iter() {
        match node.op {
            Op::Write { memory, .. } => writes[memory].push(id),
            Op::Read { memory, .. } => is_quick[memory] |= must_be_quick(id),
            _ => {}
        }
    }
    let mut rams: Vec<Option<Ram>> = body.memories.iter().map(|_| None).collect();
    let mut forwarded = vec![0; body.memories.len()];
    let module = rewrite(body, Folding::Gates, |builder, id, translate| {
        let node = &body[id];
        let operands: Vec<Value> = node.operands.iter().map(translate).collect();
        let value = match &node.op {
            &(Op::Read { memory, .. } | Op::Write { memory, .. }) => {
                let ram = rams[memory].get_or_insert_with(|| {
                    let declared = &body.memories[memory];
                    let style = match declared.depth > DEEPEST_LUT_RAM && writes[memory].len() <= 1 {
                        true if platform.block_rams_keep_up() && !is_quick[memory] => MemoryStyle::Block,
                        // Left to choose, synthesis would take a block RAM, which is slower than was planned for.
                        true => MemoryStyle::Distributed,
                        false => MemoryStyle::Auto,
                    };
                    let mut ram = Ram::new(builder, &Memory { style, ..declared.clone() });
                    ram.forwarded = slack + u32::from(style == MemoryStyle::Block && interval == 1);
                    writes[memory].iter().for_each(|&write| ram.expect_write(builder, write, &body[write]));
                    ram
                });
                let value = match node.op {
                    Op::Read { .. } => ram.read(builder, &operands[0], &node.tag),
                    _ => ram.write(builder, id, operands, &node.tag),
                };
                forwarded.resize(builder.module.memories.len(), ram.forwarded);
                value
            }
            Op::Table(entries)
                if wants_block_ram(entries.len(), node.width, platform) && !must_be_quick(id) =>
            {
                let (name, contents) = (format!("{}_rom", node.tag.name()), Some(entries.clone()));
                let rom = Memory {
                    name,
                    width: node.width,
                    depth: entries.len(),
                    contents,
                    style: MemoryStyle::Block,
                };
                Ram::new(builder, &rom).read(builder, &operands[0], &node.tag)
            }
            op => builder.op(op.clone(), operands, node.width, &node.tag),
        };
        forwarded.resize(builder.module.memories.len(), 0);
        value
    });
    (sort(module).expect("forwarding goes through delays"), forwarded)
}

/// Whether [`place`] has anything to do.
pub fn any_to_place(body: &Module, platform: &Platform) -> bool {
    body.nodes.iter().any(|node| match &node.op {
        Op::Table(entries) => wants_block_ram(entries.len(), node.width, platform),
        op => matches!(op, Op::Read { .. }),
    })
}

fn wants_block_ram(entries: usize, width: u32, platform: &Platform) -> bool {
    entries > DEEPEST_LUT_RAM
        && entries / 16 * width as usize > LARGEST_LUT_TABLE
        && platform.block_rams_keep_up()
}

struct Ram {
    /// The memories that hold it, in order of address.
    banks: Vec<usize>,
    bank_bits: u32,
    latency: u32,
    forwarded: u32,
    /// For each write, wires that stand for its address, data and enable.
    writes: Vec<(NodeId, Vec<NodeId>)>,
}

impl Ram {
    fn new(builder: &mut Builder, memory: &Memory) -> Self {
        let (bank_depth, latency) = match memory.style {
            MemoryStyle::Block => (memory.depth.min(DEEPEST_BLOCK), 2),
            _ => (memory.depth, 0),
        };
        let bank = |first: usize| {
            let words = |all: &Arc<[_]>| all.iter().skip(first).take(bank_depth).cloned().collect();
            let contents = memory.contents.as_ref().map(words);
            builder.module.memories.push(Memory { depth: bank_depth, contents, ..memory.clone() });
            builder.module.memories.len() - 1
        };
        let banks = (0..memory.depth).step_by(bank_depth).map(bank).collect();
        Self { banks, bank_bits: index_bits(bank_depth).max(1), latency, forwarded: 0, writes: Vec::new() }
    }

    /// Makes wires for a write's operands, which a read may need before they exist.
    fn expect_write(&mut self, builder: &mut Builder, id: NodeId, write: &Node) {
        let wires = write.operands.iter().map(|operand| builder.declare_wire(operand.width(), &write.tag));
        self.writes.push((id, wires.collect()));
    }

    fn read(&self, builder: &mut Builder, address: &Value, tag: &Tag) -> Value {
        let is_plain = self.banks.len() == 1 && (self.forwarded == 0 || self.writes.is_empty());
        let stored_tag = if is_plain { tag.clone() } else { tag.part("stored") };
        let read = |&memory: &usize| {
            let (op, width) = (
                Op::Read { memory, domain: 0, latency: self.latency },
                builder.module.memories[memory].width,
            );
            builder.op(op, vec![address.slice(0, self.bank_bits), Value::one()], width, &stored_tag)
        };
        let words = self.banks.iter().map(read).collect();
        let mut word = builder.select(&address.from_bit(self.bank_bits), words, &stored_tag);
        for age in (1..=self.forwarded).rev() {
            for (_, wires) in &self.writes {
                let mut earlier = |index: usize, name: &str| {
                    let wire = builder.module.value(wires[index]);
                    builder.op(
                        Op::Delay(age),
                        vec![wire.clone()],
                        wire.width(),
                        &tag.part(format_args!("{name}_z{age}")),
                    )
                };
                let (written_at, written, was_written) =
                    (earlier(0, "address"), earlier(1, "data"), earlier(2, "wrote"));
                let same = builder.equal(&written_at, address, &tag.part(format_args!("same{age}")));
                let hit = builder.word(Op::And, &same, &was_written, &tag.part(format_args!("hit{age}")));
                word = builder.mux(&hit, &written, &word, &tag.part(format_args!("forward{age}")));
            }
        }
        word
    }

    fn write(&self, builder: &mut Builder, id: NodeId, operands: Vec<Value>, tag: &Tag) -> Value {
        let (address, bank_address) =
            (operands[0].slice(0, self.bank_bits), operands[0].from_bit(self.bank_bits));
        for (bank, &memory) in self.banks.iter().enumerate() {
            let chosen =
                builder.equal(&bank_address, &Value::number(bank_address.width(), bank), &tag.part("bank"));
            let enable = builder.word(Op::And, &operands[2], &chosen, &tag.part("enable"));
            builder.op(
                Op::Write { memory, domain: 0 },
                vec![address.clone(), operands[1].clone(), enable],
                0,
                tag,
            );
        }
        for (&wire, operand) in
            self.writes.iter().filter(|(write, _)| *write == id).flat_map(|(_, wires)| wires).zip(operands)
        {
            builder.module[wire].operands = vec![operand];
        }
        Value::default()
    }
}
