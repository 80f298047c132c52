//! Puts a recorded graph into a format: folds its constants there, and composes the functions that have no table.

use super::Format;
use super::exact::Exact;
use super::graph::{Block, Function, Graph, Id, Node, Op, Origin};
use super::interpret::Arithmetic;
use super::value::Value;
use crate::error::{Error, Result};

/// The graph that is built for ports of `format`. Every node of it is needed.
pub fn simplify(recorded: &Graph, format: Format, inner: Format, exact: &Exact) -> Result<Graph> {
    let mut graph = recorded.rebuild(format, |graph, node| {
        let mut builder = Builder { graph, exact, block: node.block, origin: node.origin };
        builder.replace(node, format, inner).map_err(|error| error.at(node.origin))
    })?;
    for index in 0..graph.outputs.len() {
        let (output, block) = (graph.outputs[index], graph.last_block());
        let mut builder = Builder { origin: graph[output].origin, graph: &mut graph, exact, block };
        graph.outputs[index] = builder.convert(output, format);
    }
    graph.rebuild(format, |graph, node| {
        Ok::<_, Error>(graph.push(node.op.clone(), &node.operands, node.block, node.origin))
    })
}

/// Adds the nodes that stand for one recorded node.
struct Builder<'a> {
    graph: &'a mut Graph,
    exact: &'a Exact,
    block: Block,
    origin: Origin,
}

impl Builder<'_> {
    fn replace(&mut self, node: &Node, ports: Format, inner: Format) -> Result<Id> {
        Ok(match node.op {
            Op::Input(_) => {
                let input = self.op(node.op.clone(), &[]);
                self.convert(input, inner)
            }
            Op::Literal(bits) => self.literal(inner, f64::from_bits(bits)),
            Op::Function(function) => {
                let float = ports.for_function(&function.name())?.into();
                let format = if ports == inner { float } else { inner };
                let operands: Vec<Id> = node.operands.iter().map(|&id| self.convert(id, format)).collect();
                let result = self.function(function, &operands, format);
                self.convert(result, inner)
            }
            _ => self.op(node.op.clone(), &node.operands),
        })
    }

    fn literal(&mut self, format: Format, value: f64) -> Id {
        self.op(Op::Constant(Value::nearest(format, value)), &[])
    }

    fn convert(&mut self, id: Id, format: Format) -> Id {
        if self.graph[id].format.is_some_and(|own| own != format) {
            self.op(Op::Convert(format), &[id])
        } else {
            id
        }
    }

    fn function(&mut self, function: Function, operands: &[Id], format: Format) -> Id {
        let (x, one) = (operands[0], self.literal(format, 1.0));
        match function {
            Function::Tan => {
                let sides = [Function::Sin, Function::Cos].map(|side| self.op(Op::Function(side), &[x]));
                self.op(Op::Div, &sides)
            }
            Function::Atan => self.op(Op::Function(Function::Atan2), &[x, one]),
            Function::Asin | Function::Acos => {
                // Unlike `1 - x^2`, this does not cancel near 1.
                let factors = [Op::Sub, Op::Add].map(|op| self.op(op, &[one, x]));
                let square = self.op(Op::Mul, &factors);
                let side = self.op(Op::Sqrt, &[square]);
                self.op(
                    Op::Function(Function::Atan2),
                    &if function == Function::Asin { [x, side] } else { [side, x] },
                )
            }
            Function::Powf => {
                let (y, zero) = (operands[1], self.literal(format, 0.0));
                let logarithm = self.op(Op::Function(Function::Ln), &[x]);
                let product = self.op(Op::Mul, &[y, logarithm]);
                let power = self.op(Op::Function(Function::Exp), &[product]);
                let cases = [[y, zero], [x, one]].map(|pair| self.op(Op::Equal, &pair));
                let is_one = self.op(Op::Or, &cases);
                self.op(Op::Select, &[is_one, one, power])
            }
            _ => self.op(Op::Function(function), operands),
        }
    }

    fn op(&mut self, op: Op, operands: &[Id]) -> Id {
        if op.is_operator() {
            let constants: Option<Vec<&Value>> = operands.iter().map(|&id| self.graph.constant(id)).collect();
            if let Some(constants) = constants {
                return self.op(Op::Constant(self.exact.apply(&op, &constants)), &[]);
            }
        }
        self.identity(&op, operands).unwrap_or_else(|| self.graph.push(op, operands, self.block, self.origin))
    }

    /// A simpler node that gives the same number for every input.
    fn identity(&mut self, op: &Op, operands: &[Id]) -> Option<Id> {
        let graph = &*self.graph;
        let format = graph[*operands.first()?].format;
        let is_float = matches!(format, Some(Format::Float(_)));
        // In a format that flushes, even multiplying by 1 changes a subnormal input. A fused kernel has none.
        let flushes =
            matches!(format, Some(Format::Float(own)) if !own.has_subnormals() && !own.rounds_to_odd());
        let is = |id: Id, number: f64| {
            let value = graph.constant(id).filter(|value| !flushes && value.to_f64() == number);
            value.is_some_and(|value| Some(value) == format.map(|own| Value::nearest(own, number)).as_ref())
                && (number == 0.0 || value.is_some_and(|value| value.power_of_two().is_some()))
        };
        let truth = |id: Id| graph.constant(id).map(Exact::holds);
        match (op, operands) {
            (Op::Mul, &[one, a] | &[a, one]) | (Op::Div, &[a, one]) if is(one, 1.0) => Some(a),
            (Op::Add, &[zero, a] | &[a, zero]) if is(zero, -0.0) => Some(a),
            (Op::Sub, &[a, zero]) if is(zero, 0.0) => Some(a),
            (Op::Add, &[a, b]) if a == b && is_float => {
                let two = self.literal(format?, 2.0);
                Some(self.op(Op::Mul, &[a, two]))
            }
            (Op::Neg, &[a]) if is_float && graph[a].op == Op::Neg => Some(graph[a].operands[0]),
            (Op::Not, &[a]) if graph[a].op == Op::Not => Some(graph[a].operands[0]),
            (Op::And, &[known, a] | &[a, known]) if let Some(holds) = truth(known) => {
                Some(if holds { a } else { known })
            }
            (Op::Or, &[known, a] | &[a, known]) if let Some(holds) = truth(known) => {
                Some(if holds { known } else { a })
            }
            (Op::Select, &[_, a, b]) if a == b => Some(a),
            (Op::Select, &[known, a, b]) => truth(known).map(|holds| if holds { a } else { b }),
            (Op::Last(block), &[same, _]) if graph[same].block != *block => Some(same),
            _ => None,
        }
    }
}
