//! The hardware's arithmetic, by plain integers that share no code with its circuits.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use smallvec::SmallVec;

use super::graph::Op;
use super::interpret::Arithmetic;
use super::tabled::TabledFunctions;
use super::value::Value;
use crate::num::{FixedFormat, FloatValue};

#[derive(Default)]
pub struct Exact {
    functions: TabledFunctions,
}

impl Arithmetic for Exact {
    type Value = Value;

    fn apply(&self, op: &Op, operands: &[&Value]) -> Value {
        let compared = |wanted: fn(Ordering) -> bool| Value::Bool(order(operands).is_some_and(wanted));
        match (op, operands) {
            (Op::Constant(value), _) => value.clone(),
            (Op::Convert(format), [value]) => value.convert(*format),
            (Op::Select, &[condition, then, otherwise]) => {
                if Self::holds(condition) { then } else { otherwise }.clone()
            }
            (Op::Not, [a]) => Value::Bool(!Self::holds(a)),
            (Op::And, [a, b]) => Value::Bool(Self::holds(a) && Self::holds(b)),
            (Op::Or, [a, b]) => Value::Bool(Self::holds(a) || Self::holds(b)),
            (Op::Less, _) => compared(Ordering::is_lt),
            (Op::LessEq, _) => compared(Ordering::is_le),
            (Op::Equal, _) => compared(Ordering::is_eq),
            (_, [Value::Fixed(_, format), ..]) => {
                let units: SmallVec<[_; 3]> = operands.iter().map(|operand| operand.to_bits()).collect();
                Value::saturated(fixed(op, &units, *format), *format)
            }
            _ => {
                let floats = operands.iter().filter_map(|operand| match operand {
                    Value::Float(value) => Some(value),
                    _ => None,
                });
                Value::Float(self.float(op, &floats.collect::<SmallVec<[_; 3]>>()))
            }
        }
    }

    fn holds(condition: &Value) -> bool {
        *condition == Value::Bool(true)
    }
}

impl Exact {
    fn float(&self, op: &Op, operands: &[&FloatValue]) -> FloatValue {
        match (op, operands) {
            (Op::Neg, [a]) => a.with_sign(!a.is_negative()),
            (Op::Abs, [a]) => a.with_sign(false),
            (Op::Add, [a, b]) => a.add(b).0,
            (Op::Sub, [a, b]) => a.sub(b).0,
            (Op::Mul, [a, b]) => a.mul(b).0,
            (Op::Div, [a, b]) => a.div(b).0,
            (Op::MulAdd, [a, b, c]) => a.mul_add(b, c).0,
            (Op::Sqrt, [a]) => a.sqrt().0,
            (Op::Min, [a, b]) => FloatValue::min(a, b),
            (Op::Max, [a, b]) => FloatValue::max(a, b),
            (Op::Function(function), _) => self.functions.apply(*function, operands),
            _ => unreachable!("{op:?} is no operator of floating-point numbers"),
        }
    }
}

fn order(operands: &[&Value]) -> Option<Ordering> {
    match operands {
        [Value::Float(a), Value::Float(b)] => a.compare(b),
        [Value::Fixed(a, _), Value::Fixed(b, _)] => Some(a.cmp(b)),
        _ => None,
    }
}

/// The result's units, before they saturate.
fn fixed(op: &Op, operands: &[BigInt], format: FixedFormat) -> BigInt {
    let point = format.fraction_bits;
    match (op, operands) {
        (Op::Neg, [a]) => -a,
        (Op::Abs, [a]) => a.abs(),
        (Op::Add, [a, b]) => a + b,
        (Op::Sub, [a, b]) => a - b,
        (Op::Mul, [a, b]) => (a * b) >> point,
        (Op::Div, [a, b]) if b.is_zero() => a << format.shape.bits,
        (Op::Div, [a, b]) => (a << point) / b,
        (Op::MulAdd, [a, b, c]) => ((a * b) >> point) + c,
        (Op::Sqrt, [a]) => (a.max(&BigInt::ZERO) << point).sqrt(),
        (Op::Min, [a, b]) => a.min(b).clone(),
        (Op::Max, [a, b]) => a.max(b).clone(),
        _ => unreachable!("{op:?} is no operator of fixed-point numbers"),
    }
}
