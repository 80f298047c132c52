use std::fmt;
use std::ops::{Add, Mul, Neg, Shl, Shr, Sub};

use num_bigint::BigInt;
use num_traits::Signed;

use super::Shape;

/// The integers from `min` to `max`, both included. Arithmetic on ranges gives the range of the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    /// The least value.
    pub min: BigInt,
    /// The greatest value.
    pub max: BigInt,
}

impl Range {
    /// From `min` to `max`.
    pub fn new(min: impl Into<BigInt>, max: impl Into<BigInt>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// One value alone.
    pub fn exactly(value: impl Into<BigInt>) -> Self {
        let value = value.into();
        Self { min: value.clone(), max: value }
    }

    /// The least range that holds all of `values`, or zero alone if there are none.
    pub fn spanning<'a>(values: impl IntoIterator<Item = &'a BigInt> + Clone) -> Self {
        let (min, max) = (values.clone().into_iter().min(), values.into_iter().max());
        Self { min: min.cloned().unwrap_or_default(), max: max.cloned().unwrap_or_default() }
    }

    /// The narrowest shape that holds it. That is unsigned unless a value is negative.
    pub fn shape(&self) -> Shape {
        if self.min.is_negative() {
            super::signed(self.signed_bits())
        } else {
            super::unsigned((self.max.bits() as u32).max(1))
        }
    }

    /// The width of the narrowest signed shape that holds it.
    pub fn signed_bits(&self) -> u32 {
        let magnitude =
            |value: &BigInt| if value.is_negative() { (value + 1u32).bits() } else { value.bits() };
        magnitude(&self.min).max(magnitude(&self.max)) as u32 + 1
    }

    /// Whether `shape` holds every value.
    pub fn fits(&self, shape: Shape) -> bool {
        if shape.signed && shape.bits > 0 {
            self.signed_bits() <= shape.bits
        } else {
            !self.min.is_negative() && self.max.bits() <= u64::from(shape.bits)
        }
    }

    /// The range of a value times itself.
    #[must_use]
    pub fn squared(&self) -> Self {
        let nearest_zero = BigInt::ZERO.max(self.min.clone()).min(self.max.clone());
        Self::new(nearest_zero.pow(2), self.min.pow(2).max(self.max.pow(2)))
    }

    /// The least range that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::spanning([&self.min, &self.max, &other.min, &other.max])
    }
}

impl Add for &Range {
    type Output = Range;
    fn add(self, other: Self) -> Range {
        Range::new(&self.min + &other.min, &self.max + &other.max)
    }
}

impl Sub for &Range {
    type Output = Range;
    fn sub(self, other: Self) -> Range {
        Range::new(&self.min - &other.max, &self.max - &other.min)
    }
}

impl Mul for &Range {
    type Output = Range;
    fn mul(self, other: Self) -> Range {
        let (a, b) = (self, other);
        Range::spanning(&[&a.min * &b.min, &a.min * &b.max, &a.max * &b.min, &a.max * &b.max])
    }
}

impl Neg for &Range {
    type Output = Range;
    fn neg(self) -> Range {
        Range::new(-&self.max, -&self.min)
    }
}

impl Shl<u32> for &Range {
    type Output = Range;
    fn shl(self, places: u32) -> Range {
        Range::new(&self.min << places, &self.max << places)
    }
}

impl Shr<u32> for &Range {
    type Output = Range;
    fn shr(self, places: u32) -> Range {
        Range::new(&self.min >> places, &self.max >> places)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
}
