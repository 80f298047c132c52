//! Rules that turn an operation, or some of its bits, into wiring.

use super::{Builder, Folding};
use crate::ir::{Bit, Op, Tag, Value};
use crate::num::Bits;

const ZERO: Bit = Bit::Const(false);
const ONE: Bit = Bit::Const(true);

/// A cheaper form of the operation, if there is one. Not all of its operands are constant.
pub fn simplify(builder: &mut Builder, op: &Op, operands: &[Value], width: u32, tag: &Tag) -> Option<Value> {
    let by_bit = builder.folding != Folding::Words;
    match (op, operands) {
        (Op::Not, [a]) if let Some(inner) = inverted(builder, a) => Some(inner),
        (Op::Mux, [select, a, b]) if let Some(select) = select.as_const() => {
            Some(if select.is_zero() { b } else { a }.clone())
        }
        (Op::Mux, [select, a, b]) if by_bit && let Some(inner) = inverted(builder, select) => {
            Some(builder.mux(&inner, b, a, tag))
        }
        _ if op.is_bitwise() => bitwise(builder, op, operands, width, tag),
        (Op::Add | Op::Sub, [a, b]) => adder(builder, op, a, b, tag),
        (Op::Mul, [a, b] | [b, a]) if let Some(factor) = b.as_const() => match factor.unsigned().count_ones()
        {
            0 => Some(Value::zero(width)),
            1 => Some(a.shifted_up(b.low_zeros()).slice(0, width)),
            _ => None,
        },
        (Op::Eq, [a, b]) => equality(builder, a, b, tag),
        (Op::Less { signed }, [a, b]) => less(a, b, *signed),
        (Op::Any | Op::All | Op::Parity, [a]) => reduction(builder, op, a, tag),
        (Op::ShiftLeft | Op::ShiftRight { .. }, [a, distance])
            if let Some(distance) = distance.as_const() =>
        {
            let places = distance.to_index().min(width as usize) as u32;
            Some(match op {
                Op::ShiftRight { signed } => a.resize(width + places, *signed).from_bit(places),
                _ => a.shifted_up(places).slice(0, width),
            })
        }
        (Op::Table(entries), [index]) => table(builder, entries, index, width, tag),
        (Op::Delay(_), [a]) => {
            let low = a.low_zeros();
            let (core, signed) = a.from_bit(low).unextended();
            match core.width() {
                0 => Some(Value::zero(width)),
                same if same == width => None,
                narrower => {
                    let delayed = builder.op(op.clone(), vec![core], narrower, &raised(tag, low));
                    Some(delayed.resize(width - low, signed).shifted_up(low))
                }
            }
        }
        _ => None,
    }
}

/// The tag of a node that has lost `places` low bits.
fn raised(tag: &Tag, places: u32) -> Tag {
    Tag { first_bit: tag.first_bit + places, ..tag.clone() }
}

fn inverted(builder: &Builder, value: &Value) -> Option<Value> {
    let node = &builder.module[builder.module.whole_node(value)?];
    (node.op == Op::Not).then(|| node.operands[0].clone())
}

/// Wires up the bits at each end that need no gate, and makes copies of the top gate's output.
fn bitwise(builder: &mut Builder, op: &Op, operands: &[Value], width: u32, tag: &Tag) -> Option<Value> {
    let words = &operands[usize::from(*op == Op::Mux)..];
    let columns: Vec<(Bit, Bit)> = words[0].bits().zip(words[words.len() - 1].bits()).collect();
    let select = operands[0].bit(0);
    let choice_of_constants = builder.folding != Folding::Words || width == 1;
    let wiring = |&(a, b): &(Bit, Bit)| match (op, a, b) {
        (Op::Not, Bit::Const(bit), _) => Some(Bit::Const(!bit)),
        (Op::Not, ..) => None,
        (Op::Xor, ..) if a == b => Some(ZERO),
        _ if a == b => Some(a),
        (Op::Xor, Bit::Const(_), Bit::Const(_)) => Some(ONE),
        (Op::And, ONE, other) | (Op::And, other, ONE) => Some(other),
        (Op::Or | Op::Xor, ZERO, other) | (Op::Or | Op::Xor, other, ZERO) => Some(other),
        (Op::And, ZERO, _) | (Op::And, _, ZERO) => Some(ZERO),
        (Op::Or, ONE, _) | (Op::Or, _, ONE) => Some(ONE),
        (Op::Mux, ONE, ZERO) if choice_of_constants => Some(select),
        _ => None,
    };
    let low: Value = columns.iter().map_while(wiring).collect();
    let start = low.width() as usize;
    if start == columns.len() {
        return Some(low);
    }
    if builder.folding == Folding::Words {
        return None;
    }
    let end = columns.len() - columns.iter().rev().map_while(wiring).count();
    let copies =
        columns[start..end].iter().rev().take_while(|&column| *column == columns[end - 1]).count() - 1;
    let gates = (end - start - copies) as u32;
    if gates == width {
        return None;
    }
    let cut = |(index, operand): (usize, &Value)| {
        if op.is_control(index) { operand.clone() } else { operand.slice(low.width(), gates) }
    };
    let middle = builder.op(
        op.clone(),
        operands.iter().enumerate().map(cut).collect(),
        gates,
        &raised(tag, low.width()),
    );
    let high: Value = columns[end..].iter().filter_map(wiring).collect();
    Some(Value::concat([&low, &middle.resize((end - start) as u32, true), &high]))
}

/// Lets low bits that cannot carry bypass the chain, and stops the chain where the operands end.
fn adder(builder: &mut Builder, op: &Op, a: &Value, b: &Value, tag: &Tag) -> Option<Value> {
    let width = a.width();
    let passing = |pair| match pair {
        (bit, ZERO) => Some(bit),
        (ZERO, bit) if *op == Op::Add => Some(bit),
        _ => None,
    };
    let low: Value = a.bits().zip(b.bits()).map_while(passing).collect();
    let skipped = low.width();
    if skipped == width {
        return Some(low);
    }
    if builder.folding != Folding::Bits {
        return None;
    }
    if skipped > 0 {
        let high =
            builder.word(op.clone(), &a.from_bit(skipped), &b.from_bit(skipped), &raised(tag, skipped));
        return Some(Value::concat([&low, &high]));
    }
    if width == 1 {
        return Some(builder.word(Op::Xor, a, b, tag));
    }
    let ((a_core, a_signed), (b_core, b_signed)) = (a.unextended(), b.unextended());
    let mixed = a_signed != b_signed;
    let needed = (a_core.width() + u32::from(mixed && !a_signed))
        .max(b_core.width() + u32::from(mixed && !b_signed))
        + 1;
    (needed < width).then(|| {
        let sum = builder.word(op.clone(), &a.slice(0, needed), &b.slice(0, needed), tag);
        sum.resize(width, a_signed || b_signed || *op == Op::Sub)
    })
}

fn equality(builder: &mut Builder, a: &Value, b: &Value, tag: &Tag) -> Option<Value> {
    let mut pairs: Vec<(Bit, Bit)> = a.bits().zip(b.bits()).filter(|(a, b)| a != b).collect();
    pairs.dedup();
    match pairs[..] {
        [] => Some(Value::one()),
        _ if pairs.iter().any(|pair| matches!(pair, (Bit::Const(_), Bit::Const(_)))) => Some(Value::zero(1)),
        [(bit, ONE) | (ONE, bit)] if builder.folding != Folding::Words => Some(Value::repeat(bit, 1)),
        _ if pairs.len() as u32 == a.width() => None,
        _ => {
            let (a, b): (Vec<Bit>, Vec<Bit>) = pairs.into_iter().unzip();
            Some(builder.equal(&a.into_iter().collect(), &b.into_iter().collect(), tag))
        }
    }
}

/// Decides a comparison that the operands' constant bits settle, which a linter would flag.
fn less(a: &Value, b: &Value, signed: bool) -> Option<Value> {
    let extreme = |value: &Value, greatest: bool| {
        let sign = value.width() as usize - 1;
        let settle = |(place, bit)| match bit {
            Bit::Of(..) => Bit::Const(greatest != (signed && place == sign)),
            constant => constant,
        };
        value.bits().enumerate().map(settle).collect::<Value>().as_const().map(|bits| bits.to_int(signed))
    };
    if a == b || extreme(a, false) >= extreme(b, true) {
        Some(Value::zero(1))
    } else {
        (extreme(a, true) < extreme(b, false)).then(Value::one)
    }
}

fn reduction(builder: &mut Builder, op: &Op, a: &Value, tag: &Tag) -> Option<Value> {
    let idle = Bit::Const(*op == Op::All);
    let mut bits: Vec<Bit> = a.bits().filter(|&bit| bit != idle).collect();
    if *op != Op::Parity {
        bits.dedup();
        if let Some(&decisive) = bits.iter().find(|bit| matches!(bit, Bit::Const(_))) {
            return Some(Value::repeat(decisive, 1));
        }
    }
    let rest: Value = bits.into_iter().collect();
    match rest.width() {
        1 => Some(rest),
        same if same == a.width() => None,
        _ => Some(builder.op(op.clone(), vec![rest], 1, tag)),
    }
}

/// Drops index bits that are constant, low columns that are zero, and high columns that repeat.
fn table(builder: &mut Builder, entries: &[Bits], index: &Value, width: u32, tag: &Tag) -> Option<Value> {
    let fixed = index.bits().enumerate().find(|(_, bit)| matches!(bit, Bit::Const(_)));
    if let Some((place, bit)) = fixed {
        let reachable = entries.iter().enumerate().filter(|(at, _)| Bit::Const(at >> place & 1 == 1) == bit);
        let index = Value::concat([&index.slice(0, place as u32), &index.from_bit(place as u32 + 1)]);
        return Some(builder.op(
            Op::Table(reachable.map(|(_, entry)| entry.clone()).collect()),
            vec![index],
            width,
            tag,
        ));
    }
    if entries.iter().all(|entry| *entry == entries[0]) {
        return Some(Value::from(&entries[0]));
    }
    if builder.folding == Folding::Words {
        return None;
    }
    if let [clear, set] = entries {
        return Some(builder.mux(index, &set.into(), &clear.into(), tag));
    }
    let empty = |&column: &u32| entries.iter().all(|entry| !entry.bit(column));
    let repeats = |&column: &u32| entries.iter().all(|entry| entry.bit(column) == entry.bit(column - 1));
    let low = (0..width).take_while(empty).count() as u32;
    let top = width - (0..width).rev().take_while(empty).count() as u32;
    let kept = top - low - (low + 1..top).rev().take_while(repeats).count() as u32;
    (kept < width).then(|| {
        let entries = entries.iter().map(|entry| entry.slice(low, kept)).collect();
        let word = builder.op(Op::Table(entries), vec![index.clone()], kept, &raised(tag, low));
        word.resize(top - low, true).shifted_up(low).resize(width, false)
    })
}
