//! A finished circuit used inside another module.

use super::circuit::Bulk;
use super::ports::unpack;
use super::stream::Pace;
use super::{Bundle, Circuit, IntoSignal, Module, Signal, Stream, Var};
use crate::error::Error;
use crate::ir::{self, Label, Op, Value};
use crate::manifest::{Direction, StreamPort};
use crate::num::Shape;

/// The most that a module's instances may come to. It is far more than any device holds.
const LARGEST: Bulk = Bulk { nodes: 1 << 21, levels: 64 };

/// One use of a [`Circuit`]. Each of its inputs must be connected.
pub struct Instance<'m, 'c> {
    module: &'m Module,
    circuit: &'c Circuit,
    inputs: Vec<Var<'m>>,
    outputs: Value,
}

impl Module {
    /// Instantiates `circuit`. Its `clk` is the current domain's, and each further clock is this module's clock
    /// of the same name.
    #[track_caller]
    pub fn instance<'c>(&self, name: &str, circuit: &'c Circuit) -> Instance<'_, 'c> {
        let child = &circuit.netlist;
        let mut domains = vec![self.domain.get()];
        let own = self.scopes.borrow()[0].builder.module.domains.clone();
        for wanted in &child.domains[1..] {
            let found = own.iter().position(|domain| domain.clock == wanted.clock);
            if found.is_none() {
                self.fail(
                    Error::new(format!("`{}` needs the clock `{}`", child.name, wanted.clock))
                        .help("add that domain here first"),
                );
            }
            domains.push(found.unwrap_or(0));
        }
        if let Some((inner, &outer)) =
            child.domains.iter().zip(&domains).find(|(inner, outer)| inner.mhz < own[**outer].mhz)
        {
            let error = format!(
                "`{}` was built for {} MHz, and this clock is {} MHz",
                child.name, inner.mhz, own[outer].mhz
            );
            self.fail(Error::new(error).help("build it with this module's `platform()`"));
        }
        let mut inputs = Vec::new();
        for (port, _, shape) in circuit.interface.ports.iter().filter(|port| port.1 == Direction::In) {
            let unset = Error::new(format!("the input `{port}` of `{name}` is not connected"))
                .help("call `connect` for it");
            inputs.push(self.required_wire(Label::derived(format!("{name}.{port}")), *shape, unset));
        }
        let mut outputs = Value::zero(child.output_width());
        if self.outside_pipeline("an instance", "write the shared part as a Rust function, and call that") {
            let (op, operands) = (
                Op::Instance(ir::Instance { module: child.clone(), domains }),
                inputs.iter().map(|wire| wire.value()).collect(),
            );
            let tag = self.tag(Label::given(name));
            outputs = self.scope().builder.op(op, operands, child.output_width(), &tag);
        }
        self.add_bulk(circuit.bulk);
        self.multipliers_taken.update(|taken| taken.saturating_add(circuit.estimate().area.multipliers));
        self.interface.borrow_mut().notes.extend_from_slice(circuit.notes());
        Instance { module: self, circuit, inputs, outputs }
    }

    #[track_caller]
    fn add_bulk(&self, child: Bulk) {
        let before = self.bulk.get();
        let (nodes, levels) = (before.nodes + child.nodes, before.levels.max(child.levels));
        self.bulk.set(Bulk { nodes, levels });
        if nodes > LARGEST.nodes {
            self.fail(Error::new(format!(
                "these instances have more than {} operations in all",
                LARGEST.nodes
            )));
        } else if levels > LARGEST.levels {
            self.fail(Error::new(format!("instances are nested more than {} deep", LARGEST.levels)));
        }
    }
}

impl<'m> Instance<'m, '_> {
    /// Drives one of its inputs.
    #[track_caller]
    pub fn connect(&self, port: &str, signal: impl IntoSignal<'m>) -> &Self {
        let ports = &self.circuit.netlist.inputs;
        match ports.iter().position(|known| known.name == port) {
            Some(index) => self.inputs[index].set(signal),
            None => self.module.fail(self.no_such("input", port, ports.iter().map(|known| &known.name))),
        }
        self
    }

    /// One of its outputs.
    #[track_caller]
    pub fn output(&self, port: &str) -> Signal<'m> {
        let (m, child) = (self.module, &self.circuit.netlist);
        let shape = self.circuit.interface.ports.iter().find(|known| known.0 == port).map(|known| known.2);
        match child.placed_outputs().find(|(_, output)| output.name == port).zip(shape) {
            Some(((low, _), shape)) => {
                m.opaque(self.outputs.slice(low, shape.bits), shape.signed).labelled(Some(port.into()))
            }
            None => m.failed(
                self.no_such("output", port, child.outputs.iter().map(|known| &known.name)),
                Shape::BIT,
            ),
        }
    }

    /// Sends a stream through a circuit that has one input stream and one output stream.
    #[track_caller]
    pub fn process<T: Bundle<'m>>(&self, stream: Stream<'m, T>) -> Stream<'m, Vec<Signal<'m>>> {
        let counts = [Direction::In, Direction::Out].map(|direction| self.streams(direction).count());
        if counts != [1, 1] {
            let (name, [inputs, outputs]) = (self.circuit.name(), counts);
            let error =
                format!("`{name}` has {inputs} input streams and {outputs} output streams, not one of each");
            self.module.fail(Error::new(error).help("use `connect_stream` and `output_stream`"));
        }
        let name = |direction| self.streams(direction).next().map_or("", |port| &port.name);
        let (before, own) = (stream.pace, self.circuit.interface.pace);
        self.connect_stream(name(Direction::In), stream);
        let mut output = self.output_stream(name(Direction::Out));
        output.pace.latency = own.and_then(|own| Some(before.latency?.saturating_add(own.latency?)));
        output.pace.varies = before.varies || own.is_some_and(|own| own.varies);
        output.pace.interval = output.pace.interval.max(before.interval);
        output
    }

    /// Feeds one of its input streams. The stream's signals go to the port's fields in order.
    #[track_caller]
    pub fn connect_stream<T: Bundle<'m>>(&self, name: &str, stream: Stream<'m, T>) -> &Self {
        let m = self.module;
        let Some(port) = self.stream(Direction::In, name) else { return self };
        let signals = stream.data.signals();
        if !signals
            .iter()
            .map(|(_, encoding)| encoding.essence())
            .eq(port.fields.iter().map(|field| field.encoding().essence()))
        {
            let fields: Vec<&str> = port.fields.iter().map(|field| field.name.as_str()).collect();
            m.fail(Error::new(format!(
                "this stream's fields differ in number or format from those of `{name}`: {}",
                fields.join(", ")
            )));
        }
        self.connect(
            &format!("{name}_tdata"),
            m.pack(signals.into_iter().map(|(signal, _)| signal), &port.fields),
        );
        self.connect(&format!("{name}_tvalid"), stream.valid);
        match (port.last, stream.last) {
            (true, last) => {
                self.connect(&format!("{name}_tlast"), last.unwrap_or(m.constant(0)));
            }
            (false, Some(_)) => {
                m.fail(Error::new(format!("`{name}` has no `tlast`, so this stream's frames would be lost")))
            }
            (false, None) => {}
        }
        stream.consume(if port.ready { self.output(&format!("{name}_tready")) } else { m.constant(1) });
        self
    }

    /// One of its output streams, with a signal for each field.
    #[track_caller]
    pub fn output_stream(&self, name: &str) -> Stream<'m, Vec<Signal<'m>>> {
        let pace = Pace {
            latency: None,
            varies: false,
            interval: self.circuit.interface.pace.map_or(1, |own| own.interval),
        };
        let mut stream =
            Stream { data: Vec::new(), valid: self.module.constant(0), last: None, ready: None, pace };
        let Some(port) = self.stream(Direction::Out, name) else { return stream };
        stream.data = unpack(self.output(&format!("{name}_tdata")), &port.fields);
        stream.valid = self.output(&format!("{name}_tvalid"));
        stream.last = port.last.then(|| self.output(&format!("{name}_tlast")));
        if port.ready {
            let ready = self.module.ready_wire(name);
            self.connect(&format!("{name}_tready"), ready);
            stream.ready = Some(ready);
        }
        stream
    }

    fn streams(&self, direction: Direction) -> impl Iterator<Item = &StreamPort> {
        self.circuit.interface.streams.iter().filter(move |port| port.direction == direction)
    }

    #[track_caller]
    fn stream(&self, direction: Direction, name: &str) -> Option<&StreamPort> {
        let found = self.streams(direction).find(|port| port.name == name);
        if found.is_none() {
            let kind = if direction == Direction::In { "input stream" } else { "output stream" };
            self.module.fail(self.no_such(kind, name, self.streams(direction).map(|port| &port.name)));
        }
        found
    }

    fn no_such<'a>(&self, kind: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Error {
        let known: Vec<&str> = known.map(String::as_str).collect();
        Error::new(format!("`{}` has no {kind} called `{name}`", self.circuit.name()))
            .help(format!("it has: {}", known.join(", ")))
    }
}
