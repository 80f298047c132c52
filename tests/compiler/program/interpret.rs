//! What a program means, in integers.

use std::collections::HashMap;

use gatewright::prelude::{BigInt, Shape};
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Binary, Id, Op, Program, Statement, Unary, Variable};
use crate::support::integers::{low_bits, power, round, saturate, wrap};

pub struct Interpreter<'p> {
    program: &'p Program,
    /// Each step since reset.
    past: Vec<Step>,
    /// The words that have been written, by RAM and address.
    words: HashMap<(usize, BigInt), BigInt>,
}

struct Step {
    values: Vec<BigInt>,
    /// What each variable was set to.
    variables: Vec<BigInt>,
}

impl<'p> Interpreter<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, past: Vec::new(), words: HashMap::new() }
    }

    /// The outputs of one step.
    pub fn step(&mut self, inputs: &[BigInt]) -> Vec<BigInt> {
        let program = self.program;
        let mut step = Step { values: Vec::new(), variables: Vec::new() };
        for value in &program.values {
            let result = self.evaluate(&value.op, value.shape, &step.values, inputs);
            assert_eq!(wrap(&result, value.shape), result, "the generator's shape for {:?}", value.op);
            step.values.push(result);
        }
        step.variables = (0..program.variables.len()).map(|number| self.variable(number)).collect();
        self.execute(&program.statements, &mut step);
        let outputs = program.outputs.iter().map(|&id| step.values[id].clone()).collect();
        self.past.push(step);
        outputs
    }

    /// The outputs of a step that a reset ends, so that it stores nothing.
    pub fn step_into_reset(&mut self, inputs: &[BigInt]) -> Vec<BigInt> {
        let words = self.words.clone();
        let outputs = self.step(inputs);
        self.words = words;
        self.reset();
        outputs
    }

    /// Clears everything but the RAMs.
    pub fn reset(&mut self) {
        self.past.clear();
    }

    fn ago(&self, steps: u32) -> Option<&Step> {
        self.past.iter().rev().nth(steps as usize - 1)
    }

    fn variable(&self, number: usize) -> BigInt {
        let (steps, at_first) = match &self.program.variables[number] {
            Variable::Register { reset, .. } => (1, reset.clone()),
            Variable::DelayedWire { steps, .. } => (*steps, BigInt::ZERO),
        };
        self.ago(steps).map_or(at_first, |step| step.variables[number].clone())
    }

    fn evaluate(&self, op: &Op, shape: Shape, values: &[BigInt], inputs: &[BigInt]) -> BigInt {
        let width = |id: Id| self.program.shape(id).bits;
        let above = |high: BigInt, &id: &Id| high * power(width(id)) + low_bits(&values[id], width(id));
        let index = |id: Id| values[id].to_usize().unwrap();
        match *op {
            Op::Input(number) => inputs[number].clone(),
            Op::Constant(ref value) => value.clone(),
            Op::Unary(kind, a) => unary(kind, &values[a], width(a), shape),
            Op::Binary(kind, a, b) => binary(kind, &values[a], &values[b], shape),
            Op::Bits(a, low) => low_bits(&(&values[a] >> low), shape.bits),
            Op::Concat(ref parts) => parts.iter().rfold(BigInt::ZERO, above),
            Op::Repeat(a, count) => vec![a; count as usize].iter().fold(BigInt::ZERO, above),
            Op::Sum(ref terms) => terms.iter().map(|&term| &values[term]).sum(),
            Op::Round(a, places, rounding) => round(&values[a], places, rounding),
            Op::Select(condition, a, b) => values[if values[condition].is_zero() { b } else { a }].clone(),
            Op::Choose(at, ref options) => values[options[index(at)]].clone(),
            Op::Lookup(at, ref entries) => entries.get(index(at)).cloned().unwrap_or_default(),
            Op::FirstOf(ref cases, last) => {
                let case = cases.iter().find(|&&(condition, _)| !values[condition].is_zero());
                wrap(&values[case.map_or(last, |&(_, value)| value)], shape)
            }
            Op::Delay(a, steps) => self.ago(steps).map_or(BigInt::ZERO, |step| step.values[a].clone()),
            Op::Variable(number) => self.variable(number),
            Op::Read(ram, at) => self.words.get(&(ram, values[at].clone())).cloned().unwrap_or_default(),
        }
    }

    fn execute(&mut self, statements: &[Statement], step: &mut Step) {
        for statement in statements {
            match *statement {
                Statement::Set { variable, value } => {
                    step.variables[variable] =
                        wrap(&step.values[value], self.program.variables[variable].shape());
                }
                Statement::Write { ram, address, word } => {
                    let word = wrap(&step.values[word], self.program.rams[ram].0);
                    self.words.insert((ram, step.values[address].clone()), word);
                }
                Statement::When { ref cases, ref otherwise } => {
                    let case = cases.iter().find(|(condition, _)| !step.values[*condition].is_zero());
                    self.execute(case.map_or(otherwise, |(_, body)| body), step);
                }
            }
        }
    }
}

fn unary(kind: Unary, a: &BigInt, width: u32, shape: Shape) -> BigInt {
    let ones = low_bits(a, width).magnitude().count_ones();
    match kind {
        Unary::Negate => -a,
        Unary::Not => wrap(&(-a - 1), shape),
        Unary::Abs => a.abs(),
        Unary::Any => (ones > 0).into(),
        Unary::All => (ones == u64::from(width)).into(),
        Unary::Parity => (ones % 2).into(),
        Unary::AsSigned | Unary::AsUnsigned | Unary::Wrap => wrap(a, shape),
        Unary::Saturate => saturate(a, shape),
    }
}

fn binary(kind: Binary, a: &BigInt, b: &BigInt, shape: Shape) -> BigInt {
    match kind {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::WrappingAdd => wrap(&(a + b), shape),
        Binary::WrappingSub => wrap(&(a - b), shape),
        Binary::And => wrap(&(a & b), shape),
        Binary::Or => wrap(&(a | b), shape),
        Binary::Xor => wrap(&(a ^ b), shape),
        Binary::Min => a.min(b).clone(),
        Binary::Max => a.max(b).clone(),
        Binary::Eq => (a == b).into(),
        Binary::Ne => (a != b).into(),
        Binary::Lt => (a < b).into(),
        Binary::Le => (a <= b).into(),
        Binary::Gt => (a > b).into(),
        Binary::Ge => (a >= b).into(),
        Binary::ShiftLeft => a << b.to_u32().unwrap(),
        Binary::ShiftRight => a >> b.to_u32().unwrap_or(u32::MAX),
    }
}
