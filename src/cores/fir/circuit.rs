//! The three forms. None of them places a pipeline register.

use super::{Fir, Form};
use crate::arith::distributed_sum;
use crate::hdl::{Signal, Step, Stream};
use crate::num::signed;

impl Fir {
    /// Filters a stream of samples, each of which must fit `input_bits`.
    #[track_caller]
    pub fn filter<'m>(&self, samples: Stream<'m, Signal<'m>>) -> Stream<'m, Signal<'m>> {
        let m = samples.valid().module();
        if let Some((_, error)) = self.fault() {
            m.fail(error);
            return samples;
        }
        let x = samples.data().resize(signed(self.input_bits));
        let exact = signed(self.exact_range().signed_bits());
        samples.map(|_| x).pipeline_steps("filter", self.steps(), |x, step| {
            let x = x.named("x");
            let sum = match self.chosen_form() {
                Form::Da if self.steps() > 1 => self.digit_serial(x, step),
                Form::Da => distributed_sum(m, self.terms(|age| x.delay(age))),
                _ => m.sum(self.terms(|age| x.delay(age)).into_iter().map(|(sample, tap)| sample * tap)),
            };
            let y = sum.wrap(exact).round(self.output_shift(), self.rounding);
            y.wrap(self.output_bits.map_or(exact, signed)).named("y")
        })
    }

    /// Each tap with the sample that it weighs. Except in the direct form, mirrored taps share one term.
    fn terms<'m>(&self, sample: impl Fn(u32) -> Signal<'m>) -> Vec<(Signal<'m>, i64)> {
        let mirror =
            self.mirror().ok().filter(|_| self.chosen_form() != Form::Direct && self.digit_bits() > 1);
        let term = |(age, &tap): (usize, &i64)| match mirror.map(|(span, opposite)| (span - age, opposite)) {
            Some((partner, _)) if partner < age => None,
            Some((partner, opposite)) if partner > age => {
                let (young, old) = (sample(age as u32), sample(partner as u32));
                Some((if opposite { young - old } else { young + old }.named(format!("pair{age}")), tap))
            }
            _ => Some((sample(age as u32), tap)),
        };
        self.taps.iter().enumerate().filter(|&(_, &tap)| tap != 0).filter_map(term).collect()
    }

    /// Distributed arithmetic on one digit of each sample a step, the highest first.
    fn digit_serial<'m>(&self, x: Signal<'m>, step: Step<'m>) -> Signal<'m> {
        let (m, bits, steps) = (x.module(), self.digit_bits(), self.steps());
        let padded = x.resize(signed(bits * steps));
        let digit = step
            .index
            .choose((0..steps).rev().map(|place| padded.bits(place * bits..(place + 1) * bits)))
            .named("digit");
        // With its sign bit flipped a sample is unsigned, and too large by half its range.
        let flip = step.first << (bits - 1);
        let share = distributed_sum(m, self.terms(|age| digit.delay(age * steps) ^ flip));
        let excess = self.taps.iter().map(|&tap| i128::from(tap)).sum::<i128>() << (bits - 1);

        let exact = signed(self.exact_range().signed_bits());
        let earlier = m.reg("earlier", exact, 0);
        let total = (step.first.select(-excess, earlier << bits).wrap(exact).named("carried") + share)
            .wrap(exact)
            .named("total");
        earlier.set(total);
        total
    }
}
