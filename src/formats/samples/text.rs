//! Samples as text: an item a line.

use std::path::Path;

use super::{MAX_VALUES, end_frame_at_final_item, field, fields_of};
use crate::error::{Error, Place, Result};
use crate::formats::file::{self, Line, counted, quote};
use crate::formats::number::Number;
use crate::formats::table::Table;
use crate::manifest::StreamPort;
use crate::num::Items;

/// Which column holds what.
struct Layout {
    columns: usize,
    fields: Vec<usize>,
    last: Option<usize>,
}

pub(super) fn read(path: &Path, text: &str, port: &StreamPort) -> Result<Items> {
    let max_rows = MAX_VALUES / port.fields.len().max(1);
    if text.len() > max_rows && file::lines(text).nth(max_rows).is_some() {
        return Err(Error::new(format!("the file is over the limit of {max_rows} lines")));
    }
    let mut table = Table::new(file::lines(text));
    let mut items = Items::new(port.fields.len());
    let Some(&first) = table.rows.first() else { return Ok(items) };
    let at = |line: usize| move |error: Error| error.at(Place::line(path, line));
    let first_cells = table.cells(first.1);

    let named = named_layout(path, &table, first_cells.len(), port)?;
    let header_line = named.as_ref().map_or(0, |&(line, _)| line);
    let named = named.map(|(_, layout)| layout);
    table.headings.retain(|&(line, _)| line > header_line);
    table.check_headings(path)?;
    // Two cells could be one value with a decimal comma, or with its `tlast`.
    if let ([field], [_], [_, _, _, ..], None) = (&port.fields[..], &table.rows[..], &first_cells[..], &named)
    {
        let values = first_cells.iter().map(|cell| field::from_text(cell, field));
        items = Items::from_samples(values.collect::<Result<Vec<_>>>().map_err(at(first.0))?);
        end_frame_at_final_item(&mut items, port);
        return Ok(items);
    }

    let layout =
        named.map_or_else(|| layout_by_position(first_cells.len(), port).map_err(at(first.0)), Ok)?;
    for &(line, row) in &table.rows {
        push_row(&mut items, &table.cells(row), &layout, port).map_err(at(line))?;
    }
    if layout.last.is_none() {
        end_frame_at_final_item(&mut items, port);
    }
    Ok(items)
}

fn layout_by_position(columns: usize, port: &StreamPort) -> Result<Layout> {
    let fields = port.fields.len();
    let last = (port.last && columns == fields + 1).then_some(fields);
    if columns == fields || last.is_some() {
        return Ok(Layout { columns, fields: (0..fields).collect(), last });
    }
    Err(Error::new(format!("the line has {}, but {}", counted(columns, "value"), fields_of(port))).help(
        "give one item a line, with no decimal commas or thousands separators; \
         a header row with the fields' names picks columns",
    ))
}

/// The line and layout of a header that names every field.
fn named_layout(
    path: &Path,
    table: &Table,
    columns: usize,
    port: &StreamPort,
) -> Result<Option<(usize, Layout)>> {
    let header_of = |&(line, text): &Line| {
        let mut names = table.cells(text);
        if names.len() != columns {
            // A header is often typed by hand, with a separator of its own.
            names = text.split([',', ';', '\t', ' ', '"']).filter(|name| !name.is_empty()).collect();
        }
        (line, names.into_iter().map(column_name).collect::<Vec<_>>())
    };
    let as_wide_as_rows = |(_, names): &(usize, Vec<String>)| names.len() == columns;
    let comments = table.comments.iter().map(header_of).filter(as_wide_as_rows);
    let headings: Vec<_> = table.headings.iter().map(header_of).filter(as_wide_as_rows).collect();
    if let Some(layout) = comments
        .chain(headings.clone())
        .rev()
        .find_map(|(line, names)| Some((line, match_names(&names, port)?)))
    {
        return Ok(Some(layout));
    }
    // Going by position would contradict a header that names only some of the fields.
    for (line, names) in headings {
        let is_at = |column: usize, name: &str| {
            port.fields.get(column).is_some_and(|own| column_name(&own.name) == name)
        };
        let is_misplaced = |&(column, name): &(usize, &String)| {
            !is_at(column, name) && (0..port.fields.len()).any(|other| is_at(other, name))
        };
        if let Some((_, name)) = names.iter().enumerate().find(is_misplaced) {
            return Err(Error::new(format!(
                "the header moves {}, but does not name every field",
                quote(name)
            ))
            .at(Place::line(path, line))
            .note(fields_of(port)));
        }
    }
    Ok(None)
}

/// A name without its unit, and in one spelling: `Lat 1 (deg)` and `lat_1` are both `lat1`.
fn column_name(text: &str) -> String {
    let name = text.split(['(', '[']).next().unwrap_or(text);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn match_names(names: &[String], port: &StreamPort) -> Option<Layout> {
    // Each lane's field has the same name, and takes the next column of that name.
    let mut free: Vec<usize> = (0..names.len()).collect();
    let mut take =
        |name: &str| free.iter().position(|&column| names[column] == name).map(|at| free.remove(at));
    let fields =
        port.fields.iter().map(|field| take(&column_name(&field.name))).collect::<Option<Vec<_>>>()?;
    let named_last = take("last").or_else(|| take("tlast"));
    let extra_final = (free == [port.fields.len()]).then_some(port.fields.len());
    Some(Layout { columns: names.len(), fields, last: named_last.or(extra_final).filter(|_| port.last) })
}

fn push_row(items: &mut Items, cells: &[&str], layout: &Layout, port: &StreamPort) -> Result<()> {
    if cells.len() != layout.columns {
        let found = counted(cells.len(), "value");
        return Err(Error::new(format!("the line has {found}, but the first has {}", layout.columns))
            .note(fields_of(port))
            .help(
                "give every line the same columns, with no thousands separators; start a comment with `#`",
            ));
    }
    let values =
        layout.fields.iter().zip(&port.fields).map(|(&column, field)| field::from_text(cells[column], field));
    let values = values.collect::<Result<Vec<_>>>()?;
    items.push(values, layout.last.map_or(Ok(false), |column| last_from_text(cells[column]))?);
    Ok(())
}

fn last_from_text(text: &str) -> Result<bool> {
    let whole = text.parse::<Number>().ok().and_then(|number| u8::try_from(number.whole()?).ok());
    match whole.or_else(|| text.to_ascii_lowercase().parse::<bool>().ok().map(u8::from)) {
        Some(flag @ (0 | 1)) => Ok(flag == 1),
        _ => Err(Error::new(format!(
            "the extra column gives `tlast`, so it must be 0 or 1, and not {}",
            quote(text)
        ))),
    }
}

pub(super) fn encode(port: &StreamPort, items: &Items, separator: char) -> String {
    let mut text = String::new();
    for (values, last) in items.iter() {
        for (value, field) in values.iter().zip(&port.fields) {
            field::write_text(&mut text, value, field);
            text.push(separator);
        }
        if port.last {
            text.push(if last { '1' } else { '0' });
        } else {
            text.pop();
        }
        text.push('\n');
    }
    text
}
