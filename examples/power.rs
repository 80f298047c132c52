//! The power of a complex signal, averaged over two samples. Writes its Verilog and testbench.

use gatewright::prelude::*;

fn main() -> gatewright::Result<()> {
    let m = Module::new("power", Platform::new(Target::ECP5_85K, Mhz(250)));
    let samples = m.input_stream("s_axis", [("i", signed(16)), ("q", signed(16))]);
    let smoothed = samples.pipeline("meter", |[i, q]| {
        let power = (i * i + q * q).named("power");
        (power + power.delay(1)).named("smooth")
    });
    m.output_stream("m_axis", smoothed);

    let mut stimulus = Items::new(2);
    (-32768..32768).step_by(255).for_each(|n: i32| stimulus.push([n, -n / 3], false));
    let model = |inputs: &[Items]| {
        let powers: Vec<BigInt> = inputs[0].iter().map(|(iq, _)| &iq[0] * &iq[0] + &iq[1] * &iq[1]).collect();
        let earlier = [BigInt::ZERO].into_iter().chain(powers.clone());
        vec![Items::from_samples(powers.iter().zip(earlier).map(|(now, before)| now + before))]
    };
    Design::new(m.finish()?).checked_by(vec![stimulus], model).write_to(".")?;
    Ok(())
}
