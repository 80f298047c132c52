//! The numbers that a kernel's function is written over.

use std::ops::{BitAnd, BitOr, Neg, Not};

use num_traits::NumOps;

/// A number on the host, or a value in a pipeline. Each method means the same in both, special cases included.
///
/// There is no `if` on a value, since hardware works out both sides. Compare, and then [`select`](Self::select).
/// `%` works on the host only.
pub trait Real: Copy + NumOps + Neg<Output = Self> {
    /// The result of a comparison.
    type Bool: Copy + Not<Output = Self::Bool> + BitAnd<Output = Self::Bool> + BitOr<Output = Self::Bool>;

    /// The number nearest to `value`.
    fn lit(value: f64) -> Self;

    /// `self < other`. Every comparison with NaN is false, and the two zeros are equal.
    fn less(self, other: Self) -> Self::Bool;

    /// `self <= other`.
    fn less_eq(self, other: Self) -> Self::Bool;

    /// `self == other`.
    fn equals(self, other: Self) -> Self::Bool;

    /// `self > other`.
    #[track_caller]
    fn greater(self, other: Self) -> Self::Bool {
        other.less(self)
    }

    /// `self >= other`.
    #[track_caller]
    fn greater_eq(self, other: Self) -> Self::Bool {
        other.less_eq(self)
    }

    /// `then` if `condition` holds, and otherwise `otherwise`.
    fn select(condition: Self::Bool, then: Self, otherwise: Self) -> Self;

    /// Its magnitude.
    fn abs(self) -> Self;

    /// The lesser of the two. A NaN gives way to a number, and -0 is less than 0.
    fn min(self, other: Self) -> Self;

    /// The greater of the two. A NaN gives way to a number, and 0 is greater than -0.
    fn max(self, other: Self) -> Self;

    /// `self * factor + addend`, rounded once.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    /// A whole power, by squaring and multiplying from the exponent's highest bit. A negative one then divides 1.
    #[track_caller]
    fn powi(self, exponent: i32) -> Self {
        let count = exponent.unsigned_abs();
        let Some(highest) = count.checked_ilog2() else { return Self::lit(1.0) };
        let mut power = self;
        for bit in (0..highest).rev() {
            power = power * power;
            if count >> bit & 1 == 1 {
                power = power * self;
            }
        }
        if exponent < 0 { Self::lit(1.0) / power } else { power }
    }

    /// The square root.
    fn sqrt(self) -> Self;

    /// `1 / sqrt(self)`.
    fn rsqrt(self) -> Self;

    /// The sine. It is NaN for a magnitude of 2^21 or more, as are the cosine and the tangent.
    fn sin(self) -> Self;

    /// The cosine.
    fn cos(self) -> Self;

    /// The sine and the cosine. Those of one angle share a unit, however they are asked for.
    #[track_caller]
    fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    /// The tangent.
    fn tan(self) -> Self;

    /// The angle of the point `(x, self)`, from -pi to pi.
    fn atan2(self, x: Self) -> Self;

    /// The arctangent.
    fn atan(self) -> Self;

    /// The arcsine.
    fn asin(self) -> Self;

    /// The arccosine.
    fn acos(self) -> Self;

    /// `e` to its power.
    fn exp(self) -> Self;

    /// The natural logarithm.
    fn ln(self) -> Self;

    /// `self` to any power. It is 1 if `exponent` is 0 or `self` is 1. Otherwise a negative base gives NaN, even with
    /// a whole exponent, and -0 counts as 0.
    fn powf(self, exponent: Self) -> Self;

    /// Runs `body`, which gives the next state and whether that is the last, at most `most_passes` times. Gives the
    /// state after the last pass, and whether the body said so.
    ///
    /// The body may use any earlier value. In a kernel it may not hold another `repeat`.
    fn repeat<const N: usize>(
        most_passes: u32,
        state: [Self; N],
        body: impl Fn([Self; N]) -> ([Self; N], Self::Bool),
    ) -> ([Self; N], Self::Bool);
}
