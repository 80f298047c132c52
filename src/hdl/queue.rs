//! A memory whose words leave in order, as a stream.

use super::{Bundle, Module, Piped, Signal, Var};
use crate::ir::MemoryStyle;
use crate::num::{Shape, index_bits, signed, unsigned};

/// A deeper memory goes into block RAM.
pub(super) const DEEPEST_IN_LUTS: usize = 64;

/// The counts and the reading side of a FIFO or a reorder buffer.
pub(super) struct Queue<'m> {
    module: &'m Module,
    name: String,
    /// A power of two.
    depth: usize,
    read_cycles: u32,
    ready: Var<'m>,
    valid: Var<'m>,
    advance: Signal<'m>,
    reading: Var<'m>,
}

impl<'m> Queue<'m> {
    /// `arrived` is set once for each word that may leave.
    #[track_caller]
    pub fn new(m: &'m Module, name: &str, depth: usize, arrived: Signal<'m>) -> Self {
        let (ready, valid) = (m.ready_wire(name), m.reg(&format!("{name}_valid"), Shape::BIT, 0));
        let advance = (!valid | ready).named(format!("{name}_advance"));
        let reading = m.wire(&format!("{name}_read"), Shape::BIT);
        let read_cycles = if depth > DEEPEST_IN_LUTS && m.platform().block_rams_keep_up() { 2 } else { 0 };
        let queue = Self { module: m, name: name.into(), depth, read_cycles, ready, valid, advance, reading };
        let has_word = queue.is_negative("minus_stored", 0, *reading, arrived);
        // This feeds a carry chain, so it does not wait for `advance`, which drives the whole output register.
        reading.set(valid.select(has_word & ready, has_word));
        queue
    }

    fn name(&self, part: &str) -> String {
        format!("{}_{part}", self.name)
    }

    /// Each count is offset so that its sign answers the one question that is asked of it.
    fn is_negative(&self, part: &str, start: i64, up: Signal<'m>, down: Signal<'m>) -> Signal<'m> {
        let count = self.module.reg(&self.name(part), signed(index_bits(self.depth) + 1), start);
        count.set(count.step(up, down));
        count.top_bit()
    }

    /// Set while fewer than `credits` items have been accepted and not read. It is two cycles behind.
    pub fn has_room(&self, accepted: Signal<'m>, credits: usize) -> Signal<'m> {
        let entered = accepted.delay(1).named(self.name("entered"));
        let left = self.reading.delay(1).named(self.name("left"));
        self.is_negative("minus_credits", -(credits as i64), entered, left)
    }

    /// An address that goes up by one whenever `moves` is set.
    pub fn pointer(&self, part: &str, moves: Signal<'m>) -> Signal<'m> {
        self.module.counter(&self.name(part), index_bits(self.depth), moves)
    }

    pub fn read_pointer(&self) -> Signal<'m> {
        self.pointer("read_at", *self.reading)
    }

    /// A memory for `data`. Gives the word that is on its way out.
    #[track_caller]
    pub fn store(
        &self,
        part: &str,
        data: &impl Bundle<'m>,
        writes: Signal<'m>,
        write_at: Signal<'m>,
        read_at: Signal<'m>,
    ) -> Signal<'m> {
        let m = self.module;
        let word = m.concat(data.signals().into_iter().map(|(signal, _)| signal));
        if word.width() == 0 {
            return word;
        }
        let memory = m.memory(&self.name(part), word.shape(), self.depth, None, MemoryStyle::Distributed);
        m.when(writes, || memory.write(write_at, word));
        match self.read_cycles {
            0 => memory.read(read_at),
            cycles => memory.read_after(cycles, read_at, self.advance),
        }
    }

    /// Offers `word` as signals that are `like` these. Also gives the wire by which its consumer says it is ready.
    #[track_caller]
    pub fn deliver<T: Bundle<'m>>(self, word: Signal<'m>, like: &T) -> (Piped<'m, T>, Var<'m>) {
        let m = self.module;
        let arriving = (0..self.read_cycles).fold(*self.reading, |earlier, _| {
            let later = m.reg(&self.name("fetching"), Shape::BIT, 0);
            later.set_when(self.advance, earlier);
            *later
        });
        self.valid.set_when(self.advance, arriving);
        let word =
            if word.width() == 0 { word } else { word.sample(self.advance).named(self.name("result")) };
        let (data, _) = m.split_like(like, word.value());
        (Piped { data, valid: *self.valid, latency: 2 + self.read_cycles }, self.ready)
    }
}

impl Module {
    /// A register that goes up by one, and wraps, whenever `moves` is set.
    pub(super) fn counter<'m>(&'m self, name: &str, bits: u32, moves: Signal<'m>) -> Signal<'m> {
        let counter = self.reg(name, unsigned(bits), 0);
        counter.set_when(moves, counter.wrapping_add(1));
        *counter
    }
}

impl Signal<'_> {
    /// `self + up - down` for two single bits, wrapped, with one carry chain and no logic before it.
    fn step(self, up: Self, down: Self) -> Self {
        let m = self.module;
        let chain = m.concat([m.constant(1), self]).wrapping_add(m.concat([up, down.repeat(self.width())]));
        chain.bits(1..).wrap(self.shape())
    }
}
