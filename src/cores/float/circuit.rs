//! The operator between two stream ports.

use super::config::{FloatCore, Op, Task};
use crate::arith::{Flagged, Float};
use crate::hdl::{Bundle, Handshake, Module, Signal};
use crate::num::{Encoding, Shape, unsigned};

/// A field of the output. Its shape is set by the task, however few of its bits can change.
#[derive(Clone, Copy)]
struct Output<'m> {
    signal: Signal<'m>,
    shape: Shape,
    encoding: Encoding,
}

impl<'m> Bundle<'m> for Output<'m> {
    fn map_signals(&self, replace: &mut dyn FnMut(Signal<'m>, Encoding) -> Signal<'m>) -> Self {
        Self { signal: replace(self.signal, self.encoding), ..*self }
    }
}

impl<'m> From<Float<'m>> for Output<'m> {
    fn from(number: Float<'m>) -> Self {
        let format = number.format();
        Self { signal: number.bits(), shape: unsigned(format.bits()), encoding: Encoding::Float(format) }
    }
}

impl<'m> From<Signal<'m>> for Output<'m> {
    fn from(bit: Signal<'m>) -> Self {
        Self { signal: bit, shape: Shape::BIT, encoding: Encoding::Integer }
    }
}

pub fn describe(core: &FloatCore, m: &Module, handshake: Handshake) {
    let names: Vec<&str> = core.task.results().iter().copied().chain(core.flags.then_some("flags")).collect();
    let (stage, count) = (core.task.name(), names.len());
    let outputs = if let Task::FromFixed(from, to) = core.task {
        m.input_stream_with("s_axis", handshake, ("a", from))
            .pipeline(stage, |a| flagged(Float::from_fixed(m, a, to))[..count].to_vec())
    } else {
        let fields = core.task.operands().iter().map(|&name| (name, core.task.float_format()));
        m.input_stream_with("s_axis", handshake, fields.collect::<Vec<_>>())
            .pipeline(stage, |operands| compute(core.task, &operands)[..count].to_vec())
    };
    let named = |outputs: Vec<_>| -> Vec<_> { outputs.into_iter().zip(names).map(as_field).collect() };
    m.output_stream("m_axis", outputs.map(named));
}

fn as_field<'m>((output, name): (Output<'m>, &str)) -> Output<'m> {
    Output { signal: output.signal.resize(output.shape).named(name), ..output }
}

/// The results, and then the flags if the task has any.
fn compute<'m>(task: Task, x: &[Float<'m>]) -> Vec<Output<'m>> {
    let op = match task {
        Task::Apply(op, _) => op,
        Task::Convert(_, to) | Task::FromFixed(_, to) => return flagged(x[0].convert(to)),
        Task::ToFixed(_, to, rounding) => {
            let Flagged { value, flags } = x[0].to_fixed(to, rounding);
            let encoding = Encoding::Fixed(to.fraction_bits).essence();
            return flagged(Flagged {
                value: Output { signal: value.raw(), shape: to.shape, encoding },
                flags,
            });
        }
    };
    match op {
        Op::Add => flagged(x[0].add_flagged(x[1])),
        Op::Sub => flagged(x[0].sub_flagged(x[1])),
        Op::Mul => flagged(x[0].mul_flagged(x[1])),
        Op::Fma => flagged(x[0].mul_add(x[1], x[2])),
        Op::Div => flagged(x[0].div_flagged(x[1])),
        Op::Sqrt => flagged(x[0].sqrt()),
        Op::Lt => flagged(x[0].compare(x[1]).less),
        Op::Le => flagged(x[0].compare(x[1]).less_or_equal),
        Op::Eq => flagged(x[0].compare(x[1]).equal),
        Op::Min => vec![x[0].min(x[1]).into()],
        Op::Max => vec![x[0].max(x[1]).into()],
        Op::SinCos => <[Float; 2]>::from(x[0].sin_cos()).map(Output::from).into(),
        Op::Atan2 => vec![x[0].atan2(x[1]).into()],
        Op::Rsqrt => vec![x[0].rsqrt().into()],
        Op::Exp => vec![x[0].exp().into()],
        Op::Ln => vec![x[0].ln().into()],
    }
}

fn flagged<'m>(Flagged { value, flags }: Flagged<'m, impl Into<Output<'m>>>) -> Vec<Output<'m>> {
    vec![value.into(), Output { signal: flags, shape: unsigned(5), encoding: Encoding::Integer }]
}
