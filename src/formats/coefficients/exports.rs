//! Labelled text from filter designers: MATLAB's `.fcf`, and GNU Radio's `key,value` rows.

use std::path::Path;

use super::Coefficient;
use super::written::{split_list, to_coefficients};
use crate::error::{Error, Place, Result};
use crate::formats::file::{Line, quote};
use crate::formats::number::is_meant_as_number;
use crate::formats::table::Table;

/// What follows `label` at the start of a line, in any letter case.
fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = line.trim_start_matches([' ', '\t', '"']).split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label).then(|| rest.trim_start_matches('"'))
}

fn iir_filter(path: &Path, line: usize) -> Error {
    Error::new("the file describes an IIR filter").at(Place::line(path, line)).help("export an FIR filter")
}

pub(super) fn read_fcf(path: &Path, lines: &[Line]) -> Result<Option<Vec<Coefficient>>> {
    let find = |label| lines.iter().find_map(|&(line, text)| Some((line, after_label(text, label)?)));
    if let Some((line, _)) = find("Denominator:").or_else(|| find("SOS Matrix:")) {
        return Err(iir_filter(path, line));
    }
    let Some(first) = find("Numerator:") else { return Ok(None) };
    for &(line, text) in lines {
        let format = after_label(text.trim_start_matches('%'), "Coefficient Format:").map(str::trim);
        if let Some(format) = format.filter(|format| !format.eq_ignore_ascii_case("decimal")) {
            return Err(Error::new(format!("the coefficients are in the format {}", quote(format)))
                .at(Place::line(path, line))
                .help("export them in the decimal format, or as a .coe file"));
        }
    }
    let rest = lines.iter().copied().filter(|&(line, _)| line > first.0);
    let uncommented =
        [first].into_iter().chain(rest).map(|(line, text)| (line, text.split('%').next().unwrap_or("")));
    // Commas are left in, so that a decimal one is never taken to divide two taps.
    let values = uncommented.flat_map(|(line, text)| {
        text.split_whitespace().map(move |value| (line, value.trim_end_matches(',')))
    });
    to_coefficients(path, &values.collect::<Vec<_>>()).map(Some)
}

pub(super) fn read_gnu_radio(path: &Path, lines: &[Line]) -> Result<Option<Vec<Coefficient>>> {
    let rows = |key: &'static str| {
        lines.iter().filter_map(move |&(line, text)| {
            Some((line, after_label(text, key)?.strip_prefix([',', ';', '\t'])?))
        })
    };
    if let Some((line, _)) = rows("restype").find(|(_, kind)| kind.contains("iir")) {
        return Err(iir_filter(path, line));
    }
    // Above a column of numbers, `taps` is a title.
    let starts_with_number = |&(_, text): &Line| is_meant_as_number(text.trim_start_matches([' ', '"']));
    let mut tap_rows = rows("taps");
    let Some(row) = tap_rows.next().filter(|_| !lines.iter().any(starts_with_number)) else {
        return Ok(None);
    };
    if let Some((line, _)) = tap_rows.next() {
        return Err(Error::new("the file has a second `taps` row")
            .at(Place::line(path, line))
            .help("keep one"));
    }

    let table = Table::new([row]);
    let values: Vec<Line> = match table.rows[..] {
        [(line, text)] => table.cells(text).into_iter().map(|cell| (line, cell)).collect(),
        _ => split_list(row).collect(),
    };
    let taps = to_coefficients(path, &values)?;
    let declared = |(line, text): Line| {
        Some((line, text.trim_matches([' ', '"', ',', ';', '\t']).parse::<usize>().ok()?))
    };
    match rows("ntaps").find_map(declared) {
        Some((line, count)) if count != taps.len() => {
            Err(Error::new(format!("`ntaps` is {count}, but the `taps` row holds {}", taps.len()))
                .at(Place::line(path, line)))
        }
        _ => Ok(Some(taps)),
    }
}
