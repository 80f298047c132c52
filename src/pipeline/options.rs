use std::panic::Location;

use crate::target::Platform;

/// What a pipeline is asked to do.
#[derive(Clone, Copy)]
pub struct Options {
    /// Its `max_dsps` is what this pipeline may take.
    pub platform: Platform,
    /// The fewest cycles from one item to the next.
    pub interval: u32,
    /// The inputs come straight from registers, so they need none here.
    pub inputs_are_registered: bool,
    /// It is to be a block in other pipelines, so it has no valid bit. Its body must hold no state.
    pub is_operator: bool,
    pub origin: &'static Location<'static>,
}
