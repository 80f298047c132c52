//! Getting a user's file into memory, within a limit, as bytes or as lines.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Place, Result};

/// A line's number, from 1, and its text.
pub(super) type Line<'a> = (usize, &'a str);

pub(super) fn read(path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let limit = limit_mib << 20;
    let too_large =
        || Error::new(format!("the file is over the limit of {limit_mib} MiB")).at(Place::file(path));
    let unreadable = |cause| Error::io("read", path, cause);
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length, so the read is bounded too.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The extension in lower case, or nothing.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub(super) fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.contains(&0) {
        return Err(Error::new("the file is binary or UTF-16, and not UTF-8 text")
            .help("save it as plain text or CSV, in UTF-8"));
    }
    Ok(String::from_utf8_lossy(bytes))
}

/// The lines, whichever way they end, without byte-order marks.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(
        text.lines()
            .flat_map(|line| line.trim_end_matches('\r').split('\r'))
            .map(|line| line.trim_start_matches('\u{feff}')),
    )
}

/// Text from a file, in backquotes, cut short and made printable for a message.
pub(super) fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(SHOWN).is_some() { "..." } else { "" })
}

/// A count with its noun, as in `1 channel` and `2 channels`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
