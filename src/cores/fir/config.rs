//! What a filter is asked to be, and what follows from that.

use serde::Deserialize;

use crate::error::Error;
use crate::num::{Range, Rounding, signed};

pub(super) const MOST_TAPS: usize = 1 << 16;
/// The widest sample or tap. It keeps every sum within 128 bits.
pub(super) const WIDEST: u32 = 48;
/// The most taps times sample bits times tap bits, which is what the size of the netlist follows.
const MOST_PRODUCT_BITS: usize = MOST_TAPS * 16 * 18;

/// How a filter is built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// `Symmetric` where the taps allow, and otherwise `Direct`. With several cycles a sample, `Da`.
    #[default]
    Auto,
    /// A product for each tap.
    Direct,
    /// A product for each pair of equal or opposite taps.
    Symmetric,
    /// Distributed arithmetic: tables and adders, with no multiplier.
    Da,
}

impl Form {
    /// Its name in a design file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Direct => "direct",
            Self::Symmetric => "symmetric",
            Self::Da => "da",
        }
    }
}

/// A FIR filter with constant taps.
///
/// ```
/// use gatewright::cores::fir::Fir;
/// use gatewright::prelude::*;
///
/// let m = Module::new("smooth", Platform::new(Target::ECP5_85K, Mhz(200)));
/// let samples = m.input_stream("s_axis", ("sample", signed(16)));
/// m.output_stream("m_axis", Fir::new([1, 4, 6, 4, 1]).filter(samples));
///
/// let run = m.finish()?.simulator().run(&[Items::from_samples([1, 0, 0, -1])], Traffic::random(1))?;
/// assert_eq!(run.outputs, [Items::from_samples([1, 4, 6, 3])]);
/// # Ok::<(), gatewright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fir {
    /// `h[0]` first.
    pub taps: Vec<i64>,
    /// Where the taps' binary point is. It changes no bit of the output.
    pub fraction_bits: i32,
    /// The width of a signed sample.
    pub input_bits: u32,
    /// The width of the output, if it is not to be exact. Only low bits are dropped, so it cannot overflow.
    pub output_bits: Option<u32>,
    /// How those bits are dropped.
    pub rounding: Rounding,
    /// How it is built.
    pub form: Form,
    /// The most cycles that a sample may take.
    pub cycles_per_sample: u32,
}

impl Fir {
    /// An exact filter of 16-bit samples, one a clock.
    pub fn new(taps: impl IntoIterator<Item = i64>) -> Self {
        let (taps, rounding) = (taps.into_iter().collect(), Rounding::NearestEven);
        Self {
            taps,
            fraction_bits: 0,
            input_bits: 16,
            output_bits: None,
            rounding,
            form: Form::Auto,
            cycles_per_sample: 1,
        }
    }

    /// Why it cannot be built, and the design file's key that is at fault.
    pub(super) fn fault(&self) -> Option<(&'static str, Error)> {
        let tap_bits = self.taps.iter().map(|&tap| Range::exactly(tap).signed_bits()).max().unwrap_or(0);
        let (key, message, help): (_, String, String) = if !(1..=MOST_TAPS).contains(&self.taps.len()) {
            (
                "coefficients",
                format!("there are {} taps", self.taps.len()),
                format!("a filter has from 1 to {MOST_TAPS}"),
            )
        } else if self.taps.iter().all(|&tap| tap == 0) {
            ("coefficients", "every tap is zero".into(), "a filter needs a tap that is not".into())
        } else if !(2..=WIDEST).contains(&self.input_bits) || tap_bits > WIDEST {
            let widths = format!("the samples have {} bits and the taps {tap_bits}", self.input_bits);
            ("input_bits", widths, format!("each has from 2 to {WIDEST}"))
        } else if self.taps.len() * (self.input_bits * tap_bits) as usize > MOST_PRODUCT_BITS {
            let size = format!(
                "{} taps of {tap_bits} bits on {}-bit samples are too many",
                self.taps.len(),
                self.input_bits
            );
            (
                "coefficients",
                size,
                format!("the three multiplied together may be at most {MOST_PRODUCT_BITS}"),
            )
        } else if self.output_bits.is_some_and(|bits| bits < 2) || self.cycles_per_sample == 0 {
            ("output_bits", "the output has under 2 bits, or a sample no cycles".into(), "raise it".into())
        } else if let (Form::Symmetric, Err((early, late))) = (self.form, self.mirror()) {
            let taps = format!("h[{early}] is {} and h[{late}] is {}", self.taps[early], self.taps[late]);
            (
                "form",
                format!("the symmetric form needs symmetric or antisymmetric taps, but {taps}"),
                "use form = \"auto\"".into(),
            )
        } else if self.cycles_per_sample > 1 && self.chosen_form() != Form::Da {
            (
                "cycles_per_sample",
                format!("the {} form takes one cycle a sample", self.form.name()),
                "use form = \"da\"".into(),
            )
        } else {
            return None;
        };
        Some((key, Error::new(message).help(help)))
    }

    /// How the taps mirror each other, zeros at the ends apart: the sum of a pair's positions, and whether the
    /// two are opposite. Otherwise, a pair that spoils it.
    pub(super) fn mirror(&self) -> Result<(usize, bool), (usize, usize)> {
        let taps = &self.taps;
        let (first, last) = (
            taps.iter().position(|&tap| tap != 0).unwrap_or(0),
            taps.iter().rposition(|&tap| tap != 0).unwrap_or(0),
        );
        let opposite = taps[first] != taps[last];
        let spoils =
            |&(early, late): &(usize, usize)| taps[early] != if opposite { -taps[late] } else { taps[late] };
        (first..=last).zip((first..=last).rev()).find(spoils).map_or(Ok((first + last, opposite)), Err)
    }

    /// The form that is built.
    pub fn chosen_form(&self) -> Form {
        match self.form {
            Form::Auto if self.cycles_per_sample > 1 => Form::Da,
            Form::Auto if self.mirror().is_ok() => Form::Symmetric,
            Form::Auto => Form::Direct,
            chosen => chosen,
        }
    }

    /// The bits of a sample that each cycle takes.
    pub(super) fn digit_bits(&self) -> u32 {
        self.input_bits.div_ceil(self.cycles_per_sample)
    }

    /// The cycles that a sample takes.
    pub(super) fn steps(&self) -> u32 {
        self.input_bits.div_ceil(self.digit_bits())
    }

    /// The values that the exact output can take.
    pub(super) fn exact_range(&self) -> Range {
        let samples = signed(self.input_bits).range();
        let gain = |keep: fn(&i64) -> bool| {
            Range::exactly(self.taps.iter().copied().filter(keep).map(i128::from).sum::<i128>())
        };
        &(&samples * &gain(|&tap| tap > 0)) + &(&samples * &gain(|&tap| tap < 0))
    }

    /// The level of a tone at the output over its level at the input, each against its own full scale, at the
    /// frequency that passes best.
    pub fn peak_gain_db(&self) -> f64 {
        let steps = (8 * self.taps.len()).min(4096);
        // Goertzel's recurrence gives the power at one frequency.
        let power = |step: usize| {
            let twice_cos = 2.0 * libm::cos(std::f64::consts::PI * step as f64 / steps as f64);
            let (last, before) = self
                .taps
                .iter()
                .fold((0.0, 0.0), |(last, before), &tap| (tap as f64 + twice_cos * last - before, last));
            last * last + before * before - twice_cos * last * before
        };
        let full_scale = self.output_bits.unwrap_or(self.exact_range().signed_bits()) + self.output_shift();
        10.0 * libm::log10((0..=steps).map(power).fold(0.0, f64::max))
            - 20.0 * std::f64::consts::LOG10_2 * (f64::from(full_scale) - f64::from(self.input_bits))
    }

    /// How many low bits the output drops: the fewest that leave room for every rounded result.
    pub fn output_shift(&self) -> u32 {
        let (Some(bits), exact) = (self.output_bits, self.exact_range()) else { return 0 };
        let fits = |&shift: &u32| {
            let [min, max] = [&exact.min, &exact.max].map(|end| self.rounding.shift_right(end, shift));
            Range::new(min, max).fits(signed(bits))
        };
        (0..exact.signed_bits()).find(fits).unwrap_or(exact.signed_bits())
    }
}
