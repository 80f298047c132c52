//! The real `gen`, run as a user would run it, in folders whose names a shell would misread.
#![cfg(unix)]

mod build;
mod commands;
mod hints;
mod library;
mod messages;
mod project;
mod sim;
mod synth;
