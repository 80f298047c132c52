//! Shifters that remember whether they have dropped a set bit, which is all that rounding needs of those bits.

use crate::hdl::Signal;
use crate::num::{index_bits, unsigned};

/// The top bits of an unsigned value, and whether any bit below them is set.
#[derive(Clone, Copy, Debug)]
pub struct Sticky<'m> {
    /// The top bits.
    pub bits: Signal<'m>,
    /// One bit.
    pub sticky: Signal<'m>,
}

impl<'m> Sticky<'m> {
    /// A value that has lost nothing.
    pub fn exact(bits: Signal<'m>) -> Self {
        Self { bits, sticky: bits.module().constant(0) }
    }

    /// Its top `width` bits, with zeros below them if it has fewer.
    #[must_use]
    pub fn top(self, width: u32) -> Self {
        match self.bits.width().checked_sub(width) {
            Some(dropped) => Self {
                bits: self.bits.bits(dropped..),
                sticky: self.sticky | self.bits.bits(..dropped).any(),
            },
            None => Self { bits: self.bits << (width - self.bits.width()), ..self },
        }
    }

    /// Its bits, with the sticky one below them.
    pub fn jammed(self) -> Signal<'m> {
        self.bits.module().concat([self.sticky, self.bits])
    }

    /// Shifted right by an unsigned distance, and cut to `width` bits. The top bits stay the top bits.
    #[must_use]
    pub fn shift_right(self, distance: Signal<'m>, width: u32, name: &str) -> Self {
        let (m, distance) = (distance.module(), distance.resize(distance.range().shape()));
        let mut places: Vec<u32> = (0..index_bits(width as usize + 1).min(distance.width())).collect();
        let is_gone = distance.bits(places.len() as u32..).any().named(format!("{name}_gone"));
        // Short steps first keep a narrow value narrow. Long steps first leave the sticky bit least to wait for.
        if 2 * self.bits.width() > width + width / 4 {
            places.reverse();
        }
        let start = self.top(width);
        let mut value = Self { sticky: start.sticky | (is_gone & start.bits.any()), ..start };
        for place in places {
            let (moves, step) = (distance.bit(place), 1 << place);
            let moved = m.concat([value.bits.bits(step..), m.constant(0).repeat(step)]);
            value.sticky = value.sticky | (moves & value.bits.bits(..step).any());
            value.bits = moves.select(moved, value.bits).named(format!("{name}_by{step}"));
        }
        Self { bits: (value.bits & !is_gone.repeat(width)).named(name), ..value }
    }

    /// Shifted left until its top bit is set, but by no more than `limit`, and cut to `width` bits. Also gives the
    /// distance. A value with more than `most` leading zeros is left with its top bit clear.
    pub fn normalize(
        self,
        most: u32,
        limit: Option<Signal<'m>>,
        width: u32,
        name: &str,
    ) -> (Self, Signal<'m>) {
        let m = self.bits.module();
        let most = limit
            .and_then(|limit| u32::try_from(limit.range().max).ok())
            .map_or(most, |limit| limit.min(most));
        let steps = index_bits(most as usize + 1);
        let limit = limit.map_or(m.constant(1u64 << steps), |limit| {
            limit.resize(unsigned(limit.range().shape().bits.max(steps)))
        });
        // Set while the distance so far equals the top bits of the limit.
        let mut at_limit = (!limit.bits(steps..).any()).named(format!("{name}_limited"));
        let mut long_steps = self.long_steps(steps, limit, at_limit, name).into_iter();
        let (mut value, mut distance) = (self, Vec::new());
        for place in (0..steps).rev() {
            let step = 1 << place;
            value = value.top(value.bits.width().clamp(step, width + 2 * step - 1));
            let (staying, allowed) = (value.bits.width() - step, limit.bit(place));
            let moves = long_steps
                .next()
                .unwrap_or_else(|| !value.bits.bits(staying..).any() & (allowed | !at_limit));
            let moves = moves.named(format!("{name}_moves{step}"));
            at_limit = at_limit & (moves | !allowed);
            let moved = m.concat([m.constant(0).repeat(step), value.bits.bits(..staying)]);
            value.bits = moves.select(moved, value.bits).named(format!("{name}_by{step}"));
            distance.push(moves);
        }
        (value.top(width), m.concat(distance.into_iter().rev()))
    }

    /// Whether normalising takes each step of four places or more, the longest first.
    ///
    /// These come from the unshifted value, so that none waits for the shift before it.
    fn long_steps(
        self,
        steps: u32,
        limit: Signal<'m>,
        is_limited: Signal<'m>,
        name: &str,
    ) -> Vec<Signal<'m>> {
        let (m, count) = (limit.module(), (1u32 << steps) / 4);
        let below = |nibbles: u32| self.bits.width().saturating_sub(4 * nibbles);
        let used: Vec<Signal> =
            (0..count).map(|nibble| self.bits.bits(below(nibble + 1)..below(nibble)).any()).collect();
        let used = m.concat(used).named(format!("{name}_nibbles"));
        let mut taken: Vec<Signal> = Vec::new();
        for place in (2..steps).rev() {
            // The step passes over one block of each pair, and the longer steps have chosen the pair.
            let (nibbles, limit_in_steps) = (1 << (place - 2), limit.bits(place..steps));
            let passes = |pair: u32| {
                let is_allowed =
                    limit_in_steps.lookup((0..1 << limit_in_steps.width()).map(|limit| limit > 2 * pair));
                !used.bits(2 * pair * nibbles..(2 * pair + 1) * nibbles).any() & (is_allowed | !is_limited)
            };
            let mut choices: Vec<Signal> = (0..1 << taken.len()).map(passes).collect();
            for longer in &taken {
                let (stayed, moved) = choices.split_at(choices.len() / 2);
                choices =
                    moved.iter().zip(stayed).map(|(moved, stayed)| longer.select(moved, stayed)).collect();
            }
            taken.push(choices[0]);
        }
        taken
    }
}
