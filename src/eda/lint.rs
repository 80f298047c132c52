//! Verilator as a linter.

use std::path::Path;

use super::process;
use super::sources::{Sources, check_module_name};
use super::tool::Tool;
use crate::error::{Error, Result};

/// Runs `verilator --lint-only -Wall`. Any warning is a failed check, which quotes the first few.
pub fn lint(files: &[impl AsRef<Path>], top: &str) -> Result<()> {
    let mut command = Tool::Verilator.command()?;
    check_module_name(top)?;
    let folder = tempfile::tempdir().map_err(|cause| Error::io("write in", std::env::temp_dir(), cause))?;
    let sources = Sources::copy(files, folder.path())?;
    command.current_dir(&folder).args(["--lint-only", "-Wall", "--top-module", top]).args(sources.copies());
    let mut output = process::run(&mut command, &mut |_| {})?;
    if output.success() {
        return Ok(());
    }
    output.text = sources.restore_paths(&output.text);
    Err(output.explain(Error::check_failed(format!("`{top}` does not pass Verilator's lint"))))
}
