//! Reads a filter from a design file, and quantises its taps.

use num_traits::ToPrimitive;
use serde::Deserialize;

use super::Fir;
use super::config::WIDEST;
use crate::error::{Error, Place, Result};
use crate::formats::{Keys, read_coefficients};
use crate::num::{BigInt, FixedFormat, FixedValue, Range, Rounding, signed};

pub const KEYS: &[&str] = &[
    "coefficients",
    "coefficient_channel",
    "input_bits",
    "coefficient_bits",
    "output_bits",
    "rounding",
    "form",
    "cycles_per_sample",
];

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum RoundingKey {
    NearestEven,
    Truncate,
}

/// A tap as the user wrote it.
struct Tap {
    whole: Option<BigInt>,
    real: f64,
    place: Place,
}

pub fn read(keys: &Keys) -> Result<Fir> {
    let bits = keys.integer("coefficient_bits", 2..=WIDEST)?.unwrap_or(18);
    let (taps, fraction_bits) = quantise(&taps(keys)?, bits)?;
    let fir = Fir {
        taps,
        fraction_bits,
        input_bits: keys.integer("input_bits", 2..=WIDEST)?.unwrap_or(16),
        output_bits: keys.integer("output_bits", 2..=128)?,
        rounding: match keys.get("rounding")? {
            None | Some(RoundingKey::NearestEven) => Rounding::NearestEven,
            Some(RoundingKey::Truncate) => Rounding::Floor,
        },
        form: keys.get("form")?.unwrap_or_default(),
        cycles_per_sample: keys.integer("cycles_per_sample", 1..=1 << 16)?.unwrap_or(1),
    };
    fir.fault().map_or(Ok(fir), |(key, error)| Err(error.at(keys.place(key))))
}

fn taps(keys: &Keys) -> Result<Vec<Tap>> {
    let key = "coefficients";
    if keys.is_list(key) {
        if keys.contains("coefficient_channel") {
            return Err(Error::new("coefficient_channel is for a WAV file, and these taps are a list")
                .at(keys.place("coefficient_channel")));
        }
        let tap = |(index, real): (usize, f64)| {
            let whole = (real.fract() == 0.0).then(|| num_traits::FromPrimitive::from_f64(real)).flatten();
            Tap { whole, real, place: keys.element_place(key, index) }
        };
        return Ok(keys.require::<Vec<f64>>(key)?.into_iter().enumerate().map(tap).collect());
    }
    let path = keys.path(key)?.ok_or_else(|| keys.missing(key))?;
    let channel = keys.integer("coefficient_channel", 0..=usize::from(u16::MAX))?;
    let taps = read_coefficients(&path, channel).map_err(|error| error.at(keys.place(key)))?;
    Ok(taps
        .iter()
        .map(|tap| Tap { whole: tap.value.whole(), real: tap.value.to_f64(), place: tap.place(&path) })
        .collect())
}

/// Whole numbers as they are, or else fractions scaled by the largest power of two that fits, and that power.
fn quantise(taps: &[Tap], bits: u32) -> Result<(Vec<i64>, i32)> {
    if let Some(tap) = taps.iter().find(|tap| !tap.real.is_finite()) {
        return Err(
            Error::new(format!("a tap is {}, which is not a finite number", tap.real)).at(tap.place.clone())
        );
    }
    if let Some(whole) = taps.iter().map(|tap| tap.whole.as_ref()).collect::<Option<Vec<&BigInt>>>() {
        let needed = Range::spanning(whole.iter().copied()).signed_bits();
        let fitted = |(index, (&value, tap)): (usize, (&&BigInt, &Tap))| {
            value.to_i64().filter(|_| Range::exactly(value.clone()).fits(signed(bits))).ok_or_else(|| {
                let error =
                    Error::new(format!("the tap h[{index}] = {value} does not fit {bits} bits, signed"));
                let cure = if needed <= WIDEST {
                    format!("set coefficient_bits = {needed}")
                } else {
                    "scale the taps down".into()
                };
                error.at(tap.place.clone()).help(cure)
            })
        };
        return Ok((whole.iter().zip(taps).enumerate().map(fitted).collect::<Result<_>>()?, 0));
    }
    let largest = taps.iter().map(|tap| tap.real.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let mut point = bits as i32 - largest.log2().floor() as i32;
    loop {
        let scaled =
            |tap: &Tap| FixedValue::from_f64(tap.real, FixedFormat::signed(bits, point)).ok()?.raw().to_i64();
        match taps.iter().map(scaled).collect() {
            Some(scaled) => return Ok((scaled, point)),
            None => point -= 1,
        }
    }
}
