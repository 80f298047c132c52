//! A design, and the files that it is written as.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{DesignFiles, MovedAside, Output};
use crate::cores::{Core, Reference};
use crate::error::{Error, Result};
use crate::hdl::{Circuit, Handshake, Module};
use crate::manifest::{Direction, Manifest};
use crate::num::Items;
use crate::target::Platform;
use crate::testbench;

type Model = Box<dyn Fn(&[Items]) -> Vec<Items>>;

/// A circuit, with a model of what its streams must give and a stimulus to try it on.
pub struct Design {
    circuit: Circuit,
    summary: String,
    facts: serde_json::Map<String, serde_json::Value>,
    stimulus: Vec<Items>,
    model: Option<Model>,
    /// Output fields by name, and how far each may be from the model.
    tolerances: BTreeMap<String, u32>,
    pub(super) reference: Option<Reference>,
    /// The user's files that it was read from, which no step may overwrite.
    pub(super) source_files: Vec<PathBuf>,
}

/// What [`Design::build`] wrote.
#[derive(Clone, Debug)]
pub struct Built {
    /// The design's manifest.
    pub manifest: Manifest,
    /// Its folders.
    pub output: Output,
    /// The user's files that were in the way.
    pub moved_aside: Vec<MovedAside>,
}

impl Design {
    /// A design with no testbench. [`Self::checked_by`] gives it one.
    pub fn new(circuit: Circuit) -> Self {
        Self {
            circuit,
            summary: String::new(),
            facts: serde_json::Map::new(),
            stimulus: Vec::new(),
            model: None,
            tolerances: BTreeMap::new(),
            reference: None,
            source_files: Vec::new(),
        }
    }

    /// Gives it beats for each input stream, and a function from such beats to those of each output stream.
    #[must_use]
    pub fn checked_by(self, stimulus: Vec<Items>, model: impl Fn(&[Items]) -> Vec<Items> + 'static) -> Self {
        Self { stimulus, model: Some(Box::new(model)), ..self }
    }

    /// Lets each output field of this name differ from the model by `ulps` units in the last place.
    #[must_use]
    pub fn tolerating(mut self, field: &str, ulps: u32) -> Self {
        self.tolerances.insert(field.into(), ulps);
        self
    }

    /// Gives it the function that it approximates, from one beat's fields to the first fields of the result.
    /// [`Self::simulate`] then reports the worst errors.
    #[must_use]
    pub fn approximating(self, reference: impl Fn(&[f64]) -> Vec<f64> + 'static) -> Self {
        Self { reference: Some(Box::new(reference)), ..self }
    }

    /// Builds a core's circuit. With `handshake.last`, its stimulus is cut into frames.
    ///
    /// # Errors
    /// If the name is not a legal one, or the circuit cannot be built for `platform`.
    #[track_caller]
    pub fn from_core(
        name: &str,
        platform: Platform,
        handshake: Handshake,
        core: Box<dyn Core>,
    ) -> Result<Self> {
        let m = Module::new(name, platform);
        m.describe(&format!("{}, for {} at {} MHz.", core.summary(), platform.target, platform.mhz));
        core.circuit(&m, handshake);
        let mut design = Self {
            summary: core.summary(),
            facts: core.facts(),
            reference: core.reference(),
            ..Self::new(m.finish()?)
        };
        let outputs = design.circuit.streams().iter().filter(|port| port.direction == Direction::Out);
        let fields = outputs.flat_map(|port| &port.fields);
        design.tolerances = fields.map(|field| (field.name.clone(), core.tolerance(&field.name))).collect();
        let (mut stimulus, mut random) = (core.stimulus(), fastrand::Rng::with_seed(1));
        for items in stimulus.iter_mut().filter(|items| handshake.last && items.iter().all(|(_, last)| !last))
        {
            (0..items.len())
                .for_each(|beat| items.set_last(beat, beat + 1 == items.len() || random.u8(..8) == 0));
        }
        Ok(design.checked_by(stimulus, move |inputs| core.model(inputs)))
    }

    /// The top module's name, which also names its folders.
    pub fn name(&self) -> &str {
        self.circuit.name()
    }

    /// What it is, in a few words, if it came from a core.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Its circuit.
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// Its own beats for each input stream.
    pub fn stimulus(&self) -> &[Items] {
        &self.stimulus
    }

    pub(super) fn model(&self) -> Result<&Model> {
        self.model.as_ref().ok_or_else(|| {
            Error::new(format!("`{}` has no model to be checked against", self.name()))
                .help("give it one with `checked_by`")
        })
    }

    /// The beats of every stream, in the order of the ports: `inputs`, and what the model makes of them.
    ///
    /// # Errors
    /// If it has no model, or the beats do not suit the ports.
    pub fn vectors(&self, inputs: &[Items]) -> Result<Vec<Items>> {
        let (name, streams) = (self.name(), self.circuit.streams());
        let model = self.model()?;
        let suits = |direction, beats: &[Items]| {
            let ports = streams.iter().filter(|port| port.direction == direction);
            let fault =
                || Error::new(format!("these beats do not have the streams and fields of `{name}`'s ports"));
            ports
                .map(|port| port.fields.len())
                .eq(beats.iter().map(Items::fields))
                .then_some(())
                .ok_or_else(fault)
        };
        suits(Direction::In, inputs)?;
        let outputs = model(inputs);
        suits(Direction::Out, &outputs)?;
        let (mut inputs, mut outputs) = (inputs.iter().cloned(), outputs.into_iter());
        Ok(streams
            .iter()
            .filter_map(|port| if port.direction == Direction::In { inputs.next() } else { outputs.next() })
            .collect())
    }

    /// Its manifest, and the text of every file that it is written as.
    ///
    /// # Errors
    /// As [`Self::vectors`], for its own stimulus, or if a tolerance names no output field.
    pub fn files(&self) -> Result<(Manifest, DesignFiles)> {
        let verilog = self.circuit.verilog();
        let names = |models| {
            verilog.iter().filter(|file| file.is_model == models).map(|file| file.name.clone()).collect()
        };
        let mut manifest = Manifest {
            files: names(false),
            sim_files: names(true),
            core: self.facts.clone(),
            ..self.circuit.manifest()
        };
        self.set_tolerances(&mut manifest)?;
        let mut hdl: Vec<(String, String)> = verilog.into_iter().map(|file| (file.name, file.text)).collect();
        let json = serde_json::to_string_pretty(&manifest).expect("a manifest is plain data");
        hdl.push(("manifest.json".into(), json + "\n"));
        let testbench = match self.model {
            Some(_) => testbench::files(&manifest, &self.vectors(&self.stimulus)?)?,
            None => Vec::new(),
        };
        let constraints = testbench::constraints(&manifest);
        Ok((manifest, DesignFiles { hdl, testbench, constraints }))
    }

    fn set_tolerances(&self, manifest: &mut Manifest) -> Result<()> {
        for (name, &ulps) in &self.tolerances {
            let outputs = manifest.streams.iter_mut().filter(|port| port.direction == Direction::Out);
            let fields = outputs.flat_map(|port| &mut port.fields).filter(|field| field.name == *name);
            if fields.map(|field| field.tolerance = ulps).count() == 0 {
                return Err(Error::new(format!(
                    "`{}` has no output field `{name}` to give a tolerance",
                    self.name()
                )));
            }
        }
        Ok(())
    }

    /// Writes `hdl-out/NAME/`, `testbenches/NAME/` and `constraints/NAME/` under `root`, and lists any of the
    /// user's files that had to be moved aside.
    ///
    /// # Errors
    /// As [`Self::files`], or if the files cannot be written. The earlier output is then left whole.
    pub fn write_to(&self, root: impl AsRef<Path>) -> Result<Vec<MovedAside>> {
        Ok(self.build(root)?.moved_aside)
    }

    /// As [`Self::write_to`], and also gives the manifest and the folders.
    ///
    /// # Errors
    /// As [`Self::write_to`].
    pub fn build(&self, root: impl AsRef<Path>) -> Result<Built> {
        let (output, (manifest, files)) = (Output::new(root, self.name())?, self.files()?);
        Ok(Built { moved_aside: output.write(&files)?, manifest, output })
    }
}
