//! Drives a circuit's ports by name, a cycle at a time.

use std::path::Path;
use std::sync::Arc;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::machine::Machine;
use super::waves::Waves;
use crate::error::{Error, Result};
use crate::ir::{self, NodeId, Op, Value};
use crate::manifest::Manifest;
use crate::num::{Bits, Range, Shape};
use crate::verilog::net_paths;

/// A running circuit, from [`Circuit::simulator`](crate::hdl::Circuit::simulator).
///
/// ```
/// # use gatewright::prelude::*;
/// let m = Module::new("total", Platform::new(Target::GENERIC, Mhz(100)));
/// let sum = m.reg("sum", signed(8), 0);
/// sum.set(sum.wrapping_add(m.input("step", signed(4))));
/// m.output("sum", sum);
///
/// let mut sim = m.finish()?.simulator();
/// sim.set("step", -3)?;
/// sim.step();
/// sim.step();
/// assert_eq!(sim.get("sum")?, (-6).into());
/// # Ok::<(), gatewright::Error>(())
/// ```
pub struct Simulator {
    pub(super) machine: Machine,
    pub(super) manifest: Manifest,
    hierarchy: Arc<ir::Module>,
    nets: FxHashMap<String, Value>,
    port_shapes: FxHashMap<String, Shape>,
    waves: Option<Waves>,
    /// For each clock, the time of its next rising edge, in ps.
    next_edges: Vec<u64>,
}

impl Simulator {
    pub(crate) fn new(
        netlist: &Arc<ir::Module>,
        port_shapes: FxHashMap<String, Shape>,
        manifest: Manifest,
    ) -> Self {
        let flat = ir::flatten(netlist, |_| false).expect("a finished circuit has no combinational loop");
        let nodes = flat
            .iter()
            .filter(|(_, node)| node.width > 0)
            .map(|(id, node)| (node.tag.name().into(), flat.value(id)));
        let aliases = flat.aliases.iter().map(|(name, value)| (name.to_string(), value.clone()));
        let outputs = flat.outputs.iter().map(|output| (output.name.clone(), output.value.clone()));
        let nets = nodes.chain(aliases).chain(outputs).collect();
        let next_edges = flat.domains.iter().map(period_ps).collect();
        let machine = Machine::new(flat, fastrand::Rng::with_seed(1));
        let mut simulator = Self {
            machine,
            manifest,
            hierarchy: netlist.clone(),
            nets,
            port_shapes,
            waves: None,
            next_edges,
        };
        simulator.machine.edge(|_| true, true);
        simulator
    }

    /// Drives an input port, until it is set again. Inputs start at zero.
    ///
    /// # Errors
    /// If there is no such input, or it cannot hold `value`.
    pub fn set(&mut self, port: &str, value: impl Into<BigInt>) -> Result<()> {
        let (input, value) = (self.input(port)?, value.into());
        let shape = self.port_shapes[port];
        if !Range::exactly(value.clone()).fits(shape) {
            return Err(Error::new(format!("{value} does not fit the port `{port}`, which is {shape}")));
        }
        self.machine.set(input, Bits::wrapping(shape.bits, &value));
        Ok(())
    }

    /// The value of a port, or the unsigned bits of any net, by its path in the Verilog, as in `filter.sum_s3`.
    ///
    /// # Errors
    /// If there is no such net.
    pub fn get(&mut self, net: &str) -> Result<BigInt> {
        let value = self.net(net)?;
        Ok(self.machine.get(&value).to_int(self.port_shapes.get(net).is_some_and(|shape| shape.signed)))
    }

    /// Runs to just after the next rising edge of `clk`. Other clocks keep their own pace.
    pub fn step(&mut self) {
        self.advance(false);
    }

    /// Resets every clock domain, for one cycle.
    pub fn reset(&mut self) {
        let latest = self.next_edges.iter().copied().max().unwrap_or(0);
        self.next_edges.fill(latest);
        self.advance(true);
    }

    /// Writes the nets that the Verilog has to a VCD file from now on.
    ///
    /// # Errors
    /// If the file cannot be made.
    pub fn record_waves(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let with_value = |path: String| self.net(&path).map(|value| (path, value));
        let nets = net_paths(&self.hierarchy).into_iter().map(with_value).collect::<Result<_>>()?;
        self.waves = Some(Waves::create(path.as_ref(), &self.machine.netlist, &nets)?);
        Ok(())
    }

    /// Ends the VCD file. Dropping the simulator does so too, but cannot report a failure.
    ///
    /// # Errors
    /// If any of it could not be written.
    pub fn finish_waves(&mut self) -> Result<()> {
        self.waves.take().map_or(Ok(()), Waves::finish)
    }

    fn advance(&mut self, in_reset: bool) {
        loop {
            let edges = &self.next_edges;
            let now = edges.iter().copied().min().unwrap_or(0);
            let ticks = |domain: usize| edges[domain] == now;
            let is_main = ticks(0);
            if let Some(waves) = &mut self.waves {
                waves.before_edge(&mut self.machine, now, ticks, in_reset);
            }
            self.machine.edge(ticks, in_reset);
            if let Some(waves) = &mut self.waves {
                waves.after_edge(&mut self.machine, now, ticks);
            }
            let clocks = self.next_edges.iter_mut().zip(&self.machine.netlist.domains);
            clocks.filter(|(edge, _)| **edge == now).for_each(|(edge, domain)| *edge += period_ps(domain));
            if is_main {
                return;
            }
        }
    }

    pub(super) fn net(&self, name: &str) -> Result<Value> {
        self.nets
            .get(name)
            .cloned()
            .ok_or_else(|| Error::new(format!("`{}` has no net called `{name}`", self.manifest.name)))
    }

    pub(super) fn input(&self, name: &str) -> Result<NodeId> {
        let netlist = &self.machine.netlist;
        let input = netlist.whole_node(&self.net(name)?).filter(|&id| matches!(netlist[id].op, Op::Input(_)));
        input
            .filter(|&id| netlist[id].tag.name() == name)
            .ok_or_else(|| Error::new(format!("`{name}` is not an input port")))
    }
}

fn period_ps(domain: &ir::Domain) -> u64 {
    (1e6 / domain.mhz).round() as u64
}
