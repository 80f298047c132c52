//! What a `float` core computes.

use std::fmt;

use crate::num::{FixedFormat, FloatFormat, Rounding};

pub struct FloatCore {
    pub task: Task,
    /// Whether the exception flags follow the result.
    pub flags: bool,
}

#[derive(Clone, Copy)]
pub enum Task {
    Apply(Op, FloatFormat),
    Convert(FloatFormat, FloatFormat),
    FromFixed(FixedFormat, FloatFormat),
    ToFixed(FloatFormat, FixedFormat, Rounding),
}

/// An operation on numbers of one format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Fma,
    Div,
    Sqrt,
    Lt,
    Le,
    Eq,
    Min,
    Max,
    SinCos,
    Atan2,
    Rsqrt,
    Exp,
    Ln,
}

/// The value of `op` for every conversion.
pub const CONVERT: &str = "convert";

impl Op {
    pub const NAMED: [(&str, Self); 16] = [
        ("add", Self::Add),
        ("sub", Self::Sub),
        ("mul", Self::Mul),
        ("fma", Self::Fma),
        ("div", Self::Div),
        ("sqrt", Self::Sqrt),
        ("lt", Self::Lt),
        ("le", Self::Le),
        ("eq", Self::Eq),
        ("min", Self::Min),
        ("max", Self::Max),
        ("sincos", Self::SinCos),
        ("atan2", Self::Atan2),
        ("rsqrt", Self::Rsqrt),
        ("exp", Self::Exp),
        ("ln", Self::Ln),
    ];

    /// Whether it is within 1 ulp, and not correctly rounded.
    pub fn is_function(self) -> bool {
        matches!(self, Self::SinCos | Self::Atan2 | Self::Rsqrt | Self::Exp | Self::Ln)
    }

    pub fn has_flags(self) -> bool {
        !self.is_function() && !matches!(self, Self::Min | Self::Max)
    }
}

impl Task {
    /// Its value of `op`.
    pub fn name(self) -> &'static str {
        let is_own = |op: Op| matches!(self, Self::Apply(own, _) if own == op);
        Op::NAMED.into_iter().find(|&(_, op)| is_own(op)).map_or(CONVERT, |(name, _)| name)
    }

    /// The operands' format, or the result's where the operand is in fixed point.
    pub fn float_format(self) -> FloatFormat {
        let (Self::Apply(_, format)
        | Self::Convert(format, _)
        | Self::FromFixed(_, format)
        | Self::ToFixed(format, ..)) = self;
        format
    }

    /// The input's fields.
    pub fn operands(self) -> &'static [&'static str] {
        match self {
            Self::Apply(Op::Fma, _) => &["a", "b", "c"],
            Self::Apply(Op::Sqrt | Op::SinCos | Op::Rsqrt | Op::Exp | Op::Ln, _) => &["a"],
            Self::Apply(..) => &["a", "b"],
            _ => &["a"],
        }
    }

    /// The output's fields, apart from `flags`.
    pub fn results(self) -> &'static [&'static str] {
        if matches!(self, Self::Apply(Op::SinCos, _)) { &["sin", "cos"] } else { &["result"] }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Apply(_, format) => write!(f, "{format} {}", self.name()),
            Self::Convert(from, to) => write!(f, "{from} to {to}"),
            Self::FromFixed(from, to) => write!(f, "{} to {to}", spelled(from)),
            Self::ToFixed(from, to, _) => write!(f, "{from} to {}", spelled(to)),
        }
    }
}

/// As a design file has it: `i32`, or `u8f24`.
fn spelled(FixedFormat { shape, fraction_bits }: FixedFormat) -> String {
    let whole = format!("{}{}", if shape.signed { 'i' } else { 'u' }, shape.bits as i32 - fraction_bits);
    if fraction_bits == 0 { whole } else { format!("{whole}f{fraction_bits}") }
}
