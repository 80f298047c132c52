//! Our use of the ECP5's block RAM, and our model of it, against the blocks that Yosys infers.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use fastrand::Rng;
use gatewright::eda::{self, CellCounts};
use gatewright::prelude::*;

use crate::support::{Scratch, Trace, circuit, ecp5, generic, write_verilog};

/// Each width, with the depth that fills a block.
const SHAPES: [(u32, usize); 6] = [(1, 16384), (2, 8192), (4, 4096), (9, 2048), (18, 1024), (36, 512)];

fn rom_word(width: u32, address: usize) -> u64 {
    Rng::with_seed(address as u64 * 64 + u64::from(width)).u64(..1 << width)
}

/// A ROM and a RAM of each shape, whose pins are all ports. A RAM is read in two cycles.
fn memories(name: &str, platform: Platform, rom_cycles: u32) -> Circuit {
    circuit(name, platform, |m| {
        let (reading, writing) = (m.input("reading", Shape::BIT), m.input("writing", Shape::BIT));
        for (width, depth) in SHAPES {
            let [rom_at, read_at, write_at] = ["rom_at", "read_at", "write_at"]
                .map(|port| m.input(&format!("{port}{width}"), unsigned(depth.ilog2())));
            let rom = m.rom("fixed", (0..depth).map(|address| rom_word(width, address)));
            m.output(&format!("rom_word{width}"), rom.read_after(rom_cycles, rom_at, reading));
            let (ram, data) =
                (m.ram("store", unsigned(width), depth), m.input(&format!("data{width}"), unsigned(width)));
            m.when(writing, || ram.write(write_at, data));
            m.output(&format!("ram_word{width}"), ram.read_after(2, read_at, reading));
        }
    })
}

/// Random traffic for [`memories`]. Its outputs are undefined until two words have been read.
fn exercise(memories: &Circuit, rom_cycles: usize) -> Trace {
    let mut trace = Trace::new(memories.clone());
    let (mut random, mut stored) = (Rng::with_seed(1), HashMap::new());
    let mut words_read: Vec<Vec<[u64; 2]>> = Vec::new();
    for cycle in 0..300 {
        let (reading, writing) = (cycle < 2 || random.u8(..4) > 0, random.bool());
        let (mut inputs, mut words) = (vec![u64::from(reading), u64::from(writing)], Vec::new());
        for (width, depth) in SHAPES {
            // Addresses of one bit meet often, and show any two pins that are swapped.
            let mut one_hot = || (1 << random.u32(..=depth.ilog2())) % depth;
            let (read_at, write_at) = (one_hot(), one_hot());
            let write_at = if write_at == read_at { write_at ^ 1 } else { write_at };
            let (rom_at, data) = (random.usize(..depth), random.u64(..1 << width));
            words.push([rom_word(width, rom_at), stored.get(&(width, read_at)).copied().unwrap_or(0)]);
            if writing {
                stored.insert((width, write_at), data);
            }
            inputs.extend([rom_at as u64, read_at as u64, write_at as u64, data]);
        }
        let inputs: Vec<BigInt> = inputs.into_iter().map(BigInt::from).collect();
        if cycle < 2 {
            trace.unchecked_cycle(&inputs);
        } else {
            let [roms, rams] = [rom_cycles, 2].map(|cycles| &words_read[words_read.len() - cycles]);
            let outputs = roms.iter().zip(rams).flat_map(|(rom, ram)| [rom[0].into(), ram[1].into()]);
            trace.cycle(&inputs, &outputs.collect::<Vec<_>>());
        }
        if reading {
            words_read.push(words);
        }
    }
    trace
}

/// A block's parameters and pins, as Yosys prints them.
type Block = BTreeMap<String, String>;

struct Synthesized {
    cells: CellCounts,
    sources: Vec<PathBuf>,
    blocks: Vec<Block>,
}

fn synthesize(circuit: &Circuit, folder: &Scratch) -> Synthesized {
    let (modules, _) = write_verilog(circuit, folder.path());
    let work = folder.path().join(circuit.name());
    let (synthesis, gates) =
        eda::synthesize_for_simulation(&modules, circuit.name(), &work, &|_| {}).unwrap();
    let connection = |line: &str| {
        let (name, rest) = line.trim().strip_prefix('.')?.split_once('(')?;
        Some((name.to_owned(), rest.rsplit_once(')')?.0.replace("'sd", "'d")))
    };
    let block = |text: &str| text.split_once(';').unwrap().0.lines().filter_map(connection).collect();
    let blocks =
        std::fs::read_to_string(&gates.netlist).unwrap().split(" DP16KD #(").skip(1).map(block).collect();
    Synthesized { cells: synthesis.cells, sources: vec![gates.netlist, gates.cell_models], blocks }
}

/// The contents, widths and port bits of the block that `address` goes to. Outputs count only for a ROM, since
/// Yosys puts a RAM's second register outside the block.
fn essentials(blocks: &[Block], address: &str, is_rom: bool) -> Block {
    let is_on = |net: &String| net.starts_with(&format!("{address}["));
    let block = blocks.iter().find(|block| block.values().any(is_on)).unwrap();
    // Either port of a ROM may be the one that reads, below 36 bits.
    let side = if block.iter().any(|(pin, net)| pin.starts_with("ADB") && is_on(net)) { "B" } else { "A" };
    let mut kept = Block::new();
    for (name, value) in block {
        let is_port =
            ["rom_at", "read_at", "write_at", "data", "rom_word"].iter().any(|port| value.starts_with(port));
        let has_contents =
            name.starts_with("INITVAL") && value.contains(|c| "123456789abcdef".contains(c)) && is_rom;
        let is_width = name.starts_with("DATA_WIDTH") && (!is_rom || name.ends_with(side));
        if has_contents {
            kept.insert(name.clone(), value.clone());
        } else if is_port || is_width {
            let name = name.replace(&format!("AD{side}"), "ADB").replace(&format!("DO{side}"), "DOB");
            kept.insert(name.replace(&format!("WIDTH_{side}"), "WIDTH_B"), value.clone());
        }
    }
    kept
}

#[test]
fn each_width_is_wired_and_filled_as_yosys_would() {
    let folder = Scratch::new();
    let (ours, inferred) = (memories("ours", ecp5(100), 2), memories("inferred", generic(100), 1));
    let (placed, found) = (synthesize(&ours, &folder), synthesize(&inferred, &folder));

    // Initial contents keep nothing out of block RAM. Only the generic target has its second registers outside.
    assert_eq!((placed.cells.block_rams, placed.cells.flip_flops), (12, 0));
    assert_eq!(found.cells.block_rams, 12);
    assert!(found.cells.flip_flops <= SHAPES.iter().map(|&(width, _)| u64::from(width)).sum::<u64>());

    for (width, _) in SHAPES {
        for (address, is_rom) in [(format!("rom_at{width}"), true), (format!("read_at{width}"), false)] {
            let [ours, theirs] = [&placed, &found].map(|design| essentials(&design.blocks, &address, is_rom));
            assert!(ours.len() > if is_rom { 64 + 9 } else { 2 * 9 }, "{address}: {ours:?}");
            assert_eq!(ours.keys().collect::<Vec<_>>(), theirs.keys().collect::<Vec<_>>(), "{address}");
            ours.iter().for_each(|(name, value)| assert_eq!(*value, theirs[name], "{name} at {address}"));
        }
    }

    let (_, models) = write_verilog(&ours, folder.path());
    Trace::replay(&[exercise(&inferred, 1)], &[found.sources, models].concat(), "icarus").unwrap();
    Trace::assert_all_replay(&[exercise(&ours, 2)]);
}
