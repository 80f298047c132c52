//! The testbench's checks, on the built-in simulator.

use super::SimOptions;
use crate::design::{Event, Observer};
use crate::error::{Error, ErrorKind, Result};
use crate::hdl::Circuit;
use crate::manifest::{Direction, Manifest, StreamPort};
use crate::num::Items;
use crate::sim::{Run, Simulator, Traffic};
use crate::testbench::{Outcome, lanes};

/// The most beats of each input that a pass with random traffic takes.
const RESTART_BEATS: usize = 2000;
/// The cycles, beyond its latency, that a design may take to reach its rate.
const START_UP_CYCLES: u32 = 8;

/// Gives the verdict, and the outputs' beats.
pub fn run(
    circuit: &Circuit,
    manifest: &Manifest,
    vectors: Vec<Items>,
    options: &SimOptions,
    observer: Observer,
) -> Result<(Outcome, Vec<Items>)> {
    observer(Event::Phase("simulating"));
    let mut bench = Bench {
        simulator: circuit.simulator(),
        inputs: Vec::new(),
        expected: Vec::new(),
        cycles: 0,
        observer,
    };
    for (port, items) in manifest.streams.iter().zip(vectors) {
        match port.direction {
            Direction::In => bench.inputs.push(items),
            Direction::Out => bench.expected.push((port, items)),
        }
    }
    if let Some(path) = &options.waves {
        bench.simulator.record_waves(path)?;
    }
    let result = bench.run(manifest).map_err(|error| match error.kind() {
        ErrorKind::CheckFailed => options.failure(&manifest.name, error.message()),
        ErrorKind::BadInput => error,
    });
    let waves = bench.simulator.finish_waves();
    result.and_then(|result| waves.map(|()| result))
}

struct Bench<'a> {
    simulator: Simulator,
    inputs: Vec<Items>,
    expected: Vec<(&'a StreamPort, Items)>,
    cycles: u64,
    observer: Observer<'a>,
}

impl Bench<'_> {
    fn run(&mut self, manifest: &Manifest) -> Result<(Outcome, Vec<Items>)> {
        let (beats_in, beats_out) =
            (beats(&self.inputs), beats(self.expected.iter().map(|(_, items)| items)));
        if beats_in + beats_out == 0 {
            return Err(Error::check_failed("there are no vectors to run"));
        }
        let full = self.pass("full-rate", usize::MAX, Traffic::FULL_RATE)?;
        let items_per_clock = full.beats_per_clock.map(|rate| rate * lanes(manifest) as f64);
        self.check_promises(manifest, full.latency, items_per_clock)?;

        (self.observer)(Event::Phase("simulating gaps, stalls and resets"));
        let cut = self.inputs.iter().map(Items::len).max().unwrap_or(0).min(RESTART_BEATS).div_ceil(3);
        self.pass("cut-flowing", cut, Traffic { cut_short: true, ..Traffic::random(1) })?;
        // Enough beats to fill the design, which is all that this slow pass is for.
        let filling = cut.min(2 * full.latency.unwrap_or(0) as usize + 64);
        self.pass("cut-stalled", filling, Traffic { gaps: 0.0, stalls: 0.9, seed: 2, cut_short: true })?;
        self.pass("restart", RESTART_BEATS, Traffic { gaps: 0.3, stalls: 0.4, seed: 3, cut_short: false })?;

        let (cycles, latency) = (self.cycles, full.latency);
        let outcome = Outcome {
            passed: true,
            beats_in,
            beats_out,
            cycles,
            latency,
            items_per_clock,
            ..Outcome::default()
        };
        Ok((outcome, full.outputs))
    }

    /// Resets the design, sends it at most `limit` beats of each input, and checks what comes out.
    fn pass(&mut self, name: &str, limit: usize, traffic: Traffic) -> Result<Run> {
        let is_whole = self.inputs.iter().all(|items| items.len() <= limit);
        let prefixes: Option<Vec<Items>> =
            (!is_whole).then(|| self.inputs.iter().map(|items| prefix(items, limit)).collect());
        let inputs = prefixes.as_ref().unwrap_or(&self.inputs);
        let (total, observer) = (beats(inputs), self.observer);
        let progress = |done| observer(Event::Progress { done: done as u64, total });

        self.simulator.reset();
        let failed = |cause: &str| Error::check_failed(format!("pass {name}: {cause}"));
        let run =
            self.simulator.run_watched(inputs, traffic, progress).map_err(|error| match error.kind() {
                ErrorKind::CheckFailed => failed(error.message()),
                ErrorKind::BadInput => error,
            })?;
        self.cycles += run.cycles;
        let mut outputs = self.expected.iter().zip(&run.outputs);
        let must_finish = is_whole && !traffic.cut_short;
        match outputs.find_map(|((port, expected), actual)| difference(port, expected, actual, must_finish)) {
            Some(difference) => Err(failed(&difference)),
            None => Ok(run),
        }
    }

    fn check_promises(&self, manifest: &Manifest, latency: Option<u32>, rate: Option<f64>) -> Result<()> {
        if let Some((measured, promised)) = latency.zip(manifest.latency).filter(|(a, b)| a != b) {
            return Err(Error::check_failed(format!(
                "the latency is {measured}, but the manifest says {promised}"
            )));
        }
        let Some((rate, input)) = rate.zip(self.inputs.first()) else { return Ok(()) };
        let (items, promised) = ((input.len() - 1) as f64 * lanes(manifest) as f64, manifest.items_per_clock);
        let start_up = f64::from(START_UP_CYCLES + latency.unwrap_or(0));
        if (items / rate - start_up) * promised > items {
            return Err(Error::check_failed(format!(
                "it takes {rate:.4} items a clock, but the manifest says {promised:.4}"
            )));
        }
        Ok(())
    }
}

fn beats<'a>(streams: impl IntoIterator<Item = &'a Items>) -> u64 {
    streams.into_iter().map(|items| items.len() as u64).sum()
}

fn prefix(items: &Items, limit: usize) -> Items {
    let mut prefix = Items::new(items.fields());
    items.iter().take(limit).for_each(|(values, last)| prefix.push(values.iter().cloned(), last));
    prefix
}

/// The first way in which an output departs from the model.
fn difference(port: &StreamPort, expected: &Items, actual: &Items, must_finish: bool) -> Option<String> {
    let at = |beat: usize, what: String| Some(format!("{} beat {beat}: {what}", port.name));
    for (beat, ((wanted, wanted_last), (got, last))) in expected.iter().zip(actual.iter()).enumerate() {
        let mut values = port.fields.iter().zip(got.iter().zip(wanted));
        if let Some((field, (got, wanted))) = values.find(|(field, (got, wanted))| !field.admits(got, wanted))
        {
            return at(
                beat,
                format!("{} is {}, expected {}", field.name, field.show(got), field.show(wanted)),
            );
        }
        if port.last && last != wanted_last {
            return at(beat, format!("tlast is {}, expected {}", u8::from(last), u8::from(wanted_last)));
        }
    }
    if actual.len() > expected.len() {
        at(expected.len(), "an extra beat, after the last expected one".into())
    } else if must_finish && actual.len() < expected.len() {
        at(actual.len(), format!("it never came, of {} expected", expected.len()))
    } else {
        None
    }
}
