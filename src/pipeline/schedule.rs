//! Gives each node a stage, so that every path meets the clock and the fewest bits are registered.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::loops::Loops;
use super::readers::Span;
use super::solver::Problem;
use super::timing::{self, NodeTiming};
use crate::ir::{MemoryStyle, Module, Node, NodeId, Op};
use crate::num::index_bits;
use crate::target::Delays;

/// What a stage of latency is worth, in register bits: its valid bit, and a little for its own sake.
const LATENCY_WEIGHT: u32 = 2;

pub struct Rules {
    /// The time that a stage has for logic.
    pub logic_ns: f64,
    /// The stage in which logic may start: 1 if the inputs are to be registered first.
    pub first_stage: u32,
    /// The fewest cycles from one item to the next.
    pub interval: u32,
    /// How many items that have not reached it yet a delay in a loop may be read ahead of.
    pub lookahead: u32,
    /// For each memory, how many items' writes are forwarded to its reads.
    pub forwarded: Vec<u32>,
}

pub struct Schedule {
    /// The stage in which each node's operands are read.
    pub stages: Vec<u32>,
    /// The stage in which each node's result is ready.
    pub ready: Vec<u32>,
    pub latency: u32,
}

/// Nodes that no schedule can fit to the clock.
pub enum TooSlow {
    Node(NodeId),
    /// Some of the nodes on a loop, in order.
    Loop(Vec<NodeId>),
}

/// The stages from a node's operands to its result.
pub fn latency(op: &Op) -> u32 {
    match op {
        Op::Read { latency, .. } => *latency,
        Op::Instance(instance) => instance.module.block.map_or(0, |block| block.latency),
        _ => 0,
    }
}

pub fn schedule(
    module: &Module,
    spans: &[SmallVec<[Span; 1]>],
    delays: &Delays,
    rules: &Rules,
) -> Result<Schedule, TooSlow> {
    let budget = rules.logic_ns;
    if let Some((id, _)) = module.iter().find(|(_, node)| timing::unloaded_ns(module, node, delays) > budget)
    {
        return Err(TooSlow::Node(id));
    }
    let loops = Loops::of(module);
    let unseen = |id: NodeId| match module[id].op {
        Op::Delay(items) if loops.holds(id) => Some(rules.lookahead.min(items - 1)),
        _ => None,
    };
    let mut timings = timing::analyze(module, delays);
    for ((id, _), timing) in module.iter().zip(&mut timings) {
        // No register can relieve a node whose operands are too heavily loaded, so it has a stage to itself.
        timing.own = timing.own.min(budget - timing.ripple - 1e-9);
        // Reading ahead of a delay puts a multiplexer after its registers.
        for &(source, ns) in &timing.from {
            let levels = unseen(source).map_or(0, |items| index_bits(items as usize + 1));
            if levels > 0 {
                timing.own = timing
                    .own
                    .max(ns + delays.lut * f64::from(levels) + delays.loading(module[source].width));
            }
        }
        if timing.own + timing.ripple > budget {
            return Err(TooSlow::Node(id));
        }
    }

    let mut constraints = Constraints::new(module, rules);
    constraints.keep_order(|id| unseen(id).map_or(0, |items| (items + 1) * rules.interval - 1));
    constraints.order_memories();
    constraints.meet_clock(&timings, budget);
    constraints.charge_registers(spans);
    let Constraints { problem, results, end, .. } = constraints;
    let node = |variable: u32| Some(NodeId(variable - 1)).filter(|id| id.index() < module.nodes.len());
    let values =
        problem.solve().map_err(|cycle| TooSlow::Loop(cycle.into_iter().filter_map(node).collect()))?;
    let stage = |variable: u32| (values[variable as usize] - values[START as usize]) as u32;
    Ok(Schedule {
        stages: module.iter().map(|(id, _)| stage(variable(module, id))).collect(),
        ready: module
            .nodes
            .iter()
            .zip(results)
            .map(|(node, result)| stage(result) + latency(&node.op))
            .collect(),
        latency: stage(end),
    })
}

/// The variable for stage 0, in which the inputs arrive.
const START: u32 = 0;

fn variable(module: &Module, id: NodeId) -> u32 {
    if matches!(module[id].op, Op::Input(_)) { START } else { id.0 + 1 }
}

struct Constraints<'a> {
    module: &'a Module,
    rules: &'a Rules,
    problem: Problem,
    /// For each node, the variable that its result follows. That is its own, unless it can take a cycle longer.
    results: Vec<u32>,
    /// The variable for the stage of the outputs.
    end: u32,
}

impl<'a> Constraints<'a> {
    fn new(module: &'a Module, rules: &'a Rules) -> Self {
        let mut problem = Problem::with_variables(module.nodes.len() + 1);
        let end = problem.add_variable();
        problem.require(START, end, 1);
        problem.charge(START, end, LATENCY_WEIGHT);
        let result = |(id, node): (NodeId, &Node)| match &node.op {
            Op::Instance(instance) if instance.module.one_cycle_later.is_some() => {
                let result = problem.add_variable();
                problem.require(variable(module, id), result, 0);
                problem.require(result, variable(module, id), -1);
                result
            }
            _ => variable(module, id),
        };
        Self { module, rules, results: module.iter().map(result).collect(), problem, end }
    }

    /// Requires `reader` to be at least `gap` stages after `source`'s result.
    fn after(&mut self, source: NodeId, reader: u32, gap: i32) {
        self.problem.require(
            self.results[source.index()],
            reader,
            latency(&self.module[source].op) as i32 + gap,
        );
    }

    /// Results come before their readers, except that a delay may be read `lead` stages before it is written.
    fn keep_order(&mut self, lead: impl Fn(NodeId) -> u32) {
        let module = self.module;
        for (id, node) in module.iter().filter(|(_, node)| !matches!(node.op, Op::Input(_))) {
            let mut follows_logic = false;
            for (source, _) in node.sources() {
                let from = &module[source].op;
                let needs_register =
                    node.op.is_operator() && !from.is_operator() && !matches!(from, Op::Input(_));
                let gap = if needs_register { 1 } else { -(lead(source) as i32) };
                self.after(source, variable(module, id), gap);
                follows_logic |= source < id && lead(source) == 0 && variable(module, source) != START;
            }
            if !follows_logic {
                self.problem.require(START, variable(module, id), self.rules.first_stage as i32);
            }
        }
        for (source, _) in module.outputs.iter().flat_map(|output| output.value.sources()) {
            self.after(source, self.end, 1);
        }
    }

    /// A read must see no write of its own item or a later one, and each earlier one that is not forwarded.
    fn order_memories(&mut self) {
        let module = self.module;
        let mut first_writes = vec![None; module.memories.len()];
        for (id, node) in module.iter() {
            if let Op::Write { memory, .. } = node.op {
                let (write, first) =
                    (variable(module, id), *first_writes[memory].get_or_insert(variable(module, id)));
                self.problem.require(first, write, 0);
                self.problem.require(write, first, 0);
            }
        }
        for (id, node) in module.iter() {
            let Op::Read { memory, .. } = node.op else { continue };
            let Some(write) = first_writes[memory] else { continue };
            let least = i32::from(module.memories[memory].style == MemoryStyle::Block);
            let most = (self.rules.forwarded[memory] + 1) * self.rules.interval - 1;
            self.problem.require(variable(module, id), write, least);
            self.problem.require(write, variable(module, id), -(most as i32));
        }
    }

    /// Puts a register on each path that is longer than `budget`.
    fn meet_clock(&mut self, timings: &[NodeTiming], budget: f64) {
        let module = self.module;
        let mut onward: Vec<SmallVec<[(NodeId, f64); 2]>> = vec![SmallVec::new(); timings.len()];
        for (id, _) in module.iter() {
            timings[id.index()].from.iter().for_each(|&(source, ns)| onward[source.index()].push((id, ns)));
        }
        // The longest way from each node's time to a register, were none added. It prunes the search.
        let mut longest = vec![0.0; timings.len()];
        let remaining = |id: NodeId, longest: &[f64]| {
            if timings[id.index()].launch.is_some() { 0.0 } else { longest[id.index()] }
        };
        for (id, _) in module.iter().rev() {
            let ways = onward[id.index()].iter().map(|&(reader, ns)| ns + remaining(reader, &longest));
            longest[id.index()] = ways.fold(timings[id.index()].ripple, f64::max);
        }

        let mut frontier: BTreeMap<NodeId, f64> = BTreeMap::new();
        for (first, node) in module.iter() {
            // An ordinary register starts the same paths as a pipeline register before its readers would.
            if matches!(node.op, Op::Input(_) | Op::Delay(_)) {
                continue;
            }
            let timing = &timings[first.index()];
            let mut current = Some((first, timing.launch.unwrap_or(timing.own)));
            while let Some((id, time)) = current.take() {
                for &(reader, ns) in &onward[id.index()] {
                    if time + ns + remaining(reader, &longest) > budget {
                        let known = frontier.entry(reader).or_insert(f64::MIN);
                        *known = known.max(time + ns);
                    }
                }
                while let Some((reader, time)) = frontier.pop_first() {
                    if time + timings[reader.index()].ripple <= budget {
                        current = Some((reader, time));
                        break;
                    }
                    self.after(first, variable(module, reader), 1);
                }
            }
        }
    }

    /// Each span costs its width for each stage from its result to its last reader.
    fn charge_registers(&mut self, spans: &[SmallVec<[Span; 1]>]) {
        let module = self.module;
        for (id, _) in module.iter() {
            for span in spans[id.index()].iter().filter(|span| !span.readers.is_empty()) {
                let end = self.end;
                let reader = |reader: Option<NodeId>| reader.map_or(end, |reader| variable(module, reader));
                let last = match span.readers[..] {
                    [only] if !matches!(module[id].op, Op::Delay(_)) => reader(only),
                    _ => {
                        let last = self.problem.add_variable();
                        self.after(id, last, 0);
                        for &other in &span.readers {
                            let spared = span.keeper.is_some_and(|(keeper, _)| other != Some(keeper));
                            self.problem.require(reader(other), last, -i32::from(spared));
                        }
                        last
                    }
                };
                self.problem.charge(self.results[id.index()], last, span.bits.len() as u32);
            }
        }
    }
}
