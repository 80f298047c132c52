//! Operators whose Verilog is easily misread: grouping, mixed signs, and arithmetic shifts.

use fastrand::Rng;
use gatewright::prelude::*;

use crate::support::integers::{every_value, low_bits, random_value, wrap};
use crate::support::{Scratch, Trace, circuit, generic, verilog_text};

/// An operator on signals, and what it means on integers.
type Operator = (for<'m> fn(Signal<'m>, Signal<'m>) -> Signal<'m>, fn(i64, i64) -> i64);

const OPERATORS: &[Operator] = &[
    (|a, b| a + b, |a, b| a + b),
    (|a, b| a - b, |a, b| a - b),
    (|a, b| a * b, |a, b| a * b),
    (|a, b| a & b, |a, b| a & b),
    (|a, b| a | b, |a, b| a | b),
    (|a, b| a ^ b, |a, b| a ^ b),
    (|a, b| a << b, |a, b| a << b),
    (|a, b| a >> b, |a, b| a >> b),
    (|a, b| a.as_signed() >> b, |a, b| signed_word(a) >> b),
    (|a, b| a.eq(b), |a, b| (a == b).into()),
    (|a, b| a.ne(b), |a, b| (a != b).into()),
    (|a, b| a.lt(b), |a, b| (a < b).into()),
    (|a, b| a.as_signed().ge(b.as_signed()), |a, b| (signed_word(a) >= signed_word(b)).into()),
    (|a, b| a.any().select(b, !b), |a, b| if a != 0 { b } else { !b }),
    (|a, b| b.parity().select(a, 1), |a, b| if b.count_ones() % 2 == 1 { a } else { 1 }),
    (|a, _| !a, |a, _| !a),
    (|a, _| -a, |a, _| -a),
    (|a, _| a.any(), |a, _| (a != 0).into()),
    (|a, _| a.parity(), |a, _| (a.count_ones() % 2).into()),
];

fn signed_word(word: i64) -> i64 {
    (word ^ 8) - 8
}

/// Each operator inside each other one, on each side. At one bit, comparisons nest with no extension between.
fn nested_pairs(name: &str, bits: u32) -> Trace {
    let word = unsigned(bits);
    // Those that read a sign are written for four bits.
    let applies = |&(index, _): &(usize, &Operator)| bits == 4 || ![8, 12].contains(&index);
    let operators: Vec<&Operator> =
        OPERATORS.iter().enumerate().filter(applies).map(|(_, operator)| operator).collect();
    let pairs = || operators.iter().flat_map(|outer| operators.iter().map(move |inner| (outer, inner)));
    let mut trace = Trace::new(circuit(name, generic(50), |m| {
        for (number, (outer, inner)) in pairs().enumerate() {
            // Inputs of its own keep each inner result from being shared, which would give it a net.
            let inputs = m.input(&format!("x{number}"), unsigned(3 * bits));
            let [a, b, c] = [0, 1, 2].map(|place| inputs.bits(place * bits..(place + 1) * bits));
            m.output(&format!("left{number}"), outer.0(inner.0(a, b).wrap(word), c).wrap(word));
            m.output(&format!("right{number}"), outer.0(a, inner.0(c, a).wrap(word)).wrap(word));
        }
    }));
    let (mut random, mask) = (Rng::with_seed(1), (1 << bits) - 1);
    for row in 0..if bits == 1 { 8 } else { 80 } {
        let packed: i64 = if bits == 1 { row } else { random.i64(0..1 << (3 * bits)) };
        let [a, b, c] = [0, 1, 2].map(|place| packed >> (place * bits) & mask);
        let both = pairs()
            .flat_map(|(outer, inner)| [outer.1(inner.1(a, b) & mask, c), outer.1(a, inner.1(c, a) & mask)]);
        let outputs: Vec<BigInt> = both.map(|value| (value & mask).into()).collect();
        trace.cycle(&vec![packed.into(); outputs.len() / 2], &outputs);
    }
    trace
}

/// Every comparison of every two shapes of 1 to 4 bits, on every two values.
fn comparisons() -> Trace {
    let shapes = || (1..=4).flat_map(|bits| [signed(bits), unsigned(bits)]);
    let pairs = || shapes().flat_map(|left| shapes().map(move |right| (left, right)));
    let mut trace = Trace::new(circuit("comparisons", generic(50), |m| {
        let (x, y) = (m.input("x", unsigned(4)), m.input("y", unsigned(4)));
        for (number, (left, right)) in pairs().enumerate() {
            let (a, b) = (x.wrap(left), y.wrap(right));
            m.output(
                &format!("verdicts{number}"),
                m.concat([a.eq(b), a.ne(b), a.lt(b), a.le(b), a.gt(b), a.ge(b)]),
            );
        }
    }));
    for (x, y) in every_value(unsigned(4)).flat_map(|x| every_value(unsigned(4)).map(move |y| (x.clone(), y)))
    {
        let verdicts = |(left, right)| {
            let (a, b) = (wrap(&x, left), wrap(&y, right));
            [a == b, a != b, a < b, a <= b, a > b, a >= b]
                .iter()
                .rfold(BigInt::ZERO, |high, &bit| 2 * high + u8::from(bit))
        };
        trace.cycle(&[x.clone(), y.clone()], &pairs().map(verdicts).collect::<Vec<_>>());
    }
    trace
}

/// Negative values, shifted past their width, beside an unsigned operand.
fn arithmetic_shifts() -> Trace {
    let mut trace = Trace::new(circuit("shifts", generic(50), |m| {
        let (by, mask) = (m.input("by", unsigned(4)), m.input("mask", unsigned(6)));
        let [a, b, c] = ["a", "b", "c"].map(|name| m.input(name, signed(6)));
        m.output("in_mux", mask.bit(0).select((a >> by).as_unsigned(), mask));
        m.output("in_xor", (b >> by) ^ mask);
        m.output("in_sum", (c >> by) + mask);
    }));
    let mut random = Rng::with_seed(1);
    for (value, by) in every_value(signed(6)).flat_map(|value| (0..16u32).map(move |by| (value.clone(), by)))
    {
        let (mask, shifted) = (random_value(&mut random, unsigned(6)), &value >> by);
        let bits = low_bits(&shifted, 6);
        let outputs = [if mask.bit(0) { bits.clone() } else { mask.clone() }, bits ^ &mask, shifted + &mask];
        trace.cycle(&[by.into(), mask, value.clone(), value.clone(), value], &outputs);
    }
    trace
}

/// A signed product that is wider than Verilator's limit for one.
fn wide_product() -> Trace {
    let shape = signed(2100);
    let mut trace =
        Trace::new(circuit("wide", generic(1), |m| m.output("p", m.input("a", shape) * m.input("b", shape))));
    let mut random = Rng::with_seed(1);
    for _ in 0..20 {
        let [a, b] = [(); 2].map(|()| random_value(&mut random, shape));
        trace.cycle(&[a.clone(), b.clone()], &[a * b]);
    }
    trace
}

#[test]
fn every_simulator_reads_operators_alike() {
    let (words, bits) = (nested_pairs("nested_words", 4), nested_pairs("nested_bits", 1));
    Trace::assert_all_replay(&[words, bits, comparisons(), arithmetic_shifts(), wide_product()]);
}

#[test]
fn a_shift_that_loses_its_sign_fails_the_replay() {
    let (trace, folder) = (arithmetic_shifts(), Scratch::new());
    let path = folder.path().join("shifts.v");
    std::fs::write(&path, verilog_text(trace.circuit()).replace(">>>", ">>")).unwrap();
    assert!(Trace::replay(&[trace], &[path], "icarus").unwrap_err().contains("WRONG shifts.in_mux"));
}
