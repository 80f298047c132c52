//! The arguments that choose designs, which `build`, `sim` and `synth` share.

use std::path::{Path, PathBuf};

use super::hints::Hint;
use super::progress::watch;
use crate::design::{BUNDLED, Design, Event};
use crate::error::{Error, Result};

#[derive(clap::Args, Clone, Default)]
#[command(group(clap::ArgGroup::new("which").required(true)))]
pub struct Selection {
    /// A design file, or the name of a bundled design
    #[arg(value_name = "DESIGN", group = "which")]
    designs: Vec<PathBuf>,
    /// Take every bundled design
    #[arg(long, group = "which")]
    all: bool,
    /// Override a key of the design file; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// Write hdl-out/, testbenches/ and constraints/ under DIR, and not in the current folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// A design, and the argument that named it.
pub struct Chosen {
    pub design: Design,
    pub argument: PathBuf,
}

impl Selection {
    pub fn all() -> Self {
        Self { all: true, ..Self::default() }
    }

    pub fn is_several(&self) -> bool {
        self.all || self.designs.len() > 1
    }

    pub fn root(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new(""))
    }

    /// Reads every design, so that a bad one stops the command before anything is written.
    pub fn load(&self) -> Result<Vec<Chosen>> {
        let overrides: Vec<&str> = self.overrides.iter().map(String::as_str).collect();
        let bundled =
            BUNDLED.iter().filter(|_| self.all).map(|bundled| (Path::new(bundled.name), Some(bundled)));
        let mut chosen: Vec<Chosen> = Vec::new();
        for (argument, bundled) in bundled.chain(self.designs.iter().map(|path| (path.as_path(), None))) {
            let design = watch(&argument.to_string_lossy(), |observer| {
                observer(Event::Phase("pipelining"));
                bundled.map_or_else(|| Design::load(argument, &overrides), |bundled| bundled.load(&overrides))
            })?;
            // Some file systems take two names that differ only in case for one.
            if let Some(twin) =
                chosen.iter().find(|other| other.design.name().eq_ignore_ascii_case(design.name()))
            {
                let (first, second, name) = (twin.argument.display(), argument.display(), design.name());
                return Err(Error::new(format!("{first} and {second} are both called `{name}`"))
                    .help("one would replace the other's output, so give each its own `name`"));
            }
            chosen.push(Chosen { design, argument: argument.into() });
        }
        Ok(chosen)
    }

    /// The same, with a key set to another value.
    pub fn with(&self, key: &str, value: u64) -> Self {
        let mut changed = self.clone();
        changed.overrides.retain(|old| old.split('=').next().map(str::trim) != Some(key));
        changed.overrides.push(format!("{key}={value}"));
        changed
    }

    /// Another subcommand on all of the same designs.
    pub fn hint(&self, subcommand: &str) -> Hint {
        let hint = self.designs.iter().fold(Hint::new(subcommand), Hint::arg);
        self.with_options(if self.all { hint.arg("--all") } else { hint })
    }

    /// A subcommand on one of them.
    pub fn hint_for(&self, subcommand: &str, chosen: &Chosen) -> Hint {
        self.with_options(Hint::new(subcommand).arg(&chosen.argument))
    }

    fn with_options(&self, hint: Hint) -> Hint {
        hint.option("--set", &self.overrides).option("--out", &self.out)
    }
}
