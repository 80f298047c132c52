//! A filter's taps, from whichever tool designed it.

mod array;
mod coe;
mod exports;
mod plain;
#[cfg(test)]
mod tests;
mod written;

use std::path::Path;

use super::file::{self, Line, counted};
use super::number::Number;
use super::wav::{self, WavSamples};
use crate::error::{Error, Place, Result};

const MAX_FILE_MIB: u64 = 16;

/// One tap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coefficient {
    /// Its value, whose [`Number::to_f64`] is finite.
    pub value: Number,
    /// Its line in the file, from 1. A WAV file has none.
    pub line: Option<usize>,
}

impl Coefficient {
    /// Where it is in `path`, the file that it came from.
    pub fn place(&self, path: &Path) -> Place {
        Place { line: self.line, ..Place::file(path) }
    }
}

/// Reads at least one tap from plain text, a `.coe` file, a MATLAB or GNU Radio export, an array, or a WAV file.
///
/// The content decides the format. `channel` counts from 0, and is for a WAV file with several. The limit is 16 MiB.
pub fn read_coefficients(path: &Path, channel: Option<usize>) -> Result<Vec<Coefficient>> {
    parse(path, &file::read(path, MAX_FILE_MIB)?, channel).map_err(|error| error.at(Place::file(path)))
}

fn parse(path: &Path, bytes: &[u8], channel: Option<usize>) -> Result<Vec<Coefficient>> {
    let taps = if bytes.is_empty() {
        Vec::new()
    } else if wav::is_wav(path, bytes) {
        from_wav(bytes, channel)?
    } else if channel.is_some() {
        return Err(Error::new("only a WAV file has channels").help("remove the key `coefficient_channel`"));
    } else {
        from_text(path, &file::lines(&file::text(bytes)?).collect::<Vec<_>>())?
    };
    if taps.is_empty() {
        return Err(Error::new("the file holds no coefficients"));
    }
    match taps.iter().find(|tap| !tap.value.to_f64().is_finite()) {
        Some(tap) => Err(Error::new("a coefficient is too large for any filter").at(tap.place(path))),
        None => Ok(taps),
    }
}

fn from_text(path: &Path, lines: &[Line]) -> Result<Vec<Coefficient>> {
    if coe::is_coe(path, lines) {
        return coe::read(path, lines);
    }
    // Each of these gives `None` for a file that is not in its format.
    [exports::read_fcf, exports::read_gnu_radio, array::read]
        .iter()
        .find_map(|read| read(path, lines).transpose())
        .unwrap_or_else(|| plain::read(path, lines))
}

fn from_wav(bytes: &[u8], channel: Option<usize>) -> Result<Vec<Coefficient>> {
    let wav = wav::decode(bytes, usize::MAX)?;
    let channels = counted(wav.channels, "channel");
    let choose = format!("set `coefficient_channel` to a number from 0 to {}", wav.channels - 1);
    let channel = match channel {
        None if wav.channels == 1 => 0,
        None => {
            return Err(Error::new(format!("the impulse response has {channels}: which one?")).help(choose));
        }
        Some(channel) if channel < wav.channels => channel,
        Some(channel) => {
            return Err(
                Error::new(format!("there is no channel {channel} in a file of {channels}")).help(choose)
            );
        }
    };
    let tap = |value| Coefficient { value, line: None };
    match wav.samples {
        WavSamples::Integer { values, .. } => Ok(values
            .chunks_exact(wav.channels)
            .map(|frame| tap(Number::Integer(frame[channel].into())))
            .collect()),
        WavSamples::Float(values) => values
            .chunks_exact(wav.channels)
            .map(|frame| format!("{:e}", f64::from(frame[channel])).parse().map(tap))
            .collect(),
    }
}
