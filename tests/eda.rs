//! The real tools, on small designs, in folders whose names a shell or a Yosys script would misread.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use gatewright::eda::{self, Device, StepKind, Tool};
use gatewright::error::ErrorKind;
use tempfile::TempDir;

const AWKWARD: &str = "it's \"a\" b; $HOME [1]";

/// Carry chains and a LUT RAM on one clock, and a counter on another.
const ADDERS: &str = "\
module adders (
    input wire clk, input wire slow_clk, input wire [15:0] a, input wire [15:0] b,
    output wire [15:0] y, output reg [3:0] recalled, output reg [7:0] count
);
    reg [15:0] a_s1, b_s1, total_s2;
    reg [3:0] notes [0:15];
    wire [15:0] sum = a_s1 + b_s1;
    wire [15:0] total = {sum[7:0], sum[15:8]} + a_s1;
    assign y = total_s2;
    always @(posedge clk) begin
        {a_s1, b_s1, total_s2} <= {a, b, total};
        notes[a_s1[3:0]] <= b_s1[3:0];
        recalled <= notes[a_s1[7:4]];
    end
    always @(posedge slow_clk) count <= count + 8'd1;
endmodule
";

struct Project {
    root: TempDir,
}

impl Project {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join(AWKWARD)).unwrap();
        Self { root }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(AWKWARD).join(name)
    }

    fn file(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn synthesize(&self, top: &str, verilog: &str) -> gatewright::Result<eda::Synthesis> {
        eda::synthesize(&[self.file(&format!("{top}.v"), verilog)], top, &self.path("work"), &|_| {})
    }

    fn route(&self, flag: &str) -> gatewright::Result<eda::Routing> {
        eda::route(&self.path("work"), Device { flag, speed: 8 }, 400.0, 1, &|_| {})
    }
}

#[test]
fn every_tool_gives_its_version() {
    for tool in Tool::ALL {
        let version = tool.version().unwrap();
        assert!(version.split('.').next().unwrap().parse::<u32>().is_ok(), "{tool}: {version}");
    }
}

#[test]
fn lint_passes_clean_verilog_and_names_the_line_of_a_warning() {
    let project = Project::new();
    eda::lint(&[project.file("adders.v", ADDERS)], "adders").unwrap();

    let file = project.file("adders.v", &ADDERS.replace("y = total_s2", "y = total_s2[7:0]"));
    let error = eda::lint(&[&file], "adders").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CheckFailed);
    assert!(error.to_string().contains(&format!("{}:9:", file.display())), "{error}");
}

#[test]
fn make_passes_values_as_text_and_reports_failure() {
    let project = Project::new();
    project.file("Makefile", "show:\n\t@printf '%s\\n' \"$$INPUT\"\n\t@echo second >&2\n\t@exit 3\n");
    let lines = RefCell::new(Vec::new());
    let on_line = |line: &str| lines.borrow_mut().push(line.to_owned());
    let output = eda::make(&project.path(""), "show", &[("INPUT", AWKWARD)], &on_line).unwrap();
    assert!(!output.success());
    assert_eq!(lines.borrow()[..2], [AWKWARD, "second"]);
    assert_eq!(output.text.lines().collect::<Vec<_>>(), *lines.borrow());
}

#[test]
fn a_routed_design_gives_its_size_clocks_and_path() {
    let project = Project::new();
    let (file, work) = (project.file("my adders; 2.v", ADDERS), project.path("work"));
    let phases = RefCell::new(Vec::new());
    let progress = |phase: &str| phases.borrow_mut().push(phase.to_owned());
    let cells = eda::synthesize(&[&file], "adders", &work, &progress).unwrap().cells;
    let routing = eda::route(&work, Device::ECP5_85K, 400.0, 1, &progress).unwrap();

    assert_eq!((cells.flip_flops, cells.carry_cells, cells.lut_rams), (60, 20, 1));
    assert_eq!(routing.utilisation.flip_flops.used, 60);
    assert_eq!(routing.utilisation.luts.used, cells.lut_sites);
    assert_eq!(routing.utilisation.multipliers.available, 156);
    for phase in ["mapping logic", "placing", "routing"] {
        assert!(phases.borrow().iter().any(|seen| seen == phase), "{phases:?}");
    }

    let [fast, slow] = &routing.clocks[..] else { panic!("{:?}", routing.clocks) };
    assert_eq!([&fast.name, &slow.name], ["clk", "slow_clk"]);
    // Yosys keeps no trace of `sum`, which lies between two carry chains.
    let names: Vec<&str> = fast.signals.iter().map(|signal| signal.name.as_str()).collect();
    assert!(matches!(names[..], ["a_s1" | "b_s1", "total", "total_s2"]), "{}", fast.path_summary());
    assert_eq!(fast.signals[1].source.as_ref().unwrap().to_string(), format!("{}:8", file.display()));
    assert_eq!([fast.steps[0].kind, fast.steps.last().unwrap().kind], [StepKind::ClkToQ, StepKind::Setup]);
    let period: f64 = fast.signals.iter().map(|signal| signal.delay_ns).sum();
    assert!((period - 1e3 / fast.achieved_mhz).abs() < 0.01, "{period} ns at {} MHz", fast.achieved_mhz);
    assert_eq!(slow.signals.iter().map(|signal| &signal.name).collect::<Vec<_>>(), ["count", "count"]);
}

#[test]
fn a_design_with_no_path_between_registers_has_no_clock() {
    let project = Project::new();
    let verilog = "module once(input clk, a, b, output reg y); always @(posedge clk) y <= a ^ b; endmodule";
    project.synthesize("once", verilog).unwrap();
    let routing = project.route("25k").unwrap();
    assert_eq!((routing.utilisation.flip_flops.used, routing.clocks.len()), (1, 0));

    let error = project.route("no-such-part").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadInput);
    assert!(
        error.to_string().contains("--no-such-part") && error.to_string().contains("seed1.log"),
        "{error}"
    );
}

#[test]
fn a_design_that_does_not_fit_names_the_resource() {
    let project = Project::new();
    let verilog = "module many(input [263:0] a, output [463:0] y);
        genvar i;
        for (i = 0; i < 29; i = i + 1) assign y[16*i +: 16] = a[8*i +: 8] * a[8*i+8 +: 8];
        endmodule";
    assert_eq!(project.synthesize("many", verilog).unwrap().cells.multipliers, 29);
    let error = project.route("25k").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CheckFailed);
    assert_eq!(
        error.message(),
        "the design does not fit the ECP5 25k: it needs 29 multipliers (MULT18X18D) where there are 28"
    );
}

#[test]
fn failed_synthesis_names_the_line_and_leaves_nothing_to_route() {
    let project = Project::new();
    project.synthesize("top", "module top(input a, output y); assign y = a; endmodule").unwrap();
    let error = project.synthesize("top", "module top;\nassign = ;\nendmodule").unwrap_err().to_string();
    assert!(error.contains(&format!("{}:2", project.path("top.v").display())), "{error}");
    assert!(error.contains("yosys.log"), "{error}");
    assert!(project.route("25k").unwrap_err().message().contains("no synthesised design"));
    assert!(project.synthesize("top; stat", "").unwrap_err().message().contains("not a module name"));
}

/// Instantiates both black boxes. The models below give them just enough behaviour to be seen.
const BLOCKS: &str = "
module blocks (input wire clk, input wire [15:0] a, b, output wire [15:0] y, output wire [3:0] recalled,
               output wire product, stored);
    adders adders (.clk(clk), .slow_clk(1'b0), .a(a), .b(b), .y(y), .recalled(recalled), .count());
    MULT18X18D multiplier (.A0(a[0]), .B0(b[0]), .P0(product));
    DP16KD memory (.CLKA(clk), .DIA0(a[0]), .DOA0(stored));
endmodule
";

const BLOCK_MODELS: &str = "
module MULT18X18D (input A0, B0, output P0); assign P0 = A0 & B0; endmodule
module DP16KD (input CLKA, DIA0, output reg DOA0); always @(posedge CLKA) DOA0 <= DIA0; endmodule
";

const BENCH: &str = r#"
module bench;
    reg clk = 0;
    wire [15:0] y;
    wire [3:0] recalled;
    wire product, stored;
    blocks blocks (.clk(clk), .a(16'h1233), .b(16'h0ff9),
                   .y(y), .recalled(recalled), .product(product), .stored(stored));
    initial begin
        repeat (10) #1 clk = !clk;
        #1 $display("result %h %h %b %b", y, recalled, product, stored);
        $finish;
    end
endmodule
"#;

const MAKEFILE: &str = "\
FILES = bench.v models.v gates.v ecp5_cells.v
icarus:
\tiverilog -s bench -o bench.vvp $(FILES) && vvp bench.vvp
verilator:
\tverilator --binary -j 2 -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' --top-module bench $(FILES) && obj_dir/Vbench
";

#[test]
fn the_gate_level_netlist_runs_in_both_simulators() {
    let project = Project::new();
    let files = [project.file("blocks.v", BLOCKS), project.file("adders.v", ADDERS)];
    // Verilator's own makefiles refuse a folder with a space in its name.
    let work: &Path = &project.root.path().join("work");
    let (synthesis, gates) = eda::synthesize_for_simulation(&files, "blocks", work, &|_| {}).unwrap();
    assert_eq!((synthesis.cells.multipliers, synthesis.cells.block_rams), (1, 1));
    assert_eq!([gates.netlist, gates.cell_models], [work.join("gates.v"), work.join("ecp5_cells.v")]);

    for (name, text) in [("bench.v", BENCH), ("models.v", BLOCK_MODELS), ("Makefile", MAKEFILE)] {
        fs::write(work.join(name), text).unwrap();
    }
    for simulator in ["icarus", "verilator"] {
        let output = eda::make(work, simulator, &[], &|_| {}).unwrap();
        // 0x1233 + 0x0ff9 is 0x222c, and 0x2c22 + 0x1233 is 0x3e55.
        assert!(output.success() && output.text.contains("result 3e55 9 1 1"), "{}", output.text);
    }
}
