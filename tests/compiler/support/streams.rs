//! Circuits with one stream in and one out, run natively and in their own testbenches.

use std::path::Path;

use gatewright::eda;
use gatewright::prelude::*;
use gatewright::testbench::Outcome;

use super::{Scratch, assert_lint_is_clean, circuit, ecp5};

/// A circuit with the streams `s_axis` and `m_axis`, and what it must give after a reset.
#[derive(Clone)]
pub struct Case {
    pub circuit: Circuit,
    pub input: Items,
    pub expected: Items,
}

impl Case {
    /// Runs it natively at full rate, and with gaps and stalls after a reset in mid-stream.
    pub fn assert_runs(&self, seed: u64) {
        let mut simulator = self.circuit.simulator();
        let run = simulator.run(std::slice::from_ref(&self.input), Traffic::FULL_RATE).unwrap();
        assert_same_items(&run.outputs[0], &self.expected, self.circuit.name());
        assert_eq!(run.latency, self.circuit.latency(), "the latency of {}", self.circuit.name());
        simulator
            .run(std::slice::from_ref(&self.input), Traffic { cut_short: true, ..Traffic::random(seed) })
            .unwrap();
        simulator.reset();
        let run = simulator.run(std::slice::from_ref(&self.input), Traffic::random(seed + 1)).unwrap();
        assert_same_items(&run.outputs[0], &self.expected, self.circuit.name());
    }
}

/// Names the first beat that differs, which two whole lists would hide.
pub fn assert_same_items(got: &Items, expected: &Items, context: &str) {
    for (beat, (got, expected)) in got.iter().zip(expected.iter()).enumerate() {
        assert_eq!(got, expected, "{context}, beat {beat}");
    }
    assert_eq!(got.len(), expected.len(), "{context}, the number of beats");
}

/// One design with an instance of each case, so that one build of a simulator runs them all.
pub fn side_by_side(name: &str, cases: &[Case]) -> Design {
    let slowest = cases.iter().map(|case| case.circuit.platform().mhz as u32).min().unwrap();
    let parent = circuit(name, ecp5(slowest), |m| {
        for (number, case) in cases.iter().enumerate() {
            let port = &case.circuit.streams()[0];
            let fields: Vec<_> =
                port.fields.iter().map(|field| (field.name.as_str(), field.shape())).collect();
            let handshake = Handshake { ready: port.ready, last: port.last };
            let input = m.input_stream_with(&format!("s{number}"), handshake, fields);
            let output = m.instance(&format!("case{number}"), &case.circuit).process(input);
            m.output_stream(&format!("m{number}"), output);
        }
    });
    let expected: Vec<Items> = cases.iter().map(|case| case.expected.clone()).collect();
    Design::new(parent)
        .checked_by(cases.iter().map(|case| case.input.clone()).collect(), move |_| expected.clone())
}

/// Lints a design, and runs its testbench in both outside simulators.
pub fn assert_testbench_passes(design: &Design) {
    assert_lint_is_clean(design.circuit());
    let root = Scratch::new();
    design.write_to(root.path()).unwrap();
    for simulator in ["icarus", "verilator"] {
        assert_make_passes(&root.path().join("testbenches").join(design.name()), simulator, &[]);
    }
}

/// Runs a written testbench. The runs are short, so its C++ is not optimised.
pub fn assert_make_passes(folder: &Path, simulator: &str, variables: &[(&str, &str)]) {
    let quick =
        [("JOBS", "1"), ("VERILATOR_FLAGS", "-MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0'")];
    let output = eda::make(folder, simulator, &[&quick, variables].concat(), &|_| {}).unwrap();
    let passed = output.success() && Outcome::parse(&output.text).is_some_and(|outcome| outcome.passed);
    assert!(passed, "{simulator}:\n{}", output.text);
}
