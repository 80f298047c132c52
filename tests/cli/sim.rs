//! `gen sim`.

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use crate::project::{Project, assert_has};

#[test]
fn every_engine_filters_a_users_text_and_keeps_the_stored_vectors() {
    let project = Project::new();
    project.run("build tiny.toml --out 'my out'", 0);
    let stored = project.files("my out/testbenches");
    project.write("my in.txt", "1\n0\n0\n-32768\n2\n");
    for engine in ["verilator", "icarus", "native"] {
        let files = format!("--input 'my in.txt' --output '{engine} y.txt' --waves '{engine} é.vcd'");
        let ran = project.run(&format!("sim tiny.toml --out 'my out' --engine {engine} {files}"), 0);
        assert_has(&ran.stdout, &format!("PASS tiny ({engine}): 5 beats in, 5 out"));
        assert_eq!(project.read(&format!("{engine} y.txt")), "3\n-5\n7\n-98304\n163846\n");
        assert_has(&project.read(&format!("{engine} é.vcd")), "m_axis_tdata");
    }
    let mut after = project.files("my out/testbenches");
    after.retain(|path, _| !path.starts_with("tiny/build") || path.ends_with("s_axis.hex"));
    assert!(after == stored);
}

#[test]
fn a_wav_file_keeps_its_rate_and_says_when_it_drops_bits() {
    let project = Project::new();
    let spec =
        WavSpec { channels: 1, sample_rate: 22_050, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut writer = WavWriter::create(project.path("x.wav"), spec).unwrap();
    [100i16, 0, -1].into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    let filtered = |taps: &str| {
        let ran = project.run(
            &format!("sim tiny.toml --engine native --input x.wav --output y.wav --set coefficients={taps}"),
            0,
        );
        let reader = WavReader::open(project.path("y.wav")).unwrap();
        assert_eq!(reader.spec().sample_rate, 22_050);
        (reader.into_samples().map(Result::unwrap).collect::<Vec<i32>>(), ran.stderr)
    };
    // 20 bits at the top of 24, and then the top 32 of 34.
    assert_eq!(filtered("[3,-5,7]"), (vec![300 << 4, -500 << 4, 697 << 4], String::new()));
    let (samples, warning) = filtered("[100000,80000]");
    assert_eq!(samples, [2_500_000, 2_000_000, -25_000]);
    assert_has(&warning, "lost 2 low bits");
}

#[test]
fn the_bundled_designs_pass_on_their_own_stimulus() {
    let ran = Project::new().run_without_tools("sim --all --engine native", 0);
    assert_eq!(ran.stdout.matches("PASS ").count(), gatewright::design::BUNDLED.len());
}

#[test]
fn frames_and_the_valid_interface_pass_natively() {
    let project = Project::new();
    project.write("x.txt", "1,1\n0,0\n0,1\n");
    let ran = project.run("sim tiny.toml --engine native --set last=true --set interface=valid --input x.txt --output /dev/stdout", 0);
    assert_eq!(ran.stdout, "3,1\n-5,0\n7,1\n");
    assert_has(&ran.stderr, "PASS tiny");
}

#[test]
fn the_netlist_passes_with_instantiated_and_inferred_multipliers() {
    let project = Project::new();
    for target in ["ecp5-85k", "generic"] {
        let ran = project.run(
            &format!(
                "sim tiny.toml --netlist --engine icarus --set coefficients=[12345] --set target={target}"
            ),
            0,
        );
        assert_has(&ran.stdout, "PASS tiny (icarus, after synthesis)");
        assert_has(&project.read("hdl-out/tiny/build/gates/gates.v"), "MULT18X18D");
        assert_has(&project.read("testbenches/tiny/build/icarus/sources"), "gates.v");
    }
}

#[test]
fn samples_on_standard_output_share_a_file_with_other_writers() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("dut.toml"), "core = 'fir'\ncoefficients = [2]").unwrap();
    std::fs::write(folder.path().join("x.txt"), "1\n2\n").unwrap();
    let script = r#"{ echo head; "$0" sim dut.toml --engine native --input x.txt --output /dev/stdout; echo tail; } > y.txt"#;
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-c", script, env!("CARGO_BIN_EXE_gen")])
            .current_dir(&folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(std::fs::read_to_string(folder.path().join("y.txt")).unwrap(), "head\n2\n4\ntail\n");
}
