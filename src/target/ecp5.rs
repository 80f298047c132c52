//! The ECP5's cells that are instantiated, because Yosys puts no register inside a multiplier or a block RAM, and
//! no gate inside a carry cell.

use crate::ir::{Bit, Memory, Parameter, Pin, Primitive, Value};
use crate::num::Bits;

pub const MULTIPLIER_MODEL: &str = include_str!("../../templates/models/MULT18X18D.v");
pub const BLOCK_RAM_MODEL: &str = include_str!("../../templates/models/DP16KD.v");

/// The width of each of a multiplier's operands.
pub const MULTIPLIER_BITS: u32 = 18;

/// A block RAM's shapes, as words and their width.
pub const RAM_SHAPES: [(usize, u32); 6] =
    [(512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1)];

/// The shape with the widest words that holds `depth` of them.
pub fn ram_shape(depth: usize) -> Option<(usize, u32)> {
    RAM_SHAPES.into_iter().find(|&(words, _)| depth <= words)
}

#[derive(Default)]
struct Pins(Vec<(String, Pin)>);

impl Pins {
    fn one(&mut self, name: &str, pin: Pin) {
        self.0.push((name.into(), pin));
    }

    fn tie(&mut self, name: &str, high: bool) {
        self.one(name, Pin::In(Value::number(1, high.into())));
    }

    fn bus(&mut self, name: &str, width: u32, pin: impl Fn(u32) -> Pin) {
        self.0.extend((0..width).map(|bit| (format!("{name}{bit}"), pin(bit))));
    }

    /// `value` on a bus of `width` inputs, with zeros above it.
    fn inputs(&mut self, name: &str, width: u32, value: &Value) {
        self.bus(name, width, |bit| Pin::In(Value::repeat(value.bit(bit), 1)));
    }
}

/// `a * b`, with no registers, or input and output ones, or those and the one between them.
pub fn multiplier(a: (&Value, bool), b: (&Value, bool), latency: u32) -> Primitive {
    let mut pins = Pins::default();
    pins.one("CLK0", if latency > 0 { Pin::Clock(0) } else { Pin::In(Value::zero(1)) });
    pins.tie("CE0", true);
    pins.tie("RST0", false);
    for (side, (operand, signed)) in [("A", a), ("B", b)] {
        pins.tie(&format!("SIGNED{side}"), signed);
        pins.tie(&format!("SOURCE{side}"), false);
        pins.inputs(side, MULTIPLIER_BITS, operand);
    }
    pins.inputs("C", MULTIPLIER_BITS, &Value::default());
    pins.bus("P", 2 * MULTIPLIER_BITS, Pin::Out);
    let registers =
        [("REG_INPUTA_CLK", 2), ("REG_INPUTB_CLK", 2), ("REG_PIPELINE_CLK", 3), ("REG_OUTPUT_CLK", 2)];
    let clocks = registers
        .map(|(name, from)| (name.into(), Parameter::Text(if latency >= from { "CLK0" } else { "NONE" })));
    Primitive { cell: "MULT18X18D", parameters: clocks.into(), pins: pins.0, model: Some(MULTIPLIER_MODEL) }
}

/// One bit of an adder: up to three inputs, and each addend for each of their eight values.
pub struct CarryBit {
    pub inputs: Vec<Bit>,
    /// This one depends on the first two inputs alone.
    pub first: u8,
    pub second: u8,
}

/// A chain of cells, two bits to each.
///
/// With `D` high, the upper half of a LUT says whether the carry passes. If not, its lowest four entries give it.
pub fn carry_chain(bits: &[CarryBit], carry_in: bool) -> Vec<Primitive> {
    let cell = |(number, pair): (u32, &[CarryBit])| {
        let (mut pins, mut parameters) = (Pins::default(), Vec::new());
        pins.one("CIN", number.checked_sub(1).map_or(Pin::In(Value::number(1, carry_in.into())), Pin::Link));
        for half in 0..2 {
            let bit = pair.get(half as usize);
            for (position, pin) in ["A", "B", "C"].into_iter().enumerate() {
                let input = bit.and_then(|bit| bit.inputs.get(position)).copied().unwrap_or(Bit::Const(true));
                pins.one(&format!("{pin}{half}"), Pin::In(Value::repeat(input, 1)));
            }
            pins.tie(&format!("D{half}"), true);
            pins.one(&format!("S{half}"), bit.map_or(Pin::Open, |_| Pin::Out(2 * number + half)));
            let contents = bit.map_or(0, |bit| u16::from_be_bytes([bit.first ^ bit.second, bit.first]));
            parameters.push((format!("INIT{half}"), Parameter::Bits(Bits::new(16, contents))));
            parameters.push((format!("INJECT1_{half}"), Parameter::Text("NO")));
        }
        pins.one("COUT", if 2 * number as usize + 2 < bits.len() { Pin::Link(number) } else { Pin::Open });
        Primitive { cell: "CCU2C", parameters, pins: pins.0, model: None }
    };
    (0..).zip(bits.chunks(2)).map(cell).collect()
}

/// One side of a block RAM.
pub struct RamPort<'a> {
    pub domain: usize,
    pub address: &'a Value,
    pub enable: &'a Value,
}

/// A RAM that is written through port A, and read through port B and its output register.
///
/// It takes the shape that has room for the memory's depth, which must also have room for its width.
pub fn block_ram(memory: &Memory, write: Option<(RamPort, &Value)>, read: &RamPort) -> Primitive {
    let (_, mode) = ram_shape(memory.depth).expect("the caller has chosen a depth that fits");
    // An address starts above the bits that pick a narrower word, which are byte enables at 18 and 36 bits.
    let foot = mode.ilog2();
    let byte_enables = Value::from(&Bits::ones(if mode >= 18 { mode / 9 } else { 0 })).resize(foot, false);
    let (nothing, low) = (Value::default(), Value::zero(1));
    let write_mode = match &write {
        Some((port, _)) if memory.is_locked_in_reset() => Pin::NotReset(port.domain),
        _ => Pin::In(Value::one()),
    };
    let idle = (RamPort { domain: read.domain, address: &nothing, enable: &low }, &nothing);
    let (write, data) = write.unwrap_or(idle);

    let mut pins = Pins::default();
    for (side, port, low_address) in [("A", &write, byte_enables), ("B", read, Value::zero(foot))] {
        pins.one(&format!("CLK{side}"), Pin::Clock(port.domain));
        pins.one(&format!("CE{side}"), Pin::In(port.enable.clone()));
        pins.tie(&format!("RST{side}"), false);
        pins.inputs(&format!("CS{side}"), 3, &nothing);
        pins.inputs(&format!("AD{side}"), 14, &Value::concat([&low_address, port.address]));
    }
    pins.one("WEA", write_mode);
    pins.tie("WEB", false);
    // At 36 bits half of the word leaves through port A's output register. nextpnr never holds that register's
    // enable low in this mode, so neither do we while a word is being read.
    pins.one("OCEA", Pin::In(if mode == 36 { read.enable.clone() } else { low.clone() }));
    pins.one("OCEB", Pin::In(read.enable.clone()));
    // At 36 bits each port borrows the other's data pins.
    pins.inputs("DIA", 18, data);
    pins.inputs("DIB", 18, &data.from_bit(18));
    let output = |bit| if bit < memory.width { Pin::Out(bit) } else { Pin::Open };
    pins.bus("DOA", 18, |bit| if mode == 36 { output(bit) } else { Pin::Open });
    pins.bus("DOB", 18, |bit| output(if mode == 36 { bit + 18 } else { bit }));

    let mut parameters = Vec::new();
    for side in ["A", "B"] {
        parameters.push((format!("DATA_WIDTH_{side}"), Parameter::Number(mode)));
        parameters.push((format!("REGMODE_{side}"), Parameter::Text("OUTREG")));
    }
    let contents = memory.contents.as_deref().unwrap_or_default();
    let rows = initial_rows(contents, mode).into_iter().enumerate().filter(|(_, row)| !row.is_zero());
    parameters.extend(rows.map(|(index, row)| (format!("INITVAL_{index:02X}"), Parameter::Bits(row))));
    Primitive { cell: "DP16KD", parameters, pins: pins.0, model: Some(BLOCK_RAM_MODEL) }
}

/// Packs words as the `INITVAL` parameters hold them: sixteen slots of 20 bits each, with two 9-bit bytes in a
/// slot. Words of under 9 bits skip each byte's ninth bit.
fn initial_rows(contents: &[Bits], mode: u32) -> Vec<Bits> {
    let mut rows = vec![num_bigint::BigUint::ZERO; 64];
    for (address, word) in contents.iter().enumerate() {
        for bit in (0..word.width()).filter(|&bit| word.bit(bit)) {
            let position = address as u32 * mode + bit;
            let position = if mode < 9 { position + position / 8 } else { position };
            let (slot, within) = (position / 18, position % 18);
            rows[slot as usize / 16].set_bit((slot % 16 * 20 + within).into(), true);
        }
    }
    rows.into_iter().map(|row| Bits::new(320, row)).collect()
}
