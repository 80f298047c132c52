//! The Verilog of small designs, as a reviewer would see it. The pipelines' stages follow the delay table.

use gatewright::cores::fir::Fir;
use gatewright::prelude::*;

use crate::support::{assert_lint_is_clean, circuit, ecp5, generic, verilog_text};

fn linted_text(circuit: &Circuit) -> String {
    assert_lint_is_clean(circuit);
    verilog_text(circuit)
}

#[test]
fn state_machine_with_a_counter() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum State {
        Idle,
        Shifting,
        Stopping,
    }
    let text = linted_text(&circuit("serial", generic(100), |m| {
        m.describe("Sends a byte, lowest bit first.");
        let (start, data) = (m.input("start", Shape::BIT), m.input("data", unsigned(8)));
        let state = m.state_machine("state", [State::Idle, State::Shifting, State::Stopping]);
        let (count, rest) = (m.reg("count", unsigned(3), 0), m.reg("rest", unsigned(8), 0));
        state.each(|now| match now {
            State::Idle => {
                rest.set(data);
                state.go_when(start, State::Shifting);
            }
            State::Shifting => {
                rest.set(rest >> 1);
                count.set(count.wrapping_add(1));
                state.go_when(count.eq(7), State::Stopping);
            }
            State::Stopping => state.go(State::Idle),
        });
        m.output("line", state.is(State::Shifting).select(rest.bit(0), 1));
        m.output("busy", !state.is(State::Idle));
    }));
    insta::assert_snapshot!(text);
}

#[test]
fn small_pipeline() {
    let text = linted_text(&circuit("power", generic(200), |m| {
        let samples = m.input_stream("s_axis", [("i", signed(12)), ("q", signed(12))]);
        let smoothed = samples.pipeline("meter", |[i, q]| {
            let power = (i * i + q * q).named("power");
            (power + power.delay(1)).named("smooth")
        });
        m.output_stream("m_axis", smoothed);
    }));
    insta::assert_snapshot!(text);
}

#[test]
fn tiny_fir() {
    let text = linted_text(&circuit("tiny", ecp5(200), |m| {
        let samples =
            m.input_stream_with("s_axis", Handshake { ready: false, last: false }, ("sample", signed(16)));
        m.output_stream("m_axis", Fir::new([-3, 1365, 8, 1365, -3]).filter(samples));
    }));
    insta::assert_snapshot!(text);
}

#[test]
fn histogram() {
    let text = linted_text(&circuit("histogram", generic(150), |m| {
        let counted =
            m.pipeline("counter", m.input("valid", Shape::BIT), m.input("bin", unsigned(8)), |bin| {
                let counts = m.ram("counts", unsigned(12), 256);
                let count = counts.read(bin).wrapping_add(1).named("count");
                counts.write(bin, count);
                count
            });
        m.output("count", counted.data);
        m.output("count_valid", counted.valid);
    }));
    insta::assert_snapshot!(text);
}
