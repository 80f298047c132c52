//! Seeded random programs.

mod operations;

use fastrand::Rng;
use gatewright::prelude::{BigInt, Shape, signed, unsigned};

use super::{Binary, Id, Op, Program, Statement, Unary, Value, Variable};
use crate::support::integers::random_value;

/// Names that repeat, that are keywords, and that the compiler would derive itself.
const NAMES: &[&str] =
    &["x", "x", "sum", "x_s1", "x_2", "valid", "reg", "state0", "store", "in0", "out0", "body"];
const WIDEST: u32 = 200;

/// What a program may hold.
#[derive(Clone, Copy)]
pub struct Features {
    pub ram: bool,
    /// The most bits of an input or a variable.
    pub widest: u32,
}

struct Generator {
    program: Program,
    random: Rng,
    widest: u32,
}

impl Program {
    /// Its first input is `unsigned(5)`.
    pub fn random(seed: u64, features: Features) -> Self {
        let mut random = Rng::with_seed(seed);
        let widest = features.widest.min([4, 12, 24, 40, 70, WIDEST][random.usize(..6)]);
        let mut generator = Generator { program: Self::default(), random, widest };
        generator.sources(features.ram);
        for _ in 0..generator.random.usize(2..24) {
            generator.operation();
        }
        generator.stores();
        generator.outputs();
        generator.program
    }

    pub fn random_inputs(&self, random: &mut Rng) -> Vec<BigInt> {
        self.inputs.iter().map(|&shape| random_value(random, shape)).collect()
    }
}

impl Generator {
    fn one_in(&mut self, chances: u32) -> bool {
        self.random.u32(..chances) == 0
    }

    fn any_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    fn any_shape(&mut self) -> Shape {
        Shape { bits: self.random.u32(1..=self.widest), signed: self.random.bool() }
    }

    fn push(&mut self, op: Op, shape: Shape) -> Id {
        let name = self.one_in(5).then(|| self.any_of(NAMES).to_owned());
        self.program.values.push(Value { op, shape, name });
        self.program.values.len() - 1
    }

    fn constant(&mut self, value: usize) -> Id {
        self.push(Op::Constant(value.into()), unsigned(value.max(1).ilog2() + 1))
    }

    /// An earlier value, most often a recent one, or else a new constant.
    fn operand(&mut self) -> Id {
        if self.one_in(7) {
            let shape = self.any_shape();
            let value = random_value(&mut self.random, shape);
            return self.push(Op::Constant(value), shape);
        }
        let count = self.program.values.len();
        let first = if self.random.bool() { count.saturating_sub(3) } else { 0 };
        let id = self.random.usize(first..count);
        self.at_most(id, WIDEST)
    }

    fn operands(&mut self, count: std::ops::Range<usize>) -> Vec<Id> {
        (0..self.random.usize(count)).map(|_| self.operand()).collect()
    }

    fn at_most(&mut self, id: Id, bits: u32) -> Id {
        let shape = self.program.shape(id);
        if shape.bits <= bits { id } else { self.push(Op::Unary(Unary::Wrap, id), Shape { bits, ..shape }) }
    }

    fn unsigned_operand(&mut self, bits: u32) -> Id {
        let id = self.operand();
        let low = self.random.u32(..self.program.shape(id).bits);
        if low + bits <= self.program.shape(id).bits {
            self.push(Op::Bits(id, low), unsigned(bits))
        } else {
            self.push(Op::Unary(Unary::Wrap, id), unsigned(bits))
        }
    }

    /// A value from 0 to `count - 1`.
    fn index(&mut self, count: usize) -> Id {
        let bits = count.next_power_of_two().ilog2();
        let id = self.unsigned_operand(bits);
        if count.is_power_of_two() {
            return id;
        }
        let last = self.constant(count - 1);
        self.push(Op::Binary(Binary::Min, id, last), unsigned(bits))
    }

    fn condition(&mut self) -> Id {
        if self.random.bool() { self.unsigned_operand(1) } else { self.comparison() }
    }

    fn comparison(&mut self) -> Id {
        use Binary::*;
        let op = Op::Binary(self.any_of(&[Eq, Ne, Lt, Le, Gt, Ge]), self.operand(), self.operand());
        self.push(op, unsigned(1))
    }

    /// A shape that holds each of these values, with `spare` bits more.
    fn holding(&self, ids: &[Id], spare: u32) -> Shape {
        let shapes = ids.iter().map(|&id| self.program.shape(id));
        signed(shapes.map(|shape| shape.bits + u32::from(!shape.signed)).max().unwrap() + spare)
    }

    fn sources(&mut self, ram: bool) {
        for number in 0..self.random.usize(2..5) {
            let shape = if number == 0 { unsigned(5) } else { self.any_shape() };
            self.program.inputs.push(shape);
            self.push(Op::Input(number), shape);
        }
        for number in 0..self.any_of(&[0, 0, 1, 1, 2, 3]) {
            let shape = self.any_shape();
            let variable = match self.random.u8(..3) {
                0 => Variable::DelayedWire { shape, steps: self.any_of(&[1, 2, 3, 5, 9, 20]) },
                1 => Variable::Register { shape, reset: BigInt::ZERO },
                _ => Variable::Register { shape, reset: random_value(&mut self.random, shape) },
            };
            self.program.variables.push(variable);
            self.push(Op::Variable(number), shape);
        }
        for number in 0..if ram { self.any_of(&[1, 1, 2]) } else { 0 } {
            let depth = self.any_of(&[2, 5, 16, 64, 65, 256, 600, 2048, 20_000]);
            let shape = self.any_shape();
            self.program.rams.push((Shape { bits: shape.bits.min(60_000 / depth as u32), ..shape }, depth));
            self.read(number);
        }
    }

    fn read(&mut self, ram: usize) -> Id {
        let (shape, depth) = self.program.rams[ram];
        let address = self.index(depth);
        self.push(Op::Read(ram, address), shape)
    }

    /// Sets each variable, writes each RAM, and adds cases that override those.
    fn stores(&mut self) {
        for variable in 0..self.program.variables.len() {
            let own = self.program.inputs.len() + variable;
            let holds =
                matches!(self.program.variables[variable], Variable::Register { .. }) && self.random.bool();
            let value = if holds { own } else { self.operand() };
            self.program.statements.push(Statement::Set { variable, value });
        }
        for ram in 0..self.program.rams.len() {
            let mut write = self.write(ram);
            if self.random.bool() {
                write =
                    Statement::When { cases: vec![(self.condition(), vec![write])], otherwise: Vec::new() };
            }
            self.program.statements.push(write);
        }
        for _ in 0..self.program.variables.len() {
            let statement = self.when(true);
            self.program.statements.push(statement);
        }
    }

    /// Most writes go where a read has just been, since few random addresses would ever meet.
    fn write(&mut self, ram: usize) -> Statement {
        let read = self.program.values.iter().enumerate().find_map(|(id, value)| match value.op {
            Op::Read(read, address) if read == ram => Some((id, address)),
            _ => None,
        });
        let (old, same_address) = read.unwrap();
        let address = if self.one_in(4) { self.index(self.program.rams[ram].1) } else { same_address };
        let mut word = self.operand();
        if self.random.bool() {
            word = self.push(Op::Binary(Binary::Add, old, word), self.holding(&[old, word], 1));
        }
        Statement::Write { ram, address, word }
    }

    fn when(&mut self, may_nest: bool) -> Statement {
        let cases = (0..self.random.usize(1..3)).map(|_| (self.condition(), self.block(may_nest))).collect();
        Statement::When { cases, otherwise: if self.random.bool() { self.block(false) } else { Vec::new() } }
    }

    fn block(&mut self, may_nest: bool) -> Vec<Statement> {
        let variable = self.random.usize(..self.program.variables.len());
        let mut block = vec![Statement::Set { variable, value: self.operand() }];
        if self.program.has_ram() && self.one_in(8) {
            block.push(self.write(0));
        }
        if may_nest && self.one_in(4) {
            block.push(self.when(false));
        }
        block
    }

    /// A few values, so that much of the rest is only partly used or not at all.
    fn outputs(&mut self) {
        for _ in 0..self.random.usize(1..6) {
            let id = if self.random.bool() { self.operation() } else { self.operand() };
            self.program.outputs.push(id);
        }
    }
}
