//! `a * b + c` with one rounding.
//!
//! The sum is made in a window a little wider than the product. An addend that is at most two places above the
//! product, or anywhere below, slides down from the top of the window. One that is higher leaves room for few of
//! the product's bits, so the product moves down a whole significand and the addend slides that much less.
//!
//! Subnormal operands and results need no shifter of their own: the window keeps two more bits below the product,
//! and normalising stops at the least exponent.

use super::round::{Cases, Unrounded};
use super::{Flagged, Float};
use crate::arith::Sticky;
use crate::hdl::Signal;
use crate::num::{index_bits, unsigned};

impl<'m> Float<'m> {
    /// `self * factor + addend`, rounded once.
    #[track_caller]
    pub fn mul_add(self, factor: Self, addend: Self) -> Flagged<'m> {
        let (m, format) = (self.bits().module(), self.format());
        let (a, b, c) = (self.fields("a"), self.alike(factor).fields("b"), self.alike(addend).fields("c"));
        let (x, y, z) = (a.stored(), b.stored(), c.stored());
        let precision = format.precision();
        let below = if format.has_subnormals() { 3 } else { 1 };
        let window = 2 * precision + 2 + below;
        let (product_sign, no_product) = (a.sign ^ b.sign, (a.zero | b.zero).named("no_product"));
        let subtracts = (product_sign ^ c.sign).named("subtracts");

        // How far the addend is below the top of the window, with the product at the top and then with it moved down.
        let apart = (x.exponent + y.exponent - z.exponent).named("apart");
        let [near_gap, far_gap] = [0, precision as i32].map(|moved| apart + (moved + 3 - format.bias()));
        let is_far = (near_gap.lt(0) | no_product).named("far");
        let gap_bits = unsigned(far_gap.range().max.bits() as u32);
        let far_gap =
            (far_gap.lt(0) | no_product).select(0, far_gap.wrap(unsigned(index_bits(precision as usize))));
        let distance = is_far.select(far_gap, near_gap.wrap(gap_bits)).named("distance");
        let top_exponent = (z.exponent + distance).named("top_exponent");
        let present = |significand: Signal<'m>, is_zero: Signal<'m>| match format.has_subnormals() {
            true => significand,
            false => significand & !is_zero.repeat(significand.width()),
        };
        let aligned =
            Sticky::exact(present(z.significand, c.zero)).shift_right(distance, window, "aligned").jammed();
        let product = (x.significand * y.significand).resize(unsigned(2 * precision)).named("product");
        let lowered = Sticky::exact(present(product, no_product)).top(precision + below).jammed();
        let product = is_far.select(lowered, product << (below + 1)).named("placed");

        // A difference comes out one short. If that is negative its inverse is the magnitude, and if not it gains one.
        let width = window + 2;
        let flipped = aligned.resize(unsigned(width)) ^ subtracts.repeat(width);
        let total = (product + flipped).wrap(unsigned(width)).named("total");
        let is_reversed = (subtracts & total.top_bit()).named("reversed");
        let magnitude = ((total ^ is_reversed.repeat(width)) + (subtracts & !is_reversed))
            .wrap(unsigned(width))
            .named("magnitude");

        let limit = format.has_subnormals().then_some(top_exponent);
        let (significand, distance) =
            Sticky::exact(magnitude).normalize(width - 1, limit, precision + 2, "normalized");
        let is_zero = if format.has_subnormals() { !magnitude.any() } else { !significand.bits.top_bit() };
        let sign = is_zero.select(product_sign & c.sign, product_sign ^ is_reversed);

        let product_special = a.special | b.special;
        let (product_nan, no_result) = (a.nan | b.nan, (a.zero & b.infinite) | (b.zero & a.infinite));
        let cancels = product_special & !product_nan & c.infinite & subtracts;
        let invalid = a.signalling | b.signalling | c.signalling | no_result | cancels;
        let special = product_special | c.special;
        let cases = Cases {
            invalid,
            ..Cases::new(product_nan | c.nan | no_result | cancels, special, m.constant(0))
        };
        let sign = special.select(c.special.select(c.sign, product_sign), sign);
        Unrounded::new(sign, top_exponent - distance + 1, significand, cases).round_in_place(format)
    }
}
