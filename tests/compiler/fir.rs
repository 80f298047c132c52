//! FIR filters in every form, against a convolution.

use fastrand::Rng;
use gatewright::cores::fir::{Fir, Form};
use gatewright::formats::DesignFile;
use gatewright::prelude::*;
use num_traits::ToPrimitive;

use crate::support::integers::{greatest, least, random_value, round};
use crate::support::{Case, at_a_clock_that_works, ecp5, for_each_seed, random_platform};

/// A filter's circuit, and what it must make of `samples`.
pub fn case(name: &str, fir: &Fir, platform: Platform, samples: Vec<BigInt>) -> Case {
    let circuit = at_a_clock_that_works(platform, |platform| {
        let m = Module::new(name, platform);
        m.output_stream("m_axis", fir.filter(m.input_stream("s_axis", ("sample", signed(fir.input_bits)))));
        m.finish()
    });
    let output = |now: usize| {
        let sum = samples[..=now].iter().rev().zip(&fir.taps).map(|(sample, tap)| sample * tap).sum();
        round(&sum, fir.output_shift(), fir.rounding)
    };
    Case {
        circuit,
        expected: Items::from_samples((0..samples.len()).map(output)),
        input: Items::from_samples(samples),
    }
}

/// The samples that drive the output to each of its extremes, and then random ones.
pub fn hard_samples(fir: &Fir, random: &mut Rng) -> Vec<BigInt> {
    let shape = signed(fir.input_bits);
    let extreme = |high: bool| {
        fir.taps.iter().rev().map(move |&tap| if (tap > 0) == high { greatest(shape) } else { least(shape) })
    };
    extreme(true).chain(extreme(false)).chain((0..20).map(|_| random_value(random, shape))).collect()
}

/// `taps` with the later half replaced by the earlier one, mirrored and times `sign`, unless that is 0.
fn mirrored(mut taps: Vec<i64>, sign: i64) -> Vec<i64> {
    let count = taps.len();
    for early in (0..count.div_ceil(2)).filter(|_| sign != 0) {
        let is_own_opposite = sign < 0 && 2 * early + 1 == count;
        taps[count - 1 - early] = if is_own_opposite { 0 } else { sign * taps[early] };
    }
    taps
}

fn random_fir(random: &mut Rng) -> Fir {
    let mut width = || if random.u8(..8) == 0 { random.u32(19..=47) } else { random.u32(2..=18) };
    let (tap_shape, input_bits) = (signed(width()), width());
    let (count, sign) = (random.usize(1..=40).min(random.usize(1..=60)), random.i64(-1..=1));
    let mut taps =
        mirrored((0..count).map(|_| random_value(random, tap_shape).to_i64().unwrap()).collect(), sign);
    if taps.iter().all(|&tap| tap == 0) {
        taps = vec![-1];
    }
    let mut zeros = || vec![0; random.usize(..6).saturating_sub(3)];
    let mut fir = Fir::new([zeros(), taps, zeros()].concat());
    fir.input_bits = input_bits;
    fir.form = [Form::Auto, Form::Direct, Form::Da, Form::Da, Form::Symmetric]
        [random.usize(..4 + usize::from(sign != 0))];
    if matches!(fir.form, Form::Auto | Form::Da) && random.bool() {
        fir.cycles_per_sample = random.u32(2..=input_bits.min(20) + 1);
    }
    fir.output_bits = random.bool().then(|| random.u32(2..input_bits + tap_shape.bits + 8));
    fir.rounding = Rounding::ALL[random.usize(..Rounding::ALL.len())];
    fir
}

#[test]
fn random_filters_equal_a_convolution() {
    for_each_seed(60, |seed| {
        let mut random = Rng::with_seed(seed);
        let (fir, platform) = (random_fir(&mut random), random_platform(&mut random));
        let case = case("filter", &fir, platform, hard_samples(&fir, &mut random));
        case.assert_runs(seed);
        assert!(case.circuit.estimate().area.multipliers <= platform.max_dsps);

        let Some(bits) = fir.output_bits else { return assert_eq!(fir.output_shift(), 0) };
        assert_eq!(case.circuit.streams()[1].fields[0].shape(), signed(bits));
        // No more bits are dropped than must be: with one fewer, an extreme would overflow.
        if let Some(fewer) = fir.output_shift().checked_sub(1) {
            let samples = hard_samples(&fir, &mut random);
            let overflows = samples.chunks(fir.taps.len()).take(2).any(|window| {
                let sum = window.iter().rev().zip(&fir.taps).map(|(sample, tap)| sample * tap).sum();
                !(least(signed(bits))..=greatest(signed(bits))).contains(&round(&sum, fewer, fir.rounding))
            });
            assert!(overflows, "{fir:?}");
        }
    });
}

#[test]
fn the_impulse_response_is_the_taps() {
    for (count, sign) in [1, 2, 3, 10, 11].into_iter().flat_map(|count| [1, -1, 0].map(|sign| (count, sign)))
    {
        let mut fir = Fir::new(mirrored(
            (1..=count).map(|n| 37 * n * n - 100).collect(),
            if count == 1 { 0 } else { sign },
        ));
        let mirrors = sign != 0 || count == 1;
        assert_eq!(fir.chosen_form(), if mirrors { Form::Symmetric } else { Form::Direct });
        for (form, cycles) in
            [(Form::Auto, 1), (Form::Direct, 1), (Form::Da, 1), (Form::Da, 4), (Form::Da, 16)]
        {
            (fir.form, fir.cycles_per_sample) = (form, cycles);
            let impulse = (0..count + 2).map(|n| BigInt::from(n == 0)).collect();
            let expected = Items::from_samples(fir.taps.iter().copied().chain([0, 0]));
            Case { expected, ..case("filter", &fir, ecp5(200), impulse) }.assert_runs(1);
        }
    }
}

#[test]
fn symmetry_is_found_after_quantising() {
    let text = "core = \"fir\"\ncoefficients = [0.1, 1e-17, 0.3, -2e-17, 0.10000000000000002]\n";
    let design = Design::from_file(&DesignFile::parse(text, "nearly.toml", ".").unwrap(), "nearly").unwrap();
    assert_eq!(design.files().unwrap().0.core["form"], "symmetric");
}
