//! Every engine lets through what is within a field's tolerance, and nothing else.

use std::path::Path;

use gatewright::design::{Engine, SimOptions};
use gatewright::eda;
use gatewright::prelude::*;
use gatewright::testbench::Outcome;

use crate::support::{both_ways, circuit, items, pipeline, simulate};

/// The fields are an f16, a flushing f16, a signed integer and an unsigned one. Each has a tolerance of 2.
const FLOAT: usize = 0;
const FLUSHING: usize = 1;
const SIGNED: usize = 2;
const UNSIGNED: usize = 3;

/// A field, what the hardware gives, and what is expected.
type Case = (usize, i32, i32);

const NEAR: [Case; 11] = [
    (FLOAT, 0x3c01, 0x3bff),
    (FLOAT, 0x8000, 0x8002),
    (FLOAT, 0x7c00, 0x7bff),
    (FLOAT, 0x7e00, 0x7e00),
    (FLUSHING, 0x0000, 0x0401),
    (FLUSHING, 0x8400, 0x8000),
    (SIGNED, -1, 1),
    (SIGNED, 0, -2),
    (SIGNED, 2047, 2045),
    (UNSIGNED, 127, 129),
    (UNSIGNED, 2, 0),
];

const FAR: [(Case, &str); 10] = [
    ((FLOAT, 0x3c02, 0x3bff), "half is 0x3c02, expected 0x3bff"),
    ((FLOAT, 0x8000, 0x0000), "half is 0x8000, expected 0x0"),
    ((FLOAT, 0x7c01, 0x7c00), "half is 0x7c01, expected 0x7c00"),
    ((FLOAT, 0x7c00, 0x7c01), "half is 0x7c00, expected 0x7c01"),
    ((FLOAT, 0x7e01, 0x7e00), "half is 0x7e01, expected 0x7e00"),
    ((FLOAT, 0x0000, 0x0400), "half is 0x0, expected 0x400"),
    ((FLUSHING, 0x0000, 0x0402), "flushing is 0x0, expected 0x402"),
    ((FLUSHING, 0x03ff, 0x0400), "flushing is 0x3ff, expected 0x400"),
    ((SIGNED, 2047, -2048), "whole is 2047, expected -2048"),
    ((UNSIGNED, 0, 255), "count is 0, expected 255"),
];

/// A design that passes its input through, and so gives what the cases say.
fn design(cases: &[Case]) -> Design {
    let ([float, flushing], names) = (both_ways("f16"), ["half", "flushing", "whole", "count"]);
    let dut = circuit(|m| {
        let layout =
            ([(names[0], float), (names[1], flushing)], [(names[2], signed(12)), (names[3], unsigned(8))]);
        m.output_stream("m_axis", m.input_stream("s_axis", layout));
    });
    let beats = |pick: fn(&Case) -> i32| {
        items(cases.iter().map(|case| [0, 1, 2, 3].map(|field| if field == case.0 { pick(case) } else { 0 })))
    };
    let expected = beats(|case| case.2);
    let design = Design::new(dut).checked_by(vec![beats(|case| case.1)], move |_| vec![expected.clone()]);
    names.into_iter().fold(design, |design, name| design.tolerating(name, 2))
}

#[test]
fn the_engines_agree_on_what_is_near_enough() {
    // One folder, so that each simulator compiles once.
    let root = tempfile::tempdir().unwrap();
    for engine in Engine::ALL {
        let options = SimOptions { engine, ..Default::default() };
        let verdict = |cases: &[Case]| design(cases).simulate(root.path(), &options, &|_| {});
        verdict(&NEAR).unwrap();
        for (case, message) in FAR {
            let error = verdict(&[case]).expect_err(message).to_string();
            assert!(error.contains(message), "{engine}: {error}");
        }
    }
    assert_a_stalled_beat_may_not_move_within_its_tolerance(root.path());
}

#[test]
fn a_field_without_a_tolerance_is_exact() {
    let dut = circuit(|m| pipeline(m, ("x", FloatFormat::F16), |x| x));
    let design = Design::new(dut).checked_by(vec![items([[1]])], |_| vec![items([[2]])]);
    assert!(simulate(&design, Engine::Native, false).is_err());
    assert!(
        design.tolerating("y", 1).files().is_err_and(|error| error.message().contains("no output field `y`"))
    );
}

fn assert_a_stalled_beat_may_not_move_within_its_tolerance(root: &Path) {
    design(&[(UNSIGNED, 4, 4); 50]).write_to(root).unwrap();
    let restless = "module dut(input clk, rst, s_axis_tvalid, m_axis_tready, input [55:0] s_axis_tdata,
                               output s_axis_tready, m_axis_tvalid, output [55:0] m_axis_tdata);
        assign s_axis_tready = m_axis_tready, m_axis_tvalid = s_axis_tvalid;
        assign m_axis_tdata = {7'd2, m_axis_tready, 48'd0};
    endmodule";
    std::fs::write(root.join("hdl-out/dut/dut.v"), restless).unwrap();
    for simulator in ["icarus", "verilator"] {
        let output = eda::make(&root.join("testbenches/dut"), simulator, &[], &|_| {}).unwrap();
        assert!(Outcome::parse(&output.text).is_some_and(|outcome| !outcome.passed), "{}", output.text);
        assert!(output.text.contains("changed while stalled: count is"), "{}", output.text);
    }
}
