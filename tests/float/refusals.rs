//! Design files and circuits that are refused, by name.

use gatewright::cores::CoreKind;
use gatewright::formats::DesignFile;
use gatewright::prelude::*;

use crate::support::{ecp5, format, pipeline};

fn load(text: &str) -> gatewright::Result<Design> {
    Design::from_file(&DesignFile::parse(text, "dut.toml", "")?, "dut")
}

#[test]
fn the_example_builds_as_it_stands() {
    assert_eq!(load(&CoreKind::named("float").unwrap().design_file()).unwrap().summary(), "f32 add");
}

#[test]
fn bad_keys() {
    let refusal = |keys: &str| {
        let text = format!("core = 'float'\n{}", keys.replace("; ", "\n"));
        format!("# {keys}\n{}\n", load(&text).err().expect(keys))
    };
    let refusals = [
        "format = 'f32'",
        "op = 'sqr'",
        "op = 'gamma'",
        "op = 'add'; format = 'e16m10'",
        "op = 'add'; format = 'e8m0'",
        "op = 'add'; format = 'double'",
        "op = 'add'; format = 'i32'",
        "op = 'sincos'; format = 'e15m112'",
        "op = 'exp'; flags = true",
        "op = 'min'; flags = true",
        "op = 'add'; to = 'f64'",
        "op = 'add'; rounding = 'floor'",
        "op = 'convert'",
        "op = 'convert'; to = 'i129'",
        "op = 'convert'; to = 'int'",
        "op = 'convert'; format = 'i8'; to = 'u8f8'",
        "op = 'convert'; to = 'f16'; rounding = 'floor'",
        "op = 'convert'; to = 'i8'; rounding = 'up'",
    ];
    insta::assert_snapshot!(refusals.map(refusal).join("\n"));
}

#[test]
fn mistakes_in_a_circuit() {
    let message = |describe: &dyn Fn(&Module)| {
        let m = Module::new("dut", ecp5(100));
        describe(&m);
        m.finish().expect_err("it is refused").message().to_owned()
    };
    let mixed = |other| message(&|m| pipeline(m, [("a", FloatFormat::F32), ("b", other)], |[a, b]| a + b));
    let too_wide = message(&|m| pipeline(m, ("a", format("e12m20")), |a| a.ln()));
    insta::assert_snapshot!(
        [mixed(FloatFormat::F16), mixed(FloatFormat::F32.flushing()), too_wide].join("\n")
    );
}
