//! What the tests share: seeds, platforms, plain arithmetic, and the outside simulators.

pub mod integers;
mod streams;
mod trace;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use gatewright::eda;
use gatewright::prelude::*;
pub use streams::{Case, assert_make_passes, assert_same_items, assert_testbench_passes, side_by_side};
pub use trace::Trace;

/// `0..count`, unless `GATEWRIGHT_SEEDS` gives a range.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(text) = std::env::var("GATEWRIGHT_SEEDS") else { return 0..count };
    let (first, end) = text.split_once("..").expect("GATEWRIGHT_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Runs `check` on every seed, and then names all that failed.
pub fn for_each_seed(count: u64, check: impl Fn(u64)) {
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| check(seed))).is_err();
    let failed: Vec<u64> = seeds(count).filter(fails).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

pub fn ecp5(mhz: u32) -> Platform {
    Platform::new(Target::ECP5_85K, Mhz(mhz))
}

pub fn generic(mhz: u32) -> Platform {
    Platform::new(Target::GENERIC, Mhz(mhz))
}

/// Either target, any clock that it takes, and no, few or many multipliers.
pub fn random_platform(random: &mut fastrand::Rng) -> Platform {
    let mhz = if random.u8(..8) == 0 { 441 } else { random.u32(20..=441).min(random.u32(100..=600)) };
    let platform = if random.bool() { ecp5(mhz) } else { generic(mhz) };
    platform.max_dsps([0, 2, 156][random.usize(..3)])
}

/// Builds for `platform`, or if a loop cannot meet its clock, for the clock that the error suggests.
pub fn at_a_clock_that_works<T>(platform: Platform, build: impl Fn(Platform) -> gatewright::Result<T>) -> T {
    build(platform).unwrap_or_else(|error| {
        let text = error.to_string();
        let advice = text.split_once("help: ").and_then(|(_, help)| help.split_once(" MHz works"));
        let mhz: f64 = advice.unwrap_or_else(|| panic!("no clock is suggested: {text}")).0.parse().unwrap();
        assert!(mhz < platform.mhz, "{text}");
        build(Platform { mhz, ..platform }).expect("the suggested clock works")
    })
}

/// A module whose body is `describe`.
pub fn circuit(name: &str, platform: Platform, describe: impl FnOnce(&Module)) -> Circuit {
    let m = Module::new(name, platform);
    describe(&m);
    m.finish().unwrap()
}

/// The Verilog of every module, without the models of primitives.
pub fn verilog_text(circuit: &Circuit) -> String {
    let files = circuit.verilog().into_iter().filter(|file| !file.is_model);
    files.map(|file| file.text).collect::<Vec<_>>().join("\n")
}

/// Writes its Verilog in `folder`, and gives the paths of its modules and of its models.
pub fn write_verilog(circuit: &Circuit, folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let (mut modules, mut models) = (Vec::new(), Vec::new());
    for file in circuit.verilog() {
        let path = folder.join(file.name);
        std::fs::write(&path, file.text).unwrap();
        if file.is_model { models.push(path) } else { modules.push(path) }
    }
    (modules, models)
}

pub fn assert_lint_is_clean(circuit: &Circuit) {
    let folder = Scratch::new();
    let (modules, models) = write_verilog(circuit, folder.path());
    eda::lint(&[modules, models].concat(), circuit.name()).unwrap();
}

/// Paths as the shell words of a makefile's variable.
pub fn shell_words(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    paths.into_iter().map(|path| format!("'{}' ", path.as_ref().display())).collect()
}

/// A temporary folder, which a failing test leaves to be looked at.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.disable_cleanup(true);
            eprintln!("the files are kept in {}", self.path().display());
        }
    }
}
