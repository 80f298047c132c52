//! One field's value, to and from text.

use std::fmt::Write;

use num_traits::Signed;

use super::float;
use crate::error::{Error, Result};
use crate::formats::file::quote;
use crate::formats::number::{Number, hex_digits, twos_complement};
use crate::formats::table::with_decimal_point;
use crate::manifest::Field;
use crate::num::{BigInt, FloatValue};

/// Reads a number that fits `field`. Hex with no sign is the field's bits, so `0xffff` is -1 in 16 signed bits.
pub(super) fn from_text(text: &str, field: &Field) -> Result<BigInt> {
    let pointed = text.contains(',').then(|| with_decimal_point(text, false)).transpose()?;
    let plain = pointed.as_deref().unwrap_or(text);
    if let Some(format) = field.float.filter(|_| hex_digits(text).is_none()) {
        return float::from_text(plain, format);
    }
    let value = match plain.parse()? {
        Number::Integer(bits) if field.signed && hex_digits(text).is_some() => {
            twos_complement(&bits, field.bits.into()).unwrap_or(bits)
        }
        Number::Integer(value) => value,
        real => real.whole().ok_or_else(|| not_whole(text, field))?,
    };
    check_fits(&value, field)?;
    Ok(value)
}

pub(super) fn write_text(text: &mut String, value: &BigInt, field: &Field) {
    match field.float {
        Some(format) => text.push_str(&float::to_text(&FloatValue::from_bits(format, value))),
        None => write!(text, "{value}").expect("a String takes any text"),
    }
}

pub(super) fn check_fits(value: &BigInt, field: &Field) -> Result<()> {
    let magnitude_bits = u64::from(magnitude_bits(field));
    let fits = if value.is_negative() {
        field.signed && (value.bits() <= magnitude_bits || (!value).bits() <= magnitude_bits)
    } else {
        value.bits() <= magnitude_bits
    };
    if fits {
        return Ok(());
    }
    let kind = if field.signed { "signed" } else { "unsigned" };
    Err(Error::new(format!(
        "{} does not fit the field `{}`, whose {} {kind} bits hold {}",
        quote(&field.show(value)),
        field.name,
        field.bits,
        range(field)
    )))
}

/// The field's width without its sign.
pub(super) fn magnitude_bits(field: &Field) -> u32 {
    field.bits.saturating_sub(field.signed.into())
}

fn range(field: &Field) -> String {
    let limit = BigInt::from(1) << magnitude_bits(field);
    format!("{} to {}", if field.signed { -&limit } else { BigInt::ZERO }, &limit - 1)
}

fn not_whole(text: &str, field: &Field) -> Error {
    let help = match field.fraction_bits {
        Some(bits) => format!("give the raw integer, which is the value times 2^{bits}"),
        None => format!("scale the values to integers from {}", range(field)),
    };
    Error::new(format!("{} is not a whole number, as the field `{}` needs", quote(text), field.name))
        .help(help)
}
