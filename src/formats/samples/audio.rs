//! Samples as WAV: a channel for each field.
//!
//! Zero is silence for every field, so an unsigned field is the upper half of a signed one that is a bit wider.

use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
use num_traits::ToPrimitive;

use super::field::{check_fits, magnitude_bits};
use super::{EncodedSamples, MAX_VALUES, Samples, end_frame_at_final_item, fields_of, float};
use crate::error::{Error, Result};
use crate::formats::file::counted;
use crate::formats::wav::{self, WavSamples};
use crate::manifest::{Field, StreamPort};
use crate::num::{BigInt, FloatFormat, FloatValue, Items};

const DEFAULT_RATE: u32 = 48_000;

pub(super) fn read(bytes: &[u8], port: &StreamPort) -> Result<Samples> {
    let wav = wav::decode(bytes, MAX_VALUES)?;
    if wav.channels != port.fields.len() {
        let channels = counted(wav.channels, "channel");
        return Err(Error::new(format!("the WAV file has {channels}, but {}", fields_of(port)))
            .help("export it with one channel for each field"));
    }
    let mut items = match wav.samples {
        WavSamples::Integer { bits, values } => {
            if let Some(narrow) = port.fields.iter().find(|field| field.float.is_none() && field.bits < bits)
            {
                let Field { name, bits: width, .. } = narrow;
                let cause = format!("the WAV file has {bits}-bit samples, but `{name}` has {width} bits");
                let cure = format!("widen the input to {bits} bits, or export the file as 32-bit float");
                return Err(Error::new(cause).help(cure));
            }
            to_items(&values, port, |value, field| match field.float {
                Some(format) => {
                    float::unless_too_large(FloatValue::from_scaled(format, &value.into(), 1 - bits as i32))
                }
                None => Ok(value.into()),
            })?
        }
        WavSamples::Float(values) => to_items(&values, port, from_float)?,
    };
    end_frame_at_final_item(&mut items, port);
    Ok(Samples { items, sample_rate: Some(wav.sample_rate).filter(|&rate| rate > 0) })
}

fn to_items<T: Copy>(
    values: &[T],
    port: &StreamPort,
    convert: impl Fn(T, &Field) -> Result<BigInt>,
) -> Result<Items> {
    let mut items = Items::new(port.fields.len());
    let mut item = Vec::new();
    for (index, frame) in values.chunks_exact(port.fields.len()).enumerate() {
        for (channel, (&value, field)) in frame.iter().zip(&port.fields).enumerate() {
            let value = convert(value, field).and_then(|value| check_fits(&value, field).map(|()| value));
            item.push(value.map_err(|error| {
                error.note(format!("in sample {index} of channel {channel}, both counted from 0"))
            })?);
        }
        items.push(item.drain(..), false);
    }
    Ok(items)
}

fn from_float(value: f32, field: &Field) -> Result<BigInt> {
    if let Some(format) = field.float {
        return float::unless_too_large(
            FloatValue::from_bits(FloatFormat::F32, &value.to_bits().into()).convert(format),
        );
    }
    if !(-1.0..=1.0).contains(&value) {
        return Err(Error::new(format!("the sample {value} is not within full scale, -1.0 to 1.0"))
            .help("lower the level, or normalise the file"));
    }
    // Scaling in two steps keeps the rounded value within an `i128`, for a field of any width.
    let bits = magnitude_bits(field);
    let rounded_bits = bits.min(126);
    let scaled = (f64::from(value) * (1i128 << rounded_bits) as f64).round_ties_even() as i128;
    let scaled = BigInt::from(scaled) << (bits - rounded_bits);
    Ok(if value > 0.0 && scaled.bits() > u64::from(bits) { scaled - 1 } else { scaled })
}

pub(super) fn encode(port: &StreamPort, samples: &Samples) -> Result<EncodedSamples> {
    let widest = port.fields.iter().map(|field| magnitude_bits(field) + 1).max().unwrap_or(0);
    let precision = port.fields.iter().filter_map(|field| field.float).map(FloatFormat::precision).max();
    if precision.is_some() && port.fields.iter().any(|field| field.float.is_none()) {
        return Err(Error::new(format!(
            "a WAV file cannot hold both floats and integers: {}",
            fields_of(port)
        ))
        .help("write a .csv file"));
    }
    let (sample_format, depth, dropped_bits) = match precision {
        Some(precision) => (SampleFormat::Float, 32, precision.saturating_sub(f32::MANTISSA_DIGITS)),
        None => (SampleFormat::Int, widest.next_multiple_of(8).clamp(16, 32), widest.saturating_sub(32)),
    };
    let sample_rate = samples.sample_rate.unwrap_or(DEFAULT_RATE);

    // The header holds the bytes in a frame as 16 bits, and the bytes in a second and in the file as 32.
    let frame_bytes = port.fields.len() as u64 * u64::from(depth / 8);
    let frames = (samples.items.len() as u64 + 100).max(sample_rate.into());
    if sample_rate == 0
        || !(1..=u16::MAX.into()).contains(&frame_bytes)
        || frame_bytes * frames > u64::from(u32::MAX)
    {
        let (items, channels) =
            (counted(samples.items.len(), "sample"), counted(port.fields.len(), "channel"));
        return Err(Error::new(format!("a WAV file cannot hold {items} of {channels} at {sample_rate} Hz"))
            .help("write a .csv file"));
    }
    let spec = WavSpec {
        channels: port.fields.len() as u16,
        sample_rate,
        bits_per_sample: depth as u16,
        sample_format,
    };

    let mut bytes = Vec::new();
    let written = WavWriter::new(Cursor::new(&mut bytes), spec).and_then(|mut writer| {
        for (values, _) in samples.items.iter() {
            for (value, field) in values.iter().zip(&port.fields) {
                match field.float {
                    Some(format) => {
                        let single = FloatValue::from_bits(format, value).convert(FloatFormat::F32).0;
                        writer.write_sample(single.to_f64() as f32)?;
                    }
                    None => writer.write_sample(left_justified(value, magnitude_bits(field) + 1, depth))?,
                }
            }
        }
        writer.finalize()
    });
    written.map_err(|cause| Error::new(format!("cannot encode the samples as WAV: {cause}")))?;
    Ok(EncodedSamples { bytes, dropped_bits })
}

/// A signed value of `bits` bits as one of `depth`, rounded to nearest, ties to even.
fn left_justified(value: &BigInt, bits: u32, depth: u32) -> i32 {
    let justified = match bits.checked_sub(depth) {
        None | Some(0) => value << (depth - bits),
        Some(dropped) => {
            let below_half = (BigInt::from(1) << (dropped - 1)) - 1;
            (value + below_half + u8::from(value.bit(dropped.into()))) >> dropped
        }
    };
    // Only rounding up from the largest values can overflow.
    justified.to_i32().unwrap_or(i32::MAX)
}
