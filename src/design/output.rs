//! Writes a design's three folders without losing earlier output or a user's work.
//!
//! A change has two steps. New files are first staged inside each folder, and a marker then says that the
//! stage is complete. After that only renames and removals are left. A later run finishes a marked change,
//! and discards one that is not marked.

mod folder;
mod record;
mod replace;

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

pub(super) use replace::{check_writable, folder_of};
pub use replace::{is_stdout, write_file};

use crate::{Error, Result};
use folder::Folder;

/// The relative names and the texts of one design's files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DesignFiles {
    /// The files of `hdl-out/NAME/`.
    pub hdl: Vec<(String, String)>,
    /// The files of `testbenches/NAME/`.
    pub testbench: Vec<(String, String)>,
    /// The files of `constraints/NAME/`.
    pub constraints: Vec<(String, String)>,
}

/// A user's file that was in the way of ours, and was renamed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MovedAside {
    /// Where it was.
    pub from: PathBuf,
    /// Where it is now.
    pub to: PathBuf,
}

impl fmt::Display for MovedAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "your version of {} is now {}", self.from.display(), self.to.display())
    }
}

/// The folders `hdl-out/NAME/`, `testbenches/NAME/` and `constraints/NAME/` under one root.
#[derive(Clone, Debug)]
pub struct Output {
    hdl: Folder,
    testbench: Folder,
    constraints: Folder,
}

impl Output {
    /// Names the folders of the design `name`. Nothing is written yet.
    pub fn new(root: impl AsRef<Path>, name: &str) -> Result<Self> {
        if !record::is_safe_name(name) || name.contains('/') {
            return Err(Error::new(format!("{name:?} cannot name a design's folder")));
        }
        let folder = |kind| Folder::new(root.as_ref().join(kind).join(name));
        Ok(Self {
            hdl: folder("hdl-out"),
            testbench: folder("testbenches"),
            constraints: folder("constraints"),
        })
    }

    /// `hdl-out/NAME/`.
    pub fn hdl_dir(&self) -> &Path {
        self.hdl.path()
    }

    /// `testbenches/NAME/`.
    pub fn testbench_dir(&self) -> &Path {
        self.testbench.path()
    }

    /// `constraints/NAME/`.
    pub fn constraints_dir(&self) -> &Path {
        self.constraints.path()
    }

    /// Makes the folders hold `files`, and returns the user's files that had to be renamed for that.
    ///
    /// A file that is already right is not touched. A file from an earlier build that is no longer needed is
    /// removed, unless it has been edited.
    pub fn write(&self, files: &DesignFiles) -> Result<Vec<MovedAside>> {
        self.change(|| self.stage(files))
    }

    /// Writes a report on the current Verilog into `hdl-out/NAME/`. The first build that changes the Verilog
    /// removes it.
    pub fn add_report(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<MovedAside>> {
        self.change(|| self.hdl.stage_report(name, bytes.as_ref()))
    }

    fn stage(&self, files: &DesignFiles) -> Result<()> {
        self.hdl.stage_build(&files.hdl)?;
        self.testbench.stage_build(&files.testbench)?;
        self.constraints.stage_build(&files.constraints)
    }

    fn change(&self, stage: impl FnOnce() -> Result<()>) -> Result<Vec<MovedAside>> {
        let _turn = take_turn(self.hdl_dir(), || ())?;
        let mut moved = self.settle()?;
        let staged = stage().and_then(|()| self.hdl.mark_complete());
        let settled = self.settle();
        staged?;
        moved.extend(settled?);
        Ok(moved)
    }

    /// Finishes a marked change, or discards an unmarked one.
    fn settle(&self) -> Result<Vec<MovedAside>> {
        let complete = self.hdl.is_marked_complete();
        let mut moved = Vec::new();
        // The folder with the marker goes last.
        for folder in [&self.constraints, &self.testbench, &self.hdl] {
            if complete {
                folder.commit(&mut moved)?;
            }
            folder.discard_stage()?;
        }
        Ok(moved)
    }
}

/// Makes a folder, and waits for a turn in it, where the file system can lock one. Dropping the file ends the turn.
pub(super) fn take_turn(folder: &Path, on_wait: impl FnOnce()) -> Result<Option<File>> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    Ok(File::open(folder).ok().filter(|folder| match folder.try_lock() {
        Err(TryLockError::WouldBlock) => {
            on_wait();
            folder.lock().is_ok()
        }
        other => other.is_ok(),
    }))
}

#[cfg(test)]
mod tests;
