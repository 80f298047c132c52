//! FIR filters: `y[n] = sum(h[k] * x[n-k])`, with zero history after reset.

mod circuit;
mod config;
mod keys;
mod model;

pub use config::{Fir, Form};
use serde_json::json;

use super::{Core, CoreKind};
use crate::hdl::{Handshake, Module};
use crate::num::{Items, signed};

pub(super) const KIND: CoreKind = CoreKind {
    name: "fir",
    about: "A FIR filter in direct, symmetric or distributed-arithmetic form",
    keys: keys::KEYS,
    example: include_str!("example.toml"),
    read: |keys| Ok(Box::new(keys::read(keys)?)),
};

impl Core for Fir {
    fn summary(&self) -> String {
        let form = match (self.chosen_form(), self.steps()) {
            (Form::Da, 1) => "distributed arithmetic".into(),
            (Form::Da, steps) => format!("distributed arithmetic over {steps} cycles"),
            (form, _) => format!("{} form", form.name()),
        };
        format!("{}-tap FIR, {form}", self.taps.len())
    }

    fn circuit(&self, m: &Module, handshake: Handshake) {
        let samples = m.input_stream_with("s_axis", handshake, ("sample", signed(self.input_bits)));
        m.output_stream("m_axis", self.filter(samples).map(|y| y.named("sample")));
    }

    fn stimulus(&self) -> Vec<Items> {
        vec![Items::from_samples(model::stimulus(&self.taps, self.input_bits))]
    }

    fn model(&self, inputs: &[Items]) -> Vec<Items> {
        vec![model::filter(self, &inputs[0])]
    }

    fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        let facts = [
            ("form", json!(self.chosen_form().name())),
            ("coefficients", json!(self.taps)),
            ("coefficient_fraction_bits", json!(self.fraction_bits)),
            ("output_shift", json!(self.output_shift())),
        ];
        let gain =
            self.output_bits.map(|_| ("peak_gain_db", json!((self.peak_gain_db() * 10.0).round() / 10.0)));
        facts.into_iter().chain(gain).map(|(key, value)| (key.into(), value)).collect()
    }

    fn slowed_by(&self) -> Option<&'static str> {
        (self.steps() > 1).then_some("cycles_per_sample")
    }
}
