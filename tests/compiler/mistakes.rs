//! The message for each mistake that an author can make, and the line that it blames.

use gatewright::prelude::*;

use crate::support::{circuit, ecp5};

/// The error, with each place in this file replaced by the text of its line, so that edits here move nothing.
fn message_at(mhz: u32, describe: impl FnOnce(&Module)) -> String {
    let m = Module::new("top", ecp5(mhz));
    describe(&m);
    let error = m.finish().unwrap_err();
    assert_eq!(error.place().map(|place| place.file.as_str()), Some(file!()), "{error}");
    let mut text = error.to_string();
    let lines: Vec<&str> = include_str!("mistakes.rs").lines().collect();
    for (index, line) in lines.iter().enumerate().rev() {
        text = text.replace(&format!("{}:{}", file!(), index + 1), &format!("«{}»", line.trim()));
    }
    assert!(!text.contains(".rs"), "a line of the library is blamed: {text}");
    text
}

fn messages(mistakes: &[fn(&Module)]) -> String {
    mistakes.iter().map(|mistake| message_at(100, mistake)).collect::<Vec<_>>().join("\n\n")
}

fn byte<'m>(m: &'m Module, name: &str) -> Signal<'m> {
    m.input(name, unsigned(8))
}

fn samples(m: &Module) -> Stream<'_, Signal<'_>> {
    m.input_stream("s_axis", ("sample", signed(8)))
}

fn inverter() -> Circuit {
    circuit("inverter", ecp5(100), |m| m.output("y", !byte(m, "a")))
}

#[test]
fn widths_and_values() {
    let text = messages(&[
        |m| m.output("y", byte(m, "a") & m.input("b", signed(4))),
        |m| m.wire("sum", unsigned(8)).set(byte(m, "a") + 1),
        |m| m.reg("count", unsigned(4), 16).set(0),
        |m| m.output("y", byte(m, "a").resize(signed(8))),
        |m| m.output("y", byte(m, "a").bits(4..9)),
        |m| m.output("y", byte(m, "a").select(1, 2)),
        |m| m.output("y", byte(m, "a").lookup([1, 2, 3])),
        |m| m.output("y", byte(m, "a") << m.input("by", signed(3))),
        |m| m.output("y", byte(m, "a") << m.input("by", unsigned(32))),
        |m| m.ram("store", unsigned(4), 256).write(0, byte(m, "a")),
        |m| m.state_machine("state", ['a', 'b']).go('c'),
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn drivers() {
    let text = messages(&[
        |m| m.output("y", m.wire("loose", Shape::BIT)),
        |m| m.output("y", m.reg("stuck", Shape::BIT, 0)),
        |m| {
            let wire = m.wire("twice", Shape::BIT);
            wire.set(0);
            wire.set(1);
        },
        |m| {
            let wire = m.wire("partly", Shape::BIT);
            wire.set_when(m.input("now", Shape::BIT), 1);
        },
        |m| {
            let wire = m.wire("strayed", Shape::BIT);
            let cases = m.when(m.input("now", Shape::BIT), || wire.set(1));
            m.pipeline("body", true, byte(m, "a"), |a| {
                cases.otherwise(|| ());
                a
            });
        },
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn combinational_loops() {
    let text = messages(&[
        |m| {
            let total = m.wire("total", unsigned(8));
            let next = total.wrapping_add(1).named("next");
            total.set(next);
        },
        |m| {
            let child = inverter();
            let instance = m.instance("ring", &child);
            instance.connect("a", instance.output("y"));
            m.output("y", instance.output("y"));
        },
        |m| {
            m.pipeline("body", true, byte(m, "a"), |a| {
                let mixed = m.wire("mixed", unsigned(8));
                mixed.set(mixed ^ a);
                *mixed
            });
        },
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn clock_crossings() {
    let text = messages(&[
        |m| {
            let launched = m.input("flag", Shape::BIT).delay(1).named("launched");
            let caught = m.domain("slow", Mhz(25)).run(|| launched.delay(1).named("caught"));
            m.output("y", caught);
        },
        |m| m.output("y", byte(m, "a").synchronize()),
        |m| {
            let input = m.input_stream("s_axis", ("sample", signed(8)));
            let output = m.domain("slow", Mhz(25)).run(|| input.pipeline_steps("body", 2, |x, _| x));
            m.output_stream("m_axis", output);
        },
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn signals_out_of_place() {
    let text = messages(&[
        |m| {
            let other = Module::new("other", ecp5(100));
            m.output("y", byte(m, "a") + byte(&other, "foreign"));
        },
        |m| {
            let other = Module::new("other", ecp5(100));
            m.pipeline("body", true, byte(&other, "foreign"), |a| a);
        },
        |m| {
            let mut leaked = None;
            m.pipeline("body", true, byte(m, "a"), |a| *leaked.insert((a + 1).named("inner")));
            m.output("y", leaked.unwrap());
        },
        |m| {
            let outer = m.wire("outer", unsigned(8));
            m.pipeline("body", true, byte(m, "a"), |a| {
                outer.set(a);
                a
            });
        },
        |m| {
            let ram = m.ram("store", unsigned(8), 256);
            m.pipeline("body", true, byte(m, "a"), |a| ram.read(a));
        },
        |m| m.output("y", m.pipeline("body", true, byte(m, "a"), |a| a.sample(true)).data),
        |m| m.output_stream("m_axis", samples(m).pipeline("body", |x| x + m.input("late", signed(8)))),
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn streams_and_instances() {
    let text = messages(&[
        |m| drop(m.input_stream("s_axis", ("sample", signed(8)))),
        |m| drop(samples(m).pipeline("body", |x| x + 1)),
        |m| {
            let input =
                m.input_stream_with("s_axis", Handshake { ready: false, last: false }, ("x", signed(8)));
            m.output_stream("m_axis", input.pipeline(Pipeline::every(2, "body"), |x| x));
        },
        |m| m.output_stream("m_axis", samples(m).pipeline_steps("body", 0, |x, _| x)),
        |m| m.output("y", m.instance("first", &inverter()).output("y")),
        |m| m.output("y", m.instance("first", &inverter()).connect("b", 0).output("y")),
        |m| m.output("y", m.instance("first", &inverter()).connect("a", 0).output("z")),
        |m| m.output_stream("m_axis", m.instance("first", &inverter()).process(samples(m))),
        |m| m.domain("fast", Mhz(200)).run(|| m.output("y", m.instance("first", &inverter()).output("y"))),
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn port_names() {
    let text = messages(&[
        |m| m.output("edge", 1),
        |m| m.output("two words", 1),
        |m| m.output("", 1),
        |m| m.output("clk", 1),
        |m| m.output("top", 1),
        |m| m.output("eval", 1),
        |m| m.output("a", byte(m, "a")),
        |m| {
            m.output("s_axis_tlast", 0);
            drop(m.input_stream_with("s_axis", Handshake { ready: true, last: true }, ("x", signed(8))));
        },
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn a_loop_that_cannot_meet_its_clock() {
    let text = message_at(200, |m| {
        let output = samples(m).pipeline("filter", |x| {
            let state = m.reg("state", signed(16), 0);
            let fed_back = ((state * state) >> 15u32).named("fed_back");
            state.set((fed_back + x).wrap(signed(16)));
            *state
        });
        m.output_stream("m_axis", output);
    });
    // The steps of the loop and the clock that works both follow the delay table.
    let (steps, rest): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| line.starts_with("  -> "));
    assert!(steps.iter().any(|step| step.contains("let fed_back")), "{text}");
    assert!(steps.iter().any(|step| step.contains("let state")), "{text}");
    let (cause, help) = (rest[..rest.len() - 1].join("\n"), rest[rest.len() - 1]);
    let text = format!(
        "{cause}\n{}",
        help.split(char::is_numeric).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("N")
    );
    insta::assert_snapshot!(text);
}
