//! A circuit with what checks it, and the steps that build, simulate and synthesise one.
//!
//! ```
//! use gatewright::design::{Design, Engine, SimOptions};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let design = Design::load("fir_symmetric", &["clock_mhz=150"])?;
//! let options = SimOptions { engine: Engine::Native, ..SimOptions::default() };
//! let run = design.simulate(&folder, &options, &|_| ())?;
//! assert_eq!(run.latency, design.circuit().latency());
//! # Ok::<(), gatewright::Error>(())
//! ```

mod accuracy;
mod build;
mod fit;
mod from_file;
mod kernel;
mod load;
mod output;
mod report;
mod simulate;
mod step;
mod synthesize;

pub use accuracy::{Accuracy, WorstError};
pub use build::{Built, Design};
pub use load::{BUNDLED, Bundled};
pub use output::{DesignFiles, MovedAside, Output, is_stdout, write_file};
pub use report::{ClockCap, ClockReport, EstimateReport, SeedReport, SynthReport};
pub use simulate::{Engine, SimOptions, SimReport};
pub use step::{Event, Observer};
pub use synthesize::SynthOptions;
