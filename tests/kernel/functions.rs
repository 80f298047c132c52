//! The functions' errors and special cases.

use gatewright::kernel::Traced;
use gatewright::prelude::*;

use crate::support::*;

/// The worst error in f32 ulps, for seeded points of `domain`.
fn worst_error(kernel: &Kernel, domain: &[std::ops::Range<f32>]) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let error = |_| {
        let inputs = Vec::from_iter(
            domain.iter().map(|span| f64::from(span.start + (span.end - span.start) * random.f32())),
        );
        let (got, wanted) = (kernel.eval(&inputs).unwrap()[0], kernel.reference(&inputs).unwrap()[0]);
        assert!(got.is_finite(), "{got} for {inputs:?}");
        (got - wanted).abs() / (wanted.abs().log2().floor() - 23.0).exp2()
    };
    (0..3000).map(error).fold(0.0, f64::max)
}

#[test]
fn errors_are_within_the_stated_bounds() {
    type Case = (&'static str, fn(&[Traced]) -> Traced, Vec<std::ops::Range<f32>>, f64);
    let cases: [Case; 9] = [
        ("sin", |x| x[0].sin(), [-100.0..100.0].into(), 1.0),
        ("exp", |x| x[0].exp(), [-80.0..80.0].into(), 1.0),
        ("ln", |x| x[0].ln(), [0.01..4.0].into(), 1.0),
        ("rsqrt", |x| x[0].rsqrt(), [0.01..4.0].into(), 1.0),
        ("atan", |x| x[0].atan(), [-8.0..8.0].into(), 1.0),
        ("tan", |x| x[0].tan(), [-100.0..100.0].into(), 4.5),
        ("asin", |x| x[0].asin(), [-1.0..1.0].into(), 3.5),
        ("acos", |x| x[0].acos(), [-1.0..1.0].into(), 3.5),
        ("powf", |x| x[0].powf(x[1]), [0.5..2.0, -4.0..4.0].into(), 1.0 + 3.0 * 4.0 * 2f64.ln()),
    ];
    for (name, function, domain, bound) in cases {
        let kernel = Kernel::with_inputs(name, F32, ["x", "y"][..domain.len()].to_vec(), function);
        let [plain, fused] = [kernel.clone(), kernel.fused()].map(|kernel| worst_error(&kernel, &domain));
        println!("{name}: {plain:.2} ulp, or {fused:.2} fused");
        assert!(plain <= bound && fused <= bound, "{name}: {plain} and {fused} ulp");
    }
}

fn all<T: Real>([x, y]: [T; 2]) -> [T; 11] {
    [
        x.sin(),
        x.cos(),
        x.tan(),
        x.atan(),
        x.asin(),
        x.acos(),
        x.exp(),
        x.ln(),
        x.rsqrt(),
        x.atan2(y),
        x.powf(y),
    ]
}

#[test]
fn special_cases_are_those_of_the_host() {
    let specials = [0.0, 1.0, 2.0, 0.5, 3e6, f32::INFINITY, f32::NAN].map(|x| [x, -x]).concat();
    let kernel = Kernel::new("all", F32, ["x", "y"], all);
    for kernel in [kernel.clone(), kernel.fused()] {
        for pair in specials.iter().flat_map(|&x| specials.iter().map(move |&y| [x, y])) {
            let results =
                kernel.eval(&pair.map(f64::from)).unwrap().into_iter().zip(all(pair).map(f64::from));
            for (index, (got, wanted)) in results.enumerate() {
                let is_near = (got / wanted - 1.0).abs() < 1e-5;
                assert!(same(got, wanted) || is_near, "function {index} of {pair:?} is {got}, not {wanted}");
            }
        }
    }
}

#[test]
fn the_pipelines_give_what_eval_does() {
    let kernel = Kernel::new("all", FloatFormat::F16, ["x", "y"], |[x, y]| (all([x, y]), y.sin_cos()));
    assert_hardware_matches_model(&design(&kernel, 100), 1);
    assert_hardware_matches_model(&design(&kernel.fused(), 100), 2);
}
