//! Names: awkward ones work, authors' ones survive, and each net has the same one everywhere.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;

use gatewright::eda;
use gatewright::prelude::*;
use vcd::{Command, IdCode, ScopeItem};

use crate::support::{Scratch, assert_lint_is_clean, circuit, ecp5, generic, verilog_text, write_verilog};

const KEYWORDS: [&str; 6] = ["dist", "edge", "config", "logic", "int", "delete"];

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect()
}

#[test]
fn a_port_or_a_design_is_never_renamed() {
    for keyword in KEYWORDS {
        assert!(Module::new(keyword, generic(100)).finish().unwrap_err().message().contains("keyword"));
        let m = Module::new("top", generic(100));
        m.input(keyword, Shape::BIT);
        assert!(m.finish().unwrap_err().message().contains("keyword"));
    }
}

#[test]
fn any_name_for_a_net_passes_the_tools() {
    let long = "long".repeat(60);
    let awkward = ["", "7", "a b", "größe", "a__b", "clk", "top", "unused", "y", "valid", "STATE_1", &long];
    let circuit = circuit("top", ecp5(100), |m| {
        m.describe("verilator lint_off */ `define\nendmodule");
        let state = m.state_machine("state", [0, 1, 2]);
        state.each(|now| state.go((now + 1) % 3));
        m.output("STATE_2", state.is(2));
        let mut x = m.input("x", unsigned(2));
        for name in KEYWORDS.into_iter().chain(awkward) {
            let (register, ram) = (m.reg(name, unsigned(2), 0), m.ram(name, unsigned(2), 4));
            register.set((!x).named(name));
            ram.write(x, register);
            x = m.pipeline(name, true, ram.read(register).named(name), |x| (x ^ x.delay(1)).named(name)).data;
        }
        m.output("y", x);
    });
    assert_lint_is_clean(&circuit);
    let folder = Scratch::new();
    let (modules, _) = write_verilog(&circuit, folder.path());
    let synthesis = eda::synthesize(&modules, "top", &folder.path().join("work"), &|_| {}).unwrap();
    assert!(synthesis.cells.flip_flops > 0);
}

/// Names on logic, on a slice, on a slice that is read only in part, on a port, and on a net that has one.
fn named_things(offset: u32) -> Circuit {
    circuit("things", generic(200), |m| {
        let knob = m.input("knob", unsigned(8));
        let (low, high) = (knob.bits(..4).named("low"), knob.bits(4..).named("high"));
        let total = (low + high.bit(1) + offset).named("total").named("subtotal");
        let copy = m.wire("copy", unsigned(8));
        copy.set(knob);
        m.output("flags", m.concat([total.eq(9), copy.parity()]));
        let scaled = m.input_stream("s_axis", ("sample", signed(12))).pipeline("scaler", |sample| {
            let peak = m.reg("peak", signed(12), -5);
            peak.set(sample ^ peak);
            ((sample * peak).named("product") + sample.delay(2)).named("scaled")
        });
        m.output_stream("m_axis", scaled);
    })
}

#[test]
fn authors_names_survive() {
    let circuit = named_things(1);
    let text = verilog_text(&circuit);
    for name in ["low", "high", "total", "subtotal", "copy"] {
        assert!(words(&text).contains(&name), "{name} is missing from {text}");
    }
    for name in ["sample_s", "peak_s", "product_s", "scaled_s"] {
        assert!(words(&text).iter().any(|word| word.starts_with(name)), "{name} is missing from {text}");
    }
    assert_eq!(circuit.streams()[1].fields[0].name, "scaled");
    assert_lint_is_clean(&circuit);
}

#[test]
fn a_small_edit_gives_a_small_diff() {
    let [before, after] = [0, 3].map(|offset| verilog_text(&named_things(offset)));
    let changed = after.lines().filter(|line| !before.lines().any(|earlier| earlier == *line)).count();
    assert!((1..=4).contains(&changed), "{changed} lines changed");
}

/// The paths of the nets that the Verilog declares from `module` down, read from its text.
fn declared_nets(circuit: &Circuit, module: &str, prefix: &str) -> BTreeSet<String> {
    let file = circuit.verilog().into_iter().find(|file| file.name == format!("{module}.v")).unwrap();
    let mut nets = BTreeSet::new();
    for line in file.text.lines().map(|line| line.split('=').next().unwrap()) {
        let names: Vec<&str> = words(line).into_iter().filter(|word| word.parse::<u32>().is_err()).collect();
        match names[..] {
            ["input" | "output", _, name] | ["wire" | "reg", name] if name != "unused" => {
                nets.insert(format!("{prefix}{name}"));
            }
            [child, instance] if child.contains("__") && line.ends_with('(') => {
                let inner = declared_nets(circuit, child, &format!("{prefix}{instance}."));
                nets.extend(inner.into_iter().filter(|net| !net.ends_with(".clk") && !net.ends_with(".rst")));
            }
            _ => {}
        }
    }
    nets
}

fn dumped_nets(items: &[ScopeItem], prefix: &str, nets: &mut BTreeMap<String, IdCode>) {
    for item in items {
        match item {
            ScopeItem::Scope(scope) => {
                dumped_nets(&scope.items, &format!("{prefix}{}.", scope.identifier), nets)
            }
            ScopeItem::Var(var) => {
                assert_eq!(nets.insert(format!("{prefix}{}", var.reference), var.code), None)
            }
            _ => {}
        }
    }
}

#[test]
fn waves_have_the_verilogs_names_and_the_simulators_values() {
    let (circuit, folder) = (named_things(1), Scratch::new());
    let path = folder.path().join("run.vcd");
    let declared = declared_nets(&circuit, "things", "");
    let watched: Vec<&String> =
        declared.iter().filter(|net| !["clk", "rst"].contains(&net.as_str())).collect();
    let (mut simulator, mut random) = (circuit.simulator(), fastrand::Rng::with_seed(1));
    simulator.record_waves(&path).unwrap();
    let mut cycles = Vec::new();
    for _ in 0..40 {
        for (port, bits) in [("knob", 8), ("s_axis_tdata", 16), ("s_axis_tvalid", 1), ("m_axis_tready", 1)] {
            simulator.set(port, random.u32(..1 << bits)).unwrap();
        }
        simulator.step();
        cycles.push(watched.iter().map(|net| simulator.get(net).unwrap()).collect::<Vec<_>>());
    }
    simulator.finish_waves().unwrap();

    let mut parser = vcd::Parser::new(BufReader::new(File::open(path).unwrap()));
    let (header, mut codes) = (parser.parse_header().unwrap(), BTreeMap::new());
    dumped_nets(&header.find_scope(&["things"]).unwrap().items, "", &mut codes);
    assert_eq!(codes.keys().cloned().collect::<BTreeSet<_>>(), declared);

    let (mut values, mut dumped) = (BTreeMap::<IdCode, BigInt>::new(), Vec::new());
    let is_set = |bit| u8::from(bit == vcd::Value::V1);
    for command in parser.map(Result::unwrap).chain([Command::Timestamp(u64::MAX)]) {
        match command {
            Command::ChangeScalar(code, bit) => drop(values.insert(code, is_set(bit).into())),
            Command::ChangeVector(code, bits) => {
                values.insert(code, bits.iter().fold(BigInt::ZERO, |high, bit| 2 * high + is_set(bit)));
            }
            Command::Timestamp(_) if values.get(&codes["clk"]) == Some(&1.into()) => {
                dumped.push(watched.iter().map(|net| values[&codes[*net]].clone()).collect::<Vec<_>>());
            }
            _ => {}
        }
    }
    assert_eq!(dumped, cycles);
}
