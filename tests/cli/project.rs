//! A temporary folder to run `gen` in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const GEN: &str = env!("CARGO_BIN_EXE_gen");

/// The file `tiny.toml`, which every project starts with.
pub const TINY: &str = "core = \"fir\"\nclock_mhz = 100\ninput_bits = 16\ncoefficients = [3, -5, 7]\n";

pub struct Project {
    root: TempDir,
}

pub struct Ran {
    pub stdout: String,
    /// Without the progress lines that a busy machine would add.
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        let project = Self { root: tempfile::Builder::new().prefix("it's a $folder é ").tempdir().unwrap() };
        project.write("tiny.toml", TINY);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Every file under a folder, by its relative path.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let top = self.path(folder);
        let (mut files, mut folders) = (BTreeMap::new(), vec![top.clone()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    folders.push(path);
                } else {
                    files.insert(path.strip_prefix(&top).unwrap().into(), fs::read(path).unwrap());
                }
            }
        }
        files
    }

    /// A program to run here, as from a shell and not from cargo.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).env_remove("CARGO_MANIFEST_DIR");
        command
    }

    /// `gen`, with arguments written as for a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(GEN);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Ran {
        finish(&mut self.command(arguments), status)
    }

    #[track_caller]
    pub fn run_without_tools(&self, arguments: &str, status: i32) -> Ran {
        finish(self.command(arguments).env("GATEWRIGHT_TOOLS", "no-tools").env("PATH", ""), status)
    }

    #[track_caller]
    pub fn shell(&self, line: &str, status: i32) -> Ran {
        finish(self.program("sh").args(["-c", line]), status)
    }
}

#[track_caller]
pub fn finish(command: &mut Command, status: i32) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}{stderr}");
    Ran { stdout, stderr: stderr.split_inclusive('\n').filter(|line| !line.starts_with('[')).collect() }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
