//! Self-checking testbenches and clock constraints.
