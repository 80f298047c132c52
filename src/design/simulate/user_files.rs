//! The user's files on either side of a simulation.

use std::fs;
use std::path::Path;

use super::SimOptions;
use crate::design::output::{check_writable, folder_of};
use crate::design::{Design, write_file};
use crate::error::{Error, Result};
use crate::formats::{EncodedSamples, Samples, encode_samples, read_samples};
use crate::manifest::{Direction, StreamPort};
use crate::num::Items;

pub fn read_input(design: &Design, path: &Path) -> Result<Samples> {
    read_samples(path, only_stream(design, Direction::In)?)
}

/// Where the output stream's beats are to go.
pub struct Recording<'a> {
    path: &'a Path,
    port: &'a StreamPort,
    sample_rate: Option<u32>,
}

impl<'a> Recording<'a> {
    /// Refuses a format that cannot hold the stream.
    pub fn new(design: &'a Design, path: &'a Path, sample_rate: Option<u32>) -> Result<Self> {
        let recording = Self { path, port: only_stream(design, Direction::Out)?, sample_rate };
        recording.encode(Items::new(recording.port.fields.len()))?;
        Ok(recording)
    }

    /// Writes the file, and says how many low bits it had no room for.
    pub fn write(&self, items: Items) -> Result<u32> {
        let encoded = self.encode(items)?;
        write_file(self.path, encoded.bytes)?;
        Ok(encoded.dropped_bits)
    }

    fn encode(&self, items: Items) -> Result<EncodedSamples> {
        encode_samples(self.path, self.port, &Samples { items, sample_rate: self.sample_rate })
    }
}

fn only_stream(design: &Design, direction: Direction) -> Result<&StreamPort> {
    let streams: Vec<_> =
        design.circuit().streams().iter().filter(|port| port.direction == direction).collect();
    let [stream] = streams[..] else {
        let kind = if direction == Direction::In { "input" } else { "output" };
        let (name, count) = (design.name(), streams.len());
        return Err(Error::new(format!(
            "a sample file holds one stream, but `{name}` has {count} {kind} streams"
        )));
    };
    Ok(stream)
}

/// Refuses an output or waves file that cannot be written, or that would replace a file which the run needs.
pub fn check_destinations(design: &Design, root: &Path, options: &SimOptions) -> Result<()> {
    let SimOptions { input, output, waves, .. } = options;
    if let Some(waves) = waves
        && waves.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("vcd"))
    {
        return Err(Error::io("write waves to", waves, "the only format is VCD").help("name a .vcd file"));
    }
    let mut taken: Vec<_> =
        design.source_files.iter().map(|file| (file, "the design is read from it")).collect();
    taken.extend(input.iter().map(|file| (file, "it is the input file")));
    for path in output.iter().chain(waves) {
        if let Some((_, why)) = taken.iter().find(|(other, _)| is_same_file(path, other)) {
            return Err(Error::io("write", path, why).help("choose another name"));
        }
        // The build would make it later, but it may be where this file is to go.
        if path.starts_with(root) {
            fs::create_dir_all(root).map_err(|cause| Error::io("create", root, cause))?;
        }
        check_writable(path)?;
        taken.push((path, "it is the output file"));
    }
    Ok(())
}

/// Whether two paths lead to one plain file, or would once it was written.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let same = |a, b| same_file::is_same_file(a, b).unwrap_or(false);
    if a.exists() {
        a.is_file() && b.is_file() && same(a, b)
    } else {
        a.file_name() == b.file_name() && same(folder_of(a), folder_of(b))
    }
}
