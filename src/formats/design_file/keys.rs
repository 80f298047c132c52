//! Typed access to one table of a design file.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::de::DeserializeOwned;

use super::DesignFile;
use super::suggest::nearest;
use super::tree::{BACKSLASH_HELP, Node, Table, Value};
use super::typed;
use crate::error::Place;
use crate::{Error, Result};

/// A view of one table. A getter gives `None` for a missing key, and an error with its place for a bad one.
#[derive(Clone, Debug)]
pub struct Keys<'a> {
    table: &'a Table,
    place: &'a Place,
    file: &'a DesignFile,
    /// What comes before a key in messages, such as `servants.filter.`.
    prefix: String,
}

impl<'a> Keys<'a> {
    pub(super) fn top(file: &'a DesignFile) -> Self {
        Self { table: &file.table, place: &file.place, file, prefix: String::new() }
    }

    /// The keys that are present, in the file's order, and then those from the command line.
    pub fn names(&self) -> Vec<&'a str> {
        let mut entries: Vec<_> = self.table.iter().collect();
        entries.sort_by_key(|(_, node)| node.place.line.unwrap_or(usize::MAX));
        entries.into_iter().map(|(name, _)| name.as_str()).collect()
    }

    /// Whether a key is present.
    pub fn contains(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// Whether a key holds a list, for one that may also hold something else.
    pub fn is_list(&self, key: &str) -> bool {
        self.list(key).is_some()
    }

    /// A key's value. An enum is read from the name of one of its unit variants.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.table.get(key).map(|node| typed::read(node, &self.label(key))).transpose()
    }

    /// The value of a key that has no default.
    pub fn require<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        self.get(key)?.ok_or_else(|| self.missing(key))
    }

    /// The error for a key that is needed and absent.
    pub fn missing(&self, key: &str) -> Error {
        let error = Error::new(format!("the key {:?} is missing", self.label(key)));
        // A misspelling may be the cause, and be met before the known keys can be listed.
        match nearest(key, &self.names()) {
            Some(near) => {
                error.at(self.place.clone()).note(format!("there is a key {near:?}, at {}", self.place(near)))
            }
            None => error.at(self.place.clone()),
        }
    }

    /// A whole number that must lie in `range`.
    pub fn integer<T>(&self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let Some(node) = self.table.get(key) else { return Ok(None) };
        if let Value::Integer(number) = node.value
            && let Ok(number) = T::try_from(number)
            && range.contains(&number)
        {
            return Ok(Some(number));
        }
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        Err(typed::must_be(node, &self.label(key), &wanted))
    }

    /// A number, whole or not, that must lie in `range`. That rules out `nan`.
    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let Some(node) = self.table.get(key) else { return Ok(None) };
        let number = self.get(key).ok().flatten().filter(|number| range.contains(number));
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        number.map(Some).ok_or_else(|| typed::must_be(node, &self.label(key), &wanted))
    }

    /// A path: relative to the design file if it is written there, and as typed if it came from `--set`.
    pub fn path(&self, key: &str) -> Result<Option<PathBuf>> {
        let Some(node) = self.table.get(key) else { return Ok(None) };
        let refuse = || typed::must_be(node, &self.label(key), "a file's path");
        let text =
            self.get::<String>(key).ok().flatten().filter(|text| !text.is_empty()).ok_or_else(refuse)?;
        // "filters\taps.txt" is valid TOML, with a tab in it.
        if text.contains(char::is_control) {
            return Err(refuse().help(BACKSLASH_HELP));
        }
        let path = if node.argument.is_some() { text.into() } else { self.file.base_dir.join(text) };
        self.file.files_used.borrow_mut().push(path.clone());
        Ok(Some(path))
    }

    /// A nested table, such as `[servants]`.
    pub fn table(&self, key: &str) -> Result<Option<Self>> {
        self.table.get(key).map(|node| self.view(node, &self.label(key))).transpose()
    }

    /// A list of tables, such as `[[flows]]`. It is empty if the key is missing.
    pub fn tables(&self, key: &str) -> Result<Vec<Self>> {
        let Some(node) = self.table.get(key) else { return Ok(Vec::new()) };
        let label = self.label(key);
        let list = self.list(key).ok_or_else(|| typed::must_be(node, &label, "a list of tables"))?;
        list.iter().enumerate().map(|(index, node)| self.view(node, &format!("{label}[{index}]"))).collect()
    }

    /// Where a key was set, or where this table is if it was not.
    pub fn place(&self, key: &str) -> Place {
        self.table.get(key).map_or(self.place, |node| &node.place).clone()
    }

    /// Where element `index` of a list is, or else where the key is.
    pub fn element_place(&self, key: &str, index: usize) -> Place {
        self.list(key)
            .and_then(|list| list.get(index))
            .map_or_else(|| self.place(key), |node| node.place.clone())
    }

    /// Refuses the first key that is not in `known`, and suggests the nearest that is.
    pub fn check_known(&self, known: &[&str]) -> Result<()> {
        let Some(key) = self.names().into_iter().find(|key| !known.contains(key)) else { return Ok(()) };
        let help = match nearest(key, known) {
            Some(near) => format!("did you mean {near:?}?"),
            None => format!("the keys are {}", known.join(", ")),
        };
        Err(Error::new(format!("unknown key {:?}", self.label(key))).at(self.place(key)).help(help))
    }

    fn label(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn list(&self, key: &str) -> Option<&'a [Node]> {
        match &self.table.get(key)?.value {
            Value::List(list) => Some(list),
            _ => None,
        }
    }

    fn view(&self, node: &'a Node, label: &str) -> Result<Self> {
        let Value::Table(table) = &node.value else { return Err(typed::must_be(node, label, "a table")) };
        Ok(Self { table, place: &node.place, file: self.file, prefix: format!("{label}.") })
    }
}
