//! Users' files: coefficients and samples.
//!
//! A file that could be read in two ways is refused, with the line and the fix. `docs/files.md` lists the formats.

mod coefficients;
mod file;
mod number;
mod samples;
mod table;
mod wav;

pub use coefficients::{Coefficient, read_coefficients};
pub use number::{Decimal, Number};
pub use samples::{EncodedSamples, Samples, encode_samples, read_samples};
