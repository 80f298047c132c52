//! Xilinx `.coe` files: `keyword = value;`, with a comment after each semicolon.

use std::path::Path;

use super::Coefficient;
use super::written::{check_no_split_decimals, check_sign_is_known, split_list, to_coefficients};
use crate::error::{Error, Place, Result};
use crate::formats::file::{self, Line, quote};
use crate::formats::number::{Number, hex_digits, is_meant_as_number, split_sign, twos_complement, unsigned};
use crate::num::BigInt;

const RADIX: &[&str] = &["radix", "memory_initialization_radix"];
const WIDTH: &[&str] = &["coefficient_width"];
const DATA: &[&str] = &["coefdata", "memory_initialization_vector"];

const MAX_WIDTH: u64 = 1024;

struct Statement<'a> {
    keyword: Line<'a>,
    values: Vec<Line<'a>>,
}

pub(super) fn is_coe(path: &Path, lines: &[Line]) -> bool {
    let sets_keyword = |&(_, text): &Line| assignment(text).is_some_and(|(keyword, _)| is_known(keyword));
    lines.iter().any(sets_keyword)
        || (file::extension(path) == "coe" && lines.iter().any(|(_, text)| text.starts_with(';')))
}

pub(super) fn read(path: &Path, lines: &[Line]) -> Result<Vec<Coefficient>> {
    let statements = statements(path, lines)?;
    let radix = find(path, &statements, RADIX)?.ok_or_else(|| {
        Error::new("the file gives no radix").help("add a first line such as `radix = 10;`")
    })?;
    let radix = setting(path, radix, "2, 10 or 16", |radix| matches!(radix, 2 | 10 | 16))? as u32;
    let data =
        find(path, &statements, DATA)?.ok_or_else(|| Error::new("the file has no `coefdata = ...`"))?;
    if radix == 10 {
        check_no_split_decimals(path, &data.values)?;
        return to_coefficients(path, &data.values);
    }

    let width = find(path, &statements, WIDTH)?
        .map(|width| {
            setting(path, width, &format!("from 1 to {MAX_WIDTH}"), |bits| (1..=MAX_WIDTH).contains(&bits))
        })
        .transpose()?;
    let convert = |&(line, text): &Line| {
        let value = from_pattern(text, radix, width).map_err(|error| error.at(Place::line(path, line)))?;
        Ok(Coefficient { value: Number::Integer(value), line: Some(line) })
    };
    let taps = data.values.iter().map(convert).collect::<Result<_>>()?;
    if width.is_none() {
        check_sign_is_known(
            path,
            data.values.iter().map(|&(line, text)| (line, digits(text, radix))),
            radix,
        )?;
    }
    Ok(taps)
}

fn digits(text: &str, radix: u32) -> &str {
    hex_digits(text).filter(|_| radix == 16).unwrap_or(text)
}

fn from_pattern(text: &str, radix: u32, width: Option<u64>) -> Result<BigInt> {
    let pattern = unsigned(digits(text, radix), radix).ok_or_else(|| {
        let error = Error::new(format!("{} is not a number in radix {radix}", quote(text)));
        let is_decimal = text.contains('.') || split_sign(text).0;
        if is_decimal {
            error.help("for signs and fractions, write `radix = 10;`, with ASCII commas between values")
        } else {
            error
        }
    })?;
    let Some(width) = width else { return Ok(pattern) };
    // A negative value may be sign-extended to whole digits, or beyond.
    let written_bits = digits(text, radix).len() as u64 * u64::from(radix.ilog2());
    let extended = || twos_complement(&pattern, written_bits).filter(|value| (!value).bits() < width);
    twos_complement(&pattern, width).or_else(extended).ok_or_else(|| {
        Error::new(format!("{} does not fit the `coefficient_width` of {width} bits", quote(text)))
    })
}

fn is_one_of(keyword: &str, names: &[&str]) -> bool {
    names.iter().any(|name| keyword.eq_ignore_ascii_case(name))
}

fn is_known(keyword: &str) -> bool {
    [RADIX, WIDTH, DATA].iter().any(|names| is_one_of(keyword, names))
}

fn assignment(text: &str) -> Option<(&str, &str)> {
    let (keyword, value) = text.split_once('=')?;
    let keyword = keyword.trim();
    (!keyword.is_empty() && keyword.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
        .then_some((keyword, value))
}

fn statements<'a>(path: &Path, lines: &[Line<'a>]) -> Result<Vec<Statement<'a>>> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut is_open = false;
    for &(line, text) in
        lines.iter().filter(|(_, text)| !text.trim().is_empty() && !text.trim_start().starts_with([';', '#']))
    {
        let stray = |text: &str| {
            Error::new(format!("{} is outside any `keyword = value;`", quote(text.trim())))
                .at(Place::line(path, line))
                .help("put commas between the values, and a semicolon only after the last")
        };
        for (index, part) in text.split(';').enumerate() {
            let values = match assignment(part) {
                Some((keyword, values)) if index == 0 || is_known(keyword) => {
                    statements.push(Statement { keyword: (line, keyword), values: Vec::new() });
                    values
                }
                _ if index == 0 && is_open => part,
                // A comment of numbers alone is more likely data that would be lost.
                _ if index == 0 || is_all_numbers(part) => return Err(stray(part)),
                _ => break,
            };
            if let Some(statement) = statements.last_mut() {
                statement.values.extend(split_list((line, values)));
            }
        }
        is_open = !text.contains(';');
    }
    Ok(statements)
}

fn is_all_numbers(text: &str) -> bool {
    let is_number = |word: &str| is_meant_as_number(word) || unsigned(word, 16).is_some();
    !text.trim().is_empty() && split_list((0, text)).all(|(_, word)| is_number(word))
}

fn find<'s, 'a>(
    path: &Path,
    statements: &'s [Statement<'a>],
    names: &[&str],
) -> Result<Option<&'s Statement<'a>>> {
    let mut matching = statements.iter().filter(|statement| is_one_of(statement.keyword.1, names));
    match (matching.next(), matching.next()) {
        (_, Some(Statement { keyword: (line, keyword), .. })) => {
            Err(Error::new(format!("`{keyword}` is given twice")).at(Place::line(path, *line)))
        }
        (first, None) => Ok(first),
    }
}

fn setting(
    path: &Path,
    statement: &Statement,
    allowed: &str,
    is_allowed: impl Fn(u64) -> bool,
) -> Result<u64> {
    let (line, keyword) = statement.keyword;
    let text = statement.values.iter().map(|&(_, text)| text).collect::<Vec<_>>().join(" ");
    text.parse().ok().filter(|&value| is_allowed(value)).ok_or_else(|| {
        Error::new(format!("`{keyword}` is {}, but must be {allowed}", quote(&text)))
            .at(Place::line(path, line))
    })
}
