//! A kernel as a design.

use std::panic::Location;

use super::Design;
use crate::cores::{Core, Reference};
use crate::error::Result;
use crate::hdl::{Handshake, Module};
use crate::kernel::{Kernel, Operators};
use crate::num::Items;
use crate::target::{Mhz, Platform, Target};

impl Kernel {
    /// Its design for the whole of `target`, with back-pressure. The model is [`Self::eval_bits`], and a simulation
    /// also reports the worst errors against [`Self::reference`].
    ///
    /// # Errors
    /// The first mistake in the kernel, or if the clock cannot be met.
    #[track_caller]
    pub fn pipeline(&self, target: Target, clock: Mhz<impl Into<f64>>) -> Result<Design> {
        self.pipeline_with(Platform::new(target, clock), Handshake::default())
    }

    /// As [`Self::pipeline`], with a share of the multipliers and a choice of signals.
    ///
    /// # Errors
    /// As [`Self::pipeline`], or if it has a loop and `handshake` has no `ready`.
    #[track_caller]
    pub fn pipeline_with(&self, platform: Platform, handshake: Handshake) -> Result<Design> {
        let core =
            KernelCore { operators: self.operators()?, stimulus: self.stimulus()?, kernel: self.clone() };
        // The function itself has passed, so what is left to fail is this call's.
        let line = Location::caller();
        Design::from_core(self.name(), platform, handshake, Box::new(core))
            .map_err(|error| error.moved_to(line.into()))
    }
}

/// A kernel in which there is no mistake.
struct KernelCore {
    kernel: Kernel,
    operators: Operators,
    stimulus: Items,
}

impl Core for KernelCore {
    fn summary(&self) -> String {
        format!("A {}kernel in {}", if self.kernel.is_fused() { "fused " } else { "" }, self.kernel.format())
    }

    fn circuit(&self, m: &Module, handshake: Handshake) {
        self.kernel.circuit(m, handshake);
    }

    fn stimulus(&self) -> Vec<Items> {
        vec![self.stimulus.clone()]
    }

    fn model(&self, inputs: &[Items]) -> Vec<Items> {
        // Items that do not fit give no stream, which the design refuses.
        inputs.iter().filter_map(|items| self.kernel.eval_bits(items).ok()).collect()
    }

    fn reference(&self) -> Option<Reference> {
        let kernel = self.kernel.clone();
        Some(Box::new(move |inputs| kernel.reference(inputs).unwrap_or_default()))
    }

    fn facts(&self) -> serde_json::Map<String, serde_json::Value> {
        let facts =
            [("fused", self.kernel.is_fused().into()), ("operators", serde_json::json!(self.operators))];
        facts.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}
