//! The circuits of the saturating fixed-point operators.

use num_traits::Signed;

use super::graph::Op;
use crate::arith::{quotient, root};
use crate::hdl::{Fixed, Signal};
use crate::num::{BigInt, FixedFormat, Rounding, unsigned};

/// The bits of `op`'s result, for operands of one format.
pub fn circuit<'m>(op: &Op, operands: &[Fixed<'m>]) -> Signal<'m> {
    let format = operands[0].format();
    let point = format.fraction_bits as u32;
    let units = match (op, &*operands.iter().map(|operand| operand.raw()).collect::<Vec<_>>()) {
        (Op::Less, &[a, b]) => return a.lt(b),
        (Op::LessEq, &[a, b]) => return a.le(b),
        (Op::Equal, &[a, b]) => return a.eq(b),
        (Op::Neg, &[a]) => -a,
        (Op::Abs, &[a]) => a.abs(),
        (Op::Add, &[a, b]) => a + b,
        (Op::Sub, &[a, b]) => a - b,
        (Op::Mul, &[a, b]) => (a * b) >> point,
        (Op::Div, &[a, b]) => divide(a, b, format),
        (Op::MulAdd, &[a, b, c]) => ((a * b) >> point) + c,
        (Op::Sqrt, &[a]) => {
            root(a.saturate(unsigned(a.width() - u32::from(format.shape.signed))) << point).bits
        }
        (Op::Min, &[a, b]) => a.min(b),
        (Op::Max, &[a, b]) => a.max(b),
        _ => unreachable!("{op:?} is no operator of fixed-point numbers"),
    };
    units.saturate(format.shape)
}

/// The quotient's units, rounded towards zero, or a number past the format's range if it is.
fn divide<'m>(a: Signal<'m>, b: Signal<'m>, format: FixedFormat) -> Signal<'m> {
    let (bits, point, known) = (format.shape.bits, format.fraction_bits as u32, b.range());
    if known.min == known.max && known.min.magnitude().count_ones() == 1 {
        let scaled = (a << point).round(known.min.bits() as u32 - 1, Rounding::TowardZero);
        return if known.min.is_negative() { -scaled } else { scaled };
    }
    let magnitude = |number: Signal<'m>| number.abs().wrap(unsigned(bits));
    // Against this divisor, the quotient's first bit is worth 2^bits units.
    let (dividend, divisor) =
        (magnitude(a).named("dividend"), (magnitude(b) << (bits - point)).named("divisor"));
    let digits = quotient(dividend, divisor, bits + 1).bits.bits(..bits);
    let size = a.eq(0).select(0, dividend.ge(divisor).select(BigInt::from(1) << bits, digits));
    (a.lt(0) ^ b.lt(0)).select(-size, size)
}
