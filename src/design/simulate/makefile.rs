//! Runs the emitted testbench, in Verilator or Icarus, through its own makefile.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::{SimOptions, gates};
use crate::design::step::{WORK_FOLDER, Workspace};
use crate::design::{Event, Observer};
use crate::eda;
use crate::error::{Error, Result};
use crate::manifest::{Direction, StreamPort};
use crate::num::Items;
use crate::testbench::{self, Outcome, Progress, vector_file};

/// Gives the verdict, and the outputs' beats if `options` has a file for them.
pub fn run(
    workspace: &Workspace,
    vectors: Vec<Items>,
    options: &SimOptions,
    observer: Observer,
) -> Result<(Outcome, Vec<Items>)> {
    let (manifest, bench) = (&workspace.manifest, workspace.output.testbench_dir());
    // The stored vectors stay as they are. Paths for the simulators are relative, so that they are short and
    // plain: Icarus refuses one that is not ASCII.
    let scratch = Scratch::create(bench)?;
    let [vectors_dir, record_dir, waves_file] = ["vectors", "record", "waves.vcd"].map(Scratch::relative);
    let mut variables = Vec::new();
    if options.input.is_some() {
        write_vectors(&bench.join(&vectors_dir), &manifest.streams, vectors)?;
        variables.push(("VECTORS", vectors_dir.as_str()));
    }
    variables.extend(options.output.as_ref().map(|_| ("RECORD", record_dir.as_str())));
    variables.extend(options.waves.as_ref().map(|_| ("WAVES", waves_file.as_str())));
    let sources = options.netlist.then(|| gates::sources(workspace, observer)).transpose()?;
    variables.extend(sources.as_deref().map(|sources| ("SOURCES", sources)));

    let outcome = make(bench, &manifest.name, &variables, options, observer)?;
    let waves = options.waves.as_ref().map_or(Ok(()), |path| copy(&bench.join(&waves_file), path));
    if !outcome.passed {
        return Err(options.failure(&manifest.name, &outcome.message));
    }
    waves?;
    let recorded =
        manifest.streams.iter().filter(|port| port.direction == Direction::Out && options.output.is_some());
    let outputs = recorded.map(|port| read_record(&bench.join(&record_dir), port)).collect::<Result<_>>()?;
    drop(scratch);
    Ok((outcome, outputs))
}

fn make(
    bench: &Path,
    name: &str,
    variables: &[(&str, &str)],
    options: &SimOptions,
    observer: Observer,
) -> Result<Outcome> {
    let engine = options.engine;
    let on_line = |line: &str| {
        if let Some(Progress { done, total }) = Progress::parse(line) {
            observer(Event::Progress { done, total });
        }
    };
    let could_not = |what, output: &eda::Output| {
        output.explain(Error::new(format!("{engine} could not {what} `{name}`")))
    };

    observer(Event::Phase(&format!("compiling with {engine}")));
    let compiled = eda::make(bench, &format!("{engine}-build"), variables, &on_line)?;
    if !compiled.success() {
        return Err(could_not("compile", &compiled));
    }
    observer(Event::Phase("simulating"));
    let ran = eda::make(bench, engine.name(), variables, &on_line)?;
    let outcome = Outcome::parse(&ran.text).filter(|outcome| outcome.passed == ran.success());
    outcome.ok_or_else(|| could_not("finish simulating", &ran))
}

/// One run's files, which can be large, and go when it ends.
struct Scratch(std::path::PathBuf);

impl Scratch {
    fn create(bench: &Path) -> Result<Self> {
        let folder = bench.join(Self::relative(""));
        // A run that was killed may have left its own.
        drop(Self(folder.clone()));
        fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, cause))?;
        Ok(Self(folder))
    }

    fn relative(name: &str) -> String {
        format!("{WORK_FOLDER}/.gatewright-run/{name}")
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn write_vectors(folder: &Path, streams: &[StreamPort], vectors: Vec<Items>) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    streams.iter().zip(vectors).try_for_each(|(port, items)| {
        let path = folder.join(vector_file(port));
        fs::write(&path, testbench::encode(port, &items)?).map_err(|cause| Error::io("write", path, cause))
    })
}

fn read_record(folder: &Path, port: &StreamPort) -> Result<Items> {
    let path = folder.join(vector_file(port));
    testbench::decode(port, &fs::read_to_string(&path).map_err(|cause| Error::io("read", path, cause))?)
}

/// Unlike a rename, this works across file systems, and through links and pipes.
fn copy(from: &Path, to: &Path) -> Result<()> {
    let mut source = File::open(from).map_err(|cause| Error::io("read", from, cause))?;
    let copied = File::create(to).and_then(|mut file| io::copy(&mut source, &mut file));
    copied.map(drop).map_err(|cause| Error::io("write", to, cause))
}
