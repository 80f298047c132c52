use serde::Deserialize;

use super::*;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Form {
    Auto,
    Direct,
    ShiftAdd,
}

fn parse(text: &str) -> DesignFile {
    DesignFile::parse(text, "d.toml", "designs").unwrap()
}

/// Reads every key as a core would.
fn check(keys: &Keys<'_>) -> Result<()> {
    keys.check_known(&["name", "form", "input_bits", "clock_mhz", "last", "taps", "coefficients", "inner"])?;
    keys.get::<String>("name")?;
    keys.get::<Form>("form")?;
    keys.integer("input_bits", 1..=64u32)?;
    keys.number("clock_mhz", 1.0..=2000.0)?;
    keys.get::<bool>("last")?;
    keys.get::<Vec<i16>>("taps")?;
    keys.path("coefficients")?;
    keys.table("inner")?.map_or(Ok(()), |inner| inner.require::<Form>("form").and_then(|_| check(&inner)))
}

fn transcript(cases: &[&str], run: impl Fn(&str) -> Result<()>) -> String {
    cases
        .iter()
        .map(|case| format!("> {}\n{}\n\n", case.replace('\n', "\n> "), run(case).unwrap_err()))
        .collect()
}

fn file_errors(cases: &[&str]) -> String {
    transcript(cases, |text| check(&DesignFile::parse(text, "d.toml", "")?.keys()))
}

#[test]
fn syntax_errors() {
    insta::assert_snapshot!(file_errors(&[
        "last = true\nform = direct",
        "last = true\nlast = false",
        "taps = [1,\n2",
        r#"coefficients = "C:\Users\me\taps.coe""#,
        r#"coefficients = "filters\taps.coe""#,
        "taps = [1000000000000000000000000000000000000000000]",
    ]));
}

#[test]
fn key_errors() {
    insta::assert_snapshot!(file_errors(&[
        "last = true\ninptu_bits = 8\nalso = 1",
        "Input-Bits = 8",
        "coeffs = [1]",
        "colour = 1",
        "[inner]\nform = 'auto'\nclock = 1",
        "last = true\n[inner]\nfrom = 'auto'",
    ]));
}

#[test]
fn value_errors() {
    insta::assert_snapshot!(file_errors(&[
        "name = 3",
        "name = 2020-01-02",
        "form = 'shift_add'",
        "form = 3",
        "input_bits = -1",
        "input_bits = 16.0",
        "input_bits = '16'",
        "clock_mhz = nan",
        "last = 'yes'",
        "taps = 1",
        "taps = [\n1,\n0.5]",
        "taps = [\n1,\n40000]",
        "coefficients = true",
        "inner = [1]",
    ]));
}

#[test]
fn argument_errors() {
    let cases =
        ["input_bits", "=3", "inner..form=auto", "input_bits=0", "froms=auto", "last.x=1", "taps=[1,true]"];
    insta::assert_snapshot!(transcript(&cases, |assignment| {
        let mut file = parse("input_bits = 8\nlast = true");
        file.set(assignment)?;
        check(&file.keys())
    }));
}

#[test]
fn an_argument_is_toml_or_else_text() {
    let mut file = parse("[inner]\nform = 'auto'\nlast = true");
    for assignment in
        ["inner.form=shift-add", "taps = [1, -2]", "a=0x10", "b=x=y # z", "c='q'", "d=", "e=1 2"]
    {
        file.set(assignment).unwrap();
    }
    let keys = file.keys();
    let inner = keys.table("inner").unwrap().unwrap();
    assert_eq!((inner.get("form"), inner.get("last")), (Ok(Some(Form::ShiftAdd)), Ok(Some(true))));
    assert_eq!(keys.require("taps"), Ok(vec![1.0, -2.0]));
    assert_eq!(keys.require("a"), Ok(16));
    let texts = ["a", "b", "c", "d", "e"].map(|key| keys.require::<String>(key).unwrap());
    assert_eq!(texts, ["0x10", "x=y # z", "q", "", "1 2"]);
}

#[test]
fn a_path_is_relative_to_where_it_was_written() {
    let mut file = parse("a = 'taps.txt'\nb = 'taps.txt'");
    file.set("b=taps.txt").unwrap();
    file.set("c={ d = 'taps.txt' }").unwrap();
    let keys = file.keys();
    assert_eq!(keys.path("a"), Ok(Some("designs/taps.txt".into())));
    assert_eq!(keys.path("b"), Ok(Some("taps.txt".into())));
    assert_eq!(keys.table("c").unwrap().unwrap().path("d"), Ok(Some("taps.txt".into())));
}

#[test]
fn places_survive_a_byte_order_mark_and_crlf() {
    let file =
        parse("\u{feff}z = 1\r\ntaps = [\r\n  1,\r\n  2,\r\n]\r\n[[flows]]\r\n[[flows]]\r\nto = 'x'\r\n");
    let keys = file.keys();
    let flows = keys.tables("flows").unwrap();
    let places = [
        keys.place("z"),
        keys.element_place("taps", 1),
        keys.element_place("taps", 2),
        flows[1].place("from"),
    ];
    assert_eq!(places.map(|place| place.line), [1, 4, 2, 7].map(Some));
    assert_eq!(keys.place("absent"), Place::file("d.toml"));
    assert_eq!(keys.names(), ["z", "taps", "flows"]);
}

#[test]
fn a_file_is_read_from_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("d.toml");
    assert!(DesignFile::read(&path).unwrap_err().message().starts_with("cannot read"));
    fs::write(&path, b"a = 1\n# caf\xe9\n").unwrap();
    assert_eq!(DesignFile::read(&path).unwrap_err().place(), Some(&Place::line(&path, 2)));
    fs::write(&path, "taps = 'taps.txt'").unwrap();
    assert_eq!(
        DesignFile::read(&path).unwrap().keys().path("taps"),
        Ok(Some(folder.path().join("taps.txt")))
    );
}
