//! Bits: slicing, joining, gates, selection and tables.

use std::ops::{Bound, RangeBounds};

use num_bigint::BigInt;

use super::{IntoSignal, Module, Signal};
use crate::error::Error;
use crate::ir::{Op, Value};
use crate::num::{Bits, Range, Shape, index_bits, signed, unsigned};

/// The most index bits of a table, or address bits of a memory.
pub(super) const MOST_INDEX_BITS: u32 = 20;
/// The most bits in a table or a memory.
const MOST_STORED_BITS: u64 = 1 << 26;

/// Collects a list that is to be indexed. It stops just past the limit, since the list may have no end.
pub(super) fn indexable<T>(list: impl IntoIterator<Item = T>) -> Vec<T> {
    list.into_iter().take((1 << MOST_INDEX_BITS) + 1).collect()
}

impl<'m> Signal<'m> {
    /// Some of its bits, as an unsigned number. Bit 0 is the lowest.
    #[track_caller]
    #[must_use]
    pub fn bits(self, range: impl RangeBounds<u32>) -> Self {
        let edge = |bound: Bound<&u32>, open: u32, is_end: bool| match bound {
            Bound::Included(&bit) => bit.saturating_add(is_end.into()),
            Bound::Excluded(&bit) => bit.saturating_add((!is_end).into()),
            Bound::Unbounded => open,
        };
        let (low, end) = (edge(range.start_bound(), 0, false), edge(range.end_bound(), self.width(), true));
        if low > end || end > self.width() {
            let error = Error::new(format!(
                "{} is {}, so it has no bits {low}..{end}",
                self.describe(),
                self.shape()
            ));
            return self.module.failed(error.help("a range of bits runs from the low one up"), Shape::BIT);
        }
        self.module.opaque(self.value().slice(low, end - low), false)
    }

    /// One of its bits.
    #[track_caller]
    #[must_use]
    pub fn bit(self, index: u32) -> Self {
        self.bits(index..=index)
    }

    /// Its highest bit, which is the sign if it is signed.
    #[track_caller]
    #[must_use]
    pub fn top_bit(self) -> Self {
        self.bit(self.width().saturating_sub(1))
    }

    /// `count` copies of its bits, side by side.
    #[track_caller]
    #[must_use]
    pub fn repeat(self, count: u32) -> Self {
        let fits =
            self.module.checked(unsigned(self.width().saturating_mul(count))).bits / self.width().max(1);
        self.module.opaque(Value::concat(std::iter::repeat_n(&self.value(), fits as usize)), false)
    }

    /// The same bits, read in two's complement.
    #[track_caller]
    #[must_use]
    pub fn as_signed(self) -> Self {
        self.wrap(signed(self.width()))
    }

    /// The same bits, read as an unsigned number.
    #[track_caller]
    #[must_use]
    pub fn as_unsigned(self) -> Self {
        self.wrap(unsigned(self.width()))
    }

    #[track_caller]
    pub(super) fn inverted(self) -> Self {
        let (m, shape) = (self.module, self.shape());
        let all_ones = Range::exactly(shape.wrap(&BigInt::from(-1)));
        m.signal(m.op(Op::Not, vec![self.value()], shape.bits), shape, &all_ones - &self.range())
    }

    /// A constant takes the other operand's shape. Otherwise the result is signed if both are.
    #[track_caller]
    pub(super) fn gate(self, op: Op, other: Self) -> Self {
        let m = self.module;
        let adapts = |constant: Self, to: Self| {
            let fits = |shape| constant.range().fits(shape);
            constant.data().value.is_const() && (fits(signed(to.width())) || fits(unsigned(to.width())))
        };
        let shape = match (self.shape(), other.shape()) {
            (a, _) if adapts(other, self) => a,
            (_, b) if adapts(self, other) => b,
            (a, b) if a.bits == b.bits => Shape { signed: a.signed && b.signed, ..a },
            (a, b) => {
                let error = Error::new(format!(
                    "the operands of this `{}` differ in width: {a} and {b}",
                    op.mnemonic()
                ));
                return m.failed(
                    error.help("widen one with `.resize(..)`, or a single bit with `.repeat(..)`"),
                    a,
                );
            }
        };
        m.opaque(
            m.op(op, vec![self.value_in(m, shape.bits), other.value_in(m, shape.bits)], shape.bits),
            shape.signed,
        )
    }

    /// One bit, set if any of its bits is.
    #[track_caller]
    #[must_use]
    pub fn any(self) -> Self {
        self.reduce(Op::Any)
    }

    /// One bit, set if all of its bits are.
    #[track_caller]
    #[must_use]
    pub fn all(self) -> Self {
        self.reduce(Op::All)
    }

    /// One bit, set if an odd number of its bits are.
    #[track_caller]
    #[must_use]
    pub fn parity(self) -> Self {
        self.reduce(Op::Parity)
    }

    #[track_caller]
    fn reduce(self, op: Op) -> Self {
        self.module.opaque(self.module.op(op, vec![self.value()], 1), false)
    }

    /// `then` if this one bit is set, and otherwise `otherwise`. Two of one shape keep that shape.
    #[track_caller]
    #[must_use]
    pub fn select(self, then: impl IntoSignal<'m>, otherwise: impl IntoSignal<'m>) -> Self {
        let m = self.module;
        let (a, b) = (then.into_signal(m), otherwise.into_signal(m));
        let range = a.range().union(&b.range());
        let keeps = |side: &Self| !side.data().value.is_const() || a.shape() == b.shape();
        let shapes = [a, b].into_iter().filter(keeps).map(Self::shape).filter(|&shape| range.fits(shape));
        let shape = shapes.max_by_key(|shape| shape.bits).unwrap_or(range.shape());
        let operands =
            vec![self.condition(m, "a `select`"), a.value_in(m, shape.bits), b.value_in(m, shape.bits)];
        m.signal(m.op(Op::Mux, operands, shape.bits), shape, range)
    }

    /// The option that this signal numbers, from 0. Past the end it is one of the options.
    #[track_caller]
    #[must_use]
    pub fn choose(self, options: impl IntoIterator<Item = impl IntoSignal<'m>>) -> Self {
        let m = self.module;
        let options = indexable(options);
        let index = m.opaque(self.index(m, options.len(), "the options"), false);
        let mut options: Vec<Self> = options.into_iter().map(|option| option.into_signal(m)).collect();
        for place in 0..index.width() {
            let mut chosen = Vec::new();
            for pair in options.chunks(2) {
                chosen.push(index.bit(place).select(pair[pair.len() - 1], pair[0]));
            }
            options = chosen;
        }
        options.first().copied().unwrap_or(self)
    }

    /// The entry that this signal numbers, from 0, or zero past the end.
    ///
    /// In a pipeline, a large table goes into block RAM.
    #[track_caller]
    #[must_use]
    pub fn lookup(self, entries: impl IntoIterator<Item = impl Into<BigInt>>) -> Self {
        let m = self.module;
        let mut entries: Vec<BigInt> = indexable(entries.into_iter().map(Into::into));
        let index = self.index(m, entries.len(), "the table");
        if self.range().max >= entries.len().into() {
            entries.push(BigInt::ZERO);
        }
        let range = Range::spanning(&entries);
        let shape = m.stored_shape(range.shape(), 1 << index.width());
        entries.resize(1 << index.width(), BigInt::ZERO);
        let table = Op::Table(entries.iter().map(|entry| Bits::wrapping(shape.bits, entry)).collect());
        m.signal(m.op(table, vec![index], shape.bits), shape, range)
    }

    /// Its bits as an index into `count` things.
    #[track_caller]
    pub(super) fn index(self, module: &Module, count: usize, things: &str) -> Value {
        if !(1..=1 << MOST_INDEX_BITS).contains(&count) {
            module.fail(Error::new(format!("{things} must have from 1 to {} entries", 1 << MOST_INDEX_BITS)));
            return Value::default();
        }
        self.fitted(module, unsigned(index_bits(count)), &format!("an index into {things}"))
    }
}

impl Module {
    /// The bits of `parts` side by side, the first lowest, as an unsigned number.
    #[track_caller]
    pub fn concat<'m>(&'m self, parts: impl IntoIterator<Item = Signal<'m>>) -> Signal<'m> {
        let mut value = Value::default();
        let mut width = 0;
        for part in parts {
            width += part.width();
            if self.checked(unsigned(width)).bits < width {
                break;
            }
            value.append(&self.value(part));
        }
        self.opaque(value, false)
    }

    /// The shape of each of `words` words, if there is room to store them.
    #[track_caller]
    pub(super) fn stored_shape(&self, shape: Shape, words: usize) -> Shape {
        let shape = self.checked(shape);
        if u64::from(shape.bits) * words as u64 > MOST_STORED_BITS {
            let size = format!("{words} words of {} bits", shape.bits);
            self.fail(Error::new(format!("{size} are more than the limit of {MOST_STORED_BITS} bits")));
            return Shape::BIT;
        }
        shape
    }
}
