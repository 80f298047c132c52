//! Makes a pipeline of each straight block of a graph, and a ring of each loop.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counts::OperatorKind;
use super::graph::{Block, Graph, Id, Loop, Node, Op};
use super::wire::{self, Wire};
use super::{Format, tabled};
use crate::hdl::{Module, Pass, SharedOperator, Stream};

type Wires<'m> = Vec<Wire<'m>>;

/// Sends a stream of the graph's inputs through it. The names of its pipelines start with `prefix`.
pub fn lower<'m>(graph: &Graph, prefix: &str, inputs: Stream<'m, Wires<'m>>) -> Stream<'m, Wires<'m>> {
    let m = inputs.valid().module();
    let mut lowering = Lowering { m, graph, repeated: repeated_units(graph), shared: FxHashMap::default() };
    let mut carried = graph.ids_where(|node| matches!(node.op, Op::Input(_)));
    let mut stream = inputs.map(|inputs| {
        let inputs = graph.nodes.iter().filter_map(|node| match node.op {
            Op::Input(index) => Some(inputs[index]),
            _ => None,
        });
        inputs.collect()
    });
    for block in graph.blocks() {
        let name = graph.block_name(block);
        // On its own, `before` is a keyword.
        let name =
            format!("{prefix}{name}{}", if ["before", "after"].contains(&&*name) { "_loop" } else { "" });
        (stream, carried) = match graph.loop_of(block) {
            Some(repeat) => lowering.ring(&name, block, &repeat, stream, &carried),
            None => lowering.straight(&name, block, stream, carried),
        };
    }
    stream.map(|wires| Known::new(m, graph, &carried, wires).all(&graph.outputs))
}

/// The wires of the nodes that one block can see.
struct Known<'m, 'g> {
    m: &'m Module,
    graph: &'g Graph,
    wires: FxHashMap<Id, Wire<'m>>,
}

impl<'m, 'g> Known<'m, 'g> {
    fn new(m: &'m Module, graph: &'g Graph, ids: &[Id], wires: Wires<'m>) -> Self {
        Self { m, graph, wires: ids.iter().copied().zip(wires).collect() }
    }

    fn get(&self, id: Id) -> Wire<'m> {
        self.graph.constant(id).map_or_else(|| self.wires[&id], |value| Wire::constant(self.m, value))
    }

    fn all(&self, ids: &[Id]) -> Wires<'m> {
        ids.iter().map(|&id| self.get(id)).collect()
    }
}

/// What tells one kind of hardware unit from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Unit {
    op: Op,
    operand_format: Option<Format>,
    /// It multiplies one operand by itself, which takes less logic.
    squares: bool,
}

impl Unit {
    /// The unit that works out `node`, and which of its results that is.
    fn of(graph: &Graph, node: &Node) -> (Self, usize) {
        let (op, result) = match node.op {
            Op::Function(function) => {
                let (function, result) = tabled::place_in_unit(function);
                (Op::Function(function), result)
            }
            ref op => (op.clone(), 0),
        };
        let squares = op == Op::Mul && node.operands[0] == node.operands[1];
        (Self { op, operand_format: graph[node.operands[0]].format, squares }, result)
    }

    fn is_large(&self) -> bool {
        match self.op {
            Op::Add | Op::Sub => matches!(self.operand_format, Some(Format::Float(_))),
            Op::Mul | Op::Div | Op::MulAdd | Op::Sqrt | Op::Function(_) | Op::Convert(_) => true,
            _ => false,
        }
    }

    fn name(&self) -> String {
        match (&self.op, OperatorKind::of(&self.op)) {
            _ if self.squares => "square".into(),
            (Op::Convert(Format::Float(format)), _) => format!("to_{format}"),
            (Op::Convert(Format::Fixed(_)), _) => "to_fixed".into(),
            (Op::Function(_) | Op::MulAdd, Some(kind)) => kind.name(),
            (op, _) => format!("{op:?}").to_lowercase(),
        }
    }
}

fn has_constant_operand(graph: &Graph, node: &Node) -> bool {
    node.operands.iter().any(|&operand| graph.constant(operand).is_some())
}

/// The large units that occur more than once with no constant operand.
fn repeated_units(graph: &Graph) -> FxHashSet<Unit> {
    let (mut first_operands, mut repeated) = (FxHashMap::default(), FxHashSet::default());
    for node in graph.nodes.iter().filter(|node| node.op.is_operator() && !has_constant_operand(graph, node))
    {
        let (unit, _) = Unit::of(graph, node);
        if unit.is_large() && *first_operands.entry(unit.clone()).or_insert(&node.operands) != &node.operands
        {
            repeated.insert(unit);
        }
    }
    repeated
}

struct Lowering<'m, 'g> {
    m: &'m Module,
    graph: &'g Graph,
    repeated: FxHashSet<Unit>,
    shared: FxHashMap<Unit, SharedOperator<'m, Wires<'m>, Wires<'m>>>,
}

impl<'m> Lowering<'m, '_> {
    /// Gives the stream after `block`, and the nodes that it carries.
    fn straight(
        &mut self,
        name: &str,
        block: Block,
        stream: Stream<'m, Wires<'m>>,
        carried: Vec<Id>,
    ) -> (Stream<'m, Wires<'m>>, Vec<Id>) {
        let (m, graph) = (self.m, self.graph);
        let operators = graph.operators_in(block);
        if operators.is_empty() && !graph.most_passes.is_empty() {
            return (stream, carried);
        }
        let onward = self.needed_after(block, carried.iter().chain(&operators));
        let stream = stream.pipeline(name, |wires| {
            let mut known = Known::new(m, graph, &carried, wires);
            self.build(&operators, &mut known);
            known.all(&onward)
        });
        (stream, onward)
    }

    fn ring(
        &mut self,
        name: &str,
        block: Block,
        repeat: &Loop,
        stream: Stream<'m, Wires<'m>>,
        carried: &[Id],
    ) -> (Stream<'m, Wires<'m>>, Vec<Id>) {
        let (m, graph, operators) = (self.m, self.graph, self.graph.operators_in(block));
        let first_operands = |ids: &[Id]| ids.iter().map(|&id| graph[id].operands[0]).collect::<Vec<_>>();
        let next: Vec<Id> = repeat.states.iter().map(|state| graph.next_states[state]).collect();
        let operands = operators.iter().flat_map(|&id| &graph[id].operands);
        let read: FxHashSet<Id> = operands.chain(&next).chain([&repeat.done]).copied().collect();
        let captured: Vec<Id> = carried.iter().copied().filter(|id| read.contains(id)).collect();
        let kept = self.needed_after(block, carried.iter());

        let items = stream.map(|wires| {
            let known = Known::new(m, graph, carried, wires);
            (known.all(&first_operands(&repeat.states)), known.all(&captured), known.all(&kept))
        });
        let results = items.recirculate(name, repeat.most_passes, |state, outer| {
            let mut known =
                Known::new(m, graph, &[&repeat.states[..], &captured].concat(), [state, outer].concat());
            self.build(&operators, &mut known);
            let result = known.all(&first_operands(&repeat.results));
            Pass { next: known.all(&next), result, done: known.get(repeat.done).bits() }
        });
        (results.map(|(results, kept)| [results, kept].concat()), [&repeat.results[..], &kept].concat())
    }

    /// Those of `ids` that an output or a later block reads.
    fn needed_after<'a>(&self, block: Block, ids: impl Iterator<Item = &'a Id>) -> Vec<Id> {
        let graph = self.graph;
        let mut needed: FxHashSet<Id> = graph.outputs.iter().copied().collect();
        for (id, node) in graph.nodes.iter().enumerate() {
            let reads_in = if let Op::Last(ring) = node.op { ring } else { node.block };
            if reads_in > block {
                needed.extend(node.operands.iter().chain(graph.next_states.get(&id)));
            }
        }
        ids.copied().filter(|id| needed.contains(id)).collect()
    }

    fn build(&mut self, operators: &[Id], known: &mut Known<'m, '_>) {
        let mut built = FxHashMap::default();
        for &id in operators {
            let node = &self.graph[id];
            let (unit, result) = Unit::of(self.graph, node);
            let results: &Wires = built
                .entry((unit.clone(), &node.operands))
                .or_insert_with(|| self.place(&unit, node, known.all(&node.operands)));
            let stem = if let Op::Function(function) = node.op { function.name() } else { unit.name() };
            known.wires.insert(id, results[result].named(&format!("{stem}_{id}")));
        }
    }

    fn place(&mut self, unit: &Unit, node: &Node, mut operands: Wires<'m>) -> Wires<'m> {
        if !self.repeated.contains(unit) || has_constant_operand(self.graph, node) {
            return wire::circuit(&unit.op, &operands, node.format);
        }
        operands.truncate(if unit.squares { 1 } else { operands.len() });
        let operator = self.shared.entry(unit.clone()).or_insert_with(|| {
            // Constants give the ports their names without naming any net.
            let port = |name: &&str| Wire::from_bits(self.m.constant(0), unit.operand_format).named(name);
            let like: Wires = ["a", "b", "c"][..operands.len()].iter().map(port).collect();
            self.m.shared_operator(&unit.name(), &like, |operands| {
                wire::circuit(&unit.op, &operands.repeat(1 + usize::from(unit.squares)), node.format)
            })
        });
        operator.call(&operands)
    }
}
