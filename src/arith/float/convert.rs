//! Conversions between formats, and to and from fixed point and integers.

use super::round::{Cases, Unrounded};
use super::{Flagged, Float};
use crate::arith::Sticky;
use crate::hdl::{Fixed, IntoFixed, Module};
use crate::num::{FixedFormat, FloatFormat, Rounding, unsigned};

impl<'m> Float<'m> {
    /// The nearest number of `format`.
    pub fn convert(self, format: FloatFormat) -> Flagged<'m> {
        let (own, a) = (self.format(), self.fields("a"));
        let cases = Cases { invalid: a.signalling, ..Cases::new(a.nan, a.special, a.zero) };
        // A subnormal number needs no leading one if it is going to stay subnormal.
        let stays_subnormal = format.has_subnormals() && format.bias() <= own.bias();
        let x = if stays_subnormal { a.stored() } else { a.normalized("a") };
        let unrounded = Unrounded::new(
            a.sign,
            x.exponent + (format.bias() - own.bias()),
            Sticky::exact(x.significand),
            cases,
        );
        if stays_subnormal && format.bias() == own.bias() {
            unrounded.round_in_place(format)
        } else {
            unrounded.round(format)
        }
    }

    /// The number of `format` nearest to a fixed-point or integer signal.
    #[track_caller]
    pub fn from_fixed(m: &'m Module, value: impl IntoFixed<'m>, format: FloatFormat) -> Flagged<'m> {
        let value = value.into_fixed(m);
        let (magnitude, never) = (value.raw().abs().as_unsigned().named("magnitude"), m.constant(0));
        let top = magnitude.width().max(1) - 1;
        let (significand, distance) =
            Sticky::exact(magnitude).normalize(top, None, format.precision() + 2, "normalized");
        let exponent = i64::from(format.bias()) + i64::from(top) - i64::from(value.format().fraction_bits);
        let cases = Cases::new(never, never, !significand.bits.top_bit());
        Unrounded::new(value.raw().lt(0), exponent - distance, significand, cases)
            .known_normalized()
            .round(format)
    }

    /// The number in a fixed-point format, which with no fraction bits is an integer.
    ///
    /// One that is out of range saturates, and NaN gives zero. Both are invalid.
    #[track_caller]
    pub fn to_fixed(self, format: FixedFormat, rounding: Rounding) -> Flagged<'m, Fixed<'m>> {
        let (m, a, shape) = (self.bits().module(), self.fields("a"), format.shape);
        // The window's top bit is worth 2^bits units, which is past either end of the range.
        let top_exponent =
            i64::from(self.format().bias()) + i64::from(shape.bits) - i64::from(format.fraction_bits);
        let x = if top_exponent < 1 { a.normalized("a") } else { a.stored() };
        let gap = (top_exponent - x.exponent).named("gap");
        let significand = x.significand & !a.zero.repeat(x.significand.width());
        let distance = gap.wrap(unsigned(gap.range().max.bits().max(1) as u32));
        let aligned = Sticky::exact(significand).shift_right(distance, shape.bits + 2, "aligned").jammed();
        let signed_value =
            (aligned.resize(unsigned(shape.bits + 4)) ^ a.sign.repeat(shape.bits + 4)).as_signed() + a.sign;
        let rounded = signed_value.round(2, rounding).named("rounded");

        let limits = shape.range();
        let is_far = a.special | (gap.lt(0) & !a.zero);
        let invalid = (is_far | rounded.lt(&limits.min) | rounded.gt(&limits.max)).named("invalid");
        let raw = invalid.select(a.nan.select(0, a.sign.select(limits.min, limits.max)), rounded.wrap(shape));
        let flags = m.concat([aligned.bits(..2).any() & !invalid, m.constant(0).repeat(3), invalid]);
        Flagged { value: raw.resize(shape).with_point(format.fraction_bits), flags }
    }
}
