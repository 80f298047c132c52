//! Bare `gen`, `list`, `new` and `doctor`, and what every command shares.

use gatewright::cores::CORES;
use gatewright::design::BUNDLED;
use gatewright::eda::Tool;

use crate::project::{Project, assert_has, finish};

#[test]
fn bare_gen_builds_every_bundled_design_with_no_tool() {
    let project = Project::new();
    let (ran, listed) = (project.run_without_tools("", 0), project.run("list", 0));
    for name in BUNDLED.iter().map(|bundled| bundled.name) {
        assert_has(&project.read(&format!("hdl-out/{name}/{name}.v")), &format!("module {name} "));
        assert_has(&ran.stdout, &format!("\n  {name} "));
        assert_has(&listed.stdout, &format!("\n  {name} "));
    }
    assert_has(&ran.stdout, "Estimates");
    assert_has(&ran.stdout, "--engine native");
    assert_eq!(ran.stderr, "");
}

#[test]
fn every_design_file_in_the_checkout_is_bundled() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/designs");
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), BUNDLED.len());
}

#[test]
fn a_new_design_file_passes_as_it_stands() {
    let project = Project::new();
    for kind in CORES {
        let text = project.run(&format!("new {}", kind.name), 0).stdout;
        assert_has(&text, "\ntarget = ");
        assert_has(&text, "\nclock_mhz = ");
        project.write("fresh.toml", text);
        project.run_without_tools("sim fresh.toml --engine native", 0);
        assert_has(&project.run("list", 0).stdout, kind.about);
    }
    assert_has(&project.run("new fri", 2).stderr, "did you mean \"fir\"?");
}

#[test]
fn doctor_passes_only_with_every_tool() {
    let project = Project::new();
    let (found, lacking) = (project.run("doctor", 0), project.run_without_tools("doctor", 2));
    for tool in Tool::ALL {
        assert_has(&found.stdout, &tool.version().unwrap());
        assert_has(&lacking.stdout, &tool.how_to_get());
    }
}

#[test]
fn bad_arguments_exit_2_and_help_exits_0() {
    let project = Project::new();
    for arguments in [
        "frobnicate",
        "build",
        "build tiny.toml --all",
        "build tiny.toml --set clock_mhz",
        "sim tiny.toml --engine spice",
        "sim tiny.toml --engine native --netlist",
        "sim --all --output y.txt",
        "synth tiny.toml --seeds 0",
        "synth tiny.toml --route-mhz nan",
    ] {
        let ran = project.run(arguments, 2);
        assert!(ran.stdout.is_empty() && ran.stderr.starts_with("error: "), "{arguments}: {}", ran.stderr);
    }
    assert_eq!(project.files("").len(), 1);
    assert_has(&project.run("--help", 0).stdout, "Exit status");
}

#[test]
fn a_closed_pipe_stops_no_work() {
    let project = Project::new();
    for arguments in ["build --all", "--help"] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(finish(project.command(arguments).stdout(writer), 0).stderr, "");
    }
    assert_eq!(project.path("hdl-out").read_dir().unwrap().count(), BUNDLED.len());
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let project = Project::new();
    project.write("\x1b[2J.toml", "core = \"fir\"\n\"\\u001b[2J\" = 1");
    for (arguments, status) in
        [("build '\x1b[2J.toml'", 2), ("build tiny.toml --out '\x1b[2J'", 0), ("'\x1b[2J\r'", 2)]
    {
        let ran = project.run(arguments, status);
        let text = ran.stdout + &ran.stderr;
        assert!(!text.is_empty() && !text.contains(['\x1b', '\r']), "{text:?}");
    }
}
