//! A kernel's values in a circuit, and the circuit of each operator.

use super::graph::Op;
use super::value::Value;
use super::{Format, fixed_circuits, tabled};
use crate::arith::Float;
use crate::hdl::{Bundle, Fixed, Module, Signal};
use crate::num::{Encoding, Rounding, Shape};

/// One of a kernel's values in a circuit.
#[derive(Clone, Copy, Debug)]
pub enum Wire<'m> {
    /// A condition, as one bit.
    Bool(Signal<'m>),
    /// A number of a floating-point kernel.
    Float(Float<'m>),
    /// A number of a fixed-point kernel.
    Fixed(Fixed<'m>),
}

impl<'m> Bundle<'m> for Wire<'m> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
        match self {
            Self::Bool(bit) => Self::Bool(bit.map_signals(replace)),
            Self::Float(number) => Self::Float(number.map_signals(replace)),
            Self::Fixed(number) => Self::Fixed(number.map_signals(replace)),
        }
    }
}

impl<'m> Wire<'m> {
    /// Its bits.
    pub fn bits(self) -> Signal<'m> {
        match self {
            Self::Bool(bit) => bit,
            Self::Float(number) => number.bits(),
            Self::Fixed(number) => number.raw(),
        }
    }

    /// The floating-point number, if it is one.
    pub fn float(self) -> Option<Float<'m>> {
        if let Self::Float(number) = self { Some(number) } else { None }
    }

    /// The fixed-point number, if it is one.
    pub fn fixed(self) -> Option<Fixed<'m>> {
        if let Self::Fixed(number) = self { Some(number) } else { None }
    }

    #[track_caller]
    pub(super) fn from_bits(bits: Signal<'m>, format: Option<Format>) -> Self {
        match format {
            None => Self::Bool(bits.resize(Shape::BIT)),
            Some(Format::Float(format)) => Self::Float(Float::from_bits(bits, format)),
            Some(Format::Fixed(format)) => {
                Self::Fixed(bits.resize(format.shape).with_point(format.fraction_bits))
            }
        }
    }

    pub(super) fn constant(m: &'m Module, value: &Value) -> Self {
        Self::from_bits(m.constant(value.to_bits()), value.format())
    }

    pub(super) fn named(self, name: &str) -> Self {
        self.map_signals(&mut |bits, _| bits.named(name))
    }

    fn convert(self, format: Format) -> Self {
        match (self, format) {
            (Self::Bool(_), _) => self,
            (Self::Float(a), Format::Float(to)) => Self::Float(a.convert(to).value),
            (Self::Float(a), Format::Fixed(to)) => Self::Fixed(a.to_fixed(to, Rounding::NearestEven).value),
            (Self::Fixed(a), Format::Float(to)) => {
                Self::Float(Float::from_fixed(a.raw().module(), a, to).value)
            }
            (Self::Fixed(a), Format::Fixed(to)) => Self::Fixed(a.convert(to, Rounding::NearestEven)),
        }
    }
}

/// The results of the unit that works out `op`, whose own result has `format`. Only a function's has more than one.
pub fn circuit<'m>(op: &Op, operands: &[Wire<'m>], format: Option<Format>) -> Vec<Wire<'m>> {
    let floats: Vec<Float> = operands.iter().filter_map(|wire| wire.float()).collect();
    let bits = match (op, operands) {
        (Op::Function(function), _) => {
            return tabled::unit(*function, &floats).into_iter().map(Wire::Float).collect();
        }
        (Op::Convert(format), [a]) => a.convert(*format).bits(),
        (Op::Select, [condition, a, b]) => condition.bits().select(a.bits(), b.bits()),
        (Op::Not, [a]) => !a.bits(),
        (Op::And, [a, b]) => a.bits() & b.bits(),
        (Op::Or, [a, b]) => a.bits() | b.bits(),
        (_, [Wire::Fixed(_), ..]) => {
            fixed_circuits::circuit(op, &operands.iter().filter_map(|wire| wire.fixed()).collect::<Vec<_>>())
        }
        _ => float_circuit(op, &floats),
    };
    vec![Wire::from_bits(bits, format)]
}

fn float_circuit<'m>(op: &Op, operands: &[Float<'m>]) -> Signal<'m> {
    let number = match (op, operands) {
        (Op::Less, &[a, b]) => return a.compare(b).less.value,
        (Op::LessEq, &[a, b]) => return a.compare(b).less_or_equal.value,
        (Op::Equal, &[a, b]) => return a.compare(b).equal.value,
        (Op::Neg, &[a]) => -a,
        (Op::Abs, &[a]) => a.abs(),
        (Op::Add, &[a, b]) => a + b,
        (Op::Sub, &[a, b]) => a - b,
        (Op::Mul, &[a, b]) => a * b,
        (Op::Div, &[a, b]) => a / b,
        (Op::MulAdd, &[a, b, c]) => a.mul_add(b, c).value,
        (Op::Sqrt, &[a]) => a.sqrt().value,
        (Op::Min, &[a, b]) => a.min(b),
        (Op::Max, &[a, b]) => a.max(b),
        _ => unreachable!("{op:?} is no operator of floating-point numbers"),
    };
    number.bits()
}
