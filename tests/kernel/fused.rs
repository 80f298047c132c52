//! Fused mode against plain.

use gatewright::prelude::*;

use crate::support::*;

fn distance<T: Real>(x: &[T]) -> T {
    let squares = x.chunks(2).map(|pair| (pair[0] * pair[1] + T::lit(0.1)) / (pair[0] + pair[1]));
    squares.reduce(|sum, term| sum * term + term).unwrap().sqrt()
}

fn kernel(format: FloatFormat) -> Kernel {
    Kernel::with_inputs("distance", format, (0..6).map(|index| format!("x{index}")), distance)
}

#[test]
fn it_is_no_less_accurate() {
    let mut random = fastrand::Rng::with_seed(1);
    let items: Vec<[f64; 6]> =
        (0..3000).map(|_| [(); 6].map(|()| f64::from(0.5 + 3.0 * random.f32()))).collect();
    let [plain, fused] = [kernel(F32), kernel(F32).fused()].map(|kernel| {
        let errors = items.iter().map(|x| (kernel.eval(x).unwrap()[0] / distance(x) - 1.0).abs());
        errors.fold((0.0, 0.0), |(worst, sum): (f64, f64), error| (worst.max(error), sum + error))
    });
    assert!(fused.0 < plain.0 && fused.1 < plain.1, "{fused:?} against {plain:?}");
}

#[test]
fn one_operator_rounds_as_it_does_plainly() {
    let format = FloatFormat::new(3, 2).unwrap();
    let kernel =
        Kernel::new("each", format, ["a", "b"], |[a, b]| [a + b, a * b, a / b, a.sqrt(), a.mul_add(b, a)]);
    let mut pairs = Items::new(2);
    (0..1 << 12).for_each(|n: u32| pairs.push([n & 63, n >> 6], false));
    let run =
        design(&kernel.clone().fused(), 100).circuit().simulator().run(&[pairs.clone()], Traffic::FULL_RATE);
    assert_eq!(run.unwrap().outputs, [kernel.eval_bits(&pairs).unwrap()]);
}

#[test]
fn it_is_smaller() {
    let [plain, fused] =
        [kernel(F32), kernel(F32).fused()].map(|kernel| design(&kernel, 200).circuit().estimate().area);
    assert!(
        fused.cells() < plain.cells() && fused.multipliers <= plain.multipliers,
        "{fused:?} against {plain:?}"
    );
}

#[test]
fn an_f64_product_has_a_tile_for_its_leading_one() {
    let kernel =
        Kernel::new("product", FloatFormat::F64, ["a", "b"], |[a, b]| [a * b, a * a, a.mul_add(b, b)]);
    assert_hardware_matches_model(&design(&kernel.fused(), 100), 1);
}
