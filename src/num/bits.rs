use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, ToPrimitive, Zero};

/// A vector of bits of any width. It has no sign of its own: each reader chooses one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits {
    width: u32,
    value: BigUint,
}

impl Bits {
    /// The low `width` bits of `value`.
    pub fn new(width: u32, value: impl Into<BigUint>) -> Self {
        let mut value = value.into();
        if value.bits() > u64::from(width) {
            value &= Self::ones(width).value;
        }
        Self { width, value }
    }

    /// The low `width` bits of `value` in two's complement.
    pub fn wrapping(width: u32, value: &BigInt) -> Self {
        let magnitude = Self::new(width, value.magnitude().clone());
        if value.sign() == Sign::Minus { Self::zero(width).wrapping_sub(&magnitude) } else { magnitude }
    }

    pub fn zero(width: u32) -> Self {
        Self { width, value: BigUint::ZERO }
    }

    pub fn ones(width: u32) -> Self {
        let value = match 1u64.checked_shl(width) {
            Some(limit) => BigUint::from(limit - 1),
            None => (BigUint::one() << width) - 1u32,
        };
        Self { width, value }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn unsigned(&self) -> &BigUint {
        &self.value
    }

    /// The integer that the bits stand for.
    pub fn to_int(&self, signed: bool) -> BigInt {
        if signed && self.top_bit() {
            -BigInt::from(Self::zero(self.width).wrapping_sub(self).value)
        } else {
            self.value.clone().into()
        }
    }

    /// The unsigned value as an index or a distance, saturating.
    pub fn to_index(&self) -> usize {
        self.value.to_usize().unwrap_or(usize::MAX)
    }

    pub fn is_zero(&self) -> bool {
        self.value.is_zero()
    }

    pub fn bit(&self, index: u32) -> bool {
        self.value.bit(index.into())
    }

    pub fn top_bit(&self) -> bool {
        self.width > 0 && self.bit(self.width - 1)
    }

    pub fn slice(&self, low: u32, width: u32) -> Self {
        match self.value.to_u64() {
            Some(word) => Self::new(width, word.unbounded_shr(low)),
            None => Self::new(width, &self.value >> low),
        }
    }

    /// Puts `high` above these bits.
    pub fn append(&mut self, high: &Self) {
        match (self.value.to_u64(), high.value.to_u64()) {
            (Some(low), Some(word)) if self.width + high.width <= 64 => {
                self.value = (low | word.unbounded_shl(self.width)).into();
            }
            _ => self.value |= &high.value << self.width,
        }
        self.width += high.width;
    }

    pub fn wrapping_sub(&self, other: &Self) -> Self {
        match (self.value.to_u64(), other.value.to_u64()) {
            (Some(a), Some(b)) if self.width <= 64 => Self::new(self.width, a.wrapping_sub(b)),
            _ => Self::new(self.width, (BigUint::one() << self.width) + &self.value - &other.value),
        }
    }
}

impl From<bool> for Bits {
    fn from(bit: bool) -> Self {
        Self::new(1, u8::from(bit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_survive_on_both_sides_of_a_machine_word() {
        for width in [2, 63, 64, 65, 128, 200] {
            let least: BigInt = -(BigInt::one() << (width - 1u32));
            for value in [least.clone(), BigInt::from(-1), BigInt::ZERO, -least - 1] {
                let bits = Bits::wrapping(width, &value);
                assert_eq!(bits.to_int(true), value);
                let mut joined = bits.slice(0, width / 2);
                joined.append(&bits.slice(width / 2, width - width / 2));
                assert_eq!(joined, bits);
            }
        }
    }
}
