//! Arithmetic that is built from the language.

mod distributed;

pub use distributed::distributed_sum;
