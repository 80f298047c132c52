use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::{Float, Signed, ToPrimitive, Zero};

use super::Rounding;

const FRACTION_BITS: i32 = 192;

/// A real number with 192 fraction bits, for the constants and tables that `f64` is too coarse to make.
///
/// Its functions are for arguments of up to a few units, and lose only the last few bits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precise(BigInt);

impl Precise {
    /// `units * 2^exponent`.
    pub fn scaled(units: impl Into<BigInt>, exponent: i32) -> Self {
        Self(Rounding::Floor.scale(&units.into(), exponent + FRACTION_BITS))
    }

    /// The same value, unless it is not finite.
    pub fn from_f64(value: f64) -> Option<Self> {
        let (mantissa, exponent, sign) = value.integer_decode();
        value.is_finite().then(|| Self::scaled(BigInt::from(mantissa) * sign, exponent.into()))
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN) * f64::from(-FRACTION_BITS).exp2()
    }

    /// The nearest whole number of units of `2^-fraction_bits`.
    pub fn to_units(&self, fraction_bits: i32) -> BigInt {
        Rounding::NearestEven.scale(&self.0, fraction_bits - FRACTION_BITS)
    }

    /// Half a turn, in radians.
    pub fn pi() -> Self {
        static PI: LazyLock<Precise> = LazyLock::new(|| Precise::from(1).atan() * 4);
        PI.clone()
    }

    /// Its magnitude.
    #[must_use]
    pub fn abs(&self) -> Self {
        Self(self.0.abs())
    }

    /// The square root of its magnitude.
    #[must_use]
    pub fn sqrt(&self) -> Self {
        Self((self.0.abs() << FRACTION_BITS).sqrt())
    }

    /// `e` to its power.
    #[must_use]
    pub fn exp(&self) -> Self {
        series(1.into(), |term, n| term * self / n, |_| 1)
    }

    /// Its natural logarithm. It must be above zero.
    #[must_use]
    pub fn ln(&self) -> Self {
        let ratio = (self - 1) / (self + 1);
        let square = &ratio * &ratio;
        series(ratio, |term, _| term * &square, |n| 2 * n + 1) * 2
    }

    /// Its sine.
    #[must_use]
    pub fn sin(&self) -> Self {
        let factor = -(self * self);
        series(self.clone(), |term, n| term * &factor / (2 * n * (2 * n + 1)), |_| 1)
    }

    /// Its cosine.
    #[must_use]
    pub fn cos(&self) -> Self {
        let factor = -(self * self);
        series(1.into(), |term, n| term * &factor / (2 * n * (2 * n - 1)), |_| 1)
    }

    /// Its arctangent.
    #[must_use]
    pub fn atan(&self) -> Self {
        // The series is quick for a small tangent, so the angle is halved twice first.
        let halve = |tangent: &Self| tangent / ((tangent * tangent + 1).sqrt() + 1);
        let small = halve(&halve(self));
        let factor = -(&small * &small);
        series(small, |term, _| term * &factor, |n| 2 * n + 1) * 4
    }
}

/// The sum of `term[n] / divisor(n)`, where each term is made from the one before, until they vanish.
fn series(first: Precise, next: impl Fn(Precise, i32) -> Precise, divisor: impl Fn(i32) -> i32) -> Precise {
    let (mut sum, mut term) = (first.clone(), first);
    for n in 1.. {
        term = next(term, n);
        if term.0.is_zero() {
            break;
        }
        sum.0 += &term.0 / divisor(n);
    }
    sum
}

impl From<i32> for Precise {
    fn from(value: i32) -> Self {
        Self::scaled(value, 0)
    }
}

impl Neg for Precise {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident: |$a:ident, $b:ident| $precise:expr, $whole:expr;)*) => {$(
        impl $trait<&Precise> for &Precise {
            type Output = Precise;
            fn $method(self, other: &Precise) -> Precise {
                let ($a, $b) = (&self.0, &other.0);
                Precise($precise)
            }
        }

        impl $trait<i32> for &Precise {
            type Output = Precise;
            fn $method(self, $b: i32) -> Precise {
                let $a = &self.0;
                Precise($whole)
            }
        }

        impl $trait<Precise> for &Precise {
            type Output = Precise;
            fn $method(self, other: Precise) -> Precise {
                self.$method(&other)
            }
        }

        impl<T> $trait<T> for Precise
        where
            for<'a> &'a Precise: $trait<T, Output = Precise>,
        {
            type Output = Precise;
            fn $method(self, other: T) -> Precise {
                (&self).$method(other)
            }
        }
    )*};
}

// Products and quotients go towards zero, so that a series' terms get there.
operators! {
    Add add: |a, b| a + b, a + (BigInt::from(b) << FRACTION_BITS);
    Sub sub: |a, b| a - b, a - (BigInt::from(b) << FRACTION_BITS);
    Mul mul: |a, b| BigInt::from_biguint(a.sign() * b.sign(), (a.magnitude() * b.magnitude()) >> FRACTION_BITS), a * b;
    Div div: |a, b| (a << FRACTION_BITS) / b, a / b;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_agree_with_published_digits_and_with_each_other() {
        let digits =
            |value: Precise| (value * Precise::scaled(BigInt::from(10).pow(40), 0)).to_units(0).to_string();
        assert_eq!(digits(Precise::pi()), "31415926535897932384626433832795028841972");
        assert_eq!(digits(Precise::from(2).ln()), "6931471805599453094172321214581765680755");
        assert_eq!(digits(Precise::from(1).exp()), "27182818284590452353602874713526624977572");
        let x = Precise::from(5) / 7;
        for (value, again) in [(x.ln().exp(), &x), ((x.sin() / x.cos()).atan(), &x)] {
            assert!((value - again).abs() < Precise::scaled(1, -180));
        }
    }
}
