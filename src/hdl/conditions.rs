//! `when`, `else_when` and `otherwise`.

use std::collections::BTreeMap;

use super::scope::{Block, Origin};
use super::{IntoSignal, Module, Signal};
use crate::error::Error;
use crate::ir::{Op, Tag, Value};

/// Each variable's driver, where `None` is no driver.
type Drivers = BTreeMap<usize, Option<Value>>;

/// The cases of a [`Module::when`] so far.
pub struct When<'m> {
    module: &'m Module,
    origin: Origin,
    /// The scope that it is in, and the number of blocks around it.
    nesting: (u32, usize),
    /// Each case's condition, and what it sets.
    cases: Vec<(Value, Drivers)>,
    /// What the variables that any case sets were before.
    before: Drivers,
}

impl Module {
    /// Runs `body`, whose `set` and `write` calls take effect only when `condition` is set.
    ///
    /// ```
    /// # use gatewright::prelude::*;
    /// # let m = Module::new("counter", Platform::new(Target::GENERIC, Mhz(100)));
    /// # let (clear, step) = (m.input("clear", Shape::BIT), m.input("step", Shape::BIT));
    /// let count = m.reg("count", unsigned(8), 0);
    /// m.when(clear, || count.set(0)).else_when(step, || count.set(count.wrapping_add(1)));
    /// # m.output("total", count);
    /// # m.finish().unwrap();
    /// ```
    #[track_caller]
    pub fn when<'m>(&'m self, condition: impl IntoSignal<'m>, body: impl FnOnce()) -> When<'m> {
        let case = self.open_when(condition.into_signal(self));
        body();
        case.close()
    }

    #[track_caller]
    pub(super) fn open_when(&self, condition: Signal) -> OpenCase<'_> {
        let (origin, nesting) = (self.author_line(), self.scope().nesting());
        When { module: self, origin, nesting, cases: Vec::new(), before: Drivers::new() }.open(condition)
    }

    /// One bit, set when the open cases all apply.
    #[track_caller]
    pub(super) fn guard(&self) -> Value {
        let conditions: Vec<Value> =
            self.scope().blocks.iter().flat_map(|block| block.conditions.clone()).collect();
        let mut all = Value::one();
        for condition in conditions {
            all = self.op(Op::And, vec![all, condition], 1);
        }
        all
    }
}

impl<'m> When<'m> {
    /// A further case, for when no earlier one applies.
    #[track_caller]
    pub fn else_when(self, condition: impl IntoSignal<'m>, body: impl FnOnce()) -> Self {
        let condition = condition.into_signal(self.module);
        let m = self.module;
        let case = if m.scope().nesting() == self.nesting {
            self.open(condition)
        } else {
            let error =
                Error::new("this case is inside a pipeline or a `when` that its first case is not in");
            m.fail(error.help("write the cases one after another"));
            m.open_when(condition)
        };
        body();
        case.close()
    }

    /// The case for when no other applies.
    #[track_caller]
    pub fn otherwise(self, body: impl FnOnce()) {
        self.else_when(true, body);
    }

    #[track_caller]
    fn open(mut self, condition: Signal) -> OpenCase<'m> {
        let condition = condition.condition(self.module, "a `when`");
        let mut scope = self.module.scope();
        for (&var, before) in &self.before {
            scope.vars[var].next.clone_from(before);
        }
        let earlier =
            self.cases.iter().map(|(condition, _)| scope.builder.not(condition, &Tag::at(self.origin)));
        let conditions = earlier.chain([condition.clone()]).collect();
        scope.blocks.push(Block { conditions, replaced: Drivers::new() });
        self.cases.push((condition, Drivers::new()));
        OpenCase(self)
    }
}

pub(super) struct OpenCase<'m>(When<'m>);

impl<'m> OpenCase<'m> {
    /// Ends the case, and drives each variable from all the cases so far.
    pub fn close(self) -> When<'m> {
        let Self(mut when) = self;
        let mut scope = when.module.scope();
        let (_, drivers) = when.cases.last_mut().expect("a case is open");
        for (var, before) in scope.blocks.pop().expect("a case is open").replaced {
            drivers.insert(var, std::mem::replace(&mut scope.vars[var].next, before.clone()));
            when.before.entry(var).or_insert(before);
        }
        for (&var, before) in &when.before {
            let mut next = before.clone();
            for (condition, drivers) in when.cases.iter().rev() {
                let then = drivers.get(&var).unwrap_or(before);
                next = match (condition.as_const(), then, next) {
                    (Some(constant), _, otherwise) if constant.is_zero() => otherwise,
                    (Some(_), ..) => then.clone(),
                    (None, Some(then), Some(otherwise)) => {
                        Some(scope.builder.mux(condition, then, &otherwise, &Tag::at(when.origin)))
                    }
                    (None, ..) => None,
                };
            }
            scope.assign(var, next);
        }
        when
    }
}
