//! TOML values with their places.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::Place;
use crate::{Error, Result};

pub const BACKSLASH_HELP: &str = r"a backslash between double quotes starts an escape: write a path with / or in single quotes, as in 'dir\file'";

pub type Table = BTreeMap<String, Node>;

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub place: Place,
    /// Its text as typed, if it came from the command line.
    pub argument: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    Integer(i128),
    Float(f64),
    Bool(bool),
    Date(String),
    List(Vec<Node>),
    Table(Table),
}

/// Describes a value for an error message.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "the text {text:?}"),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Date(date) => write!(f, "the date {date}"),
            Self::List(_) => f.write_str("a list"),
            Self::Table(_) => f.write_str("a table"),
        }
    }
}

pub fn parse_file(text: &str, name: &Path) -> Result<Table> {
    let newlines: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_index = |offset: usize| newlines.partition_point(|&newline| newline < offset);
    let place = |offset: usize| Place::line(name, line_index(offset) + 1);
    let table = DeTable::parse(text).map_err(|cause| {
        let error = Error::new(format!("this is not valid TOML: {}", cause.message()));
        let Some(span) = cause.span() else { return error.at(Place::file(name)) };
        // An error at the very end belongs to the last line that holds something.
        let offset = span.start.min(text.trim_end().len());
        let line = text.lines().nth(line_index(offset)).unwrap_or("").trim();
        let error = error.at(place(offset));
        let is_escape = line.contains('\\') && line.contains('"');
        if is_escape { error.help(BACKSLASH_HELP) } else { error }
    })?;
    convert_table(table.into_inner(), &|span| (place(span.start), None))
}

/// Reads the value of a `--set` argument, as TOML or else as bare text.
pub fn parse_argument(text: &str, place: &Place) -> Node {
    let origin = |span: Range<usize>| (place.clone(), Some(text.get(span).unwrap_or(text).to_owned()));
    let parsed = DeValue::parse(text).ok().and_then(|value| convert(value, &origin).ok());
    parsed.unwrap_or_else(|| Node {
        value: Value::Text(text.to_owned()),
        place: place.clone(),
        argument: Some(text.to_owned()),
    })
}

/// Gives the `place` and `argument` of the node at a span.
type Origin<'a> = &'a dyn Fn(Range<usize>) -> (Place, Option<String>);

fn convert_table(table: DeTable<'_>, origin: Origin<'_>) -> Result<Table> {
    table
        .into_iter()
        .map(|(key, value)| Ok((key.into_inner().into_owned(), convert(value, origin)?)))
        .collect()
}

fn convert(value: Spanned<DeValue<'_>>, origin: Origin<'_>) -> Result<Node> {
    let (place, argument) = origin(value.span());
    let too_large =
        |number: &dyn fmt::Display| Error::new(format!("{number} is too large")).at(place.clone());
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(number) => Value::Integer(
            i128::from_str_radix(number.as_str(), number.radix()).map_err(|_| too_large(&number))?,
        ),
        DeValue::Float(number) => Value::Float(number.as_str().parse().map_err(|_| too_large(&number))?),
        DeValue::Boolean(truth) => Value::Bool(truth),
        DeValue::Datetime(date) => Value::Date(date.to_string()),
        DeValue::Array(list) => {
            Value::List(list.into_iter().map(|value| convert(value, origin)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => Value::Table(convert_table(table, origin)?),
    };
    Ok(Node { value, place, argument })
}
