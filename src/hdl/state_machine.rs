//! State machines whose states are a Rust enum.

use std::fmt::Debug;

use super::{Module, Signal, Var};
use crate::error::Error;
use crate::num::{index_bits, unsigned};

const MOST_STATES: usize = 1024;

/// A register that holds one of a list of Rust values. The Verilog names them.
///
/// ```
/// # use gatewright::prelude::*;
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Door { Shut, Open }
///
/// # let m = Module::new("door", Platform::new(Target::GENERIC, Mhz(100)));
/// # let (push, timeout) = (m.input("push", Shape::BIT), m.input("timeout", Shape::BIT));
/// let door = m.state_machine("state", [Door::Shut, Door::Open]);
/// door.each(|state| match state {
///     Door::Shut => door.go_when(push, Door::Open),
///     Door::Open => door.go_when(timeout, Door::Shut),
/// });
/// m.output("is_open", door.is(Door::Open));
/// assert!(m.finish()?.verilog()[0].text.contains("state <= STATE_OPEN;"));
/// # Ok::<(), gatewright::Error>(())
/// ```
pub struct StateMachine<'m, S> {
    name: String,
    register: Var<'m>,
    states: Vec<S>,
}

impl Module {
    /// A state machine that starts in the first of `states`.
    #[track_caller]
    pub fn state_machine<S: Copy + Debug + PartialEq>(
        &self,
        name: &str,
        states: impl IntoIterator<Item = S>,
    ) -> StateMachine<'_, S> {
        let mut states: Vec<S> = states.into_iter().take(MOST_STATES + 1).collect();
        if !(1..=MOST_STATES).contains(&states.len()) {
            self.fail(Error::new(format!("a state machine has from 1 to {MOST_STATES} states")));
            states.clear();
        }
        let register = self.reg(name, unsigned(index_bits(states.len()).max(1)), 0);
        let value = register.value();
        let netlist = &mut self.scope().builder.module;
        if let Some(node) = netlist.whole_node(&value) {
            netlist[node].tag.states = Some(states.iter().map(|state| format!("{state:?}")).collect());
        }
        StateMachine { name: name.into(), register, states }
    }
}

impl<'m, S: Copy + Debug + PartialEq> StateMachine<'m, S> {
    /// One bit, set in `state`.
    #[track_caller]
    pub fn is(&self, state: S) -> Signal<'m> {
        let name = format!("{}_is_{}", self.name, format!("{state:?}").to_lowercase());
        self.register.eq(self.number(state)).suggest_name(name)
    }

    /// Makes `state` the next one.
    #[track_caller]
    pub fn go(&self, state: S) {
        self.register.set(self.number(state));
    }

    /// Makes `state` the next one when `condition` is set.
    #[track_caller]
    pub fn go_when(&self, condition: Signal<'m>, state: S) {
        self.register.set_when(condition, self.number(state));
    }

    /// Calls `body` for each state, as the cases of one [`Module::when`].
    #[track_caller]
    pub fn each(&self, mut body: impl FnMut(S)) {
        let mut cases = self.register.module().when(false, || ());
        for (number, &state) in self.states.iter().enumerate() {
            // The last case also takes the numbers that are no state, so that a wire set in every case is driven.
            let applies = if number + 1 == self.states.len() {
                self.register.module().constant(1)
            } else {
                self.is(state)
            };
            cases = cases.else_when(applies, || body(state));
        }
    }

    #[track_caller]
    fn number(&self, state: S) -> usize {
        let number = self.states.iter().position(|&known| known == state);
        if number.is_none() {
            let error =
                Error::new(format!("{state:?} is not one of the states of {}", self.register.describe()));
            self.register.module().fail(error.help("add it to the list given to `state_machine`"));
        }
        number.unwrap_or(0)
    }
}
