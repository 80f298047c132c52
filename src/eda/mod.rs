//! The outside tools: finding them, running them, and reading their reports.
