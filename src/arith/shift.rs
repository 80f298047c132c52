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

    /// Shifted right by an unsigned distance, within its own width.
    #[must_use]
    pub fn shift_right(self, distance: Signal<'m>, name: &str) -> Self {
        let (m, width) = (distance.module(), self.bits.width());
        let distance = distance.resize(distance.range().shape());
        let steps = index_bits(width as usize + 1).min(distance.width());
        let mut value = self;
        // The short steps come first, while any zeros at the foot of the value are still constants.
        for place in 0..steps {
            let (moves, places) = (distance.bit(place), 1 << place);
            let moved = m.concat([value.bits.bits(places..), m.constant(0).repeat(places)]);
            let lost = moves & value.bits.bits(..places).any();
            value = Self {
                bits: moves.select(moved, value.bits).named(format!("{name}_by{places}")),
                sticky: value.sticky | lost,
            };
        }
        let is_gone = distance.bits(steps..).any().named(format!("{name}_gone"));
        Self {
            bits: (value.bits & !is_gone.repeat(width)).named(name),
            sticky: value.sticky | (is_gone & self.bits.any()),
        }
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
        let limit = limit.map(|limit| limit.resize(unsigned(limit.range().shape().bits.max(steps))));
        // Set while the distance so far equals the top bits of the limit.
        let mut at_limit = limit.map_or(m.constant(0), |limit| !limit.bits(steps..).any());
        let (mut value, mut distance) = (self, Vec::new());
        for place in (0..steps).rev() {
            let places = 1 << place;
            value = value.top(value.bits.width().clamp(places, width + 2 * places - 1));
            let staying = value.bits.width() - places;
            let allowed = limit.map_or(m.constant(1), |limit| limit.bit(place));
            let moves = (!value.bits.bits(staying..).any() & (allowed | !at_limit))
                .named(format!("{name}_moves{places}"));
            at_limit = at_limit & (moves | !allowed);
            let moved = m.concat([m.constant(0).repeat(places), value.bits.bits(..staying)]);
            value.bits = moves.select(moved, value.bits).named(format!("{name}_by{places}"));
            distance.push(moves);
        }
        (value.top(width), m.concat(distance.into_iter().rev()))
    }
}
