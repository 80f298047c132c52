//! Back-pressure round a pipeline that never stops.
//!
//! An item is let in only when the FIFO at the far end is sure to have room for its result. No enable reaches
//! the pipeline's registers, so the handshake costs it no speed.

use super::queue::Queue;
use super::{Bundle, Module, Piped, Signal, Step, Var};
use crate::error::Error;
use crate::ir::Label;
use crate::num::{Shape, index_bits, unsigned};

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
        // A credit is away for the latency and one cycle more. One entry covers the item that enters while the
        // count is a cycle behind, and one keeps the count short of its limit at full rate.
        let depth = ((piped.latency + 1).div_ceil(interval) as usize + 2).next_power_of_two();

        m.describe(&format!(
            "An item enters {0} only when {0}_fifo is sure to have room for its result. The counts are negated, so their \
             top bits say that there is room ({0}_minus_credits), a result ({0}_minus_stored) and a second \
             ({0}_minus_spare).",
            self.name
        ));

        let queue = Queue::new(m, &self.name, depth, piped.valid);
        self.has_room.set(queue.has_room(*self.accepted, depth - 1));
        let (write_at, read_at) = (queue.pointer("write_at", piped.valid), queue.read_pointer());
        let word = queue.store("fifo", &piped.data, piped.valid, write_at, read_at);
        let (out, ready) = queue.deliver(word, &piped.data);
        (Piped { latency: piped.latency + out.latency, ..out }, Some(ready))
    }
}
