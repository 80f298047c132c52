//! Cuts products into tiles, and builds each tile in a multiplier block or from adders.

use std::cmp::Reverse;
use std::panic::Location;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::luts::LUT_INPUTS;
use super::sum_tree::Term;
use crate::ir::{Block, BlockKind, Domain, Instance, Label, Module, Op, Tag, Value};
use crate::num::{BigInt, Bits, Range, Shape, signed_digits};
use crate::passes::{Builder, Folding, Number, finalize_names};
use crate::target::Platform;
use crate::target::ecp5::{self, MULTIPLIER_BITS};

/// `a * b * 2^shift`, added or subtracted. If a factor is constant, it is `b`.
pub struct Product {
    pub a: Number,
    pub b: Number,
    shift: u32,
    negative: bool,
    tag: Tag,
    tiles: Vec<Tile>,
}

/// The product of one block's worth of each factor.
struct Tile {
    a_low: u32,
    b_low: u32,
    /// The LUTs that a multiplier would save, or zero if it is not worth one.
    saving: u32,
    in_block: bool,
}

impl Product {
    /// A term of a sum of `width` bits.
    pub fn new(a: Number, b: Number, shift: u32, negative: bool, width: u32, tag: Tag) -> Self {
        let starts = |factor: &Number| (0..factor.width()).step_by(MULTIPLIER_BITS as usize);
        let corners = starts(&a).flat_map(|a_low| starts(&b).map(move |b_low| (a_low, b_low)));
        let tile = |(a_low, b_low)| {
            let room = width.checked_sub(shift + a_low + b_low).filter(|&room| room > 0)?;
            Some(Tile {
                a_low,
                b_low,
                saving: saving(&piece(&a, a_low), &piece(&b, b_low), room),
                in_block: false,
            })
        };
        Self { tiles: corners.filter_map(tile).collect(), a, b, shift, negative, tag }
    }
}

/// A block's worth of a factor. Only the top piece has a sign.
fn piece(factor: &Number, low: u32) -> Number {
    if factor.width() <= MULTIPLIER_BITS {
        return factor.clone();
    }
    let value = factor.value.slice(low, MULTIPLIER_BITS);
    if low + MULTIPLIER_BITS < factor.width() {
        Number::any(value, false)
    } else if value.is_const() {
        // Its rows are taken from its range, which must then be its very value.
        Number::any(value, factor.signed)
    } else {
        Number { value, signed: factor.signed, range: &factor.range >> low }
    }
}

fn saving(a: &Number, b: &Number, room: u32) -> u32 {
    let (a_bits, b_bits) = (a.width().min(room), b.width().min(room));
    let (rows, luts_per_row) = match b.value.is_const() {
        true => {
            (signed_digits(&b.range.min).iter().filter(|(place, _)| *place < room).count() as u32, a_bits)
        }
        false => (a_bits.min(b_bits), 2 * a_bits.max(b_bits)),
    };
    // Blocks are scarce, so one is not spent to save a single adder or a handful of LUTs.
    let luts = rows.saturating_sub(1) * luts_per_row;
    if rows <= 2 || a_bits.min(b_bits) <= 3 || luts < 24 { 0 } else { luts }
}

/// The multiplier blocks that a pipeline may take.
pub struct Multipliers<'a> {
    platform: &'a Platform,
    domains: &'a [Domain],
    /// The module for each sign of each operand, with registers and without.
    modules: FxHashMap<(bool, bool, bool), Arc<Module>>,
}

impl<'a> Multipliers<'a> {
    pub fn new(platform: &'a Platform, domains: &'a [Domain]) -> Self {
        Self { platform, domains, modules: FxHashMap::default() }
    }

    /// Gives the blocks to the tiles that would cost most in logic.
    pub fn allot<'p>(&self, products: impl Iterator<Item = &'p mut Product>) {
        let blocks = if self.platform.multipliers_keep_up() { self.platform.max_dsps } else { 0 };
        let mut tiles: Vec<&mut Tile> =
            products.flat_map(|p| &mut p.tiles).filter(|tile| tile.saving > 0).collect();
        tiles.sort_by_key(|tile| Reverse(tile.saving));
        tiles.into_iter().take(blocks as usize).for_each(|tile| tile.in_block = true);
    }

    /// Terms that add up to `product`, whose factors are `(a, b)` in the module being built.
    pub fn terms(
        &mut self,
        builder: &mut Builder,
        product: &Product,
        (a, b): (Number, Number),
        depth: f32,
        registered: bool,
    ) -> Vec<Term> {
        let whole = Term { number: a.clone(), shift: product.shift, negative: product.negative, depth };
        if !product.tiles.iter().any(|tile| tile.in_block) {
            return rows(builder, whole, b, &product.tag);
        }
        let delays = self.platform.target.delays();
        let adders_per_stage =
            (self.platform.logic_ns() / (delays.carry_start + delays.lut / 2.0)).floor().max(1.0);
        let mut terms = Vec::new();
        for tile in &product.tiles {
            let (a, b) = (piece(&a, tile.a_low), piece(&b, tile.b_low));
            let part = Term { number: a, shift: whole.shift + tile.a_low + tile.b_low, ..whole };
            let tag = match product.tiles.len() {
                1 => product.tag.clone(),
                _ => product.tag.part(format_args!("a{}b{}", tile.a_low, tile.b_low)),
            };
            if tile.in_block {
                let number = self.block(builder, &part.number, &b, registered, &tag);
                terms.push(Term { number, depth: depth + 2.0 * adders_per_stage as f32, ..part });
            } else {
                terms.extend(rows(builder, part, b, &tag));
            }
        }
        terms
    }

    fn block(
        &mut self,
        builder: &mut Builder,
        a: &Number,
        b: &Number,
        registered: bool,
        tag: &Tag,
    ) -> Number {
        // A narrow unsigned factor is also a signed one, so most designs need one kind of block.
        let [a_signed, b_signed] = [a, b].map(|factor| factor.signed || factor.width() < MULTIPLIER_BITS);
        let module = self.modules.entry((a_signed, b_signed, registered));
        let module = module.or_insert_with(|| {
            Arc::new(multiplier(
                self.platform,
                self.domains,
                [a_signed, b_signed],
                if registered { 2 } else { 0 },
            ))
        });
        let instance = Instance { module: module.clone(), domains: vec![0] };
        let operands = [a, b].map(|factor| factor.value.resize(MULTIPLIER_BITS, factor.signed));
        let value = builder.op(Op::Instance(instance), operands.into(), 2 * MULTIPLIER_BITS, tag);
        let range =
            if a.value == b.value && a.signed == b.signed { a.range.squared() } else { &a.range * &b.range };
        let Shape { bits, signed } = range.shape();
        Number { value: value.slice(0, bits), signed, range }
    }
}

/// `term * factor` as shifted copies of the term: one for each signed digit of a constant, or else one for
/// each bit of the narrower number.
fn rows(builder: &mut Builder, mut term: Term, mut factor: Number, tag: &Tag) -> Vec<Term> {
    let row = |term: &Term, place, negative| Term {
        shift: term.shift + place,
        negative: term.negative != negative,
        ..term.clone()
    };
    if factor.value.is_const()
        && term.number.width() <= LUT_INPUTS as u32
        && signed_digits(&factor.range.min).len() > 1
    {
        return vec![Term { number: multiples(builder, &term.number, &factor.range.min, tag), ..term }];
    }
    if factor.value.is_const() {
        return signed_digits(&factor.range.min)
            .into_iter()
            .map(|(place, negative)| row(&term, place, negative))
            .collect();
    }
    if factor.width() > term.number.width() {
        std::mem::swap(&mut factor, &mut term.number);
    }
    let Number { value, signed, range } = &term.number;
    let gated = |(place, bit)| {
        let value = builder.word(
            Op::And,
            value,
            &Value::repeat(bit, value.width()),
            &tag.part(format_args!("row{place}")),
        );
        let number = Number { value, signed: *signed, range: range.union(&Range::exactly(0)) };
        Term {
            number,
            depth: term.depth + 0.5,
            ..row(&term, place, factor.signed && place + 1 == factor.width())
        }
    };
    (0..).zip(factor.value.bits()).map(gated).collect()
}

/// A number of a few bits times a constant, as a table: one LUT a bit, and no adder.
fn multiples(builder: &mut Builder, number: &Number, constant: &BigInt, tag: &Tag) -> Number {
    let range = &Number::any(number.value.clone(), number.signed).range * &Range::exactly(constant.clone());
    let Shape { bits, signed } = range.shape();
    let entry = |index: u32| {
        Bits::wrapping(bits, &(Bits::new(number.width(), index).to_int(number.signed) * constant))
    };
    let table = Op::Table((0..1 << number.width()).map(entry).collect());
    Number {
        value: builder.op(table, vec![number.value.clone()], bits, &tag.part("multiple")),
        signed,
        range,
    }
}

/// One block as a module: plain logic for the simulator and for `generic`, and the device's cell if it has one.
fn multiplier(platform: &Platform, domains: &[Domain], signs: [bool; 2], latency: u32) -> Module {
    let [a_kind, b_kind] = signs.map(|signed| if signed { "s" } else { "u" });
    let name = format!("mul_{a_kind}18_{b_kind}18_in{latency}");
    let about = vec![format!("One multiplier block, which takes {latency} cycles.")];
    let mut builder =
        Builder::new(Module { name, about, domains: domains.into(), ..Module::default() }, Folding::Words);
    let tag = |name| Tag { label: Some(Label::given(name)), ..Tag::at(Location::caller()) };
    let held = |builder: &mut Builder, value: &Value, from_latency: u32, name| match latency >= from_latency {
        true => builder.register(value.clone(), Value::one(), None, tag(name)),
        false => value.clone(),
    };
    let [a, b] =
        ["a", "b"].map(|name| builder.module.add_input(name, MULTIPLIER_BITS, 0, Location::caller()));
    let factors = [(&a, signs[0], "a_held"), (&b, signs[1], "b_held")].map(|(factor, signed, name)| {
        held(&mut builder, factor, 2, name).resize(2 * MULTIPLIER_BITS, signed)
    });
    let product = builder.word(Op::Mul, &factors[0], &factors[1], &tag("product"));
    let product = held(&mut builder, &product, 3, "product_early");
    let product = held(&mut builder, &product, 2, "product_held");

    let mut module = builder.module;
    module.add_output("p", product);
    module.block = Some(Block { kind: BlockKind::Multiplier, latency, multipliers: 1 });
    module.one_cycle_later = (latency == 2).then(|| Arc::new(multiplier(platform, domains, signs, 3)));
    if platform.target.has_primitives() {
        module.primitives.push(ecp5::multiplier((&a, signs[0]), (&b, signs[1]), latency));
    }
    finalize_names(&mut module);
    module
}
