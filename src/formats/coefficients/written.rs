//! From taps as text to numbers, with the checks that need to see the whole list.

use std::path::Path;

use super::Coefficient;
use crate::error::{Error, Place, Result};
use crate::formats::file::{Line, quote};
use crate::formats::number::{Number, hex_digits, is_grouped, split_sign, unsigned};
use crate::formats::table::{proves_decimal_comma, with_decimal_point};

/// Converts each value, which comes with its line.
pub(super) fn to_coefficients(path: &Path, values: &[Line]) -> Result<Vec<Coefficient>> {
    let decimal_commas = values.iter().any(|&(_, text)| proves_decimal_comma(text));
    let convert = |&(line, text): &Line| {
        let value = if text.contains(',') {
            with_decimal_point(text, decimal_commas).and_then(|text| text.parse())
        } else {
            text.parse::<Number>()
        };
        value
            .map(|value| Coefficient { value, line: Some(line) })
            .map_err(|error| error.at(Place::line(path, line)))
    };
    let taps = values.iter().map(convert).collect::<Result<_>>()?;
    check_thousands_points(path, values)?;
    if !values.iter().any(|&(_, text)| split_sign(text).0) {
        let patterns = values.iter().filter_map(|&(line, text)| Some((line, hex_digits(text)?)));
        check_sign_is_known(path, patterns, 16)?;
    }
    Ok(taps)
}

/// The values on a line, between commas or white space.
pub(super) fn split_list((line, text): Line<'_>) -> impl Iterator<Item = Line<'_>> {
    let text = text.trim().trim_start_matches(',').trim_end_matches(',');
    // An empty value between two commas is kept, to be refused.
    let words = |cell| str::split_whitespace(cell).chain(str::trim(cell).is_empty().then_some(""));
    text.split(',').filter(|_| !text.is_empty()).flat_map(words).map(move |value| (line, value))
}

/// Whether integers that were split at commas are really the halves of decimals, as in `-0,5` and `1,05`.
pub(super) fn are_split_decimals(values: &[Line]) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_padded = |text: &str| text.len() > 1 && text.starts_with('0');
    let could_be = |pair: &[Line]| match *pair {
        [(line, whole), (same_line, fraction)] => {
            let (whole, fraction) = (split_sign(whole).1, fraction.split(['e', 'E']).next().unwrap_or(""));
            line == same_line && is_digits(whole) && !is_padded(whole) && is_digits(fraction)
        }
        _ => false,
    };
    let must_be = |pair: &[Line]| pair[0].1 == "-0" || is_padded(pair[1].1);
    let mut pairs = values.chunks(2);
    pairs.clone().all(could_be) && pairs.any(must_be)
}

pub(super) fn check_no_split_decimals(path: &Path, values: &[Line]) -> Result<()> {
    match values {
        [(line, whole), (_, fraction), ..] if are_split_decimals(values) => Err(Error::new(format!(
            "`{whole},{fraction}` could be one value with a decimal comma, or two values"
        ))
        .at(Place::line(path, *line))
        .help("write decimals with a point; write integers with no leading zeros, and -0 as 0")),
        _ => Ok(()),
    }
}

/// `436` beside `1.598` and `11.654` may be integers in a locale that groups thousands with points.
fn check_thousands_points(path: &Path, values: &[Line]) -> Result<()> {
    let (pointed, others): (Vec<Line>, Vec<Line>) = values.iter().partition(|(_, text)| text.contains('.'));
    let could_be_thousands = pointed.iter().all(|&(_, text)| is_grouped(text, '.'));
    let is_sizeable = |&(_, text): &Line| split_sign(text).1.len() > 1;
    match pointed.first() {
        Some(&(line, text)) if could_be_thousands && others.iter().any(is_sizeable) => {
            Err(Error::new(format!("the point in {} could mark decimals or thousands", quote(text)))
                .at(Place::line(path, line))
                .help(format!("write {text}0 for a fraction, or leave out thousands separators")))
        }
        _ => Ok(()),
    }
}

/// With no width given, `fe2b` is negative or not by the width. A zero in front of the largest value settles it.
pub(super) fn check_sign_is_known<'a>(
    path: &Path,
    patterns: impl Iterator<Item = Line<'a>>,
    radix: u32,
) -> Result<()> {
    match patterns.max_by_key(|&(_, digits)| unsigned(digits, radix)) {
        Some((line, digits)) if !digits.starts_with('0') => Err(Error::new(format!(
            "{} is negative or not by its width, which the file does not give",
            quote(digits)
        ))
        .at(Place::line(path, line))
        .help("write the taps in decimal, or in a .coe file with a line such as `coefficient_width = 16;`")),
        _ => Ok(()),
    }
}
