//! Fits `src/target/ecp5.toml` to nextpnr. Run it with `scripts/fit-delays`.
//!
//! It routes the probes, and then adjusts the table until the compiler's own estimate of each is nearest to the
//! routed period. Routed periods are kept under `target/`, so only a probe that has changed is routed again.

mod probes;

use std::error::Error;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use gatewright::eda::{self, Device};
use gatewright::prelude::*;
use gatewright::target::Delays;

const SEEDS: u32 = 2;
const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/target/ecp5.toml");
const HEADING: &str =
    "# Routed delays of the ECP5 at speed grade 8, in ns, as `scripts/fit-delays` fitted them to nextpnr.\n";

fn main() -> Result<(), Box<dyn Error>> {
    let mut measured = Vec::new();
    for probe in probes::all()? {
        eprintln!("routing {}", probe.name());
        measured.push((routed_ns(&probe)?, probe));
    }
    let table = fit(toml::Table::try_from(Target::ECP5_85K.delays())?, &measured);
    let delays: Delays = table.clone().try_into()?;
    println!("{:20} {:>9} {:>9}", "probe", "routed ns", "fitted ns");
    for (ns, probe) in &measured {
        println!("{:20} {ns:9.2} {:9.2}", probe.name(), probe.longest_path_ns(&delays));
    }
    println!("root-mean-square error: {:.1}%", 100.0 * error(&table, &measured));
    Ok(fs::write(TABLE, format!("{HEADING}{table}"))?)
}

/// The mean period over the seeds.
fn routed_ns(probe: &Circuit) -> Result<f64, Box<dyn Error>> {
    let verilog: Vec<_> = probe.verilog().into_iter().filter(|file| !file.is_model).collect();
    let mut hasher = DefaultHasher::new();
    verilog.iter().for_each(|file| file.text.hash(&mut hasher));
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("probes/{}-{:x}", probe.name(), hasher.finish()));
    let kept = folder.join("period");
    if let Ok(text) = fs::read_to_string(&kept) {
        return Ok(text.parse()?);
    }
    fs::create_dir_all(&folder)?;
    let paths: Vec<_> = verilog.iter().map(|file| folder.join(&file.name)).collect();
    paths.iter().zip(&verilog).try_for_each(|(path, file)| fs::write(path, &file.text))?;
    let work = folder.join("work");
    eda::synthesize(&paths, probe.name(), &work, &|_| ())?;
    let mut mean = 0.0;
    for seed in 1..=SEEDS {
        let routing = eda::route(&work, Device::ECP5_85K, 400.0, seed, &|_| ())?;
        mean += 1000.0 / routing.clocks[0].achieved_mhz / f64::from(SEEDS);
    }
    fs::write(kept, mean.to_string())?;
    Ok(mean)
}

/// The root mean square of the relative errors.
fn error(table: &toml::Table, measured: &[(f64, Circuit)]) -> f64 {
    let delays: Delays = table.clone().try_into().expect("the table keeps its keys");
    let squares = measured.iter().map(|(ns, probe)| (probe.longest_path_ns(&delays) / ns - 1.0).powi(2));
    (squares.sum::<f64>() / measured.len() as f64).sqrt()
}

/// Moves one delay at a time, by ever smaller steps, for as long as that helps.
fn fit(mut table: toml::Table, measured: &[(f64, Circuit)]) -> toml::Table {
    let (keys, mut least): (Vec<String>, f64) = (table.keys().cloned().collect(), error(&table, measured));
    for step in [0.2, 0.05, 0.01, 0.001] {
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for (key, change) in keys.iter().flat_map(|key| [(key, step), (key, -step)]) {
                let ns = table[key].as_float().unwrap_or(0.0) + change;
                let mut trial = table.clone();
                trial[key] = ((ns.max(0.001) * 1000.0).round() / 1000.0).into();
                let trial_error = error(&trial, measured);
                if trial_error < least - 1e-6 {
                    (table, least, improved) = (trial, trial_error, true);
                }
            }
        }
    }
    table
}
