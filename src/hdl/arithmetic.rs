//! Exact arithmetic, comparisons and shifts.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::module::WIDEST;
use super::{IntoSignal, Module, Signal};
use crate::error::Error;
use crate::ir::Op;
use crate::num::{Range, Shape};

impl<'m> Signal<'m> {
    /// `self op other` in the narrowest shape that holds every result.
    #[track_caller]
    pub(super) fn exact(self, op: Op, other: Self) -> Self {
        let (m, a, b) = (self.module, self.data(), other.data());
        let range = match op {
            Op::Add => &a.range + &b.range,
            Op::Sub => &a.range - &b.range,
            _ if std::rc::Rc::ptr_eq(&a, &b) => a.range.squared(),
            _ => &a.range * &b.range,
        };
        let shape = m.checked(range.shape());
        let operands = vec![self.value_in(m, shape.bits), other.value_in(m, shape.bits)];
        m.signal(m.op(op, operands, shape.bits), shape, range)
    }

    /// `self + other`, wrapped to this signal's shape.
    #[track_caller]
    #[must_use]
    pub fn wrapping_add(self, other: impl IntoSignal<'m>) -> Self {
        (self + other).wrap(self.shape())
    }

    /// `self - other`, wrapped to this signal's shape.
    #[track_caller]
    #[must_use]
    pub fn wrapping_sub(self, other: impl IntoSignal<'m>) -> Self {
        (self - other).wrap(self.shape())
    }

    /// Its magnitude, which is exact for the most negative value too.
    #[track_caller]
    #[must_use]
    pub fn abs(self) -> Self {
        let Range { min, max } = self.range();
        if !min.is_negative() {
            return self;
        }
        let negative = self.top_bit();
        let flipped = self.bits(..self.width() - 1) ^ negative.repeat(self.width() - 1);
        (flipped + negative).within(Range::new(0, max.max(-min)))
    }

    /// The lesser of the two.
    #[track_caller]
    #[must_use]
    pub fn min(self, other: impl IntoSignal<'m>) -> Self {
        let other = other.into_signal(self.module);
        let (a, b) = (self.range(), other.range());
        self.lt(other).select(self, other).within(Range::new(a.min.min(b.min), a.max.min(b.max)))
    }

    /// The greater of the two.
    #[track_caller]
    #[must_use]
    pub fn max(self, other: impl IntoSignal<'m>) -> Self {
        let other = other.into_signal(self.module);
        let (a, b) = (self.range(), other.range());
        self.lt(other).select(other, self).within(Range::new(a.min.max(b.min), a.max.max(b.max)))
    }

    /// The same value, known to lie in `range`.
    #[track_caller]
    pub(super) fn within(self, range: Range) -> Self {
        let shape = range.shape();
        self.module.signal(self.value_in(self.module, shape.bits), shape, range)
    }

    #[track_caller]
    fn compare(self, other: Self, op: impl FnOnce(Shape) -> Op) -> Self {
        let (m, shape) = (self.module, self.range().union(&other.range()).shape());
        m.opaque(m.op(op(shape), vec![self.value_in(m, shape.bits), other.value_in(m, shape.bits)], 1), false)
    }

    /// One bit, set if the values are equal.
    #[track_caller]
    #[must_use]
    pub fn eq(self, other: impl IntoSignal<'m>) -> Self {
        self.compare(other.into_signal(self.module), |_| Op::Eq)
    }

    /// One bit, set if the values differ.
    #[track_caller]
    #[must_use]
    pub fn ne(self, other: impl IntoSignal<'m>) -> Self {
        !self.eq(other)
    }

    /// One bit, set if `self < other`.
    #[track_caller]
    #[must_use]
    pub fn lt(self, other: impl IntoSignal<'m>) -> Self {
        let other = other.into_signal(self.module);
        if self.shape().signed && self.width() > 0 && other.range() == Range::exactly(0) {
            return self.top_bit();
        }
        self.compare(other, |shape| Op::Less { signed: shape.signed })
    }

    /// One bit, set if `self > other`.
    #[track_caller]
    #[must_use]
    pub fn gt(self, other: impl IntoSignal<'m>) -> Self {
        other.into_signal(self.module).lt(self)
    }

    /// One bit, set if `self <= other`.
    #[track_caller]
    #[must_use]
    pub fn le(self, other: impl IntoSignal<'m>) -> Self {
        !self.gt(other)
    }

    /// One bit, set if `self >= other`.
    #[track_caller]
    #[must_use]
    pub fn ge(self, other: impl IntoSignal<'m>) -> Self {
        !self.lt(other)
    }

    /// `self * 2^distance`, or with `left` unset, `self / 2^distance` rounded down.
    #[track_caller]
    pub(super) fn shift(self, distance: Self, left: bool) -> Self {
        let (m, span) = (self.module, distance.range());
        if span.min.is_negative() {
            let error =
                Error::new(format!("a shift's distance cannot be negative, and this one is from {span}"));
            return m.failed(error.help("wrap or saturate it to an unsigned shape"), self.shape());
        }
        let places = |distance: &BigInt| distance.to_u32().unwrap_or(u32::MAX).min(WIDEST + 1);
        let moved = |distance| {
            if left { &self.range() << places(distance) } else { &self.range() >> places(distance) }
        };
        let range = moved(&span.min).union(&moved(&span.max));
        // A shift by a constant keeps the sign, so that its result has a shape that the author can foresee.
        let own = self.shape();
        let bits = match left {
            true => own.bits + places(&span.max),
            false => own.bits.saturating_sub(places(&span.min)).max(1),
        };
        let shape = m.checked(Shape { bits, ..own });
        let (op, width) = if left {
            (Op::ShiftLeft, shape.bits)
        } else {
            (Op::ShiftRight { signed: own.signed }, own.bits)
        };
        let value = m.op(op, vec![self.value_in(m, width), distance.value_in(m, span.shape().bits)], width);
        m.signal(value.resize(shape.bits, own.signed), shape, range)
    }
}

impl Module {
    /// The sum of any number of terms. In a pipeline it becomes a tree.
    #[track_caller]
    pub fn sum<'m>(&'m self, terms: impl IntoIterator<Item = impl IntoSignal<'m>>) -> Signal<'m> {
        let mut total = self.constant(0);
        for term in terms {
            total = total + term;
        }
        total
    }
}
