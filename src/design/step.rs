//! What the long steps share: telling of their progress, and a fresh build to work on.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::output::take_turn;
use super::{Design, MovedAside, Output};
use crate::error::Result;
use crate::manifest::Manifest;

/// The folder for tools' files, inside an output folder.
pub(super) const WORK_FOLDER: &str = "build";

/// What a long step tells its caller on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// It has begun to do this, such as `compiling the testbench`.
    Phase(&'a str),
    /// The current phase has come this far.
    Progress {
        /// The work that is done.
        done: u64,
        /// All of the work.
        total: u64,
    },
    /// A user's file was in the way. Tell the user, even if the step then fails.
    MovedAside(&'a MovedAside),
}

/// Hears a step's events, perhaps from several threads. `&|_| ()` ignores them.
pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

/// A design's folders, freshly built, in which no other step runs meanwhile.
pub(super) struct Workspace {
    pub manifest: Manifest,
    pub output: Output,
    _turn: Option<File>,
}

impl Workspace {
    pub fn open(design: &Design, root: &Path, observer: Observer) -> Result<Self> {
        let waiting = || observer(Event::Phase("waiting for another run of this design"));
        let turn = take_turn(Output::new(root, design.name())?.testbench_dir(), waiting)?;
        observer(Event::Phase("writing the Verilog"));
        let built = design.build(root)?;
        built.moved_aside.iter().for_each(|moved| observer(Event::MovedAside(moved)));
        Ok(Self { manifest: built.manifest, output: built.output, _turn: turn })
    }

    /// The files to synthesise, which leave out the models of primitives.
    pub fn verilog(&self) -> Vec<PathBuf> {
        self.manifest.files.iter().map(|file| self.output.hdl_dir().join(file)).collect()
    }
}
