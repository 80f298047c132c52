//! Operands: bits drawn from nodes and constants.

use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::NodeId;
use crate::num::Bits;

/// One bit of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bit {
    Const(bool),
    Of(NodeId, u32),
}

/// A run of an operand's bits that have one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chunk {
    /// At most 64 constant bits.
    Const { word: u64, width: u32 },
    /// Consecutive bits of a node.
    Slice { node: NodeId, low: u32, width: u32 },
    /// Copies of one bit of a node.
    Repeat { node: NodeId, bit: u32, width: u32 },
}

impl Chunk {
    pub fn width(self) -> u32 {
        let (Self::Const { width, .. } | Self::Slice { width, .. } | Self::Repeat { width, .. }) = self;
        width
    }

    /// The node that it reads, and which of that node's bits.
    pub fn source(self) -> Option<(NodeId, std::ops::Range<u32>)> {
        match self {
            Self::Const { .. } => None,
            Self::Slice { node, low, width } => Some((node, low..low + width)),
            Self::Repeat { node, bit, .. } => Some((node, bit..bit + 1)),
        }
    }

    fn bit(self, index: u32) -> Bit {
        match self {
            Self::Const { word, .. } => Bit::Const(word >> index & 1 == 1),
            Self::Slice { node, low, .. } => Bit::Of(node, low + index),
            Self::Repeat { node, bit, .. } => Bit::Of(node, bit),
        }
    }

    fn slice(self, start: u32, width: u32) -> Self {
        match self {
            Self::Const { word, .. } => {
                Self::Const { word: word.unbounded_shr(start) & !u64::MAX.unbounded_shl(width), width }
            }
            Self::Slice { node, low, .. } => Self::Slice { node, low: low + start, width },
            Self::Repeat { node, bit, .. } => Self::Repeat { node, bit, width },
        }
    }
}

/// A vector of bits, lowest first. Equal vectors have equal chunks, however they were put together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    chunks: SmallVec<[Chunk; 2]>,
}

impl Value {
    pub fn of(node: NodeId, width: u32) -> Self {
        Chunk::Slice { node, low: 0, width }.into()
    }

    pub fn zero(width: u32) -> Self {
        Self::repeat(Bit::Const(false), width)
    }

    pub fn one() -> Self {
        Self::repeat(Bit::Const(true), 1)
    }

    pub fn number(width: u32, value: usize) -> Self {
        Self::from(&Bits::new(width, value))
    }

    pub fn repeat(bit: Bit, width: u32) -> Self {
        let mut value = Self::default();
        value.push_copies(bit, width);
        value
    }

    /// Joins `parts`, the first lowest.
    pub fn concat<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut value = Self::default();
        parts.into_iter().for_each(|part| value.append(part));
        value
    }

    pub fn width(&self) -> u32 {
        self.chunks.iter().map(|chunk| chunk.width()).sum()
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    /// Each chunk with the position of its lowest bit.
    pub fn placed_chunks(&self) -> impl Iterator<Item = (u32, Chunk)> + '_ {
        self.chunks.iter().scan(0, |next, &chunk| {
            let low = *next;
            *next += chunk.width();
            Some((low, chunk))
        })
    }

    /// The node and bits behind each chunk that is not constant.
    pub fn sources(&self) -> impl Iterator<Item = (NodeId, std::ops::Range<u32>)> + '_ {
        self.chunks.iter().filter_map(|chunk| chunk.source())
    }

    pub fn bits(&self) -> impl DoubleEndedIterator<Item = Bit> + '_ {
        self.chunks.iter().flat_map(|&chunk| (0..chunk.width()).map(move |index| chunk.bit(index)))
    }

    /// Bit `index`, or zero past the top.
    pub fn bit(&self, index: u32) -> Bit {
        let holder = self.placed_chunks().find(|(start, chunk)| index < start + chunk.width());
        holder.map_or(Bit::Const(false), |(start, chunk)| chunk.bit(index - start))
    }

    pub fn top_bit(&self) -> Bit {
        self.bits().next_back().unwrap_or(Bit::Const(false))
    }

    pub fn is_const(&self) -> bool {
        self.sources().next().is_none()
    }

    pub fn as_const(&self) -> Option<Bits> {
        self.is_const().then(|| self.evaluate(|_| unreachable!("a constant reads no node")))
    }

    /// Its bits, given the bits of each node.
    pub fn evaluate<'a>(&self, node_bits: impl Fn(NodeId) -> &'a Bits) -> Bits {
        let mut parts = self.chunks.iter().map(|&chunk| match chunk {
            Chunk::Const { word, width } => Bits::new(width, word),
            Chunk::Slice { node, low, width } => node_bits(node).slice(low, width),
            Chunk::Repeat { node, bit, width } if node_bits(node).bit(bit) => Bits::ones(width),
            Chunk::Repeat { width, .. } => Bits::zero(width),
        });
        let mut bits = parts.next().unwrap_or_default();
        parts.for_each(|part| bits.append(&part));
        bits
    }

    /// The `width` bits from `low`, or as many of them as there are.
    pub fn slice(&self, low: u32, width: u32) -> Self {
        let mut value = Self::default();
        value.append_slice(self, low, width);
        value
    }

    /// The bits from `low` up.
    #[expect(clippy::wrong_self_convention, reason = "it names a place to start from, and converts nothing")]
    pub fn from_bit(&self, low: u32) -> Self {
        self.slice(low, u32::MAX - low)
    }

    /// Cuts it to `width`, or extends it with its sign or with zeros.
    pub fn resize(&self, width: u32, signed: bool) -> Self {
        let mut value = self.slice(0, width);
        let fill = if signed { self.top_bit() } else { Bit::Const(false) };
        value.push_copies(fill, width - value.width());
        value
    }

    /// With `places` zeros below it.
    pub fn shifted_up(&self, places: u32) -> Self {
        Self::concat([&Self::zero(places), self])
    }

    pub fn low_zeros(&self) -> u32 {
        self.bits().take_while(|&bit| bit == Bit::Const(false)).count() as u32
    }

    /// The fewest low bits that [`Self::resize`] turns back into this value, and the sign that it needs.
    pub fn unextended(&self) -> (Self, bool) {
        let top = self.top_bit();
        let copies = self.bits().rev().take_while(|&bit| bit == top).count() as u32;
        match top {
            Bit::Const(false) => (self.slice(0, self.width() - copies), false),
            _ if copies == 1 => (self.clone(), false),
            _ => (self.slice(0, self.width() - copies + 1), true),
        }
    }

    /// The same bits of other values: `replacement` gives the value that stands for each node.
    pub fn substitute<'a>(&self, replacement: impl Fn(NodeId) -> &'a Self) -> Self {
        let mut value = Self::default();
        for &chunk in &self.chunks {
            match chunk {
                Chunk::Const { .. } => value.push(chunk),
                Chunk::Slice { node, low, width } => value.append_slice(replacement(node), low, width),
                Chunk::Repeat { node, bit, width } => value.push_copies(replacement(node).bit(bit), width),
            }
        }
        value
    }

    pub fn append(&mut self, high: &Self) {
        high.chunks.iter().for_each(|&chunk| self.push(chunk));
    }

    fn append_slice(&mut self, source: &Self, low: u32, width: u32) {
        for (start, chunk) in source.placed_chunks() {
            let (from, to) = (low.max(start), (low + width).min(start + chunk.width()));
            if from < to {
                self.push(chunk.slice(from - start, to - from));
            }
        }
    }

    fn push_copies(&mut self, bit: Bit, width: u32) {
        match bit {
            Bit::Of(node, bit) => self.push(Chunk::Repeat { node, bit, width }),
            Bit::Const(high) => {
                let full = Chunk::Const { word: if high { u64::MAX } else { 0 }, width: 64 };
                (0..width).step_by(64).for_each(|done| self.push(full.slice(0, (width - done).min(64))));
            }
        }
    }

    /// Lets the last chunk take all that it can, which makes the chunks of a vector unique.
    fn push(&mut self, mut chunk: Chunk) {
        while chunk.width() > 0 {
            let taken = self.chunks.last_mut().map_or(0, |last| absorb(last, chunk));
            if taken == 0 {
                return self.chunks.push(match chunk {
                    Chunk::Repeat { node, bit, width: 1 } => Chunk::Slice { node, low: bit, width: 1 },
                    _ => chunk,
                });
            }
            chunk = chunk.slice(taken, chunk.width() - taken);
        }
    }
}

/// Grows `last` by the low bits of `next` that continue it, and says how many those were.
fn absorb(last: &mut Chunk, next: Chunk) -> u32 {
    let (run, copies) =
        if matches!(next, Chunk::Repeat { .. }) { (1, next.width()) } else { (next.width(), 1) };
    let before = last.width();
    *last = match (*last, next) {
        (Chunk::Const { word, width }, Chunk::Const { word: high, .. }) => {
            Chunk::Const { word: word | high.unbounded_shl(width), width: (width + run).min(64) }
        }
        (Chunk::Slice { node, low, width }, _) if next.bit(0) == Bit::Of(node, low + width) => {
            Chunk::Slice { node, low, width: width + run }
        }
        (Chunk::Slice { node, low: bit, width: width @ 1 } | Chunk::Repeat { node, bit, width }, _)
            if next.bit(0) == Bit::Of(node, bit) =>
        {
            Chunk::Repeat { node, bit, width: width + copies }
        }
        _ => return 0,
    };
    last.width() - before
}

impl From<Chunk> for Value {
    fn from(chunk: Chunk) -> Self {
        let mut value = Self::default();
        value.push(chunk);
        value
    }
}

impl From<&Bits> for Value {
    fn from(bits: &Bits) -> Self {
        let words = (0..bits.width()).step_by(64).map(|low| bits.slice(low, (bits.width() - low).min(64)));
        let chunk =
            |part: Bits| Chunk::Const { word: part.unsigned().to_u64().unwrap_or(0), width: part.width() };
        Self { chunks: words.map(chunk).collect() }
    }
}

impl FromIterator<Bit> for Value {
    fn from_iter<I: IntoIterator<Item = Bit>>(bits: I) -> Self {
        let mut value = Self::default();
        bits.into_iter().for_each(|bit| value.push_copies(bit, 1));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_bits_make_equal_values() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut joined = Value::default();
            for _ in 0..5 {
                let node = NodeId(random.u32(0..2));
                joined.append(&match random.u8(0..3) {
                    0 => Value::from(&Bits::new(random.u32(0..100), random.u128(..))),
                    1 => Value::of(node, 6).slice(random.u32(0..4), random.u32(0..3)),
                    _ => Value::repeat(Bit::Of(node, random.u32(0..4)), random.u32(0..3)),
                });
            }
            assert_eq!(joined, joined.bits().collect());
            let (core, signed) = joined.unextended();
            assert_eq!(core.resize(joined.width(), signed), joined);
        }
    }
}
