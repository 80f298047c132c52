//! The one error type: a cause, where it is, and what to do about it.

use std::fmt;
use std::path::Path;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an error is. It decides `gen`'s exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A bad file, argument or circuit, or a missing tool.
    BadInput,
    /// The input was understood and a check on it failed: a mismatch, missed timing, a design too large.
    CheckFailed,
}

/// A position in a user's file, or the command-line argument that stands in for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file's path as the user gave it.
    pub file: String,
    /// The line, from 1, where one line is at fault.
    pub line: Option<usize>,
}

impl Place {
    /// A whole file.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { file: path.as_ref().display().to_string(), line: None }
    }

    /// One line of a file, counted from 1.
    pub fn line(path: impl AsRef<Path>, line: usize) -> Self {
        Self { line: Some(line), ..Self::file(path) }
    }
}

impl From<&std::panic::Location<'_>> for Place {
    fn from(location: &std::panic::Location<'_>) -> Self {
        Self::line(location.file(), location.line() as usize)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// What went wrong, where, and the cure.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Error {
    /// An error in the user's input. The message starts in lower case and has no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind: ErrorKind::BadInput,
            message,
            place: None,
            notes: Vec::new(),
            help: None,
        }))
    }

    /// A check that ran and failed.
    pub fn check_failed(message: impl Into<String>) -> Self {
        let mut error = Self::new(message);
        error.0.kind = ErrorKind::CheckFailed;
        error
    }

    /// A failed file operation, as in `Error::io("read", path, cause)`.
    pub fn io(action: &str, path: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        Self::new(format!("cannot {action} {}: {cause}", path.as_ref().display()))
    }

    /// Says where the error is, unless a more exact place is already known.
    #[must_use]
    pub fn at(mut self, place: impl Into<Place>) -> Self {
        self.0.place.get_or_insert_with(|| place.into());
        self
    }

    /// Moves it to the place in the user's own file that led to it.
    #[must_use]
    pub fn moved_to(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Adds a line of detail.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Names the cure.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is, if in a file.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        if let Some(place) = &self.0.place {
            write!(f, "\n  --> {place}")?;
        }
        for note in &self.0.notes {
            write!(f, "\n  {note}")?;
        }
        self.0.help.as_ref().map_or(Ok(()), |help| write!(f, "\n  help: {help}"))
    }
}

// `main` and `unwrap` print an error with `Debug`, and should show the same text.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
