//! Instances, state machines, memories and clock domains in cycle-exact code.

use std::collections::VecDeque;

use fastrand::Rng;
use gatewright::cores::fir::Fir;
use gatewright::prelude::*;

use crate::support::{Case, Trace, circuit, ecp5, generic};

fn numbers<const N: usize>(values: [i64; N]) -> [BigInt; N] {
    values.map(BigInt::from)
}

fn adder(step: u32) -> Circuit {
    circuit("adder", generic(100), |m| m.output("y", m.input("a", unsigned(8)).wrapping_add(step).delay(1)))
}

fn chain(name: &str, links: &[Circuit]) -> Circuit {
    circuit(name, generic(100), |m| {
        let pass = |x, link| m.instance("link", link).connect("a", x).output("y");
        m.output("y", links.iter().fold(m.input("a", unsigned(8)), pass));
    })
}

fn nested_instances() -> Trace {
    let pair = || chain("pair", &[adder(1), adder(2)]);
    let top = chain("nested", &[pair(), adder(1), pair()]);
    let files: Vec<String> = top.verilog().into_iter().map(|file| file.name).collect();
    assert_eq!(files, ["nested.v", "nested__adder.v", "nested__adder_2.v", "nested__pair.v"]);
    let (mut trace, mut registers) = (Trace::new(top), [0; 5]);
    for a in (0..256).step_by(7) {
        trace.cycle(&numbers([a]), &numbers([registers[4]]));
        let before = [a, registers[0], registers[1], registers[2], registers[3]];
        registers = std::array::from_fn(|link| (before[link] + [1, 2, 1, 1, 2][link]) % 256);
    }
    trace
}

/// An instance whose outputs come back to its inputs, through logic and through a register, with no loop of logic.
fn feedback_between_ports() -> Trace {
    let parts = circuit("parts", generic(100), |m| {
        let [a, b, c] = ["a", "b", "c"].map(|name| m.input(name, unsigned(8)));
        m.output("inverse", !a);
        m.output("sum", a.wrapping_add(b));
        m.output("held", c.delay(1));
        m.output("entry", m.input("index", unsigned(2)).lookup([5, 9, 2, 7]));
    });
    let mut trace = Trace::new(circuit("feedback", generic(100), |m| {
        let inner = m.instance("inner", &parts);
        inner.connect("a", inner.output("held") ^ m.input("x", unsigned(8))).connect("index", 1);
        inner.connect("b", inner.output("inverse") >> 1).connect("c", inner.output("sum"));
        m.output("y", inner.output("sum") + inner.output("entry"));
    }));
    let mut held = 0;
    for x in (0..256).step_by(5) {
        let a = held ^ x;
        held = (a + (255 - a) / 2) % 256;
        trace.cycle(&numbers([x]), &numbers([held + 9]));
    }
    trace
}

/// Finds the bits 1, 0, 1.
fn state_machine() -> Trace {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Seen {
        Nothing,
        One,
        OneZero,
    }
    let mut trace = Trace::new(circuit("detector", generic(100), |m| {
        let (bit, found) = (m.input("serial", Shape::BIT), m.wire("found", Shape::BIT));
        let seen = m.state_machine("seen", [Seen::Nothing, Seen::One, Seen::OneZero]);
        seen.each(|state| {
            found.set(bit & (state == Seen::OneZero));
            seen.go(if state == Seen::One { Seen::OneZero } else { Seen::Nothing });
            seen.go_when(bit, Seen::One);
        });
        m.output("found", found);
    }));
    let (mut random, mut bits) = (Rng::with_seed(1), Vec::new());
    for _ in 0..100 {
        bits.push(random.i64(0..2));
        trace.cycle(&numbers([bits[bits.len() - 1]]), &numbers([bits.ends_with(&[1, 0, 1]).into()]));
    }
    trace
}

/// Reads of no cycles and of one, which give the old word, and ROMs that are short of a power of two.
fn plain_memories() -> Trace {
    const WORDS: [i64; 5] = [-3, 100, 7, -128, 1];
    let mut trace = Trace::new(circuit("memories", ecp5(100), |m| {
        let [at, data] = ["at", "data"].map(|name| m.input(name, unsigned(3)));
        let (enable, ram, rom) =
            (m.input("enable", Shape::BIT), m.ram("store", unsigned(3), 8), m.rom("fixed", WORDS));
        ram.write(at, data);
        m.output("ram_now", ram.read(at));
        m.output("rom_now", rom.read(at));
        m.output("ram_later", ram.read_after(1, at, enable));
        m.output("rom_later", rom.read_after(1, at, enable));
        m.output("only_word", m.rom("single", [6]).read_after(1, 0, enable));
    }));
    let (mut random, mut stored, mut held) = (Rng::with_seed(1), [0; 8], [0, WORDS[0]]);
    trace.unchecked_cycle(&numbers([0, 0, 1]));
    for cycle in 0..100 {
        let (at, data, enable) = (random.usize(..8), random.i64(0..8), random.bool());
        let now = [stored[at], WORDS.get(at).copied().unwrap_or(0)];
        let (inputs, outputs) =
            (numbers([at as i64, data, enable.into()]), numbers([now[0], now[1], held[0], held[1], 6]));
        if cycle % 10 == 9 {
            trace.reset_cycle(&inputs, &outputs);
        } else {
            trace.cycle(&inputs, &outputs);
            stored[at] = data;
        }
        held = if enable { now } else { held };
    }
    trace
}

/// A clock a third as fast fills a RAM, and says so through a synchroniser. The main clock then reads it.
fn two_clocks(name: &str, platform: Platform) -> Trace {
    let inner = circuit("crossing", platform, |m| {
        let ram = m.ram("store", unsigned(8), 16);
        let full = m.domain("slow", Mhz(40)).run(|| {
            let count = m.reg("count", unsigned(5), 0);
            m.when(!count.top_bit(), || {
                ram.write(count.bits(..4), (count * 11 + 3).wrap(unsigned(8)));
                count.set(count.wrapping_add(1));
            });
            count.top_bit()
        });
        let word = ram.read_after(2, m.input("at", unsigned(4)), true);
        m.output("word", full.synchronize().select(word, 0));
    });
    let mut trace = Trace::new(circuit(name, platform, |m| {
        m.domain("slow", Mhz(40));
        m.output(
            "word",
            m.instance("inner", &inner).connect("at", m.input("at", unsigned(4))).output("word"),
        );
    }));
    let (mut random, mut asked) = (Rng::with_seed(1), VecDeque::from([0, 0]));
    for cycle in 0..100 {
        asked.push_back(random.i64(0..15));
        let word = asked.pop_front().unwrap() * 11 + 3;
        trace.cycle(&numbers([asked[1]]), &numbers([if cycle >= 16 * 3 + 2 { word } else { 0 }]));
    }
    trace
}

#[test]
fn cycle_exact_designs_run_in_one_simulation() {
    Trace::assert_all_replay(&[
        nested_instances(),
        feedback_between_ports(),
        state_machine(),
        plain_memories(),
        two_clocks("block_crossing", ecp5(120)),
        two_clocks("plain_crossing", generic(120)),
    ]);
}

#[test]
fn a_faster_clock_keeps_its_own_pace() {
    let mut simulator = circuit("paces", generic(100), |m| {
        m.domain("fast", Mhz(250)).run(|| {
            let count = m.reg("count", unsigned(8), 0);
            count.set(count.wrapping_add(1));
            m.output("count", count);
        });
    })
    .simulator();
    for _ in 0..2 {
        (0..10).for_each(|_| simulator.step());
        assert_eq!(simulator.get("count").unwrap(), 25.into());
        simulator.reset();
    }
}

#[test]
fn streams_and_frames_pass_through_instances() {
    let framed = Handshake { ready: true, last: true };
    let filter = |taps: [i64; 2], bits| {
        circuit("filter", ecp5(200), |m| {
            let mut fir = Fir::new(taps);
            fir.input_bits = bits;
            m.output_stream(
                "m_axis",
                fir.filter(m.input_stream_with("s_axis", framed, ("sample", signed(bits)))),
            );
        })
    };
    let (sums, differences) = (filter([1, 1], 8), filter([1, -1], 9));
    let circuit = circuit("cascade", ecp5(200), |m| {
        let summed =
            m.instance("first", &sums).process(m.input_stream_with("s_axis", framed, ("sample", signed(8))));
        m.output_stream("m_axis", m.instance("second", &differences).process(summed));
    });
    let sample = |n: i32| if n < 0 { 0 } else { n * 37 % 256 - 128 };
    let (mut input, mut expected) = (Items::new(1), Items::new(1));
    for n in 0..200 {
        input.push([sample(n)], n % 7 == 6);
        expected.push([sample(n) - sample(n - 2)], n % 7 == 6);
    }
    Case { circuit, input, expected }.assert_runs(1);
}
