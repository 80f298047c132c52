//! `gen new`.

use super::terminal::Terminal;
use crate::cores::CoreKind;
use crate::error::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of design, such as `fir`; `list` shows them all
    core: String,
}

pub fn run(arguments: &Arguments, terminal: &Terminal) -> Result<()> {
    terminal.print(CoreKind::named(&arguments.core)?.design_file().trim_end())
}
