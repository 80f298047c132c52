//! Moves long chains of registers into RAM, where that takes fewer cells.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Area;
use crate::ir::{Memory, MemoryStyle, Module, NodeId, Op, Tag, Value};
use crate::num::{Bits, index_bits};
use crate::passes::{Builder, Folding, narrow};
use crate::target::{Platform, ecp5};

const SHORTEST_IN_RAM: usize = 3;
const NARROWEST_ALONE: u32 = 8;
/// A delay takes a block RAM only if it would take more LUTs than this.
const LARGEST_IN_LUTS: u32 = 256;

/// Chains of one length that advance together, and so can share a RAM and its pointers.
struct Bundle {
    /// Each chain's first and last register.
    chains: Vec<(NodeId, NodeId)>,
    length: usize,
    width: u32,
    enable: Value,
    /// Reset clears them, so the RAM must read as zero until it has been filled again.
    cleared: bool,
}

/// LUTs and flip-flops come in pairs, so chains move only while flip-flops are the more numerous.
pub fn move_into_ram(module: Module, platform: &Platform) -> Module {
    let mut bundles = bundles(&module, platform);
    if bundles.is_empty() {
        return module;
    }
    bundles.sort_by_key(|bundle| (Reverse(bundle.length), bundle.chains[0].0));
    let mut area = Area::of(&module);
    let mut builder = Builder::new(module, Folding::Words);
    for bundle in bundles {
        let pointers = 2 * index_bits(bundle.length);
        let lut_ram = Area::lut_ram(bundle.width, (bundle.length - 1).next_power_of_two()).luts;
        let in_block = lut_ram > LARGEST_IN_LUTS && bundle.length > 16 && platform.block_rams_keep_up();
        let luts = area.luts
            + pointers
            + if in_block { 0 } else { lut_ram }
            + if bundle.cleared { bundle.width } else { 0 };
        let flip_flops = area.flip_flops + pointers - bundle.width * (bundle.length as u32 - 1);
        // A narrow chain saves less than its pointers cost.
        let pays =
            luts.max(flip_flops) < area.cells() && luts + flip_flops + pointers < area.luts + area.flip_flops;
        if pays && (in_block || bundle.length <= longest_in_luts(platform, bundle.cleared)) {
            area = Area { luts, flip_flops, ..area };
            bundle.build(&mut builder, in_block);
        }
    }
    narrow(&builder.module, Folding::Words)
}

/// The longest delay whose LUT RAM can be read in a cycle. One that reset clears has a gate after the RAM.
fn longest_in_luts(platform: &Platform, cleared: bool) -> usize {
    let delays = platform.target.delays();
    let after = if cleared { delays.lut } else { delays.wide_lut };
    let fits =
        |&depth: &usize| delays.lut_ram_read(depth) + delays.loading(32) + after <= platform.logic_ns();
    [16, 64, 256].into_iter().take_while(fits).last().map_or(0, |depth| depth + 1)
}

fn bundles(module: &Module, platform: &Platform) -> Vec<Bundle> {
    let readers = module.reader_counts();
    let control = |id: NodeId| match &module[id].op {
        Op::Register { reset, .. } if reset.as_ref().is_none_or(Bits::is_zero) => {
            Some((&module[id].operands[1], reset.is_some()))
        }
        _ => None,
    };
    // A register that ends a path through logic stays, since a RAM's write port is slower.
    let is_movable = |id: NodeId| {
        control(id).is_some()
            && module[id].operands[0]
                .sources()
                .all(|(source, _)| matches!(module[source].op, Op::Register { .. } | Op::Wire))
    };
    let mut successors = vec![None; module.nodes.len()];
    let mut starts = Vec::new();
    for (id, node) in module.iter().filter(|&(id, _)| is_movable(id)) {
        let source = module.whole_node(&node.operands[0]);
        match source.filter(|&source| {
            readers[source.index()] == 1 && is_movable(source) && control(source) == control(id)
        }) {
            Some(source) => successors[source.index()] = Some(id),
            None => starts.push(id),
        }
    }
    let chains = starts
        .into_iter()
        .map(|start| std::iter::successors(Some(start), |id| successors[id.index()]).collect::<Vec<_>>());
    let mut alike: FxHashMap<_, (u32, Vec<Vec<NodeId>>)> = FxHashMap::default();
    for chain in chains.filter(|chain| chain.len() >= SHORTEST_IN_RAM) {
        let (width, members) = alike.entry((chain.len(), control(chain[0]))).or_default();
        *width += module[chain[0]].width;
        members.push(chain);
    }
    let mut bundles: FxHashMap<_, Bundle> = FxHashMap::default();
    for ((length, control), (width, chains)) in alike {
        let Some((enable, cleared)) = control else { continue };
        let fills_a_block =
            Area::lut_ram(width, length).luts > LARGEST_IN_LUTS && platform.block_rams_keep_up();
        let longest = if fills_a_block { ecp5::RAM_SHAPES[5].0 } else { longest_in_luts(platform, cleared) };
        for chain in &chains {
            let mut rest = &chain[..];
            while rest.len().min(longest) >= SHORTEST_IN_RAM {
                let most = rest.len().min(longest);
                // A few bits cannot pay for pointers of their own, so they are cut to lengths that others share.
                let length = if width < NARROWEST_ALONE { (1 << (most - 1).ilog2()) + 1 } else { most };
                let empty =
                    || Bundle { chains: Vec::new(), length, width: 0, enable: enable.clone(), cleared };
                let bundle = bundles.entry((length, enable, cleared)).or_insert_with(empty);
                bundle.chains.push((rest[0], rest[length - 1]));
                bundle.width += module[rest[0]].width;
                rest = &rest[length..];
            }
        }
    }
    bundles.values_mut().for_each(|bundle| bundle.chains.sort_unstable());
    bundles.into_values().filter(|bundle| bundle.length >= SHORTEST_IN_RAM).collect()
}

impl Bundle {
    /// Feeds each chain's last register from a circular buffer, which leaves the others unread.
    fn build(&self, builder: &mut Builder, in_block: bool) {
        let tag = builder.module[self.chains[0].1].tag.part("line");
        let (style, latency) = if in_block { (MemoryStyle::Block, 2) } else { (MemoryStyle::Distributed, 0) };
        let lag = self.length - 1 - latency as usize;
        // A block RAM must not be read where it is being written.
        let bits = index_bits(lag + usize::from(in_block));
        let memory = builder.module.memories.len();
        builder.module.memories.push(Memory {
            name: tag.name().into(),
            width: self.width,
            depth: 1 << bits,
            contents: None,
            style,
        });

        let write_at = self.pointer(builder, Bits::zero(bits), tag.part("write"));
        let read_at = self.pointer(builder, Bits::new(bits, (1 << bits) - lag), tag.part("read"));
        let data = Value::concat(self.chains.iter().map(|&(first, _)| &builder.module[first].operands[0]));
        builder.op(Op::Write { memory, domain: 0 }, vec![write_at, data, self.enable.clone()], 0, &tag);
        let read_enable = if in_block { self.enable.clone() } else { Value::one() };
        let mut word = builder.op(
            Op::Read { memory, domain: 0, latency },
            vec![read_at.clone(), read_enable],
            self.width,
            &tag.part("word"),
        );
        if self.cleared {
            let wrapping = builder.op(Op::All, vec![read_at], 1, &tag.part("wrapping"));
            let mut filled = builder.declare_register(1, Some(Bits::zero(1)), tag.part("filled"));
            let next = builder.word(Op::Or, &filled, &wrapping, &tag.part("filling"));
            builder.drive(&filled, next, self.enable.clone());
            for _ in 0..latency {
                filled =
                    builder.register(filled, self.enable.clone(), Some(Bits::zero(1)), tag.part("filled"));
            }
            word = builder.mux(&filled, &word, &Value::zero(self.width), &tag.part("value"));
        }
        for &(_, last) in &self.chains {
            let width = builder.module[last].width;
            builder.module[last].operands[0] = word.slice(0, width);
            word = word.from_bit(width);
        }
    }

    fn pointer(&self, builder: &mut Builder, start: Bits, tag: Tag) -> Value {
        let one = Value::number(start.width(), 1);
        let pointer = builder.declare_register(start.width(), Some(start), tag.clone());
        let next = builder.word(Op::Add, &pointer, &one, &tag.part("next"));
        builder.drive(&pointer, next, self.enable.clone());
        pointer
    }
}
