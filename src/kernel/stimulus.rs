//! The items that a kernel is tried on when its author gives none.

use fastrand::Rng;

use super::Format;
use super::value::Value;
use crate::num::{BigInt, Items, Range};

const ORDINARY_ITEMS: usize = 200;

/// Seeded ordinary items. Then each special number in every field at once, and in each field alone.
pub fn stimulus(format: Format, fields: usize) -> Items {
    let (mut items, mut random) = (Items::new(fields), Rng::with_seed(1));
    let mut ordinary_item = || (0..fields).map(|_| ordinary(format, &mut random)).collect::<Vec<_>>();
    (0..ORDINARY_ITEMS).for_each(|_| items.push(ordinary_item(), false));
    for special in specials(format) {
        items.push(vec![special.clone(); fields], false);
        for field in (0..fields).filter(|_| fields > 1) {
            let mut item = ordinary_item();
            item[field] = special.clone();
            items.push(item, false);
        }
    }
    items
}

/// A number of moderate size, which is positive three times in four, since many functions need that.
fn ordinary(format: Format, random: &mut Rng) -> BigInt {
    let (largest, is_signed) = match format {
        Format::Float(_) => (3, true),
        Format::Fixed(format) => {
            let integer_bits =
                format.shape.bits as i32 - format.fraction_bits - i32::from(format.shape.signed);
            (integer_bits / 2, format.shape.signed)
        }
    };
    let size = (1.0 + random.f64()) * f64::from(largest - random.i32(1..=6)).exp2();
    Value::nearest(format, if is_signed && random.u8(..4) == 0 { -size } else { size }).to_bits()
}

fn specials(format: Format) -> Vec<BigInt> {
    let numbers = [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let mut all = Vec::from(numbers.map(|number| Value::nearest(format, number).to_bits()));
    all.push(1.into());
    match format {
        Format::Float(format) => {
            let least_normal = BigInt::from(1) << format.fraction_bits();
            all.extend([&least_normal - 1, &least_normal * format.special_exponent() - 1, least_normal]);
        }
        Format::Fixed(format) => {
            let Range { min, max } = format.shape.range();
            all.extend([min + 1, max - 1]);
        }
    }
    all.sort();
    all.dedup();
    all
}
