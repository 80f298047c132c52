//! Loops: a pipeline in a ring, and a buffer that puts its results back in order.
//!
//! The ring never stops. An item enters only when the buffer has a slot for it, and that slot's address is its tag.

use super::queue::{DEEPEST_IN_LUTS, Queue};
use super::stream::Pace;
use super::{Bundle, Module, Signal, Stream};
use crate::error::Error;
use crate::ir::MemoryStyle;
use crate::num::{Shape, index_bits, unsigned};

/// The registers of the ring that are not its body's: one at the entry and one at the exit.
const RING_REGISTERS: u32 = 2;
/// More cycles than it takes for a finished item to be noticed and read, and for its slot to be offered again.
const SLOT_TURNAROUND: u32 = 32;

/// What one pass round a [`Stream::recirculate`] loop gives.
pub struct Pass<'m, S, R> {
    /// The state for the next pass. Each signal must fit the shape that it had on entry.
    pub next: S,
    /// What the item leaves with, if this pass is its last. Put `done` in it to learn whether the loop converged.
    pub result: R,
    /// One bit, set if the item needs no further pass.
    pub done: Signal<'m>,
}

impl<'m, S: Bundle<'m>, C: Bundle<'m>, K: Bundle<'m>> Stream<'m, (S, C, K)> {
    /// Runs `body` on each item until it is done, and at most `most_passes` times. Results keep their order.
    ///
    /// An item is `(state, captured, kept)`. The state changes in each pass, the captured signals go round with it
    /// unchanged, and the kept ones wait in a RAM and leave beside the result. Use `()` for a part with no signals.
    ///
    /// The body is pipelined, and starts one pass each clock: that of a returning item, or else of a new one. So
    /// items take about as many cycles as they have passes, unless one straggles for long enough to fill the buffer,
    /// which holds at least twice the ring. The stream must have a ready signal.
    ///
    /// ```
    /// use gatewright::hdl::Pass;
    /// use gatewright::prelude::*;
    ///
    /// let m = Module::new("odd_part", Platform::new(Target::ECP5_85K, Mhz(200)));
    /// let numbers = m.input_stream("s_axis", ("n", unsigned(8))).map(|n| (n, (), ()));
    /// let odd = numbers.recirculate("halve", 8, |n, ()| Pass { next: n >> 1, result: n, done: n.bit(0) });
    /// m.output_stream("m_axis", odd);
    ///
    /// let run = m.finish()?.simulator().run(&[Items::from_samples([96, 7, 20])], Traffic::FULL_RATE)?;
    /// assert_eq!(run.outputs, [Items::from_samples([3, 7, 5])]);
    /// # Ok::<(), gatewright::Error>(())
    /// ```
    #[track_caller]
    pub fn recirculate<R: Bundle<'m>>(
        self,
        name: &str,
        most_passes: u32,
        body: impl FnOnce(S, C) -> Pass<'m, S, R>,
    ) -> Stream<'m, (R, K)> {
        let (m, before, frame_end) = (self.valid.module(), self.pace, self.last);
        let part = |part: &str| format!("{name}_{part}");
        if self.ready.is_none() {
            let error =
                Error::new(format!("a loop cannot take an item each clock, so `{name}` needs tready"));
            m.fail(error.help("give the input port a ready signal"));
        }
        let most_passes = m.checked_interval(most_passes);
        let [has_gap, returning] = ["has_gap", "returning"].map(|bit| m.reg(&part(bit), Shape::BIT, 0));
        let ((state, captured, kept), accepted) = self.consume(has_gap);
        let accepted = accepted.named(part("accept"));

        let first_pass = m.constant(0).resize(unsigned(index_bits(most_passes as usize).max(1)));
        let mut feedback = Vec::new();
        let entering =
            (state, captured, first_pass.labelled(Some("pass".into()))).map_signals(&mut |new, encoding| {
                let label = new.data().name.clone();
                let stem = part(label.as_deref().unwrap_or("value"));
                let back = m.wire(&format!("{stem}_back"), new.shape());
                feedback.push((back, encoding));
                returning.select(back, new).resize(new.shape()).sample(1).named(stem).labelled(label)
            });
        let occupied = (accepted | returning).delay(1).named(part("occupied"));
        let piped = m.pipeline(name, occupied, entering, |(state, captured, pass)| {
            let Pass { next, result, done } = body(state, captured.map_signals(&mut |signal, _| signal));
            let done = m.opaque(done.condition(m, "`done`"), false);
            let again = (!done & pass.ne(most_passes - 1)).named("again");
            (
                (next, captured, pass.wrapping_add(1).named("next_pass")),
                result,
                again,
                pass.eq(0).named("first"),
            )
        });
        let (onward, result, again, is_first) = piped.data;
        let onward = onward.signals();
        if !onward.iter().map(|(_, encoding)| encoding).eq(feedback.iter().map(|(_, encoding)| encoding)) {
            m.fail(Error::new(format!(
                "the next state of `{name}` differs in number or format from the first"
            )));
        }
        for ((back, _), (signal, _)) in feedback.into_iter().zip(onward) {
            back.set(signal.sample(1));
        }
        returning.set(piped.valid & again);

        // The ring's length settles the tags' width, so they go round beside the pipeline.
        let period = piped.latency + RING_REGISTERS;
        let depth = (2 * period + SLOT_TURNAROUND).next_power_of_two() as usize;
        let retiring = m.wire(&part("retire"), Shape::BIT);
        let queue = Queue::new(m, name, depth, *retiring);
        // Two more items can enter before `has_gap` knows of the one that took the last credit.
        has_gap.set(queue.has_room(accepted, depth - 2) & !(piped.valid & again));
        let (new_tag, read_at) = (queue.pointer("new_tag", accepted), queue.read_pointer());
        let tag = m.wire(&part("tag"), new_tag.shape());
        let entering_tag = returning.select(tag, new_tag).labelled(Some(part("ring_tag").into()));
        tag.set(
            (0..period).fold(entering_tag, |tag, _| tag.sample(1).labelled(entering_tag.data().name.clone())),
        );

        let exit = Exit {
            valid: piped.valid.delay(1).named(part("exit")),
            is_first: (piped.valid & is_first).delay(1).named(part("first_exit")),
            is_final: !returning,
            tag: *tag,
        };
        retiring.set(exit.finished_in_order(name, depth));
        let result =
            result.map_signals(&mut |signal, _| signal.sample(1).labelled(signal.data().name.clone()));
        let kept = (kept, frame_end);
        let word = m.concat([
            queue.store("results", &result, exit.valid, exit.tag, read_at),
            queue.store("kept", &kept, accepted, new_tag, read_at),
        ]);
        let (out, ready) = queue.deliver(word, &(result, kept));
        m.describe(&format!(
            "{name} is a ring of {period} stages, round which an item goes up to {most_passes} times. A returning \
             item goes before a new one. {name}_results holds each result at its item's tag, until its turn comes."
        ));

        let longest = most_passes.saturating_mul(period).saturating_add(SLOT_TURNAROUND);
        let pace = Pace {
            latency: before.latency.map(|cycles| cycles.saturating_add(longest)),
            varies: true,
            interval: before.interval.max(most_passes),
        };
        let (result, (kept, last)) = out.data;
        Stream { data: (result, kept), valid: out.valid, last, ready: Some(ready), pace }
    }
}

/// The item at the end of the ring.
struct Exit<'m> {
    valid: Signal<'m>,
    /// Set only with `valid`.
    is_first: Signal<'m>,
    is_final: Signal<'m>,
    tag: Signal<'m>,
}

impl<'m> Exit<'m> {
    /// Set once for each item, in the order in which they entered, when it has finished.
    ///
    /// Each pass writes a flag at its tag. First passes end in order, so a count of them tells which flags are
    /// fresh, and a reset need clear none. Flags are polled one after another through a pipeline, which starts
    /// again from the oldest item whenever that has not finished.
    #[track_caller]
    fn finished_in_order(&self, name: &str, depth: usize) -> Signal<'m> {
        let m: &Module = self.tag.module();
        let part = |part: &str| format!("{name}_{part}");
        // One bit more than a tag tells a full buffer from an empty one.
        let (tag_bits, bank_bits) = (index_bits(depth), index_bits(DEEPEST_IN_LUTS));
        let seen = m.counter(&part("seen"), tag_bits + 1, self.is_first);
        let poll_at = m.reg(&part("poll_at"), seen.shape(), 0);
        let bank = |bank: usize| {
            let name = part(&format!("finished{bank}"));
            let flags = m.memory(&name, Shape::BIT, DEEPEST_IN_LUTS, None, MemoryStyle::Distributed);
            let writes = self.valid & self.tag.bits(bank_bits..).eq(bank);
            m.when(writes, || flags.write(self.tag.bits(..bank_bits), self.is_final));
            flags.read(poll_at.bits(..bank_bits))
        };
        let flags: Vec<_> = (0..depth / DEEPEST_IN_LUTS).map(bank).collect();
        let question = (poll_at.bits(bank_bits..tag_bits), flags, (poll_at ^ seen).named(part("unpolled")));
        let answer = m.pipeline(&*part("poll"), true, question, |(bank, flags, unpolled)| {
            (bank.choose(flags) & unpolled.any()).named("finished")
        });

        let miss = m.wire(&part("miss"), Shape::BIT);
        let counts = (0..answer.latency).fold(m.constant(1), |counts, stage| {
            (counts & !miss).delay(1).named(part(&format!("asked{stage}")))
        });
        miss.set(counts & !answer.data);
        let hit = (counts & answer.data).named(part("hit"));
        let oldest = m.counter(&part("oldest"), tag_bits + 1, hit);
        poll_at.set(miss.select(oldest, poll_at.wrapping_add(1)));
        hit.delay(1)
    }
}
