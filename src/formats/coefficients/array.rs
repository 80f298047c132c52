//! Arrays in source code: MATLAB's C header, or `[...]` as MATLAB, Python and JSON print it.

use std::path::Path;

use super::Coefficient;
use super::written::{split_list, to_coefficients};
use crate::error::{Error, Place, Result};
use crate::formats::file::{Line, quote};

pub(super) fn read(path: &Path, lines: &[Line]) -> Result<Option<Vec<Coefficient>>> {
    let code = without_comments(lines);
    let opens_array = |&at: &usize| {
        let before = code[..at].trim_end();
        before.is_empty() || before.ends_with('=') || before.ends_with("array(")
    };
    let mut openings = code.match_indices(['{', '[']).map(|(at, _)| at).filter(opens_array);
    let Some(start) = openings.next() else { return Ok(None) };
    let line_at = |at: usize| code[..at].matches('\n').count() + 1;
    let refuse = |at: usize, message: &str| Error::new(message).at(Place::line(path, line_at(at)));

    if let Some(second) = openings.next() {
        return Err(refuse(
            second,
            "the file has a second array, as an IIR filter or a bank of filters does",
        )
        .help("keep only the array of FIR taps"));
    }
    let length = code[start + 1..]
        .find(['}', ']', '{', '['])
        .ok_or_else(|| refuse(start, "the array is never closed"))?;
    let end = start + 1 + length;
    if code[end..].starts_with(['{', '[']) {
        return Err(refuse(end, "the array has more than one dimension").help("keep one list of taps"));
    }
    let statement_end = code[end + 1..].split(['\n', ';']).next().unwrap_or("");
    let is_changed = statement_end.contains(['*', '/', '+', '-', '<', '>']);
    if is_changed || code[end + 1..].trim_start().starts_with(['[', '{']) {
        return Err(refuse(end, "more follows the array than a list of taps")
            .help("write out the taps' own values, in one list"));
    }

    let body = &code[start + 1..end];
    let values: Vec<Line> = (line_at(start)..)
        .zip(body.split('\n'))
        .flat_map(|(line, text)| text.split(';').flat_map(move |part| split_list((line, part))))
        .map(|(line, text)| (line, without_c_suffix(text)))
        .collect();
    let matlab_rows = body.split(';').filter(|row| !row.trim().is_empty()).count();
    if matlab_rows > 1 && matlab_rows != values.len() {
        return Err(
            refuse(start, "the array has several rows and several columns").help("keep one list of taps")
        );
    }
    let taps = to_coefficients(path, &values)?;
    match declared_length(&code[..start]) {
        Some(declared) if declared.parse().is_ok_and(|declared: usize| declared != taps.len()) => {
            Err(refuse(
                start,
                &format!("the array's length is given as {}, but it holds {}", quote(declared), taps.len()),
            ))
        }
        _ => Ok(Some(taps)),
    }
}

/// The `18` of `B[18] =`.
fn declared_length(declaration: &str) -> Option<&str> {
    let subscripted = declaration.trim_end().strip_suffix('=')?.trim_end().strip_suffix(']')?;
    Some(subscripted.rsplit_once('[')?.1.trim())
}

fn without_c_suffix(literal: &str) -> &str {
    let is_hex = literal.contains(['x', 'X']);
    let bare = literal.trim_end_matches(|c| "uUlL".contains(c) || (!is_hex && "fF".contains(c)));
    let is_bare_hex = literal[bare.len()..].contains(['f', 'F']) && !bare.contains(['.', 'e', 'E']);
    if bare.is_empty() || is_bare_hex { literal } else { bare }
}

/// The text with the same lines, less C, MATLAB and Python comments and preprocessor lines.
fn without_comments(lines: &[Line]) -> String {
    let mut code = String::new();
    let mut in_block = false;
    for &(_, line) in lines {
        let mut rest = line;
        while !rest.is_empty() {
            if in_block {
                let after = rest.split_once("*/").map(|(_, after)| after);
                (in_block, rest) = (after.is_none(), after.unwrap_or(""));
                continue;
            }
            let starts_comment =
                |&(at, mark): &(usize, &str)| mark != "/" || rest[at + 1..].starts_with(['/', '*']);
            let at =
                rest.match_indices(['/', '#', '%']).find(starts_comment).map_or(rest.len(), |(at, _)| at);
            code.extend([&rest[..at], " "]);
            let block = rest[at..].strip_prefix("/*");
            (in_block, rest) = (block.is_some(), block.unwrap_or(""));
        }
        code.push('\n');
    }
    code
}
