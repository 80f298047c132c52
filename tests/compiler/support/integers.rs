//! Two's complement and rounding from their definitions, with none of the library's arithmetic.

use fastrand::Rng;
use gatewright::prelude::{BigInt, Rounding, Shape};
use num_integer::Integer;

pub fn power(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

pub fn least(shape: Shape) -> BigInt {
    if shape.signed { -power(shape.bits - 1) } else { BigInt::ZERO }
}

pub fn greatest(shape: Shape) -> BigInt {
    least(shape) + power(shape.bits) - 1
}

/// The low bits, as a number that is not negative.
pub fn low_bits(value: &BigInt, bits: u32) -> BigInt {
    value.mod_floor(&power(bits))
}

pub fn wrap(value: &BigInt, shape: Shape) -> BigInt {
    low_bits(&(value - least(shape)), shape.bits) + least(shape)
}

pub fn saturate(value: &BigInt, shape: Shape) -> BigInt {
    value.clone().clamp(least(shape), greatest(shape))
}

/// `value / 2^places`, as one of the two integers beside it.
pub fn round(value: &BigInt, places: u32, rounding: Rounding) -> BigInt {
    let unit = power(places);
    let beside = [value.div_floor(&unit), Integer::div_ceil(value, &unit)].into_iter();
    let distance = |candidate: &BigInt| (candidate * &unit - value).magnitude().clone();
    let size = |candidate: &BigInt| BigInt::from(candidate.magnitude().clone());
    match rounding {
        Rounding::Floor => beside.min(),
        Rounding::Ceiling => beside.max(),
        Rounding::TowardZero => beside.min_by_key(size),
        Rounding::NearestUp => beside.min_by_key(|candidate| (distance(candidate), -candidate)),
        Rounding::NearestAway => beside.min_by_key(|candidate| (distance(candidate), -size(candidate))),
        Rounding::NearestEven => beside.min_by_key(|candidate| (distance(candidate), candidate.is_odd())),
    }
    .unwrap()
}

/// Every value of a narrow shape.
pub fn every_value(shape: Shape) -> impl Iterator<Item = BigInt> + Clone {
    (0..1u32 << shape.bits).map(move |offset| least(shape) + offset)
}

/// A value of `shape`, which is often one at which carries and signs go wrong.
pub fn random_value(random: &mut Rng, shape: Shape) -> BigInt {
    let value = match random.u8(..10) {
        0 => least(shape),
        1 => greatest(shape),
        2 => random.i32(-2..=2).into(),
        3 => power(random.u32(..shape.bits)) - random.u8(..2),
        _ => (0..shape.bits.div_ceil(64)).fold(BigInt::ZERO, |high, _| (high << 64) + random.u64(..)),
    };
    wrap(&value, shape)
}
