//! A kernel's values on the host, with the hardware's exact bits.

use num_bigint::BigInt;

use super::Format;
use crate::num::{FixedFormat, FloatFormat, FloatValue, Range, Rounding};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Bool(bool),
    Float(FloatValue),
    /// A count of the format's units.
    Fixed(BigInt, FixedFormat),
}

impl Value {
    pub fn from_bits(format: Format, bits: &BigInt) -> Self {
        match format {
            Format::Float(format) => Self::Float(FloatValue::from_bits(format, bits)),
            Format::Fixed(format) => Self::Fixed(format.shape.wrap(bits), format),
        }
    }

    pub fn nearest(format: Format, value: f64) -> Self {
        Self::Float(FloatValue::from_bits(FloatFormat::F64, &value.to_bits().into())).convert(format)
    }

    pub fn saturated(units: BigInt, format: FixedFormat) -> Self {
        let Range { min, max } = format.shape.range();
        Self::Fixed(units.clamp(min, max), format)
    }

    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Bool(_) => None,
            Self::Float(value) => Some(value.format().into()),
            Self::Fixed(_, format) => Some((*format).into()),
        }
    }

    /// The integer that a port's field holds.
    pub fn to_bits(&self) -> BigInt {
        match self {
            Self::Bool(holds) => (*holds).into(),
            Self::Float(value) => value.to_bits(),
            Self::Fixed(units, _) => units.clone(),
        }
    }

    pub fn to_f64(&self) -> f64 {
        match self.convert(FloatFormat::F64.into()) {
            Self::Float(value) => value.to_f64(),
            _ => f64::from(*self == Self::Bool(true)),
        }
    }

    /// The nearest number of `format`. A condition stays as it is.
    pub fn convert(&self, format: Format) -> Self {
        match (self, format) {
            (Self::Bool(_), _) => self.clone(),
            (Self::Float(value), Format::Float(to)) => Self::Float(value.convert(to).0),
            (Self::Float(value), Format::Fixed(to)) => {
                Self::Fixed(value.to_fixed(to, Rounding::NearestEven).0.raw().clone(), to)
            }
            (Self::Fixed(units, from), Format::Float(to)) => {
                Self::Float(FloatValue::from_scaled(to, units, -from.fraction_bits).0)
            }
            (Self::Fixed(units, from), Format::Fixed(to)) => {
                Self::saturated(Rounding::NearestEven.scale(units, to.fraction_bits - from.fraction_bits), to)
            }
        }
    }

    /// `n`, if its magnitude is `2^n`.
    pub fn power_of_two(&self) -> Option<i32> {
        let (units, exponent) = match self {
            Self::Bool(_) => return None,
            Self::Float(value) => value.to_scaled()?,
            Self::Fixed(units, format) => (units.clone(), -format.fraction_bits),
        };
        (units.magnitude().count_ones() == 1).then(|| exponent + units.bits() as i32 - 1)
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::Bool(false)
    }
}
