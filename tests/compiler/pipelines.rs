//! What the pipeliner must manage: back-pressure, loops, memories, long delays, and few registers.

use fastrand::Rng;
use gatewright::prelude::*;

use crate::support::integers::{random_value, wrap};
use crate::support::{
    Case, assert_testbench_passes, at_a_clock_that_works, circuit, ecp5, generic, side_by_side, verilog_text,
};

fn pipeline(
    platform: Platform,
    shape: Shape,
    body: impl Fn(Signal) -> Signal,
) -> gatewright::Result<Circuit> {
    let m = Module::new("top", platform);
    m.output_stream("m_axis", m.input_stream("s_axis", ("x", shape)).pipeline("body", body));
    m.finish()
}

/// Random samples, and what `next` makes of the samples so far and the results so far.
fn case(circuit: Circuit, count: usize, next: impl Fn(&[BigInt], &[BigInt]) -> BigInt) -> Case {
    let (shape, mut random) = (circuit.streams()[0].fields[0].shape(), Rng::with_seed(1));
    let (mut samples, mut results) = (Vec::new(), Vec::new());
    for _ in 0..count {
        samples.push(random_value(&mut random, shape));
        results.push(next(&samples, &results));
    }
    Case { circuit, input: Items::from_samples(samples), expected: Items::from_samples(results) }
}

/// The value that is `count` before the last, or zero.
fn back(values: &[BigInt], count: usize) -> BigInt {
    values.iter().rev().nth(count).cloned().unwrap_or_default()
}

fn assert_rate(case: &Case, interval: u32) {
    let run = case.circuit.simulator().run(std::slice::from_ref(&case.input), Traffic::FULL_RATE).unwrap();
    assert_eq!(run.beats_per_clock, Some(1.0 / f64::from(interval)), "at latency {:?}", run.latency);
}

/// A chain of rotations and sums, each of which needs the whole of the one before.
fn deep_chain(links: u32, interval: u32) -> Case {
    let circuit = circuit("deep", ecp5(260), |m| {
        let input = m.input_stream("s_axis", ("x", unsigned(8)));
        let output = input.pipeline(Pipeline::every(interval, "body"), |x| {
            (0..links).fold(x, |x, _| m.concat([x.top_bit(), x.bits(..7)]).wrapping_add(x ^ 0x5b))
        });
        m.output_stream("m_axis", output);
    });
    case(circuit, 3 * links as usize + 40, |samples, _| {
        let first = u8::try_from(back(samples, 0)).unwrap();
        (0..links).fold(first, |x, _| x.rotate_left(1).wrapping_add(x ^ 0x5b)).into()
    })
}

#[test]
fn every_latency_runs_at_full_rate_and_survives_a_full_fifo() {
    let mut latencies = Vec::new();
    for links in 0..400 {
        let case = deep_chain(links, 1);
        let latency = case.circuit.latency().unwrap();
        if latencies.contains(&latency) {
            continue;
        }
        latencies.push(latency);
        assert_rate(&case, 1);
        let mostly_stalled = Traffic { stalls: 0.8, ..Traffic::FULL_RATE };
        let run = case.circuit.simulator().run(std::slice::from_ref(&case.input), mostly_stalled).unwrap();
        assert_eq!(run.outputs, [case.expected]);
        assert_eq!(case.circuit.estimate().area.block_rams > 0, latency > 64, "at latency {latency}");
        if latency > 72 {
            break;
        }
    }
    for step in [8, 16, 32, 64] {
        assert!(latencies.iter().any(|latency| latency.abs_diff(step) <= 1), "{latencies:?}");
    }
    for (links, interval) in (0..24).flat_map(|links| [(links, 2), (links, 3)]) {
        assert_rate(&deep_chain(links, interval), interval);
    }
}

fn long_delay(items: u32, block_rams: u32) -> Case {
    let circuit = pipeline(ecp5(100), signed(16), |x| x + x.delay(items)).unwrap();
    let area = circuit.estimate().area;
    assert!(area.block_rams == block_rams && area.flip_flops < 200, "{items} items take {area:?}");
    case(circuit, 2 * items as usize + 20, |samples, _| back(samples, 0) + back(samples, items as usize))
}

#[test]
fn long_delays_go_into_ram_and_read_zero_after_a_reset() {
    for (items, block_rams) in
        [(16, 0), (17, 0), (18, 0), (19, 0), (33, 0), (127, 1), (130, 1), (131, 1), (132, 1), (1000, 1)]
    {
        long_delay(items, block_rams).assert_runs(items.into());
    }
}

fn wide_accumulator() -> Case {
    let shape = signed(256);
    let circuit = pipeline(ecp5(180), shape, |x| {
        let total = x.module().reg("total", shape, -7);
        total.set(total.wrapping_add(x));
        total.wrapping_add(x)
    });
    case(circuit.unwrap(), 100, |samples, _| wrap(&(samples.iter().sum::<BigInt>() - 7), shape))
}

/// `y[n] = x[n] + y[n - items]^2 / 2^12`, whose loop has a multiplier's registers in it.
fn recursion(platform: Platform, items: u32) -> gatewright::Result<Case> {
    let shape = signed(16);
    let circuit = pipeline(platform, shape, |x| {
        let y = x.module().wire("y", shape);
        let earlier = y.delay(items);
        y.set(x.wrapping_add((earlier * earlier) >> 12u32));
        *y
    })?;
    let next = |samples: &[BigInt], results: &[BigInt]| {
        back(samples, 0) + (back(results, items as usize - 1).pow(2) >> 12)
    };
    Ok(case(circuit, 150, |samples, results| wrap(&next(samples, results), shape)))
}

#[test]
fn loops_take_as_many_stages_as_they_have_items() {
    assert!(recursion(ecp5(200), 1).is_err());
    let loops = [6, 7, 8, 9, 16, 40].map(|items| recursion(ecp5(200), items).unwrap());
    let short =
        [1, 2, 3, 4].map(|items| at_a_clock_that_works(ecp5(200), |platform| recursion(platform, items)));
    for case in loops.iter().chain(&short).chain([&wide_accumulator()]) {
        assert_rate(case, 1);
        (0..4).for_each(|seed| case.assert_runs(seed));
    }
}

#[test]
fn a_large_table_may_be_on_a_loop_of_one_item() {
    let successor = |state: u32| (state * 421 + 77) % 1024;
    let circuit = pipeline(ecp5(50), unsigned(10), |x| {
        let state = x.module().reg("state", unsigned(10), 0);
        let next = (state ^ x).lookup((0..1024).map(successor));
        state.set(next);
        next
    });
    let next = |samples: &[BigInt], results: &[BigInt]| {
        successor((back(results, 0) ^ back(samples, 0)).try_into().unwrap()).into()
    };
    case(circuit.unwrap(), 100, next).assert_runs(1);
}

#[test]
fn rams_and_loops_pass_their_testbench() {
    let in_blocks = (60..400)
        .step_by(20)
        .map(|links| deep_chain(links, 1))
        .find(|case| case.circuit.latency() > Some(66));
    let recursion = recursion(ecp5(200), 8).unwrap();
    let cases = [in_blocks.unwrap(), long_delay(18, 0), long_delay(130, 1), wide_accumulator(), recursion];
    cases[0].assert_runs(1);
    assert_testbench_passes(&side_by_side("features", &cases));
}

#[test]
fn a_histogram_counts_every_pattern_at_full_rate() {
    let patterns: [&[usize]; 5] = [&[5], &[5, 9], &[5, 9, 2], &[5, 9, 2, 5], &[5, 9, 2, 7, 1, 5, 5]];
    let sent: Vec<usize> =
        patterns.iter().flat_map(|pattern| pattern.iter().cycle().take(28)).copied().collect();
    let expected =
        (1..=sent.len()).map(|end| sent[..end].iter().filter(|&&bin| bin == sent[end - 1]).count());
    for (bits, platform) in [4, 10]
        .into_iter()
        .flat_map(|bits| [ecp5(50), ecp5(160), generic(160)].map(|platform| (bits, platform)))
    {
        let circuit = pipeline(platform, unsigned(bits), |bin| {
            let counts = bin.module().ram("counts", unsigned(12), 1 << bits);
            let count = counts.read(bin).wrapping_add(1);
            counts.write(bin, count);
            count
        });
        let input = Items::from_samples(sent.clone());
        let case = Case { circuit: circuit.unwrap(), input, expected: Items::from_samples(expected.clone()) };
        assert_eq!(case.circuit.estimate().area.block_rams, u32::from(bits == 10));
        assert_rate(&case, 1);
        for traffic in [Traffic::FULL_RATE, Traffic::random(1), Traffic::random(2)] {
            let run = case.circuit.simulator().run(std::slice::from_ref(&case.input), traffic).unwrap();
            assert_eq!(run.outputs, std::slice::from_ref(&case.expected));
        }
    }
}

/// The flip-flops of a pipeline on two 16-bit ports, apart from its valid bits, and its latency.
fn data_bits(platform: Platform, body: impl for<'m> Fn([Signal<'m>; 2]) -> Signal<'m>) -> (u32, u32) {
    let mut latency = 0;
    let circuit = circuit("top", platform, |m| {
        let inputs = ["a", "b"].map(|name| m.input(name, unsigned(16)));
        let piped = m.pipeline("body", m.input("valid", Shape::BIT), inputs, body);
        m.output("y", piped.data);
        latency = piped.latency;
    });
    (circuit.estimate().area.flip_flops - latency, latency)
}

#[test]
fn the_fewest_bits_are_registered() {
    // Ports are registered on the way in and results on the way out, and a slow clock needs nothing between.
    assert_eq!(data_bits(ecp5(20), |[a, b]| a + b), (32 + 17, 2));
    assert_eq!(data_bits(ecp5(20), |[a, b]| (a + b).bits(..4)), (8 + 4, 2));
    // The delay's register already holds the item that has just passed it.
    assert_eq!(data_bits(ecp5(20), |[a, _]| a.module().concat([a, a.delay(1)])).0, 16 + 16 + 16);
    // A multiplier block has its own two registers. Beside it, one bit waits, and not the sixteen that make it.
    let (bits, latency) = data_bits(ecp5(200), |[a, b]| a.module().concat([a * b, b.bits(..4).parity()]));
    assert_eq!((bits, latency), (32 + (latency - 1) + 32, 4));
}

#[test]
fn products_stay_within_the_multipliers_allowed() {
    for (max_dsps, taken) in [(0, 0), (1, 1), (3, 3), (100, 4)] {
        let circuit = pipeline(ecp5(150).max_dsps(max_dsps), signed(36), |x| x * x.delay(1)).unwrap();
        assert_eq!(verilog_text(&circuit).matches("    top__mul_").count(), taken);
        case(circuit, 50, |samples, _| back(samples, 0) * back(samples, 1)).assert_runs(1);
    }
}

#[test]
fn adders_too_narrow_for_a_carry_chain_meet_a_fast_clock() {
    for bits in 1..=5 {
        let adder = circuit("narrow", ecp5(400), |m| {
            let pairs = m.input_stream("s_axis", [("a", unsigned(bits)), ("b", unsigned(bits))]);
            m.output_stream("m_axis", pairs.pipeline("add", |[a, b]| (a.wrapping_sub(b), a.lt(b))));
        });
        let (mut pairs, mut expected) = (Items::new(2), Items::new(2));
        for (a, b) in (0..1i32 << bits).flat_map(|a| (0..1 << bits).map(move |b| (a, b))) {
            pairs.push([a, b], false);
            expected.push([(a - b).rem_euclid(1 << bits), (a < b).into()], false);
        }
        assert_eq!(adder.simulator().run(&[pairs], Traffic::random(1)).unwrap().outputs, [expected]);
    }
}
