//! The arithmetic that evaluates a segment's polynomial: its widths, its error, and its circuit.
//!
//! Since `|t| <= 1/2`, an error in the step for `t^i` counts for `2^-i` of itself, so that step has `i` fewer
//! fraction bits.

use num_bigint::BigInt;

use super::fit::Segment;
use crate::arith::product::{Tiling, short_product};
use crate::hdl::{Fixed, Signal};
use crate::num::{Precise, Shape, signed};

#[derive(Clone, Debug)]
pub struct Horner {
    /// The input's bits that lie within a segment.
    pub offset_bits: u32,
    /// The result's fraction bits.
    point: i32,
    /// For each power, the shape of the sum of its coefficient and all above it.
    sums: Vec<Shape>,
    /// For each power, the width of its table.
    pub table_bits: Vec<u32>,
}

impl Horner {
    /// The narrowest arithmetic that keeps these segments within `error`, unless they leave it no room.
    pub fn new(segments: &[Segment], offset_bits: u32, error: f64) -> Option<Self> {
        let room = error - segments.iter().map(|segment| segment.error).fold(0.0, f64::max);
        if room < error / 4.0 {
            return None;
        }
        let coarsest = -(2.0 * room).log2().floor() as i32;
        let at_point = |point| Self::at_point(segments, offset_bits, point);
        (coarsest..)
            .map(at_point)
            .find(|horner| horner.error_units() * f64::from(-horner.point).exp2() <= room)
    }

    fn at_point(segments: &[Segment], offset_bits: u32, point: i32) -> Self {
        let bits = |units: f64| units.max(1.0).log2().floor() as u32 + 1;
        let largest = |size: &dyn Fn(&[Precise]) -> f64| {
            segments.iter().map(|segment| size(&segment.coefficients)).fold(0.0, f64::max)
        };
        let (mut sums, mut table_bits) = (Vec::new(), Vec::new());
        for power in 0..segments[0].coefficients.len() {
            let unit = f64::from(point - power as i32).exp2();
            let sum = largest(&|all| {
                all[power..].iter().rev().fold(0.0, |sum, term| sum / 2.0 + term.to_f64().abs())
            });
            // The sum also holds the errors of the steps before it.
            sums.push(signed(
                bits(sum * unit * (1.0 + 1e-9) + 2.0 * (segments[0].coefficients.len() - power) as f64) + 1,
            ));
            table_bits.push(bits(largest(&|all| all[power].to_f64().abs()) * unit));
        }
        Self { offset_bits, point, sums, table_bits }
    }

    pub fn degree(&self) -> usize {
        self.sums.len() - 1
    }

    /// The bits of `t` that the step for `power` takes. Dropping the rest moves its product by half a unit at most.
    fn t_bits(&self, power: usize) -> u32 {
        (self.sums[power + 1].bits + 1).min(self.offset_bits)
    }

    /// Each step's multiplication, from the last step to the first.
    pub fn tilings(&self) -> impl Iterator<Item = Tiling> {
        (0..self.degree()).map(|power| {
            Tiling::new(self.sums[power + 1].bits, self.t_bits(power), self.t_bits(power).saturating_sub(1))
        })
    }

    /// The most that the arithmetic adds to the error, in the result's units.
    fn error_units(&self) -> f64 {
        let shortened = |power| if self.t_bits(power) < self.offset_bits { 0.5 } else { 0.0 };
        0.5 + self
            .tilings()
            .enumerate()
            .map(|(power, tiling)| 0.5 + tiling.error() + shortened(power))
            .sum::<f64>()
    }

    /// A segment's entries. Each but the highest is half a unit up, since the product added to it is rounded down.
    pub fn quantise(&self, segment: &Segment) -> impl Iterator<Item = BigInt> {
        (0..).zip(&segment.coefficients).map(|(power, coefficient): (i32, _)| {
            let point = self.point - power;
            (coefficient + Precise::scaled(u8::from((power as usize) < self.degree()), -point - 1))
                .to_units(point)
        })
    }

    pub fn evaluate<'m>(&self, offset: Signal<'m>, coefficients: Vec<Signal<'m>>, name: &str) -> Fixed<'m> {
        let fixed =
            |sum: Signal<'m>, power: usize| sum.wrap(self.sums[power]).with_point(self.point - power as i32);
        let mut sum = fixed(coefficients[self.degree()], self.degree());
        for power in (0..self.degree()).rev() {
            // Flipping an offset's top bit takes a half from it.
            let (bits, top) = (self.t_bits(power), self.offset_bits - 1);
            let t = offset
                .module()
                .concat([offset.bits(self.offset_bits - bits..top), !offset.bit(top)])
                .as_signed();
            let product = short_product(sum, t.with_point(bits as i32), self.point - power as i32);
            sum = fixed(coefficients[power] + product.raw(), power).named(format!("{name}_sum{power}"));
        }
        sum
    }
}
