//! The body of a module that is one vendor's cell.

use super::layout::{INDENT, list, range};
use super::nets::{Nets, constant};
use crate::ir::{Module, Parameter, Pin, Primitive};

pub fn print(module: &Module, primitive: &Primitive) -> String {
    let (nets, output) = (Nets::new(module), &module.outputs[0]);
    let parameters = primitive.parameters.iter().map(|(name, value)| match value {
        Parameter::Text(text) => format!(".{name}(\"{text}\")"),
        Parameter::Number(number) => format!(".{name}({number})"),
        Parameter::Bits(bits) => format!(".{name}({})", constant(bits)),
    });
    let open = primitive.pins.iter().filter(|(_, pin)| matches!(pin, Pin::Open)).count() as u32;
    let bit =
        |net: &str, width: u32, bit: u32| if width == 1 { net.to_owned() } else { format!("{net}[{bit}]") };
    let mut spares = 0..open;
    let pins = primitive.pins.iter().map(|(name, pin)| {
        let net = match pin {
            Pin::Clock(domain) => module.domains[*domain].clock.clone(),
            Pin::NotReset(domain) => format!("!{}", module.domains[*domain].reset),
            Pin::In(value) => nets.text(value),
            Pin::Out(index) => bit(&output.name, output.value.width(), *index),
            Pin::Open => bit("unused", open, spares.next().unwrap_or(0)),
        };
        format!(".{name}({net})")
    });
    let spare = if open > 0 { format!("{INDENT}wire {}unused;\n", range(open, 0)) } else { String::new() };
    let (cell, parameters, pins) = (primitive.cell, list(parameters, 2), list(pins, 2));
    format!("{spare}{INDENT}{cell} #(\n{parameters}\n{INDENT}) block (\n{pins}\n{INDENT});\n")
}
