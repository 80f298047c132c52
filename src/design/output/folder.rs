//! Staging and committing a change to one folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::MovedAside;
use super::record::{self, Entry, Record};
use crate::{Error, Result};

/// It lies inside the folder, so that a rename never crosses file systems.
const STAGE: &str = ".gatewright-stage";
const MARKER: &str = "complete";

/// One output folder.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    /// Holds the next record, and the files that differ, each named by its position in that record.
    stage: PathBuf,
}

impl Folder {
    pub fn new(path: PathBuf) -> Self {
        Self { stage: path.join(STAGE), path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stages `files` in place of those of the last build.
    pub fn stage_build(&self, files: &[(String, String)]) -> Result<()> {
        let mut next = Record::new();
        let mut changed = Vec::new();
        for (name, text) in files {
            self.add(&mut next, name, text.as_bytes(), false)?;
            if !self.holds(name, text.as_bytes()) {
                changed.push((name.as_str(), text.as_bytes()));
            }
        }
        let last = self.record();
        let verilog = |record: &Record| -> Record {
            let sources = record.iter().filter(|(name, entry)| is_verilog(name) && !entry.is_report);
            sources.map(|(name, entry)| (name.clone(), *entry)).collect()
        };
        if verilog(&last) == verilog(&next) && !changed.iter().any(|(name, _)| is_verilog(name)) {
            for (name, report) in last.into_iter().filter(|(_, entry)| entry.is_report) {
                next.entry(name).or_insert(report);
            }
        }
        self.stage(&next, &changed)
    }

    /// Stages one report beside the files that are there.
    pub fn stage_report(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut next = self.record();
        next.retain(|other, entry| other != name || !entry.is_report);
        self.add(&mut next, name, bytes, true)?;
        let changed = (!self.holds(name, bytes)).then_some((name, bytes));
        self.stage(&next, changed.as_slice())
    }

    pub fn mark_complete(&self) -> Result<()> {
        self.write_staged(MARKER, b"")
    }

    pub fn is_marked_complete(&self) -> bool {
        is_plain_folder(&self.stage) && self.stage.join(MARKER).exists()
    }

    /// Puts the staged files in place. If it is interrupted, running it again does the rest.
    pub fn commit(&self, moved: &mut Vec<MovedAside>) -> Result<()> {
        let staged_record = self.stage.join(record::FILE);
        let Some(next) = record::read(&staged_record).filter(|_| is_plain_folder(&self.stage)) else {
            return Ok(());
        };
        let last = self.record();
        let is_ours = |name: &str| {
            let hash = self.read(name).map(|bytes| record::hash(&bytes));
            last.get(name).is_some_and(|entry| Some(entry.hash) == hash)
        };
        for name in last.keys().filter(|name| !next.contains_key(*name) && is_ours(name)) {
            let path = self.path.join(name);
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            // A folder that still holds something refuses to go.
            let _ = parents(name).rev().try_for_each(|parent| fs::remove_dir(self.path.join(parent)));
        }
        for (position, name) in next.keys().enumerate() {
            let staged = self.stage.join(position.to_string());
            if !exists(&staged) {
                continue;
            }
            for parent in parents(name).filter(|parent| !is_plain_folder(&self.path.join(parent))) {
                moved.extend(self.move_aside(parent, &next)?);
                let path = self.path.join(parent);
                fs::create_dir(&path).map_err(|cause| Error::io("create", &path, cause))?;
            }
            if !is_ours(name) {
                moved.extend(self.move_aside(name, &next)?);
            }
            rename(&staged, &self.path.join(name))?;
        }
        if self.holds(record::FILE, record::to_text(&next).as_bytes()) {
            return Ok(());
        }
        rename(&staged_record, &self.path.join(record::FILE))
    }

    pub fn discard_stage(&self) -> Result<()> {
        match fs::remove_dir_all(&self.stage) {
            Err(cause) if !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Err(Error::io("remove", &self.stage, cause))
            }
            _ => Ok(()),
        }
    }

    fn record(&self) -> Record {
        record::read(&self.path.join(record::FILE)).unwrap_or_default()
    }

    fn add(&self, record: &mut Record, name: &str, bytes: &[u8], is_report: bool) -> Result<()> {
        let refuse =
            |why| Err(Error::new(format!("cannot write {name:?} in {}: {why}", self.path.display())));
        if !record::is_safe_name(name) {
            return refuse("it is not a plain relative name");
        }
        let is_inside = |inner: &str, outer: &str| parents(inner).any(|parent| parent == outer);
        if record.keys().any(|other| other == name || is_inside(other, name) || is_inside(name, other)) {
            return refuse("another of the design's files has that name");
        }
        record.insert(name.to_owned(), Entry { hash: record::hash(bytes), is_report });
        Ok(())
    }

    fn stage(&self, next: &Record, changed: &[(&str, &[u8])]) -> Result<()> {
        fs::create_dir_all(&self.stage).map_err(|cause| Error::io("write in", &self.path, cause))?;
        for (position, name) in next.keys().enumerate() {
            if let Some((_, bytes)) = changed.iter().find(|(changed, _)| changed == name) {
                self.write_staged(&position.to_string(), bytes)?;
            }
        }
        self.write_staged(record::FILE, record::to_text(next).as_bytes())
    }

    fn write_staged(&self, name: &str, bytes: &[u8]) -> Result<()> {
        fs::write(self.stage.join(name), bytes).map_err(|cause| Error::io("write in", &self.path, cause))
    }

    /// A file's bytes, unless a link leads to it, perhaps from outside the folder.
    fn read(&self, name: &str) -> Option<Vec<u8>> {
        let is_inside = parents(name).all(|parent| is_plain_folder(&self.path.join(parent)));
        is_inside.then(|| record::read_plain_file(&self.path.join(name)))?
    }

    fn holds(&self, name: &str, bytes: &[u8]) -> bool {
        self.read(name).is_some_and(|held| held == bytes)
    }

    /// Renames whatever is at `name` to a name that neither the user nor `next` has.
    fn move_aside(&self, name: &str, next: &Record) -> Result<Option<MovedAside>> {
        let from = self.path.join(name);
        if !exists(&from) {
            return Ok(None);
        }
        let (mut aside, mut count) = (format!("{name}.orig"), 1);
        while next.contains_key(&aside) || exists(&self.path.join(&aside)) {
            count += 1;
            aside = format!("{name}.{count}.orig");
        }
        let to = self.path.join(aside);
        rename(&from, &to)?;
        Ok(Some(MovedAside { from, to }))
    }
}

/// The folders that lead to a relative name, outermost first.
fn parents(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.match_indices('/').map(|(end, _)| &name[..end])
}

fn is_verilog(name: &str) -> bool {
    name.ends_with(".v")
}

/// Unlike `Path::exists`, this sees a dangling link.
fn exists(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

fn is_plain_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir())
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| Error::io("write", to, cause))
}
