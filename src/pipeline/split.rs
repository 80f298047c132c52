//! Splits operations into ones that a register can go between: adders that are too slow for one cycle, and
//! all logic that is deeper than one LUT.

use super::loops::Loops;
use super::luts::{LUT_INPUTS, is_carry_chain, is_logic};
use super::timing::unloaded_ns;
use crate::ir::{Module, Op, Tag, Value};
use crate::num::{Bits, index_bits};
use crate::passes::{Builder, Folding, rewrite};
use crate::target::Delays;

/// The body with no operation slower than `budget` ns, where that can be done.
///
/// An adder on a loop shares its stage with the rest of that loop, and is cut to `loop_adder_bits`.
pub fn split(body: &Module, delays: &Delays, budget: f64, loop_adder_bits: u32) -> Module {
    let loops = Loops::of(body);
    let adder_bits = ((budget - delays.carry_start) / delays.carry_bit) as u32;
    let table_inputs = 4 + (((budget - delays.lut - delays.loading(32)) / delays.wide_lut) as u32).min(2);
    rewrite(body, Folding::Bits, |builder, id, translate| {
        let node = &body[id];
        let (operands, tag): (Vec<Value>, _) = (node.operands.iter().map(translate).collect(), &node.tag);
        let adder_bits = if loops.holds(id) { adder_bits.min(loop_adder_bits) } else { adder_bits };
        // An adder too narrow for a carry chain can still have too many inputs for one cycle of LUTs.
        let is_slow_logic = is_logic(node) && unloaded_ns(body, node, delays) > budget;
        let piece_bits = if is_slow_logic { 0 } else { adder_bits };
        match (&node.op, &operands[..]) {
            (Op::Add | Op::Sub, [a, b]) => adder(builder, &node.op, a, b, piece_bits, tag),
            (Op::Less { signed }, [a, b]) if is_carry_chain(node) || is_slow_logic => {
                let [a, b] = [a, b].map(|side| side.resize(side.width() + 1, *signed));
                adder(builder, &Op::Sub, &a, &b, piece_bits, &tag.part("difference")).from_bit(a.width() - 1)
            }
            (Op::Eq, [a, b]) => equality(builder, a, b, tag),
            (Op::Any | Op::All | Op::Parity, [a]) => {
                reduction(builder, &node.op, a.clone(), LUT_INPUTS as u32, tag)
            }
            (Op::ShiftLeft | Op::ShiftRight { .. }, [a, distance]) => {
                shifter(builder, &node.op, a, distance, tag)
            }
            (Op::Table(entries), [index]) if index.width() > table_inputs => {
                let low = index.slice(0, table_inputs);
                let page = |page: &[Bits]| {
                    builder.op(Op::Table(page.into()), vec![low.clone()], node.width, &tag.part("page"))
                };
                let pages = entries.chunks(1 << table_inputs).map(page).collect();
                builder.select(&index.from_bit(table_inputs), pages, tag)
            }
            _ => builder.op(node.op.clone(), operands, node.width, tag),
        }
    })
}

/// Equal pieces of at most `most_bits`, each of which hands its carry to the next.
fn adder(builder: &mut Builder, op: &Op, a: &Value, b: &Value, most_bits: u32, tag: &Tag) -> Value {
    let width = a.width();
    if width <= most_bits.max(2) {
        return builder.word(op.clone(), a, b, tag);
    }
    // A carry in and a carry out each take a bit of a piece's chain. Pieces of two bits are built from LUTs.
    let pieces = if width + 2 <= 2 * most_bits { 2 } else { width.div_ceil(most_bits.max(4) - 2) };
    let (mut sum, mut carry) = (Value::default(), Value::zero(1));
    for piece in 0..pieces {
        let low = sum.width();
        let bits = (width - low).div_ceil(pieces - piece);
        let [a, b] =
            [a, b].map(|side| side.slice(low, bits).resize(bits + u32::from(low + bits < width), false));
        let name = match (pieces, piece) {
            (2, 0) => "low".into(),
            (2, _) => "high".into(),
            _ => format!("piece{piece}"),
        };
        let part = builder.with_carry(op.clone(), &a, &b, &carry, &tag.part(name));
        sum.append(&part.slice(0, bits));
        carry = part.from_bit(bits);
    }
    sum
}

fn equality(builder: &mut Builder, a: &Value, b: &Value, tag: &Tag) -> Value {
    let bits_a_lut = LUT_INPUTS as u32 / if a.is_const() || b.is_const() { 1 } else { 2 };
    if a.width() <= bits_a_lut {
        return builder.equal(a, b, tag);
    }
    let differences = builder.word(Op::Xor, a, b, &tag.part("difference"));
    let differs = reduction(builder, &Op::Any, differences, bits_a_lut, &tag.part("differs"));
    builder.not(&differs, tag)
}

/// Folds the bits onto themselves, a level of LUTs at a time. A LUT of the first level has room for `ways` bits.
fn reduction(builder: &mut Builder, op: &Op, mut bits: Value, mut ways: u32, tag: &Tag) -> Value {
    let gate = match op {
        Op::Any => Op::Or,
        Op::All => Op::And,
        _ => Op::Xor,
    };
    while bits.width() > ways {
        // Bits that do not fill a LUT wait for the next level, unless that would make one more.
        let (width, left_over) = (bits.width() / ways, bits.width() % ways);
        let fold = |word: Value, way| {
            builder.word(gate.clone(), &word, &bits.slice(way * width, width), &tag.part("fold"))
        };
        let mut folded = (1..ways).fold(bits.slice(0, width), fold);
        let rest = bits.from_bit(ways * width);
        let levels = |bits: u32| (bits.max(2) - 1).ilog(LUT_INPUTS as u32);
        folded.append(&match levels(width + left_over) > levels(width + 1) {
            true => builder.op(op.clone(), vec![rest], 1, &tag.part("rest")),
            false => rest,
        });
        (bits, ways) = (folded, LUT_INPUTS as u32);
    }
    builder.op(op.clone(), vec![bits], 1, tag)
}

/// A multiplexer for each bit of the distance, in the order that keeps the word narrowest.
fn shifter(builder: &mut Builder, op: &Op, a: &Value, distance: &Value, tag: &Tag) -> Value {
    let width = a.width();
    let useful = index_bits(width as usize).min(distance.width());
    let mut steps: Vec<(Value, u32)> =
        (0..useful).map(|place| (distance.slice(place, 1), 1 << place)).collect();
    steps.push((
        reduction(builder, &Op::Any, distance.from_bit(useful), LUT_INPUTS as u32, &tag.part("far")),
        width,
    ));
    if *op != Op::ShiftLeft {
        steps.reverse();
    }
    steps.into_iter().fold(a.clone(), |word, (select, places)| {
        let moved =
            builder.op(op.clone(), vec![word.clone(), Value::number(32, places as usize)], width, tag);
        builder.mux(&select, &moved, &word, &tag.part(format_args!("by{places}")))
    })
}
