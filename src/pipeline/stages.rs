//! Builds the registers that a schedule calls for.
//!
//! The pipeline never stops. A valid bit travels with each item, and item delays and writes act only when
//! their stage's bit is set, so gaps change nothing.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::options::Options;
use super::readers::Span;
use super::schedule::{Schedule, latency};
use crate::ir::{Label, Module, NodeId, Op, Tag, Value};
use crate::num::{Bits, index_bits};
use crate::passes::{Builder, Folding};

/// The cycle-exact module for a scheduled body. Its last input and its last output are the valid bits.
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
    stager.make_valid_bits();
    stager.declare_delays();
    for (id, _) in body.iter() {
        stager.place(id);
        stager.carry_forward(id, &spans[id.index()]);
    }
    stager.connect_delays();
    for output in &body.outputs {
        let value = stager.fetch(&output.value, schedule.latency);
        stager.builder.module.add_output(&format!("out_{}", output.name), value);
    }
    let mut module = stager.builder.module;
    module.add_output("out_valid", stager.valids[schedule.latency as usize].clone());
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
        self.stage(id) + latency(&self.body[id].op)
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
                self.builder.drive(register, std::mem::replace(&mut next, register.clone()), valid);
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
            Value::of(self.builder.module.push(node.op.clone(), operands, node.width, tag), node.width)
        };
        self.copies[id.index()].push(value);
    }

    /// Registers each bit of a node for as long as something has yet to read it.
    fn carry_forward(&mut self, id: NodeId, spans: &[Span]) {
        let (node, ready) = (&self.body[id], self.ready(id));
        let read_in =
            |reader: &Option<NodeId>| reader.map_or(self.schedule.latency, |reader| self.stage(reader));
        let lasts: SmallVec<[u32; 4]> =
            spans.iter().map(|span| span.readers.iter().map(read_in).max().unwrap_or(0)).collect();
        for stage in ready..lasts.iter().copied().max().unwrap_or(0) {
            let keeper =
                |span: &Span| span.keeper.filter(|&(delay, _)| self.schedule.stages[delay.index()] == stage);
            let needs =
                spans.iter().zip(&lasts).map(|(span, &last)| (span, last > stage && keeper(span).is_none()));
            let needs: SmallVec<[_; 4]> = needs.collect();
            let runs = || needs.chunk_by(|a, b| a.1 && b.1);
            let registers = runs().filter(|run| run[0].1).count();
            let mut copy = Value::default();
            for run in runs() {
                let (low, width) = (run[0].0.bits.start, run[run.len() - 1].0.bits.end - run[0].0.bits.start);
                copy.append(&match (run[0].1, keeper(run[0].0)) {
                    (true, _) => {
                        let first_bit = node.tag.first_bit + low;
                        let tag = match self.aliases.get(&Value::of(id, node.width).slice(low, width)) {
                            Some(&alias) => node.tag.renamed(alias),
                            None if registers > 1 => {
                                Tag { first_bit, ..node.tag.part(format_args!("from{first_bit}")) }
                            }
                            None => Tag { first_bit, ..node.tag.clone() },
                        };
                        let next = self.copies[id.index()][(stage - ready) as usize].slice(low, width);
                        // The register carries the author's name on, so the logic need not be a net of its own.
                        if let Some(label) = self
                            .builder
                            .module
                            .whole_node(&next)
                            .and_then(|source| self.builder.module[source].tag.label.as_mut())
                        {
                            label.given = false;
                        }
                        self.builder.register(next, Value::one(), None, staged(&tag, stage + 1, stage))
                    }
                    (false, Some((delay, position))) if width == node.width => {
                        let tag = Tag { label: Some(Label::given(node.tag.name())), ..node.tag.clone() };
                        let kept = vec![self.lines[&delay][0].slice(position, width)];
                        Value::of(
                            self.builder.module.push(
                                Op::Wire,
                                kept,
                                width,
                                staged(&tag, stage + 1, stage + 1),
                            ),
                            width,
                        )
                    }
                    (false, Some((delay, position))) => self.lines[&delay][0].slice(position, width),
                    (false, None) => Value::zero(width),
                });
            }
            self.copies[id.index()].push(copy);
        }
    }

    /// A value of the body, as the item in `stage` sees it.
    fn fetch(&mut self, value: &Value, stage: u32) -> Value {
        for (source, _) in value.sources() {
            if stage + self.options.interval <= self.ready(source)
                && !self.read_ahead.contains_key(&(source, stage))
            {
                let tap = self.tap_ahead(source, stage);
                self.read_ahead.insert((source, stage), tap);
            }
        }
        let in_stage = |value: &Value| {
            value.substitute(|source| match stage.checked_sub(self.ready(source)) {
                Some(later) => &self.copies[source.index()][later as usize],
                None => self.read_ahead.get(&(source, stage)).unwrap_or(&self.copies[source.index()][0]),
            })
        };
        let fetched = in_stage(value);
        if !self.aliases.is_empty() {
            let parts = value
                .chunks()
                .iter()
                .map(|&chunk| Value::from(chunk))
                .chain([value.clone(), value.unextended().0]);
            let named = parts.filter_map(|part| {
                Some((format!("{}_s{stage}", self.aliases.get(&part)?).into(), in_stage(&part)))
            });
            let named: Vec<_> =
                named.filter(|(_, part)| self.builder.module.whole_node(part).is_none()).collect();
            for alias in named {
                if !self.builder.module.aliases.contains(&alias) {
                    self.builder.module.aliases.push(alias);
                }
            }
        }
        fetched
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
