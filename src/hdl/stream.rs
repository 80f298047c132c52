//! Streams, and the pipelines that they pass through.

use super::flow_control::{Admission, Credits};

use super::{Bundle, IntoSignal, Module, Piped, Pipeline, Signal, Var};
use crate::error::Error;
use crate::ir::Label;
use crate::num::Shape;

/// Items with an AXI4-Stream handshake. A stream is moved, not copied, so it has one consumer.
///
/// 1. An item passes in each cycle in which it is both valid and ready.
/// 2. Once it is valid, an item stays valid and unchanged until it passes.
/// 3. Valid never waits for ready.
/// 4. A stream that has no ready signal is always ready.
#[must_use = "a stream's items go nowhere until something consumes it"]
pub struct Stream<'m, T> {
    pub(super) data: T,
    pub(super) valid: Signal<'m>,
    pub(super) last: Option<Signal<'m>>,
    pub(super) ready: Option<Var<'m>>,
    pub(super) pace: Pace,
}

/// How a stream's items relate to those of the port that they came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// The most cycles that a lone item takes from that port, if they are known.
    pub latency: Option<u32>,
    /// Some items take fewer.
    pub varies: bool,
    /// The cycles that the slowest part so far takes over an item.
    pub interval: u32,
}

/// Where [`Stream::pipeline_steps`] has got to in an item.
#[derive(Clone, Copy, Debug)]
pub struct Step<'m> {
    /// The step's number, from 0.
    pub index: Signal<'m>,
    /// Set in the first step.
    pub first: Signal<'m>,
    /// Set in the last step.
    pub last: Signal<'m>,
}

impl Module {
    /// A stream of your own making, and the bit that is set when its consumer is ready.
    #[track_caller]
    pub fn stream<'m, T: Bundle<'m>>(
        &'m self,
        data: T,
        valid: impl IntoSignal<'m>,
    ) -> (Stream<'m, T>, Signal<'m>) {
        let (valid, ready) =
            (self.opaque(valid.into_signal(self).condition(self, "valid"), false), self.ready_wire("stream"));
        (
            Stream {
                data,
                valid,
                last: None,
                ready: Some(ready),
                pace: Pace { latency: None, varies: false, interval: 1 },
            },
            *ready,
        )
    }

    #[track_caller]
    pub(super) fn ready_wire(&self, stream: &str) -> Var<'_> {
        let unset =
            Error::new("nothing consumes this stream").help("pass it to `output_stream`, or call `consume`");
        self.required_wire(Label::derived(format!("{stream}_ready")), Shape::BIT, unset)
    }
}

impl<'m, T: Bundle<'m>> Stream<'m, T> {
    /// The item on offer.
    pub fn data(&self) -> &T {
        &self.data
    }

    /// Set while an item is on offer.
    pub fn valid(&self) -> Signal<'m> {
        self.valid
    }

    /// Set if the item ends a frame, where there are frames.
    pub fn last(&self) -> Option<Signal<'m>> {
        self.last
    }

    /// Marks the ends of frames.
    #[track_caller]
    pub fn with_last(self, last: Signal<'m>) -> Self {
        let m = self.valid.module();
        Self { last: Some(m.opaque(last.condition(m, "the end of a frame"), false)), ..self }
    }

    /// Ends the stream in cycle-exact code, which takes an item when `ready` is set. Gives the item, and a bit
    /// that is set in the cycle in which it passes.
    #[track_caller]
    pub fn consume(self, ready: impl IntoSignal<'m>) -> (T, Signal<'m>) {
        let m = self.valid.module();
        let ready = m.opaque(ready.into_signal(m).condition(m, "ready"), false);
        match self.ready {
            Some(wire) => wire.set(ready),
            None if ready.range().min == 1.into() => {}
            None => {
                let error = Error::new(
                    "this stream has no ready signal, and its consumer cannot always take an item",
                );
                m.fail(error.help("give the input port a ready signal"));
            }
        }
        (self.data, self.valid & ready)
    }

    /// Changes each item with cycle-exact logic. It adds no register and no latency.
    pub fn map<U: Bundle<'m>>(self, change: impl FnOnce(T) -> U) -> Stream<'m, U> {
        Stream {
            data: change(self.data),
            valid: self.valid,
            last: self.last,
            ready: self.ready,
            pace: self.pace,
        }
    }

    /// Changes each item with `body`, which the compiler pipelines to the clock. Frames are kept.
    ///
    /// Gaps and stalls never change a result. If the stream has a ready signal, the results go through a FIFO
    /// that has room for every item in flight, which adds two cycles.
    #[track_caller]
    pub fn pipeline<'a, U: Bundle<'m>>(
        self,
        pipeline: impl Into<Pipeline<'a>>,
        body: impl FnOnce(T) -> U,
    ) -> Stream<'m, U> {
        let (m, pipeline) = (self.valid.module(), pipeline.into());
        let pipeline = Pipeline::every(m.checked_interval(pipeline.interval), pipeline.name);
        let (pace, last) = (self.pace, self.last);
        let (data, admission) = self.admit(pipeline.name, pipeline.interval);
        let piped = m.pipeline(pipeline, admission.accepted, (data, last), |(data, last)| (body(data), last));
        deliver(piped, admission.credits, pace, pipeline.interval)
    }

    /// Spends `steps` cycles on each item. `body` is pipelined, and sees the item once in each step; its
    /// delays and registers count steps. The result is that of the last step.
    #[track_caller]
    pub fn pipeline_steps<U: Bundle<'m>>(
        self,
        name: &str,
        steps: u32,
        body: impl FnOnce(T, Step<'m>) -> U,
    ) -> Stream<'m, U> {
        let m = self.valid.module();
        let (pace, frame_end, steps) = (self.pace, self.last, m.checked_interval(steps));
        let (data, Admission { accepted, credits, stepper }) = self.admit(name, steps);
        let Some(stepper) = stepper else {
            let step = Step { index: m.constant(0), first: m.constant(1), last: m.constant(1) };
            let piped = m.pipeline(name, accepted, (data, frame_end), |(data, end)| (body(data, step), end));
            return deliver(piped, credits, pace, 1);
        };
        let held = (data, frame_end)
            .map_signals(&mut |signal, _| signal.sample(stepper.free).labelled(signal.data().name.clone()));
        let Step { index, first, last } = stepper.step;
        let piped = m.pipeline(
            name,
            stepper.busy,
            (held, index, first, last),
            |((data, end), index, first, last)| ((body(data, Step { index, first, last }), end), last),
        );
        let (data, is_last) = piped.data;
        let valid = (piped.valid & is_last).named(format!("{name}_done"));
        deliver(Piped { data, valid, latency: piped.latency + steps }, credits, pace, steps)
    }

    /// Takes items when a pipeline has room for their results, and no closer than `interval` cycles.
    #[track_caller]
    fn admit(self, name: &str, interval: u32) -> (T, Admission<'m>) {
        let m = self.valid.module();

        let admission = Admission::new(m, name, self.ready.is_some(), interval);
        let (data, accepted) = self.consume(admission.ready());
        admission.accepted.set(accepted.suggest_name(format!("{name}_accept")));
        (data, admission)
    }
}

/// A pipeline's results as a stream.
#[track_caller]
fn deliver<'m, U: Bundle<'m>>(
    piped: Piped<'m, (U, Option<Signal<'m>>)>,
    credits: Option<Credits<'m>>,
    before: Pace,
    interval: u32,
) -> Stream<'m, U> {
    let (Piped { data: (data, last), valid, latency }, ready) = match credits {
        Some(credits) => credits.buffer(piped, interval),
        None => (piped, None),
    };
    let pace = Pace {
        latency: before.latency.map(|cycles| cycles.saturating_add(latency)),
        interval: before.interval.max(interval),
        ..before
    };
    Stream { data, valid, last, ready, pace }
}
