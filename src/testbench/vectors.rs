//! Fields in and out of `tdata`, and the hex files that hold a stream's beats.

use std::fmt::Write;

use num_traits::{One, Signed};

use crate::error::Place;
use crate::manifest::{Field, StreamPort};
use crate::num::{BigInt, Items};
use crate::{Error, Result};

/// The name of a stream's vector file.
pub fn vector_file(stream: &StreamPort) -> String {
    format!("{}.hex", stream.name)
}

/// One beat's `tdata`, which is never negative. Padding repeats the sign of a signed field.
///
/// It is an error if there is not one value a field, or if a value does not fit its field.
pub fn pack(stream: &StreamPort, values: &[BigInt]) -> Result<BigInt> {
    let (name, fields) = (&stream.name, &stream.fields);
    if values.len() != fields.len() {
        return Err(Error::new(format!("{name} has {} fields, not {}", fields.len(), values.len())));
    }
    let mut tdata = BigInt::ZERO;
    for (field, value) in fields.iter().zip(values) {
        if !fits(field, value) {
            let sign = if field.signed { "signed" } else { "unsigned" };
            let Field { name: field, bits, .. } = field;
            return Err(Error::new(format!(
                "{value} does not fit {field} of {name}, which is {bits} bits, {sign}"
            )));
        }
        let wrap = if value.is_negative() { BigInt::one() << field.padded_bits() } else { BigInt::ZERO };
        tdata |= (wrap + value) << field.offset;
    }
    Ok(tdata)
}

/// The value of each field in one beat's `tdata`. Padding is ignored.
pub fn unpack(stream: &StreamPort, tdata: &BigInt) -> Vec<BigInt> {
    let value = |field: &Field| {
        let bits = (tdata >> field.offset) & ones(field.bits);
        let negative = field.signed && field.bits > 0 && bits.bit(u64::from(field.bits) - 1);
        if negative { bits - (BigInt::one() << field.bits) } else { bits }
    };
    stream.fields.iter().map(value).collect()
}

/// A vector file's text: a line a beat, with `tdata` in hex, and then 0 or 1 if the stream has `tlast`.
pub fn encode(stream: &StreamPort, items: &Items) -> Result<String> {
    check_layout(stream)?;
    let digits = stream.bits as usize / 4;
    let mut text = String::with_capacity(items.len() * (digits + 3));
    for (index, (values, last)) in items.iter().enumerate() {
        let tdata = pack(stream, values).map_err(|error| error.note(format!("in beat {index}")))?;
        // Writing to a string cannot fail. Most beats fit a machine word, which prints much faster.
        let _ = match u64::try_from(&tdata) {
            Ok(word) if digits <= 16 => write!(text, "{word:0digits$x}"),
            _ => {
                let hex = tdata.to_str_radix(16);
                write!(text, "{}{hex}", "0".repeat(digits - hex.len()))
            }
        };
        text += match (stream.last, last) {
            (false, _) => "\n",
            (true, false) => " 0\n",
            (true, true) => " 1\n",
        };
    }
    Ok(text)
}

/// The beats in a vector file's text. Blank lines are skipped.
pub fn decode(stream: &StreamPort, text: &str) -> Result<Items> {
    check_layout(stream)?;
    let mut items = Items::new(stream.fields.len());
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let (tdata, last) = parse_beat(stream, line).ok_or_else(|| {
            let flag = if stream.last { ", and 0 or 1 for tlast" } else { "" };
            Error::new(format!("expected {} bits in hex{flag}, not {:?}", stream.bits, line.trim()))
                .at(Place::line(vector_file(stream), index + 1))
        })?;
        items.push(unpack(stream, &tdata), last);
    }
    Ok(items)
}

fn parse_beat(stream: &StreamPort, line: &str) -> Option<(BigInt, bool)> {
    let mut words = line.split_whitespace();
    let hex = words.next()?.as_bytes();
    let last = match (stream.last, words.next(), words.next()) {
        (false, None, _) | (true, Some("0"), None) => false,
        (true, Some("1"), None) => true,
        _ => return None,
    };
    let is_plain = hex.len() <= stream.bits as usize / 4 && hex.iter().all(u8::is_ascii_hexdigit);
    Some((BigInt::parse_bytes(hex, 16).filter(|_| is_plain)?, last))
}

/// Checks that `tdata` is whole bytes, and that the fields lie in it in order.
pub(super) fn check_layout(stream: &StreamPort) -> Result<()> {
    let end = stream.fields.iter().try_fold(0, |end, field| {
        let padded = field.bits.checked_next_multiple_of(8)?;
        field.offset.checked_add(padded).filter(|_| field.offset >= end && field.bits > 0)
    });
    if stream.bits > 0 && stream.bits.is_multiple_of(8) && end.is_some_and(|end| end <= stream.bits) {
        return Ok(());
    }
    let StreamPort { name, bits, .. } = stream;
    Err(Error::new(format!("the fields of {name} do not make up its {bits} bits of tdata in whole bytes")))
}

pub(super) fn ones(bits: u32) -> BigInt {
    (BigInt::one() << bits) - 1
}

fn fits(field: &Field, value: &BigInt) -> bool {
    let bits = u64::from(field.bits);
    match (field.signed, value.is_negative()) {
        (false, negative) => !negative && value.bits() <= bits,
        (true, false) => value.bits() < bits,
        // The most negative value is the one whose magnitude needs every bit.
        (true, true) => {
            value.bits() < bits || (value.bits() == bits && value.trailing_zeros() == Some(bits - 1))
        }
    }
}
