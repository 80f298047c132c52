//! `FloatValue`, which everything else is checked against, against the processor and against fractions.

use gatewright::num::{FloatValue, flag};
use gatewright::prelude::*;

use crate::support::{both_ways, core, every_number};

macro_rules! agrees_with_the_processor {
    ($name:ident, $float:ident, $format:expr) => {
        #[test]
        fn $name() {
            let host = |bits: &BigInt| $float::from_bits(bits.try_into().unwrap());
            let same = |got: FloatValue, expected: $float| {
                if expected.is_nan() { got.is_nan() } else { got.to_bits() == expected.to_bits().into() }
            };
            for op in ["add", "mul", "div"] {
                let design = core(&format!("op={op} format={} clock_mhz=20", $format));
                for (operands, _) in design.stimulus()[0].iter() {
                    let [a, b] = [0, 1].map(|at| FloatValue::from_bits($format, &operands[at]));
                    let (x, y) = (host(&operands[0]), host(&operands[1]));
                    assert!(same(a.add(&b).0, x + y) && same(a.sub(&b).0, x - y), "{x:e} +- {y:e}");
                    assert!(same(a.mul(&b).0, x * y) && same(a.div(&b).0, x / y), "{x:e} */ {y:e}");
                    assert!(same(a.sqrt().0, x.sqrt()), "sqrt {x:e}");
                    assert_eq!(a.compare(&b), x.partial_cmp(&y), "{x:e} against {y:e}");
                    let single = a.convert(FloatFormat::F32).0.to_bits();
                    assert!(x.is_nan() || single == (x as f32).to_bits().into(), "{x:e} as f32");
                    let whole = |rounding| a.to_fixed(FixedFormat::signed(32, 0), rounding).0.raw().clone();
                    assert_eq!(whole(Rounding::TowardZero), (x as i32).into(), "{x:e} as i32");
                    assert_eq!(whole(Rounding::NearestEven), (x.round_ties_even() as i32).into(), "{x:e}");
                }
            }
        }
    };
}
agrees_with_the_processor!(f32_agrees_with_the_processor, f32, FloatFormat::F32);
agrees_with_the_processor!(f64_agrees_with_the_processor, f64, FloatFormat::F64);

/// The format e4m3, which rounds a fraction by searching its numbers. No sum or product here is inexact in `f64`.
struct Ladder {
    /// The magnitude of each bit pattern, with infinity's taken as the next power of two.
    rungs: Vec<f64>,
    flushes: bool,
}

impl Ladder {
    const INFINITY: usize = 0x78;
    const NAN: usize = 0x7c;
    const LEAST_NORMAL: usize = 8;

    fn new(format: FloatFormat) -> Self {
        let rung =
            |bits: u32| f64::from(if bits < 8 { bits } else { (8 + bits % 8) << (bits / 8 - 1) }) / 512.0;
        Self { rungs: (0..=Self::INFINITY as u32).map(rung).collect(), flushes: !format.has_subnormals() }
    }

    fn value(&self, bits: usize) -> f64 {
        let size = match bits & 0x7f {
            Self::INFINITY => f64::INFINITY,
            size if size > Self::INFINITY => f64::NAN,
            size if size < Self::LEAST_NORMAL && self.flushes => 0.0,
            size => self.rungs[size],
        };
        if bits < 0x80 { size } else { -size }
    }

    /// The bits and flags of `above / below`, which was worked out from `operands`.
    fn round(&self, above: f64, below: f64, operands: &[usize]) -> (usize, u8) {
        let sign = usize::from((above / below).is_sign_negative()) << 7;
        if (above / below).is_nan() {
            let is_signalling = |bits: &usize| (Self::INFINITY + 1..Self::NAN).contains(&(bits & 0x7f));
            let is_invalid =
                operands.iter().any(is_signalling) || operands.iter().all(|&bits| !self.value(bits).is_nan());
            return (Self::NAN, if is_invalid { flag::INVALID } else { 0 });
        } else if (above / below).is_infinite() {
            return (sign | Self::INFINITY, if above.is_finite() { flag::DIVIDE_BY_ZERO } else { 0 });
        } else if above / below == 0.0 {
            return (sign, 0);
        }
        let miss = |rung: usize| (above.abs() - self.rungs[rung] * below.abs()).abs();
        let nearest = (0..=Self::INFINITY)
            .min_by(|&a, &b| miss(a).total_cmp(&miss(b)).then((a % 2).cmp(&(b % 2))))
            .unwrap();
        // With no least exponent, 31/32 of the least normal number would be the first to round up to it.
        let is_tiny = above.abs() * 32.0 < self.rungs[Self::LEAST_NORMAL] * below.abs() * 31.0;
        match nearest {
            Self::INFINITY => (sign | nearest, flag::OVERFLOW | flag::INEXACT),
            _ if is_tiny && self.flushes => (sign, flag::UNDERFLOW | flag::INEXACT),
            _ if miss(nearest) == 0.0 => (sign | nearest, 0),
            _ => (sign | nearest, flag::INEXACT | if is_tiny { flag::UNDERFLOW } else { 0 }),
        }
    }
}

#[test]
fn eight_bit_results_and_flags_agree_with_a_search_over_fractions() {
    let mut random = fastrand::Rng::with_seed(1);
    let plain = |(value, flags): (FloatValue, u8)| (usize::try_from(value.to_bits()).unwrap(), flags);
    for format in both_ways("e4m3") {
        let (ladder, numbers) = (Ladder::new(format), every_number(format).collect::<Vec<_>>());
        for (i, j) in (0..1 << 16).map(|pair| (pair >> 8, pair & 255)) {
            let k = random.usize(..256);
            let ([a, b, c], [x, y, z]) =
                ([i, j, k].map(|at| &numbers[at]), [i, j, k].map(|at| ladder.value(at)));
            assert_eq!(plain(a.add(b)), ladder.round(x + y, 1.0, &[i, j]), "{x} + {y}");
            assert_eq!(plain(a.mul(b)), ladder.round(x * y, 1.0, &[i, j]), "{x} * {y}");
            assert_eq!(plain(a.div(b)), ladder.round(x, y, &[i, j]), "{x} / {y}");
            let mut fused = ladder.round(x * y + z, 1.0, &[i, j, k]);
            fused.1 |= ladder.round(x * y, 1.0, &[i, j]).1 & flag::INVALID;
            assert_eq!(plain(a.mul_add(b, c)), fused, "{x} * {y} + {z}");
            if j == 0 {
                assert_eq!(plain(a.sqrt()), ladder.round(x.sqrt(), 1.0, &[i]), "sqrt {x}");
            }
        }
    }
}
