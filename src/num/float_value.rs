//! Floating-point numbers of any format on the host, and the rounding of an exact value to one.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, ToPrimitive, Zero};

use super::{Bits, FixedFormat, FixedValue, FloatFormat, Rounding};

/// IEEE 754's exception flags, as the bits of a `flags` field.
pub mod flag {
    /// The result is not the exact one.
    pub const INEXACT: u8 = 1;
    /// The result is inexact, and tiny after rounding.
    pub const UNDERFLOW: u8 = 2;
    /// The result is too large, and has become infinite.
    pub const OVERFLOW: u8 = 4;
    /// A finite number other than zero was divided by zero.
    pub const DIVIDE_BY_ZERO: u8 = 8;
    /// There is no result, or an operand is a signalling NaN.
    pub const INVALID: u8 = 16;
}

/// A floating-point number on the host. Its arithmetic works out each result exactly, and then rounds it.
///
/// Each operation also gives its [`flag`]s. Two values are equal if their bits are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FloatValue {
    format: FloatFormat,
    bits: Bits,
}

/// What a number's bits stand for.
#[derive(Clone, Debug)]
pub(super) enum Meaning {
    Nan { signalling: bool },
    Infinite { negative: bool },
    Finite(Exact),
}

/// `magnitude * 2^exponent`, with a sign even when it is zero.
#[derive(Clone, Debug)]
pub(super) struct Exact {
    pub negative: bool,
    pub magnitude: BigUint,
    pub exponent: i32,
}

impl Exact {
    /// Its value in units of `2^exponent`, which must be no more than its own.
    pub fn units(&self, exponent: i32) -> BigInt {
        let sign = if self.negative { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, &self.magnitude << self.exponent.abs_diff(exponent))
    }
}

impl FloatValue {
    /// The number with these bits. Any above the format's width are ignored.
    pub fn from_bits(format: FloatFormat, bits: &BigInt) -> Self {
        Self { format, bits: Bits::wrapping(format.bits(), bits) }
    }

    /// The number nearest to `value`.
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        Self::from_bits(FloatFormat::F64, &value.to_bits().into()).convert(format).0
    }

    /// The number nearest to `value * 2^exponent`.
    pub fn from_scaled(format: FloatFormat, value: &BigInt, exponent: i32) -> (Self, u8) {
        Self::rounded(
            format,
            &Exact { negative: value.sign() == Sign::Minus, magnitude: value.magnitude().clone(), exponent },
        )
    }

    /// Its format.
    pub fn format(&self) -> FloatFormat {
        self.format
    }

    /// Its bits, as an unsigned number.
    pub fn to_bits(&self) -> BigInt {
        self.bits.to_int(false)
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::F64).0.bits.unsigned().to_u64().unwrap_or(0))
    }

    /// A finite number as an integer and the power of two that it counts.
    pub fn to_scaled(&self) -> Option<(BigInt, i32)> {
        let Meaning::Finite(exact) = self.meaning() else { return None };
        Some((exact.units(exact.exponent), exact.exponent))
    }

    /// Whether it is not a number.
    pub fn is_nan(&self) -> bool {
        matches!(self.meaning(), Meaning::Nan { .. })
    }

    /// Its sign bit.
    pub fn is_negative(&self) -> bool {
        self.bits.top_bit()
    }

    /// The same number with this sign bit.
    #[must_use]
    pub fn with_sign(&self, negative: bool) -> Self {
        let mut bits = self.bits.slice(0, self.format.bits() - 1);
        bits.append(&negative.into());
        Self { format: self.format, bits }
    }

    /// The nearest number of another format.
    pub fn convert(&self, format: FloatFormat) -> (Self, u8) {
        match self.meaning() {
            Meaning::Nan { signalling } => Self::nan(format, signalling),
            Meaning::Infinite { negative } => (Self::infinity(format, negative), 0),
            Meaning::Finite(exact) => Self::rounded(format, &exact),
        }
    }

    /// The number in a fixed-point format. One that is out of range saturates, and NaN gives zero; both are invalid.
    pub fn to_fixed(&self, format: FixedFormat, rounding: Rounding) -> (FixedValue, u8) {
        let limits = format.shape.range();
        let (raw, flags) = match self.meaning() {
            Meaning::Nan { .. } => (BigInt::ZERO, flag::INVALID),
            Meaning::Infinite { negative } => (if negative { limits.min } else { limits.max }, flag::INVALID),
            Meaning::Finite(exact) => {
                let (units, exponent) = (exact.units(exact.exponent), exact.exponent + format.fraction_bits);
                let rounded = rounding.scale(&units, exponent);
                match rounded.clone().clamp(limits.min, limits.max) {
                    clamped if clamped != rounded => (clamped, flag::INVALID),
                    _ if Rounding::Floor.scale(&rounded, -exponent) != units => (rounded, flag::INEXACT),
                    _ => (rounded, 0),
                }
            }
        };
        (FixedValue::from_raw(raw, format).expect("the value has been clamped"), flags)
    }

    /// How it compares with another number, unless either is NaN. The two zeros are equal.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let rank = |negative: bool| if negative { -1 } else { 1 };
        Some(match (self.meaning(), other.meaning()) {
            (Meaning::Nan { .. }, _) | (_, Meaning::Nan { .. }) => return None,
            (Meaning::Infinite { negative: a }, Meaning::Infinite { negative: b }) => rank(a).cmp(&rank(b)),
            (Meaning::Infinite { negative }, _) => rank(negative).cmp(&0),
            (_, Meaning::Infinite { negative }) => 0.cmp(&rank(negative)),
            (Meaning::Finite(a), Meaning::Finite(b)) => {
                let exponent = a.exponent.min(b.exponent);
                a.units(exponent).cmp(&b.units(exponent))
            }
        })
    }

    pub(super) fn meaning(&self) -> Meaning {
        let (format, negative) = (self.format, self.is_negative());
        let fraction = self.bits.slice(0, format.fraction_bits());
        let field = self.bits.slice(format.fraction_bits(), format.exponent_bits()).to_index() as i32;
        if field == format.special_exponent() {
            return if fraction.is_zero() {
                Meaning::Infinite { negative }
            } else {
                Meaning::Nan { signalling: !fraction.top_bit() }
            };
        }
        let magnitude = match field {
            0 if format.has_subnormals() => fraction.unsigned().clone(),
            0 => BigUint::ZERO,
            _ => fraction.unsigned() + (BigUint::one() << format.fraction_bits()),
        };
        Meaning::Finite(Exact {
            negative,
            magnitude,
            exponent: field.max(1) - format.bias() - format.fraction_bits() as i32,
        })
    }

    fn from_fields(format: FloatFormat, negative: bool, exponent: i32, fraction: BigUint) -> Self {
        let mut bits = Bits::new(format.fraction_bits(), fraction);
        bits.append(&Bits::new(format.exponent_bits(), exponent.unsigned_abs()));
        bits.append(&negative.into());
        Self { format, bits }
    }

    pub(super) fn nan(format: FloatFormat, invalid: bool) -> (Self, u8) {
        let quiet = BigUint::one() << (format.fraction_bits() - 1);
        (
            Self::from_fields(format, false, format.special_exponent(), quiet),
            if invalid { flag::INVALID } else { 0 },
        )
    }

    pub(super) fn infinity(format: FloatFormat, negative: bool) -> Self {
        Self::from_fields(format, negative, format.special_exponent(), BigUint::ZERO)
    }

    pub(super) fn rounded(format: FloatFormat, exact: &Exact) -> (Self, u8) {
        let zero = Self::from_fields(format, exact.negative, 0, BigUint::ZERO);
        if exact.magnitude.is_zero() {
            return (zero, 0);
        }
        // The value in units of `2^unit`, rounded, and whether that changed it.
        let in_units = |unit: i32| {
            let (magnitude, places) = (BigInt::from(exact.magnitude.clone()), exact.exponent - unit);
            let is_inexact =
                Rounding::Floor.scale(&magnitude, places) != Rounding::Ceiling.scale(&magnitude, places);
            let units = match format.rounds_to_odd() {
                true => Rounding::Floor.scale(&magnitude, places) | BigInt::from(is_inexact),
                false => Rounding::NearestEven.scale(&magnitude, places),
            };
            (units.into_parts().1, is_inexact)
        };
        let (precision, least_unit) =
            (format.precision() as i32, 1 - format.bias() - format.fraction_bits() as i32);
        let natural_unit = exact.exponent + exact.magnitude.bits() as i32 - precision;
        let is_tiny = natural_unit + in_units(natural_unit).0.bits() as i32 - precision < least_unit;
        if is_tiny && !format.has_subnormals() {
            return (zero, flag::UNDERFLOW | flag::INEXACT);
        }
        let unit = natural_unit.max(least_unit);
        let (units, is_inexact) = in_units(unit);
        let field = (unit - least_unit + 1 + units.bits() as i32 - precision).max(0);
        if field >= format.special_exponent() {
            return (Self::infinity(format, exact.negative), flag::OVERFLOW | flag::INEXACT);
        }
        let flags = if is_inexact { flag::INEXACT | if is_tiny { flag::UNDERFLOW } else { 0 } } else { 0 };
        (Self::from_fields(format, exact.negative, field, units), flags)
    }
}
