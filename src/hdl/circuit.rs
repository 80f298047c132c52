//! A finished module, checked and ready for the back ends.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Module;
use super::stream::Pace;
use crate::error::{Error, Result};
use crate::ir;
use crate::manifest::{self, Direction, Manifest, StreamPort};
use crate::num::Shape;
use crate::passes::{Folding, finalize_names, narrow};
use crate::pipeline::{Estimate, estimate, longest_path_ns, map_block_rams};
use crate::sim::Simulator;
use crate::target::{Delays, Platform};
use crate::verilog::{self, VerilogFile};

/// What a module shows to the outside, beyond its netlist.
#[derive(Clone, Default)]
pub(super) struct Interface {
    pub port_names: FxHashSet<String>,
    pub ports: Vec<(String, Direction, Shape)>,
    pub streams: Vec<StreamPort>,
    /// That of the first output stream.
    pub pace: Option<Pace>,
    pub notes: Vec<String>,
}

/// How much there is to a hierarchy once it is flattened.
#[derive(Clone, Copy, Default)]
pub(super) struct Bulk {
    pub nodes: usize,
    pub levels: u32,
}

/// A finished [`Module`]. Emit it, simulate it, or instantiate it in another.
#[derive(Clone)]
pub struct Circuit {
    pub(super) netlist: Arc<ir::Module>,
    pub(super) interface: Interface,
    pub(super) bulk: Bulk,
    platform: Platform,
    estimate: Estimate,
}

impl Module {
    /// Checks the module and ends it.
    ///
    /// # Errors
    /// The first mistake that was made in it, with the line that made it.
    pub fn finish(self) -> Result<Circuit> {
        if let Some(error) = self.first_error.into_inner() {
            return Err(error);
        }
        let target = self.platform.target;
        let netlist = self.scopes.into_inner().swap_remove(0).close()?;
        let limit = target.clock_limits().fabric;
        if let Some(ir::Domain { clock, mhz, .. }) = netlist.domains.iter().find(|domain| domain.mhz > limit)
        {
            let error = Error::new(format!("`{clock}` cannot run at {mhz} MHz on {target}")).at(self.origin);
            return Err(error.help(format!("the device's flip-flops go no faster than {limit} MHz")));
        }
        let mut netlist = map_block_rams(narrow(&netlist, Folding::Words), target);
        finalize_names(&mut netlist);
        let flat = ir::flatten(&netlist, ir::Module::is_multiplier)?;
        ir::check_crossings(&flat)?;
        let (interface, estimate) = (self.interface.into_inner(), estimate(&flat, target));
        let bulk = Bulk { nodes: flat.nodes.len(), levels: self.bulk.get().levels + 1 };
        Ok(Circuit { netlist: Arc::new(netlist), interface, bulk, platform: self.platform, estimate })
    }
}

impl Circuit {
    /// The top module's name.
    pub fn name(&self) -> &str {
        &self.netlist.name
    }

    /// What it was built for.
    pub fn platform(&self) -> Platform {
        self.platform
    }

    /// Its clock and area, as the target's delay table predicts them.
    pub fn estimate(&self) -> Estimate {
        self.estimate
    }

    /// Its longest path between registers under another table of delays, in ns. Tables are fitted with this.
    pub fn longest_path_ns(&self, delays: &Delays) -> f64 {
        let flat = ir::flatten(&self.netlist, ir::Module::is_multiplier);
        longest_path_ns(&flat.expect("a finished circuit has no combinational loop"), delays)
    }

    /// The vendor's cells that its Verilog instantiates.
    pub fn primitives(&self) -> BTreeSet<&'static str> {
        let (mut cells, mut seen, mut pending) = (BTreeSet::new(), FxHashSet::default(), vec![&self.netlist]);
        while let Some(module) = pending.pop() {
            cells.extend(module.primitives.iter().map(|primitive| primitive.cell));
            pending.extend(module.children().filter(|child| seen.insert(Arc::as_ptr(child))));
        }
        cells
    }

    /// Choices of the compiler's that the author should know of.
    pub fn notes(&self) -> &[String] {
        &self.interface.notes
    }

    /// The cycles from an item on its input stream to the result on its output stream, where that is fixed.
    pub fn latency(&self) -> Option<u32> {
        self.interface.pace.filter(|pace| !pace.varies)?.latency
    }

    /// Its Verilog: the top module's file, then those below it, then the models of any primitives.
    pub fn verilog(&self) -> Vec<VerilogFile> {
        verilog::files(&self.netlist)
    }

    /// A native simulation of it, from random register contents, just after a reset.
    pub fn simulator(&self) -> Simulator {
        let ports = self.interface.ports.iter().map(|(name, _, shape)| (name.clone(), *shape));
        Simulator::new(&self.netlist, ports.collect(), self.manifest())
    }

    /// Its stream ports.
    pub fn streams(&self) -> &[StreamPort] {
        &self.interface.streams
    }

    /// The manifest, but for its lists of files.
    pub(crate) fn manifest(&self) -> Manifest {
        let of_stream = |name: &str| {
            let suffixes = self.streams().iter().filter_map(|stream| name.strip_prefix(&stream.name));
            suffixes.into_iter().any(|suffix| ["_tdata", "_tvalid", "_tready", "_tlast"].contains(&suffix))
        };
        let ports = self.interface.ports.iter().filter(|(name, ..)| !of_stream(name));
        let clock = |domain: &ir::Domain| manifest::Clock {
            name: domain.clock.clone(),
            mhz: domain.mhz,
            reset: domain.reset.clone(),
        };
        Manifest {
            format: manifest::FORMAT,
            name: self.name().into(),
            files: Vec::new(),
            sim_files: Vec::new(),
            target: self.platform.target.name().into(),
            clocks: self.netlist.domains.iter().map(clock).collect(),
            latency: self.latency(),
            max_latency: self.interface.pace.filter(|pace| pace.varies).and_then(|pace| pace.latency),
            items_per_clock: 1.0 / f64::from(self.interface.pace.map_or(1, |pace| pace.interval)),
            streams: self.streams().into(),
            ports: ports
                .map(|(name, direction, shape)| manifest::Port {
                    name: name.clone(),
                    direction: *direction,
                    bits: shape.bits,
                })
                .collect(),
            core: serde_json::Map::new(),
        }
    }
}

impl std::fmt::Debug for Circuit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.netlist)
    }
}
