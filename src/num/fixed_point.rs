use std::fmt;

use num_bigint::BigInt;
use num_traits::{Float, ToPrimitive};

use super::{Range, Rounding, Shape};
use crate::error::{Error, Result};

/// A fixed-point format: an integer that counts units of `2^-fraction_bits`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FixedFormat {
    /// The integer's width and signedness.
    pub shape: Shape,
    /// Where the binary point is. It may lie outside the bits, on either side.
    pub fraction_bits: i32,
}

impl FixedFormat {
    /// A signed format of `bits` bits in all.
    pub const fn signed(bits: u32, fraction_bits: i32) -> Self {
        Self { shape: super::signed(bits), fraction_bits }
    }

    /// An unsigned format of `bits` bits in all.
    pub const fn unsigned(bits: u32, fraction_bits: i32) -> Self {
        Self { shape: super::unsigned(bits), fraction_bits }
    }

    /// The format of a type from the `fixed` crate, as in `FixedFormat::of::<I1F15>()`.
    pub const fn of<F: fixed::traits::Fixed>() -> Self {
        let shape = Shape { bits: F::INT_NBITS + F::FRAC_NBITS, signed: F::IS_SIGNED };
        Self { shape, fraction_bits: F::FRAC_NBITS as i32 }
    }
}

impl fmt::Display for FixedFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} with {} fraction bits", self.shape, self.fraction_bits)
    }
}

/// A fixed-point number on the host, of any width.
///
/// ```
/// use fixed::types::{I1F15, I8F24};
/// use gatewright::num::FixedValue;
///
/// let gain = FixedValue::from(I1F15::from_num(-0.75));
/// assert_eq!(gain.to_fixed::<I8F24>()?, I8F24::from_num(-0.75));
/// # Ok::<(), gatewright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixedValue {
    raw: BigInt,
    format: FixedFormat,
}

impl FixedValue {
    /// `raw` units of `format`.
    ///
    /// # Errors
    /// If the format cannot hold that many.
    pub fn from_raw(raw: impl Into<BigInt>, format: FixedFormat) -> Result<Self> {
        let value = Self { raw: raw.into(), format };
        if Range::exactly(value.raw.clone()).fits(format.shape) {
            Ok(value)
        } else {
            Err(Error::new(format!("{} does not fit {format}", value.to_f64())))
        }
    }

    /// The value of `format` nearest to `value`.
    ///
    /// # Errors
    /// If `value` is out of the format's range, or is not finite.
    pub fn from_f64(value: f64, format: FixedFormat) -> Result<Self> {
        if !value.is_finite() {
            return Err(Error::new(format!("{value} is not a fixed-point number")));
        }
        let (mantissa, exponent, sign) = value.integer_decode();
        let exponent = i32::from(exponent).saturating_add(format.fraction_bits);
        if mantissa != 0 && i64::from(exponent) > i64::from(format.shape.bits) {
            return Err(Error::new(format!("{value} does not fit {format}")));
        }
        Self::from_raw(Rounding::NearestEven.scale(&(BigInt::from(mantissa) * sign), exponent), format)
    }

    /// The number of units.
    pub fn raw(&self) -> &BigInt {
        &self.raw
    }

    /// Its format.
    pub fn format(&self) -> FixedFormat {
        self.format
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.raw.to_f64().unwrap_or(f64::NAN) * (-f64::from(self.format.fraction_bits)).exp2()
    }

    /// The same number in a type from the `fixed` crate.
    ///
    /// # Errors
    /// If that type cannot hold it exactly.
    pub fn to_fixed<F: fixed::traits::Fixed>(&self) -> Result<F>
    where
        F::Bits: TryFrom<BigInt>,
    {
        let format = FixedFormat::of::<F>();
        // A longer move would leave no bit in the type either.
        let reach = i32::try_from(self.raw.bits() + u64::from(format.shape.bits)).unwrap_or(i32::MAX);
        let gained = format.fraction_bits.saturating_sub(self.format.fraction_bits).clamp(-reach, reach);
        let raw = Rounding::Floor.scale(&self.raw, gained);
        let exact = Rounding::Floor.scale(&raw, -gained) == self.raw;
        match F::Bits::try_from(raw) {
            Ok(bits) if exact => Ok(F::from_bits(bits)),
            _ => Err(Error::new(format!("{format} cannot hold {} exactly", self.to_f64()))),
        }
    }
}

impl<F: fixed::traits::Fixed> From<F> for FixedValue
where
    BigInt: From<F::Bits>,
{
    fn from(value: F) -> Self {
        Self { raw: value.to_bits().into(), format: FixedFormat::of::<F>() }
    }
}
