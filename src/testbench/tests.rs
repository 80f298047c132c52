use serde_json::json;

use super::*;
use crate::num::BigInt;

/// Two lanes of 12 signed bits in; 70 signed bits and a flag out, with `tlast`.
fn manifest() -> Manifest {
    let field =
        |name, offset, bits, signed| json!({"name": name, "offset": offset, "bits": bits, "signed": signed});
    serde_json::from_value(json!({
        "format": 1, "name": "demo", "files": ["demo.v"], "sim_files": ["models.v"], "target": "generic",
        "clocks": [
            {"name": "clk", "mhz": 250.0, "reset": "rst"},
            {"name": "bus__clk", "mhz": 37.5, "reset": "bus_rst"},
        ],
        "latency": 3, "items_per_clock": 2.0, "lanes": 2,
        "streams": [
            {"name": "s_axis", "direction": "in", "bits": 32, "ready": true, "last": false,
             "fields": [field("x", 0, 12, true), field("x", 16, 12, true)]},
            {"name": "m_axis", "direction": "out", "bits": 80, "ready": false, "last": true,
             "fields": [field("y", 0, 70, true), field("\"ok\"", 72, 1, false)]},
        ],
        "ports": [{"name": "mode", "direction": "in", "bits": 3}, {"name": "busy", "direction": "out", "bits": 1}],
    }))
    .unwrap()
}

fn no_beats() -> [Items; 2] {
    [Items::new(2), Items::new(2)]
}

#[test]
fn beats_survive_a_vector_file() {
    let stream = &manifest().streams[1];
    let limit = BigInt::from(1) << 69u32;
    let mut items = Items::new(2);
    items.push([-1, 0], false);
    items.push([-&limit, 1.into()], true);
    items.push([limit - 1, BigInt::ZERO], false);
    let text = encode(stream, &items).unwrap();
    assert_eq!(text, "00ffffffffffffffffff 0\n01e00000000000000000 1\n001fffffffffffffffff 0\n");
    assert_eq!(decode(stream, &text).unwrap(), items);
    assert_eq!(decode(stream, &text.to_uppercase().replace('\n', "\r\n\n")).unwrap(), items);
}

#[test]
fn exactly_the_values_in_range_are_packed() {
    let mut stream = manifest().streams.remove(0);
    stream.fields.truncate(1);
    for (bits, signed, range) in
        [(1, true, -1..=0), (1, false, 0..=1), (8, true, -128..=127), (7, false, 0..=127)]
    {
        (stream.fields[0].bits, stream.fields[0].signed) = (bits, signed);
        for value in -300..300 {
            let back = stream.pack(&[value.into()]).ok().map(|tdata| stream.unpack(&tdata));
            assert_eq!(back, range.contains(&value).then(|| vec![value.into()]), "{value} in {bits} bits");
        }
    }
}

#[test]
fn padding_is_ignored_when_unpacking() {
    assert_eq!(manifest().streams[0].unpack(&0x5fff_a001u32.into()), [1.into(), (-1).into()]);
}

#[test]
fn a_bad_vector_line_is_named() {
    let stream = &manifest().streams[1];
    for line in ["12", "12 2", "12 1 1", "-1 0", "1_2 0", "xx 0", "100000000000000000000 0"] {
        let error = decode(stream, &format!("0 0\n{line}\n")).unwrap_err();
        assert_eq!(error.place().unwrap().to_string(), "m_axis.hex:2", "{line}");
    }
}

#[test]
fn the_cpp_testbench_names_the_ports() {
    let files = files(&manifest(), &no_beats()).unwrap();
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(
        names,
        ["Makefile", "demo_tb.cpp", "bench.h", "streams.h", "demo_tb.v", "s_axis.hex", "m_axis.hex"]
    );
    assert!(files[0].1.contains("\nSOURCES = ../../hdl-out/demo/demo.v ../../hdl-out/demo/models.v\n"));
    insta::assert_snapshot!(files[1].1);
}

#[test]
fn a_manifest_that_cannot_be_tested_is_refused() {
    let faults: [fn(&mut Manifest); 8] = [
        |manifest| manifest.name = "a; rm".into(),
        |manifest| manifest.files[0] = "$(shell x).v".into(),
        |manifest| manifest.clocks.clear(),
        |manifest| manifest.clocks[1].mhz = 0.0,
        |manifest| manifest.items_per_clock = f64::NAN,
        |manifest| manifest.streams[0].bits = 24,
        |manifest| manifest.streams[0].fields[1].offset = 8,
        |manifest| manifest.streams.truncate(1),
    ];
    for (index, fault) in faults.iter().enumerate() {
        let mut manifest = manifest();
        fault(&mut manifest);
        assert!(files(&manifest, &no_beats()).is_err(), "fault {index}");
    }
}

#[test]
fn constraints_cover_every_clock() {
    let text: String =
        constraints(&manifest()).iter().map(|(name, text)| format!("{name}:\n{text}")).collect();
    insta::assert_snapshot!(text);
}

#[test]
fn the_verdict_is_found_among_other_output() {
    let line = "10 beats in, 5 beats out, 900 cycles, latency 3, 0.5 items a clock";
    let outcome = Outcome::parse(&format!("Compiling\nPASS: {line}\nmake: Leaving directory\n")).unwrap();
    let (latency, items_per_clock, message) = (Some(3), Some(0.5), line.to_owned());
    let expected =
        Outcome { passed: true, beats_in: 10, beats_out: 5, cycles: 900, latency, items_per_clock, message };
    assert_eq!(outcome, expected);
    assert_eq!(Outcome::parse("PASS: 0 beats in, 5 beats out, 9 cycles").unwrap().latency, None);

    let failed = Outcome::parse("FAIL: pass restart: y is 1\nmake: *** Error 1\n").unwrap();
    assert_eq!((failed.passed, failed.message.as_str()), (false, "pass restart: y is 1"));
    assert_eq!(Outcome::parse("PASS: 10 bea"), None);
}

#[test]
fn progress_lines_are_told_from_others() {
    assert_eq!(Progress::parse("progress: 12/40 beats\n"), Some(Progress { done: 12, total: 40 }));
    assert_eq!(Progress::parse("PASS: 12/40 beats"), None);
}
