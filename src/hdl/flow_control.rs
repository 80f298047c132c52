//! Back-pressure round a pipeline that never stops.
//!
//! An item is let in only when the FIFO at the far end is sure to have room for its result. No enable reaches
//! the pipeline's registers, so the handshake costs it no speed.

use super::{Bundle, Module, Piped, Signal, Step, Var};
use crate::error::Error;
use crate::ir::{Label, MemoryStyle};
use crate::num::{Shape, index_bits, signed, unsigned};

/// A deeper FIFO goes into block RAM.
const DEEPEST_IN_LUTS: usize = 64;

/// What decides when an item may enter a pipeline.
pub(super) struct Admission<'m> {
    /// To be set in the cycle in which an item enters.
    pub accepted: Var<'m>,
    pub credits: Option<Credits<'m>>,
    pub stepper: Option<Stepper<'m>>,
}

impl<'m> Admission<'m> {
    #[track_caller]
    pub fn new(m: &'m Module, name: &str, may_stall: bool, interval: u32) -> Self {
        let unset = Error::new(format!("nothing feeds `{name}`"));
        let accepted = m.required_wire(Label::derived(format!("{name}_accept")), Shape::BIT, unset);
        let credits = may_stall.then(|| Credits {
            name: name.into(),
            accepted,
            has_room: m.wire(&format!("{name}_has_room"), Shape::BIT),
        });
        Self {
            accepted,
            credits,
            stepper: (interval > 1).then(|| Stepper::new(m, name, interval, *accepted)),
        }
    }

    pub fn ready(&self) -> Signal<'m> {
        let needs = self
            .credits
            .iter()
            .map(|credits| *credits.has_room)
            .chain(self.stepper.as_ref().map(|stepper| stepper.free));
        needs.fold(self.accepted.module().constant(1), |all, need| all & need)
    }
}

/// Counts the cycles that an item takes, from the one after it enters.
pub(super) struct Stepper<'m> {
    pub step: Step<'m>,
    pub busy: Signal<'m>,
    /// The next item may enter in this cycle.
    pub free: Signal<'m>,
}

impl<'m> Stepper<'m> {
    fn new(m: &'m Module, name: &str, steps: u32, accepted: Signal<'m>) -> Self {
        let index = m.reg(&format!("{name}_step"), unsigned(index_bits(steps as usize)), 0);
        let (free, busy) =
            (m.reg(&format!("{name}_free"), Shape::BIT, 1), m.reg(&format!("{name}_busy"), Shape::BIT, 0));
        index.set(free.select(0, index.wrapping_add(1)));
        free.set(free.select(!accepted, index.eq(steps - 2)));
        busy.set(accepted | !free);
        let first = accepted.delay(1).named(format!("{name}_first"));
        let label = |signal: Signal<'m>, name: &str| signal.labelled(Some(name.into()));
        let step =
            Step { index: label(*index, "step"), first: label(first, "first"), last: label(*free, "last") };
        Self { step, busy: *busy, free: *free }
    }
}

pub(super) struct Credits<'m> {
    name: String,
    accepted: Var<'m>,
    has_room: Var<'m>,
}

impl<'m> Credits<'m> {
    /// Puts the FIFO after the pipeline. Gives its output, and the wire by which its consumer says it is ready.
    #[track_caller]
    pub fn buffer<T: Bundle<'m>>(
        self,
        piped: Piped<'m, T>,
        interval: u32,
    ) -> (Piped<'m, T>, Option<Var<'m>>) {
        let m = piped.valid.module();
        let name = |part: &str| format!("{}_{part}", self.name);
        // A credit is away for the latency and one cycle more. One entry covers the item that enters while the
        // count is a cycle behind, and one keeps the count short of its limit at full rate.
        let depth = ((piped.latency + 1).div_ceil(interval) as usize + 2).next_power_of_two();
        let in_blocks = depth > DEEPEST_IN_LUTS && m.platform().block_rams_keep_up();

        m.describe(&format!(
            "An item enters {0} only when {0}_fifo is sure to have room for its result. The counts {0}_minus_credits \
             and {0}_minus_stored are negated, so their top bits say that there is room and that there is a result.",
            self.name
        ));

        let (ready, valid) = (m.ready_wire(&self.name), m.reg(&name("valid"), Shape::BIT, 0));
        let advance = (!valid | ready).named(name("advance"));
        let reading = m.wire(&name("read"), Shape::BIT);
        // Each count is offset so that its sign answers the one question that is asked of it.
        let count = |part: &str, start: i64, up: Signal<'m>, down: Signal<'m>| {
            let count = m.reg(&name(part), signed(index_bits(depth) + 1), start);
            count.set(count.step(up, down));
            count.top_bit()
        };
        reading.set(count("minus_stored", 0, *reading, piped.valid) & advance);
        let (entered, left) =
            (self.accepted.delay(1).named(name("entered")), reading.delay(1).named(name("left")));
        self.has_room.set(count("minus_credits", 1 - depth as i64, entered, left));

        let pointer = |part: &str, moves: Signal<'m>| {
            let pointer = m.reg(&name(part), unsigned(index_bits(depth)), 0);
            pointer.set_when(moves, pointer.wrapping_add(1));
            pointer
        };
        let word = m.concat(piped.data.signals().into_iter().map(|(signal, _)| signal));
        let fifo =
            m.memory(&name("fifo"), unsigned(word.width().max(1)), depth, None, MemoryStyle::Distributed);
        let (write_at, read_at) = (pointer("write_at", piped.valid), pointer("read_at", *reading));
        m.when(piped.valid, || fifo.write(write_at, word));
        let read_cycles = if in_blocks { 2 } else { 0 };
        let word =
            if in_blocks { fifo.read_after(read_cycles, read_at, advance) } else { fifo.read(read_at) };
        let arriving = (0..read_cycles).fold(*reading, |earlier, _| {
            let later = m.reg(&name("fetching"), Shape::BIT, 0);
            later.set_when(advance, earlier);
            *later
        });
        valid.set_when(advance, arriving);

        let mut rest = word.sample(advance).named(name("result"));
        let data = piped.data.map_signals(&mut |like, _| {
            let field = m.signal(rest.bits(..like.width()).value(), like.shape(), like.range());
            rest = rest.bits(like.width()..);
            field.labelled(like.data().name.clone())
        });
        (Piped { data, valid: *valid, latency: piped.latency + 2 + read_cycles }, Some(ready))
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
