//! The commands that `gen` suggests.

use crate::project::{Project, TINY, assert_has, finish};

fn next_commands(stdout: &str) -> Vec<&str> {
    stdout.split_once("Next:\n").unwrap().1.lines().collect()
}

#[test]
fn the_hints_after_a_build_run_on_the_same_design() {
    let project = Project::new();
    project.write("it's $mine.toml", TINY);
    let ran = project
        .run("build \"it's $mine.toml\" --set name=mine --set 'coefficients=[1, 2]' --out='-my out'", 0);
    let verilog = project.read("-my out/hdl-out/mine/mine.v");
    let [sim, synth] = next_commands(&ran.stdout)[..] else { panic!("{}", ran.stdout) };
    assert_has(&project.shell(sim, 0).stdout, "PASS mine (verilator)");
    assert_has(&project.shell(synth, 0).stdout, "-my out/hdl-out/mine/synthesis.json");
    assert_eq!(project.read("-my out/hdl-out/mine/mine.v"), verilog);
}

#[test]
fn the_hints_after_bare_gen_run() {
    let project = Project::new();
    for line in next_commands(&project.run_without_tools("", 0).stdout) {
        project.shell(line, 0);
    }
    project.run("build my_filter.toml", 0);
}

#[test]
fn under_cargo_the_hints_go_through_cargo() {
    let (project, package) = (Project::new(), env!("CARGO_MANIFEST_DIR"));
    let hints =
        |command: &mut std::process::Command| finish(command.arg("--out").arg(project.path("out")), 0).stdout;
    let build = |package: &str| {
        let mut command = project.command("build fir_direct");
        command.env("CARGO_MANIFEST_DIR", package);
        command
    };
    let in_checkout = hints(build(package).current_dir(package));
    assert_has(&in_checkout.replace("--release ", ""), "  cargo run --bin gen -- sim fir_direct --out");
    assert_has(&hints(&mut build(package)), "  cargo run --manifest-path ");
    assert!(!hints(&mut build("/another/package")).contains("cargo run"));
}
