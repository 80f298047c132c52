//! Plain text and spreadsheets: one row or one column.

use std::path::Path;

use super::Coefficient;
use super::written::{are_split_decimals, check_no_split_decimals, to_coefficients};
use crate::error::{Error, Place, Result};
use crate::formats::file::{Line, quote};
use crate::formats::number::{is_meant_as_number, split_sign};
use crate::formats::table::Table;

pub(super) fn read(path: &Path, lines: &[Line]) -> Result<Vec<Coefficient>> {
    let table = Table::new(lines.iter().copied());
    table.check_headings(path)?;
    let mut rows: Vec<Vec<Line>> = table
        .rows
        .iter()
        .map(|&(line, row)| table.cells(row).into_iter().map(|cell| (line, cell)).collect())
        .collect();
    if is_decimal_comma_column(&table, &rows) {
        let column: Vec<Line> =
            table.rows.iter().map(|&(line, row)| (line, row.trim().trim_end_matches(','))).collect();
        return checked(path, &column);
    }
    // A number on a line of its own, above a row of that many, can only be their count.
    if let [count, row] = &rows[..]
        && matches!(count[..], [(_, count)] if row.len() > 1 && is_count(count, row.len()))
    {
        rows.remove(0);
        return to_coefficients(path, &rows.concat());
    }

    let values = rows.concat();
    if table.separator == ',' && rows.iter().any(|row| row.len() > 1) {
        check_no_split_decimals(path, &values)?;
    }
    if rows.len() > 1 && !is_wrapped_list(&table, &rows) {
        check_one_column(path, &rows)?;
    }
    checked(path, &values)
}

fn checked(path: &Path, values: &[Line]) -> Result<Vec<Coefficient>> {
    let taps = to_coefficients(path, values)?;
    match values {
        [(line, first), rest @ ..] if !rest.is_empty() && is_count(first, rest.len()) => {
            Err(Error::new(format!("the first number, {first}, could be a tap or the count of the rest"))
                .at(Place::line(path, *line))
                .help(format!("delete it if it is the count; write it as +{first} if it is a tap")))
        }
        _ => Ok(taps),
    }
}

fn is_count(text: &str, count: usize) -> bool {
    text == count.to_string()
}

/// A column such as `0,25`, `-0,5`, `0`, which the table takes for two.
fn is_decimal_comma_column(table: &Table, rows: &[Vec<Line>]) -> bool {
    let is_spaced = |&(_, row): &Line| row.trim().contains(char::is_whitespace);
    let pairs: Vec<Line> = rows.iter().filter(|row| row.len() == 2).flatten().copied().collect();
    let is_fraction =
        |pair: &[Line]| pair[0].1 == "0" && !split_sign(pair[1].1).0 && !pair[1].1.contains('.');
    // `1,050` has a padded second half too, but may be a thousand and fifty. Converting the value catches that.
    let proven = are_split_decimals(&pairs) || (pairs.len() > 2 && pairs.chunks(2).all(is_fraction));
    let one_value_each = rows.iter().all(|row| row.len() <= 2) && !table.rows.iter().any(is_spaced);
    table.separator == ',' && one_value_each && proven && !is_wrapped_list(table, rows)
}

/// Whether each row but the last ends in a comma that leads on to the next, as in a file for C to include.
fn is_wrapped_list(table: &Table, rows: &[Vec<Line>]) -> bool {
    let leads_on = |&(_, row): &Line| row.trim_end().strip_suffix(',').is_some_and(|row| !row.ends_with(','));
    let Some((last, earlier)) = table.rows.split_last() else { return false };
    // A spreadsheet with an empty column ends every row in a comma, and pads a short row with more.
    let is_ragged = rows.last().map(Vec::len) < rows.first().map(Vec::len);
    let ends = !last.1.trim_end().ends_with(',') || (leads_on(last) && is_ragged);
    let is_even = rows[..earlier.len()].iter().all(|row| row.len() >= rows[earlier.len()].len());
    !earlier.is_empty() && earlier.iter().all(leads_on) && ends && is_even
}

fn check_one_column(path: &Path, rows: &[Vec<Line>]) -> Result<()> {
    let Some(wide) = rows.iter().find(|row| row.len() > 1) else { return Ok(()) };
    let place = Place::line(path, wide[0].0);
    if let Some((_, word)) = wide.iter().find(|(_, cell)| !is_meant_as_number(cell)) {
        return Err(Error::new(format!("{} is not a number", quote(word)))
            .at(place)
            .help("keep the taps alone in one row or one column; start a comment with `#`"));
    }
    let counts_from = |start: usize| {
        rows.iter().zip(start..).all(|(row, index)| row.len() > 1 && is_count(row[0].1, index))
    };
    let error = if counts_from(0) || counts_from(1) {
        Error::new("the first column could be an index, and not taps").help("keep only the column of taps")
    } else {
        Error::new(format!("the file has {} rows, and this one has {} values", rows.len(), wide.len()))
            .note("a decimal comma or a thousands separator splits a value in two")
            .help("keep one filter, in one row or one column; put a list that spans lines in [ ]")
    };
    Err(error.at(place))
}
