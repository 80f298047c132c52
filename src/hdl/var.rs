//! Wires, registers and delays.

use std::ops::Deref;

use num_bigint::BigInt;

use super::scope::VarState;
use super::{IntoSignal, Module, Signal};
use crate::error::{Error, Place};
use crate::ir::{Label, Op, Tag, Value};
use crate::num::{Bits, Range, Shape};

/// The most bits that one call of [`Signal::delay`] may hold.
const MOST_DELAYED_BITS: u64 = 1 << 24;
const LONGEST_DELAY: u32 = 1 << 18;

/// A wire or a register: a signal that can be read before it is set.
#[derive(Clone, Copy, Debug)]
pub struct Var<'m> {
    signal: Signal<'m>,
    index: usize,
}

impl<'m> Deref for Var<'m> {
    type Target = Signal<'m>;
    fn deref(&self) -> &Signal<'m> {
        &self.signal
    }
}

impl<'m> IntoSignal<'m> for Var<'m> {
    fn into_signal(self, _: &'m Module) -> Signal<'m> {
        self.signal
    }
}

impl<'m> Var<'m> {
    /// Drives a wire, or gives a register its next value. Inside [`Module::when`] it overrides an earlier
    /// `set`, in that case only.
    #[track_caller]
    pub fn set(self, value: impl IntoSignal<'m>) {
        let (m, name) = (self.module, self.describe());
        let value = value.into_signal(m).fitted(m, self.shape(), &name);
        let mut scope = m.scope();
        if scope.id != self.data().scope {
            let error = Error::new(format!("{name} is set on the other side of a pipeline's boundary"));
            return m.fail(error.help("return the value from the pipeline's body, and set it there"));
        }
        let overridden = scope.blocks.last().is_some_and(|block| block.replaced.contains_key(&self.index));
        let earlier = scope.vars[self.index].set_at.replace(m.author_line());
        if overridden && let Some(earlier) = earlier {
            let error = Error::new(format!("{name} is driven twice"))
                .note(format!("it is already set at {}", Place::from(earlier)));
            m.fail(error.help("remove one, or put the later one in a `when`"));
        }
        scope.assign(self.index, Some(value));
    }

    /// Sets it when `condition` is set.
    #[track_caller]
    pub fn set_when(self, condition: impl IntoSignal<'m>, value: impl IntoSignal<'m>) {
        let arm = self.module.open_when(condition.into_signal(self.module));
        self.set(value);
        arm.close();
    }
}

impl Module {
    /// A wire, to be driven later with [`Var::set`].
    #[track_caller]
    pub fn wire(&self, name: &str, shape: Shape) -> Var<'_> {
        let unset = Error::new(format!("the wire `{name}` is never driven")).help("call `set` on it");
        self.required_wire(Label::given(name), shape, unset)
    }

    /// A wire, and what to say if nothing drives it.
    #[track_caller]
    pub(super) fn required_wire(&self, label: Label, shape: Shape, unset: Error) -> Var<'_> {
        let shape = self.checked(shape);
        self.var(Op::Wire, label, shape, unset)
    }

    /// A register that starts from `reset` and holds its value until it is set.
    ///
    /// In a pipeline it changes once an item, and reads as the previous item left it.
    #[track_caller]
    pub fn reg(&self, name: &str, shape: Shape, reset: impl Into<BigInt>) -> Var<'_> {
        let shape = self.checked(shape);
        let reset = self.constant(reset).fitted(self, shape, &format!("`{name}`"));
        let unset = Error::new(format!("the register `{name}` is never set"))
            .help("call `set` on it, or use a constant");
        if !self.in_pipeline() {
            let op = Op::Register { domain: self.domain.get(), reset: reset.as_const(), synchronizer: false };
            return self.var(op, Label::given(name), shape, unset);
        }
        // An item delay starts from zero, so it holds the difference from the reset value.
        let next = self.var(Op::Wire, Label::derived(name), shape, unset);
        let stored = self.op(Op::Xor, vec![next.value(), reset.clone()], shape.bits);
        let label = Label::derived(format!("{name}_xor_reset"));
        let stored = self.scope().builder.op(Op::Delay(1), vec![stored], shape.bits, &self.tag(label));
        let value = self.op(Op::Xor, vec![stored, reset], shape.bits);
        self.scope().vars[next.index].next = Some(value.clone());
        Var { signal: self.opaque(value, shape.signed).named(name), ..next }
    }

    #[track_caller]
    pub(super) fn tag(&self, label: Label) -> Tag {
        Tag { label: Some(label), ..Tag::at(self.author_line()) }
    }

    #[track_caller]
    fn var(&self, op: Op, label: Label, shape: Shape, unset: Error) -> Var<'_> {
        let name = label.text.clone();
        let mut scope = self.scope();
        let holds = op != Op::Wire;
        let node = scope.builder.module.push(
            op,
            vec![Value::one(); 1 + usize::from(holds)],
            shape.bits,
            self.tag(label),
        );
        let own = Value::of(node, shape.bits);
        scope.vars.push(VarState { node, next: holds.then(|| own.clone()), set_at: None, unset });
        let index = scope.vars.len() - 1;
        drop(scope);
        Var { signal: self.opaque(own, shape.signed).labelled(Some(name)), index }
    }
}

impl<'m> Signal<'m> {
    /// Its value `count` steps ago, or zero if that was before reset.
    ///
    /// In a pipeline a step is an item, so gaps change nothing, and a long delay goes into RAM. Elsewhere a
    /// step is a clock cycle.
    #[track_caller]
    #[must_use]
    pub fn delay(self, count: u32) -> Self {
        let (m, shape) = (self.module, self.shape());
        if count > LONGEST_DELAY || u64::from(count) * u64::from(shape.bits) > MOST_DELAYED_BITS {
            let limits = format!("{LONGEST_DELAY} steps and {MOST_DELAYED_BITS} bits");
            return m.failed(Error::new(format!("a delay of {count} is past the limits of {limits}")), shape);
        }
        if count == 0 || shape.bits == 0 {
            return self;
        }
        let origin = m.author_line();
        let aged = |age: u32| Tag {
            label: self.data().name.as_ref().map(|name| Label::derived(format!("{name}_z{age}"))),
            ..Tag::at(origin)
        };
        let mut value = self.value();
        if m.in_pipeline() {
            value = m.scope().builder.op(Op::Delay(count), vec![value], shape.bits, &aged(count));
        } else {
            let op = Op::Register {
                domain: m.domain.get(),
                reset: Some(Bits::zero(shape.bits)),
                synchronizer: false,
            };
            for age in 1..=count {
                value = m.scope().builder.op(op.clone(), vec![value, Value::one()], shape.bits, &aged(age));
            }
        }
        m.signal(value, shape, self.range().union(&Range::exactly(0)))
    }

    /// Its value from the last cycle in which `enable` was set. It has no reset, which suits data that travels
    /// with a valid bit.
    #[track_caller]
    #[must_use]
    pub fn sample(self, enable: impl IntoSignal<'m>) -> Self {
        let m = self.module;
        if !m.outside_pipeline(
            "`sample`",
            "the compiler places a pipeline's registers; `delay` gives an earlier item",
        ) {
            return self;
        }
        let op = Op::Register { domain: m.domain.get(), reset: None, synchronizer: false };
        let operands = vec![self.value(), enable.into_signal(m).condition(m, "an enable")];
        let label = self.data().name.as_ref().map(|name| Label::derived(format!("{name}_held")));
        let value =
            m.scope().builder.op(op, operands, self.width(), &Tag { label, ..Tag::at(m.author_line()) });
        m.signal(value, self.shape(), self.range())
    }

    /// Brings one bit from another clock domain, or from a pin, into the current one through two registers.
    #[track_caller]
    #[must_use]
    pub fn synchronize(self) -> Self {
        let m = self.module;
        if !m.outside_pipeline("`synchronize`", "synchronise the signal before the pipeline") {
            return self;
        }
        if self.width() != 1 {
            let error = Error::new(format!(
                "{} is {}, and its bits could cross in different cycles",
                self.describe(),
                self.shape()
            ));
            return m.failed(
                error.help("pass a word through a RAM, and synchronise one bit that says it is there"),
                self.shape(),
            );
        }
        let op = Op::Register { domain: m.domain.get(), reset: Some(Bits::zero(1)), synchronizer: true };
        let first = m.op(op.clone(), vec![self.value(), Value::one()], 1);
        m.opaque(m.op(op, vec![first, Value::one()], 1), self.shape().signed)
    }
}
