//! The step that runs a design's hardware against its model.

mod gates;
mod makefile;
mod native;
mod options;
mod user_files;

use std::path::Path;

pub use options::{Engine, SimOptions};
use serde::Serialize;

use super::step::Workspace;
use super::{Accuracy, Design, Event, Observer};
use crate::error::Result;
use crate::testbench::Outcome;
use user_files::Recording;

/// What a simulation that passed measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SimReport {
    /// The beats that went in, over all streams.
    pub beats_in: u64,
    /// The beats that came out, each as the model has it.
    pub beats_out: u64,
    /// The cycles of all passes.
    pub cycles: u64,
    /// Cycles from the first input beat to the first output beat, where there were both.
    pub latency: Option<u32>,
    /// The first input's rate, over all lanes, where it had two beats or more.
    pub items_per_clock: Option<f64>,
    /// How many low bits the output file lost, because WAV holds only 32.
    pub dropped_bits: u32,
    /// Each output field's errors, if the design has a function that it approximates.
    pub accuracy: Vec<Accuracy>,
}

impl Design {
    /// Builds it under `root`, and checks its hardware against its model.
    ///
    /// # Errors
    /// A failed check, if they differ. Bad input, before any slow work, if a tool is missing or a file will not do.
    pub fn simulate(
        &self,
        root: impl AsRef<Path>,
        options: &SimOptions,
        observer: Observer,
    ) -> Result<SimReport> {
        let root = root.as_ref();
        self.model()?;
        options.check_tools()?;
        observer(Event::Phase("reading the input"));
        let samples = options.input.as_ref().map(|path| user_files::read_input(self, path)).transpose()?;
        let sample_rate = samples.as_ref().and_then(|samples| samples.sample_rate);
        let recording =
            options.output.as_ref().map(|path| Recording::new(self, path, sample_rate)).transpose()?;
        user_files::check_destinations(self, root, options)?;

        let workspace = Workspace::open(self, root, observer)?;
        observer(Event::Phase("running the model"));
        let vectors = match samples {
            Some(samples) => self.vectors(&[samples.items])?,
            None => self.vectors(self.stimulus())?,
        };
        let accuracy = self.accuracy_of(&vectors);
        let (outcome, outputs) = match options.engine {
            Engine::Native => native::run(self.circuit(), &workspace.manifest, vectors, options, observer)?,
            Engine::Verilator | Engine::Icarus => makefile::run(&workspace, vectors, options, observer)?,
        };

        observer(Event::Phase("writing the output"));
        let written =
            recording.zip(outputs.into_iter().next()).map(|(recording, items)| recording.write(items));
        let Outcome { beats_in, beats_out, cycles, latency, items_per_clock, .. } = outcome;
        let dropped_bits = written.transpose()?.unwrap_or(0);
        Ok(SimReport { beats_in, beats_out, cycles, latency, items_per_clock, dropped_bits, accuracy })
    }
}
