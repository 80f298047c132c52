//! One floating-point operator, function or conversion, with a result each clock.

mod circuit;
mod config;
mod keys;
mod model;
mod stimulus;

use config::FloatCore;
use serde_json::json;

use super::{Core, CoreKind};
use crate::hdl::{Handshake, Module};
use crate::num::Items;

pub(super) const KIND: CoreKind = CoreKind {
    name: "float",
    about: "One IEEE 754 operator, function or conversion, in any format",
    keys: keys::KEYS,
    example: include_str!("example.toml"),
    read: |keys| Ok(Box::new(keys::read(keys)?)),
};

impl Core for FloatCore {
    fn summary(&self) -> String {
        let flushing = if self.task.float_format().has_subnormals() { "" } else { ", flushing" };
        format!("{}{flushing}{}", self.task, if self.flags { ", with flags" } else { "" })
    }

    fn circuit(&self, m: &Module, handshake: Handshake) {
        circuit::describe(self, m, handshake);
    }

    fn stimulus(&self) -> Vec<Items> {
        vec![stimulus::items(self.task)]
    }

    fn model(&self, inputs: &[Items]) -> Vec<Items> {
        vec![model::results(self, &inputs[0])]
    }

    fn tolerance(&self, _: &str) -> u32 {
        model::tolerance(self.task)
    }

    fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        let facts = [
            ("op", json!(self.task.name())),
            ("subnormals", json!(self.task.float_format().has_subnormals())),
        ];
        facts.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}
