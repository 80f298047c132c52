//! What a simulation is asked to do.

use std::fmt;
use std::path::PathBuf;

use crate::eda::Tool;
use crate::error::{Error, Result};

/// A simulator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Verilator runs the Verilog. It is slow to compile, and the fastest to run.
    #[default]
    Verilator,
    /// Icarus Verilog runs the Verilog, with X values.
    Icarus,
    /// The built-in simulator runs the compiler's netlist. It needs no outside tool.
    Native,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 3] = [Self::Verilator, Self::Icarus, Self::Native];

    /// Its name on the command line, and as a target of a testbench's makefile.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verilator => "verilator",
            Self::Icarus => "icarus",
            Self::Native => "native",
        }
    }

    /// The outside tools that it needs.
    pub fn tools(self) -> &'static [Tool] {
        match self {
            Self::Verilator => &[Tool::Verilator, Tool::Make],
            Self::Icarus => &[Tool::Iverilog, Tool::Vvp, Tool::Make],
            Self::Native => &[],
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How to simulate. Relative paths start from the current folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SimOptions {
    /// The simulator.
    pub engine: Engine,
    /// A text or WAV file to run, in place of the design's own stimulus.
    pub input: Option<PathBuf>,
    /// A text or WAV file for what the hardware gave. It is written only if the run passes.
    pub output: Option<PathBuf>,
    /// A VCD file. It is written even if the run fails.
    pub waves: Option<PathBuf>,
    /// Runs the gates that Yosys's `synth_ecp5` makes of the Verilog, in place of the Verilog.
    pub netlist: bool,
}

impl SimOptions {
    pub(super) fn check_tools(&self) -> Result<()> {
        if self.netlist && self.engine == Engine::Native {
            return Err(Error::new("the native engine cannot run a synthesised netlist")
                .help("use the verilator or icarus engine"));
        }
        let mut tools = self.engine.tools().iter().copied().chain(self.netlist.then_some(Tool::Yosys));
        tools.try_for_each(|tool| tool.locate().map(drop))
    }

    /// The error for a run in which the hardware was at fault.
    pub(super) fn failure(&self, name: &str, cause: &str) -> Error {
        let subject = if self.netlist { "the netlist of " } else { "" };
        Error::check_failed(format!("{subject}`{name}` fails in {}: {cause}", self.engine))
    }
}
