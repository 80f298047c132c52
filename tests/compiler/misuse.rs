//! Misuse gives an error at the author's line, or a circuit that works. It never panics, hangs or eats memory.

use gatewright::num::index_bits;
use gatewright::prelude::*;

use crate::support::{assert_lint_is_clean, circuit, ecp5, generic};

fn byte(m: &Module) -> Signal<'_> {
    m.input("a", signed(8))
}

fn samples(m: &Module) -> Stream<'_, Signal<'_>> {
    m.input_stream("s_axis", ("sample", signed(8)))
}

#[track_caller]
fn assert_refused(cause: &str, describe: impl FnOnce(&Module)) {
    let m = Module::new("top", ecp5(100));
    describe(&m);
    let error = m.finish().unwrap_err();
    assert!(error.message().contains(cause), "{error}");
    assert_eq!(error.place().unwrap().file, file!(), "{error}");
}

#[test]
fn empty_things_are_refused() {
    assert_refused("no bits", |m| m.output("y", m.input("a", unsigned(0))));
    assert_refused("no bits", |m| m.output("y", m.concat([])));
    assert_refused("no bits", |m| m.output("y", byte(m).bits(..0).top_bit()));
    assert_refused("no bits", |m| m.output_stream("m_axis", m.input_stream("s_axis", ("x", signed(0)))));
    assert_refused("no bits", |m| {
        m.output_stream("m_axis", samples(m).pipeline("body", |_| Vec::<Signal>::new()))
    });
    assert_refused("from 1 to", |m| m.output("y", byte(m).choose([0; 0])));
    assert_refused("from 1 to", |m| m.output("y", byte(m).lookup([0; 0])));
    assert_refused("from 1 to", |m| m.output("y", m.state_machine("state", [0; 0]).is(0)));
    assert_refused("0 words", |m| m.output("y", m.ram("store", signed(8), 0).read(0)));
    assert_refused("0 words", |m| m.output("y", m.rom("store", [0; 0]).read_after(1, 0, true)));
    assert_refused("of 0 bits", |m| m.output("y", m.ram("store", signed(0), 4).read(0)));
    assert_refused("not 0", |m| {
        m.output_stream("m_axis", samples(m).pipeline(Pipeline::every(0, "body"), |x| x))
    });
}

#[test]
fn huge_things_are_refused() {
    let huge = signed(u32::MAX);
    assert_refused("wider", |m| m.output("y", m.input("a", huge)));
    assert_refused("wider", |m| m.reg("state", huge, -1).set(0));
    assert_refused("wider", |m| m.output("y", byte(m).saturate(huge).wrap(huge).resize(huge)));
    assert_refused("wider", |m| m.output("y", byte(m).repeat(u32::MAX)));
    assert_refused("wider", |m| m.output("y", byte(m) << u64::MAX));
    assert_refused("wider", |m| m.output("y", (0..60).fold(byte(m), |x, _| x * x + 3)));
    assert_refused("wider", |m| m.output("y", m.concat(std::iter::repeat(byte(m)))));
    assert_refused("wider", |m| {
        m.output("y", (byte(m).with_point(i32::MIN) + m.constant(1).with_point(i32::MAX)).raw())
    });
    assert_refused("wider", |m| m.output_stream("m_axis", m.input_stream("s_axis", [("x", huge); 3])));
    assert_refused("from 1 to", |m| m.output("y", byte(m).lookup(0u64..)));
    assert_refused("from 1 to", |m| m.output("y", byte(m).choose(std::iter::repeat(m.constant(0)))));
    assert_refused("from 1 to", |m| m.state_machine("state", 0u64..).each(|_| ()));
    assert_refused("from 1 to", |m| {
        m.output_stream("m_axis", samples(m).pipeline_steps("body", u32::MAX, |x, _| x))
    });
    assert_refused("limits", |m| m.output("y", byte(m).delay(u32::MAX)));
    assert_refused("words", |m| m.output("y", m.ram("store", signed(8), usize::MAX).read(0)));
    assert_refused("limit", |m| m.output("y", m.ram("store", signed(60_000), 1 << 20).read(0)));
}

#[test]
fn clocks_that_are_no_frequency_are_refused() {
    for mhz in [0.0, -1.0, 1e-300, f64::NAN, f64::INFINITY, 1e300] {
        let m = Module::new("top", Platform::new(Target::ECP5_85K, Mhz(mhz)));
        m.output_stream("m_axis", samples(&m).pipeline("body", |x| x * x));
        assert!(m.finish().unwrap_err().message().contains("MHz"));
    }
}

#[test]
fn nesting_is_refused_where_it_has_no_meaning_or_no_end() {
    assert_refused("inside a pipeline", |m| {
        m.pipeline("outer", true, byte(m), |x| m.stream(x, true).0.pipeline("inner", |x| x).consume(true).0);
    });
    let wrap = |child: &Circuit, copies: usize| {
        let m = Module::new("level", generic(100));
        let pass = |x, _| m.instance("child", child).connect("a", x).output("y");
        m.output("y", (0..copies).fold(byte(&m), pass));
        m.finish()
    };
    let leaf = circuit("leaf", generic(100), |m| m.output("y", byte(m).delay(10_000)));
    assert!(wrap(&leaf, 1000).unwrap_err().message().contains("operations in all"));
    let leaf = circuit("leaf", generic(100), |m| m.output("y", !byte(m)));
    assert!((0..100_000).try_fold(leaf, |child, _| wrap(&child, 1)).unwrap_err().message().contains("deep"));
}

/// Signals of no bits are zero, wherever they are used.
fn uses_of_nothing<'m>(m: &'m Module, x: Signal<'m>) -> Signal<'m> {
    let none = x.bits(3..3).named("none");
    let (wire, register) = (m.wire("empty", signed(0)), m.reg("idle", unsigned(0), 0));
    wire.set(none);
    register.set(*wire);
    let arithmetic = [-none, none * x, none.abs(), none << x.bits(..2), none >> x.bits(..2), none.max(0)];
    let logic = [!none, none ^ 0, none.any(), none.parity(), none.as_signed(), none.repeat(9), x.repeat(0)];
    let narrowed = [x.wrap(signed(0)), x.saturate(unsigned(0)), x.round(u32::MAX, Rounding::NearestEven)];
    let others =
        [*wire, *register, none.delay(2), none.lookup([0]), x.top_bit().select(none, none), m.sum([0; 0])];
    m.sum([&arithmetic[..], &logic, &narrowed, &others].concat()) + (none.choose([x]) << none)
}

#[test]
fn signals_of_no_bits_are_zero() {
    let circuit = circuit("nothing", ecp5(300), |m| {
        let input = samples(m).map(|x| (uses_of_nothing(m, x), x.bits(..0)));
        m.output_stream(
            "m_axis",
            input.pipeline("body", |(x, none)| (uses_of_nothing(m, x), none)).map(|(x, none)| x + none),
        );
    });
    assert_lint_is_clean(&circuit);
    let items = [Items::from_samples(-128..128)];
    assert_eq!(circuit.simulator().run(&items, Traffic::random(1)).unwrap().outputs, items);
}

#[test]
fn long_chains_do_not_overflow_the_stack() {
    const LINKS: u32 = 30_000;
    let circuit = circuit("chains", generic(1), |m| {
        let x = m.input("x", unsigned(16));
        let (last, mut wire) = (m.reg("last", unsigned(16), 0), m.wire("link", unsigned(16)));
        m.output("wired", wire);
        for link in 0..LINKS {
            last.set_when(x.eq(link), LINKS - link);
            let earlier = m.wire("link", unsigned(16));
            wire.set(earlier.wrapping_add(1));
            wire = earlier;
        }
        wire.set(x);
        m.output("last", last);
        m.output("piped", m.pipeline("body", true, x, |x| (0..LINKS).fold(x, |sum, _| sum + x)).data);
    });
    assert!(circuit.verilog()[0].text.lines().all(|line| line.len() < 200));
    let mut simulator = circuit.simulator();
    simulator.set("x", 7).unwrap();
    simulator.step();
    assert_eq!(simulator.get("wired").unwrap(), (LINKS + 7).into());
    assert_eq!(simulator.get("last").unwrap(), (LINKS - 7).into());
}

#[test]
fn a_constant_from_another_module_is_only_a_constant() {
    let (m, other) = (Module::new("top", generic(100)), Module::new("other", generic(100)));
    let x = byte(&m);
    // One of these has the same number in its module as `x` has in this one.
    for _ in 0..8 {
        assert_eq!((x * other.constant(-3)).range(), gatewright::num::Range::new(-381, 384));
    }
}

#[test]
fn traffic_that_would_never_end_is_refused() {
    let circuit = circuit("top", generic(100), |m| m.output_stream("m_axis", samples(m)));
    for (gaps, stalls) in [(1.0, 0.0), (0.0, 1.0), (f64::NAN, 0.0)] {
        let traffic = Traffic { gaps, stalls, ..Traffic::FULL_RATE };
        assert!(circuit.simulator().run(&[Items::from_samples([1])], traffic).is_err());
    }
}

#[test]
fn host_numbers_take_extreme_arguments() {
    assert_eq!(index_bits(usize::MAX), usize::BITS);
    assert_eq!(Rounding::Ceiling.shift_right(&5.into(), u32::MAX), 1.into());
    assert!(FixedValue::from_f64(1.0, FixedFormat::signed(8, i32::MAX)).is_err());
    assert_eq!(FixedValue::from_f64(1.0, FixedFormat::signed(8, i32::MIN)).unwrap().raw(), &BigInt::ZERO);
    for point in [i32::MIN, i32::MAX] {
        let value = FixedValue::from_raw(-1, FixedFormat::signed(8, point)).unwrap();
        assert!(value.to_fixed::<fixed::types::I8F8>().is_err());
    }
}
