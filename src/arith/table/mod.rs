//! Any function of one number, as a table of polynomials.

mod fit;
mod horner;
mod search;

use std::ops::Range;

use num_bigint::BigInt;

use self::fit::Task;
use self::horner::Horner;
use crate::error::{Error, Result};
use crate::hdl::Fixed;
use crate::num::{self, FixedFormat, Precise, Rounding, index_bits, unsigned};

/// A function of a fixed-point number, to within a given error, with a result each clock.
///
/// The domain is cut into equal segments, with a polynomial for each. The number of segments, the degree and every
/// width are chosen for the least hardware. The arithmetic's error is bounded by analysis. The polynomials' is
/// measured at points in each segment, so the function must be smooth between those points.
///
/// ```
/// use gatewright::arith::FunctionTable;
/// use gatewright::prelude::*;
///
/// let format = FixedFormat::signed(16, 12);
/// let tanh = FunctionTable::new(format, -4.0..4.0, 1e-4, f64::tanh)?;
///
/// let m = Module::new("squash", Platform::new(Target::ECP5_85K, Mhz(200)));
/// m.output_stream("m_axis", m.input_stream("s_axis", ("x", format)).pipeline("tanh", |x| tanh.evaluate(x)));
/// m.finish()?;
/// # Ok::<(), gatewright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FunctionTable {
    input: FixedFormat,
    /// The first and last inputs of the domain, in the input's units.
    domain: num::Range,
    horner: Horner,
    /// Each power's coefficient in each segment, at that segment's number modulo the table's length.
    coefficients: Vec<Vec<BigInt>>,
}

impl FunctionTable {
    /// A table that is within `error` of `function` for each number of the format `input` in `domain`.
    ///
    /// # Errors
    /// If the domain holds no such number, the function is not finite in it, or no table of up to 4,096 segments
    /// and degree 7 is that close.
    pub fn new(
        input: FixedFormat,
        domain: Range<f64>,
        error: f64,
        function: impl Fn(f64) -> f64,
    ) -> Result<Self> {
        Self::build(input, domain, error, 8, &|x| Precise::from_f64(function(x.to_f64())))
    }

    /// As [`Self::new`], for an error too small for `f64` to measure.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn precise(
        input: FixedFormat,
        domain: Range<f64>,
        error: f64,
        function: impl Fn(&Precise) -> Precise,
    ) -> Result<Self> {
        Self::build(input, domain, error, 2, &|x| Some(function(x)))
    }

    fn build(
        input: FixedFormat,
        span: Range<f64>,
        error: f64,
        checks: usize,
        function: &dyn Fn(&Precise) -> Option<Precise>,
    ) -> Result<Self> {
        if !(1e-30..1e30).contains(&error) || input.shape.bits > 128 || input.fraction_bits.abs() > 128 {
            return Err(Error::new(
                "a table's error is from 1e-30 to 1e30, and its input has at most 128 bits",
            ));
        }
        let limits = input.shape.range();
        let units = |end: f64| {
            let end = Precise::from_f64(end.clamp(-1e80, 1e80))?.to_units(192);
            Some(Rounding::Ceiling.scale(&end, input.fraction_bits - 192))
        };
        let ends = units(span.start).zip(units(span.end));
        let domain =
            ends.map(|(start, end)| num::Range::new(start.max(limits.min), (end - 1u32).min(limits.max)));
        let Some(domain) = domain.filter(|domain| domain.min <= domain.max) else {
            return Err(Error::new(format!("no number of {input} lies in {span:?}")));
        };
        let task = Task { point: input.fraction_bits, domain: domain.clone(), error, checks, function };
        let (horner, segments) = search::cheapest(&task)?;
        let length = 1usize << index_bits(segments.len());
        let mut coefficients = vec![vec![BigInt::ZERO; length]; horner.degree() + 1];
        for segment in &segments {
            let slot = usize::try_from(&segment.number & BigInt::from(length - 1)).unwrap_or(0);
            coefficients
                .iter_mut()
                .zip(horner.quantise(segment))
                .for_each(|(column, value)| column[slot] = value);
        }
        Ok(Self { input, domain, horner, coefficients })
    }

    /// The degree of its polynomials.
    pub fn degree(&self) -> usize {
        self.horner.degree()
    }

    /// The entries in each of its tables.
    pub fn segments(&self) -> usize {
        self.coefficients[0].len()
    }

    /// The function of `x`, which must fit the input's format. Outside the domain it is that of the nearer end.
    #[track_caller]
    pub fn evaluate<'m>(&self, x: Fixed<'m>) -> Fixed<'m> {
        let point = self.input.fraction_bits;
        if x.format().fraction_bits > point {
            let error = Error::new(format!("this table takes {}, not {}", self.input, x.format()));
            x.raw().module().fail(error.help("`round` the argument first"));
        }
        let raw = x.round(point, Rounding::Floor).raw().resize(self.input.shape);
        self.evaluate_inside(raw.max(&self.domain.min).min(&self.domain.max).with_point(point), "table")
    }

    /// The function of an `x` that has the input's point, and is known to lie in the domain.
    pub(crate) fn evaluate_inside<'m>(&self, x: Fixed<'m>, name: &str) -> Fixed<'m> {
        let offset_bits = self.horner.offset_bits;
        let raw = x.raw().wrap(unsigned(offset_bits + index_bits(self.segments())));
        let segment = raw.bits(offset_bits..).named(format!("{name}_segment"));
        let look_up = |(power, column): (usize, &Vec<BigInt>)| {
            segment.lookup(column.iter().cloned()).named(format!("{name}_c{power}"))
        };
        self.horner.evaluate(
            raw.bits(..offset_bits),
            self.coefficients.iter().enumerate().map(look_up).collect(),
            name,
        )
    }
}
