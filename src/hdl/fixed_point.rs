//! Fixed-point signals.

use std::ops::{Add, Mul, Neg, Sub};

use super::{Module, Signal};
use crate::num::{FixedFormat, FixedValue, Rounding};

/// A signal that counts units of `2^-fraction_bits`. `+`, `-` and `*` line up the points and lose nothing.
///
/// ```
/// use fixed::types::I1F15;
/// use gatewright::prelude::*;
///
/// let m = Module::new("gain", Platform::new(Target::ECP5_85K, Mhz(200)));
/// let format = FixedFormat::of::<I1F15>();
/// let scaled = m
///     .input_stream("s_axis", ("sample", format))
///     .pipeline("scale", |x| (x * I1F15::from_num(0.7)).convert(format, Rounding::NearestEven));
/// m.output_stream("m_axis", scaled);
/// m.finish()?;
/// # Ok::<(), gatewright::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Fixed<'m> {
    raw: Signal<'m>,
    fraction_bits: i32,
}

/// A [`Fixed`], an integer signal, or a constant: a [`FixedValue`] or a number from the `fixed` crate.
pub trait IntoFixed<'m> {
    /// The signal, with any constant made in `module`.
    #[track_caller]
    fn into_fixed(self, module: &'m Module) -> Fixed<'m>;
}

impl<'m> IntoFixed<'m> for Fixed<'m> {
    fn into_fixed(self, _: &'m Module) -> Self {
        self
    }
}

impl<'m> IntoFixed<'m> for Signal<'m> {
    fn into_fixed(self, _: &'m Module) -> Fixed<'m> {
        self.with_point(0)
    }
}

impl<'m, T: Into<FixedValue>> IntoFixed<'m> for T {
    fn into_fixed(self, module: &'m Module) -> Fixed<'m> {
        let value = self.into();
        module
            .constant(value.raw().clone())
            .resize(value.format().shape)
            .with_point(value.format().fraction_bits)
    }
}

impl<'m> Signal<'m> {
    /// The same bits, as a count of units of `2^-fraction_bits`.
    pub fn with_point(self, fraction_bits: i32) -> Fixed<'m> {
        Fixed { raw: self, fraction_bits }
    }
}

impl<'m> Fixed<'m> {
    /// The count of units.
    pub fn raw(self) -> Signal<'m> {
        self.raw
    }

    /// Its shape and point.
    pub fn format(self) -> FixedFormat {
        FixedFormat { shape: self.raw.shape(), fraction_bits: self.fraction_bits }
    }

    /// As [`Signal::named`].
    #[track_caller]
    #[must_use]
    pub fn named(self, name: impl AsRef<str>) -> Self {
        Self { raw: self.raw.named(name), ..self }
    }

    /// As [`Signal::delay`].
    #[track_caller]
    #[must_use]
    pub fn delay(self, count: u32) -> Self {
        Self { raw: self.raw.delay(count), ..self }
    }

    /// Its magnitude, which is exact for the most negative value too.
    #[track_caller]
    #[must_use]
    pub fn abs(self) -> Self {
        Self { raw: self.raw.abs(), ..self }
    }

    /// The value with this many fraction bits. It keeps every integer bit that it needs.
    #[track_caller]
    #[must_use]
    pub fn round(self, fraction_bits: i32, rounding: Rounding) -> Self {
        let places = fraction_bits.abs_diff(self.fraction_bits);
        let raw = if fraction_bits < self.fraction_bits {
            self.raw.round(places, rounding)
        } else {
            self.raw << places
        };
        Self { raw, fraction_bits }
    }

    /// The value in `format`, rounded and then saturated.
    #[track_caller]
    #[must_use]
    pub fn convert(self, format: FixedFormat, rounding: Rounding) -> Self {
        self.round(format.fraction_bits, rounding).raw.saturate(format.shape).with_point(format.fraction_bits)
    }

    /// The value in `format`, rounded and then wrapped.
    #[track_caller]
    #[must_use]
    pub fn wrap(self, format: FixedFormat, rounding: Rounding) -> Self {
        self.round(format.fraction_bits, rounding).raw.wrap(format.shape).with_point(format.fraction_bits)
    }

    /// `then` if the one bit `condition` is set, and otherwise `otherwise`.
    #[track_caller]
    pub fn select(condition: Signal<'m>, then: impl IntoFixed<'m>, otherwise: impl IntoFixed<'m>) -> Self {
        let (a, b, fraction_bits) = then.into_fixed(condition.module()).aligned(otherwise);
        Self { raw: condition.select(a, b), fraction_bits }
    }

    #[track_caller]
    fn aligned(self, other: impl IntoFixed<'m>) -> (Signal<'m>, Signal<'m>, i32) {
        let other = other.into_fixed(self.raw.module());
        let finest = self.fraction_bits.max(other.fraction_bits);
        (self.round(finest, Rounding::Floor).raw, other.round(finest, Rounding::Floor).raw, finest)
    }
}

macro_rules! comparisons {
    ($($method:ident $symbol:literal),*) => {
        impl<'m> Fixed<'m> {$(
            #[doc = concat!("One bit, set if `self ", $symbol, " other`.")]
            #[track_caller]
            pub fn $method(self, other: impl IntoFixed<'m>) -> Signal<'m> {
                let (a, b, _) = self.aligned(other);
                a.$method(b)
            }
        )*}
    };
}
comparisons!(eq "==", ne "!=", lt "<", le "<=", gt ">", ge ">=");

impl<'m, T: IntoFixed<'m>> Add<T> for Fixed<'m> {
    type Output = Self;
    #[track_caller]
    fn add(self, other: T) -> Self {
        let (a, b, fraction_bits) = self.aligned(other);
        Self { raw: a + b, fraction_bits }
    }
}

impl<'m, T: IntoFixed<'m>> Sub<T> for Fixed<'m> {
    type Output = Self;
    #[track_caller]
    fn sub(self, other: T) -> Self {
        let (a, b, fraction_bits) = self.aligned(other);
        Self { raw: a - b, fraction_bits }
    }
}

impl<'m, T: IntoFixed<'m>> Mul<T> for Fixed<'m> {
    type Output = Self;
    #[track_caller]
    fn mul(self, other: T) -> Self {
        let other = other.into_fixed(self.raw.module());
        Self {
            raw: self.raw * other.raw,
            fraction_bits: self.fraction_bits.saturating_add(other.fraction_bits),
        }
    }
}

impl Neg for Fixed<'_> {
    type Output = Self;
    #[track_caller]
    fn neg(self) -> Self {
        Self { raw: -self.raw, ..self }
    }
}
