//! The delay table against nextpnr, on the paths that other tools have misjudged.

use gatewright::design::SynthOptions;
use gatewright::prelude::*;

use crate::support::{circuit, ecp5};

/// Routes the circuit, and gives the clock that it reaches over the one that was estimated.
fn routed_over_estimated(circuit: Circuit) -> f64 {
    let (estimated, root) = (circuit.estimate().mhz, tempfile::tempdir().unwrap());
    let options = SynthOptions { route_mhz: Some(400.0), ..SynthOptions::default() };
    let report = Design::new(circuit).synthesize(root.path(), &options, &|_| ()).unwrap();
    report.clock.capped_mhz.unwrap() / estimated
}

fn assert_near(ratio: f64) {
    assert!((0.9..1.35).contains(&ratio), "it routes at {ratio:.2} of the estimate");
}

#[test]
fn a_wide_multiplexer() {
    assert_near(routed_over_estimated(circuit("wide_mux", ecp5(150), |m| {
        let words: Vec<Signal> = (0..16).map(|word| m.input(&format!("word{word}"), unsigned(32))).collect();
        let inputs = (m.input("index", unsigned(4)), words);
        m.output("chosen", m.pipeline("choose", true, inputs, |(index, words)| index.choose(words)).data);
    })));
}

#[test]
fn a_64_bit_adder() {
    assert_near(routed_over_estimated(circuit("wide_add", ecp5(150), |m| {
        let [a, b] = ["a", "b"].map(|name| m.input(name, unsigned(64)).sample(true));
        let sums = (0..3).fold([a, b], |[a, b], _| [a.wrapping_add(b).sample(true), a]);
        m.output("sum", sums[0]);
    })));
}

#[test]
fn an_enable_that_stalls_a_thousand_registers() {
    assert_near(routed_over_estimated(circuit("stall", ecp5(150), |m| {
        let [full, ready] = ["full", "ready"].map(|name| m.input(name, Shape::BIT).sample(true));
        let advance = !full | ready;
        m.output("late", (0..16).fold(m.input("early", unsigned(64)), |word, _| word.sample(advance)));
    })));
}
