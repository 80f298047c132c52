//! Builds the registers that a schedule calls for.
//!
//! The pipeline never stops. A valid bit travels with each item, and item delays and writes act only when
//! their stage's bit is set, so gaps change nothing.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::options::Options;
use super::readers::Span;
use super::schedule::{Schedule, latency};
use crate::ir::{Label, Module, NodeId, Op, Tag, Value};
use crate::num::{Bits, index_bits};
use crate::passes::{Builder, Folding};

/// The cycle-exact module for a scheduled body. Its last input and output are any valid bits.
pub fn insert_registers(
    body: &Module,
    spans: &[SmallVec<[Span; 1]>],
    schedule: &Schedule,
    options: &Options,
) -> Module {
    let mut module = body.emptied();
    module.inputs.iter_mut().for_each(|port| port.name.insert_str(0, "in_"));
    module.about.push(format!(
        "A pipeline of {} stages that never stops. A net that ends in _sN belongs to the item in stage N.",
        schedule.latency
    ));
    if body.nodes.iter().any(|node| matches!(node.op, Op::Delay(_))) {
        let delays = "A register that loads only when its stage is valid holds an earlier item's value: x_z3 is x from \
                      three items before. A stage later it holds that stage's own value, and serves as its register.";
        module.about.push(delays.into());
    }
    let mut stager = Stager {
        body,
        schedule,
        options,
        builder: Builder::new(module, Folding::Words),
        valids: Vec::new(),
        copies: vec![SmallVec::new(); body.nodes.len()],
        lines: FxHashMap::default(),
        aliases: body.aliases.iter().map(|(name, value)| (value, &**name)).collect(),
        read_ahead: FxHashMap::default(),
    };
    if !options.is_operator {
        stager.make_valid_bits();
    }
    stager.declare_delays();
    for (id, _) in body.iter() {
        stager.place(id);
        stager.carry_forward(id, &spans[id.index()]);
    }
    stager.connect_delays();
    for output in &body.outputs {
        let value = stager.fetch(&output.value, schedule.latency);
        stager.builder.module.add_output(&output.name, value);
    }
    let mut module = stager.builder.module;
    if let Some(valid) = stager.valids.get(schedule.latency as usize) {
        module.add_output("out_valid", valid.clone());
    }
    module
}

struct Stager<'a> {
    body: &'a Module,
    schedule: &'a Schedule,
    options: &'a Options,
    builder: Builder,
    valids: Vec<Value>,
    /// Each node's value in each stage from the one where it is ready. Bits that are done with are zero.
    copies: Vec<SmallVec<[Value; 2]>>,
    /// Each item delay's registers, newest first.
    lines: FxHashMap<NodeId, Vec<Value>>,
    aliases: FxHashMap<&'a Value, &'a str>,
    read_ahead: FxHashMap<(NodeId, u32), Value>,
}

/// What takes some of a node's bits on to the next stage.
#[derive(Clone, Copy, PartialEq)]
enum Carrier {
    Register,
    /// An item delay, and their position in it.
    Delay(NodeId, u32),
    /// They have no readers left.
    Nothing,
}

/// `tag`, for a net that holds its value in stage `holds` and is made from stage `reads`.
fn staged(tag: &Tag, holds: u32, reads: u32) -> Tag {
    let label = Label { text: format!("{}_s{holds}", tag.name()).into(), given: tag.is_named_by_author() };
    Tag { label: Some(label), stage: Some(reads), ..tag.clone() }
}

impl Stager<'_> {
    fn stage(&self, id: NodeId) -> u32 {
        self.schedule.stages[id.index()]
    }

    fn ready(&self, id: NodeId) -> u32 {
        self.schedule.ready[id.index()]
    }

    fn make_valid_bits(&mut self) {
        let origin = self.options.origin;
        let last = self.schedule.stages.iter().copied().fold(self.schedule.latency, u32::max);
        self.valids.push(self.builder.module.add_input("in_valid", 1, 0, origin));
        for stage in 0..last {
            let tag = Tag::at(origin).renamed(format!("valid_s{}", stage + 1));
            let valid = self.builder.register(
                self.valids[stage as usize].clone(),
                Value::one(),
                Some(Bits::zero(1)),
                tag,
            );
            self.valids.push(valid);
        }
    }

    fn declare_delays(&mut self) {
        for (id, node) in self.body.iter() {
            let Op::Delay(items) = node.op else { continue };
            let stage = self.stage(id);
            let register = |age| {
                let tag = if age == items {
                    node.tag.clone()
                } else {
                    Tag { first_bit: node.tag.first_bit, ..node.tag.part(age) }
                };
                self.builder.declare_register(
                    node.width,
                    Some(Bits::zero(node.width)),
                    staged(&tag, stage, stage),
                )
            };
            self.lines.insert(id, (1..=items).map(register).collect());
        }
    }

    fn connect_delays(&mut self) {
        for (id, node) in self.body.iter().filter(|(_, node)| matches!(node.op, Op::Delay(_))) {
            let mut next = self.fetch(&node.operands[0], self.stage(id));
            for register in &self.lines[&id] {
                let valid = self.valids[self.stage(id) as usize].clone();
                self.builder.drive(register, next, valid);
                next = register.clone();
            }
        }
    }

    fn place(&mut self, id: NodeId) {
        let (node, stage) = (&self.body[id], self.stage(id));
        let value = if let Some(line) = self.lines.get(&id) {
            line[line.len() - 1].clone()
        } else {
            let mut operands: Vec<Value> =
                node.operands.iter().map(|operand| self.fetch(operand, stage)).collect();
            if let Op::Write { .. } = node.op {
                let tag = staged(&node.tag.part("now"), stage, stage);
                operands[2] = self.builder.word(Op::And, &operands[2], &self.valids[stage as usize], &tag);
            }
            let tag = staged(&node.tag, self.ready(id), stage);
            let mut op = node.op.clone();
            if let Op::Instance(instance) = &mut op
                && let Some(slower) = instance.module.one_cycle_later.clone()
                && self.ready(id) > stage + latency(&node.op)
            {
                instance.module = slower;
            }
            Value::of(self.builder.module.push(op, operands, node.width, tag), node.width)
        };
        self.copies[id.index()].push(value);
    }

    /// Registers each bit of a node for as long as something has yet to read it.
    fn carry_forward(&mut self, id: NodeId, spans: &[Span]) {
        let schedule = self.schedule;
        let read_in =
            |reader: &Option<NodeId>| reader.map_or(schedule.latency, |id| schedule.stages[id.index()]);
        let lasts: SmallVec<[u32; 4]> =
            spans.iter().map(|span| span.readers.iter().map(read_in).max().unwrap_or(0)).collect();
        for stage in self.ready(id)..lasts.iter().copied().max().unwrap_or(0) {
            let mut runs: SmallVec<[(Range<u32>, Carrier); 4]> = SmallVec::new();
            for (span, &last) in spans.iter().zip(&lasts) {
                let carrier = match span.keeper {
                    Some((delay, position)) if self.stage(delay) == stage => Carrier::Delay(delay, position),
                    _ if last > stage => Carrier::Register,
                    _ => Carrier::Nothing,
                };
                match (runs.last_mut(), carrier) {
                    (Some((bits, Carrier::Register)), Carrier::Register) => bits.end = span.bits.end,
                    _ => runs.push((span.bits.clone(), carrier)),
                }
            }
            let is_split = runs.iter().filter(|(_, carrier)| *carrier == Carrier::Register).count() > 1;
            let mut copy = Value::default();
            for (bits, carrier) in runs {
                copy.append(&match carrier {
                    Carrier::Register => self.register_bits(id, bits, stage, is_split),
                    Carrier::Delay(delay, position) => self.borrow_bits(id, bits, delay, position),
                    Carrier::Nothing => Value::zero(bits.end - bits.start),
                });
            }
            self.copies[id.index()].push(copy);
        }
    }

    /// A register that takes some of a node's bits out of `stage`.
    fn register_bits(&mut self, id: NodeId, bits: Range<u32>, stage: u32, is_split: bool) -> Value {
        let (node, width) = (&self.body[id], bits.end - bits.start);
        let first_bit = node.tag.first_bit + bits.start;
        let tag = match self.aliases.get(&self.body.value(id).slice(bits.start, width)) {
            Some(&alias) => node.tag.renamed(alias),
            None if is_split => Tag { first_bit, ..node.tag.part(format_args!("from{first_bit}")) },
            None => Tag { first_bit, ..node.tag.clone() },
        };
        let next = self.copies[id.index()][(stage - self.ready(id)) as usize].slice(bits.start, width);
        // The register carries the author's name on, so the logic need not be a net of its own.
        let module = &mut self.builder.module;
        if let Some(label) = module.whole_node(&next).and_then(|source| module[source].tag.label.as_mut()) {
            label.given = false;
        }
        self.builder.register(next, Value::one(), None, staged(&tag, stage + 1, stage))
    }

    /// Some of a node's bits, from the first register of a delay that has just taken them.
    fn borrow_bits(&mut self, id: NodeId, bits: Range<u32>, delay: NodeId, position: u32) -> Value {
        let (node, width, stage) = (&self.body[id], bits.end - bits.start, self.stage(delay) + 1);
        let kept = self.lines[&delay][0].slice(position, width);
        if width < node.width {
            return kept;
        }
        let name = self.aliases.get(&self.body.value(id)).copied().unwrap_or(node.tag.name());
        let tag = Tag { label: Some(Label::given(name)), ..node.tag.clone() };
        Value::of(self.builder.module.push(Op::Wire, vec![kept], width, staged(&tag, stage, stage)), width)
    }

    /// A value of the body, as the item in `stage` sees it.
    fn fetch(&mut self, value: &Value, stage: u32) -> Value {
        for (source, _) in value.sources() {
            let is_early = stage + self.options.interval <= self.ready(source);
            if is_early && !self.read_ahead.contains_key(&(source, stage)) {
                let tap = self.tap_ahead(source, stage);
                self.read_ahead.insert((source, stage), tap);
            }
        }
        if !self.aliases.is_empty() {
            self.name_parts(value, stage);
        }
        self.in_stage(value, stage)
    }

    fn in_stage(&self, value: &Value, stage: u32) -> Value {
        value.substitute(|source| match stage.checked_sub(self.ready(source)) {
            Some(later) => &self.copies[source.index()][later as usize],
            None => self.read_ahead.get(&(source, stage)).unwrap_or(&self.copies[source.index()][0]),
        })
    }

    /// Carries the author's names for a value and its parts into `stage`, where they have no net of their own.
    fn name_parts(&mut self, value: &Value, stage: u32) {
        let chunks = value.chunks().iter().map(|&chunk| Value::from(chunk));
        for part in chunks.chain([value.clone(), value.unextended().0]) {
            let Some(name) = self.aliases.get(&part) else { continue };
            let bits = self.in_stage(&part, stage);
            if self.builder.module.whole_node(&bits).is_none() {
                self.builder.module.aliases.push((format!("{name}_s{stage}").into(), bits));
            }
        }
    }

    /// A delay's result for an item that is some stages short of it. Each item in between has yet to enter the
    /// delay, so the right value is that much nearer its head.
    fn tap_ahead(&mut self, delay: NodeId, stage: u32) -> Value {
        let (tag, written) = (&self.body[delay].tag, self.stage(delay));
        let most = ((written - stage) / self.options.interval) as usize;
        let [entering, leaving] = [stage, written].map(|stage| self.valids[stage as usize].clone());
        let between = if written == stage + 1 {
            leaving
        } else {
            let (width, tag) = (index_bits(most + 1), |name| staged(&tag.part(name), stage, stage));
            let count = self.builder.declare_register(width, Some(Bits::zero(width)), tag("pending"));
            let more =
                self.builder.word(Op::Add, &count, &entering.resize(width, false), &tag("pending_more"));
            let next = self.builder.word(Op::Sub, &more, &leaving.resize(width, false), &tag("pending_next"));
            self.builder.drive(&count, next, Value::one());
            count
        };
        let options = self.lines[&delay].iter().rev().take(most + 1).cloned().collect();
        self.builder.select(&between, options, &staged(tag, stage, stage))
    }
}
