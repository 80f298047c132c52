use num_bigint::BigInt;
use num_traits::Signed;

/// `value` as the fewest signed powers of two: `(exponent, negative)` pairs, lowest first.
pub fn signed_digits(value: &BigInt) -> Vec<(u32, bool)> {
    // The non-adjacent form has a digit wherever 3n and n differ, one place down.
    let once = value.magnitude();
    let thrice = once * 3u32;
    (1..thrice.bits())
        .filter(|&place| thrice.bit(place) != once.bit(place))
        .map(|place| (place as u32 - 1, once.bit(place) != value.is_negative()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_add_up_and_never_touch() {
        for value in -600..600i64 {
            let digits = signed_digits(&value.into());
            let sum: i64 =
                digits.iter().map(|&(place, negative)| if negative { -1 } else { 1 } << place).sum();
            assert_eq!(sum, value);
            assert!(digits.windows(2).all(|pair| pair[1].0 > pair[0].0 + 1));
        }
    }
}
