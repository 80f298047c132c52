//! The module that stands for a barrier. Yosys maps the logic on each side of it apart, and nextpnr dissolves it.

use super::layout::INDENT;

/// Its name after the design's prefix.
pub const NAME: &str = "keep";
pub const ATTRIBUTE: &str = "(* keep_hierarchy *)\n";
pub const ABOUT: &str = "A plain wire that synthesis does not look through. It holds the logic to the LUTs and carry \
                         chains that the pipeline was timed with, and takes no cells itself.";
pub const BODY: &str = "#(
    parameter WIDTH = 1
) (
    input wire [WIDTH-1:0] d,
    output wire [WIDTH-1:0] q
);
    assign q = d;
";

pub fn instance(prefix: &str, net: &str, width: u32, value: &str) -> String {
    format!("{INDENT}{prefix}{NAME} #({width}) {net}_keep (.d({value}), .q({net}));\n")
}
