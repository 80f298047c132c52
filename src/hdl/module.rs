//! The module under construction: its clock domains, its signals, and its first mistake.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::panic::Location;
use std::rc::Rc;

use num_bigint::BigInt;

use super::circuit::{Bulk, Interface};
use super::scope::{Origin, Scope};
use super::signal::{Data, Signal};
use crate::error::Error;
use crate::ir::{self, Op, Tag, Value};
use crate::num::{Bits, Range, Shape};
use crate::passes::{check_name, identifier};
use crate::target::{Mhz, Platform};

/// The widest signal, which is also the most that Verilog tools must support.
pub(super) const WIDEST: u32 = 1 << 16;
const SLOWEST_MHZ: f64 = 0.001;

/// A circuit that is being described.
///
/// ```
/// use gatewright::prelude::*;
///
/// let m = Module::new("blink", Platform::new(Target::ECP5_85K, Mhz(25)));
/// let count = m.reg("count", unsigned(24), 0);
/// count.set(count.wrapping_add(1));
/// m.output("led", count.top_bit());
/// assert!(m.finish()?.verilog()[0].text.contains("count <= count + 24'd1;"));
/// # Ok::<(), gatewright::Error>(())
/// ```
pub struct Module {
    pub(super) platform: Platform,
    pub(super) origin: Origin,
    /// The line of the author's that was seen last.
    latest_line: Cell<Origin>,
    /// The module's own scope, and then that of the pipeline body that is open, if one is.
    pub(super) scopes: RefCell<Vec<Scope>>,
    pub(super) interface: RefCell<Interface>,
    pub(super) first_error: OnceCell<Error>,
    pub(super) domain: Cell<usize>,
    pub(super) multipliers_taken: Cell<u32>,
    pub(super) pipelines: Cell<u32>,
    /// That of its instances, all together.
    pub(super) bulk: Cell<Bulk>,
    signals: RefCell<Vec<Rc<Data>>>,
}

/// A clock and its reset, from [`Module::domain`].
#[derive(Clone, Copy)]
pub struct Domain<'m> {
    module: &'m Module,
    index: usize,
}

impl Domain<'_> {
    /// Runs `body`, whose registers, memory ports, pipelines and ports belong to this domain.
    pub fn run<R>(self, body: impl FnOnce() -> R) -> R {
        let outer = self.module.domain.replace(self.index);
        let result = body();
        self.module.domain.set(outer);
        result
    }
}

impl Module {
    /// An empty module with the ports `clk` and `rst`.
    #[track_caller]
    pub fn new(name: &str, platform: Platform) -> Self {
        let module = Self {
            platform,
            origin: Location::caller(),
            latest_line: Cell::new(Location::caller()),
            scopes: RefCell::new(vec![Scope::new(
                0,
                ir::Module { name: name.into(), ..ir::Module::default() },
            )]),
            interface: RefCell::default(),
            first_error: OnceCell::new(),
            domain: Cell::new(0),
            multipliers_taken: Cell::new(0),
            pipelines: Cell::new(0),
            bulk: Cell::default(),
            signals: RefCell::default(),
        };
        if let Err(error) = check_name("a module", name) {
            module.fail(error);
        }
        module.add_domain("clk".into(), "rst".into(), platform.mhz);
        module
    }

    /// Adds a paragraph to the comment at the head of the Verilog.
    pub fn describe(&self, text: &str) {
        self.scope().builder.module.about.push(text.into());
    }

    /// Adds a clock domain, with the ports `NAME_clk` and `NAME_rst`.
    #[track_caller]
    pub fn domain(&self, name: &str, clock: Mhz<impl Into<f64>>) -> Domain<'_> {
        Domain {
            module: self,
            index: self.add_domain(format!("{name}_clk"), format!("{name}_rst"), clock.0.into()),
        }
    }

    #[track_caller]
    fn add_domain(&self, clock: String, reset: String, mhz: f64) -> usize {
        if !(mhz.is_finite() && mhz >= SLOWEST_MHZ) {
            self.fail(Error::new(format!("a clock is {SLOWEST_MHZ} MHz or more, not {mhz} MHz")));
        }
        self.claim_port(&clock);
        self.claim_port(&reset);
        let domains = &mut self.scopes.borrow_mut()[0].builder.module.domains;
        domains.push(ir::Domain { clock, reset, mhz });
        domains.len() - 1
    }

    /// The device, the current domain's clock, and the multipliers that are still free.
    ///
    /// Give this to a module that is to be instantiated here.
    pub fn platform(&self) -> Platform {
        let mhz = self.scopes.borrow()[0].builder.module.domains[self.domain.get()].mhz;
        Platform { mhz, ..self.platform }
            .max_dsps(self.platform.max_dsps.saturating_sub(self.multipliers_taken.get()))
    }

    /// A constant, as narrow as its value allows. Operators also take plain integers.
    #[track_caller]
    pub fn constant(&self, value: impl Into<BigInt>) -> Signal<'_> {
        let range = Range::exactly(value);
        let shape = self.checked(range.shape());
        self.signal(Value::from(&Bits::wrapping(shape.bits, &range.min)), shape, range)
    }

    /// Records a mistake at the caller's line. [`Self::finish`] returns the first.
    #[track_caller]
    pub fn fail(&self, error: Error) {
        // Later mistakes often follow from the first.
        let _ = self.first_error.set(error.at(self.author_line()));
    }

    /// The line to blame. A closure has no caller to track, so a call from within the language's own code is put
    /// down to the author's line that led to it.
    #[track_caller]
    pub(super) fn author_line(&self) -> Origin {
        let (caller, own_folder) = (Location::caller(), file!().trim_end_matches("module.rs"));
        if !caller.file().starts_with(own_folder) {
            self.latest_line.set(caller);
        }
        self.latest_line.get()
    }

    /// Records a mistake, and gives a stand-in with which to carry on.
    #[track_caller]
    pub(super) fn failed(&self, error: Error, shape: Shape) -> Signal<'_> {
        self.fail(error);
        let shape = self.checked(shape);
        self.signal(Value::zero(shape.bits), shape, Range::exactly(0))
    }

    #[track_caller]
    pub(super) fn checked(&self, shape: Shape) -> Shape {
        if shape.bits > WIDEST {
            self.fail(Error::new(format!(
                "a signal of {} bits or more is wider than the limit of {WIDEST}",
                shape.bits
            )));
            return Shape::BIT;
        }
        shape
    }

    pub(super) fn scope(&self) -> RefMut<'_, Scope> {
        RefMut::map(self.scopes.borrow_mut(), |scopes| scopes.last_mut().expect("a module has its own scope"))
    }

    pub(super) fn in_pipeline(&self) -> bool {
        self.scopes.borrow().len() > 1
    }

    /// Whether `what` is where it may be, which is outside any pipeline.
    #[track_caller]
    pub(super) fn outside_pipeline(&self, what: &str, cure: &str) -> bool {
        if self.in_pipeline() {
            self.fail(Error::new(format!("{what} cannot be inside a pipeline")).help(cure));
        }
        !self.in_pipeline()
    }

    /// The domain's number in the current scope. A pipeline has only its own.
    pub(super) fn scope_domain(&self) -> usize {
        if self.in_pipeline() { 0 } else { self.domain.get() }
    }

    #[track_caller]
    pub(super) fn op(&self, op: Op, operands: Vec<Value>, width: u32) -> Value {
        self.scope().builder.op(op, operands, width, &Tag::at(self.author_line()))
    }

    pub(super) fn signal(&self, value: Value, shape: Shape, range: Range) -> Signal<'_> {
        let range = match value.as_const() {
            Some(bits) => Range::exactly(bits.to_int(shape.signed)),
            None if range.fits(shape) => range,
            // Only after a mistake. Left as it is, the range could double in size with each product.
            None => shape.range(),
        };
        let scope = self.scope().id;
        self.store(Data { scope, value, shape, range, name: None })
    }

    /// Bits about which nothing more is known.
    pub(super) fn opaque(&self, value: Value, signed: bool) -> Signal<'_> {
        let shape = Shape { bits: value.width(), signed };
        self.signal(value, shape, shape.range())
    }

    pub(super) fn store(&self, data: Data) -> Signal<'_> {
        let mut signals = self.signals.borrow_mut();
        signals.push(Rc::new(data));
        Signal { module: self, id: signals.len() as u32 - 1 }
    }

    pub(super) fn data(&self, id: u32) -> Rc<Data> {
        self.signals.borrow()[id as usize].clone()
    }

    /// A signal's bits in the current scope.
    #[track_caller]
    pub(super) fn value(&self, signal: Signal) -> Value {
        let (data, scope) = (signal.data(), self.scope().id);
        let error = match data.scope {
            _ if data.value.is_const() => return data.value.clone(),
            _ if !std::ptr::eq(signal.module, self) => {
                Error::new(format!("{} belongs to another module", signal.describe()))
                    .help("pass it through a port of an instance")
            }
            own if own == scope => return data.value.clone(),
            0 => return self.import(signal, self.author_line()).data().value.clone(),
            _ => Error::new(format!("{} belongs to a pipeline, and is used outside it", signal.describe()))
                .help("return it from the pipeline's body"),
        };
        self.failed(error, data.shape).data().value.clone()
    }

    /// Makes an outer signal an input of the open pipeline, to be sampled with each item.
    pub(super) fn import(&self, outer: Signal, origin: Origin) -> Signal<'_> {
        let data = outer.data();
        if data.value.is_const() || data.scope != 0 || !std::ptr::eq(outer.module, self) {
            return self
                .signal(self.value(outer), data.shape, data.range.clone())
                .labelled(data.name.clone());
        }
        if let Some(&id) = self.scope().imports.get(&outer.id) {
            return Signal { module: self, id };
        }
        let mut scope = self.scope();
        let netlist = &mut scope.builder.module;
        let name = unused_name(data.name.as_deref(), "value", |name| {
            netlist.inputs.iter().any(|port| port.name == name)
        });
        let value = netlist.add_input(&name, data.shape.bits, 0, origin);
        let inner = self.store(Data { scope: scope.id, value, ..Data::clone(&data) });
        scope.arguments.push(data.value.clone());
        scope.imports.insert(outer.id, inner.id);
        inner
    }
}

/// A name for a pipeline's port or a stream's field, as near to `wish` as is free.
pub(super) fn unused_name(wish: Option<&str>, default: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wish.map_or(default.into(), identifier);
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| name != "valid" && !is_taken(name)).expect("the numbers do not run out")
}
