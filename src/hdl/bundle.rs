//! Groups of signals that travel together, and how a port lays one out.

use super::{Fixed, Signal};
use crate::num::{FixedFormat, Shape};

/// What a stream or a pipeline carries: a signal, a fixed-point signal, or an array, `Vec`, `Option` or tuple of
/// them. Implement it to carry a struct.
pub trait Bundle<'m>: Sized {
    /// The same bundle with each signal replaced, in order. `replace` also gets a fixed-point signal's point.
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Option<i32>) -> Signal<'m>) -> Self;

    /// Its signals in order, each with its point if it has one.
    fn signals(&self) -> Vec<(Signal<'m>, Option<i32>)> {
        let mut all = Vec::new();
        self.map_signals(&mut |signal, point| {
            all.push((signal, point));
            signal
        });
        all
    }
}

/// The fields of an input stream: a `(name, Shape)`, a `(name, FixedFormat)`, or an array, `Vec` or tuple of them.
pub trait Layout<'m> {
    /// The signals that a port with these fields gives.
    type Data: Bundle<'m>;

    /// Calls `field` with each field's name, shape and point, in order.
    fn build(self, field: &mut dyn FnMut(&str, Shape, Option<i32>) -> Signal<'m>) -> Self::Data;
}

impl<'m> Bundle<'m> for Signal<'m> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Option<i32>) -> Signal<'m>) -> Self {
        replace(*self, None)
    }
}

impl<'m> Bundle<'m> for Fixed<'m> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Option<i32>) -> Signal<'m>) -> Self {
        let point = self.format().fraction_bits;
        replace(self.raw(), Some(point)).with_point(point)
    }
}

impl<'m, T: Bundle<'m>, const N: usize> Bundle<'m> for [T; N] {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Option<i32>) -> Signal<'m>) -> Self {
        self.each_ref().map(|part| part.map_signals(replace))
    }
}

impl<'m, T: Bundle<'m>> Bundle<'m> for Vec<T> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Option<i32>) -> Signal<'m>) -> Self {
        self.iter().map(|part| part.map_signals(replace)).collect()
    }
}

impl<'m, T: Bundle<'m>> Bundle<'m> for Option<T> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Option<i32>) -> Signal<'m>) -> Self {
        self.as_ref().map(|part| part.map_signals(replace))
    }
}

impl<'m> Layout<'m> for (&str, Shape) {
    type Data = Signal<'m>;
    fn build(self, field: &mut dyn FnMut(&str, Shape, Option<i32>) -> Signal<'m>) -> Signal<'m> {
        field(self.0, self.1, None)
    }
}

impl<'m> Layout<'m> for (&str, FixedFormat) {
    type Data = Fixed<'m>;
    fn build(self, field: &mut dyn FnMut(&str, Shape, Option<i32>) -> Signal<'m>) -> Fixed<'m> {
        field(self.0, self.1.shape, Some(self.1.fraction_bits)).with_point(self.1.fraction_bits)
    }
}

impl<'m, T: Layout<'m>, const N: usize> Layout<'m> for [T; N] {
    type Data = [T::Data; N];
    fn build(self, field: &mut dyn FnMut(&str, Shape, Option<i32>) -> Signal<'m>) -> Self::Data {
        self.map(|part| part.build(field))
    }
}

impl<'m, T: Layout<'m>> Layout<'m> for Vec<T> {
    type Data = Vec<T::Data>;
    fn build(self, field: &mut dyn FnMut(&str, Shape, Option<i32>) -> Signal<'m>) -> Self::Data {
        self.into_iter().map(|part| part.build(field)).collect()
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<'m, $($part: Bundle<'m>),*> Bundle<'m> for ($($part,)*) {
            fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Option<i32>) -> Signal<'m>) -> Self {
                ($(self.$index.map_signals(replace),)*)
            }
        }

        impl<'m, $($part: Layout<'m>),*> Layout<'m> for ($($part,)*) {
            type Data = ($($part::Data,)*);
            fn build(self, field: &mut dyn FnMut(&str, Shape, Option<i32>) -> Signal<'m>) -> Self::Data {
                ($(self.$index.build(field),)*)
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
