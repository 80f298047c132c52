//! Self-checking testbenches and clock constraints.
//!
//! Everything here is made from a [`Manifest`] and the beats of its streams, so it knows no core and no
//! netlist. `docs/testbenches.md` describes what the testbenches check.

mod constraints;
mod outcome;
mod plan;
mod sources;
mod vectors;

pub use constraints::constraints;
pub use outcome::{Outcome, Progress};
pub(crate) use plan::{lanes, source_path};
pub use vectors::{decode, encode, vector_file};

use crate::manifest::Manifest;
use crate::num::Items;
use crate::{Error, Result};
use plan::Plan;
use sources::{Cpp, Makefile, Verilog, render};

/// The names and texts of the files in `testbenches/NAME/`.
///
/// `vectors` has the beats of each of the manifest's streams, in order: the stimulus for an input, and what
/// is expected of an output.
pub fn files(manifest: &Manifest, vectors: &[Items]) -> Result<Vec<(String, String)>> {
    let (name, streams) = (&manifest.name, &manifest.streams);
    if vectors.len() != streams.len() {
        let (streams, vectors) = (streams.len(), vectors.len());
        return Err(Error::new(format!("{name} has {streams} streams, but there are vectors for {vectors}")));
    }
    let plan = &Plan::new(manifest)?;
    let mut files = vec![
        ("Makefile".to_owned(), render(&Makefile { plan })),
        (format!("{name}_tb.cpp"), render(&Cpp { plan })),
        ("bench.h".to_owned(), include_str!("../../templates/testbench/bench.h").to_owned()),
        ("streams.h".to_owned(), include_str!("../../templates/testbench/streams.h").to_owned()),
        (format!("{name}_tb.v"), render(&Verilog { plan })),
    ];
    for (stream, items) in streams.iter().zip(vectors) {
        files.push((vector_file(stream), encode(stream, items)?));
    }
    Ok(files)
}

#[cfg(test)]
mod tests;
