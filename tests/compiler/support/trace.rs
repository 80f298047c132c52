//! A circuit's plain ports, cycle by cycle, checked natively and replayed in Verilator and Icarus.

use std::fs;
use std::path::Path;

use gatewright::eda;
use gatewright::manifest::{Direction, Manifest, Port};
use gatewright::prelude::*;
use gatewright::sim::Simulator;

use super::integers::low_bits;
use super::{Scratch, assert_lint_is_clean, shell_words, write_verilog};

/// What a circuit is given and must give. Any further clock must be a whole fraction of the main one.
pub struct Trace {
    circuit: Circuit,
    manifest: Manifest,
    simulator: Simulator,
    /// From bit 0: reset, whether the outputs count, whether each clock ticks, the inputs, and the outputs.
    rows: Vec<BigInt>,
    cycles_since_reset: u32,
}

impl Trace {
    pub fn new(circuit: Circuit) -> Self {
        let (manifest, _) = Design::new(circuit.clone()).files().unwrap();
        let first_reset = (BigInt::from(4) << manifest.clocks.len()) - 3;
        let simulator = circuit.simulator();
        Self { circuit, manifest, simulator, rows: vec![first_reset], cycles_since_reset: 0 }
    }

    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// One cycle, in which the native simulator must give `outputs`. Both lists are in the order of the ports.
    pub fn cycle(&mut self, inputs: &[BigInt], outputs: &[BigInt]) {
        self.cycles_since_reset += 1;
        self.record(false, inputs, Some(outputs));
        self.simulator.step();
    }

    /// A cycle whose outputs are not defined yet.
    pub fn unchecked_cycle(&mut self, inputs: &[BigInt]) {
        self.cycles_since_reset += 1;
        self.record(false, inputs, None);
        self.simulator.step();
    }

    /// As [`Self::cycle`], with reset set at the edge that ends it.
    pub fn reset_cycle(&mut self, inputs: &[BigInt], outputs: &[BigInt]) {
        self.cycles_since_reset = 0;
        self.record(true, inputs, Some(outputs));
        self.simulator.reset();
    }

    fn ports(&self, direction: Direction) -> Vec<Port> {
        self.manifest.ports.iter().filter(|port| port.direction == direction).cloned().collect()
    }

    fn record(&mut self, reset: bool, inputs: &[BigInt], outputs: Option<&[BigInt]>) {
        let (input_ports, output_ports) = (self.ports(Direction::In), self.ports(Direction::Out));
        let (is_checked, outputs) = (outputs.is_some(), outputs.unwrap_or_default());
        assert!(inputs.len() == input_ports.len() && (!is_checked || outputs.len() == output_ports.len()));
        for (port, value) in input_ports.iter().zip(inputs) {
            self.simulator.set(&port.name, value.clone()).unwrap();
        }
        for (port, expected) in output_ports.iter().zip(outputs) {
            let (design, row) = (&self.manifest.name, self.rows.len());
            let value = self.simulator.get(&port.name).unwrap();
            assert_eq!(value, *expected, "{design}.{} in row {row}, from {inputs:?}", port.name);
        }
        let clocks = &self.manifest.clocks;
        let ticks = clocks.iter().map(|clock| (clocks[0].mhz / clock.mhz) as u32);
        let flags = [reset, is_checked]
            .into_iter()
            .chain(ticks.map(|every| self.cycles_since_reset.is_multiple_of(every)));
        let ports = input_ports.iter().zip(inputs).chain(output_ports.iter().zip(outputs));
        let fields =
            flags.map(|flag| (1, flag.into())).chain(ports.map(|(port, value)| (port.bits, value.clone())));
        let row = fields
            .collect::<Vec<_>>()
            .iter()
            .rfold(BigInt::ZERO, |high, (bits, value)| (high << bits) + low_bits(value, *bits));
        self.rows.push(row);
    }

    /// Writes its rows in `folder`, and gives the Verilog that plays them to an instance.
    fn player(&self, folder: &Path) -> String {
        let (name, rows) = (&self.manifest.name, self.rows.len());
        let hex: String = self.rows.iter().map(|row| format!("{row:x}\n")).collect();
        fs::write(folder.join(format!("{name}.hex")), hex).unwrap();

        let (mut pins, mut checks, mut low) = (Vec::new(), String::new(), 2);
        for clock in &self.manifest.clocks {
            pins.push(format!(".{}(clk & now[{low}]), .{}(now[0])", clock.name, clock.reset));
            low += 1;
        }
        for Port { name: port, bits, direction } in
            [Direction::In, Direction::Out].map(|way| self.ports(way)).concat()
        {
            if direction == Direction::In {
                pins.push(format!(".{port}(now[{low} +: {bits}])"));
            } else {
                pins.push(format!(".{port}(got[{low} +: {bits}])"));
                checks += &format!(
                    "if (got[{low} +: {bits}] !== now[{low} +: {bits}]) $display(\"WRONG {name}.{port} in row %0d\", row);\n"
                );
            }
            low += bits;
        }
        let pins = pins.join(",\n");
        format!(
            "if (1) begin : play_{name}
                reg [{low}-1:0] rows [0:{rows}-1];
                initial $readmemh(\"{name}.hex\", rows);
                wire [{low}-1:0] now = row < {rows} ? rows[row] : 0;
                wire [{low}-1:0] got;
                {name} dut ({pins});
                always @(posedge clk) if (now[1]) begin\n{checks}end
            end\n"
        )
    }

    /// Lints each circuit, and plays all the traces in one build of each outside simulator.
    pub fn assert_all_replay(traces: &[Self]) {
        let folder = Scratch::new();
        let mut sources = Vec::new();
        for trace in traces {
            assert_lint_is_clean(&trace.circuit);
            let (modules, models) = write_verilog(&trace.circuit, folder.path());
            sources.extend(modules.into_iter().chain(models));
        }
        sources.sort();
        sources.dedup();
        for simulator in ["icarus", "verilator"] {
            Self::replay(traces, &sources, simulator).unwrap_or_else(|text| panic!("{simulator}:\n{text}"));
        }
    }

    /// Plays the traces to other Verilog for the same modules, such as their netlists after synthesis.
    /// A failure gives the start of what the simulator printed.
    pub fn replay(traces: &[Self], sources: &[impl AsRef<Path>], simulator: &str) -> Result<(), String> {
        let folder = Scratch::new();
        let players: String = traces.iter().map(|trace| trace.player(folder.path())).collect();
        let rows = traces.iter().map(|trace| trace.rows.len()).max().unwrap();
        let bench =
            include_str!("replay/bench.v").replace("PLAYERS", &players).replace("ROWS", &rows.to_string());
        fs::write(folder.path().join("bench.v"), bench).unwrap();
        fs::write(folder.path().join("main.cpp"), include_str!("replay/main.cpp")).unwrap();
        fs::write(folder.path().join("Makefile"), include_str!("replay/Makefile")).unwrap();
        let output =
            eda::make(folder.path(), simulator, &[("SOURCES", &shell_words(sources))], &|_| {}).unwrap();
        if output.success() && output.text.contains("PLAYED") && !output.text.contains("WRONG") {
            return Ok(());
        }
        Err(output.text.lines().take(20).collect::<Vec<_>>().join("\n"))
    }
}
