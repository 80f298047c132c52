//! Fits a polynomial to one segment, and measures how close it is.

use std::f64::consts::PI;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::error::{Error, Result};
use crate::num::{Precise, Range};

/// What a table has to do.
pub struct Task<'a> {
    /// The input's fraction bits.
    pub point: i32,
    /// In the input's units.
    pub domain: Range,
    pub error: f64,
    /// The points at which a segment's error is measured, for each coefficient.
    pub checks: usize,
    pub function: &'a dyn Fn(&Precise) -> Option<Precise>,
}

/// A polynomial in `t`, which runs from -1/2 to 1/2 across the segment.
pub struct Segment {
    /// The input's units, without the bits that lie within a segment.
    pub number: BigInt,
    /// The constant term first.
    pub coefficients: Vec<Precise>,
    pub error: f64,
}

impl Task<'_> {
    /// Interpolates at Chebyshev's points, which is within a small factor of the best polynomial.
    pub fn fit(&self, number: &BigInt, offset_bits: u32, degree: usize) -> Result<Segment> {
        let start = number << offset_bits;
        let first = (&self.domain.min - &start).max(BigInt::ZERO);
        let last = (&self.domain.max - &start).min((BigInt::from(1) << offset_bits) - 1);
        let inputs = (&last - &first).to_usize().map_or(usize::MAX, |steps| steps.saturating_add(1));
        // The input that lies a fraction of the way along the segment: its `t`, and the function there.
        let sample = |along: f64| {
            let units = Precise::scaled(&last - &first, 0) * Precise::from_f64(along).unwrap_or_default();
            let offset = &first + units.to_units(0);
            let x = Precise::scaled(&start + &offset, -self.point);
            let y = (self.function)(&x)
                .ok_or_else(|| Error::new(format!("the function is not finite at {}", x.to_f64())))?;
            Ok((Precise::scaled(offset, -(offset_bits as i32)) - Precise::scaled(1, -1), y))
        };
        let on_circle = |turn: f64| (1.0 - (PI * turn).cos()) / 2.0;
        let nodes = (0..=degree).map(|node| sample(on_circle((node as f64 + 0.5) / (degree + 1) as f64)));
        let mut nodes = nodes.collect::<Result<Vec<_>>>()?;
        nodes.dedup_by(|a, b| a.0 == b.0);
        let mut coefficients = interpolate(&nodes);
        coefficients.resize(degree + 1, Precise::default());

        let checks = self.checks * (degree + 1);
        let mut error = 0f64;
        for check in 0..=checks.min(inputs - 1) {
            let along = if inputs <= checks + 1 {
                check as f64 / (inputs - 1).max(1) as f64
            } else {
                on_circle(check as f64 / checks as f64)
            };
            let (t, y) = sample(along)?;
            let value =
                coefficients.iter().rev().fold(Precise::default(), |sum, coefficient| sum * &t + coefficient);
            error = error.max((value - y).abs().to_f64());
        }
        // The worst point may lie between those that were tried.
        Ok(Segment { number: number.clone(), coefficients, error: 1.1 * error })
    }
}

/// The polynomial through the points, by Newton's divided differences.
fn interpolate(points: &[(Precise, Precise)]) -> Vec<Precise> {
    let mut differences: Vec<Precise> = points.iter().map(|(_, y)| y.clone()).collect();
    for order in 1..points.len() {
        for at in (order..points.len()).rev() {
            differences[at] =
                (&differences[at] - &differences[at - 1]) / (&points[at].0 - &points[at - order].0);
        }
    }
    let mut coefficients: Vec<Precise> = Vec::new();
    for ((t, _), difference) in points.iter().zip(differences).rev() {
        coefficients.insert(0, difference);
        for power in 1..coefficients.len() {
            coefficients[power - 1] = &coefficients[power - 1] - t * &coefficients[power];
        }
    }
    coefficients
}
