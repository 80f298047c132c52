//! `gen synth`.

use serde_json::Value;

use crate::project::{GEN, Project, TINY, assert_has};

#[test]
fn the_report_is_saved_printed_and_consistent() {
    let project = Project::new();
    let ran = project
        .run("synth tiny.toml --set coefficients=[12345] --seeds 2 --route-mhz 400 --json --out 'my out'", 0);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(report, project.json("my out/hdl-out/tiny/synthesis.json"));
    assert_eq!((&report["format"], &report["timing_met"]), (&1.into(), &true.into()));
    assert_eq!(report["multipliers"], serde_json::json!({"used": 1, "available": 156}));
    assert_has(&project.read("my out/hdl-out/tiny/build/nextpnr-seed2.log"), "400.00 MHz");

    let number = |pointer: &str| report.pointer(pointer).and_then(Value::as_f64).unwrap();
    let (routed, capped, cells) =
        (number("/clock/routed_mhz"), number("/clock/capped_mhz"), number("/cells/used"));
    assert_eq!((routed, capped), (number("/seeds/0/routed_mhz"), routed.min(250.0)));
    assert_eq!(cells, number("/luts/used").max(number("/flip_flops/used")));
    assert!((number("/density") - 1e3 * capped / cells).abs() < 0.02);
    assert_eq!((number("/clock/asked_mhz"), number("/seeds/1/seed")), (100.0, 2.0));
    let path = report["clock"]["critical_path"].as_array().unwrap();
    let period: f64 = path.iter().map(|signal| signal["delay_ns"].as_f64().unwrap()).sum();
    assert!((period - 1e3 / routed).abs() < 0.01, "{period} ns at {routed} MHz");

    project.run("build tiny.toml --out 'my out'", 0);
    assert!(!project.path("my out/hdl-out/tiny/synthesis.json").exists());
}

#[test]
fn missed_timing_exits_1_with_the_path_and_a_cure_that_works() {
    // A multiplier that Yosys infers has no registers inside it, and cannot reach this clock.
    let project = Project::new();
    project
        .write("slow.toml", "core = \"fir\"\ntarget = \"generic\"\nclock_mhz = 250\ncoefficients = [12345]");
    let ran = project.run("synth slow.toml tiny.toml", 1);
    for part in [
        "slow misses timing",
        "stands in for the generic",
        "critical path of clk",
        "hdl-out/slow/",
        "tiny meets timing",
    ] {
        assert_has(&ran.stdout, part);
    }
    assert_eq!(project.json("hdl-out/slow/synthesis.json")["timing_met"], false);
    project.shell(&ran.stderr[ran.stderr.rfind(GEN).unwrap()..], 0);
}

#[test]
fn a_design_too_large_to_place_keeps_its_counts() {
    let project = Project::new();
    let taps: Vec<u32> = (0..170).map(|index| 10_923 + 86 * index).collect();
    let design =
        TINY.replace("[3, -5, 7]", &format!("{taps:?}")).replace("= 16", "= 8").replace("= 100", "= 20");
    project.write("many.toml", design + "max_dsps = 200");
    let ran = project.run("synth many.toml tiny.toml --json", 1);
    let reports: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(reports[0], project.json("hdl-out/many/synthesis.json"));
    assert_eq!((&reports[0]["fits"], &reports[1]["fits"]), (&false.into(), &true.into()));
    let needed = reports[0]["multipliers"]["used"].as_u64().unwrap();
    assert!(needed > 156 && reports[0]["density"].is_null());
    let shortage = format!("it needs {needed} multipliers where there are 156");
    for part in ["unlikely to fit", &shortage, "--set max_dsps=156"] {
        assert_has(&ran.stderr, part);
    }
    assert!(!project.path("hdl-out/many/build/nextpnr-seed1.log").exists());
}
