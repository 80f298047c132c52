//! The list of the files that we wrote in a folder, with a hash of each.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// The record's file name, and the start of every other name that we keep for ourselves.
pub const FILE: &str = ".gatewright";

const HEADER: &str =
    "# The files that Gatewright wrote here. It replaces or removes only those that still match.\n";

/// What we wrote under one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub hash: u128,
    /// A report outlives builds that leave the Verilog as it is.
    pub is_report: bool,
}

/// Entries by relative name. Every name passes [`is_safe_name`].
pub type Record = BTreeMap<String, Entry>;

/// Reads a record. Lines that make no sense are dropped, so damage only makes us more careful.
pub fn read(path: &Path) -> Option<Record> {
    let parse = |line: &str| {
        let (hash, rest) = line.split_once(' ')?;
        let (kind, name) = rest.split_once(' ').filter(|(_, name)| is_safe_name(name))?;
        Some((
            name.to_owned(),
            Entry { hash: u128::from_str_radix(hash, 16).ok()?, is_report: kind == "report" },
        ))
    };
    Some(String::from_utf8_lossy(&read_plain_file(path)?).lines().filter_map(parse).collect())
}

pub fn to_text(record: &Record) -> String {
    let line = |(name, entry): (&String, &Entry)| {
        format!("{:032x} {} {name}\n", entry.hash, if entry.is_report { "report" } else { "build" })
    };
    std::iter::once(HEADER.to_owned()).chain(record.iter().map(line)).collect()
}

/// Whether a relative name stays inside its folder on every system, and is not one of our own.
pub fn is_safe_name(name: &str) -> bool {
    !name.contains(|c: char| c.is_control() || c == '\\' || c == ':')
        && name.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.starts_with(FILE))
}

/// A file's bytes, unless it is a link, a device or the like.
pub fn read_plain_file(path: &Path) -> Option<Vec<u8>> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file).and_then(|_| fs::read(path).ok())
}

/// 128-bit FNV-1a, which is the same on every machine and in every release.
pub fn hash(bytes: &[u8]) -> u128 {
    const BASIS: u128 = 0x6c62272e_07bb0142_62b82175_6295c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    bytes.iter().fold(BASIS, |hash, &byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME))
}
