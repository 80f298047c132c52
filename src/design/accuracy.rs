//! How far a design's results are from the function that it approximates.

use std::fmt;

use num_traits::ToPrimitive;
use serde::Serialize;

use super::Design;
use crate::error::Result;
use crate::manifest::{Direction, Field};
use crate::num::{BigInt, Encoding, FloatValue, Items};

/// One output field's errors, against the function in host `f64`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Accuracy {
    /// The field's name.
    pub field: String,
    /// The worst error in units of the format's last place. An integer field, such as a condition, has none.
    pub ulps: Option<WorstError>,
    /// The worst absolute error.
    pub absolute: Option<WorstError>,
    /// The items that have no such error: the two disagree on a NaN or an infinity, or on an integer.
    pub disagreements: u64,
}

/// The largest of a field's errors.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorstError {
    /// Its size.
    pub error: f64,
    /// The fields of the first input that caused it.
    pub input: Vec<f64>,
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { field, disagreements, .. } = self;
        let Some((ulps, absolute)) = self.ulps.as_ref().zip(self.absolute.as_ref()) else {
            return write!(f, "{field}: differs from host f64 for {disagreements} of the items");
        };
        let size =
            if ulps.error < 1e6 { format!("{:.2}", ulps.error) } else { format!("{:.2e}", ulps.error) };
        write!(f, "{field}: worst error against host f64 is {size} ulp at {:?}", ulps.input)?;
        write!(f, ", and {:.2e} at {:?}", absolute.error, absolute.input)?;
        if *disagreements > 0 {
            write!(f, "; a NaN or an infinity differs for {disagreements} of the items")?;
        }
        Ok(())
    }
}

impl Design {
    /// The errors of its model for these input beats, with no simulation. There are none unless it has a function
    /// that it approximates, and one stream each way.
    ///
    /// # Errors
    /// As [`Self::vectors`].
    pub fn accuracy(&self, inputs: &[Items]) -> Result<Vec<Accuracy>> {
        Ok(self.accuracy_of(&self.vectors(inputs)?))
    }

    /// `vectors` are the beats of every stream.
    pub(super) fn accuracy_of(&self, vectors: &[Items]) -> Vec<Accuracy> {
        let streams = || self.circuit().streams().iter().zip(vectors);
        let find = |direction| streams().find(|(port, _)| port.direction == direction);
        let (Some(reference), Some((input_port, inputs)), Some((output_port, outputs)), 2) =
            (&self.reference, find(Direction::In), find(Direction::Out), vectors.len())
        else {
            return Vec::new();
        };
        let mut all: Vec<Accuracy> = Vec::new();
        for ((input, _), (output, _)) in inputs.iter().zip(outputs.iter()) {
            let input: Vec<f64> =
                input_port.fields.iter().zip(input).map(|(field, bits)| number(field, bits)).collect();
            for (index, (field, wanted)) in output_port.fields.iter().zip(reference(&input)).enumerate() {
                if index == all.len() {
                    all.push(Accuracy {
                        field: field.name.clone(),
                        ulps: None,
                        absolute: None,
                        disagreements: 0,
                    });
                }
                all[index].observe(field.encoding(), number(field, &output[index]), wanted, &input);
            }
        }
        all
    }
}

impl Accuracy {
    fn observe(&mut self, encoding: Encoding, got: f64, wanted: f64, input: &[f64]) {
        let (last_place, rounded) = match encoding {
            Encoding::Integer => return self.disagreements += u64::from(got != wanted),
            Encoding::Fixed(point) => (-point, wanted),
            Encoding::Float(format) => {
                let exponent = (wanted.abs().to_bits() >> 52) as i32 - 1023;
                let last_place = exponent.max(1 - format.bias()) - format.fraction_bits() as i32;
                (last_place, FloatValue::from_f64(format, wanted).to_f64())
            }
        };
        if !(got.is_finite() && rounded.is_finite()) {
            return self.disagreements += u64::from(got != rounded && !(got.is_nan() && rounded.is_nan()));
        }
        let absolute = (got - wanted).abs();
        let ulps = absolute / f64::from(last_place.max(-1074)).exp2();
        for (worst, error) in [(&mut self.ulps, ulps), (&mut self.absolute, absolute)] {
            if worst.as_ref().is_none_or(|worst| error > worst.error) {
                *worst = Some(WorstError { error, input: input.into() });
            }
        }
    }
}

fn number(field: &Field, bits: &BigInt) -> f64 {
    match field.float {
        Some(format) => FloatValue::from_bits(format, bits).to_f64(),
        None => bits.to_f64().unwrap_or(f64::NAN) * f64::from(-field.fraction_bits.unwrap_or(0)).exp2(),
    }
}
