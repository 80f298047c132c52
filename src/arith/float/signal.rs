//! The floating-point signal, and the exception flags that come with a result.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::error::Error;
use crate::hdl::{Bundle, Layout, Module, Signal};
use crate::num::{Encoding, FloatFormat, FloatValue, Shape, unsigned};

/// A floating-point number in a circuit. `+`, `-`, `*` and `/` take two of one format, and round to it.
///
/// ```
/// use gatewright::arith::Float;
/// use gatewright::prelude::*;
///
/// let m = Module::new("ratio", Platform::new(Target::ECP5_85K, Mhz(200)));
/// let format = FloatFormat::F32;
/// let ratios = m.input_stream("s_axis", [("a", format), ("b", format)]).pipeline("divide", |[a, b]| a / b);
/// m.output_stream("m_axis", ratios);
///
/// let mut pairs = Items::new(2);
/// pairs.push([1f32.to_bits(), 3f32.to_bits()], false);
/// let run = m.finish()?.simulator().run(&[pairs], Traffic::FULL_RATE)?;
/// assert_eq!(run.outputs, [Items::from_samples([(1f32 / 3.0).to_bits()])]);
/// # Ok::<(), gatewright::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Float<'m> {
    bits: Signal<'m>,
    format: FloatFormat,
}

/// A result with its exception flags. Logic for flags that nothing reads is not built.
#[derive(Clone, Copy, Debug)]
pub struct Flagged<'m, T = Float<'m>> {
    /// The result.
    pub value: T,
    /// Five bits, as in [`crate::num::flag`].
    pub flags: Signal<'m>,
}

impl<'m> Float<'m> {
    /// The number with these bits, which must be unsigned and fit the format.
    #[track_caller]
    pub fn from_bits(bits: Signal<'m>, format: FloatFormat) -> Self {
        Self { bits: bits.resize(unsigned(format.bits())), format }
    }

    /// A constant.
    #[track_caller]
    pub fn constant(m: &'m Module, value: &FloatValue) -> Self {
        Self::from_bits(m.constant(value.to_bits()), value.format())
    }

    /// Its bits.
    pub fn bits(self) -> Signal<'m> {
        self.bits
    }

    /// Its format.
    pub fn format(self) -> FloatFormat {
        self.format
    }

    /// Its value, if it is a constant.
    pub fn as_constant(self) -> Option<FloatValue> {
        let range = self.bits.range();
        (range.min == range.max).then(|| FloatValue::from_bits(self.format, &range.min))
    }

    /// As [`Signal::named`].
    #[track_caller]
    #[must_use]
    pub fn named(self, name: impl AsRef<str>) -> Self {
        Self { bits: self.bits.named(name), ..self }
    }

    /// Its sign bit.
    pub fn sign(self) -> Signal<'m> {
        self.bits.top_bit()
    }

    /// Its bits without the sign. Their order is that of the numbers' magnitudes.
    pub fn magnitude(self) -> Signal<'m> {
        self.bits.bits(..self.format.bits() - 1)
    }

    /// The same number with this sign bit.
    #[track_caller]
    #[must_use]
    pub fn with_sign(self, sign: Signal<'m>) -> Self {
        Self::from_bits(sign.module().concat([self.magnitude(), sign]), self.format)
    }

    /// The same number with its sign bit clear.
    #[must_use]
    pub fn abs(self) -> Self {
        self.with_sign(self.bits.module().constant(0))
    }

    /// `then` if the one bit `condition` is set, and otherwise `otherwise`.
    #[track_caller]
    pub fn select(condition: Signal<'m>, then: Self, otherwise: Self) -> Self {
        Self::from_bits(condition.select(then.bits, then.alike(otherwise).bits), then.format)
    }

    /// `other`, which it is a mistake to give in another format.
    #[track_caller]
    pub(crate) fn alike(self, other: Self) -> Self {
        if other.format == self.format {
            return other;
        }
        let describe = |format: FloatFormat| {
            format!("{format}{}", if format.has_subnormals() { "" } else { ", flushing" })
        };
        let error = format!(
            "these numbers differ in format: {} and {}",
            describe(self.format),
            describe(other.format)
        );
        self.bits.module().fail(Error::new(error).help("`convert` one of them"));
        self
    }
}

impl<'m> Bundle<'m> for Float<'m> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
        Self { bits: replace(self.bits, Encoding::Float(self.format)), ..*self }
    }
}

impl<'m> Layout<'m> for (&str, FloatFormat) {
    type Data = Float<'m>;
    fn build(self, field: &mut dyn FnMut(&str, Shape, Encoding) -> Signal<'m>) -> Float<'m> {
        Float { bits: field(self.0, unsigned(self.1.bits()), Encoding::Float(self.1)), format: self.1 }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $flagged:ident),*) => {$(
        impl $trait for Float<'_> {
            type Output = Self;
            #[track_caller]
            fn $method(self, other: Self) -> Self {
                self.$flagged(other).value
            }
        }
    )*};
}
operators!(Add add add_flagged, Sub sub sub_flagged, Mul mul mul_flagged, Div div div_flagged);

impl Neg for Float<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.with_sign(!self.sign())
    }
}
