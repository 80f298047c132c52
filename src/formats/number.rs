//! Numbers as people write them, kept exactly.

use std::fmt;
use std::str::FromStr;

use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::file::quote;
use crate::error::{Error, Result};
use crate::num::{BigInt, FloatFormat, FloatValue};

/// These bound the time that one number can take.
const MAX_DIGITS: usize = 100_000;
const MAX_EXPONENT: u32 = 5_000;

/// A number, of the kind that it was written as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Number {
    /// Written with no point and no exponent: `-12`, `0x7f`.
    Integer(BigInt),
    /// Written with a point or an exponent, even if it is whole: `0.25`, `1.0`, `1e3`.
    Real(Decimal),
}

/// Exactly `digits * 10^exponent`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    digits: BigInt,
    exponent: i32,
}

impl Number {
    /// The value, if it has no fraction: `3`, `3.0` and `3e2` do not.
    pub fn whole(&self) -> Option<BigInt> {
        match self {
            Self::Integer(value) => Some(value.clone()),
            Self::Real(Decimal { digits, exponent }) => {
                let power = BigInt::from(10).pow(exponent.unsigned_abs());
                if *exponent >= 0 {
                    return Some(digits * power);
                }
                let (quotient, remainder) = digits.div_rem(&power);
                remainder.is_zero().then_some(quotient)
            }
        }
    }

    /// Whether it has no fraction.
    pub fn is_whole(&self) -> bool {
        self.whole().is_some()
    }

    /// The nearest number of a floating-point format, and the flags of that rounding.
    pub fn to_float(&self, format: FloatFormat) -> (FloatValue, u8) {
        match self {
            Self::Integer(value) => FloatValue::from_scaled(format, value, 0),
            Self::Real(Decimal { digits, exponent }) => decimal_to_float(digits, *exponent, format),
        }
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        let text = match self {
            Self::Integer(value) => value.to_string(),
            Self::Real(Decimal { digits, exponent }) => format!("{digits}e{exponent}"),
        };
        text.parse().expect("digits and an exponent are a float")
    }
}

/// The number of `format` nearest to `digits * 10^exponent`, and the flags of that rounding.
pub(super) fn decimal_to_float(digits: &BigInt, exponent: i32, format: FloatFormat) -> (FloatValue, u8) {
    let fives = BigInt::from(5).pow(exponent.unsigned_abs());
    if exponent >= 0 {
        return FloatValue::from_scaled(format, &(digits * fives), exponent);
    }
    // The quotient has bits to spare, and then one that says whether anything remains.
    let spare = fives.bits() as i32 + format.precision() as i32 + 2;
    let (quotient, remainder) = (digits << spare).div_rem(&fives);
    FloatValue::from_scaled(format, &(quotient * 2 + remainder.signum()), exponent - spare - 1)
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Real(_) => write!(f, "{:?}", self.to_f64()),
        }
    }
}

impl FromStr for Number {
    type Err = Error;

    /// Reads decimal or `0x` hex, with an optional sign.
    fn from_str(text: &str) -> Result<Self> {
        if let Ok(small) = text.parse::<i64>() {
            return Ok(Self::Integer(small.into()));
        }
        if text.len() > MAX_DIGITS {
            return Err(Error::new(format!("{} is over the limit of {MAX_DIGITS} digits", quote(text))));
        }
        parse(text).ok_or_else(|| why_not_a_number(text))
    }
}

fn parse(text: &str) -> Option<Number> {
    let (negative, magnitude) = split_sign(text);
    let signed = |value: BigInt| if negative { -value } else { value };
    if let Some(digits) = hex_digits(magnitude) {
        return unsigned(digits, 16).map(signed).map(Number::Integer);
    }
    if let Some(value) = unsigned(magnitude, 10) {
        return Some(Number::Integer(signed(value)));
    }
    let (mantissa, exponent) = magnitude.split_once(['e', 'E']).unwrap_or((magnitude, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i32>().ok().filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)?;
    let digits = signed(unsigned(&[whole, fraction].concat(), 10)?);
    Some(Number::Real(Decimal { digits, exponent: exponent - fraction.len() as i32 }))
}

/// Whether it is negative, and the rest. Typeset documents use U+2212 for minus.
pub(super) fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// What follows `0x`.
pub(super) fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// Digits alone, with no sign or separator.
pub(super) fn unsigned(digits: &str, radix: u32) -> Option<BigInt> {
    let plain = digits.len() <= MAX_DIGITS && digits.chars().all(|c| c.is_digit(radix));
    plain.then(|| BigInt::parse_bytes(digits.as_bytes(), radix)).flatten()
}

/// `pattern` as a two's complement number, if it is a pattern of `bits` bits.
pub(super) fn twos_complement(pattern: &BigInt, bits: u64) -> Option<BigInt> {
    match pattern.bits() {
        length if length > bits => None,
        length if length == bits && bits > 0 => Some(pattern - (BigInt::from(1) << bits)),
        _ => Some(pattern.clone()),
    }
}

/// Whether `text` stands where a number or a flag would, be it a good one or not.
pub(super) fn is_meant_as_number(text: &str) -> bool {
    let magnitude = split_sign(text.trim_start_matches('(')).1.trim_start_matches(['.', ',']);
    let is_flag = || ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    magnitude.starts_with(char::is_numeric) || is_flag() || is_not_finite(text) || is_spreadsheet_error(text)
}

fn is_not_finite(text: &str) -> bool {
    let magnitude = split_sign(text).1;
    ["nan", "inf", "infinity", "na", "n/a"].iter().any(|word| magnitude.eq_ignore_ascii_case(word))
}

/// `#N/A`, `#DIV/0!` and the like, which must not pass for comments.
pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"]
        .iter()
        .any(|code| text.starts_with(code))
}

/// Whether `text` reads as digits in threes, such as `12,345` or `1.234.567`.
pub(super) fn is_grouped(text: &str, separator: char) -> bool {
    let all_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    split_sign(text).1.split_once(separator).is_some_and(|(head, rest)| {
        let head_fits = (1..=3).contains(&head.len()) && !head.starts_with('0') && all_digits(head);
        head_fits && rest.split(separator).all(|group| group.len() == 3 && all_digits(group))
    })
}

fn why_not_a_number(text: &str) -> Error {
    let shown = quote(text);
    let is_complex = is_meant_as_number(text) && text.trim_end_matches(')').ends_with(['i', 'j', 'I', 'J']);
    if text.is_empty() {
        Error::new("a value is missing").help("fill in the empty cell, or remove it")
    } else if is_not_finite(text) || is_spreadsheet_error(text) {
        Error::new(format!("{shown} is not a finite number"))
    } else if is_complex {
        Error::new(format!("{shown} is complex, and only real values are supported"))
    } else if text.contains(['\u{ff0c}', '\u{ff1b}']) {
        Error::new(format!("{shown} has a full-width comma or semicolon")).help("use the ASCII `,` and `;`")
    } else if text.parse::<f64>().is_ok() {
        Error::new(format!("{shown} has an exponent beyond {MAX_EXPONENT}"))
    } else {
        Error::new(format!("{shown} is not a number"))
            .help("write numbers like -12, 0.25, 1e-3 or 0x1f, with no units or thousands separators")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_values_are_exact_however_they_are_written() {
        for (text, whole) in [
            ("-0x1F", Some("-31")),
            ("3.", Some("3")),
            ("1.25e2", Some("125")),
            ("9007199254740993.0", Some("9007199254740993")),
            ("1.0000000000000000000001", None),
            ("-.5", None),
        ] {
            let number: Number = text.parse().unwrap();
            assert_eq!(number.whole().map(|value| value.to_string()).as_deref(), whole, "{text}");
        }
    }

    #[test]
    fn near_misses_are_not_numbers() {
        for text in ["", ".", "-", "e5", "1e", "0x", "--1", "1_000", "1.2.3", "1.-2", "0x-1", "1e99999", "5%"]
        {
            assert!(text.parse::<Number>().is_err(), "{text}");
        }
    }
}
