//! Division and square root, a bit a step, with one adder a step and no multiplier.
//!
//! Neither restores a remainder that has gone negative. The next step adds in place of subtracting.

use super::Sticky;
use crate::hdl::Signal;
use crate::num::{signed, unsigned};

/// The first `bits` bits of `dividend / divisor`, the first of which is worth 1.
///
/// Both are unsigned, and the dividend is less than twice the divisor.
#[track_caller]
pub fn quotient<'m>(dividend: Signal<'m>, divisor: Signal<'m>, bits: u32) -> Sticky<'m> {
    let (m, shape) = (dividend.module(), signed(divisor.width() + 1));
    let divisor = divisor.resize(unsigned(shape.bits));
    let mut remainder = (dividend - divisor).wrap(shape).named("remainder0");
    let mut digits = vec![!remainder.top_bit()];
    for step in 1..bits {
        // The carry that completes a negation fills the place that doubling leaves empty.
        let subtracts = !remainder.top_bit();
        let doubled = m.concat([subtracts, remainder.bits(..shape.bits - 1)]);
        remainder = (doubled + (divisor ^ subtracts.repeat(shape.bits)))
            .wrap(shape)
            .named(format!("remainder{step}"));
        digits.push(!remainder.top_bit());
    }
    Sticky { bits: m.concat(digits.into_iter().rev()).named("quotient"), sticky: is_left(remainder, divisor) }
}

/// The square root of an unsigned integer, rounded down. It has half as many bits.
#[track_caller]
pub fn root(radicand: Signal<'_>) -> Sticky<'_> {
    let (m, bits) = (radicand.module(), radicand.width().div_ceil(2));
    let radicand = radicand.resize(unsigned(2 * bits));
    let (mut root, mut remainder) = (radicand.bits(..0), m.constant(0).resize(signed(1)));
    for step in 0..bits {
        let (shape, low) = (signed(step + 3), 2 * (bits - 1 - step));
        let subtracts = !remainder.top_bit();
        // Both `4 root + 3` and `-(4 root + 1)` end in two ones.
        let term = m.concat([m.constant(3), root.resize(unsigned(step + 1)) ^ subtracts.repeat(step + 1)]);
        remainder = (m.concat([radicand.bits(low..low + 2), remainder]) + term)
            .wrap(shape)
            .named(format!("remainder{step}"));
        root = m.concat([!remainder.top_bit(), root]);
    }
    Sticky { bits: root.named("root"), sticky: is_left(remainder, m.concat([m.constant(1), root])) }
}

/// Whether anything remains, once a negative `remainder` has had `taken` put back.
fn is_left<'m>(remainder: Signal<'m>, taken: Signal<'m>) -> Signal<'m> {
    let taken = taken.wrap(unsigned(remainder.width())) & remainder.top_bit().repeat(remainder.width());
    remainder.wrapping_add(taken).named("restored").any()
}
