//! Rows of numbers, as people and spreadsheets save them: finds the separator, and sets titles and comments aside.

use std::path::Path;

use super::file::{Line, quote};
use super::number::{is_grouped, is_meant_as_number, is_spreadsheet_error};
use crate::error::{Error, Place, Result};

pub(super) struct Table<'a> {
    /// The titles and column names above the first row.
    pub(super) headings: Vec<Line<'a>>,
    /// The comments above the first row, without their marks. NumPy writes column names as one.
    pub(super) comments: Vec<Line<'a>>,
    /// The lines of numbers.
    pub(super) rows: Vec<Line<'a>>,
    /// What is between cells. A space stands for any run of white space.
    pub(super) separator: char,
    /// Empty columns to the left of every row.
    margin: usize,
}

impl<'a> Table<'a> {
    pub(super) fn new(lines: impl IntoIterator<Item = Line<'a>>) -> Self {
        let (mut headings, mut comments, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (number, line) in lines {
            let (content, comment) = split_comment(line);
            let first_word = content.split(is_punctuation).find(|word| !word.is_empty());
            match first_word {
                None if rows.is_empty() && !comment.is_empty() => comments.push((number, comment)),
                None => {}
                Some(word) if rows.is_empty() && !is_meant_as_number(word) => {
                    headings.push((number, content))
                }
                Some(_) => rows.push((number, content)),
            }
        }
        let mut table = Self { separator: separator(&rows), headings, comments, rows, margin: 0 };
        let indent = |&(_, row): &Line| table.all_cells(row).take_while(|cell| cell.is_empty()).count();
        table.margin = table.rows.iter().map(indent).min().unwrap_or(0);
        table
    }

    fn all_cells(&self, line: &'a str) -> impl Iterator<Item = &'a str> {
        let separator = self.separator;
        let cells = split_unquoted(line, move |c| c == separator || (separator == ' ' && c.is_whitespace()));
        cells
            .filter(move |cell| separator != ' ' || !cell.is_empty())
            .map(|cell| cell.trim().trim_matches('"').trim())
    }

    /// A line's cells, without quotes, the margin, or empty cells at the end.
    pub(super) fn cells(&self, line: &'a str) -> Vec<&'a str> {
        let in_margin = |&(column, cell): &(usize, &str)| column < self.margin && cell.is_empty();
        let mut cells: Vec<&str> =
            self.all_cells(line).enumerate().skip_while(in_margin).map(|(_, cell)| cell).collect();
        while cells.last().is_some_and(|cell| cell.is_empty()) {
            cells.pop();
        }
        cells
    }

    /// Refuses a heading that may be a row with a mistake in its first value, which would be lost.
    pub(super) fn check_headings(&self, path: &Path) -> Result<()> {
        let columns = self.rows.first().map_or(0, |&(_, row)| self.cells(row).len());
        for (index, &(number, heading)) in self.headings.iter().enumerate() {
            let cells = self.cells(heading);
            let numbers = cells.iter().filter(|cell| is_meant_as_number(cell)).count();
            let is_row = match cells[..] {
                [cell] if is_mistyped_number(cell) => true,
                _ if index + 1 == self.headings.len() && is_row_with_a_stray_word(heading, columns) => true,
                _ => numbers > 0 && 2 * numbers >= cells.len() && (cells.len() == columns || numbers > 1),
            };
            if is_row {
                return Err(Error::new(format!(
                    "{} could be a title, or values with a mistake",
                    quote(heading.trim())
                ))
                .at(Place::line(path, number))
                .help("start a title with `#`; write values in decimal, or in hex after `0x`"));
            }
        }
        Ok(())
    }
}

/// `fe2b`, `O.5` or `~12`, but not `h0`.
fn is_mistyped_number(cell: &str) -> bool {
    let is_bare_hex = cell.len() > 1 && cell.chars().all(|c| c.is_ascii_hexdigit());
    let letters = cell.chars().filter(|c| c.is_alphabetic()).count();
    is_bare_hex || (cell.contains(char::is_numeric) && letters <= usize::from(cell.contains('.')))
}

/// `about 436`, but not `Channel 1`.
fn is_row_with_a_stray_word(line: &str, columns: usize) -> bool {
    let words = line.split(is_punctuation).filter(|word| !word.is_empty());
    let (numbers, others): (Vec<&str>, Vec<&str>) = words.partition(|word| is_meant_as_number(word));
    others.len() == 1 && numbers.len() == columns && numbers.iter().any(|number| number.len() > 1)
}

/// A cell with its decimal comma made a point. `1,234` might be a thousand and more, so it needs `proven`.
pub(super) fn with_decimal_point(cell: &str, proven: bool) -> Result<String> {
    let is_decimal = cell.matches(',').count() == 1 && !cell.contains('.');
    if is_decimal && (proven || !is_grouped(cell, ',')) {
        return Ok(cell.replace(',', "."));
    }
    Err(Error::new(format!("the comma in {} could mark decimals, thousands or another value", quote(cell)))
        .help("write decimals with a point, use no thousands separators, and keep to one separator between values"))
}

/// Whether the comma in a cell can only be a decimal one.
pub(super) fn proves_decimal_comma(cell: &str) -> bool {
    cell.contains(',') && with_decimal_point(cell, false).is_ok()
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|')
}

/// Splits a line at `#` or `//`, or at a `%` or code fence that starts it. `50%` is a bad value, and no comment.
fn split_comment(line: &str) -> (&str, &str) {
    let bare = line.trim_start_matches(is_punctuation);
    if let Some(comment) = bare.strip_prefix('%').or_else(|| bare.strip_prefix("```")) {
        return ("", comment);
    }
    let hash = line.find('#').filter(|&at| !is_spreadsheet_error(&line[at..]));
    let slashes = line.find('/').filter(|&at| line[at..].starts_with("//"));
    match hash.into_iter().chain(slashes).min() {
        Some(at) => (&line[..at], line[at..].trim_start_matches(['#', '/'])),
        None => (line, ""),
    }
}

fn split_unquoted(line: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    line.split(move |c| {
        quoted ^= c == '"';
        !quoted && is_separator(c)
    })
}

/// A comma comes after a semicolon or tab, because files that use those may have decimal commas.
fn separator(rows: &[Line]) -> char {
    let any_row_has = |separator: char, test: &dyn Fn(&str) -> bool| {
        rows.iter().any(|&(_, row)| {
            row.contains(separator) && split_unquoted(row, |c| c == separator).nth(1).is_some() && test(row)
        })
    };
    // In `1,<tab>2`, and around a row, a tab is only padding.
    let tab_divides = |row: &str| row.trim().contains('\t') && !row.contains(",\t") && !row.contains("\t,");
    if any_row_has(';', &|_| true) {
        ';'
    } else if any_row_has('|', &|_| true) {
        '|'
    } else if any_row_has('\t', &tab_divides) {
        '\t'
    } else if any_row_has(',', &|_| true) {
        ','
    } else {
        ' '
    }
}
