//! `Stream::recirculate` by itself.

use gatewright::design::Engine;
use gatewright::hdl::Pass;
use gatewright::prelude::*;

use crate::support::*;

/// An item makes `passes + 1` passes, or else `most`, and adds up `step` in each. `rounds` of logic lengthen the ring.
fn counter(mhz: u32, most: u32, rounds: u32, passes: &[u32]) -> Design {
    let m = Module::new("counter", ecp5(mhz));
    let fields = [("passes", unsigned(8)), ("step", unsigned(8)), ("label", unsigned(12))];
    let items = m.input_stream_with("s_axis", Handshake { ready: true, last: true }, fields);
    let items =
        items.map(|[passes, step, label]| ([passes, m.constant(0).resize(unsigned(16))], step, label));
    let results = items.recirculate("count", most, |[left, total], step| {
        let (total, done) = (total.wrapping_add(step), left.eq(0));
        let total = (0..rounds).fold(total, |total, _| total.wrapping_add(total >> 3) ^ 5);
        Pass { next: [left.wrapping_sub(1), total], result: [total, done], done }
    });
    m.output_stream("m_axis", results);

    let mut stimulus = Items::new(3);
    (0..)
        .zip(passes)
        .for_each(|(label, &passes)| stimulus.push([passes, label * 7 % 256, label], label % 5 == 0));
    let model = move |inputs: &[Items]| {
        let mut outputs = Items::new(3);
        for (fields, last) in inputs[0].iter() {
            let [passes, step, label] = [0, 1, 2].map(|index| u16::try_from(&fields[index]).unwrap());
            let pass =
                |total: u16, _| (0..rounds).fold(total.wrapping_add(step), |t, _| t.wrapping_add(t >> 3) ^ 5);
            let total = (0..most.min(u32::from(passes) + 1)).fold(0, pass);
            outputs.push([total, u16::from(u32::from(passes) < most), label], last);
        }
        vec![outputs]
    };
    Design::new(m.finish().unwrap()).checked_by(vec![stimulus], model)
}

fn seeded(count: usize, below: u32) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(|_| random.u32(..below)).collect()
}

#[test]
fn order_survives_stragglers_stalls_and_resets() {
    let mut passes = seeded(1200, 3);
    passes.iter_mut().step_by(300).for_each(|passes| *passes = 255);
    for (mhz, most, rounds) in [(50, 40, 0), (250, 1, 0), (250, 2, 3), (200, 30, 50)] {
        simulate(&counter(mhz, most, rounds, &passes), Engine::Native);
    }
}

#[test]
fn the_verilog_has_no_unknown_bits() {
    let design = counter(200, 5, 20, &seeded(300, 7));
    assert_lint_is_clean(design.circuit());
    simulate(&design, Engine::Icarus);
}

#[test]
fn cycles_are_about_the_sum_of_the_passes() {
    for passes in [vec![0; 3000], seeded(3000, 6), vec![7; 3000]] {
        for rounds in [0, 20] {
            let design = counter(200, 8, rounds, &passes);
            let run = design.circuit().simulator().run(design.stimulus(), Traffic::FULL_RATE).unwrap();
            let cycles = 3000.0 / run.beats_per_clock.unwrap();
            let ratio = cycles / f64::from(passes.iter().sum::<u32>() + 3000);
            assert!((0.97..1.03).contains(&ratio), "{ratio} with {rounds} rounds");
        }
    }
}

#[test]
fn the_control_logic_keeps_up_with_the_clock() {
    for (mhz, rounds) in [(200, 0), (200, 150), (220, 0), (220, 150)] {
        let estimate = counter(mhz, 100, rounds, &[0]).circuit().estimate();
        assert!(estimate.mhz >= f64::from(mhz), "{estimate:?} with {rounds} rounds at {mhz} MHz");
    }
}
