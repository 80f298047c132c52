//! Floating-point numbers of any format, to and from decimal text.

use std::f64::consts::LOG10_2;

use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::error::{Error, Result};
use crate::formats::file::quote;
use crate::formats::number::{Number, decimal_to_float, hex_digits, split_sign};
use crate::num::{BigInt, FloatFormat, FloatValue, flag};

/// The bits of the number nearest to a decimal, or of `inf` or `nan`.
pub(super) fn from_text(text: &str, format: FloatFormat) -> Result<BigInt> {
    let (negative, magnitude) = split_sign(text);
    if hex_digits(magnitude).is_some() {
        return Err(Error::new(format!("{} has a sign, but hex gives a float's bits", quote(text)))
            .help("set the top bit, or write it in decimal"));
    }
    let is = |word: &str| magnitude.eq_ignore_ascii_case(word);
    let (value, flags) = if is("nan") {
        (FloatValue::from_f64(format, f64::NAN), 0)
    } else if is("inf") || is("infinity") {
        (FloatValue::from_f64(format, f64::INFINITY), 0)
    } else {
        text.parse::<Number>()?.to_float(format)
    };
    unless_too_large((value.with_sign(negative), flags))
}

/// The bits of a rounded number, which is refused if the rounding made it infinite.
pub(super) fn unless_too_large((value, flags): (FloatValue, u8)) -> Result<BigInt> {
    if flags & flag::OVERFLOW == 0 {
        return Ok(value.to_bits());
    }
    Err(Error::new(format!("a value is too large for the format {}", value.format()))
        .help("scale it down, use a wider format, or write `inf`"))
}

/// The shortest text that reads back to the same bits.
pub(super) fn to_text(value: &FloatValue) -> String {
    let (format, sign) = (value.format(), if value.is_negative() { "-" } else { "" });
    match value.to_scaled() {
        None if *value == FloatValue::from_f64(format, f64::NAN) => "nan".into(),
        None if value.is_nan() => format!("{:#x}", value.to_bits()),
        None => format!("{sign}inf"),
        Some(_) if format == FloatFormat::F32 => format!("{:?}", value.to_f64() as f32),
        Some(_) if format == FloatFormat::F64 => format!("{:?}", value.to_f64()),
        Some((units, _)) if units.is_zero() => format!("{sign}0.0"),
        Some((units, exponent)) => {
            let (digits, power) = shortest(&units.abs(), exponent, &value.with_sign(false));
            format!("{sign}{}", lay_out(&digits.to_string(), power))
        }
    }
}

/// The fewest digits, and their power of ten, that round to `value`, which is `units * 2^exponent`.
fn shortest(units: &BigInt, exponent: i32, value: &FloatValue) -> (BigInt, i32) {
    let part = |base: u32, power: i32| BigInt::from(base).pow(power.max(0).unsigned_abs());
    let mut power = (f64::from(exponent + units.bits() as i32) * LOG10_2) as i32;
    loop {
        let divisor = part(2, -exponent) * part(10, power);
        let (below, rest) = (units * part(2, exponent) * part(10, -power)).div_rem(&divisor);
        let nearest_first = if rest * 2 > divisor { [&below + 1, below] } else { [below.clone(), below + 1] };
        let reads_back = |digits: &BigInt| decimal_to_float(digits, power, value.format()).0 == *value;
        if let Some(digits) = nearest_first.into_iter().find(reads_back) {
            return (digits, power);
        }
        power -= 1;
    }
}

/// `digits * 10^power`, laid out as Rust does an `f64`.
fn lay_out(digits: &str, power: i32) -> String {
    let (point, digits) = (digits.len() as i32 + power, digits.trim_end_matches('0'));
    let width = point.unsigned_abs() as usize;
    match point {
        -3..=0 => format!("0.{}{digits}", "0".repeat(width)),
        1..=16 if width < digits.len() => format!("{}.{}", &digits[..width], &digits[width..]),
        1..=16 => format!("{digits:0<width$}.0"),
        _ if digits.len() == 1 => format!("{digits}e{}", point - 1),
        _ => format!("{}.{}e{}", &digits[..1], &digits[1..], point - 1),
    }
}
