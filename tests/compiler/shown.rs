//! What the repository shows a visitor is what the compiler emits today.

use std::fs;
use std::path::Path;

use gatewright::prelude::*;

use crate::support::{circuit, ecp5};

#[test]
fn the_readme_quotes_the_verilog_of_its_example() {
    let power = circuit("power", ecp5(250), |m| {
        let samples = m.input_stream("s_axis", [("i", signed(16)), ("q", signed(16))]);
        m.output_stream("m_axis", samples.pipeline("meter", |[i, q]| (i * i + q * q).named("power")));
    });
    let (_, rest) = include_str!("../../README.md").split_once("```verilog\n").unwrap();
    let (quoted, _) = rest.split_once("```").unwrap();
    assert!(power.verilog().iter().any(|file| file.text.contains(quoted)));
}

#[test]
fn the_designs_in_the_repository_are_current() {
    for name in ["fir_symmetric", "float_add_f32"] {
        let (_, files) = Design::load(name, &[] as &[&str]).unwrap().files().unwrap();
        let folders =
            [("hdl-out", files.hdl), ("testbenches", files.testbench), ("constraints", files.constraints)];
        for (folder, files) in folders {
            for (file, text) in files {
                let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name).join(file);
                let is_current = fs::read_to_string(&path).is_ok_and(|kept| kept == text);
                assert!(is_current, "{} is out of date: run `cargo run --bin gen`", path.display());
            }
        }
    }
}
