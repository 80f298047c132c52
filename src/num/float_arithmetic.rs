//! IEEE 754 arithmetic on the host, by exact integers. The operators in hardware are checked against this.

use std::cmp::Ordering;

use num_bigint::{BigUint, Sign};
use num_traits::Zero;

use super::FloatFormat;
use super::float_value::Meaning::{self, Finite, Infinite, Nan};
use super::float_value::{Exact, FloatValue, flag};

impl FloatValue {
    /// `self + other`.
    pub fn add(&self, other: &Self) -> (Self, u8) {
        settle(self.format(), sum(self.meaning(), other.meaning()))
    }

    /// `self - other`.
    pub fn sub(&self, other: &Self) -> (Self, u8) {
        self.add(&other.with_sign(!other.is_negative()))
    }

    /// `self * other`.
    pub fn mul(&self, other: &Self) -> (Self, u8) {
        settle(self.format(), product(self.meaning(), other.meaning()))
    }

    /// `self * factor + addend`, rounded once. Zero times infinity is invalid even beside a quiet NaN.
    pub fn mul_add(&self, factor: &Self, addend: &Self) -> (Self, u8) {
        settle(self.format(), sum(product(self.meaning(), factor.meaning()), addend.meaning()))
    }

    /// `self / divisor`.
    pub fn div(&self, divisor: &Self) -> (Self, u8) {
        let (format, negative) = (self.format(), self.is_negative() != divisor.is_negative());
        let quotient = match (self.meaning(), divisor.meaning()) {
            (a @ Nan { .. }, b) | (b, a @ Nan { .. }) => either_nan(&a, &b),
            (Infinite { .. }, Infinite { .. }) => INVALID,
            (Infinite { .. }, _) => Infinite { negative },
            (_, Infinite { .. }) => Finite(Exact { negative, magnitude: BigUint::ZERO, exponent: 0 }),
            (Finite(a), Finite(b)) if b.magnitude.is_zero() && a.magnitude.is_zero() => INVALID,
            (_, Finite(b)) if b.magnitude.is_zero() => {
                return (Self::infinity(format, negative), flag::DIVIDE_BY_ZERO);
            }
            (Finite(a), Finite(b)) => {
                let spare = 2 * format.precision() + 2;
                let dividend = a.magnitude << spare;
                let is_exact = (&dividend % &b.magnitude).is_zero();
                just_above(negative, dividend / b.magnitude, is_exact, a.exponent - b.exponent - spare as i32)
            }
        };
        settle(format, quotient)
    }

    /// The square root. That of -0 is -0.
    pub fn sqrt(&self) -> (Self, u8) {
        let root = match self.meaning() {
            Finite(zero) if zero.magnitude.is_zero() => Finite(zero),
            Infinite { negative: true } | Finite(Exact { negative: true, .. }) => INVALID,
            Finite(Exact { magnitude, exponent, .. }) => {
                let spare = 2 * self.format().precision() as i32 + 4 + exponent.rem_euclid(2);
                let radicand = magnitude << spare;
                let root = radicand.sqrt();
                let is_exact = &root * &root == radicand;
                just_above(false, root, is_exact, (exponent - spare) / 2)
            }
            other => other,
        };
        settle(self.format(), root)
    }

    /// The lesser of the two. A NaN gives way to a number, and -0 is less than 0.
    #[must_use]
    pub fn min(&self, other: &Self) -> Self {
        self.extreme(other, Ordering::Less)
    }

    /// The greater of the two. A NaN gives way to a number, and 0 is greater than -0.
    #[must_use]
    pub fn max(&self, other: &Self) -> Self {
        self.extreme(other, Ordering::Greater)
    }

    fn extreme(&self, other: &Self, wanted: Ordering) -> Self {
        let by_sign = other.is_negative().cmp(&self.is_negative());
        let order = self.compare(other).map(|order| order.then(by_sign));
        let keeps_self = other.is_nan() || order == Some(wanted);
        if keeps_self { self } else { other }.convert(self.format()).0
    }

    /// The flags of comparing two numbers. Only a `quiet` comparison, such as equality, allows a quiet NaN.
    pub fn comparison_flags(&self, other: &Self, quiet: bool) -> u8 {
        let is_invalid = |value: &Self| matches!(value.meaning(), Nan { signalling } if signalling || !quiet);
        if is_invalid(self) || is_invalid(other) { flag::INVALID } else { 0 }
    }
}

/// An operation with no result raises the flag that a signalling NaN does.
const INVALID: Meaning = Nan { signalling: true };

fn settle(format: FloatFormat, meaning: Meaning) -> (FloatValue, u8) {
    match meaning {
        Nan { signalling } => FloatValue::nan(format, signalling),
        Infinite { negative } => (FloatValue::infinity(format, negative), 0),
        Finite(exact) => FloatValue::rounded(format, &exact),
    }
}

fn either_nan(a: &Meaning, b: &Meaning) -> Meaning {
    Nan { signalling: [a, b].iter().any(|side| matches!(side, Nan { signalling: true })) }
}

/// A value that has been rounded down to `floor`, with a last bit that says whether anything was lost.
fn just_above(negative: bool, floor: BigUint, is_exact: bool, exponent: i32) -> Meaning {
    Finite(Exact { negative, magnitude: (floor << 1) + u8::from(!is_exact), exponent: exponent - 1 })
}

fn sum(a: Meaning, b: Meaning) -> Meaning {
    match (a, b) {
        (a @ Nan { .. }, b) | (b, a @ Nan { .. }) => either_nan(&a, &b),
        (Infinite { negative: a }, Infinite { negative: b }) if a != b => INVALID,
        (infinite @ Infinite { .. }, _) | (_, infinite @ Infinite { .. }) => infinite,
        (Finite(a), Finite(b)) => {
            let exponent = a.exponent.min(b.exponent);
            let (sign, magnitude) = (a.units(exponent) + b.units(exponent)).into_parts();
            Finite(Exact { negative: sign == Sign::Minus || (a.negative && b.negative), magnitude, exponent })
        }
    }
}

fn product(a: Meaning, b: Meaning) -> Meaning {
    match (a, b) {
        (a @ Nan { .. }, b) | (b, a @ Nan { .. }) => either_nan(&a, &b),
        (Infinite { .. }, Finite(zero)) | (Finite(zero), Infinite { .. }) if zero.magnitude.is_zero() => {
            INVALID
        }
        (Infinite { negative: a }, Infinite { negative: b } | Finite(Exact { negative: b, .. }))
        | (Finite(Exact { negative: a, .. }), Infinite { negative: b }) => Infinite { negative: a != b },
        (Finite(a), Finite(b)) => Finite(Exact {
            negative: a.negative != b.negative,
            magnitude: a.magnitude * b.magnitude,
            exponent: a.exponent + b.exponent,
        }),
    }
}
