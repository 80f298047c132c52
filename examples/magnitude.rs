//! One function as a program and as a pipeline. Writes its Verilog and testbench, and simulates it.

use gatewright::design::{Engine, SimOptions};
use gatewright::prelude::*;

fn magnitude<T: Real>(x: T, y: T) -> T {
    (x * x + y * y).sqrt()
}

fn main() -> gatewright::Result<()> {
    println!("on the host: {}", magnitude(3.0, 4.0));

    let points = (1..500).map(f64::from).map(|n| [n.sin() * n, 100.0 / n]);
    let kernel =
        Kernel::new("magnitude", FloatFormat::F32, ["x", "y"], |[x, y]| magnitude(x, y)).tried_on(points);
    let design = kernel.pipeline(Target::ECP5_85K, Mhz(200))?;
    let report =
        design.simulate(".", &SimOptions { engine: Engine::Native, ..SimOptions::default() }, &|_| ())?;
    println!("in hardware: {} items in hdl-out/magnitude\n{}", report.beats_out, report.accuracy[0]);
    Ok(())
}
