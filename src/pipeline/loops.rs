//! Which nodes lie on a feedback loop.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::ir::{Module, NodeId, Op};

/// The strongly connected parts of a body. A write feeds each read of its memory.
pub struct Loops {
    /// For each node on a loop, the number of its part. Empty if there is no loop.
    parts: Vec<Option<usize>>,
}

impl Loops {
    pub fn of(module: &Module) -> Self {
        let mut edges: Vec<(u32, u32)> = Vec::new();
        let hub = |memory: usize| (module.nodes.len() + memory) as u32;
        for (id, node) in module.iter() {
            edges.extend(node.sources().map(|(source, _)| (source.0, id.0)));
            match node.op {
                Op::Write { memory, .. } => edges.push((id.0, hub(memory))),
                Op::Read { memory, .. } => edges.push((hub(memory), id.0)),
                _ => {}
            }
        }
        if edges.iter().all(|(from, to)| from < to) {
            return Self { parts: Vec::new() };
        }
        let graph = DiGraph::<(), ()>::from_edges(edges);
        let mut parts = vec![None; graph.node_count()];
        let is_loop = |part: &Vec<NodeIndex>| part.len() > 1 || graph.contains_edge(part[0], part[0]);
        for (number, part) in kosaraju_scc(&graph).into_iter().filter(is_loop).enumerate() {
            part.iter().for_each(|member| parts[member.index()] = Some(number));
        }
        Self { parts }
    }

    fn part(&self, id: NodeId) -> Option<usize> {
        self.parts.get(id.index()).copied().flatten()
    }

    pub fn holds(&self, id: NodeId) -> bool {
        self.part(id).is_some()
    }

    pub fn join(&self, a: NodeId, b: NodeId) -> bool {
        self.holds(a) && self.part(a) == self.part(b)
    }
}
