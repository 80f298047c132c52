//! Users' files: design files, coefficients and samples.
//!
//! A file that could be read in two ways is refused, with the line and the fix. `docs/files.md` lists the formats.

mod coefficients;
mod design_file;
mod file;
mod number;
mod samples;
mod table;
mod wav;

pub use coefficients::{Coefficient, read_coefficients};
pub(crate) use design_file::nearest;
pub use design_file::{DesignFile, Keys};
pub use number::{Decimal, Number};
pub use samples::{EncodedSamples, Samples, encode_samples, read_samples};
