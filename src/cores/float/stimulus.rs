//! Operands that try an operator: every pair of special values, seeded edge cases, and random ones.

use std::f64::consts::{FRAC_PI_2, LN_2};

use fastrand::Rng;

use super::config::{Op, Task};
use super::model::SINCOS_LIMIT;
use crate::num::{BigInt, FixedFormat, FloatFormat, FloatValue, Items};

/// Of these, one in four is random bits.
const SEEDED_ITEMS: usize = 2000;

pub fn items(task: Task) -> Items {
    let mut maker = Maker { format: task.float_format(), random: Rng::with_seed(1) };
    if let Task::FromFixed(from, _) = task {
        return Items::from_samples(maker.integers(from));
    }
    let (count, specials) = (task.operands().len(), maker.specials());
    let mut items = Items::new(count);
    let mut push =
        |operands: &[FloatValue]| items.push(operands[..count].iter().map(FloatValue::to_bits), false);
    for a in &specials {
        for b in &specials[..if count > 1 { specials.len() } else { 1 }] {
            for _ in 0..if count > 2 { 4 } else { 1 } {
                push(&[a.clone(), b.clone(), specials[maker.random.usize(..specials.len())].clone()]);
            }
        }
    }
    for index in 0..SEEDED_ITEMS {
        push(&if index % 4 == 0 { [(); 3].map(|()| maker.any()).into() } else { maker.edge_case(task) });
    }
    items
}

struct Maker {
    format: FloatFormat,
    random: Rng,
}

impl Maker {
    /// Zeros, the ends of the subnormal and normal ranges, numbers around 1, infinities and NaNs.
    fn specials(&self) -> Vec<FloatValue> {
        let (ones, top) = (self.fraction_mask(), self.format.special_exponent());
        let (bias, half) = (self.format.bias(), ones / 2 + 1);
        let ends =
            [(0, 0), (0, 1), (0, ones), (1, 0), (1, 1), (top - 1, ones), (top, 0), (top, 1), (top, half)];
        let around_one = [(bias - 1, 0), (bias - 1, ones), (bias, 0), (bias, 1), (bias, half)];
        let signed = |(exponent, fraction)| [false, true].map(|sign| self.number(sign, exponent, fraction));
        ends.into_iter().chain(around_one).flat_map(signed).collect()
    }

    /// At least as many operands as `task` takes.
    fn edge_case(&mut self, task: Task) -> Vec<FloatValue> {
        let (bias, precision) = (self.format.bias(), self.format.precision() as i32);
        let (exponent, edge) = (self.exponent(), self.exponent());
        let a = self.around(exponent, 0);
        let op = match task {
            Task::Apply(op, _) => op,
            Task::Convert(_, to) | Task::FromFixed(_, to) => {
                let edge =
                    [to.bias(), 0, -to.bias(), -to.bias() - self.random.i32(0..=to.precision() as i32)];
                let edge = edge[self.random.usize(..edge.len())];
                return vec![self.around(bias + edge, 1)];
            }
            Task::ToFixed(_, to, _) => {
                let bits = to.shape.bits as i32;
                let place = [-1, bits - 1, self.random.i32(0..bits)][self.random.usize(..3)];
                return vec![self.around(bias + place - to.fraction_bits, 2)];
            }
        };
        let is_hard = self.random.bool();
        match op {
            // Nearly equal magnitudes cancel. Otherwise the smaller one reaches the larger's last place.
            Op::Add | Op::Sub | Op::Lt | Op::Le | Op::Eq | Op::Min | Op::Max | Op::Atan2 => {
                vec![if is_hard { self.beside(&a) } else { self.around(exponent, precision + 3) }, a]
            }
            Op::Mul | Op::Fma => {
                let b = self.around(edge - exponent + bias, 1);
                let c =
                    if is_hard { self.beside(&a.mul(&b).0) } else { self.around(edge, 2 * precision + 3) };
                vec![a, b, c]
            }
            Op::Div if is_hard => vec![self.around(edge + exponent - bias, 1), a],
            Op::Div => vec![a.mul(&self.around(edge, 0)).0, a],
            Op::Sqrt | Op::Rsqrt if is_hard => {
                let root = self.around((exponent + bias) / 2, 0);
                vec![self.beside(&root.mul(&root).0).with_sign(false)]
            }
            Op::SinCos if is_hard => {
                let most = (SINCOS_LIMIT / FRAC_PI_2) as u32 >> self.random.u32(..21);
                let angle = f64::from(self.random.u32(0..=most)) * FRAC_PI_2;
                vec![self.beside(&FloatValue::from_f64(self.format, angle))]
            }
            Op::Exp if is_hard => {
                let power = f64::from(edge + self.random.i32(0..=2) - bias) * LN_2;
                let power = FloatValue::from_f64(self.format, power);
                vec![self.beside(&power).with_sign(power.is_negative())]
            }
            Op::SinCos => vec![self.around(bias + 6, 16)],
            Op::Exp => vec![self.around(bias, self.format.exponent_bits() as i32)],
            Op::Ln if is_hard => vec![self.around(bias, 1).with_sign(false)],
            Op::Sqrt | Op::Rsqrt | Op::Ln => vec![a.with_sign(false)],
        }
    }

    /// The ends of an integer format, and runs of bits of every length, which make ties.
    fn integers(&mut self, FixedFormat { shape, .. }: FixedFormat) -> Vec<BigInt> {
        let limits = shape.range();
        let seeded = (0..SEEDED_ITEMS).map(|_| {
            let length = self.random.u32(1..=shape.bits);
            let magnitude = BigInt::from(self.pattern(length));
            shape.wrap(&if self.random.bool() { -magnitude } else { magnitude })
        });
        [BigInt::ZERO, limits.min, limits.max].into_iter().chain(seeded).collect()
    }

    /// An exponent field at which something changes. Below 1 it stands for a subnormal number.
    fn exponent(&mut self) -> i32 {
        let top = self.format.special_exponent();
        match self.random.u8(..6) {
            0 => -self.random.i32(0..=self.format.precision() as i32),
            1 => self.random.i32(0..=2),
            2 => top - self.random.i32(1..=2),
            3 => self.format.bias(),
            _ => self.random.i32(1..top),
        }
    }

    /// A finite number whose exponent is within `spread` of this one, or as near as the format goes.
    fn around(&mut self, exponent: i32, spread: i32) -> FloatValue {
        let exponent = (exponent + self.random.i32(-spread..=spread)).min(self.format.special_exponent() - 1);
        let (negative, fraction) = (self.random.bool(), self.pattern(self.format.fraction_bits()));
        let places = (1 - exponent).clamp(0, self.format.fraction_bits() as i32);
        self.number(negative, exponent.max(0), (fraction + self.fraction_mask() + 1) >> places)
    }

    /// A number of either sign whose magnitude is within two last places of this one's.
    fn beside(&mut self, number: &FloatValue) -> FloatValue {
        let bits = (number.with_sign(false).to_bits() + self.random.i32(-2..=2)).max(BigInt::ZERO);
        FloatValue::from_bits(self.format, &bits).with_sign(self.random.bool())
    }

    fn any(&mut self) -> FloatValue {
        FloatValue::from_bits(self.format, &self.random.u128(..).into())
    }

    /// Random bits, or ones that make ties and long carries: a few set, a few clear, or a run.
    fn pattern(&mut self, bits: u32) -> u128 {
        let [first, second] = [(); 2].map(|()| 1u128 << self.random.u32(..bits));
        let pattern = match self.random.u8(..6) {
            0 => first ^ second,
            1 => !(first ^ second),
            2 => first.wrapping_sub(second),
            3 => self.random.u128(..) & first.wrapping_neg(),
            _ => self.random.u128(..),
        };
        pattern & (u128::MAX >> (128 - bits))
    }

    fn fraction_mask(&self) -> u128 {
        (1 << self.format.fraction_bits()) - 1
    }

    fn number(&self, negative: bool, exponent: i32, fraction: u128) -> FloatValue {
        let bits =
            (BigInt::from(exponent) << self.format.fraction_bits()) + (fraction & self.fraction_mask());
        FloatValue::from_bits(self.format, &bits).with_sign(negative)
    }
}
