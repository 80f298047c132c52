//! Yosys's JSON netlist: how many cells it has, and what the author called each net.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::sources::{SourceLine, Sources, read_json};
use crate::error::Result;

/// The netlist's name in a work folder.
pub(super) const NETLIST_FILE: &str = "netlist.json";

/// The ECP5 cells that a design was mapped to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CellCounts {
    /// Four-input look-up tables (`LUT4`).
    pub luts: u64,
    /// Two-bit carry cells (`CCU2C`).
    pub carry_cells: u64,
    /// Flip-flops (`TRELLIS_FF`).
    pub flip_flops: u64,
    /// 18 x 18 multipliers (`MULT18X18D`).
    pub multipliers: u64,
    /// Block RAMs (`DP16KD`, `PDPW16KD`).
    pub block_rams: u64,
    /// 16 x 4 RAMs made of look-up tables (`TRELLIS_DPR16X4`).
    pub lut_rams: u64,
    /// An estimate of nextpnr's `TRELLIS_COMB`: the look-up table sites that logic, carries and RAM take.
    pub lut_sites: u64,
}

#[derive(Deserialize)]
pub(super) struct Netlist {
    modules: HashMap<String, Module>,
}

#[derive(Deserialize)]
struct Module {
    #[serde(default)]
    attributes: Attributes,
    #[serde(default)]
    ports: HashMap<String, IgnoredAny>,
    #[serde(default)]
    cells: HashMap<String, Cell>,
    #[serde(default)]
    netnames: BTreeMap<String, Wire>,
}

#[derive(Default, Deserialize)]
struct Attributes {
    top: Option<IgnoredAny>,
    blackbox: Option<IgnoredAny>,
    whitebox: Option<IgnoredAny>,
    #[serde(default)]
    src: String,
}

#[derive(Deserialize)]
struct Cell {
    #[serde(rename = "type")]
    kind: String,
    connections: Connections,
}

/// Only the pins that are used here, since a netlist can be hundreds of megabytes.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "UPPERCASE")]
struct Connections {
    cin: Vec<Bit>,
    cout: Vec<Bit>,
    q: Vec<Bit>,
}

#[derive(Deserialize)]
struct Wire {
    bits: Vec<Bit>,
    #[serde(default)]
    offset: i64,
    #[serde(default)]
    attributes: Attributes,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum Bit {
    Net(u64),
    Constant(IgnoredAny),
}

fn net_at(bits: &[Bit], index: usize) -> Option<u64> {
    match bits.get(index)? {
        Bit::Net(net) => Some(*net),
        Bit::Constant(_) => None,
    }
}

impl Netlist {
    pub(super) fn load(work_dir: &Path) -> Result<Self> {
        read_json(&work_dir.join(NETLIST_FILE))
    }

    fn top(&self) -> Option<&Module> {
        self.modules.values().find(|module| module.attributes.top.is_some())
    }

    pub(super) fn cell_counts(&self) -> CellCounts {
        // nextpnr makes the constants 0 and 1 with a look-up table each.
        let mut counts = CellCounts { lut_sites: 2, ..CellCounts::default() };
        if let Some(top) = self.top() {
            self.count(top, &mut counts);
        }
        counts.lut_sites += counts.luts + 2 * counts.carry_cells + 6 * counts.lut_rams;
        counts
    }

    fn count(&self, module: &Module, counts: &mut CellCounts) {
        let carries: HashSet<u64> =
            module.cells.values().filter_map(|cell| net_at(&cell.connections.cout, 0)).collect();
        for cell in module.cells.values() {
            match cell.kind.as_str() {
                "LUT4" => counts.luts += 1,
                "TRELLIS_FF" => counts.flip_flops += 1,
                "MULT18X18D" => counts.multipliers += 1,
                "DP16KD" | "PDPW16KD" => counts.block_rams += 1,
                "TRELLIS_DPR16X4" => counts.lut_rams += 1,
                "CCU2C" => {
                    counts.carry_cells += 1;
                    // nextpnr adds a carry cell at each end of a chain.
                    if !net_at(&cell.connections.cin, 0).is_some_and(|net| carries.contains(&net)) {
                        counts.lut_sites += 4;
                    }
                }
                other => {
                    let is_design =
                        |inner: &&Module| inner.attributes.blackbox.or(inner.attributes.whitebox).is_none();
                    if let Some(kept) = self.modules.get(other).filter(is_design) {
                        self.count(kept, counts);
                    }
                }
            }
        }
    }

    /// The author's name for one bit of a wire, such as `sum[3]`, under any of its aliases.
    ///
    /// nextpnr reports the alias that sorts first, which is often one that Yosys made up.
    pub(super) fn signal_on_net(&self, net: &str, sources: &Sources) -> Option<Signal> {
        let wires = &self.top()?.netnames;
        let bit = wires.get(net).and_then(|wire| net_at(&wire.bits, 0)).or_else(|| {
            let (name, index) = net.strip_suffix(']')?.rsplit_once('[')?;
            let wire = wires.get(name)?;
            net_at(&wire.bits, usize::try_from(index.parse::<i64>().ok()? - wire.offset).ok()?)
        });
        self.signal_on_bit(bit?, sources)
    }

    /// The author's name for the register that a flip-flop belongs to.
    pub(super) fn signal_in_flip_flop(&self, cell: &str, sources: &Sources) -> Option<Signal> {
        self.signal_on_bit(net_at(&self.top()?.cells.get(cell)?.connections.q, 0)?, sources)
    }

    fn signal_on_bit(&self, bit: u64, sources: &Sources) -> Option<Signal> {
        let top = self.top()?;
        let carries_bit =
            |wire: &Wire| wire.bits.iter().any(|own| matches!(own, Bit::Net(net) if *net == bit));
        let aliases = top.netnames.iter().filter(|(name, wire)| carries_bit(wire) && !is_made_up(name));
        // The outermost and earliest declaration is most likely the signal itself, and not a copy or slice of it.
        aliases
            .map(|(name, wire)| Signal {
                name: name.clone(),
                source: sources.line_of(wire.attributes.src.split('|')),
            })
            .min_by_key(|Signal { name, source }| {
                (name.matches('.').count(), top.ports.contains_key(name), source.is_none(), source.clone())
            })
            .map(|signal| Signal { name: without_tile(&signal.name).to_owned(), ..signal })
    }
}

/// A wire or register of the Verilog.
pub(super) struct Signal {
    pub(super) name: String,
    pub(super) source: Option<SourceLine>,
}

/// Where the part that a tool added to a name begins. Yosys's `autoname` appends a neighbouring cell's type and pin.
fn made_up_suffix(name: &str) -> Option<usize> {
    const MARKS: [&str; 9] = [
        "$",
        "_LUT4_",
        "_CCU2C_",
        "_TRELLIS_",
        "_PFUMX_",
        "_L6MUX21_",
        "_MULT18X18D_",
        "_DP16KD_",
        "_PDPW16KD_",
    ];
    MARKS.iter().filter_map(|mark| name.find(mark)).min()
}

fn is_made_up(name: &str) -> bool {
    made_up_suffix(name).is_some()
}

/// A cell's or net's name without the tools' suffixes, its bit index, or the tile numbers of a memory.
pub(super) fn plain_name(name: &str) -> &str {
    let stem = &name[..made_up_suffix(name).unwrap_or(name.len())];
    let stem = stem.strip_suffix(']').and_then(|stem| stem.rsplit_once('[')).map_or(stem, |(stem, _)| stem);
    let stem = without_tile(stem);
    if stem.is_empty() { name } else { stem }
}

/// Yosys calls the parts of a memory `history.0.3`, and their pins `history.0.3_DO`.
fn without_tile(name: &str) -> &str {
    let starts_tile = |&(at, _): &(usize, &str)| name[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    name.match_indices('.').find(starts_tile).map_or(name, |(at, _)| &name[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_names_lose_what_the_tools_added() {
        for (name, plain) in [
            ("sum12_CCU2C_S0_3_COUT_LUT4_Z$CCU2_COMB0", "sum12"),
            ("pair3_s1_TRELLIS_FF_Q_12", "pair3_s1"),
            ("lane[2].total[17]", "lane[2].total"),
            ("history.0.3$DPRAM_COMB1", "history"),
            ("history.0.3_DO[2]", "history"),
            ("$PACKER_VCC", "$PACKER_VCC"),
        ] {
            assert_eq!(plain_name(name), plain);
        }
    }

    #[test]
    fn counts_include_chain_ends_and_kept_modules() {
        let netlist: Netlist = serde_json::from_str(
            r#"{"modules": {
                "top": {"attributes": {"top": "1"}, "cells": {
                    "a": {"type": "CCU2C", "connections": {"CIN": ["0"], "COUT": [5]}},
                    "b": {"type": "CCU2C", "connections": {"CIN": [5], "COUT": [6]}},
                    "c": {"type": "inner", "connections": {}},
                    "d": {"type": "inner", "connections": {}}}},
                "inner": {"cells": {"e": {"type": "LUT4", "connections": {}}}}}}"#,
        )
        .unwrap();
        let expected = CellCounts { luts: 2, carry_cells: 2, lut_sites: 12, ..CellCounts::default() };
        assert_eq!(netlist.cell_counts(), expected);
    }
}
