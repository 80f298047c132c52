//! What Yosys makes of the Verilog still does the same.

use fastrand::Rng;
use gatewright::cores::fir::{Fir, Form};
use gatewright::eda;

use crate::fir::{case, hard_samples};
use crate::support::{Scratch, assert_make_passes, ecp5, generic, shell_words, side_by_side};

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
