//! What authors write hardware with.
//!
//! A [`Module`] owns a circuit, and a [`Signal`] is a `Copy` handle to a value in it. Code outside a pipeline
//! is cycle-exact, and is emitted as written. The body of a [`Stream::pipeline`] is written as though it took
//! one cycle, and the compiler places its registers.
//!
//! A mistake does not panic. [`Module::finish`] returns the first one, with the line that made it.

mod arithmetic;
mod bundle;
mod circuit;
mod conditions;
mod fixed_point;
mod flow_control;
mod instance;
mod logic;
mod memory;
mod module;
mod narrowing;
mod operators;
mod ports;
mod queue;
mod recirculate;
mod region;
mod scope;
mod shared_operator;
mod signal;
mod state_machine;
mod stream;
mod var;

pub use bundle::{Bundle, Layout};
pub use circuit::Circuit;
pub use conditions::When;
pub use fixed_point::{Fixed, IntoFixed};
pub use instance::Instance;
pub use memory::{Ram, Rom};
pub use module::{Domain, Module};
pub use ports::Handshake;
pub use recirculate::Pass;
pub use region::{Piped, Pipeline};
pub use shared_operator::SharedOperator;
pub use signal::{IntoSignal, Signal};
pub use state_machine::StateMachine;
pub use stream::{Step, Stream};
pub use var::Var;
