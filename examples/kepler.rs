//! Kepler's equation by Newton's method: a kernel with a loop. Prints its operators and its worst error.

use gatewright::design::{Engine, SimOptions};
use gatewright::prelude::*;

/// The `E` for which `E - e sin E` is `mean`, and whether it was found.
fn eccentric_anomaly<T: Real>(mean: T, e: T) -> (T, T::Bool) {
    let ([anomaly], converged) = T::repeat(12, [mean + e * T::lit(0.5)], |[anomaly]| {
        let (sin, cos) = anomaly.sin_cos();
        let step = (anomaly - e * sin - mean) / (T::lit(1.0) - e * cos);
        ([anomaly - step], step.abs().less(T::lit(1e-4)))
    });
    (anomaly, converged)
}

fn main() -> gatewright::Result<()> {
    let orbits = (1..=300).map(|n| [f64::from(n) * 0.01, f64::from(n % 9) * 0.1]);
    let kernel =
        Kernel::new("kepler", FloatFormat::F32, ["mean", "e"], |[mean, e]| eccentric_anomaly(mean, e))
            .outputs(["anomaly", "converged"])
            .tried_on(orbits);
    println!("{}\n", kernel.operators()?);

    let design = kernel.pipeline(Target::ECP5_85K, Mhz(200))?;
    let report =
        design.simulate(".", &SimOptions { engine: Engine::Native, ..SimOptions::default() }, &|_| ())?;
    report.accuracy.iter().for_each(|accuracy| println!("{accuracy}"));
    Ok(())
}
