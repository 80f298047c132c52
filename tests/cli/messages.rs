//! Bad input exits 2 with the file, the line and the cause, and writes nothing.

use insta::assert_snapshot;

use crate::project::{Project, TINY};

fn refusal(files: &[(&str, &str)], arguments: &str) -> String {
    let project = Project::new();
    files.iter().for_each(|(name, text)| project.write(name, text));
    let before = project.files("");
    let ran = project.run_without_tools(arguments, 2);
    assert_eq!((ran.stdout.as_str(), project.files("")), ("", before));
    ran.stderr
}

fn refusal_of(design: &str) -> String {
    refusal(&[("bad.toml", design)], "build tiny.toml bad.toml")
}

#[test]
fn unknown_key() {
    let in_argument = refusal(&[], "build fir_direct --set from=da");
    assert_snapshot!(refusal_of(&format!("{TINY}ouput_bits = 8")) + &in_argument);
}

#[test]
fn tap_too_large_in_a_list() {
    assert_snapshot!(refusal_of("core = \"fir\"\ncoefficients = [\n  1,\n  200000,\n]"));
}

#[test]
fn tap_too_large_in_a_file() {
    let design = ("my filters/bad.toml", "core = \"fir\"\ncoefficients = \"taps.txt\"");
    assert_snapshot!(refusal(
        &[design, ("my filters/taps.txt", "7\n-9\n-140000\n")],
        "build 'my filters/bad.toml'"
    ));
}

#[test]
fn form_that_does_not_apply() {
    assert_snapshot!(refusal_of(&format!("{TINY}form = \"symmetric\"")));
}

#[test]
fn impossible_clock() {
    // The clock that works follows the delay table, so it is tried, and not pinned.
    let message = refusal_of(&TINY.replace("100", "900"));
    let works = message.split_whitespace().rev().nth(2).unwrap();
    Project::new().run(&format!("build tiny.toml --set clock_mhz={works}"), 0);
    assert_snapshot!(message.replace(&format!("help: {works}"), "help: N"));
}

#[test]
fn missing_tool() {
    let commands = ["sim tiny.toml", "sim tiny.toml --engine icarus", "synth tiny.toml"];
    assert_snapshot!(commands.map(|arguments| refusal(&[], arguments)).concat());
}

#[test]
fn unknown_design() {
    let commands = ["build fir_symetric", "build tiny", "build tinny.toml", "build lowpass"];
    assert_snapshot!(
        commands.map(|arguments| refusal(&[], arguments).replace(&bundled_names(), "...")).concat()
    );
}

fn bundled_names() -> String {
    gatewright::design::BUNDLED.iter().map(|bundled| bundled.name).collect::<Vec<_>>().join(", ")
}

#[test]
fn two_designs_with_one_name() {
    assert_snapshot!(refusal_of(&format!("{TINY}name = \"tiny\"")));
}

#[test]
fn sample_files_that_will_not_do() {
    let files =
        [("x.txt", "1\n2\n"), ("loud.txt", "1\n40000\n"), ("taps.txt", "3\n5\n"), ("folder/kept.txt", "")];
    let options = [
        "--input loud.txt",
        "--input absent.txt",
        "--output y.mp3",
        "--output absent/y.txt",
        "--output folder",
        "--input x.txt --output ./x.txt",
        "--output tiny.toml",
        "--set coefficients=taps.txt --output taps.txt",
        "--output y --waves ./y",
        "--waves y.fst",
    ];
    let refused = |options| {
        format!("{options}\n{}", refusal(&files, &format!("sim tiny.toml --engine native {options}")))
    };
    assert_snapshot!(options.map(refused).join("\n"));
}
