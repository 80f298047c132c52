//! A value change dump, with the Verilog's names and hierarchy.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use vcd::{IdCode, ReferenceIndex, TimescaleUnit, VarType};

use super::machine::Machine;
use crate::error::{Error, Result};
use crate::ir::{Module, Value};
use crate::num::Bits;

pub struct Waves {
    path: PathBuf,
    writer: vcd::Writer<BufWriter<File>>,
    /// Each net, and the value last written for it.
    nets: Vec<(IdCode, Value, Option<Bits>)>,
    /// Each domain's clock and reset.
    controls: Vec<[IdCode; 2]>,
    time: u64,
    /// The first failure to write.
    status: io::Result<()>,
}

impl Waves {
    pub fn create(path: &Path, netlist: &Module, nets: &FxHashMap<String, Value>) -> Result<Self> {
        let file = File::create(path).map_err(|cause| Error::io("write", path, cause))?;
        let writer = vcd::Writer::new(BufWriter::new(file));
        let mut waves = Self {
            path: path.into(),
            writer,
            nets: Vec::new(),
            controls: Vec::new(),
            time: 0,
            status: Ok(()),
        };
        waves.status = waves.declare(netlist, nets);
        Ok(waves)
    }

    fn declare(&mut self, netlist: &Module, nets: &FxHashMap<String, Value>) -> io::Result<()> {
        self.writer.timescale(1, TimescaleUnit::PS)?;
        self.writer.add_module(&netlist.name)?;
        for domain in &netlist.domains {
            self.controls
                .push([self.writer.add_wire(1, &domain.clock)?, self.writer.add_wire(1, &domain.reset)?]);
        }
        let mut paths: Vec<(Vec<&str>, &Value)> =
            nets.iter().map(|(path, value)| (path.split('.').collect(), value)).collect();
        paths.sort_by_cached_key(|(path, _)| path.split_last().map(|(&name, scope)| (scope.to_vec(), name)));
        let mut open: &[&str] = &[];
        for (path, value) in &paths {
            let Some((name, scope)) = path.split_last() else { continue };
            let shared = open.iter().zip(scope).take_while(|(a, b)| a == b).count();
            open[shared..].iter().try_for_each(|_| self.writer.upscope())?;
            scope[shared..].iter().try_for_each(|name| self.writer.add_module(name))?;
            open = scope;
            let own = netlist
                .whole_node(value)
                .map(|id| &netlist[id].tag)
                .filter(|tag| tag.name() == path.join("."));
            let (first, width) = (own.map_or(0, |tag| tag.first_bit as i32), value.width());
            let range = (width > 1).then_some(ReferenceIndex::Range(first + width as i32 - 1, first));
            self.nets.push((self.writer.add_var(VarType::Wire, width, name, range)?, (*value).clone(), None));
        }
        (0..=open.len()).try_for_each(|_| self.writer.upscope())?;
        self.writer.enddefinitions()
    }

    /// The inputs for the coming edge, shown as the clocks that are about to rise go low.
    pub fn before_edge(
        &mut self,
        machine: &mut Machine,
        edge: u64,
        ticks: impl Fn(usize) -> bool,
        in_reset: bool,
    ) {
        let levels = (0..self.controls.len()).filter(|&domain| ticks(domain)).flat_map(|domain| {
            let [clock, reset] = self.controls[domain];
            [(clock, false), (reset, in_reset)]
        });
        self.dump(machine, self.time.midpoint(edge), &levels.collect::<Vec<_>>());
    }

    pub fn after_edge(&mut self, machine: &mut Machine, edge: u64, ticks: impl Fn(usize) -> bool) {
        let rising = (0..self.controls.len())
            .filter(|&domain| ticks(domain))
            .map(|domain| (self.controls[domain][0], true));
        self.dump(machine, edge, &rising.collect::<Vec<_>>());
    }

    fn dump(&mut self, machine: &mut Machine, time: u64, levels: &[(IdCode, bool)]) {
        self.time = time;
        let mut write = || {
            self.writer.timestamp(time)?;
            levels.iter().try_for_each(|&(code, level)| self.writer.change_scalar(code, level))?;
            for (code, value, last) in &mut self.nets {
                let bits = machine.get(value);
                match bits.width() {
                    _ if last.as_ref() == Some(&bits) => continue,
                    1 => self.writer.change_scalar(*code, bits.bit(0))?,
                    width => {
                        self.writer.change_vector(*code, (0..width).rev().map(|bit| bits.bit(bit).into()))?
                    }
                }
                *last = Some(bits);
            }
            Ok(())
        };
        if self.status.is_ok() {
            self.status = write();
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.status.and_then(|()| self.writer.flush()).map_err(|cause| Error::io("write", &self.path, cause))
    }
}
