//! Copies of the caller's Verilog under names that are safe in any script and visible in YoWASP's sandbox.

use std::fmt;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const INDEX: &str = "sources/index.json";

/// A line of one of the Verilog files that were synthesised.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct SourceLine {
    /// The file's path, as the caller gave it.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Each copy's path in the work folder, with its original's.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Sources(pub(super) Vec<(String, String)>);

impl Sources {
    pub(super) fn copy(files: &[impl AsRef<Path>], work_dir: &Path) -> Result<Self> {
        if files.is_empty() {
            return Err(Error::new("there are no Verilog files to read"));
        }
        let mut sources = Self(Vec::new());
        for (index, file) in files.iter().map(AsRef::as_ref).enumerate() {
            let text = fs::read(file).map_err(|cause| Error::io("read", file, cause))?;
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
            // A folder each lets two files share a name, which Verilator compares with the module's.
            let copy = format!("sources/{index}/{name}");
            write(&work_dir.join(&copy), &text)?;
            sources.0.push((copy, file.display().to_string()));
        }
        write(&work_dir.join(INDEX), serde_json::json!(sources).to_string().as_bytes())?;
        Ok(sources)
    }

    /// What [`Sources::copy`] left in `work_dir`.
    pub(super) fn load(work_dir: &Path) -> Result<Self> {
        read_json(&work_dir.join(INDEX))
    }

    pub(super) fn copies(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(copy, _)| copy.as_str())
    }

    /// Puts the originals' paths back into a tool's messages.
    pub(super) fn restore_paths(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (copy, original)| text.replace(copy, original))
    }

    /// The first of Yosys's `file:line.column-line.column` spans that is in the design and not in a cell library.
    pub(super) fn line_of<'a>(&self, spans: impl IntoIterator<Item = &'a str>) -> Option<SourceLine> {
        spans.into_iter().find_map(|span| {
            let (file, position) = span.rsplit_once(':')?;
            let (_, original) = self.0.iter().find(|(copy, _)| copy == file)?;
            let line = position.split(['.', '-']).next()?.parse().ok().filter(|&line| line > 0)?;
            Some(SourceLine { file: original.clone(), line })
        })
    }
}

/// Refuses anything that a tool could read as more than a name.
pub(super) fn check_module_name(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Ok(());
    }
    Err(Error::new(format!("`{name}` is not a module name"))
        .help("use letters, digits and underscores, and do not start with a digit"))
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, bytes)).map_err(|cause| Error::io("write", path, cause))
}

/// Removes an earlier run's result, so that it cannot pass for this run's.
pub(super) fn remove_stale(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if path.exists() => Err(Error::io("remove", path, cause)),
        _ => Ok(()),
    }
}

pub(super) fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let file = fs::File::open(path).map_err(|cause| Error::io("read", path, cause))?;
    serde_json::from_reader(std::io::BufReader::new(file)).map_err(|cause| Error::io("read", path, cause))
}
