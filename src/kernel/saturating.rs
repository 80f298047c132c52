//! The `fixed` crate's numbers as [`Real`]s.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use fixed::traits::Fixed;

use super::Real;
use super::host::plain_conditions;

/// A number from the `fixed` crate that saturates as a kernel does, and never panics.
///
/// A product and a square root are rounded down, and a quotient towards zero. Dividing by zero gives the end of the
/// range that has the dividend's sign. Whatever would be NaN, such as `0 / 0` or the root of a negative number, is 0.
///
/// ```
/// use fixed::types::I8F8;
/// use gatewright::kernel::{Real, Saturating};
///
/// let hundred = Saturating::<I8F8>::lit(100.0);
/// assert_eq!((hundred * hundred).0, I8F8::MAX);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Saturating<F>(pub F);

macro_rules! operators {
    ($($trait:ident $method:ident: |$a:ident, $b:ident| $body:expr;)*) => {$(
        impl<F: Fixed> $trait for Saturating<F> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($body)
            }
        }
    )*};
}

operators! {
    Add add: |a, b| a.saturating_add(b);
    Sub sub: |a, b| a.saturating_sub(b);
    Mul mul: |a, b| a.saturating_mul(b);
    Rem rem: |a, b| a.checked_rem(b).unwrap_or(F::ZERO);
    Div div: |a, b| match a.cmp(&F::ZERO) {
        _ if b != F::ZERO => a.saturating_div(b),
        Ordering::Less => F::MIN,
        Ordering::Equal => F::ZERO,
        Ordering::Greater => F::MAX,
    };
}

impl<F: Fixed> Neg for Saturating<F> {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

macro_rules! through_f64 {
    ($($method:ident($($operand:ident)?)),*) => {$(
        fn $method(self $(, $operand: Self)?) -> Self {
            Self::lit(<f64 as Real>::$method(self.0.to_num() $(, $operand.0.to_num())?))
        }
    )*};
}

impl<F: Fixed> Real for Saturating<F> {
    plain_conditions!();
    through_f64!(rsqrt(), sin(), cos(), tan(), atan2(x), atan(), asin(), acos(), exp(), ln(), powf(exponent));

    fn lit(value: f64) -> Self {
        Self(if value.is_nan() { F::ZERO } else { F::saturating_from_num(value) })
    }

    fn abs(self) -> Self {
        Ord::max(self, -self)
    }

    fn min(self, other: Self) -> Self {
        Ord::min(self, other)
    }

    fn max(self, other: Self) -> Self {
        Ord::max(self, other)
    }

    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(self.0.saturating_mul_add(factor.0, addend.0))
    }

    fn sqrt(self) -> Self {
        Self(Ord::max(self.0, F::ZERO).saturating_sqrt())
    }
}
