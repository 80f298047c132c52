//! Reads what a running testbench prints.

/// How a run ended. A failed run has only its message.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Whether every check held.
    pub passed: bool,
    /// The beats in the inputs' vectors.
    pub beats_in: u64,
    /// The beats in the outputs' vectors.
    pub beats_out: u64,
    /// The cycles of all passes.
    pub cycles: u64,
    /// Cycles from the first input beat to the first output beat, where there were both.
    pub latency: Option<u32>,
    /// The first input's measured rate, over all lanes, where it had two beats or more.
    pub items_per_clock: Option<f64>,
    /// What follows `PASS: ` or `FAIL: `.
    pub message: String,
}

impl Outcome {
    /// Finds the verdict in a run's output. There is none if the build failed or the simulator died.
    pub fn parse(output: &str) -> Option<Self> {
        output.lines().rev().find_map(|line| match line.trim_end().split_once(": ")? {
            ("PASS", message) => Self::parse_pass(message),
            ("FAIL", message) => Some(Self { message: message.to_owned(), ..Self::default() }),
            _ => None,
        })
    }

    fn parse_pass(message: &str) -> Option<Self> {
        let parts = || message.split(", ");
        let before = |unit: &str| parts().find_map(|part| part.strip_suffix(unit));
        Some(Self {
            passed: true,
            beats_in: before(" beats in")?.parse().ok()?,
            beats_out: before(" beats out")?.parse().ok()?,
            cycles: before(" cycles")?.parse().ok()?,
            latency: parts().find_map(|part| part.strip_prefix("latency ")?.parse().ok()),
            items_per_clock: before(" items a clock").and_then(|rate| rate.parse().ok()),
            message: message.to_owned(),
        })
    }
}

/// How far a long run's full-rate pass has come, in beats over all streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The beats that have moved.
    pub done: u64,
    /// The beats in the vectors.
    pub total: u64,
}

impl Progress {
    /// Reads one line of output, if it is a progress line.
    pub fn parse(line: &str) -> Option<Self> {
        let (done, total) =
            line.trim_end().strip_prefix("progress: ")?.strip_suffix(" beats")?.split_once('/')?;
        Some(Self { done: done.parse().ok()?, total: total.parse().ok()? })
    }
}
