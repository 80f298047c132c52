//! Plain convolution, and samples that exercise a filter.

use num_traits::ToPrimitive;

use super::Fir;
use crate::num::Items;

/// The longest run of samples that are not zero. It keeps the model's work in step with the number of taps.
const LONGEST_BURST: usize = 512;

pub fn filter(fir: &Fir, input: &Items) -> Items {
    let mut sums = vec![0i128; input.len()];
    for (now, (fields, _)) in input.iter().enumerate() {
        let sample = fields[0].to_i64().unwrap_or(0);
        if sample != 0 {
            sums[now..]
                .iter_mut()
                .zip(&fir.taps)
                .for_each(|(sum, &tap)| *sum += i128::from(sample) * i128::from(tap));
        }
    }
    let (mut output, shift) = (Items::new(1), fir.output_shift());
    for (sum, (_, last)) in sums.into_iter().zip(input.iter()) {
        output.push([fir.rounding.shift_right(&sum.into(), shift)], last);
    }
    output
}

/// An impulse, the samples that drive the output to each extreme, small values that round as ties, and noise.
pub fn stimulus(taps: &[i64], bits: u32) -> Vec<i64> {
    let (least, most) = (-1i64 << (bits - 1), (1i64 << (bits - 1)) - 1);
    let mut samples = vec![1];
    samples.resize(taps.len().min(LONGEST_BURST), 0);
    let middle = taps.iter().skip(taps.len().saturating_sub(LONGEST_BURST) / 2).take(LONGEST_BURST).rev();
    for (with_tap, against_tap) in [(most, least), (least, most)] {
        samples.extend(middle.clone().map(|&tap| if tap < 0 { against_tap } else { with_tap }));
    }
    let mut random = fastrand::Rng::with_seed(1);
    samples.extend((0..LONGEST_BURST / 4).map(|_| random.i64(-2..2) << random.u32(..bits - 1)));
    samples.extend((0..LONGEST_BURST).map(|_| random.i64(least..=most)));
    samples.resize(samples.len() + taps.len(), 0);
    samples
}
