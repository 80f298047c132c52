//! The host, `eval` and the hardware agree bit for bit.

use gatewright::design::Engine;
use gatewright::num::FloatValue;
use gatewright::prelude::*;

use crate::support::*;

fn kernel(format: FloatFormat, seed: u64, steps: usize) -> Kernel {
    Kernel::new("random", format, ["a", "b", "c"], |inputs| random_function(seed, steps, &inputs))
}

#[test]
fn eval_gives_what_the_host_does() {
    for seed in 0..40 {
        for format in [F32, FloatFormat::F64] {
            let kernel = kernel(format, seed, 10);
            for (bits, _) in kernel.stimulus().unwrap().iter() {
                let inputs: Vec<f64> =
                    bits.iter().map(|bits| FloatValue::from_bits(format, bits).to_f64()).collect();
                let wide = random_function(seed, 10, &inputs);
                let narrow = random_function(seed, 10, &Vec::from_iter(inputs.iter().map(|&x| x as f32)));
                let host =
                    if format == F32 { narrow.into_iter().map(f64::from).collect() } else { wide.clone() };
                for (got, wanted) in [(kernel.eval(&inputs), host), (kernel.reference(&inputs), wide)] {
                    let got = got.unwrap();
                    let agree = got.iter().zip(&wanted).all(|(&a, &b)| same(a, b));
                    assert!(agree, "seed {seed} in {format}, for {inputs:?}: {got:?}, not {wanted:?}");
                }
            }
        }
    }
}

#[test]
fn hardware_gives_what_eval_does() {
    let small = FloatFormat::new(4, 3).unwrap();
    let formats =
        [F32, FloatFormat::F16, small, FloatFormat::BF16.flushing(), small.flushing(), FloatFormat::F64];
    for (seed, format) in (0..12).zip(formats.into_iter().cycle()) {
        let kernel = kernel(format, seed, if format.bits() > 16 { 5 } else { 10 });
        let kernel = if seed >= 6 { kernel.fused() } else { kernel };
        let handshake = Handshake { ready: seed % 4 != 1, last: seed % 3 == 0 };
        let design = kernel.pipeline_with(ecp5(60 + 15 * seed as u32), handshake).unwrap();
        assert_hardware_matches_model(&design, seed);
    }
}

#[test]
fn the_verilog_passes_its_testbench() {
    let design = design(&kernel(FloatFormat::F16, 3, 14), 150);
    assert_lint_is_clean(design.circuit());
    assert_eq!(simulate(&design, Engine::Verilator).latency, design.circuit().latency());
}

#[test]
fn outputs_may_be_inputs_constants_and_conditions() {
    let kernel = Kernel::new("wiring", F32, ["x", "spare"], |[x, _]| {
        (x, x, gatewright::kernel::Traced::lit(0.5), x.less(-x))
    });
    let kernel = kernel.outputs(["first", "second", "half", "negative"]);
    assert_eq!(kernel.eval(&[-2.0, 7.0]).unwrap(), [-2.0, -2.0, 0.5, 1.0]);
    let design = design(&kernel, 200);
    let fields = design.circuit().streams()[1].fields.iter().map(|field| (field.name.as_str(), field.bits));
    assert_eq!(Vec::from_iter(fields), [("first", 32), ("second", 32), ("half", 32), ("negative", 1)]);
    assert_hardware_matches_model(&design, 1);
    assert_lint_is_clean(design.circuit());
}

#[test]
fn a_kernel_goes_inside_a_module() {
    let kernel = Kernel::new("square", F32, ["x"], |[x]| x * x);
    let m = Module::new("outer", ecp5(150));
    let fourth = kernel.apply(kernel.apply(m.input_stream("s_axis", ("x", F32))));
    m.output_stream("m_axis", fourth.map(|outputs| -outputs[0].float().unwrap()));
    let run =
        m.finish().unwrap().simulator().run(&[Items::from_samples([3f32.to_bits()])], Traffic::FULL_RATE);
    assert_eq!(run.unwrap().outputs, [Items::from_samples([(-81f32).to_bits()])]);
}

#[test]
fn a_simulation_reports_the_worst_error() {
    // In f16, 2048 + 1 rounds back to 2048, and 60000 + 60000 overflows before it is undone.
    let kernel = Kernel::new("lossy", FloatFormat::F16, ["x", "y"], |[x, y]| (x + y - x, (x + y).greater(x)));
    let kernel = kernel.tried_on([[1.0, 2.0], [2048.0, 1.0], [60000.0, 60000.0], [f64::NAN, 1.0]]);
    let report = simulate(&design(&kernel, 100), Engine::Native);
    insta::assert_snapshot!(format!("{}\n{}", report.accuracy[0], report.accuracy[1]), @r"
    result0: worst error against host f64 is 1024.00 ulp at [2048.0, 1.0], and 1.00e0 at [2048.0, 1.0]; a NaN or an infinity differs for 1 of the items
    result1: differs from host f64 for 1 of the items
    ");
}
