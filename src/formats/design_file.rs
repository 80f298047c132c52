//! TOML design files, read so that every value remembers where it came from.
//!
//! ```
//! use gatewright::formats::DesignFile;
//!
//! let mut file = DesignFile::parse("taps = [1, 2, 1]\nbits = 16", "lowpass.toml", ".")?;
//! file.set("bits=12")?;
//! let keys = file.keys();
//! keys.check_known(&["taps", "bits"])?;
//! assert_eq!(keys.integer("bits", 1..=64)?, Some(12));
//! assert_eq!(keys.get::<Vec<i64>>("taps")?, Some(vec![1, 2, 1]));
//! assert_eq!(keys.place("taps").to_string(), "lowpass.toml:1");
//! # Ok::<(), gatewright::Error>(())
//! ```

mod keys;
mod suggest;
mod tree;
mod typed;

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

pub use keys::Keys;
pub use suggest::nearest;

use crate::error::Place;
use crate::{Error, Result};
use tree::{Node, Table, Value};

/// The most tables that one `--set` key may go through.
const MAX_KEY_PARTS: usize = 32;

/// A design file's keys, with any overrides from the command line.
#[derive(Clone, Debug)]
pub struct DesignFile {
    table: Table,
    place: Place,
    base_dir: PathBuf,
    files_used: RefCell<Vec<PathBuf>>,
}

impl DesignFile {
    /// Reads a file. Paths in it are relative to its folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
        let text = std::str::from_utf8(&bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            Error::new("this is not UTF-8 text")
                .at(Place::line(path, line))
                .help("a design file is TOML, saved as UTF-8")
        })?;
        let file = Self::parse(text, path, path.parent().unwrap_or(Path::new("")))?;
        Ok(Self { files_used: vec![path.to_owned()].into(), ..file })
    }

    /// Parses a file's text. Errors call it `name`, and paths in it are relative to `base_dir`.
    pub fn parse(text: &str, name: impl AsRef<Path>, base_dir: impl Into<PathBuf>) -> Result<Self> {
        let table = tree::parse_file(text.strip_prefix('\u{feff}').unwrap_or(text), name.as_ref())?;
        Ok(Self {
            table,
            place: Place::file(name),
            base_dir: base_dir.into(),
            files_used: RefCell::default(),
        })
    }

    /// Applies the `key=value` of a `--set` argument.
    ///
    /// The value is TOML if it parses as TOML, and otherwise text. A dotted key reaches into tables, and
    /// makes those that are missing.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let place = Place::file(format!("--set {assignment}"));
        let malformed = || Error::new("expected key=value").at(place.clone());
        let (key, text) = assignment.split_once('=').ok_or_else(malformed)?;
        let parts: Vec<&str> = key.split('.').map(str::trim).collect();
        let (last, outer) = parts
            .split_last()
            .filter(|_| !parts.contains(&"") && parts.len() <= MAX_KEY_PARTS)
            .ok_or_else(malformed)?;
        let node = tree::parse_argument(text.trim(), &place);

        let mut table = &mut self.table;
        for (depth, part) in outer.iter().enumerate() {
            let empty = || Node { value: Value::Table(Table::new()), place: place.clone(), argument: None };
            table = match &mut table.entry((*part).to_owned()).or_insert_with(empty).value {
                Value::Table(inner) => inner,
                other => {
                    let outer = outer[..=depth].join(".");
                    return Err(Error::new(format!("{outer:?} is {other}, so it has no keys")).at(place));
                }
            };
        }
        table.insert((*last).to_owned(), node);
        Ok(())
    }

    /// The top-level keys.
    pub fn keys(&self) -> Keys<'_> {
        Keys::top(self)
    }

    /// The file itself, if it was read from disk, and each path that [`Keys::path`] has given.
    pub fn files_used(&self) -> Vec<PathBuf> {
        self.files_used.borrow().clone()
    }
}

#[cfg(test)]
mod tests;
