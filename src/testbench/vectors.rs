//! The hex files that hold a stream's beats.

use std::fmt::Write;

use num_traits::One;

use crate::error::Place;
use crate::manifest::StreamPort;
use crate::num::{BigInt, Items};
use crate::{Error, Result};

/// The name of a stream's vector file.
pub fn vector_file(stream: &StreamPort) -> String {
    format!("{}.hex", stream.name)
}

/// A vector file's text: a line a beat, with `tdata` in hex, and then 0 or 1 if the stream has `tlast`.
pub fn encode(stream: &StreamPort, items: &Items) -> Result<String> {
    check_layout(stream)?;
    let digits = stream.bits as usize / 4;
    let mut text = String::with_capacity(items.len() * (digits + 3));
    for (index, (values, last)) in items.iter().enumerate() {
        let tdata = stream.pack(values).map_err(|error| error.note(format!("in beat {index}")))?;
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
        items.push(stream.unpack(&tdata), last);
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
