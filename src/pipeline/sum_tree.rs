//! Adds many terms with a tree of adders, each as narrow as its range allows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use num_bigint::BigInt;
use num_traits::Zero;

use crate::ir::{Op, Tag, Value};
use crate::num::{Bits, Range};
use crate::passes::{Builder, Number};

/// `number * 2^shift`, added or subtracted.
#[derive(Clone, Debug)]
pub struct Term {
    pub number: Number,
    pub shift: u32,
    pub negative: bool,
    /// When it is ready, in adders' delays.
    pub depth: f32,
}

impl Term {
    fn top(&self) -> u32 {
        self.shift + self.number.width()
    }

    /// Its bits from weight `2^base` up, `width` of them.
    fn aligned(&self, base: u32, width: u32) -> Value {
        self.number.value.shifted_up(self.shift - base).resize(width, self.number.signed)
    }

    fn range_from(&self, base: u32) -> Range {
        &self.number.range << (self.shift - base)
    }

    fn is_one_bit(&self) -> bool {
        self.number.width() == 1 && !self.number.signed
    }
}

/// The low `width` bits of the sum, and when they are ready.
pub fn add_up(
    builder: &mut Builder,
    mut terms: Vec<Term>,
    constant: &BigInt,
    width: u32,
    tag: &Tag,
) -> (Value, f32) {
    terms.retain(|term| term.shift < width && term.number.width() > 0);
    for term in terms.iter_mut().filter(|term| term.top() > width) {
        term.number = Number::any(term.number.value.slice(0, width - term.shift), false);
    }
    let constant = Bits::wrapping(width, constant).to_int(true);
    // A sum needs one term that is added, to subtract the others from.
    if !constant.is_zero() || terms.iter().all(|term| term.negative) {
        let lowest = terms.iter().map(|term| term.shift).min().unwrap_or(0);
        let shift = constant.trailing_zeros().map_or(lowest, |zeros| zeros as u32);
        terms.push(Term {
            number: Number::constant(&(constant >> shift)),
            shift,
            negative: false,
            depth: 0.0,
        });
    }
    let mut tree = Tree { builder, width, tag, carries: Vec::new(), adders: 0 };
    while terms.len() > 1 {
        // Each adder can take a single bit as its carry, at no cost.
        let most = (terms.len() - 1) / 2;
        tree.carries = terms.extract_if(.., |term| term.is_one_bit()).take(most).collect();
        let total = tree.reduce(terms);
        terms = std::mem::take(&mut tree.carries);
        terms.push(total);
    }
    (terms[0].aligned(0, width), terms[0].depth)
}

struct Tree<'a> {
    builder: &'a mut Builder,
    width: u32,
    tag: &'a Tag,
    carries: Vec<Term>,
    adders: usize,
}

impl Tree<'_> {
    /// Adds the earliest terms first, and among those, the ones that overlap most.
    fn reduce(&mut self, terms: Vec<Term>) -> Term {
        let level_of = |term: &Term| term.depth.ceil() as u32;
        let mut levels: BTreeMap<u32, Vec<Term>> = BTreeMap::new();
        terms.into_iter().for_each(|term| levels.entry(level_of(&term)).or_default().push(term));
        loop {
            let (level, terms) = levels.pop_first().expect("a sum has a term");
            let mut terms = join_disjoint(terms);
            if terms.len() == 1 {
                match levels.first_entry() {
                    Some(mut later) => later.get_mut().append(&mut terms),
                    None => return terms.remove(0),
                }
                continue;
            }
            let is_final = terms.len() == 2 && levels.is_empty();
            let (pairs, odd) = pair_up(terms);
            for sum in pairs.iter().map(|(a, b)| self.add(a, b, is_final)).chain(odd) {
                levels.entry(level_of(&sum).max(level + 1)).or_default().push(sum);
            }
        }
    }

    fn add(&mut self, a: &Term, b: &Term, is_final: bool) -> Term {
        let (a, b) = if a.negative && !b.negative { (b, a) } else { (a, b) };
        let op = if a.negative == b.negative { Op::Add } else { Op::Sub };
        let base = a.shift.min(b.shift);
        let carry =
            self.carries.iter().rposition(|carry| carry.shift == base && carry.negative == b.negative);
        let carry = carry.map(|position| self.carries.swap_remove(position));
        let second = &b.range_from(base) + &Range::new(0, u8::from(carry.is_some()));
        let range = if op == Op::Add { &a.range_from(base) + &second } else { &a.range_from(base) - &second };
        let shape = range.shape();
        let width = shape.bits.min(self.width - base);

        self.adders += 1;
        let mut tag = if is_final && self.carries.is_empty() {
            self.tag.clone()
        } else {
            self.tag.part(format_args!("part{}", self.adders))
        };
        tag.first_bit += base;
        let carry_in = carry.as_ref().map_or(Value::zero(1), |carry| carry.number.value.clone());
        let value =
            self.builder.with_carry(op, &a.aligned(base, width), &b.aligned(base, width), &carry_in, &tag);
        let number = if width == shape.bits {
            Number { value, signed: shape.signed, range }
        } else {
            Number::any(value, false)
        };
        let depth = a.depth.max(b.depth).max(carry.map_or(0.0, |carry| carry.depth)) + 1.0;
        Term { number, shift: base, negative: a.negative, depth }
    }
}

/// Pairs terms that cover the same bits, or as nearly as they can, since a sum covers the bits of both.
fn pair_up(mut terms: Vec<Term>) -> (Vec<(Term, Term)>, Option<Term>) {
    /// How far along the sorted terms a partner is looked for.
    const REACH: usize = 24;
    terms.sort_by_key(|term| (term.shift + term.top(), term.shift));
    let (mut pairs, mut tolerance) = (Vec::with_capacity(terms.len() / 2), 0);
    while terms.len() > 1 {
        let mut waiting: VecDeque<Term> = std::mem::take(&mut terms).into();
        while let Some(a) = waiting.pop_front() {
            let misfit = |b: &Term| a.shift.abs_diff(b.shift) + a.top().abs_diff(b.top());
            let best = waiting
                .iter()
                .take(REACH)
                .map(misfit)
                .zip(0..)
                .min()
                .filter(|&(misfit, _)| misfit <= tolerance);
            match best.and_then(|(_, position)| waiting.remove(position)) {
                Some(b) => pairs.push((a, b)),
                None => terms.push(a),
            }
        }
        tolerance += 1 + tolerance / 2;
    }
    (pairs, terms.pop())
}

/// Joins terms that share no bit, which takes no adder.
fn join_disjoint(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_by_key(|term| term.shift);
    let mut joined: Vec<Term> = Vec::with_capacity(terms.len());
    // For each sign, the unsigned terms that another could sit above, lowest top first.
    let mut open: [BinaryHeap<Reverse<(u32, usize)>>; 2] = Default::default();
    for high in terms {
        let open = &mut open[usize::from(high.negative)];
        let index = match open.peek() {
            Some(&Reverse((top, index))) if top <= high.shift => {
                open.pop();
                let low = &mut joined[index];
                let value =
                    Value::concat([&low.aligned(low.shift, high.shift - low.shift), &high.number.value]);
                let range = &low.number.range + &high.range_from(low.shift);
                low.number = Number { value, signed: high.number.signed, range };
                low.depth = low.depth.max(high.depth);
                index
            }
            _ => {
                joined.push(high);
                joined.len() - 1
            }
        };
        if !joined[index].number.signed {
            open.push(Reverse((joined[index].top(), index)));
        }
    }
    joined
}
