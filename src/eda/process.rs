//! Running a program and collecting what it prints.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use crate::error::{Error, Result};

/// How many lines of a program's output an error quotes.
const QUOTED_LINES: usize = 8;

/// How a program ended, and what it printed.
#[derive(Clone, Debug)]
pub struct Output {
    /// Its exit status.
    pub status: ExitStatus,
    /// Its standard output and standard error, in the order written.
    pub text: String,
}

impl Output {
    /// Whether it exited with status 0.
    pub fn success(&self) -> bool {
        self.status.success()
    }

    /// The few lines that best say why it failed: its first errors, or else its last words.
    pub fn telling_lines(&self) -> Vec<&str> {
        telling_lines(&self.text)
    }

    /// Adds the telling lines to `error`, and the signal if one ended the program.
    pub fn explain(&self, error: Error) -> Error {
        let error = self.telling_lines().into_iter().fold(error, Error::note);
        match self.status.code() {
            Some(_) => error,
            None => error.note(format!("it was ended by {}; it may have run out of memory", self.status)),
        }
    }
}

fn telling_lines(text: &str) -> Vec<&str> {
    const MARKS: [&str; 7] = ["ERROR", "Error:", "%Error", "%Warning", "error:", "Assert", "what():"];
    let lines: Vec<&str> = text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let marked = lines.iter().filter(|line| MARKS.iter().any(|mark| line.contains(mark)));
    let errors: Vec<&str> = marked.copied().take(QUOTED_LINES).collect();
    if errors.is_empty() { lines[lines.len().saturating_sub(QUOTED_LINES)..].to_vec() } else { errors }
}

/// Runs `command` to its end, passing each line to `on_line` as it comes.
pub(super) fn run(command: &mut Command, on_line: &mut dyn FnMut(&str)) -> Result<Output> {
    capture(command, on_line).map_err(|cause| Error::io("run", command.get_program(), cause))
}

/// Like [`run`], and writes the lines to `log` as they come, so that a long run can be watched.
pub(super) fn run_logged(command: &mut Command, log: &Path, on_line: &dyn Fn(&str)) -> Result<Output> {
    let mut file = File::create(log).map_err(|cause| Error::io("write", log, cause))?;
    let mut written = Ok(());
    let output = run(command, &mut |line| {
        if written.is_ok() {
            written = file.write_all(format!("{line}\n").as_bytes());
        }
        on_line(line);
    })?;
    written.map_err(|cause| Error::io("write", log, cause))?;
    Ok(output)
}

fn capture(command: &mut Command, on_line: &mut dyn FnMut(&str)) -> io::Result<Output> {
    let (reader, writer) = io::pipe()?;
    let mut child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The command holds the pipe's writing ends, and reading ends only once they are closed.
    command.stdout(Stdio::null()).stderr(Stdio::null());

    let mut text = String::new();
    let read = BufReader::new(reader).split(b'\n').try_for_each(|bytes| {
        let bytes = bytes?;
        let line = String::from_utf8_lossy(&bytes);
        on_line(&line);
        text.extend([&line, "\n"]);
        Ok(())
    });
    let status = child.wait()?;
    read.map(|()| Output { status, text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_quoted_in_preference_to_the_tail() {
        assert_eq!(telling_lines("Info: a\nERROR: no clock\n\n1 warning\n"), ["ERROR: no clock"]);
        let counting: String = (1..=20).map(|line| format!("{line}\n")).collect();
        assert_eq!(telling_lines(&counting), ["13", "14", "15", "16", "17", "18", "19", "20"]);
    }
}
