//! Groups of signals that travel together, and how a port lays one out.

use super::{Fixed, Signal};
use crate::num::{Encoding, FixedFormat, Shape};

/// What a stream or a pipeline carries: a signal, a fixed- or floating-point signal, or an array, `Vec`, `Option` or tuple of
/// them. Implement it to carry a struct.
pub trait Bundle<'m>: Sized {
    /// The same bundle with each signal replaced, in order. `replace` also gets what the signal stands for.
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self;

    /// Its signals in order, each with what it stands for.
    fn signals(&self) -> Vec<(Signal<'m>, Encoding)> {
        let mut all = Vec::new();
        self.map_signals(&mut |signal, encoding| {
            all.push((signal, encoding));
            signal
        });
        all
    }
}

/// The fields of an input stream: a name with a `Shape`, `FixedFormat` or `FloatFormat`, or an array, `Vec` or
/// tuple of those.
pub trait Layout<'m> {
    /// The signals that a port with these fields gives.
    type Data: Bundle<'m>;

    /// Calls `field` with each field's name, shape and encoding, in order.
    fn build(self, field: &mut dyn FnMut(&str, Shape, Encoding) -> Signal<'m>) -> Self::Data;
}

impl<'m> Bundle<'m> for Signal<'m> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
        replace(*self, Encoding::Integer)
    }
}

impl<'m> Bundle<'m> for () {
    fn map_signals(&self, _: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) {}
}

impl<'m> Bundle<'m> for Fixed<'m> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
        let point = self.format().fraction_bits;
        replace(self.raw(), Encoding::Fixed(point)).with_point(point)
    }
}

impl<'m, T: Bundle<'m>, const N: usize> Bundle<'m> for [T; N] {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
        self.each_ref().map(|part| part.map_signals(replace))
    }
}

impl<'m, T: Bundle<'m>> Bundle<'m> for Vec<T> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
        self.iter().map(|part| part.map_signals(replace)).collect()
    }
}

impl<'m, T: Bundle<'m>> Bundle<'m> for Option<T> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
        self.as_ref().map(|part| part.map_signals(replace))
    }
}

impl<'m> Layout<'m> for (&str, Shape) {
    type Data = Signal<'m>;
    fn build(self, field: &mut dyn FnMut(&str, Shape, Encoding) -> Signal<'m>) -> Signal<'m> {
        field(self.0, self.1, Encoding::Integer)
    }
}

impl<'m> Layout<'m> for (&str, FixedFormat) {
    type Data = Fixed<'m>;
    fn build(self, field: &mut dyn FnMut(&str, Shape, Encoding) -> Signal<'m>) -> Fixed<'m> {
        field(self.0, self.1.shape, Encoding::Fixed(self.1.fraction_bits)).with_point(self.1.fraction_bits)
    }
}

impl<'m, T: Layout<'m>, const N: usize> Layout<'m> for [T; N] {
    type Data = [T::Data; N];
    fn build(self, field: &mut dyn FnMut(&str, Shape, Encoding) -> Signal<'m>) -> Self::Data {
        self.map(|part| part.build(field))
    }
}

impl<'m, T: Layout<'m>> Layout<'m> for Vec<T> {
    type Data = Vec<T::Data>;
    fn build(self, field: &mut dyn FnMut(&str, Shape, Encoding) -> Signal<'m>) -> Self::Data {
        self.into_iter().map(|part| part.build(field)).collect()
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<'m, $($part: Bundle<'m>),*> Bundle<'m> for ($($part,)*) {
            fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
                ($(self.$index.map_signals(replace),)*)
            }
        }

        impl<'m, $($part: Layout<'m>),*> Layout<'m> for ($($part,)*) {
            type Data = ($($part::Data,)*);
            fn build(self, field: &mut dyn FnMut(&str, Shape, Encoding) -> Signal<'m>) -> Self::Data {
                ($(self.$index.build(field),)*)
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
