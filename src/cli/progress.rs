//! Shows that a long step is alive: a spinner on a terminal, and otherwise an occasional line.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal::{printable, to_stderr, warn};
use crate::design::{Event, Observer};

/// The wait for a log's first line. Each later wait is twice as long, up to the longest.
const FIRST_WAIT: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Runs `step`, and shows its events under `name`.
pub fn watch<T>(name: &str, step: impl FnOnce(Observer) -> T) -> T {
    let style =
        ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}").expect("the template is valid");
    let bar = ProgressBar::new_spinner().with_style(style);
    let phase = Mutex::new(String::new());
    let observer = |event: Event| {
        let Ok(mut phase) = phase.lock() else { return };
        match event {
            Event::Phase(next) => {
                *phase = printable(format_args!("{name}: {next}"));
                bar.set_message(phase.clone());
            }
            Event::Progress { done, total } => {
                bar.set_message(format!("{phase}, {}%", 100 * done / total.max(1)))
            }
            Event::MovedAside(moved) => bar.suspend(|| warn(moved)),
        }
    };
    let result = thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        if bar.is_hidden() {
            scope.spawn(|| log_until(ended, &bar));
        } else {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        step(&observer)
    });
    bar.finish_and_clear();
    result
}

fn log_until(ended: Receiver<()>, bar: &ProgressBar) {
    let mut wait = FIRST_WAIT;
    while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        to_stderr(format_args!("[{:>3} s] {}", bar.elapsed().as_secs(), bar.message()));
        wait = LONGEST_WAIT.min(2 * wait);
    }
}
