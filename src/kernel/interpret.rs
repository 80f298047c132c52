//! Runs a graph on the host, one item at a time.

use smallvec::SmallVec;

use super::Real;
use super::graph::{Function, Graph, Id, Loop, Op};

/// A graph, with the order in which to work out its nodes.
pub struct Interpreter {
    pub graph: Graph,
    /// Each block's nodes, and its loop if it is one.
    blocks: Vec<(Vec<Id>, Option<Loop>)>,
}

/// What a graph's operators do to one kind of value.
pub trait Arithmetic {
    type Value: Clone + Default;

    /// The result of an operator, a literal or a constant.
    fn apply(&self, op: &Op, operands: &[&Self::Value]) -> Self::Value;

    fn holds(condition: &Self::Value) -> bool;
}

impl Interpreter {
    pub fn new(graph: Graph) -> Self {
        let blocks =
            graph.blocks().map(|block| (graph.ids_where(|node| node.block == block), graph.loop_of(block)));
        Self { blocks: blocks.collect(), graph }
    }

    pub fn run<A: Arithmetic>(&self, arithmetic: &A, inputs: &[A::Value]) -> Vec<A::Value> {
        let graph = &self.graph;
        let mut values = vec![A::Value::default(); graph.nodes.len()];
        let work_out = |id: Id, values: &mut Vec<A::Value>| {
            let operands: SmallVec<[_; 3]> =
                graph[id].operands.iter().map(|&operand| &values[operand]).collect();
            let value = match &graph[id].op {
                Op::Input(index) => inputs[*index].clone(),
                Op::State { .. } | Op::Last(_) => operands[0].clone(),
                op => arithmetic.apply(op, &operands),
            };
            drop(operands);
            values[id] = value;
        };
        for (nodes, repeat) in &self.blocks {
            nodes.iter().for_each(|&id| work_out(id, &mut values));
            let Some(Loop { most_passes, states, done, .. }) = repeat else { continue };
            for _ in 1..*most_passes {
                if A::holds(&values[*done]) {
                    break;
                }
                let next: Vec<_> =
                    states.iter().map(|state| values[graph.next_states[state]].clone()).collect();
                states.iter().zip(next).for_each(|(&state, value)| values[state] = value);
                nodes
                    .iter()
                    .filter(|&&id| graph[id].op.is_operator())
                    .for_each(|&id| work_out(id, &mut values));
            }
        }
        graph.outputs.iter().map(|&output| values[output].clone()).collect()
    }
}

/// The function as it runs on `f64`. A condition is 0 or 1.
pub struct InF64;

impl Arithmetic for InF64 {
    type Value = f64;

    fn apply(&self, op: &Op, operands: &[&f64]) -> f64 {
        let [a, b, c] = [0, 1, 2].map(|index| operands.get(index).map_or(0.0, |&&operand| operand));
        match op {
            Op::Literal(bits) => f64::from_bits(*bits),
            Op::Constant(value) => value.to_f64(),
            Op::Input(_) | Op::State { .. } | Op::Last(_) | Op::Convert(_) => a,
            Op::Neg => -a,
            Op::Abs => a.abs(),
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a * b,
            Op::Div => a / b,
            Op::MulAdd => a.mul_add(b, c),
            Op::Sqrt => a.sqrt(),
            Op::Min | Op::And => Real::min(a, b),
            Op::Max | Op::Or => Real::max(a, b),
            Op::Less => (a < b).into(),
            Op::LessEq => (a <= b).into(),
            Op::Equal => (a == b).into(),
            Op::Not => 1.0 - a,
            Op::Select => Real::select(Self::holds(&a), b, c),
            Op::Function(Function::Rsqrt) => a.rsqrt(),
            Op::Function(Function::Sin) => Real::sin(a),
            Op::Function(Function::Cos) => Real::cos(a),
            Op::Function(Function::Tan) => Real::tan(a),
            Op::Function(Function::Atan2) => a.atan2(b),
            Op::Function(Function::Atan) => a.atan(),
            Op::Function(Function::Asin) => a.asin(),
            Op::Function(Function::Acos) => a.acos(),
            Op::Function(Function::Exp) => a.exp(),
            Op::Function(Function::Ln) => a.ln(),
            Op::Function(Function::Powf) => Real::powf(a, b),
        }
    }

    fn holds(condition: &f64) -> bool {
        *condition != 0.0
    }
}
