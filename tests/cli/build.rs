//! `gen build`, and the files that it leaves.

use std::os::unix::process::ExitStatusExt;

use gatewright::eda::{self, Tool};

use crate::project::{GEN, Project, TINY, assert_has, finish};

#[test]
fn build_says_what_it_wrote_and_what_to_know() {
    let project = Project::new();
    let ran = project.run("build tiny.toml --set coefficients=[12345,-23457] --set output_bits=12 --set max_dsps=200 --out 'my out'", 0);
    let shift = &project.json("my out/hdl-out/tiny/manifest.json")["output_shift"];
    for part in [
        "my out/hdl-out/tiny/tiny.v",
        "my out/testbenches/tiny",
        "MULT18X18D",
        &format!("drops {shift} low bits"),
    ] {
        assert_has(&ran.stdout, part);
    }
    assert_eq!(ran.stderr, "warning: tiny: max_dsps is 200, but the ecp5-85k has 156 multipliers\n");
    assert_has(&project.read("my out/constraints/tiny/tiny.lpf"), "100");
}

#[test]
fn a_file_wins_over_a_bundled_name_but_a_folder_does_not() {
    let project = Project::new();
    project.write("fir_direct", TINY);
    project.write("fir_da/notes.txt", "");
    let ran = project.run("build fir_direct fir_da", 0);
    assert_has(&ran.stdout, "fir_direct: 3-tap");
    assert_has(&ran.stdout, "fir_da: 48-tap");
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let (one, other) = (Project::new(), Project::new());
    one.run("build --all --out out", 0);
    other.run("build --all --out a/b", 0);
    assert!(one.files("out") == other.files("a/b"));
}

#[test]
fn a_failed_build_leaves_the_earlier_output_whole() {
    let project = Project::new();
    project.run("build tiny.toml", 0);
    // The last of the three folders cannot be written, after the others have been staged.
    std::fs::remove_dir_all(project.path("constraints")).unwrap();
    project.write("constraints", "in the way");
    let before = project.files("");
    project.run("build tiny.toml --set clock_mhz=900", 2);
    assert_has(&project.run("build tiny.toml --set input_bits=8", 2).stderr, "constraints");
    assert!(project.files("") == before);
}

#[test]
fn a_build_killed_while_it_writes_leaves_the_earlier_output_whole() {
    let project = Project::new();
    project.run("build tiny.toml", 0);
    let before = project.files("");
    // The kernel sends SIGXFSZ part of the way through the first file of over 8 blocks.
    let script = "ulimit -c 0; ulimit -f 8; exec \"$0\" build tiny.toml --set input_bits=8";
    let status = project.program("sh").args(["-c", script, GEN]).output().unwrap().status;
    assert!(status.signal().is_some(), "{status}");
    let after = project.files("");
    assert!(after.len() > before.len(), "it had not begun to write");
    assert!(before.iter().all(|(path, bytes)| after.get(path) == Some(bytes)));

    project.run("build tiny.toml", 0);
    assert!(project.files("") == before);
}

#[test]
fn a_users_files_survive() {
    let project = Project::new();
    project.run("build tiny.toml", 0);
    let own = ["hdl-out/tiny/top.v", "testbenches/tiny/build/notes.txt", "constraints/tiny/pins.lpf"];
    own.iter().for_each(|name| project.write(name, "mine"));
    for (command, aside) in [("build", "tiny.v.orig"), ("sim --engine icarus", "tiny.v.2.orig")] {
        project.write("hdl-out/tiny/tiny.v", command);
        assert_has(&project.run(&format!("{command} tiny.toml --set input_bits=8"), 0).stderr, aside);
        assert_eq!(project.read(&format!("hdl-out/tiny/{aside}")), command);
    }
    own.iter().for_each(|name| assert_eq!(project.read(name), "mine"));
}

#[test]
fn a_fault_planted_in_the_verilog_fails_the_testbench() {
    let project = Project::new();
    project.run("build tiny.toml", 0);
    let verdicts = || {
        ["verilator", "icarus"]
            .map(|engine| eda::make(&project.path("testbenches/tiny"), engine, &[], &|_| ()).unwrap())
    };
    verdicts().iter().for_each(|ran| assert!(ran.success(), "{}", ran.text));

    let (file, output) = ("hdl-out/tiny/tiny.v", "assign m_axis_tdata = ");
    let verilog = project.read(file);
    assert_has(&verilog, output);
    project.write(file, verilog.replace(output, &format!("{output}(s_axis_tdata == 16'h8000) ^ ")));
    for ran in verdicts() {
        assert!(!ran.success());
        assert_has(&ran.text, "FAIL: pass full-rate");
    }
}

#[test]
fn two_configurations_link_in_one_simulation() {
    let project = Project::new();
    project.run("build tiny.toml --set name=low --set coefficients=[12345,111]", 0);
    project.run("build tiny.toml --set name=high --set coefficients=[23457,-999]", 0);
    let instance = |name: &str| {
        format!(
            "wire signed [31:0] {name}_y; {name} {name} (.clk(clk), .rst(rst), .s_axis_tdata(16'd2), \
             .s_axis_tvalid(!rst), .m_axis_tready(1'b1), .m_axis_tdata({name}_y));"
        )
    };
    let (low, high) = (instance("low"), instance("high"));
    let run = "initial begin #4 rst = 0; #100 $display(\"%0d %0d\", low_y, high_y); $finish; end";
    project.write(
        "both.v",
        format!("module both; reg clk = 0, rst = 1; always #1 clk = !clk; {low} {high} {run} endmodule"),
    );
    let sources =
        project.files("hdl-out").into_keys().filter(|path| path.extension().is_some_and(|end| end == "v"));
    let sources = sources.map(|path| std::path::Path::new("hdl-out").join(path));
    finish(
        project
            .program(Tool::Iverilog.locate().unwrap())
            .args(["-s", "both", "-o", "both.vvp", "both.v"])
            .args(sources),
        0,
    );
    assert_has(
        &finish(project.program(Tool::Vvp.locate().unwrap()).arg("both.vvp"), 0).stdout,
        "24912 44916",
    );
}
