//! Operators that are pipelined once, and placed in pipelines many times.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::Arc;

use super::module::unused_name;
use super::region::multipliers_in;
use super::scope::Origin;
use super::{Bundle, Module};
use crate::error::Error;
use crate::ir::{self, Block, BlockKind, Op, Value};
use crate::num::{Encoding, Shape};
use crate::pipeline::Options;

/// A function from `T` to `U` that is one Verilog module of known latency, from [`Module::shared_operator`].
pub struct SharedOperator<'m, T, U> {
    module: &'m Module,
    name: String,
    origin: Origin,
    operands: Vec<(Shape, Encoding)>,
    results: U,
    body: Option<ir::Module>,
    /// The body as it has been pipelined, first with the most multipliers.
    versions: RefCell<Vec<Arc<ir::Module>>>,
    takes: PhantomData<fn(&T)>,
}

impl Module {
    /// An operator for pipelines to call. `body` runs once, on operands with the shapes and names of `like`. It may
    /// use no other signal, and hold no state.
    ///
    /// Generation, synthesis and reading are quicker than with a plain Rust function, but no call is simplified
    /// for its operands, and none shares a stage with the logic round it.
    ///
    /// ```
    /// use gatewright::prelude::*;
    ///
    /// let m = Module::new("total", Platform::new(Target::ECP5_85K, Mhz(200)));
    /// let terms = m.input_stream("s_axis", ["a", "b", "c"].map(|name| (name, FloatFormat::F32)));
    /// let sums = terms.pipeline("sum", |[a, b, c]| {
    ///     let add = m.shared_operator("add", &[a, b], |[a, b]| a + b);
    ///     add.call(&[add.call(&[a, b]), c])
    /// });
    /// m.output_stream("m_axis", sums);
    /// assert!(m.finish()?.verilog().iter().any(|file| file.name == "total__add.v"));
    /// # Ok::<(), gatewright::Error>(())
    /// ```
    #[track_caller]
    pub fn shared_operator<'m, T: Bundle<'m>, U: Bundle<'m>>(
        &'m self,
        name: &str,
        like: &T,
        body: impl FnOnce(T) -> U,
    ) -> SharedOperator<'m, T, U> {
        let (origin, mut operands) = (self.author_line(), Vec::new());
        let (scope, results) = self.collect(name, || {
            body(like.map_signals(&mut |like, encoding| {
                operands.push((like.shape(), encoding));
                if like.width() == 0 {
                    return self.constant(0);
                }
                let mut scope = self.scope();
                let netlist = &mut scope.builder.module;
                let is_taken = |name: &str| netlist.inputs.iter().any(|port| port.name == name);
                let name = unused_name(like.data().name.as_deref(), "operand", is_taken);
                let value = netlist.add_input(&name, like.width(), 0, origin);
                drop(scope);
                self.opaque(value, like.shape().signed).labelled(Some(name.into()))
            }))
        });
        let netlist = &scope.builder.module;
        if !scope.arguments.is_empty() {
            let error = Error::new(format!("the operator `{name}` uses a signal from outside it"));
            self.fail(error.help("pass that signal as an operand"));
        } else if netlist.nodes.iter().any(|node| matches!(node.op, Op::Delay(_) | Op::Write { .. })) {
            let error = Error::new(format!("the operator `{name}` holds state"));
            self.fail(error.help("keep delays, registers and RAMs in the pipeline that calls it"));
        }
        let (body, versions) = (self.close(scope), RefCell::default());
        let name = name.into();
        SharedOperator { module: self, name, origin, operands, results, body, versions, takes: PhantomData }
    }
}

impl<'m, T: Bundle<'m>, U: Bundle<'m>> SharedOperator<'m, T, U> {
    /// Places one instance in the open pipeline. Once multiplier blocks run out, its products become logic.
    #[track_caller]
    pub fn call(&self, operands: &T) -> U {
        let (m, name, signals) = (self.module, &self.name, operands.signals());
        if !m.in_pipeline() {
            m.fail(Error::new(format!("the operator `{name}` is called outside a pipeline")));
        }
        if !signals
            .iter()
            .map(|(_, encoding)| encoding)
            .eq(self.operands.iter().map(|(_, encoding)| encoding))
        {
            m.fail(Error::new(format!("these operands differ in number or format from those of `{name}`")));
        }
        let mut values = Vec::new();
        for ((signal, _), (shape, _)) in signals.into_iter().zip(&self.operands) {
            values.push(signal.fitted(m, *shape, &format!("an operand of `{name}`")));
        }
        values.retain(|value| value.width() > 0);
        let outputs = match self.affordable_version() {
            Some(version) => {
                m.multipliers_taken.update(|taken| taken + multipliers_in(&version));
                m.place(name, version, values)
            }
            None => Value::default(),
        };
        m.split_like(&self.results, outputs).0
    }

    fn affordable_version(&self) -> Option<Arc<ir::Module>> {
        let (m, platform) = (self.module, self.module.platform());
        let body = self.body.as_ref().filter(|_| m.first_error.get().is_none())?;
        let mut versions = self.versions.borrow_mut();
        let suits = |version: &&Arc<ir::Module>| {
            multipliers_in(version) <= platform.max_dsps && version.domains[0].mhz >= platform.mhz
        };
        if let Some(version) = versions.iter().find(suits) {
            return Some(version.clone());
        }
        let options = Options {
            platform,
            interval: 1,
            inputs_are_registered: true,
            is_operator: true,
            origin: self.origin,
        };
        let compiled = m.compile(body, &options)?;
        let (mut module, latency) = (compiled.module, compiled.latency);
        module.block =
            Some(Block { kind: BlockKind::Operator, latency, multipliers: multipliers_in(&module) });
        module.domains[0].mhz = platform.mhz;
        versions.push(Arc::new(module));
        versions.last().cloned()
    }
}
