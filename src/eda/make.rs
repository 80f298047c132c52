//! Running a testbench's makefile.

use std::path::Path;

use super::process::{self, Output};
use super::tool::Tool;
use crate::error::{Error, Result};

/// Runs `make TARGET NAME=VALUE...` in `folder`, with the tools that [`Tool::locate`] finds first on `PATH`.
///
/// A recipe that fails is not an error: see [`Output::success`]. Each variable also reaches the recipes'
/// environment unchanged. Read a path from there, as `"$$NAME"`, since the shell would parse `$(NAME)`.
pub fn make(
    folder: &Path,
    target: &str,
    variables: &[(&str, &str)],
    on_line: &dyn Fn(&str),
) -> Result<Output> {
    let mut command = Tool::Make.command()?;
    if !folder.is_dir() {
        return Err(Error::io("run make in", folder, "there is no such folder"));
    }
    // An outer make's flags, such as -n or -i, would hide failures.
    command.env_remove("MAKEFLAGS").env_remove("GNUMAKEFLAGS").env_remove("MAKELEVEL");
    command.current_dir(folder).args(["--no-print-directory", "--", target]);
    command.args(variables.iter().map(|(name, value)| format!("{name}={}", value.replace('$', "$$"))));
    process::run(&mut command, &mut |line| on_line(line))
}
