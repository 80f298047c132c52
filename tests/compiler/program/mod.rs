//! Programs over the whole of `Signal`, as plain data that is both interpreted and built as a circuit.

mod build;
mod generate;
mod interpret;

use gatewright::prelude::{BigInt, Rounding, Shape};
pub use generate::Features;
pub use interpret::Interpreter;

/// The position of an earlier value.
type Id = usize;

#[derive(Debug, Default)]
pub struct Program {
    pub inputs: Vec<Shape>,
    values: Vec<Value>,
    variables: Vec<Variable>,
    /// Each RAM's shape and depth.
    rams: Vec<(Shape, usize)>,
    statements: Vec<Statement>,
    outputs: Vec<Id>,
}

#[derive(Debug)]
struct Value {
    op: Op,
    /// It holds every result. Operations on bits see the value in this shape.
    shape: Shape,
    name: Option<String>,
}

#[derive(Debug)]
enum Op {
    Input(usize),
    Constant(BigInt),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    /// From this bit up, as many as the value's shape has.
    Bits(Id, u32),
    Concat(Vec<Id>),
    Repeat(Id, u32),
    Sum(Vec<Id>),
    Round(Id, u32, Rounding),
    Select(Id, Id, Id),
    Choose(Id, Vec<Id>),
    Lookup(Id, Vec<BigInt>),
    /// A wire that is driven by a chain of conditions and values, or else by the last value.
    FirstOf(Vec<(Id, Id)>, Id),
    Delay(Id, u32),
    Variable(usize),
    Read(usize, Id),
}

#[derive(Clone, Copy, Debug)]
enum Unary {
    Negate,
    Not,
    Abs,
    Any,
    All,
    Parity,
    AsSigned,
    AsUnsigned,
    Wrap,
    Saturate,
}

#[derive(Clone, Copy, Debug)]
enum Binary {
    Add,
    Sub,
    Mul,
    WrappingAdd,
    WrappingSub,
    And,
    Or,
    Xor,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    ShiftLeft,
    ShiftRight,
}

/// State that statements set.
#[derive(Debug)]
enum Variable {
    Register {
        shape: Shape,
        reset: BigInt,
    },
    /// A wire that is read only through a delay.
    DelayedWire {
        shape: Shape,
        steps: u32,
    },
}

impl Variable {
    fn shape(&self) -> Shape {
        let (Self::Register { shape, .. } | Self::DelayedWire { shape, .. }) = self;
        *shape
    }
}

/// What is stored is wrapped to the shape of its place.
#[derive(Debug)]
enum Statement {
    Set { variable: usize, value: Id },
    Write { ram: usize, address: Id, word: Id },
    When { cases: Vec<(Id, Vec<Statement>)>, otherwise: Vec<Statement> },
}

impl Program {
    pub fn has_ram(&self) -> bool {
        !self.rams.is_empty()
    }

    fn shape(&self, id: Id) -> Shape {
        self.values[id].shape
    }
}
