//! Gathers each chain of additions and products into one sum, and rebuilds it as a shallow tree.

use num_bigint::BigInt;

use super::loops::Loops;
use super::products::{Multipliers, Product};
use super::sum_tree::{Term, add_up};
use crate::ir::{Module, NodeId, Op, Value};
use crate::passes::{Folding, Number, Ranges, rewrite};
use crate::target::Platform;

/// A term that comes round a loop is added after all the others, to keep that loop short.
const LAST_OF_ALL: f32 = 1e4;

#[derive(Default)]
struct Sum {
    terms: Vec<Term>,
    products: Vec<Product>,
    constant: BigInt,
}

/// The body with its sums rebuilt and its products in multiplier blocks or logic.
///
/// With `quick_loops`, a multiplier on a loop has no registers of its own.
pub fn rebuild(body: &Module, platform: &Platform, quick_loops: bool) -> Module {
    let loops = Loops::of(body);
    let mut sums = gather(body);
    let mut multipliers = Multipliers::new(platform, &body.domains);
    multipliers.allot(sums.iter_mut().flatten().flat_map(|sum| &mut sum.products));

    // When each node is ready, in adders' delays from the inputs.
    let mut depths = vec![0f32; body.nodes.len()];
    rewrite(body, Folding::Bits, |builder, id, translate| {
        let node = &body[id];
        let depth_of = |value: &Value| {
            let depths = value.sources().map(|(source, _)| depths[source.index()]);
            depths.fold(0.0, f32::max)
        };
        let Some(sum) = sums[id.index()].take() else {
            if is_arithmetic(&node.op) {
                return Value::default();
            }
            let own = if node.op.is_pure() { 0.5 } else { 0.0 };
            depths[id.index()] = node.operands.iter().map(depth_of).fold(0.0, f32::max) + own;
            return builder.op(
                node.op.clone(),
                node.operands.iter().map(translate).collect(),
                node.width,
                &node.tag,
            );
        };
        let comes_round = |value: &Value| value.sources().any(|(source, _)| loops.join(source, id));
        let ready = |value: &Value| depth_of(value) + if comes_round(value) { LAST_OF_ALL } else { 0.0 };
        let moved = |number: &Number| Number { value: translate(&number.value), ..number.clone() };
        let mut terms: Vec<Term> = (sum.terms.iter())
            .map(|term| Term { number: moved(&term.number), depth: ready(&term.number.value), ..*term })
            .collect();
        for product in sum.products {
            let depth = ready(&product.a.value).max(ready(&product.b.value));
            let registered = !(quick_loops && depth >= LAST_OF_ALL);
            let factors = (moved(&product.a), moved(&product.b));
            terms.extend(multipliers.terms(builder, &product, factors, depth, registered));
        }
        let (value, depth) = add_up(builder, terms, &sum.constant, node.width, &node.tag);
        depths[id.index()] = depth % LAST_OF_ALL;
        value
    })
}

fn is_arithmetic(op: &Op) -> bool {
    matches!(op, Op::Add | Op::Sub | Op::Mul)
}

/// The sum that each arithmetic node stands for, unless it has been merged into its only reader.
fn gather(body: &Module) -> Vec<Option<Sum>> {
    let (ranges, readers) = (Ranges::of(body), body.reader_counts());
    let mut merged = vec![false; body.nodes.len()];
    let mut sums: Vec<Option<Sum>> = body.nodes.iter().map(|_| None).collect();
    for (root, root_node) in body.iter().rev().filter(|(_, node)| is_arithmetic(&node.op)) {
        if merged[root.index()] {
            continue;
        }
        let mut sum = Sum::default();
        let mut pending: Vec<(NodeId, u32, bool)> = vec![(root, 0, false)];
        while let Some((id, shift, negative)) = pending.pop() {
            let node = &body[id];
            let [(a, a_shift), (b, b_shift)] = [0, 1].map(|index| ranges.number(&node.operands[index]));
            if node.op == Op::Mul {
                let (a, b) = if a.value.is_const() { (b, a) } else { (a, b) };
                let name =
                    |factor: &Number| body.whole_node(&factor.value).map(|factor| body[factor].tag.name());
                let tag = match (name(&a), name(&b)) {
                    (Some(a), Some(b)) if id != root => node.tag.renamed(format!("{a}_times_{b}")),
                    (Some(a), None) if id != root => node.tag.renamed(format!("{a}_product")),
                    _ => node.tag.clone(),
                };
                sum.products.push(Product::new(
                    a,
                    b,
                    shift + a_shift + b_shift,
                    negative,
                    root_node.width,
                    tag,
                ));
                continue;
            }
            let subtracted = negative != (node.op == Op::Sub);
            for (number, shift, negative) in
                [(a, shift + a_shift, negative), (b, shift + b_shift, subtracted)]
            {
                // What a node loses by wrapping does no harm if it lies above the whole sum.
                let inner = body.whole_node(&number.value).filter(|&inner| {
                    let exact =
                        ranges.is_exact(inner, number.signed) || shift + number.width() >= root_node.width;
                    let private = readers[inner.index()] == 1 && !body[inner].tag.is_named_by_author();
                    is_arithmetic(&body[inner].op) && private && exact
                });
                if let Some(inner) = inner {
                    merged[inner.index()] = true;
                    pending.push((inner, shift, negative));
                } else if number.value.is_const() {
                    sum.constant += (if negative { -number.range.min } else { number.range.min }) << shift;
                } else {
                    sum.terms.push(Term { number, shift, negative, depth: 0.0 });
                }
            }
        }
        sum.terms.reverse();
        sum.products.reverse();
        sums[root.index()] = Some(sum);
    }
    sums
}
