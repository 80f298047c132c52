//! A program as a circuit.

use gatewright::hdl::Ram;
use gatewright::prelude::*;

use super::{Binary, Id, Op, Program, Statement, Unary, Variable};

struct Builder<'p, 'm> {
    program: &'p Program,
    m: &'m Module,
    signals: Vec<Signal<'m>>,
    variables: Vec<Var<'m>>,
    rams: Vec<Ram<'m>>,
}

impl Program {
    /// Describes it in `m`, and gives its outputs.
    pub fn build<'m>(&self, m: &'m Module, inputs: &[Signal<'m>]) -> Vec<Signal<'m>> {
        let variable = |(number, variable): (usize, &Variable)| match variable {
            Variable::Register { shape, reset } => m.reg(&format!("state{number}"), *shape, reset.clone()),
            Variable::DelayedWire { shape, .. } => m.wire(&format!("back{number}"), *shape),
        };
        let mut builder = Builder {
            program: self,
            m,
            signals: Vec::new(),
            variables: self.variables.iter().enumerate().map(variable).collect(),
            rams: self.rams.iter().map(|&(shape, depth)| m.ram("store", shape, depth)).collect(),
        };
        for value in &self.values {
            let signal = builder.operation(&value.op, value.shape, inputs);
            builder.signals.push(value.name.as_ref().map_or(signal, |name| signal.named(name)));
        }
        builder.statements(&self.statements);
        self.outputs.iter().map(|&id| builder.signals[id]).collect()
    }
}

impl<'m> Builder<'_, 'm> {
    /// A value in the program's shape for it, which may be wider than the one that the library found.
    fn shaped(&self, id: Id) -> Signal<'m> {
        self.signals[id].wrap(self.program.shape(id))
    }

    fn operation(&self, op: &Op, shape: Shape, inputs: &[Signal<'m>]) -> Signal<'m> {
        let (m, signals) = (self.m, &self.signals);
        match *op {
            Op::Input(number) => inputs[number],
            Op::Constant(ref value) => m.constant(value.clone()),
            Op::Unary(kind, a) => self.unary(kind, a, shape),
            Op::Binary(kind, a, b) => self.binary(kind, a, b, shape),
            Op::Bits(a, low) => self.shaped(a).bits(low..low + shape.bits),
            Op::Concat(ref parts) => m.concat(parts.iter().map(|&part| self.shaped(part))),
            Op::Repeat(a, count) => self.shaped(a).repeat(count),
            Op::Sum(ref terms) => m.sum(terms.iter().map(|&term| signals[term])),
            Op::Round(a, places, rounding) => signals[a].round(places, rounding),
            Op::Select(condition, a, b) => self.shaped(condition).select(signals[a], signals[b]),
            Op::Choose(index, ref options) => {
                self.shaped(index).choose(options.iter().map(|&id| signals[id]))
            }
            Op::Lookup(index, ref entries) => self.shaped(index).lookup(entries.iter().cloned()),
            Op::FirstOf(ref cases, last) => {
                let wire = m.wire("chosen", shape);
                let mut chain = m.when(false, || ());
                for &(condition, value) in cases {
                    chain = chain.else_when(self.shaped(condition), || wire.set(signals[value].wrap(shape)));
                }
                chain.otherwise(|| wire.set(signals[last].wrap(shape)));
                *wire
            }
            Op::Delay(a, steps) => signals[a].delay(steps),
            Op::Variable(number) => match self.program.variables[number] {
                Variable::Register { .. } => *self.variables[number],
                Variable::DelayedWire { steps, .. } => self.variables[number].delay(steps),
            },
            Op::Read(ram, address) => self.rams[ram].read(self.shaped(address)),
        }
    }

    fn unary(&self, kind: Unary, id: Id, shape: Shape) -> Signal<'m> {
        let (value, bits) = (self.signals[id], self.shaped(id));
        match kind {
            Unary::Negate => -value,
            Unary::Not => !bits,
            Unary::Abs => value.abs(),
            Unary::Any => value.any(),
            Unary::All => bits.all(),
            Unary::Parity => bits.parity(),
            Unary::AsSigned => bits.as_signed(),
            Unary::AsUnsigned => bits.as_unsigned(),
            Unary::Wrap => value.wrap(shape),
            Unary::Saturate => value.saturate(shape),
        }
    }

    fn binary(&self, kind: Binary, first: Id, second: Id, shape: Shape) -> Signal<'m> {
        let (a, b) = (self.signals[first], self.signals[second]);
        match kind {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => a * b,
            Binary::WrappingAdd => self.shaped(first).wrapping_add(b),
            Binary::WrappingSub => self.shaped(first).wrapping_sub(b),
            Binary::And => a.wrap(shape) & b.wrap(shape),
            Binary::Or => a.wrap(shape) | b.wrap(shape),
            Binary::Xor => a.wrap(shape) ^ b.wrap(shape),
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::Eq => a.eq(b),
            Binary::Ne => a.ne(b),
            Binary::Lt => a.lt(b),
            Binary::Le => a.le(b),
            Binary::Gt => a.gt(b),
            Binary::Ge => a.ge(b),
            Binary::ShiftLeft => a << self.shaped(second),
            Binary::ShiftRight => a >> self.shaped(second),
        }
    }

    fn statements(&self, statements: &[Statement]) {
        for statement in statements {
            match *statement {
                Statement::Set { variable, value } => {
                    let variable = self.variables[variable];
                    variable.set(self.signals[value].wrap(variable.shape()));
                }
                Statement::Write { ram, address, word } => {
                    self.rams[ram]
                        .write(self.shaped(address), self.signals[word].wrap(self.program.rams[ram].0));
                }
                Statement::When { ref cases, ref otherwise } => {
                    let mut chain = self.m.when(self.shaped(cases[0].0), || self.statements(&cases[0].1));
                    for (condition, body) in &cases[1..] {
                        chain = chain.else_when(self.shaped(*condition), || self.statements(body));
                    }
                    if !otherwise.is_empty() {
                        chain.otherwise(|| self.statements(otherwise));
                    }
                }
            }
        }
    }
}
