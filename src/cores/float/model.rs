//! What the operator must give: exact arithmetic for IEEE 754's operators, and `libm` for the functions.

use std::cmp::Ordering;

use super::config::{FloatCore, Op, Task};
use crate::num::{BigInt, FloatFormat, FloatValue, Items};

/// The least magnitude that has no sine or cosine.
pub const SINCOS_LIMIT: f64 = (1 << 21) as f64;

pub fn results(core: &FloatCore, inputs: &Items) -> Items {
    let mut outputs = Items::new(core.task.results().len() + usize::from(core.flags));
    for (operands, last) in inputs.iter() {
        let (results, flags) = evaluate(core.task, operands);
        outputs.push(results.into_iter().chain(core.flags.then(|| flags.into())), last);
    }
    outputs
}

/// Two results that are each within 1 ulp of the truth are equal, or are neighbours.
pub fn tolerance(task: Task) -> u32 {
    match task {
        // `libm` rounds the quotient and then its arctangent, so its own error passes 1 ulp of `f64`.
        Task::Apply(Op::Atan2, format) if format.fraction_bits() > 50 => 2,
        Task::Apply(op, _) => op.is_function().into(),
        _ => 0,
    }
}

fn evaluate(task: Task, operands: &[BigInt]) -> (Vec<BigInt>, u8) {
    let x: Vec<_> = operands.iter().map(|bits| FloatValue::from_bits(task.float_format(), bits)).collect();
    match task {
        Task::Apply(op, _) => apply(op, &x),
        Task::Convert(_, to) => number(x[0].convert(to)),
        Task::FromFixed(from, to) => number(FloatValue::from_scaled(to, &operands[0], -from.fraction_bits)),
        Task::ToFixed(_, to, rounding) => {
            let (value, flags) = x[0].to_fixed(to, rounding);
            (vec![value.raw().clone()], flags)
        }
    }
}

fn apply(op: Op, x: &[FloatValue]) -> (Vec<BigInt>, u8) {
    let comparison = |holds: fn(Ordering) -> bool| {
        (vec![x[0].compare(&x[1]).is_some_and(holds).into()], x[0].comparison_flags(&x[1], op == Op::Eq))
    };
    let rounded = |values: &[f64]| {
        (values.iter().map(|&value| FloatValue::from_f64(x[0].format(), value).to_bits()).collect(), 0)
    };
    match op {
        Op::Add => number(x[0].add(&x[1])),
        Op::Sub => number(x[0].sub(&x[1])),
        Op::Mul => number(x[0].mul(&x[1])),
        Op::Fma => number(x[0].mul_add(&x[1], &x[2])),
        Op::Div => number(x[0].div(&x[1])),
        Op::Sqrt => number(x[0].sqrt()),
        Op::Lt => comparison(Ordering::is_lt),
        Op::Le => comparison(Ordering::is_le),
        Op::Eq => comparison(Ordering::is_eq),
        Op::Min => number((x[0].min(&x[1]), 0)),
        Op::Max => number((x[0].max(&x[1]), 0)),
        Op::SinCos if x[0].to_f64().abs() >= SINCOS_LIMIT => rounded(&[f64::NAN; 2]),
        Op::SinCos => rounded(&[libm::sin(x[0].to_f64()), libm::cos(x[0].to_f64())]),
        Op::Atan2 => rounded(&[libm::atan2(x[0].to_f64(), x[1].to_f64())]),
        Op::Rsqrt => number(reciprocal_root(&x[0])),
        Op::Exp => rounded(&[libm::exp(x[0].to_f64())]),
        Op::Ln => rounded(&[libm::log(x[0].to_f64())]),
    }
}

fn number((value, flags): (FloatValue, u8)) -> (Vec<BigInt>, u8) {
    (vec![value.to_bits()], flags)
}

fn reciprocal_root(x: &FloatValue) -> (FloatValue, u8) {
    let wide = FloatFormat::new(15, 112).expect("binary128 is in range");
    FloatValue::from_f64(wide, 1.0).div(&x.convert(wide).0.sqrt().0).0.convert(x.format())
}
