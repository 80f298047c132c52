//! Runs the pipeliner's steps, tries harder where a loop does not fit, and explains a clock that cannot be met.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::loops::Loops;
use super::options::Options;
use super::schedule::{Rules, Schedule, TooSlow, schedule};
use super::{
    Area, barriers, block_rams, carry_cells, delays, luts, memories, readers, shift_registers, split, stages,
    sums, timing,
};
use crate::error::{Error, Place, Result};
use crate::ir::{Module, NodeId, Op};
use crate::passes::{Folding, finalize_names, narrow};
use crate::target::Platform;

pub struct Pipeline {
    pub module: Module,
    pub latency: u32,
    /// It has products in logic only because the clock is too fast for multiplier blocks.
    pub outran_multipliers: bool,
}

/// What may be spent to fit a loop into its stages.
#[derive(Clone, Copy)]
struct Remedies {
    /// Items' writes to forward, beyond the least.
    forwarded: u32,
    /// Items by which a delay may be read ahead.
    lookahead: u32,
    multipliers_unregistered: bool,
    memories_unregistered: bool,
    adder_bits: u32,
}

struct Plan {
    body: Module,
    spans: Vec<smallvec::SmallVec<[readers::Span; 1]>>,
    schedule: Schedule,
}

/// Pipelines a body, whose nodes are sorted and named.
pub fn compile(body: &Module, options: &Options) -> Result<Pipeline> {
    let body = narrow(body, Folding::Gates);
    let platform = &options.platform;
    let plan = plan(&body, options).map_err(|failure| explain(&body, options, failure))?;
    let module = stages::insert_registers(&plan.body, &plan.spans, &plan.schedule, options);
    let mut module = shift_registers::move_into_ram(module, platform);
    if platform.target.has_primitives() {
        module =
            barriers::insert(carry_cells::instantiate(block_rams::map_block_rams(module, platform.target)));
    }
    finalize_names(&mut module);
    let has_products = body.nodes.iter().any(|node| node.op == Op::Mul);
    let outran_multipliers = has_products && platform.max_dsps > 0 && !platform.multipliers_keep_up();
    Ok(Pipeline { module, latency: plan.schedule.latency, outran_multipliers })
}

/// The first plan that fits, or what was too slow in the plainest one.
fn plan(body: &Module, options: &Options) -> Result<Plan, Option<Box<(Module, TooSlow)>>> {
    if options.platform.mhz > options.platform.target.clock_limits().fabric {
        return Err(None);
    }
    let mut first_failure = None;
    for remedies in remedies(body) {
        match attempt(body, options, remedies) {
            Ok(plan) => return Ok(plan),
            Err(failure) => first_failure.get_or_insert(failure),
        };
    }
    Err(first_failure)
}

/// The combinations of remedies that could help this body's loops, cheapest first.
fn remedies(body: &Module) -> Vec<Remedies> {
    let loops = Loops::of(body);
    let looping = || body.iter().filter(|&(id, _)| loops.holds(id)).map(|(_, node)| node);
    // A write must follow all its RAM's reads closely, whether or not it is on a loop with them.
    let has_ram = body.nodes.iter().any(|node| matches!(node.op, Op::Read { .. }));
    let has_memory = looping().any(|node| matches!(node.op, Op::Read { .. } | Op::Table(_)));
    let has_product = looping().any(|node| node.op == Op::Mul);
    let delayed: u32 = looping().map(|node| if let Op::Delay(items) = node.op { items } else { 0 }).sum();
    let widest = looping().filter(|node| matches!(node.op, Op::Add | Op::Sub)).map(|node| node.width).max();
    let mut all = Vec::new();
    for multipliers_unregistered in [false, true].into_iter().take(1 + usize::from(has_product)) {
        for reach in [0, 1, 2, 3, 4, 7, 15]
            .into_iter()
            .filter(|&reach| reach == 0 || has_ram || reach / 2 + 1 < delayed)
        {
            let lookaheads = if has_ram && reach > 0 { vec![0, reach] } else { vec![reach] };
            for lookahead in lookaheads {
                let widths =
                    [u32::MAX].into_iter().chain([24, 12].into_iter().filter(|&bits| Some(bits) < widest));
                all.extend(widths.map(|adder_bits| Remedies {
                    forwarded: reach,
                    lookahead,
                    multipliers_unregistered,
                    memories_unregistered: false,
                    adder_bits,
                }));
            }
        }
    }
    if has_memory {
        all.extend(
            all.clone().into_iter().map(|remedies| Remedies { memories_unregistered: true, ..remedies }),
        );
    }
    all
}

fn attempt(body: &Module, options: &Options, remedies: Remedies) -> Result<Plan, Box<(Module, TooSlow)>> {
    let Options { platform, interval, .. } = options;
    let placed = memories::any_to_place(body, platform).then(|| {
        memories::place(body, platform, *interval, remedies.forwarded, remedies.memories_unregistered)
    });
    let (body, forwarded) = placed.as_ref().map_or((body, &[][..]), |(body, forwarded)| (body, forwarded));
    let body = delays::share_lines(body, remedies.lookahead > 0);
    let mut body = sums::rebuild(&body, platform, remedies.multipliers_unregistered);
    luts::decide(&mut body, platform.target.has_primitives());
    // Shared operators are for large designs, whose size no one body shows.
    let is_shared = options.is_operator || body.nodes.iter().any(|node| node.op.is_operator());
    let area = if is_shared {
        Area { luts: u32::MAX, multipliers: u32::MAX, ..Area::default() }
    } else {
        Area::of(&body)
    };
    let table = &area.delays(platform.target.delays());
    // Cutting adders finer than this would only make a large design larger, and its wires longer still.
    let logic_ns = (1000.0 / platform.mhz - table.register)
        .max(platform.logic_ns().min(table.carry_start + 24.0 * table.carry_bit));
    let body = split::split(&body, table, logic_ns, remedies.adder_bits);
    let mut body = narrow(&delays::follow_splits(&body).unwrap_or(body), Folding::Bits);
    // Narrowing can take an adder off its carry chain, and so make it slower.
    if body
        .nodes
        .iter()
        .any(|node| luts::is_logic(node) && timing::unloaded_ns(&body, node, table) > logic_ns)
    {
        body = narrow(&split::split(&body, table, logic_ns, remedies.adder_bits), Folding::Bits);
    }
    finalize_names(&mut body);
    luts::decide(&mut body, platform.target.has_primitives());

    let first_stage = u32::from(!options.inputs_are_registered);
    let rules = Rules {
        logic_ns,
        first_stage,
        interval: *interval,
        lookahead: remedies.lookahead,
        forwarded: forwarded.into(),
    };
    let spans = readers::spans(&body);
    match schedule(&body, &spans, table, &rules) {
        Ok(schedule) => Ok(Plan { body, spans, schedule }),
        Err(too_slow) => Err(Box::new((body, too_slow))),
    }
}

fn explain(body: &Module, options: &Options, failure: Option<Box<(Module, TooSlow)>>) -> Error {
    let Platform { target, mhz, .. } = options.platform;
    let error = Error::new(format!("`{}` cannot run at {mhz} MHz on {target}", body.name));
    let describe = |module: &Module, id: NodeId| {
        format!("`{}` at {}", module[id].tag.name(), Place::from(module[id].tag.origin))
    };
    let error = match failure.as_deref() {
        None => error
            .note(format!("the device's flip-flops go no faster than {} MHz", target.clock_limits().fabric)),
        Some((module, TooSlow::Node(id))) => {
            let ns = timing::unloaded_ns(module, &module[*id], target.delays()) + target.delays().register;
            let (node, cycle) = (describe(module, *id), 1000.0 / mhz);
            error.note(format!("{node} cannot be split, and takes {ns:.2} ns of a {cycle:.2} ns cycle"))
        }
        Some((module, TooSlow::Loop(members))) => whole_loop(module, members).into_iter().fold(
            error.note(
                "this loop needs more stages than its item delays, and the interval between items, allow:",
            ),
            |error, id| error.note(format!("-> {}", describe(module, id))),
        ),
    };
    let error = error.at(options.origin);
    match fastest_clock(body, options) {
        Some(mhz) => error.help(format!("{mhz} MHz works")),
        None => error,
    }
}

/// A whole number of MHz that fits, next to one that does not.
fn fastest_clock(body: &Module, options: &Options) -> Option<u32> {
    let fits = |mhz: u32| {
        plan(body, &Options { platform: Platform { mhz: mhz.into(), ..options.platform }, ..*options })
            .is_ok()
    };
    let limit = options.platform.target.clock_limits().fabric;
    if options.platform.mhz > limit && fits(limit as u32) {
        return Some(limit as u32);
    }
    let (mut works, mut fails) = (0, options.platform.mhz.min(limit).ceil() as u32);
    while works + 1 < fails {
        let middle = works.midpoint(fails);
        *(if fits(middle) { &mut works } else { &mut fails }) = middle;
    }
    (works > 0).then_some(works)
}

/// Fills in the nodes between each member of a loop and the next.
fn whole_loop(module: &Module, members: &[NodeId]) -> Vec<NodeId> {
    let mut path = Vec::new();
    for (&from, &to) in members.iter().zip(members.iter().cycle().skip(1)) {
        let (mut toward, mut queue) = (FxHashMap::default(), VecDeque::from([to]));
        while let Some(reader) = queue.pop_front() {
            for (source, _) in module[reader].sources() {
                toward.entry(source).or_insert_with(|| (queue.push_back(source), reader).1);
            }
        }
        path.extend(std::iter::successors(Some(from), |id| {
            toward.get(id).copied().filter(|&next| next != to)
        }));
    }
    path
}
