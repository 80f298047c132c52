//! A number taken apart.

use super::Float;
use crate::arith::Sticky;
use crate::hdl::Signal;
use crate::num::FloatFormat;

/// A number's fields, and one bit for each thing that it may be.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'m> {
    pub format: FloatFormat,
    pub sign: Signal<'m>,
    pub exponent: Signal<'m>,
    pub fraction: Signal<'m>,
    /// The hidden bit: it is neither zero nor subnormal.
    pub hidden: Signal<'m>,
    /// It is infinite or NaN.
    pub special: Signal<'m>,
    /// It is zero, or reads as zero.
    pub zero: Signal<'m>,
    pub infinite: Signal<'m>,
    pub nan: Signal<'m>,
    pub signalling: Signal<'m>,
}

/// A finite number other than zero: `significand * 2^(exponent - bias)`, with the point after the top bit.
#[derive(Clone, Copy)]
pub(crate) struct Scaled<'m> {
    pub exponent: Signal<'m>,
    pub significand: Signal<'m>,
}

impl<'m> Float<'m> {
    pub(crate) fn fields(self, name: &str) -> Fields<'m> {
        let (format, split) = (self.format(), self.format().fraction_bits());
        let named = |signal: Signal<'m>, part: &str| signal.named(format!("{name}_{part}"));
        let (fraction, exponent) =
            (named(self.bits().bits(..split), "fraction"), named(self.magnitude().bits(split..), "exponent"));
        let (hidden, special) = (named(exponent.any(), "hidden"), named(exponent.all(), "special"));
        let has_fraction = named(fraction.any(), "has_fraction");
        let zero = if format.has_subnormals() { !(hidden | has_fraction) } else { !hidden };
        let nan = special & has_fraction;
        let (infinite, signalling) = (special & !has_fraction, nan & !fraction.top_bit());
        Fields {
            format,
            sign: self.sign(),
            exponent,
            fraction,
            hidden,
            special,
            zero,
            infinite,
            nan,
            signalling,
        }
    }
}

impl<'m> Fields<'m> {
    /// Its value as it is stored, so that a subnormal number has leading zeros.
    pub fn stored(self) -> Scaled<'m> {
        let m = self.sign.module();
        if !self.format.has_subnormals() {
            return Scaled { exponent: self.exponent, significand: m.concat([self.fraction, m.constant(1)]) };
        }
        // A subnormal number has the scale of an exponent field of 1.
        let exponent = m.concat([self.exponent.bit(0) | !self.hidden, self.exponent.bits(1..)]);
        Scaled { exponent, significand: m.concat([self.fraction, self.hidden]) }
    }

    /// Its value with the top bit of the significand set.
    pub fn normalized(self, name: &str) -> Scaled<'m> {
        let (m, stored, split) = (self.sign.module(), self.stored(), self.format.fraction_bits());
        if !self.format.has_subnormals() {
            return stored;
        }
        let (moved, distance) = Sticky::exact(stored.significand).normalize(split, None, split + 1, name);
        Scaled {
            exponent: stored.exponent - distance,
            significand: m.concat([moved.bits.bits(..split), m.constant(1)]),
        }
    }
}
