//! `f32` and `f64` as [`Real`]s.

use super::Real;

/// The least angle whose sine the hardware does not work out.
const FAR_ANGLE: f64 = (1 << 21) as f64;

/// [`Real::repeat`], where a condition is a plain `bool`.
pub(super) fn repeat<S>(most_passes: u32, mut state: S, body: impl Fn(S) -> (S, bool)) -> (S, bool) {
    for _ in 0..most_passes {
        let (next, done) = body(state);
        if done {
            return (next, true);
        }
        state = next;
    }
    (state, false)
}

/// The methods that are the same for every ordered type on the host.
macro_rules! plain_conditions {
    () => {
        type Bool = bool;

        fn less(self, other: Self) -> bool {
            self < other
        }

        fn less_eq(self, other: Self) -> bool {
            self <= other
        }

        fn equals(self, other: Self) -> bool {
            self == other
        }

        fn select(condition: bool, then: Self, otherwise: Self) -> Self {
            if condition { then } else { otherwise }
        }

        fn repeat<const N: usize>(
            most_passes: u32,
            state: [Self; N],
            body: impl Fn([Self; N]) -> ([Self; N], bool),
        ) -> ([Self; N], bool) {
            super::host::repeat(most_passes, state, body)
        }
    };
}
pub(super) use plain_conditions;

macro_rules! floats {
    ($($type:ident),*) => {$(
        impl Real for $type {
            plain_conditions!();
            floats!(@inherent $type: abs(), sqrt(), atan(), asin(), acos(), exp(), ln(), atan2(x), mul_add(factor, addend));
            floats!(@of_angle $type: sin, cos, tan);

            fn lit(value: f64) -> Self {
                value as $type
            }

            fn min(self, other: Self) -> Self {
                if other.is_nan() || (!self.is_nan() && self.total_cmp(&other).is_lt()) { self } else { other }
            }

            fn max(self, other: Self) -> Self {
                if other.is_nan() || (!self.is_nan() && self.total_cmp(&other).is_gt()) { self } else { other }
            }

            fn rsqrt(self) -> Self {
                Self::lit(f64::from(self).sqrt().recip())
            }

            fn powf(self, exponent: Self) -> Self {
                if self < 0.0 && exponent != 0.0 { Self::NAN } else { $type::powf(self.abs(), exponent) }
            }
        }
    )*};
    (@inherent $type:ident: $($method:ident($($operand:ident),*)),*) => {$(
        fn $method(self $(, $operand: Self)*) -> Self {
            $type::$method(self $(, $operand)*)
        }
    )*};
    (@of_angle $type:ident: $($method:ident),*) => {$(
        fn $method(self) -> Self {
            if self.abs() < Self::lit(FAR_ANGLE) { $type::$method(self) } else { Self::NAN }
        }
    )*};
}
floats!(f32, f64);
