//! The ways to change a signal's shape.

use num_bigint::BigInt;

use super::Signal;

use crate::num::{Range, Rounding, Shape};

impl Signal<'_> {
    /// The same value in another shape. It is a mistake if some value could not fit.
    #[track_caller]
    #[must_use]
    pub fn resize(self, shape: Shape) -> Self {
        let (m, shape) = (self.module, self.module.checked(shape));
        m.signal(self.fitted(m, shape, "its new shape"), shape, self.range())
            .labelled(self.data().name.clone())
    }

    /// The value of `shape` that has the same low bits.
    #[track_caller]
    #[must_use]
    pub fn wrap(self, shape: Shape) -> Self {
        let (m, shape) = (self.module, self.module.checked(shape));
        if self.range().fits(shape) {
            self.resize(shape)
        } else {
            m.opaque(self.value_in(m, shape.bits), shape.signed)
        }
    }

    /// The nearest value that `shape` holds.
    #[track_caller]
    #[must_use]
    pub fn saturate(self, shape: Shape) -> Self {
        let (m, shape) = (self.module, self.module.checked(shape));
        let (own, limits) = (self.range(), shape.range());
        let range = Range::new(
            own.min.clone().clamp(limits.min.clone(), limits.max.clone()),
            own.max.clone().clamp(limits.min.clone(), limits.max.clone()),
        );
        if own.fits(shape) || range.min == range.max {
            return if own.fits(shape) { self } else { m.constant(range.min) }.resize(shape);
        }
        // It fits when the bits above the new shape's magnitude repeat a sign that the shape allows.
        let above = self.bits((shape.bits - u32::from(shape.signed)).min(self.width() - 1)..);
        let negative = if self.shape().signed { self.top_bit() } else { m.constant(0) };
        let outside =
            if shape.signed && self.shape().signed { above.any() & !above.all() } else { above.any() };
        let limit = negative.select(limits.min, limits.max);
        outside.select(limit, self.wrap(shape)).within(range).resize(shape)
    }

    /// `self / 2^places`, rounded. The result is wide enough for a carry out of the rounding.
    #[track_caller]
    #[must_use]
    pub fn round(self, places: u32, rounding: Rounding) -> Self {
        if places == 0 {
            return self;
        }
        // Once every value is under a half, further places change nothing.
        let (m, own, places) = (self.module, self.range(), places.min(self.width() + 1));
        let half = BigInt::from(1) << (places - 1);
        let negative = self.lt(0);
        let rounded = match rounding {
            Rounding::Floor => self >> places,
            Rounding::Ceiling => (self + (half * 2 - 1)) >> places,
            Rounding::TowardZero => (self + negative.repeat(places)) >> places,
            Rounding::NearestUp => (self + half) >> places,
            Rounding::NearestAway => (self + half - negative) >> places,
            Rounding::NearestEven => {
                // A tie has gone up, and comes back down if that made it odd.
                let raised = self + half;
                let wide = raised.wrap(Shape { bits: raised.width().max(places + 2), ..raised.shape() });
                let lowest = wide.bit(places) & wide.bits(..places).any();
                let whole = m.concat([lowest, wide.bits(places + 1..)]);
                if wide.shape().signed { whole.as_signed() } else { whole }
            }
        };
        rounded.within(Range::new(
            rounding.shift_right(&own.min, places),
            rounding.shift_right(&own.max, places),
        ))
    }
}
