//! The library of cores. Each is a configuration, a circuit, and a model that shares no code with that circuit.

pub mod fir;
mod float;

use crate::error::Result;
use crate::formats::Keys;
use crate::hdl::{Handshake, Module};
use crate::num::Items;

/// A function in host `f64`, from the fields of an input beat to the first fields of its result.
pub type Reference = Box<dyn Fn(&[f64]) -> Vec<f64>>;

/// A configured core.
pub trait Core {
    /// What it is, in a few words.
    fn summary(&self) -> String;

    /// Describes its ports and logic in `m`.
    fn circuit(&self, m: &Module, handshake: Handshake);

    /// Beats for each input stream that exercise it.
    fn stimulus(&self) -> Vec<Items>;

    /// The beats that each output stream must give for these inputs.
    fn model(&self, inputs: &[Items]) -> Vec<Items>;

    /// The units in the last place by which the output field of this name may differ from the model's.
    fn tolerance(&self, _field: &str) -> u32 {
        0
    }

    /// The function that it approximates, against which a simulation reports its worst errors.
    fn reference(&self) -> Option<Reference> {
        None
    }

    /// What it adds to the manifest.
    fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        serde_json::Map::new()
    }

    /// The key that stops it from taking an item each clock, if one does.
    fn slowed_by(&self) -> Option<&'static str> {
        None
    }
}

/// A value of a design file's `core` key.
#[derive(Clone, Copy)]
pub struct CoreKind {
    /// The value.
    pub name: &'static str,
    /// What it is for, in one line.
    pub about: &'static str,
    /// Its own keys.
    pub keys: &'static [&'static str],
    /// Those keys as commented TOML that builds as it stands.
    pub example: &'static str,
    /// Configures one from a design file.
    pub read: fn(&Keys) -> Result<Box<dyn Core>>,
}

/// Every core that a design file can name.
pub const CORES: &[CoreKind] = &[fir::KIND, float::KIND];
