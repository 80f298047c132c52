//! The items of a stream, in text and WAV files.

mod audio;
mod field;
mod float;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;

use super::file::{self, counted};
use super::wav;
use crate::error::{Error, Place, Result};
use crate::manifest::StreamPort;
use crate::num::Items;

const MAX_FILE_MIB: u64 = 256;
/// Over all fields. Each value takes tens of bytes in memory.
const MAX_VALUES: usize = 1 << 25;

/// Extensions that promise a format which is not written here.
const OTHER_FORMATS: [&str; 16] = [
    "aif", "aiff", "bin", "flac", "jpg", "json", "m4a", "mat", "mp3", "npy", "ogg", "pcm", "png", "raw",
    "xls", "xlsx",
];

/// What a sample file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Samples {
    /// The beats. Each value is its field's raw integer, whatever the binary point, or a float's bits.
    pub items: Items,
    /// Items a second, which only a WAV file gives.
    pub sample_rate: Option<u32>,
}

/// A sample file, ready to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodedSamples {
    /// Its content.
    pub bytes: Vec<u8>,
    /// How many low bits the widest field lost, because WAV holds only 32. Tell the user if it is not 0.
    pub dropped_bits: u32,
}

/// Reads at least one item for `port` from a text or WAV file. Every value fits its field.
///
/// If the port has `tlast` and the file does not give it, the final item is last. The limits are 256 MiB and 2^25
/// values.
pub fn read_samples(path: &Path, port: &StreamPort) -> Result<Samples> {
    parse(path, &file::read(path, MAX_FILE_MIB)?, port).map_err(|error| error.at(Place::file(path)))
}

fn parse(path: &Path, bytes: &[u8], port: &StreamPort) -> Result<Samples> {
    let samples = if !bytes.is_empty() && wav::is_wav(path, bytes) {
        audio::read(bytes, port)?
    } else {
        Samples { items: text::read(path, &file::text(bytes)?, port)?, sample_rate: None }
    };
    if samples.items.is_empty() { Err(Error::new("the file holds no samples")) } else { Ok(samples) }
}

/// Encodes `samples` as WAV or text, by `path`'s extension. It writes nothing.
///
/// WAV is at 48 kHz if `samples` has no rate. Encoding no items is a cheap way to check a path before a long run.
pub fn encode_samples(path: &Path, port: &StreamPort, samples: &Samples) -> Result<EncodedSamples> {
    encode(path, port, samples).map_err(|error| error.at(Place::file(path)))
}

fn encode(path: &Path, port: &StreamPort, samples: &Samples) -> Result<EncodedSamples> {
    if samples.items.fields() != port.fields.len() {
        let given = counted(samples.items.fields(), "field");
        return Err(Error::new(format!("the items have {given}, but {}", fields_of(port))));
    }
    for (values, _) in samples.items.iter() {
        values.iter().zip(&port.fields).try_for_each(|(value, field)| field::check_fits(value, field))?;
    }
    let extension = file::extension(path);
    if wav::has_wav_extension(path) {
        audio::encode(port, samples)
    } else if OTHER_FORMATS.contains(&extension.as_str()) {
        Err(Error::new(format!("cannot write samples as .{extension}"))
            .help("use .wav, or .txt or .csv for text"))
    } else {
        let separator = if extension == "tsv" { '\t' } else { ',' };
        Ok(EncodedSamples {
            bytes: text::encode(port, &samples.items, separator).into_bytes(),
            dropped_bits: 0,
        })
    }
}

/// As in "`s_axis` has 2 fields (i, q)".
fn fields_of(port: &StreamPort) -> String {
    const NAMED: usize = 8;
    let mut names: Vec<&str> = port.fields.iter().take(NAMED).map(|field| field.name.as_str()).collect();
    names.extend((port.fields.len() > NAMED).then_some("..."));
    format!("`{}` has {} ({})", port.name, counted(port.fields.len(), "field"), names.join(", "))
}

fn end_frame_at_final_item(items: &mut Items, port: &StreamPort) {
    if port.last && !items.is_empty() {
        items.set_last(items.len() - 1, true);
    }
}
