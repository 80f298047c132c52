//! Reading a WAV file's samples as they are stored.

use std::io::Cursor;
use std::path::Path;

use hound::{SampleFormat, WavReader};

use super::file;
use crate::error::{Error, Result};

pub(super) struct Wav {
    pub(super) channels: usize,
    pub(super) sample_rate: u32,
    /// Interleaved, from channel 0.
    pub(super) samples: WavSamples,
}

pub(super) enum WavSamples {
    Integer { bits: u32, values: Vec<i32> },
    Float(Vec<f32>),
}

pub(super) fn is_wav(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") || has_wav_extension(path)
}

pub(super) fn has_wav_extension(path: &Path) -> bool {
    matches!(file::extension(path).as_str(), "wav" | "wave")
}

/// Decodes a file of at most `max_samples` samples, over all channels.
pub(super) fn decode(bytes: &[u8], max_samples: usize) -> Result<Wav> {
    let open = || WavReader::new(Cursor::new(bytes)).map_err(unreadable);
    let mut reader = open()?;
    let (spec, length) = (reader.spec(), reader.len() as usize);
    if length > max_samples {
        return Err(Error::new(format!(
            "the WAV file has {length} samples, over the limit of {max_samples}"
        )));
    }
    // The data's size is stored just before it. hound misreads samples that are padded, such as 24 bits in 32.
    let header = &bytes[..open()?.into_inner().position() as usize];
    let data_size = header.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
    if data_size * 8 != length * usize::from(spec.bits_per_sample) {
        return Err(unreadable(format!("its {}-bit samples are padded", spec.bits_per_sample)));
    }
    if bytes.len() - header.len() < data_size {
        return Err(unreadable("it is cut short"));
    }

    let samples = match spec.sample_format {
        SampleFormat::Int => WavSamples::Integer {
            bits: spec.bits_per_sample.into(),
            values: reader.samples().collect::<Result<_, _>>().map_err(unreadable)?,
        },
        SampleFormat::Float => {
            WavSamples::Float(reader.samples().collect::<Result<_, _>>().map_err(unreadable)?)
        }
    };
    Ok(Wav { channels: spec.channels.into(), sample_rate: spec.sample_rate, samples })
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read the file as WAV: {cause}"))
        .help("export it again as 8-, 16-, 24- or 32-bit PCM, or as 32-bit float")
}
