//! The upper part of a product, without the multipliers that only the lower part needs.

use crate::hdl::{Fixed, IntoFixed, Signal};
use crate::num::{Rounding, index_bits};

/// The width of a multiplier block's operands.
const TILE_BITS: u32 = 18;

/// Bits `low..top` of a factor.
#[derive(Clone, Copy)]
struct Piece {
    low: u32,
    top: u32,
}

/// The products of pieces that give a product without its `dropped` lowest bits.
pub(super) struct Tiling {
    tiles: Vec<(Piece, Piece)>,
    /// The place at which the tiles are added.
    foot: u32,
}

impl Tiling {
    pub fn new(a_bits: u32, b_bits: u32, dropped: u32) -> Self {
        // Pieces are counted from the top, where all the bits matter.
        let pieces = |bits: u32| {
            (1..=bits)
                .rev()
                .step_by(TILE_BITS as usize)
                .map(|top| Piece { low: top.saturating_sub(TILE_BITS), top })
        };
        let all: Vec<(Piece, Piece)> =
            pieces(a_bits).flat_map(|a| pieces(b_bits).map(move |b| (a, b))).collect();
        if all.len() <= 1 {
            return Self { tiles: all, foot: dropped };
        }
        // A tile that reaches below the foot errs by under three of its units, and all of them by half a last place.
        let reaching = all.iter().filter(|(a, b)| a.low + b.low < dropped).count();
        let foot = dropped.saturating_sub(index_bits(6 * reaching));
        let trim = |(a, b): (Piece, Piece)| {
            let matter = (a.top + b.top).checked_sub(foot).filter(|&bits| bits > 0)?;
            let trimmed =
                |piece: Piece| Piece { low: piece.low.max(piece.top.saturating_sub(matter)), ..piece };
            Some((trimmed(a), trimmed(b)))
        };
        Self { tiles: all.into_iter().filter_map(trim).collect(), foot }
    }

    /// The most by which the result differs from half a unit under the exact product, in its own units.
    pub fn error(&self) -> f64 {
        if self.tiles.len() <= 1 { 0.5 } else { 1.0 }
    }

    /// The sizes of its products.
    pub fn sizes(&self) -> impl Iterator<Item = (u32, u32)> {
        self.tiles.iter().map(|(a, b)| (a.top - a.low, b.top - b.low))
    }
}

/// `a * b` with this many fraction bits, from the fewest multipliers.
///
/// It is at most 1.5 units below the exact product, and at most half a unit above.
#[track_caller]
pub fn short_product<'m>(a: Fixed<'m>, b: impl IntoFixed<'m>, fraction_bits: i32) -> Fixed<'m> {
    let m = a.raw().module();
    let b = b.into_fixed(m);
    let Ok(dropped) = u32::try_from(a.format().fraction_bits + b.format().fraction_bits - fraction_bits)
    else {
        return (a * b).round(fraction_bits, Rounding::Floor);
    };
    let (a, b) = (a.raw(), b.raw());
    let tiling = Tiling::new(a.width(), b.width(), dropped);
    let part = |factor: Signal<'m>, piece: Piece| {
        if piece.top == factor.width() { factor >> piece.low } else { factor.bits(piece.low..piece.top) }
    };
    let terms = tiling.tiles.iter().map(|&(a_piece, b_piece)| {
        let (product, place) = (part(a, a_piece) * part(b, b_piece), a_piece.low + b_piece.low);
        if place >= tiling.foot { product << (place - tiling.foot) } else { product >> (tiling.foot - place) }
    });
    (m.sum(terms) >> (dropped - tiling.foot)).with_point(fraction_bits)
}
