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

        let domain = ir::Domain { clock: "clk".into(), reset: "rst".into(), mhz: self.platform().mhz };
        self.pipelines.update(|count| count + 1);
        let netlist = ir::Module { name: identifier(name), domains: vec![domain], ..ir::Module::default() };
        self.scopes.borrow_mut().push(Scope::new(self.pipelines.get(), netlist));
        let results = body(data.map_signals(&mut |signal, _| self.import(signal, origin)));
        for (result, _) in results.signals().into_iter().filter(|(result, _)| result.width() > 0) {
            let value = self.value(result);
            let netlist = &mut self.scope().builder.module;
            let is_taken = |name: &str| netlist.outputs.iter().any(|output| output.name == name);
            netlist.add_output(&unused_name(result.data().name.as_deref(), "result", is_taken), value);
        }
        let mut scope = self.scopes.borrow_mut().pop().expect("the body's scope is open");

        let mut operands = std::mem::take(&mut scope.arguments);
        operands.push(valid_bit);
        let inputs_are_registered = operands.iter().all(|operand| self.comes_from_registers(operand));
        let options = Options { platform: self.platform(), interval, inputs_are_registered, origin };
        let (mut outputs, latency) = match self.compile(scope, &options) {
            Some(compiled) => (self.place(name, compiled.module, operands), compiled.latency),
            None => (Value::default(), 1),
        };
        let mut take = |like: Signal<'m>| {
            let value = outputs.resize(like.width(), false);
            outputs = outputs.from_bit(like.width());
            self.signal(value, like.shape(), like.range()).labelled(like.data().name.clone())
        };
        let data = results.map_signals(&mut |result, _| take(result));
        Piped { data, valid: self.opaque(outputs.resize(1, false), false), latency }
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

    fn compile(&self, body: Scope, options: &Options) -> Option<pipeline::Pipeline> {
        if self.first_error.get().is_some() {
            return None;
        }
        let compiled = body.close().and_then(|mut body| {
            // With a prefix, a port leaves the author's name to the net that drives it.
            body.outputs.iter_mut().for_each(|output| output.name.insert_str(0, "out_"));
            pipeline::compile(&body, options)
        });
        let compiled = compiled.map_err(|error| self.fail(error)).ok()?;
        let blocks = compiled.module.children().filter_map(|child| child.block);
        self.multipliers_taken.update(|taken| taken + blocks.map(|block| block.multipliers).sum::<u32>());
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
    fn place(&self, name: &str, module: ir::Module, operands: Vec<Value>) -> Value {
        let width = module.output_width();
        let instance = ir::Instance { module: Arc::new(module), domains: vec![self.domain.get()] };
        let tag = self.tag(Label::given(name));
        self.scope().builder.op(Op::Instance(instance), operands, width, &tag)
    }
}
