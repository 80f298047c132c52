//! `gen list`.

use super::table::Table;
use super::terminal::Terminal;
use crate::cores::CORES;
use crate::design::BUNDLED;
use crate::error::Result;

pub fn run(terminal: &Terminal) -> Result<()> {
    let (mut designs, mut cores) = (Table::new("<<"), Table::new("<<"));
    BUNDLED.iter().for_each(|bundled| designs.row(&[&bundled.name, &bundled.about()]));
    CORES.iter().for_each(|kind| cores.row(&[&kind.name, &kind.about]));
    terminal.print(format_args!(
        "Bundled designs, for `build`, `sim` and `synth`:\n{designs}\n\nCores, for `new`:\n{cores}"
    ))
}
