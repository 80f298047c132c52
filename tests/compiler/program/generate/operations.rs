//! One random operation on earlier values, and a shape that holds its result.

use gatewright::prelude::{Rounding, Shape, signed, unsigned};

use super::Generator;
use crate::program::{Binary, Id, Op, Unary};
use crate::support::integers::random_value;

impl Generator {
    pub(super) fn operation(&mut self) -> Id {
        let a = self.operand();
        let own = self.program.shape(a);
        let (op, shape) = match self.random.u8(..26) {
            0..=3 => {
                let b = self.operand();
                let kind = self.any_of(&[
                    Binary::Add,
                    Binary::Add,
                    Binary::Sub,
                    Binary::Sub,
                    Binary::Min,
                    Binary::Max,
                ]);
                (Op::Binary(kind, a, b), self.holding(&[a, b], 1))
            }
            4..=6 => {
                let b = self.operand();
                let (a, b) = (self.at_most(a, 72), self.at_most(b, 40));
                (Op::Binary(Binary::Mul, a, b), self.holding(&[a], self.program.shape(b).bits))
            }
            7..=9 => {
                use Binary::*;
                (Op::Binary(self.any_of(&[WrappingAdd, WrappingSub, And, Or, Xor]), a, self.operand()), own)
            }
            10 => return self.comparison(),
            11 | 12 => self.shift(a),
            13..=16 => self.unary(a),
            17 => self.wiring(a),
            18 => {
                let terms = self.operands(2..8);
                (Op::Sum(terms.clone()), self.holding(&terms, 3))
            }
            19 => {
                let op = Op::Round(a, self.random.u32(..own.bits + 3), self.any_of(&Rounding::ALL));
                (op, self.holding(&[a], 0))
            }
            20..=22 => self.choice(a),
            23 if self.program.has_ram() => {
                let ram = self.random.usize(..self.program.rams.len());
                return self.read(ram);
            }
            _ => (Op::Delay(a, self.any_of(&[1, 1, 1, 2, 2, 3, 5, 8, 17, 18, 35, 70])), own),
        };
        self.push(op, shape)
    }

    fn shift(&mut self, a: Id) -> (Op, Shape) {
        let (own, left) = (self.program.shape(a), self.random.bool());
        let bits = if left { self.random.u32(1..6) } else { self.any_of(&[1, 2, 3, 5, 8, 40]) };
        let places = self.random.usize(..1 << bits.min(6));
        let distance = if self.one_in(3) { self.constant(places) } else { self.unsigned_operand(bits) };
        if left {
            (Op::Binary(Binary::ShiftLeft, a, distance), Shape { bits: own.bits + (1 << bits) - 1, ..own })
        } else {
            (Op::Binary(Binary::ShiftRight, a, distance), own)
        }
    }

    fn unary(&mut self, a: Id) -> (Op, Shape) {
        use Unary::*;
        let own = self.program.shape(a);
        let kind = self
            .any_of(&[Negate, Not, Abs, Any, All, Parity, AsSigned, AsUnsigned, Wrap, Saturate, Saturate]);
        let shape = match kind {
            Negate => signed(own.bits + 1),
            Not => own,
            Any | All | Parity => unsigned(1),
            AsSigned => signed(own.bits),
            Abs | AsUnsigned => unsigned(own.bits),
            Wrap | Saturate => Shape { bits: self.random.u32(1..own.bits + 2), signed: self.random.bool() },
        };
        (Op::Unary(kind, a), shape)
    }

    fn wiring(&mut self, a: Id) -> (Op, Shape) {
        let bits = self.program.shape(a).bits;
        match self.random.u32(..4) {
            0 => {
                let low = self.random.u32(..bits);
                (Op::Bits(a, low), unsigned(self.random.u32(1..=bits - low)))
            }
            1 => (Op::Repeat(a, 3), unsigned(3 * bits)),
            _ => {
                let parts = self.operands(1..4);
                (
                    Op::Concat(parts.clone()),
                    unsigned(parts.iter().map(|&id| self.program.shape(id).bits).sum()),
                )
            }
        }
    }

    fn choice(&mut self, a: Id) -> (Op, Shape) {
        match self.random.u8(..4) {
            0 => {
                let b = self.operand();
                (Op::Select(self.condition(), a, b), self.holding(&[a, b], 0))
            }
            1 => {
                let options = self.operands(2..7);
                (Op::Choose(self.index(options.len()), options.clone()), self.holding(&options, 0))
            }
            2 => {
                let cases = self.operands(1..4).into_iter().map(|value| (self.condition(), value)).collect();
                (Op::FirstOf(cases, a), self.any_shape())
            }
            _ => {
                let (bits, shape) = (self.any_of(&[1, 2, 3, 4, 5, 7, 9, 10]), self.any_shape());
                let shape = Shape { bits: shape.bits.min(40), ..shape };
                let count = self.random.usize((1 << (bits - 1)) + 1..=1 << bits);
                let entries = (0..count).map(|_| random_value(&mut self.random, shape)).collect();
                (Op::Lookup(self.unsigned_operand(bits), entries), shape)
            }
        }
    }
}
