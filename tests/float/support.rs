//! What the tests share: designs of the `float` core, circuits of their own, and ways to run both.

use gatewright::arith::{Flagged, Float};
use gatewright::design::{Engine, SimOptions};
use gatewright::formats::DesignFile;
use gatewright::hdl::{Bundle, Layout};
use gatewright::num::FloatValue;
use gatewright::prelude::*;

pub fn format(name: &str) -> FloatFormat {
    name.parse().unwrap()
}

/// A format with subnormals, and without.
pub fn both_ways(name: &str) -> [FloatFormat; 2] {
    [format(name), format(name).flushing()]
}

pub fn every_number(format: FloatFormat) -> impl Iterator<Item = FloatValue> + Clone {
    (0..1u32 << format.bits()).map(move |bits| FloatValue::from_bits(format, &bits.into()))
}

pub fn ecp5(mhz: u32) -> Platform {
    Platform::new(Target::ECP5_85K, Mhz(mhz))
}

/// The `float` core, from words such as `op=add format=f16`.
pub fn core(keys: &str) -> Design {
    let mut file = DesignFile::parse("core = \"float\"", "dut.toml", "").unwrap();
    keys.split_whitespace().for_each(|assignment| file.set(assignment).unwrap());
    Design::from_file(&file, "dut").unwrap_or_else(|error| panic!("{keys}: {error}"))
}

/// One pipeline between two streams.
pub fn pipeline<'m, L: Layout<'m>, U: Bundle<'m>>(m: &'m Module, layout: L, body: impl FnOnce(L::Data) -> U) {
    m.output_stream("m_axis", m.input_stream("s_axis", layout).pipeline("body", body));
}

pub fn circuit(describe: impl FnOnce(&Module)) -> Circuit {
    let m = Module::new("dut", ecp5(150));
    describe(&m);
    m.finish().unwrap()
}

/// A result's bits and its flags, as two fields.
pub fn fields<'m>(result: Flagged<'m, Float<'m>>) -> [Signal<'m>; 2] {
    [result.value.bits(), result.flags]
}

/// The host's counterpart of [`fields`].
pub fn values((result, flags): (FloatValue, u8)) -> [BigInt; 2] {
    [result.to_bits(), flags.into()]
}

pub fn items<T: Into<BigInt>, const N: usize>(beats: impl IntoIterator<Item = [T; N]>) -> Items {
    let mut items = Items::new(N);
    beats.into_iter().for_each(|beat| items.push(beat, false));
    items
}

/// What the built-in simulator gives, with a new item on every cycle.
pub fn run(circuit: &Circuit, input: &Items) -> Items {
    let output =
        circuit.simulator().run(std::slice::from_ref(input), Traffic::FULL_RATE).unwrap().outputs.remove(0);
    assert_eq!(output.len(), input.len());
    output
}

pub fn assert_gives(
    circuit: &Circuit,
    input: &Items,
    context: &str,
    model: impl Fn(&[BigInt]) -> Vec<BigInt>,
) {
    for ((operands, _), (got, _)) in input.iter().zip(run(circuit, input).iter()) {
        let expected = model(operands);
        assert!(got == expected, "{context} of {operands:#x?} is {got:#x?}, expected {expected:#x?}");
    }
}

/// Runs the `float` core on `input`, or else on its own stimulus. It must give its model's exact bits.
pub fn assert_core_is_exact(keys: &str, input: Option<Items>) {
    let design = core(keys);
    let input = input.unwrap_or_else(|| design.stimulus()[0].clone());
    let model = |operands: &[BigInt]| {
        let mut beat = Items::new(operands.len());
        beat.push(operands.iter().cloned(), false);
        design.vectors(&[beat]).unwrap()[1].get(0).0.to_vec()
    };
    assert_gives(design.circuit(), &input, keys, model);
}

/// Runs a design's whole testbench.
pub fn simulate(design: &Design, engine: Engine, netlist: bool) -> gatewright::Result<()> {
    let options = SimOptions { engine, netlist, ..SimOptions::default() };
    design.simulate(tempfile::tempdir().unwrap().path(), &options, &|_| {}).map(drop)
}
