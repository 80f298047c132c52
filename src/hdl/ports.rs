//! A module's ports, and how a stream is laid out on them.

use super::module::unused_name;
use super::stream::Pace;
use super::{Bundle, IntoSignal, Layout, Module, Signal, Stream};
use crate::error::Error;
use crate::manifest::{Direction, Field, StreamPort};
use crate::num::{Encoding, Shape, unsigned};
use crate::passes::check_name;

/// Members of the C++ class in which Verilator declares a top module's ports.
const VERILATOR_MEMBERS: &[&str] = &[
    "contextp",
    "eval",
    "eval_end_step",
    "eval_step",
    "eventsPending",
    "hierName",
    "modelName",
    "name",
    "nextTimeSlot",
    "rootp",
    "threads",
    "trace",
    "traceConfig",
    "vlSymsp",
];

/// Which of the optional AXI4-Stream signals an input port has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handshake {
    /// `tready`. Without it nothing downstream may stall.
    pub ready: bool,
    /// `tlast`, which marks the ends of frames.
    pub last: bool,
}

impl Default for Handshake {
    fn default() -> Self {
        Self { ready: true, last: false }
    }
}

impl Module {
    /// An input port, in the current clock domain.
    #[track_caller]
    pub fn input(&self, name: &str, shape: Shape) -> Signal<'_> {
        let shape = self.checked(shape);
        if !self.add_port(name, Direction::In, shape) {
            return self.constant(0).resize(shape);
        }
        let value =
            self.scope().builder.module.add_input(name, shape.bits, self.domain.get(), self.author_line());
        self.opaque(value, shape.signed).labelled(Some(name.into()))
    }

    /// An output port, with the signal's shape.
    #[track_caller]
    pub fn output<'m>(&'m self, name: &str, signal: impl IntoSignal<'m>) {
        let signal = signal.into_signal(self);
        let value = self.value(signal);
        if self.add_port(name, Direction::Out, signal.shape()) {
            self.scope().builder.module.add_output(name, value);
        }
    }

    /// The ports `NAME_tdata`, `NAME_tvalid` and `NAME_tready`, as a stream.
    ///
    /// Fields are packed from bit 0 in order, each padded to whole bytes.
    #[track_caller]
    pub fn input_stream<'m, L: Layout<'m>>(&'m self, name: &str, layout: L) -> Stream<'m, L::Data> {
        self.input_stream_with(name, Handshake::default(), layout)
    }

    /// As [`Self::input_stream`], with a choice of signals.
    #[track_caller]
    pub fn input_stream_with<'m, L: Layout<'m>>(
        &'m self,
        name: &str,
        handshake: Handshake,
        layout: L,
    ) -> Stream<'m, L::Data> {
        let mut wishes = Vec::new();
        let blank = layout.build(&mut |name, shape, encoding| {
            wishes.push((Some(name.into()), shape, encoding));
            self.constant(0)
        });
        let port = self.add_stream(name, Direction::In, handshake, wishes);
        let mut fields =
            unpack(self.input(&format!("{name}_tdata"), unsigned(port.bits)), &port.fields).into_iter();
        let data = blank.map_signals(&mut |blank, _| fields.next().unwrap_or(blank));
        let valid = self.input(&format!("{name}_tvalid"), Shape::BIT);
        let last = handshake
            .last
            .then(|| self.input(&format!("{name}_tlast"), Shape::BIT).labelled(Some("tlast".into())));
        let ready = handshake.ready.then(|| self.ready_wire(name));
        if let Some(ready) = ready {
            self.output(&format!("{name}_tready"), ready);
        }
        Stream { data, valid, last, ready, pace: Pace { latency: Some(0), varies: false, interval: 1 } }
    }

    /// Puts a stream on the ports `NAME_tdata` and `NAME_tvalid`, with `NAME_tready` and `NAME_tlast` if it has
    /// them. Each field takes its signal's name.
    #[track_caller]
    pub fn output_stream<'m, T: Bundle<'m>>(&'m self, name: &str, stream: Stream<'m, T>) {
        let signals = stream.data.signals();
        let wishes = signals
            .iter()
            .map(|(signal, encoding)| (signal.data().name.clone(), signal.shape(), *encoding))
            .collect();
        let handshake = Handshake { ready: stream.ready.is_some(), last: stream.last.is_some() };
        let port = self.add_stream(name, Direction::Out, handshake, wishes);
        self.output(
            &format!("{name}_tdata"),
            self.pack(signals.into_iter().map(|(signal, _)| signal), &port.fields),
        );
        self.output(&format!("{name}_tvalid"), stream.valid);
        if let Some(last) = stream.last {
            self.output(&format!("{name}_tlast"), last);
        }
        if let Some(ready) = stream.ready {
            ready.set(self.input(&format!("{name}_tready"), Shape::BIT));
        }
        self.interface.borrow_mut().pace.get_or_insert(stream.pace);
    }

    /// `tdata`, with each field's padding repeating its sign.
    #[track_caller]
    pub(super) fn pack<'m>(
        &'m self,
        signals: impl Iterator<Item = Signal<'m>>,
        fields: &[Field],
    ) -> Signal<'m> {
        let mut padded = Vec::new();
        for (signal, field) in signals.zip(fields) {
            let value = signal.fitted(self, field.shape(), &format!("the field `{}`", field.name));
            padded.push(self.opaque(value.resize(field.padded_bits(), field.signed), false));
        }
        self.concat(padded)
    }

    #[track_caller]
    fn add_stream(
        &self,
        name: &str,
        direction: Direction,
        handshake: Handshake,
        wishes: Vec<Wish>,
    ) -> StreamPort {
        let (mut fields, mut offset): (Vec<Field>, u32) = (Vec::new(), 0);
        for (wish, shape, encoding) in wishes {
            let Shape { bits, signed } = self.checked(shape);
            let name =
                unused_name(wish.as_deref(), "data", |name| fields.iter().any(|field| field.name == name));
            if bits == 0 {
                self.fail(Error::new(format!("the field `{name}` has no bits")));
            }
            fields.push(Field::new(name, offset, Shape { bits, signed }, encoding));
            offset = offset.saturating_add(bits.next_multiple_of(8));
        }
        let port = StreamPort {
            name: name.into(),
            direction,
            bits: offset,
            ready: handshake.ready,
            last: handshake.last,
            fields,
        };
        self.interface.borrow_mut().streams.push(port.clone());
        port
    }

    #[track_caller]
    fn add_port(&self, name: &str, direction: Direction, shape: Shape) -> bool {
        if shape.bits == 0 {
            self.fail(Error::new(format!("the port `{name}` has no bits")));
        }
        self.claim_port(name);
        self.interface.borrow_mut().ports.push((name.into(), direction, shape));
        self.outside_pipeline("a port", "make the port first; the pipeline's body can use its signal")
    }

    #[track_caller]
    pub(super) fn claim_port(&self, name: &str) {
        let clash = if !self.interface.borrow_mut().port_names.insert(name.into()) {
            "another port"
        } else if self.scopes.borrow()[0].builder.module.name == name {
            "its module"
        } else if VERILATOR_MEMBERS.contains(&name) || name == "unused" {
            "something that the simulator needs"
        } else {
            if let Err(error) = check_name("a port", name) {
                self.fail(error);
            }
            return;
        };
        self.fail(Error::new(format!("the port `{name}` has the same name as {clash}")).help("rename it"));
    }
}

/// A field's name if it has one, its shape and its encoding.
type Wish = (Option<std::sync::Arc<str>>, Shape, Encoding);

/// Each field of `tdata`, carrying its name.
#[track_caller]
pub(super) fn unpack<'m>(tdata: Signal<'m>, fields: &[Field]) -> Vec<Signal<'m>> {
    let value = tdata.value();
    let field = |field: &Field| {
        let bits = value.slice(field.offset, field.bits).resize(field.bits, false);
        tdata.module().opaque(bits, field.signed).labelled(Some(field.name.as_str().into()))
    };
    fields.iter().map(field).collect()
}
