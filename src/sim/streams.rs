//! Feeds a circuit's input streams and collects its output streams, checking the handshake.

use fastrand::Rng;

use super::Simulator;
use super::machine::{Machine, random_bits};
use crate::error::{Error, Result};
use crate::ir::{NodeId, Value};
use crate::manifest::{Direction, StreamPort};
use crate::num::{Bits, Items};

/// Cycles without a beat that count as the end, or as a hang, where a circuit's latency is not known.
const PATIENCE: u64 = 10_000;

/// How the world outside a circuit behaves during [`Simulator::run`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traffic {
    /// The chance that an input offers nothing in a cycle.
    pub gaps: f64,
    /// The chance that an output is not ready in a cycle.
    pub stalls: f64,
    /// The seed of both.
    pub seed: u64,
    /// Stops as the last input goes in, and leaves items in flight.
    pub cut_short: bool,
}

impl Traffic {
    /// No gaps and no stalls.
    pub const FULL_RATE: Self = Self { gaps: 0.0, stalls: 0.0, seed: 0, cut_short: false };

    fn check(self) -> Result<()> {
        match [self.gaps, self.stalls].into_iter().find(|chance| !(0.0..1.0).contains(chance)) {
            Some(chance) => {
                Err(Error::new(format!("the chance of a gap or a stall is from 0 to under 1, not {chance}")))
            }
            None => Ok(()),
        }
    }

    /// Random gaps and stalls.
    pub fn random(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        Self { gaps: 0.1 + 0.5 * random.f64(), stalls: 0.1 + 0.7 * random.f64(), seed, cut_short: false }
    }
}

/// What [`Simulator::run`] saw.
#[derive(Clone, Debug)]
pub struct Run {
    /// The beats of each output stream.
    pub outputs: Vec<Items>,
    /// The cycles that it took.
    pub cycles: u64,
    /// Cycles from the first input's first beat to the first output's first beat.
    pub latency: Option<u32>,
    /// The first input's rate, from its first beat to its last.
    pub beats_per_clock: Option<f64>,
}

struct Source<'a> {
    port: &'a StreamPort,
    items: &'a Items,
    data: NodeId,
    valid: NodeId,
    last: Option<NodeId>,
    ready: Value,
    offering: bool,
    /// How many beats have passed.
    sent: usize,
    /// The cycles in which its first and latest beats passed.
    span: Option<(u64, u64)>,
}

struct Sink<'a> {
    port: &'a StreamPort,
    items: Items,
    /// `tdata`, with `tlast` above it.
    beat: Value,
    valid: Value,
    ready: Option<NodeId>,
    is_ready: bool,
    waiting: Option<Bits>,
    first_cycle: Option<u64>,
}

impl Simulator {
    /// Sends `inputs`, one for each input stream, and collects what comes out until the outputs go quiet.
    ///
    /// # Errors
    /// If an item does not fit its port, an output breaks the handshake's rules, or the circuit stops taking items.
    pub fn run(&mut self, inputs: &[Items], traffic: Traffic) -> Result<Run> {
        self.run_watched(inputs, traffic, |_| ())
    }

    /// As [`Self::run`]. Now and then it tells `progress` how many beats have gone in.
    ///
    /// # Errors
    /// As [`Self::run`].
    pub fn run_watched(
        &mut self,
        inputs: &[Items],
        traffic: Traffic,
        progress: impl Fn(usize),
    ) -> Result<Run> {
        traffic.check()?;
        let ports = self.manifest.streams.clone();
        let (ins, outs): (Vec<_>, Vec<_>) = ports.iter().partition(|port| port.direction == Direction::In);
        if ins.len() != inputs.len() {
            return Err(Error::new(format!(
                "`{}` has {} input streams, not {}",
                self.manifest.name,
                ins.len(),
                inputs.len()
            )));
        }
        let stalls = if ins.iter().all(|port| port.ready) { traffic.stalls } else { 0.0 };
        let mut sources = ins
            .into_iter()
            .zip(inputs)
            .map(|(port, items)| self.source(port, items))
            .collect::<Result<Vec<_>>>()?;
        let mut sinks = outs.into_iter().map(|port| self.sink(port)).collect::<Result<Vec<_>>>()?;
        let latency = self.manifest.latency.or(self.manifest.max_latency);
        let patience = latency.map_or(PATIENCE, |latency| 2 * u64::from(latency) + 16);
        let patience = patience + (1.0 / self.manifest.items_per_clock) as u64;
        // A circuit that makes items of its own accord never goes quiet.
        let most_beats = (1024 * inputs.iter().map(Items::len).sum::<usize>()).max(1 << 16);

        let (mut random, mut cycle, mut quiet) = (Rng::with_seed(traffic.seed), 0, 0);
        let pending = |sources: &[Source]| sources.iter().any(|source| source.sent < source.items.len());
        while pending(&sources) || !(traffic.cut_short || quiet > patience) {
            let machine = &mut self.machine;
            let mut is_busy = false;
            for source in &mut sources {
                is_busy |= source.drive(machine, &mut random, traffic.gaps)?;
            }
            sinks.iter_mut().for_each(|sink| sink.drive(machine, random.f64() >= stalls));
            sources.iter_mut().for_each(|source| is_busy |= source.observe(machine, cycle));
            for sink in &mut sinks {
                is_busy |= sink.observe(machine, cycle)?;
            }
            self.step();
            (cycle, quiet) = (cycle + 1, if is_busy { 0 } else { quiet + 1 });
            if quiet > patience.max(PATIENCE) && pending(&sources) {
                return Err(Error::check_failed(format!(
                    "`{}` has taken no item for {quiet} cycles",
                    self.manifest.name
                )));
            } else if sinks.iter().any(|sink| sink.items.len() > most_beats) {
                return Err(Error::check_failed(format!(
                    "`{}` is still giving items after {most_beats}",
                    self.manifest.name
                )));
            } else if cycle % 4096 == 0 {
                progress(sources.iter().map(|source| source.sent).sum());
            }
        }
        sources.iter().for_each(|source| self.machine.set(source.valid, false.into()));

        let (sent, span) = sources.first().map_or((0, None), |source| (source.sent, source.span));
        let first_result = sinks.first().and_then(|sink| sink.first_cycle);
        Ok(Run {
            cycles: cycle,
            latency: span.zip(first_result).map(|((first, _), result)| result.saturating_sub(first) as u32),
            beats_per_clock: span
                .filter(|_| sent > 1)
                .map(|(first, last)| (sent - 1) as f64 / (last - first) as f64),
            outputs: sinks.into_iter().map(|sink| sink.items).collect(),
        })
    }

    fn source<'a>(&self, port: &'a StreamPort, items: &'a Items) -> Result<Source<'a>> {
        let input = |signal| self.input(&format!("{}_{signal}", port.name));
        let ready = if port.ready { self.net(&format!("{}_tready", port.name))? } else { Value::one() };
        let (data, valid, last) =
            (input("tdata")?, input("tvalid")?, port.last.then(|| input("tlast")).transpose()?);
        Ok(Source { port, items, data, valid, last, ready, offering: false, sent: 0, span: None })
    }

    fn sink<'a>(&self, port: &'a StreamPort) -> Result<Sink<'a>> {
        let net = |signal| self.net(&format!("{}_{signal}", port.name));
        let beat = Value::concat([&net("tdata")?, &if port.last { net("tlast")? } else { Value::zero(1) }]);
        let ready = port.ready.then(|| self.input(&format!("{}_tready", port.name))).transpose()?;
        let items = Items::new(port.fields.len());
        Ok(Sink {
            port,
            items,
            beat,
            valid: net("tvalid")?,
            ready,
            is_ready: true,
            waiting: None,
            first_cycle: None,
        })
    }
}

impl Source<'_> {
    /// Offers the next beat, or else noise. Says whether it is holding a beat back.
    fn drive(&mut self, machine: &mut Machine, random: &mut Rng, gaps: f64) -> Result<bool> {
        if self.offering {
            return Ok(false);
        }
        let has_more = self.sent < self.items.len();
        self.offering = has_more && random.f64() >= gaps;
        let (data, last) = if self.offering {
            let (values, last) = self.items.get(self.sent);
            (Bits::wrapping(self.port.bits, &self.port.pack(values)?), last)
        } else {
            (random_bits(random, self.port.bits), random.bool())
        };
        machine.set(self.data, data);
        machine.set(self.valid, self.offering.into());
        self.last.into_iter().for_each(|port| machine.set(port, last.into()));
        Ok(has_more && !self.offering)
    }

    fn observe(&mut self, machine: &mut Machine, cycle: u64) -> bool {
        let passes = self.offering && !machine.get(&self.ready).is_zero();
        if passes {
            self.span = Some((self.span.map_or(cycle, |(first, _)| first), cycle));
            self.sent += 1;
            self.offering = false;
        }
        passes
    }
}

impl Sink<'_> {
    fn drive(&mut self, machine: &mut Machine, is_ready: bool) {
        if let Some(ready) = self.ready {
            self.is_ready = is_ready;
            machine.set(ready, is_ready.into());
        }
    }

    /// Takes the beat on offer if it is ready, and says whether there was one.
    fn observe(&mut self, machine: &mut Machine, cycle: u64) -> Result<bool> {
        let offer = (!machine.get(&self.valid).is_zero()).then(|| machine.get(&self.beat));
        if self.waiting.take().is_some_and(|waiting| Some(waiting) != offer) {
            let message = format!(
                "`{}` withdrew or changed beat {} while it waited, in cycle {cycle}",
                self.port.name,
                self.items.len()
            );
            return Err(Error::check_failed(message));
        }
        let Some(beat) = offer else { return Ok(false) };
        if self.is_ready {
            self.items.push(self.port.unpack(&beat.to_int(false)), beat.top_bit());
            self.first_cycle.get_or_insert(cycle);
        } else {
            self.waiting = Some(beat);
        }
        Ok(true)
    }
}
