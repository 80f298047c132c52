use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// An IEEE 754 binary format, and how arithmetic in it treats the smallest numbers.
///
/// It rounds to nearest, ties to even. Every NaN that an operator gives is the positive quiet one with no payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct FloatFormat {
    exponent_bits: u32,
    fraction_bits: u32,
    subnormals: bool,
    rounds_to_odd: bool,
}

impl FloatFormat {
    /// binary16.
    pub const F16: Self = Self::ieee(5, 10);
    /// bfloat16.
    pub const BF16: Self = Self::ieee(8, 7);
    /// binary32.
    pub const F32: Self = Self::ieee(8, 23);
    /// binary64.
    pub const F64: Self = Self::ieee(11, 52);

    const NAMED: [(&str, Self); 4] =
        [("f16", Self::F16), ("bf16", Self::BF16), ("f32", Self::F32), ("f64", Self::F64)];

    const fn ieee(exponent_bits: u32, fraction_bits: u32) -> Self {
        Self { exponent_bits, fraction_bits, subnormals: true, rounds_to_odd: false }
    }

    /// The format with these fields, and a sign.
    ///
    /// # Errors
    /// Unless there are 2 to 15 exponent bits and 1 to 112 fraction bits.
    pub fn new(exponent_bits: u32, fraction_bits: u32) -> Result<Self> {
        if (2..=15).contains(&exponent_bits) && (1..=112).contains(&fraction_bits) {
            return Ok(Self::ieee(exponent_bits, fraction_bits));
        }
        Err(Error::new(format!("the format e{exponent_bits}m{fraction_bits} is out of range"))
            .help("a format has 2 to 15 exponent bits and 1 to 112 fraction bits"))
    }

    /// The same format without subnormal numbers, which is cheaper. A subnormal operand reads as zero, and a
    /// result that is less than the least normal number, once rounded as if the exponent had no limit, becomes zero.
    /// Both keep their sign.
    #[must_use]
    pub const fn flushing(self) -> Self {
        Self { subnormals: false, ..self }
    }

    /// The format in which a fused kernel keeps values of this one.
    ///
    /// Its exponent reaches far enough that it needs no subnormals. In place of rounding, an inexact result has
    /// its last bit set. With two more fraction bits that errs by half as much, and rounds to this format as the
    /// exact result would.
    pub(crate) fn fused(self) -> Self {
        let reach = self.bias() as u32 + self.precision();
        let exponent_bits = (self.exponent_bits + 1).max(reach.ilog2() + 2);
        Self { exponent_bits, fraction_bits: self.fraction_bits + 2, subnormals: false, rounds_to_odd: true }
    }

    /// The same fields, with IEEE 754's own arithmetic.
    pub(crate) const fn stored(self) -> Self {
        Self::ieee(self.exponent_bits, self.fraction_bits)
    }

    pub(crate) const fn to_nearest(self) -> Self {
        Self { rounds_to_odd: false, ..self }
    }

    /// The width of the exponent field.
    pub const fn exponent_bits(self) -> u32 {
        self.exponent_bits
    }

    /// The width of the fraction field.
    pub const fn fraction_bits(self) -> u32 {
        self.fraction_bits
    }

    /// Whether it has subnormal numbers.
    pub const fn has_subnormals(self) -> bool {
        self.subnormals
    }

    pub(crate) const fn rounds_to_odd(self) -> bool {
        self.rounds_to_odd
    }

    /// The width of a whole number.
    pub const fn bits(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    /// The bits of a normal number's significand, the hidden one included.
    pub const fn precision(self) -> u32 {
        self.fraction_bits + 1
    }

    /// The exponent field of 1.0.
    pub const fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The exponent field of infinities and NaNs.
    pub const fn special_exponent(self) -> i32 {
        (1 << self.exponent_bits) - 1
    }
}

impl fmt::Display for FloatFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { exponent_bits, fraction_bits, .. } = *self;
        match Self::NAMED.iter().find(|(_, named)| *named == self.stored()) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "e{exponent_bits}m{fraction_bits}"),
        }
    }
}

impl FromStr for FloatFormat {
    type Err = Error;

    /// `f16`, `bf16`, `f32`, `f64`, or `eXmY` for X exponent bits and Y fraction bits.
    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_ascii_lowercase();
        if let Some((_, format)) = Self::NAMED.iter().find(|(known, _)| *known == name) {
            return Ok(*format);
        }
        let fields = name.strip_prefix('e').and_then(|fields| fields.split_once('m'));
        match fields.and_then(|(exponent, fraction)| exponent.parse().ok().zip(fraction.parse().ok())) {
            Some((exponent_bits, fraction_bits)) => Self::new(exponent_bits, fraction_bits),
            None => Err(Error::new(format!("{text:?} is not a floating-point format"))
                .help("use f16, bf16, f32, f64, or eXmY for X exponent bits and Y fraction bits")),
        }
    }
}

impl TryFrom<String> for FloatFormat {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<FloatFormat> for String {
    fn from(format: FloatFormat) -> Self {
        format.to_string()
    }
}
