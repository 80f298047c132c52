//! Clock constraints, in the formats that place-and-route tools read.

use askama::Template;

use super::sources::render;
use crate::manifest::{Clock, Manifest};

#[derive(Template)]
#[template(path = "constraints/clocks.lpf", escape = "none")]
struct Lpf<'a> {
    manifest: &'a Manifest,
}

#[derive(Template)]
#[template(path = "constraints/clocks.sdc", escape = "none")]
struct Sdc<'a> {
    manifest: &'a Manifest,
}

/// The names and texts of the files in `constraints/NAME/`.
pub fn constraints(manifest: &Manifest) -> Vec<(String, String)> {
    vec![
        (format!("{}.lpf", manifest.name), render(&Lpf { manifest })),
        (format!("{}.sdc", manifest.name), render(&Sdc { manifest })),
    ]
}

/// Rounds down to a picosecond, so that meeting the constraint meets the clock.
fn period_ns(clock: &Clock) -> String {
    format!("{:.3}", (1e6 / clock.mhz).floor() / 1e3)
}
