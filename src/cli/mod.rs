//! The `gen` command line. It parses arguments and prints; [`design`](crate::design) does the work.

mod build;
mod doctor;
mod figures;
mod hints;
mod list;
mod new;
mod overview;
mod progress;
mod selection;
mod sim;
mod synth;
mod synth_text;
mod table;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use terminal::{Status, Terminal};

/// Turns design files into pipelined, verified, readable Verilog.
///
/// With no command, it builds every bundled design into the current folder.
#[derive(Parser)]
#[command(name = "gen", version)]
#[command(after_help = "Exit status: 0 success; 1 a check failed; 2 bad input or a missing tool.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// List the bundled designs and the cores
    List,
    /// Print a commented design file for a core
    New(new::Arguments),
    /// Write a design's Verilog, testbench and constraints
    Build(build::Arguments),
    /// Run a design's hardware against its model
    Sim(sim::Arguments),
    /// Synthesise, place and route a design, and report its size and speed
    Synth(synth::Arguments),
    /// Show which outside tools were found, and how to get the rest
    Doctor,
}

/// Runs `gen` on this process's arguments.
pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => {
            // It quotes the user's arguments.
            terminal::to_stderr(error.to_string().trim_end());
            return Status::BadInput.into();
        }
        Err(help) => help.exit(),
    };
    let terminal = &Terminal::default();
    let result = match arguments.command {
        None => overview::run(terminal),
        Some(Command::List) => list::run(terminal),
        Some(Command::New(arguments)) => new::run(&arguments, terminal),
        Some(Command::Build(arguments)) => build::run(&arguments, terminal),
        Some(Command::Sim(arguments)) => sim::run(&arguments, terminal),
        Some(Command::Synth(arguments)) => synth::run(&arguments, terminal),
        Some(Command::Doctor) => doctor::run(terminal),
    };
    if let Err(error) = result {
        terminal.fail(&error);
    }
    terminal.status().into()
}
