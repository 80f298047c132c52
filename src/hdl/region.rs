//! Pipelines: collects a body, has it compiled, and instantiates the result.

use std::sync::Arc;

use super::module::unused_name;
use super::scope::Scope;
use super::{Bundle, IntoSignal, Module, Signal};
use crate::error::Error;
use crate::ir::{self, Label, Op, Value};
use crate::passes::identifier;
use crate::pipeline::{self, Options};

/// The longest interval between items.
const LONGEST_INTERVAL: u32 = 1 << 16;

/// A pipeline's name and pace. A plain `&str` is a pipeline that takes an item in any cycle.
#[derive(Clone, Copy, Debug)]
pub struct Pipeline<'a> {
    pub(super) name: &'a str,
    pub(super) interval: u32,
}

impl<'a> Pipeline<'a> {
    /// A pipeline whose items come at least `interval` cycles apart, so that a loop may take that many stages.
    pub fn every(interval: u32, name: &'a str) -> Self {
        Self { name, interval }
    }
}

impl<'a> From<&'a str> for Pipeline<'a> {
    fn from(name: &'a str) -> Self {
        Self { name, interval: 1 }
    }
}

/// What comes out of [`Module::pipeline`].
pub struct Piped<'m, T> {
    /// The body's result.
    pub data: T,
    /// Set in the cycles in which `data` is an item's.
    pub valid: Signal<'m>,
    /// The cycles from an item to its result.
    pub latency: u32,
}

impl Module {
    /// Pipelines `body` to the clock. It takes `data` as an item in each cycle in which `valid` is set, and
    /// never stops. [`Stream::pipeline`](super::Stream::pipeline) adds back-pressure.
    ///
    /// A signal that the body uses from outside is sampled with each item.
    #[track_caller]
    pub fn pipeline<'m, 'a, T: Bundle<'m>, U: Bundle<'m>>(
        &'m self,
        pipeline: impl Into<Pipeline<'a>>,
        valid: impl IntoSignal<'m>,
        data: T,
        body: impl FnOnce(T) -> U,
    ) -> Piped<'m, U> {
        let (Pipeline { name, interval }, origin) = (pipeline.into(), self.author_line());
        let valid = valid.into_signal(self);
        if !self.outside_pipeline("a pipeline", "call the inner body as a plain function") {
            return Piped { data: body(data), valid, latency: 0 };
        }
        let interval = self.checked_interval(interval);
        let valid_bit = valid.condition(self, "a pipeline's valid signal");

        let taken = self.multipliers_taken.get();
        let (mut scope, results) =
            self.collect(name, || body(data.map_signals(&mut |signal, _| self.import(signal, origin))));

        let mut operands = std::mem::take(&mut scope.arguments);
        operands.push(valid_bit);
        let inputs_are_registered = operands.iter().all(|operand| self.comes_from_registers(operand));
        let options = Options {
            platform: self.platform(),
            interval,
            inputs_are_registered,
            is_operator: false,
            origin,
        };
        let (outputs, latency) = match self.close(scope).and_then(|body| self.compile(&body, &options)) {
            Some(compiled) => {
                // This frees the multipliers of any operator whose result went unused.
                self.multipliers_taken.set(taken + multipliers_in(&compiled.module));
                (self.place(name, Arc::new(compiled.module), operands), compiled.latency)
            }
            None => (Value::default(), 1),
        };
        let (data, valid) = self.split_like(&results, outputs);
        Piped { data, valid: self.opaque(valid.resize(1, false), false), latency }
    }

    /// Runs `body` in a scope of its own, whose outputs are its results.
    #[track_caller]
    pub(super) fn collect<'m, U: Bundle<'m>>(&'m self, name: &str, body: impl FnOnce() -> U) -> (Scope, U) {
        let domain = ir::Domain { clock: "clk".into(), reset: "rst".into(), mhz: self.platform().mhz };
        self.pipelines.update(|count| count + 1);
        let netlist = ir::Module { name: identifier(name), domains: vec![domain], ..ir::Module::default() };
        self.scopes.borrow_mut().push(Scope::new(self.pipelines.get(), netlist));
        let results = body();
        for (result, _) in results.signals().into_iter().filter(|(result, _)| result.width() > 0) {
            let value = self.value(result);
            let netlist = &mut self.scope().builder.module;
            let is_taken = |name: &str| netlist.outputs.iter().any(|output| output.name == name);
            netlist.add_output(&unused_name(result.data().name.as_deref(), "result", is_taken), value);
        }
        (self.scopes.borrow_mut().pop().expect("the body's scope is open"), results)
    }

    /// Cuts signals with the shapes and names of `like` from the low end of `bits`. Also gives the rest.
    pub(super) fn split_like<'m, U: Bundle<'m>>(&'m self, like: &U, mut bits: Value) -> (U, Value) {
        let data = like.map_signals(&mut |like, _| {
            let value = bits.resize(like.width(), false);
            bits = bits.from_bit(like.width());
            self.signal(value, like.shape(), like.range()).labelled(like.data().name.clone())
        });
        (data, bits)
    }

    #[track_caller]
    pub(super) fn checked_interval(&self, cycles: u32) -> u32 {
        if !(1..=LONGEST_INTERVAL).contains(&cycles) {
            self.fail(Error::new(format!("an item takes from 1 to {LONGEST_INTERVAL} cycles, not {cycles}")));
            return 1;
        }
        cycles
    }

    fn comes_from_registers(&self, value: &Value) -> bool {
        let netlist = &self.scope().builder.module;
        value.sources().all(|(source, _)| matches!(netlist[source].op, Op::Register { .. }))
    }

    /// A body's netlist, unless there has been a mistake.
    pub(super) fn close(&self, body: Scope) -> Option<ir::Module> {
        if self.first_error.get().is_some() {
            return None;
        }
        let mut body = body.close().map_err(|error| self.fail(error)).ok()?;
        // With a prefix, a port leaves the author's name to the net that drives it.
        body.outputs.iter_mut().for_each(|output| output.name.insert_str(0, "out_"));
        Some(body)
    }

    pub(super) fn compile(&self, body: &ir::Module, options: &Options) -> Option<pipeline::Pipeline> {
        let compiled = pipeline::compile(body, options).map_err(|error| self.fail(error)).ok()?;
        if compiled.outran_multipliers {
            let (name, limit) = (&compiled.module.name, options.platform.target.clock_limits().multiplier);
            let note = format!(
                "the products in `{name}` are built from adders, because multiplier blocks stop at {limit} MHz"
            );
            self.interface.borrow_mut().notes.push(note);
        }
        Some(compiled)
    }

    #[track_caller]
    pub(super) fn place(&self, name: &str, module: Arc<ir::Module>, operands: Vec<Value>) -> Value {
        let width = module.output_width();
        let instance = ir::Instance { module, domains: vec![self.scope_domain()] };
        let tag = self.tag(Label::given(name));
        self.scope().builder.op(Op::Instance(instance), operands, width, &tag)
    }
}

pub(super) fn multipliers_in(module: &ir::Module) -> u32 {
    module.children().filter_map(|child| child.block).map(|block| block.multipliers).sum()
}
