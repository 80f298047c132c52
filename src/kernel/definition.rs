//! A traced function with its format and its names.

use std::cell::OnceCell;
use std::panic::Location;
use std::rc::Rc;

use super::exact::Exact;
use super::graph::{Graph, Origin};
use super::interpret::{InF64, Interpreter};
use super::value::Value;
use super::{Format, Operators, Outputs, Traced, Wire, lower, simplify, stimulus, trace};
use crate::error::{Error, Result};
use crate::hdl::{Bundle, Handshake, Module, Stream};
use crate::num::{Items, Range};

/// A function of real numbers in one format, from which hardware is made.
///
/// A mistake does not panic. Each method that needs the function returns the first, with the line that made it.
#[derive(Clone)]
pub struct Kernel {
    name: String,
    format: Format,
    is_fused: bool,
    input_names: Vec<String>,
    output_names: Vec<String>,
    stimulus: Option<Items>,
    origin: Origin,
    recorded: Result<Rc<Interpreter>>,
    simplified: OnceCell<Result<Rc<Interpreter>>>,
    arithmetic: Rc<Exact>,
}

impl Kernel {
    /// Records `function`, which is called once, with a value for each input.
    #[track_caller]
    pub fn new<const N: usize, O: Outputs>(
        name: &str,
        format: impl Into<Format>,
        inputs: [&str; N],
        function: impl FnOnce([Traced; N]) -> O,
    ) -> Self {
        Self::with_inputs(name, format, inputs, |values| function(std::array::from_fn(|index| values[index])))
    }

    /// As [`Self::new`], for a number of inputs that is known only at run time.
    #[track_caller]
    pub fn with_inputs<O: Outputs>(
        name: &str,
        format: impl Into<Format>,
        inputs: impl IntoIterator<Item = impl Into<String>>,
        function: impl FnOnce(&[Traced]) -> O,
    ) -> Self {
        let input_names: Vec<String> = inputs.into_iter().map(Into::into).collect();
        let graph = trace::record(input_names.len(), |inputs| {
            let mut outputs = Vec::new();
            function(&inputs.into_iter().map(Traced).collect::<Vec<_>>()).append_to(&mut outputs);
            outputs
        });
        let output_names = match graph.as_ref().map_or(0, |graph| graph.outputs.len()) {
            1 => vec!["result".into()],
            count => (0..count).map(|index| format!("result{index}")).collect(),
        };
        let format = format.into();
        let verdict = check_names("input", &input_names).and(check_names("output", &output_names));
        let kernel = Self {
            name: name.into(),
            format,
            is_fused: false,
            input_names,
            output_names,
            stimulus: None,
            origin: Location::caller(),
            recorded: graph.map(|graph| Rc::new(Interpreter::new(graph))),
            simplified: OnceCell::new(),
            arithmetic: Rc::default(),
        };
        kernel.checked(verdict.and(format.inner(false).map(drop)))
    }

    /// Names the outputs, which are otherwise `result`, or `result0`, `result1` and so on.
    #[track_caller]
    #[must_use]
    pub fn outputs(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let output_names: Vec<String> = names.into_iter().map(Into::into).collect();
        let verdict = self.check_count("outputs", self.output_names.len(), output_names.len());
        let verdict = verdict.and(check_names("output", &output_names));
        Self { output_names, ..self }.checked(verdict)
    }

    /// Rounds to the format only at the outputs. In between, numbers have a wider exponent in place of subnormals,
    /// and two more fraction bits in place of rounding to nearest. The ports stay the same.
    #[track_caller]
    #[must_use]
    pub fn fused(self) -> Self {
        let verdict = self.format.inner(true).map(drop);
        Self { is_fused: true, ..self }.checked(verdict)
    }

    /// Gives its design these items as a stimulus, in place of seeded and special numbers.
    #[track_caller]
    #[must_use]
    pub fn tried_on(self, items: impl IntoIterator<Item = impl AsRef<[f64]>>) -> Self {
        let mut stimulus = Items::new(self.input_names.len());
        for item in items {
            match self.nearest(item.as_ref()) {
                Ok(values) => stimulus.push(values.iter().map(Value::to_bits), false),
                Err(error) => return self.checked(Err(error)),
            }
        }
        Self { stimulus: Some(stimulus), ..self }
    }

    /// Its name, which is also its design's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The format of its ports.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The operators that its hardware has, once constants are folded and repeats shared.
    ///
    /// # Errors
    /// The first mistake in the kernel.
    pub fn operators(&self) -> Result<Operators> {
        Ok(Operators::of(&self.simplified()?.graph))
    }

    /// What the hardware gives for the numbers of its format that are nearest to `inputs`. A condition is 0 or 1.
    ///
    /// # Errors
    /// The first mistake in the kernel, or if there is not one number for each input.
    #[track_caller]
    pub fn eval(&self, inputs: &[f64]) -> Result<Vec<f64>> {
        let outputs = self.simplified()?.run(&*self.arithmetic, &self.nearest(inputs)?);
        Ok(outputs.iter().map(Value::to_f64).collect())
    }

    /// The exact beats that the hardware gives for these. A field holds a float's bits, or a count of fixed-point units.
    ///
    /// # Errors
    /// The first mistake in the kernel, or if the items do not fit its inputs.
    #[track_caller]
    pub fn eval_bits(&self, inputs: &Items) -> Result<Items> {
        let (program, shape) = (self.simplified()?, self.format.shape());
        self.check_count("inputs", self.input_names.len(), inputs.fields())?;
        let mut outputs = Items::new(self.output_names.len());
        for (fields, last) in inputs.iter() {
            if let Some(field) = fields.iter().find(|&field| !Range::exactly(field.clone()).fits(shape)) {
                let error =
                    Error::new(format!("{field} does not fit an input of `{}`, which is {shape}", self.name));
                return Err(error.at(Location::caller()));
            }
            let values: Vec<Value> = fields.iter().map(|bits| Value::from_bits(self.format, bits)).collect();
            outputs.push(program.run(&*self.arithmetic, &values).iter().map(Value::to_bits), last);
        }
        Ok(outputs)
    }

    /// What the function gives on the host in `f64`, whatever the kernel's format. A condition is 0 or 1.
    ///
    /// # Errors
    /// As [`Self::eval`].
    #[track_caller]
    pub fn reference(&self, inputs: &[f64]) -> Result<Vec<f64>> {
        let recorded = self.recorded.clone()?;
        self.check_count("inputs", self.input_names.len(), inputs.len())?;
        Ok(recorded.run(&InF64, inputs))
    }

    /// Sends a stream through the kernel, in a module of your own. Its signals are the inputs in order, each in the
    /// kernel's format. Any mistake goes to that module.
    #[track_caller]
    pub fn apply<'m, T: Bundle<'m>>(&self, stream: Stream<'m, T>) -> Stream<'m, Vec<Wire<'m>>> {
        self.lower(&format!("{}_", self.name), stream)
    }

    /// Describes a whole design in `m`: the ports `s_axis` and `m_axis`, and the kernel between them.
    #[track_caller]
    pub fn circuit(&self, m: &Module, handshake: Handshake) {
        let names = self.input_names.iter().map(String::as_str);
        let outputs = match self.format {
            Format::Float(format) => self.lower(
                "",
                m.input_stream_with("s_axis", handshake, Vec::from_iter(names.map(|name| (name, format)))),
            ),
            Format::Fixed(format) => self.lower(
                "",
                m.input_stream_with("s_axis", handshake, Vec::from_iter(names.map(|name| (name, format)))),
            ),
        };
        m.output_stream("m_axis", outputs);
    }

    /// The items that its design is tried on.
    ///
    /// # Errors
    /// The first mistake in the kernel.
    pub fn stimulus(&self) -> Result<Items> {
        self.simplified()?;
        Ok(self.stimulus.clone().unwrap_or_else(|| stimulus::stimulus(self.format, self.input_names.len())))
    }

    pub(crate) fn is_fused(&self) -> bool {
        self.is_fused
    }

    #[track_caller]
    fn lower<'m, T: Bundle<'m>>(&self, prefix: &str, stream: Stream<'m, T>) -> Stream<'m, Vec<Wire<'m>>> {
        let (m, signals) = (stream.valid().module(), stream.data().signals());
        let checked = self.simplified().and_then(|program| {
            let wanted = self.input_names.iter().map(|_| self.format.encoding().essence());
            if signals.iter().map(|(_, encoding)| encoding.essence()).eq(wanted) {
                return Ok(program);
            }
            let error =
                format!("this stream's fields differ in number or format from the inputs of `{}`", self.name);
            Err(Error::new(error).help(format!(
                "it takes {}, in {}",
                self.input_names.join(", "),
                self.format
            )))
        });
        let outputs = match checked {
            Ok(program) => {
                let mut inputs = Vec::new();
                for (bits, _) in signals {
                    inputs.push(Wire::from_bits(bits, Some(self.format)));
                }
                lower::lower(&program.graph, prefix, stream.map(|_| inputs))
            }
            Err(error) => {
                m.fail(error);
                // The caller may still pick out the outputs that it expects.
                let stand_in = self.format.inner(false).ok();
                stream.map(|_| vec![Wire::from_bits(m.constant(0), stand_in); self.output_names.len()])
            }
        };
        outputs
            .map(|wires| wires.iter().zip(&self.output_names).map(|(wire, name)| wire.named(name)).collect())
    }

    fn simplified(&self) -> Result<Rc<Interpreter>> {
        let simplify = || {
            let recorded: &Graph = &self.recorded.as_ref().map_err(Error::clone)?.graph;
            let inner = self.format.inner(self.is_fused).map_err(|error| error.at(self.origin))?;
            Ok(Rc::new(Interpreter::new(simplify::simplify(recorded, self.format, inner, &self.arithmetic)?)))
        };
        self.simplified.get_or_init(simplify).clone()
    }

    /// Keeps the first mistake, and forgets what was worked out before the change.
    #[track_caller]
    fn checked(self, verdict: Result<()>) -> Self {
        let line = Location::caller();
        let recorded =
            self.recorded.and_then(|recorded| verdict.map(|()| recorded).map_err(|error| error.at(line)));
        Self { recorded, simplified: OnceCell::new(), ..self }
    }

    #[track_caller]
    fn check_count(&self, things: &str, wanted: usize, given: usize) -> Result<()> {
        if wanted == given {
            return Ok(());
        }
        Err(Error::new(format!("the {things} of `{}` number {wanted}, not {given}", self.name))
            .at(Location::caller()))
    }

    #[track_caller]
    fn nearest(&self, inputs: &[f64]) -> Result<Vec<Value>> {
        self.recorded.clone()?;
        self.check_count("inputs", self.input_names.len(), inputs.len())?;
        Ok(inputs.iter().map(|&input| Value::nearest(self.format, input)).collect())
    }
}

fn check_names(kind: &str, names: &[String]) -> Result<()> {
    match names.iter().enumerate().find(|&(index, name)| names[..index].contains(name)) {
        Some((_, name)) => Err(Error::new(format!("two {kind}s are called `{name}`"))),
        None if names.is_empty() => Err(Error::new(format!("a kernel needs at least one {kind}"))),
        None => Ok(()),
    }
}
