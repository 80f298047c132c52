//! Failures that no design file can cause, through the steps' own API.

use gatewright::cores::Core;
use gatewright::cores::fir::Fir;
use gatewright::design::{Engine, SimOptions};
use gatewright::error::ErrorKind;
use gatewright::prelude::*;

use crate::project::{Project, assert_has};

fn module() -> Module {
    Module::new("wrong", Platform::new(Target::GENERIC, Mhz(100)))
}

fn failure(design: &Design, engine: Engine) -> String {
    let project = Project::new();
    project.write("y.txt", "earlier");
    let (output, waves) = (Some(project.path("y.txt")), Some(project.path("fail.vcd")));
    let options = SimOptions { engine, output, waves, ..SimOptions::default() };
    let error = design.simulate(project.path(""), &options, &|_| ()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CheckFailed, "{error}");
    assert_eq!(project.read("y.txt"), "earlier");
    assert_has(&project.read("fail.vcd"), "m_axis_tdata");
    error.to_string()
}

#[test]
fn a_departure_from_the_model_names_the_beat_and_writes_no_output() {
    let expecting = |expected: &'static [i32]| {
        let m = module();
        Fir::new([1, 2]).circuit(&m, Handshake { ready: true, last: false });
        let model = |_: &[Items]| vec![Items::from_samples(expected.iter().copied())];
        Design::new(m.finish().unwrap()).checked_by(vec![Items::from_samples([1, 1, 0])], model)
    };
    for engine in [Engine::Native, Engine::Icarus] {
        assert_has(&failure(&expecting(&[1, 4, 2]), engine), "m_axis beat 1: sample is 3, expected 4");
        assert_has(&failure(&expecting(&[1, 3]), engine), "m_axis beat 2: an extra beat");
    }
    assert_has(&failure(&expecting(&[1, 3, 2, 0]), Engine::Native), "m_axis beat 3: it never came");
}

#[test]
fn the_native_engine_finds_a_fault_that_only_gaps_show() {
    let m = module();
    let samples =
        m.input_stream_with("s_axis", Handshake { ready: false, last: false }, ("sample", signed(8)));
    // It holds the last cycle's data, where the model has the last item's.
    let before = m.reg("before", signed(8), 0);
    before.set(samples.data());
    m.output_stream("m_axis", samples.map(|_| before.named("sample")));
    let model = |_: &[Items]| vec![Items::from_samples(0..99)];
    let design = Design::new(m.finish().unwrap()).checked_by(vec![Items::from_samples(1..100)], model);
    assert_has(&failure(&design, Engine::Native), "pass cut-flowing: m_axis beat");
}
