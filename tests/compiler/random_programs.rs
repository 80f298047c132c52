//! Random programs give an interpreter's values, as cycle-exact code and as pipelines, in every simulator.

use std::collections::VecDeque;

use fastrand::Rng;
use gatewright::prelude::*;

use crate::program::{Features, Interpreter, Program};
use crate::support::{
    Case, Trace, assert_same_items, assert_testbench_passes, at_a_clock_that_works, circuit, for_each_seed,
    generic, random_platform, seeds, side_by_side,
};

const STEPS: usize = 90;

fn program(seed: u64) -> Program {
    Program::random(seed, Features { ram: seed.is_multiple_of(3), widest: 200 })
}

fn input_ports<'m>(m: &'m Module, program: &Program) -> Vec<Signal<'m>> {
    program.inputs.iter().enumerate().map(|(number, &shape)| m.input(&format!("in{number}"), shape)).collect()
}

fn cycle_exact(seed: u64) -> Trace {
    let (program, mut random) = (program(seed), Rng::with_seed(seed));
    let mut trace = Trace::new(circuit(&format!("exact{seed}"), generic(50), |m| {
        for (number, output) in program.build(m, &input_ports(m, &program)).into_iter().enumerate() {
            m.output(&format!("out{number}"), output);
        }
    }));
    let mut interpreter = Interpreter::new(&program);
    for cycle in 0..STEPS + 20 {
        let inputs = program.random_inputs(&mut random);
        if cycle == STEPS {
            trace.reset_cycle(&inputs, &interpreter.step_into_reset(&inputs));
        } else {
            trace.cycle(&inputs, &interpreter.step(&inputs));
        }
    }
    trace
}

/// A bare pipeline with gaps. A testbench starts again after each reset, which a RAM would remember.
fn bare_pipeline(seed: u64) -> Trace {
    let (program, mut random) =
        (Program::random(seed, Features { ram: true, widest: 70 }), Rng::with_seed(seed));
    let (circuit, latency, outputs) = at_a_clock_that_works(random_platform(&mut random), |platform| {
        let m = Module::new(&format!("bare{seed}"), platform);
        let valid = m.input("valid", Shape::BIT);
        let piped = m.pipeline("body", valid, input_ports(&m, &program), |inputs| program.build(&m, &inputs));
        for (number, &output) in piped.data.iter().enumerate() {
            m.output(&format!("out{number}"), piped.valid.select(output, 0));
        }
        let (latency, outputs) = (piped.latency as usize, piped.data.len());
        Ok((m.finish()?, latency, outputs))
    });
    let (mut trace, mut interpreter) = (Trace::new(circuit), Interpreter::new(&program));
    let nothing = vec![BigInt::ZERO; outputs];
    let mut in_flight = VecDeque::from(vec![nothing.clone(); latency]);
    for cycle in 0..STEPS + latency {
        let (valid, inputs) = (cycle < STEPS && random.u8(..4) > 0, program.random_inputs(&mut random));
        in_flight.push_back(if valid { interpreter.step(&inputs) } else { nothing.clone() });
        trace.cycle(&[vec![valid.into()], inputs].concat(), &in_flight.pop_front().unwrap());
    }
    trace
}

/// How a program meets its streams.
#[derive(Clone, Copy)]
struct Flow {
    handshake: Handshake,
    cycles: u32,
    /// The body runs in each of an item's cycles, and its first input says which.
    in_steps: bool,
}

impl Flow {
    fn random(random: &mut Rng, ready: bool) -> Self {
        let cycles = if ready && random.bool() { random.u32(1..=5) } else { 1 };
        Self { handshake: Handshake { ready, last: random.bool() }, cycles, in_steps: random.u8(..3) == 0 }
    }

    fn build(self, name: &str, program: &Program, platform: Platform) -> gatewright::Result<Circuit> {
        let m = Module::new(name, platform);
        let fields: Vec<_> = program.inputs.iter().map(|&shape| ("field", shape)).collect();
        let input = m.input_stream_with("s_axis", self.handshake, fields);
        let output = if self.in_steps {
            input.pipeline_steps("body", self.cycles, |mut inputs, step| {
                inputs[0] = m.concat([step.first, step.last, step.index.resize(unsigned(3))]);
                program.build(&m, &inputs)
            })
        } else {
            input.pipeline(Pipeline::every(self.cycles, "body"), |inputs| program.build(&m, &inputs))
        };
        m.output_stream("m_axis", output);
        m.finish()
    }

    fn stimulus(self, program: &Program, random: &mut Rng) -> Items {
        let mut items = Items::new(program.inputs.len());
        for _ in 0..STEPS {
            items.push(program.random_inputs(random), self.handshake.last && random.bool());
        }
        items
    }

    fn results(self, interpreter: &mut Interpreter, input: &Items) -> Items {
        let mut result = |fields: &[BigInt]| {
            if !self.in_steps {
                return interpreter.step(fields);
            }
            let (mut fields, mut outputs) = (fields.to_vec(), Vec::new());
            for step in 0..self.cycles {
                fields[0] = (4 * step + 2 * u32::from(step + 1 == self.cycles) + u32::from(step == 0)).into();
                outputs = interpreter.step(&fields);
            }
            outputs
        };
        let beats: Vec<_> = input.iter().map(|(fields, last)| (result(fields), last)).collect();
        let mut items = Items::new(beats[0].0.len());
        beats.into_iter().for_each(|(fields, last)| items.push(fields, last));
        items
    }
}

fn stream_case(seed: u64, program: &Program, flow: Flow, random: &mut Rng) -> Case {
    let name = format!("piped{seed}");
    let circuit =
        at_a_clock_that_works(random_platform(random), |platform| flow.build(&name, program, platform));
    let input = flow.stimulus(program, random);
    Case { circuit, expected: flow.results(&mut Interpreter::new(program), &input), input }
}

#[test]
fn cycle_exact_code_runs_natively() {
    for_each_seed(300, |seed| drop(cycle_exact(seed)));
}

#[test]
fn pipelines_keep_their_items_natively() {
    for_each_seed(150, |seed| {
        let (program, mut random) = (program(seed), Rng::with_seed(!seed));
        let flow = Flow::random(&mut random, seed % 4 > 0);
        let case = stream_case(seed, &program, flow, &mut random);
        if !program.has_ram() {
            return case.assert_runs(seed);
        }
        // Which writes a reset in mid-stream would cut off depends on the schedule, so each run ends first.
        let (mut simulator, mut interpreter) = (case.circuit.simulator(), Interpreter::new(&program));
        for traffic in [Traffic::FULL_RATE, Traffic::random(seed)] {
            let run = simulator.run(std::slice::from_ref(&case.input), traffic).unwrap();
            assert_same_items(
                &run.outputs[0],
                &flow.results(&mut interpreter, &case.input),
                case.circuit.name(),
            );
            simulator.reset();
            interpreter.reset();
        }
    });
}

#[test]
fn cycle_exact_code_and_pipelined_rams_run_in_verilator_and_icarus() {
    let traces: Vec<Trace> =
        seeds(24).map(cycle_exact).chain(seeds(24).step_by(3).map(bare_pipeline)).collect();
    Trace::assert_all_replay(&traces);
}

#[test]
fn pipelines_pass_their_testbenches() {
    // One input with no ready signal would spare every output its stalls.
    for (name, ready) in [("stalled", true), ("flowing", false)] {
        let case = |seed| {
            let (program, mut random) =
                (Program::random(seed, Features { ram: false, widest: 70 }), Rng::with_seed(seed));
            stream_case(seed, &program, Flow::random(&mut random, ready), &mut random)
        };
        let cases: Vec<Case> = seeds(9).filter(|seed| (seed % 3 > 0) == ready).map(case).collect();
        assert_testbench_passes(&side_by_side(name, &cases));
    }
}

#[test]
fn the_same_program_gives_the_same_bytes() {
    for_each_seed(20, |seed| {
        let verilog = || {
            let mut random = Rng::with_seed(seed);
            stream_case(seed, &program(seed), Flow::random(&mut random, true), &mut random).circuit.verilog()
        };
        assert!(verilog() == std::thread::scope(|scope| scope.spawn(verilog).join().unwrap()));
    });
}
