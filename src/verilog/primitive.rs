//! A module's body as vendor's cells.

use super::layout::{INDENT, list, range};
use super::nets::{Nets, constant};
use crate::ir::{Module, Parameter, Pin, Primitive};

pub fn print(module: &Module) -> String {
    let (nets, output, cells) = (Nets::new(module), &module.outputs[0], &module.primitives);
    let open =
        cells.iter().flat_map(|cell| &cell.pins).filter(|(_, pin)| matches!(pin, Pin::Open)).count() as u32;
    let links = cells.len() as u32 - 1;
    let bit =
        |net: &str, width: u32, bit: u32| if width == 1 { net.to_owned() } else { format!("{net}[{bit}]") };
    let declaration =
        |(net, width): (&str, u32)| (width > 0).then(|| format!("{INDENT}wire {}{net};\n", range(width, 0)));
    let mut text: String = [("link", links), ("unused", open)].into_iter().filter_map(declaration).collect();
    let mut spares = 0..open;
    for (number, Primitive { cell, parameters, pins, .. }) in cells.iter().enumerate() {
        let parameters = parameters.iter().map(|(name, value)| match value {
            Parameter::Text(text) => format!(".{name}(\"{text}\")"),
            Parameter::Number(number) => format!(".{name}({number})"),
            Parameter::Bits(bits) => format!(".{name}({})", constant(bits)),
        });
        let pins = pins.iter().map(|(name, pin)| {
            let net = match pin {
                Pin::Clock(domain) => module.domains[*domain].clock.clone(),
                Pin::NotReset(domain) => format!("!{}", module.domains[*domain].reset),
                Pin::In(value) => nets.text(value),
                Pin::Out(index) => bit(&output.name, output.value.width(), *index),
                Pin::Link(index) => bit("link", links, *index),
                Pin::Open => bit("unused", open, spares.next().unwrap_or(0)),
            };
            format!(".{name}({net})")
        });
        let name = if links == 0 { "block".into() } else { format!("cell{number}") };
        text += &format!(
            "{INDENT}{cell} #(\n{}\n{INDENT}) {name} (\n{}\n{INDENT});\n",
            list(parameters, 2),
            list(pins, 2)
        );
    }
    text
}
