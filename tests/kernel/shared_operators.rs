//! Operators that are pipelined once.

use gatewright::prelude::*;

use crate::support::*;

fn products() -> Kernel {
    Kernel::new("products", F32, ["a", "b", "c"], |[a, b, c]| (a * b + b * c) * (a * c + b) * Real::lit(0.3))
}

#[test]
fn a_repeated_operator_is_one_module() {
    let design = design(&products(), 200);
    let files = design.circuit().verilog();
    let body = &files.iter().find(|file| file.name == "products__body.v").unwrap().text;
    assert_eq!(["products__mul ", "products__add "].map(|module| body.matches(module).count()), [4, 2]);
    assert!(!files.iter().find(|file| file.name == "products__add.v").unwrap().text.contains("valid"));
    assert!(design.circuit().estimate().mhz >= 200.0, "{:?}", design.circuit().estimate());
}

#[test]
fn max_dsps_is_exact() {
    let multipliers = |design: &Design| design.circuit().estimate().area.multipliers;
    let wanted = multipliers(&design(&products(), 100));
    for most in [0, 3, 9, wanted - 1, wanted] {
        let design = products().pipeline_with(ecp5(100).max_dsps(most), Handshake::default()).unwrap();
        assert_eq!(multipliers(&design), most);
        if most == 9 {
            assert_hardware_matches_model(&design, 1);
        }
    }
}
