//! `manifest.json`: what a script needs to know to use a generated design.

use num_traits::Zero;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::num::{BigInt, Bits, Encoding, FloatFormat, FloatValue, Range, Shape};

/// The version of the manifest's layout.
pub const FORMAT: u32 = 1;

/// A design's files, ports and rates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The layout's version, [`FORMAT`].
    pub format: u32,
    /// The top module.
    pub name: String,
    /// The Verilog files, relative to the manifest, the top module's first.
    pub files: Vec<String>,
    /// Models of the vendor primitives in use, for simulation only.
    pub sim_files: Vec<String>,
    /// The device that the design was pipelined for.
    pub target: String,
    /// The clocks, the main one first.
    pub clocks: Vec<Clock>,
    /// Cycles from the edge that takes an item to the edge that takes its result, where that is fixed.
    pub latency: Option<u32>,
    /// The most such cycles for an item that meets no other, where a loop makes them vary.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_latency: Option<u32>,
    /// The sustained input rate, over all lanes.
    pub items_per_clock: f64,
    /// The stream ports.
    pub streams: Vec<StreamPort>,
    /// Every other port, apart from clocks and resets.
    pub ports: Vec<Port>,
    /// What the core adds, such as a filter's `coefficients`.
    #[serde(flatten)]
    pub core: serde_json::Map<String, serde_json::Value>,
}

/// A clock port and its reset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// The clock's port.
    pub name: String,
    /// The frequency that was asked for.
    pub mhz: f64,
    /// The port of its synchronous, active-high reset.
    pub reset: String,
}

/// Which way a port faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Into the design.
    In,
    /// Out of the design.
    Out,
}

/// A port that belongs to no stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Port {
    /// Its name in the Verilog.
    pub name: String,
    /// Which way it faces.
    pub direction: Direction,
    /// Its width.
    pub bits: u32,
}

/// The ports `NAME_tdata` and `NAME_tvalid`, and perhaps `NAME_tready` and `NAME_tlast`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StreamPort {
    /// The prefix of its ports.
    pub name: String,
    /// Which way its items go.
    pub direction: Direction,
    /// The width of `tdata`, in whole bytes.
    pub bits: u32,
    /// Whether it has `tready`.
    pub ready: bool,
    /// Whether it has `tlast`.
    pub last: bool,
    /// What `tdata` holds, from bit 0.
    pub fields: Vec<Field>,
}

/// One number in a stream's `tdata`, padded to whole bytes.
///
/// Padding is ignored on input. On output it repeats the sign of a signed field, and is otherwise zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    /// What it is called.
    pub name: String,
    /// Its lowest bit in `tdata`.
    pub offset: u32,
    /// Its width without padding.
    pub bits: u32,
    /// Whether it is in two's complement.
    pub signed: bool,
    /// Where a fixed-point field's binary point is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fraction_bits: Option<i32>,
    /// A floating-point field's format. Its bits are otherwise an unsigned number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub float: Option<FloatFormat>,
    /// Whether a floating-point field has no subnormal numbers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flushes: bool,
    /// The units in the last place by which an output may differ from the model's, as [`Self::admits`] has it.
    #[serde(default, skip_serializing_if = "Zero::is_zero")]
    pub tolerance: u32,
}

impl StreamPort {
    /// One beat's `tdata`, which is never negative. Padding repeats the sign of a signed field.
    ///
    /// # Errors
    /// If there is not one value a field, or if a value does not fit its field.
    pub fn pack(&self, values: &[BigInt]) -> Result<BigInt> {
        let Self { name, fields, .. } = self;
        if values.len() != fields.len() {
            return Err(Error::new(format!("{name} has {} fields, not {}", fields.len(), values.len())));
        }
        let mut tdata = Bits::default();
        for (field, value) in fields.iter().zip(values) {
            if !Range::exactly(value.clone()).fits(field.shape()) {
                return Err(Error::new(format!(
                    "{value} does not fit {} of {name}, which is {}",
                    field.name,
                    field.shape()
                )));
            }
            tdata = tdata.slice(0, field.offset);
            tdata.append(&Bits::wrapping(field.padded_bits(), value));
        }
        Ok(tdata.to_int(false))
    }

    /// The value of each field in one beat's `tdata`. Padding is ignored.
    pub fn unpack(&self, tdata: &BigInt) -> Vec<BigInt> {
        self.fields.iter().map(|field| field.shape().wrap(&(tdata >> field.offset))).collect()
    }
}

impl Field {
    /// A field whose lowest bit is at `offset`.
    pub fn new(
        name: impl Into<String>,
        offset: u32,
        Shape { bits, signed }: Shape,
        encoding: Encoding,
    ) -> Self {
        let fraction_bits = if let Encoding::Fixed(point) = encoding { Some(point) } else { None };
        let float = if let Encoding::Float(format) = encoding { Some(format.stored()) } else { None };
        let flushes = matches!(encoding, Encoding::Float(format) if !format.has_subnormals());
        Self { name: name.into(), offset, bits, signed, fraction_bits, float, flushes, tolerance: 0 }
    }

    /// Whether `actual` is within its tolerance of `expected`.
    ///
    /// Floats are counted in steps from one number to the next, with infinity after the largest. Their signs must
    /// be the same, and a NaN must be exact.
    pub fn admits(&self, actual: &BigInt, expected: &BigInt) -> bool {
        let is_near = |a: &BigInt, b: &BigInt| *(a - b).magnitude() <= self.tolerance.into();
        if actual == expected || self.tolerance == 0 {
            return actual == expected;
        }
        let Some(format) = self.float else { return is_near(actual, expected) };
        let place = |bits: &BigInt| {
            let number = FloatValue::from_bits(format, bits);
            let (magnitude, least_normal) =
                (number.with_sign(false).to_bits(), BigInt::from(1) << format.fraction_bits());
            // Without subnormals, zero is the step before the least normal number.
            let steps = match self.flushes && magnitude < least_normal {
                true => magnitude.is_zero().then(|| least_normal - 1)?,
                false => magnitude,
            };
            (!number.is_nan()).then_some((number.is_negative(), steps))
        };
        place(actual).zip(place(expected)).is_some_and(|(a, b)| a.0 == b.0 && is_near(&a.1, &b.1))
    }

    /// A value as a mismatch shows it: a float's bits in hex, and any other in decimal.
    pub fn show(&self, value: &BigInt) -> String {
        if self.float.is_some() { format!("{value:#x}") } else { value.to_string() }
    }

    /// What number its bits stand for.
    pub fn encoding(&self) -> Encoding {
        self.float
            .map(Encoding::Float)
            .or(self.fraction_bits.map(Encoding::Fixed))
            .unwrap_or(Encoding::Integer)
    }

    /// Its width and signedness.
    pub fn shape(&self) -> Shape {
        Shape { bits: self.bits, signed: self.signed }
    }

    /// Its width with padding.
    pub fn padded_bits(&self) -> u32 {
        self.bits.next_multiple_of(8)
    }
}
