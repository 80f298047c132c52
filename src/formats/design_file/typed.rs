//! Turns a value into a Rust type through serde, and serde's complaints into plain words.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};

use super::suggest::nearest;
use super::tree::{Node, Value};
use crate::{Error, Result};

/// Reads `node`, which errors call `label`.
pub fn read<T: DeserializeOwned>(node: &Node, label: &str) -> Result<T> {
    let reader = Reader { node, label: label.to_owned() };
    T::deserialize(reader.clone()).map_err(|fault| reader.explain(fault))
}

/// The error for a value that is not what its key needs.
pub fn must_be(node: &Node, label: &str, wanted: &str) -> Error {
    Error::new(format!("{label:?} must be {wanted}, not {}", node.value)).at(node.place.clone())
}

/// A complaint, on its way to the innermost value that knows its place.
#[derive(Debug)]
enum Fault {
    MustBe(String),
    NotOneOf(&'static [&'static str]),
    Other(String),
    Explained(Error),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        let words = match expected.as_str() {
            "a boolean" => "true or false",
            "a string" | "path string" => "text in quotes",
            "a sequence" => "a list",
            "f32" | "f64" => "a number",
            name if name == "a map" || name.starts_with("struct ") => "a table",
            name if integer_range(name).is_some() => "a whole number",
            other => other,
        };
        Self::MustBe(words.to_owned())
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        let range = integer_range(&expected);
        Self::MustBe(range.map_or(expected, |(low, high)| format!("a whole number from {low} to {high}")))
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        Self::NotOneOf(variants)
    }
}

/// The limits of the integer type that serde calls `name`.
fn integer_range(name: &str) -> Option<(i128, u128)> {
    let (sign, bits) = name.split_at_checked(1)?;
    let bits = if bits == "size" {
        usize::BITS
    } else {
        bits.parse().ok().filter(|bits| (8..=128).contains(bits))?
    };
    match sign {
        "u" => Some((0, u128::MAX >> (128 - bits))),
        "i" => Some((i128::MIN >> (128 - bits), u128::MAX >> (129 - bits))),
        _ => None,
    }
}

#[derive(Clone)]
struct Reader<'a> {
    node: &'a Node,
    label: String,
}

impl<'a> Reader<'a> {
    fn explain(&self, fault: Fault) -> Error {
        let Self { node, label } = self;
        match fault {
            Fault::MustBe(wanted) => must_be(node, label, &wanted),
            Fault::NotOneOf(choices) => {
                let error = must_be(node, label, &format!("one of {}", choices.join(", ")));
                match self.text().and_then(|text| nearest(text, choices)) {
                    Some(choice) => error.help(format!("did you mean {choice:?}?")),
                    None => error,
                }
            }
            Fault::Other(message) => Error::new(format!("{label:?}: {message}")).at(node.place.clone()),
            Fault::Explained(error) => error,
        }
    }

    fn placed<T>(&self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| Fault::Explained(self.explain(fault)))
    }

    /// The command line has no quotes to tell `--set name=42` from a number.
    fn text(&self) -> Option<&'a str> {
        match &self.node.value {
            Value::Text(text) => Some(text),
            Value::List(_) | Value::Table(_) => None,
            _ => self.node.argument.as_deref(),
        }
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let label = &self.label;
        self.placed(match &self.node.value {
            Value::Text(text) => visitor.visit_str(text),
            Value::Integer(number) => match (i64::try_from(*number), u64::try_from(*number)) {
                (Ok(number), _) => visitor.visit_i64(number),
                (_, Ok(number)) => visitor.visit_u64(number),
                _ => visitor
                    .visit_i128(*number)
                    .map_err(|_: Fault| Fault::MustBe("a smaller number".to_owned())),
            },
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Date(date) => Err(de::Error::invalid_type(Unexpected::Other(date), &visitor)),
            Value::List(list) => {
                let element = |(index, node)| Reader { node, label: format!("{label}[{index}]") };
                SeqDeserializer::new(list.iter().enumerate().map(element)).deserialize_any(visitor)
            }
            Value::Table(table) => {
                let entries = table
                    .iter()
                    .map(|(key, node)| (key.as_str(), Reader { node, label: format!("{label}.{key}") }));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
        })
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.text() {
            Some(text) => self.placed(visitor.visit_str(text)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let text = self.text().ok_or(Fault::NotOneOf(variants));
        self.placed(text.and_then(|text| visitor.visit_enum(text.into_deserializer())))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Fault> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
