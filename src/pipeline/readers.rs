//! Who reads each bit of each node, which decides how long that bit must be kept.

use std::ops::Range;

use smallvec::SmallVec;

use crate::ir::{Chunk, Module, NodeId, Op};

/// Bits of one node that all have the same readers.
pub struct Span {
    pub bits: Range<u32>,
    /// The nodes that read them. `None` is an output.
    pub readers: SmallVec<[Option<NodeId>; 2]>,
    /// An item delay that takes them, and their position in it. One stage after that delay, its first
    /// register holds these bits of the same item, so it stands in for a pipeline register.
    pub keeper: Option<(NodeId, u32)>,
}

struct Read {
    bits: Range<u32>,
    reader: Option<NodeId>,
    kept_at: Option<u32>,
}

/// Each node's spans, lowest first, covering all of its bits.
pub fn spans(module: &Module) -> Vec<SmallVec<[Span; 1]>> {
    let mut reads: Vec<SmallVec<[Read; 2]>> = module.nodes.iter().map(|_| SmallVec::new()).collect();
    let operands =
        module.iter().flat_map(|(id, node)| node.operands.iter().map(move |operand| (Some(id), operand)));
    for (reader, value) in operands.chain(module.outputs.iter().map(|output| (None, &output.value))) {
        let is_delay = reader.is_some_and(|id| matches!(module[id].op, Op::Delay(_)));
        for (position, chunk) in value.placed_chunks() {
            let kept_at = (is_delay && matches!(chunk, Chunk::Slice { .. })).then_some(position);
            if let Some((source, bits)) = chunk.source() {
                reads[source.index()].push(Read { bits, reader, kept_at });
            }
        }
    }
    module.nodes.iter().zip(reads).map(|(node, reads)| cut_into_spans(node.width, &reads)).collect()
}

fn cut_into_spans(width: u32, reads: &[Read]) -> SmallVec<[Span; 1]> {
    let mut edges: SmallVec<[u32; 8]> =
        reads.iter().flat_map(|read| [read.bits.start, read.bits.end]).collect();
    edges.extend([0, width]);
    edges.sort_unstable();
    edges.dedup();
    let mut spans = SmallVec::<[Span; 1]>::new();
    for pair in edges.windows(2) {
        let covering = || reads.iter().filter(|read| read.bits.contains(&pair[0]));
        let mut readers: SmallVec<[_; 2]> = covering().map(|read| read.reader).collect();
        readers.dedup();
        let keeper =
            covering().find_map(|read| Some((read.reader?, read.kept_at? + pair[0] - read.bits.start)));
        let continues = |last: &Span| {
            last.readers == readers && last.keeper.map(|(id, at)| (id, at + last.bits.len() as u32)) == keeper
        };
        match spans.last_mut() {
            Some(last) if continues(last) => last.bits.end = pair[1],
            _ => spans.push(Span { bits: pair[0]..pair[1], readers, keeper }),
        }
    }
    spans
}
