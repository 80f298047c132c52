//! Reads an operator from a design file.

use serde::Deserialize;

use super::config::{CONVERT, FloatCore, Op, Task};
use crate::arith::check_format;
use crate::error::{Error, Result};
use crate::formats::Keys;
use crate::num::{FixedFormat, FloatFormat, Rounding, Shape};

pub const KEYS: &[&str] = &["op", "format", "subnormals", "flags", "to", "rounding"];

const WIDEST_FIXED: u32 = 128;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum RoundingKey {
    NearestEven,
    NearestAway,
    NearestUp,
    TowardZero,
    Floor,
    Ceiling,
}

enum Format {
    Float(FloatFormat),
    Fixed(FixedFormat),
}

pub fn read(keys: &Keys) -> Result<FloatCore> {
    let refuse =
        |key: &str, message: String, help: &str| Err(Error::new(message).at(keys.place(key)).help(help));
    let name: String = keys.require("op")?;
    let op = op(&name).map_err(|error| error.at(keys.place("op")))?;
    let subnormals = keys.get("subnormals")?.unwrap_or(true);
    let from = format(keys, "format", subnormals)?.unwrap_or(Format::Float(if subnormals {
        FloatFormat::F32
    } else {
        FloatFormat::F32.flushing()
    }));
    let task = match (op, from, format(keys, "to", subnormals)?) {
        (Some(_), _, Some(_)) => {
            return refuse(
                "to",
                format!("`to` does not apply to `{name}`"),
                "remove it, or set op = \"convert\"",
            );
        }
        (Some(_), Format::Fixed(_), None) => {
            let help = "only `convert` takes an integer or fixed-point format";
            return refuse("format", format!("`{name}` needs a floating-point format"), help);
        }
        (Some(op), Format::Float(format), None) => Task::Apply(op, format),
        (None, _, None) => return Err(keys.missing("to").help("`convert` needs the result's format")),
        (None, Format::Float(from), Some(Format::Float(to))) => Task::Convert(from, to),
        (None, Format::Fixed(from), Some(Format::Float(to))) => Task::FromFixed(from, to),
        (None, Format::Float(from), Some(Format::Fixed(to))) => Task::ToFixed(from, to, rounding(keys)?),
        (None, Format::Fixed(_), Some(Format::Fixed(_))) => {
            let help = "make `format` or `to` one, such as f32";
            return refuse("to", "`convert` needs a floating-point format at one end".into(), help);
        }
    };
    if op.is_some_and(Op::is_function) {
        check_format(&name, task.float_format()).map_err(|error| error.at(keys.place("format")))?;
    }
    if keys.contains("rounding") && !matches!(task, Task::ToFixed(..)) {
        let help = "it is for `convert` to an integer or fixed point; floats round to nearest, ties to even";
        return refuse("rounding", format!("`rounding` does not apply to {task}"), help);
    }
    let flags = keys.get("flags")?.unwrap_or(false);
    if flags && op.is_some_and(|op| !op.has_flags()) {
        let help = "add, sub, mul, fma, div, sqrt, lt, le, eq and convert have them";
        return refuse("flags", format!("`{name}` has no exception flags"), help);
    }
    Ok(FloatCore { task, flags })
}

/// The operation of this name, or `None` for a conversion.
fn op(name: &str) -> Result<Option<Op>> {
    let op = Op::NAMED.iter().find(|(known, _)| *known == name).map(|&(_, op)| op);
    if op.is_some() || name == CONVERT {
        return Ok(op);
    }
    let names: Vec<&str> = Op::NAMED.iter().map(|&(known, _)| known).chain([CONVERT]).collect();
    let cure = format!("the operators are {}", names.join(", "));
    Err(Error::new(format!("there is no operator called {name:?}")).help(cure))
}

fn format(keys: &Keys, key: &str, subnormals: bool) -> Result<Option<Format>> {
    let Some(text) = keys.get::<String>(key)? else { return Ok(None) };
    let format = if text.starts_with(['i', 'u', 'I', 'U']) {
        fixed_format(&text).map(Format::Fixed)
    } else {
        text.parse()
            .map(|format: FloatFormat| Format::Float(if subnormals { format } else { format.flushing() }))
    };
    format.map(Some).map_err(|error| error.at(keys.place(key)))
}

/// `i32` or `u16`, or as the `fixed` crate names its types, `i8f24`.
fn fixed_format(text: &str) -> Result<FixedFormat> {
    let name = text.to_ascii_lowercase();
    let (whole, fraction) = name[1..].split_once('f').unwrap_or((&name[1..], "0"));
    let Some((whole, fraction)) = whole.parse::<u32>().ok().zip(fraction.parse::<u32>().ok()) else {
        return Err(Error::new(format!("{text:?} is not an integer or fixed-point format"))
            .help("write i32 or u16, or i8f24 for 8 integer bits, the sign included, and 24 fraction bits"));
    };
    let shape = Shape { bits: whole.saturating_add(fraction), signed: name.starts_with('i') };
    if !(1..=WIDEST_FIXED).contains(&shape.bits) {
        return Err(Error::new(format!("the format {text} is out of range"))
            .help(format!("an integer or fixed-point format has 1 to {WIDEST_FIXED} bits")));
    }
    Ok(FixedFormat { shape, fraction_bits: fraction as i32 })
}

fn rounding(keys: &Keys) -> Result<Rounding> {
    Ok(match keys.get("rounding")? {
        None | Some(RoundingKey::NearestEven) => Rounding::NearestEven,
        Some(RoundingKey::NearestAway) => Rounding::NearestAway,
        Some(RoundingKey::NearestUp) => Rounding::NearestUp,
        Some(RoundingKey::TowardZero) => Rounding::TowardZero,
        Some(RoundingKey::Floor) => Rounding::Floor,
        Some(RoundingKey::Ceiling) => Rounding::Ceiling,
    })
}
