//! What the tests share.

use gatewright::design::{Engine, SimOptions, SimReport};
use gatewright::eda;
use gatewright::prelude::*;

pub const F32: FloatFormat = FloatFormat::F32;

pub fn ecp5(mhz: u32) -> Platform {
    Platform::new(Target::ECP5_85K, Mhz(mhz))
}

pub fn design(kernel: &Kernel, mhz: u32) -> Design {
    kernel.pipeline(Target::ECP5_85K, Mhz(mhz)).unwrap()
}

pub fn simulate(design: &Design, engine: Engine) -> SimReport {
    let folder = tempfile::tempdir().unwrap();
    design.simulate(&folder, &SimOptions { engine, ..SimOptions::default() }, &|_| ()).unwrap()
}

/// One native run of its own stimulus, with gaps and stalls.
pub fn assert_hardware_matches_model(design: &Design, seed: u64) {
    let run = design.circuit().simulator().run(design.stimulus(), Traffic::random(seed)).unwrap();
    let expected = design.vectors(design.stimulus()).unwrap().remove(1);
    assert_eq!(run.outputs[0].len(), expected.len());
    for ((got, wanted), input) in run.outputs[0].iter().zip(expected.iter()).zip(design.stimulus()[0].iter())
    {
        assert_eq!(got, wanted, "`{}` with seed {seed}, for {input:?}", design.name());
    }
}

pub fn assert_lint_is_clean(circuit: &Circuit) {
    let folder = tempfile::tempdir().unwrap();
    let mut paths = Vec::new();
    for file in circuit.verilog() {
        paths.push(folder.path().join(file.name));
        std::fs::write(&paths[paths.len() - 1], file.text).unwrap();
    }
    eda::lint(&paths, circuit.name()).unwrap();
}

/// Whether they have the same bits, or are both NaN.
pub fn same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

/// A seeded function of the operators that have exact results. Its outputs are its last three values.
pub fn random_function<T: Real>(seed: u64, steps: usize, inputs: &[T]) -> Vec<T> {
    const LITERALS: [f64; 10] = [0.0, -0.0, 1.0, -1.0, 2.0, 0.25, -8.0, 0.1, 3.0, -0.7];
    let (mut random, mut values) = (fastrand::Rng::with_seed(seed), inputs.to_vec());
    for _ in 0..steps {
        let latest = values[values.len() - 1];
        let [mut a, mut b, c] = [(); 3].map(|()| match random.u8(..5) {
            0 => T::lit(LITERALS[random.usize(..LITERALS.len())]),
            _ => values[random.usize(..values.len())],
        });
        *(if random.bool() { &mut a } else { &mut b }) = latest;
        values.push(match random.u8(..18) {
            0..=2 => a + b,
            3 | 4 => a - b,
            5..=7 => a * b,
            8 | 9 => a / b,
            10 => a.mul_add(b, c),
            11 => T::select(c.equals(a), a, b.abs()).sqrt(),
            12 => -a + b.abs(),
            13 => a.min(b) - b.max(c),
            14 => a.powi(random.i32(-2..=3)) + b,
            15 => T::select(a.less(b) | c.equals(a), c, b),
            16 => T::select(!a.greater_eq(c) & b.less_eq(c), a, -b),
            _ => a + a - b,
        });
    }
    values.split_off(values.len() - 3)
}
