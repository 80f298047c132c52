//! What Yosys makes of the Verilog still does the same.

use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use fastrand::Rng;
use gatewright::cores::fir::{Fir, Form};
use gatewright::design::SimOptions;
use gatewright::eda;
use gatewright::prelude::*;

use crate::fir::{case, hard_samples};
use crate::support::{Scratch, assert_make_passes, circuit, ecp5, generic, shell_words, side_by_side};

#[test]
fn every_fir_form_passes_its_testbench_after_synthesis() {
    const MOST_NEGATIVE: i64 = -(1 << 17);
    // The last tap has enough digits to earn a multiplier, which Yosys must infer on the generic target.
    let half = [7, -1, 255, MOST_NEGATIVE, -43_691];
    let forms = [
        (Form::Direct, 1, ecp5(200)),
        (Form::Direct, 1, generic(200)),
        (Form::Symmetric, 1, ecp5(200)),
        (Form::Da, 1, ecp5(200)),
        (Form::Da, 5, ecp5(200)),
    ];
    let build = |(form, cycles, platform)| {
        let mirror = half.into_iter().rev().filter(|_| form == Form::Symmetric);
        let mut fir = Fir::new(half.into_iter().chain(mirror));
        (fir.form, fir.cycles_per_sample, fir.input_bits) = (form, cycles, 5);
        case("filter", &fir, platform, hard_samples(&fir, &mut Rng::with_seed(1)))
    };
    let (design, root) = (side_by_side("forms", &forms.map(build)), Scratch::new());
    design.write_to(root.path()).unwrap();

    let (manifest, _) = design.files().unwrap();
    let paths = |names: &[String]| {
        names.iter().map(|name| root.path().join("hdl-out/forms").join(name)).collect::<Vec<_>>()
    };
    let work = root.path().join("work");
    let (synthesis, gates) =
        eda::synthesize_for_simulation(&paths(&manifest.files), "forms", &work, &|_| {}).unwrap();
    assert_eq!(synthesis.cells.multipliers, 3);
    let sources =
        shell_words([gates.netlist, gates.cell_models].into_iter().chain(paths(&manifest.sim_files)));
    assert_make_passes(&root.path().join("testbenches/forms"), "verilator", &[("SOURCES", &sources)]);
}

/// `a + b` or `a - b` with a gate before either or both, in signals or in plain integers.
fn gated_sum<T>(recipe: [usize; 9], words: &[T], ones: T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
{
    let gated = |gate: usize, a: usize, b: usize, c: usize| {
        let [a, b, c] = [a, b, c].map(|word| words[word % words.len()]);
        [a, a ^ ones, a & b, a | b, a ^ b, a & (b ^ ones), (a ^ b) & c, (a & b) | (c & (b ^ ones))][gate % 8]
    };
    let [a, b] = [0, 4].map(|at| gated(recipe[at], recipe[at + 1], recipe[at + 2], recipe[at + 3]));
    if recipe[8].is_multiple_of(2) { a + b } else { a - b }
}

/// Simulators run the plain logic that stands beside the carry cells, so only this runs the cells themselves.
#[test]
fn gates_inside_carry_cells_survive_synthesis() {
    let mut random = Rng::with_seed(5);
    let recipes: Vec<[usize; 9]> = (0..48).map(|_| [(); 9].map(|()| random.usize(..64))).collect();
    let bits = |index: usize| 5 + index as u32 % 4;
    let adders = circuit("adders", ecp5(100), |m| {
        let fields = ["a", "b", "c"].map(|name| (name, unsigned(8)));
        let sums = m.input_stream("s_axis", fields).pipeline("add", |[a, b, c]| {
            let sum = |(index, &recipe): (usize, &[usize; 9])| {
                let shape = unsigned(bits(index));
                let words = [a, b, c, c.bit(0).repeat(8)].map(|word| word.wrap(shape));
                gated_sum(recipe, &words, m.constant(shape.range().max)).wrap(shape)
            };
            recipes.iter().enumerate().map(sum).collect::<Vec<_>>()
        });
        m.output_stream("m_axis", sums);
    });
    assert!(adders.verilog().iter().filter(|file| file.text.contains("CCU2C")).count() > 12);

    let (mut inputs, mut expected) = (Items::new(3), Items::new(recipes.len()));
    for _ in 0..200 {
        let [a, b, c] = [(); 3].map(|()| random.i64(0..256));
        let sum = |(index, &recipe)| gated_sum(recipe, &[a, b, c, -(c & 1)], -1).rem_euclid(1 << bits(index));
        inputs.push([a, b, c], false);
        expected.push(recipes.iter().enumerate().map(sum), false);
    }
    let design = Design::new(adders).checked_by(vec![inputs], move |_| vec![expected.clone()]);
    let options = SimOptions { netlist: true, ..SimOptions::default() };
    assert_eq!(design.simulate(tempfile::tempdir().unwrap(), &options, &|_| ()).unwrap().beats_out, 200);
}
