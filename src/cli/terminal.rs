//! Standard output, standard error and the exit status.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::error::{Error, ErrorKind, Result};

/// The exit status, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success,
    CheckFailed,
    BadInput,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Prints results and failures, and remembers the worst failure.
#[derive(Default)]
pub struct Terminal {
    status: Cell<Status>,
    stdout_is_taken: Cell<bool>,
}

impl Terminal {
    /// Prints a result, and ends its last line. A reader that has gone, as `head` does, stops no work.
    pub fn print(&self, text: impl Display) -> Result<()> {
        if self.stdout_is_taken.get() {
            to_stderr(text);
            return Ok(());
        }
        match writeln!(io::stdout(), "{}", printable(text)) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::io("write to", "standard output", cause))
            }
            _ => Ok(()),
        }
    }

    /// Sends later results to standard error, because standard output carries a file.
    pub fn give_up_stdout(&self) {
        self.stdout_is_taken.set(true);
    }

    pub fn fail(&self, error: &Error) {
        to_stderr(format_args!("error: {error}"));
        let status = match error.kind() {
            ErrorKind::CheckFailed => Status::CheckFailed,
            ErrorKind::BadInput => Status::BadInput,
        };
        self.status.set(self.status().max(status));
    }

    /// Reports a failed check, so that the next design can have its turn. Bad input ends the command.
    pub fn carry_on(&self, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if error.kind() == ErrorKind::CheckFailed => {
                self.fail(&error);
                Ok(())
            }
            other => other,
        }
    }

    pub fn status(&self) -> Status {
        self.status.get()
    }
}

pub fn warn(text: impl Display) {
    to_stderr(format_args!("warning: {text}"));
}

pub fn to_stderr(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Spells out control characters, which a file or its name could use to drive the terminal.
pub fn printable(text: impl Display) -> String {
    let mut plain = String::new();
    for character in text.to_string().chars() {
        if character.is_control() && character != '\n' {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain
}
