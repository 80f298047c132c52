//! The handle to a value, and what it knows of that value.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

use super::Module;
use crate::error::Error;
use crate::ir::{Label, Value};
use crate::num::{Range, Shape};

/// An integer in a circuit. It knows its shape, and the range of values that it can take.
///
/// `+`, `-`, `*` and `<<` never overflow: the result is as wide as its range needs, and signed only if that
/// range is. Narrowing is spelled out, with [`wrap`](Self::wrap), [`saturate`](Self::saturate) and
/// [`round`](Self::round). Comparisons compare values, whatever the shapes. `&`, `|` and `^` take operands of
/// one width.
#[derive(Clone, Copy)]
pub struct Signal<'m> {
    pub(super) module: &'m Module,
    pub(super) id: u32,
}

#[derive(Clone)]
pub(super) struct Data {
    pub scope: u32,
    pub value: Value,
    pub shape: Shape,
    pub range: Range,
    pub name: Option<Arc<str>>,
}

/// A signal, a [`Var`](super::Var), or a plain integer or `bool` that stands for a constant.
pub trait IntoSignal<'m> {
    /// The signal, with any constant made in `module`.
    #[track_caller]
    fn into_signal(self, module: &'m Module) -> Signal<'m>;
}

impl<'m> IntoSignal<'m> for Signal<'m> {
    fn into_signal(self, _: &'m Module) -> Signal<'m> {
        self
    }
}

impl<'m, T: IntoSignal<'m> + Clone> IntoSignal<'m> for &T {
    fn into_signal(self, module: &'m Module) -> Signal<'m> {
        self.clone().into_signal(module)
    }
}

macro_rules! constants {
    ($($type:ty),*) => {$(
        impl<'m> IntoSignal<'m> for $type {
            fn into_signal(self, module: &'m Module) -> Signal<'m> {
                module.constant(self)
            }
        }
    )*};
}
constants!(bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, BigInt);

impl<'m> Signal<'m> {
    /// The module that it belongs to.
    pub fn module(self) -> &'m Module {
        self.module
    }

    /// Its width and signedness.
    pub fn shape(self) -> Shape {
        self.data().shape
    }

    /// Its number of bits.
    pub fn width(self) -> u32 {
        self.shape().bits
    }

    /// The values that it can take, as far as is known.
    pub fn range(self) -> Range {
        self.data().range.clone()
    }

    /// Whether it is the very same wires as `other`, and not merely equal to it.
    pub(crate) fn is_same(self, other: Self) -> bool {
        self.data().scope == other.data().scope && self.data().value == other.data().value
    }

    /// Gives it a name for the Verilog, the waveforms and the reports. A keyword gets a suffix.
    ///
    /// The compiler keeps a named value, so naming a partial sum stops it from being regrouped.
    #[track_caller]
    #[must_use]
    pub fn named(self, name: impl AsRef<str>) -> Self {
        let value = self.value();
        let mut scope = self.module.scope();
        scope.builder.module.give_name(&value, name.as_ref());
        self.module.store(Data {
            scope: scope.id,
            value,
            name: Some(name.as_ref().into()),
            ..Data::clone(&self.data())
        })
    }

    /// Names its net, should it need one and have none.
    #[track_caller]
    pub(super) fn suggest_name(self, name: String) -> Self {
        let value = self.value();
        let netlist = &mut self.module.scope().builder.module;
        if let Some(node) = netlist.whole_node(&value) {
            netlist[node].tag.label.get_or_insert(Label::derived(name));
        }
        self
    }

    /// Carries a name for a port or a field, without naming any net.
    pub(super) fn labelled(self, name: Option<Arc<str>>) -> Self {
        self.module.store(Data { name, ..Data::clone(&self.data()) })
    }

    pub(super) fn data(self) -> std::rc::Rc<Data> {
        self.module.data(self.id)
    }

    #[track_caller]
    pub(super) fn value(self) -> Value {
        self.module.value(self)
    }

    /// Its low `width` bits in `module`, extended by its own sign.
    #[track_caller]
    pub(super) fn value_in(self, module: &Module, width: u32) -> Value {
        module.value(self).resize(width, self.shape().signed)
    }

    /// Its bits in `shape`, which must hold each of its values. `place` says where it is going.
    #[track_caller]
    pub(super) fn fitted(self, module: &Module, shape: Shape, place: &str) -> Value {
        let range = self.range();
        if !range.fits(shape) {
            let values =
                if range.min == range.max { range.min.to_string() } else { format!("a value from {range}") };
            let cure =
                format!("use `.wrap({shape})` or `.saturate({shape})`, or make room for {}", range.shape());
            module.fail(Error::new(format!("{values} does not fit {place}, which is {shape}")).help(cure));
        }
        self.value_in(module, shape.bits)
    }

    /// Its one bit, for use as `role`.
    #[track_caller]
    pub(super) fn condition(self, module: &Module, role: &str) -> Value {
        if self.width() != 1 {
            let error =
                Error::new(format!("{role} must be one bit, but {} is {}", self.describe(), self.shape()));
            module.fail(error.help("compare it, as in `.ne(0)`"));
        }
        self.value_in(module, 1)
    }

    pub(super) fn describe(self) -> String {
        self.data().name.as_ref().map_or("this signal".into(), |name| format!("`{name}`"))
    }
}

impl fmt::Debug for Signal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let data = self.data();
        write!(f, "{}: {}, {}", data.name.as_deref().unwrap_or("signal"), data.shape, data.range)
    }
}
