//! One Rust function that is both a program and a pipeline.
//!
//! A function that is generic over [`Real`] runs on the host in `f32`, `f64` or [`Saturating`] fixed point.
//! [`Kernel::new`] runs it on [`Traced`] values, which record a graph of its operators, and makes hardware of that.
//!
//! ```
//! use gatewright::prelude::*;
//!
//! fn magnitude<T: Real>(x: T, y: T) -> T {
//!     (x * x + y * y).sqrt()
//! }
//!
//! assert_eq!(magnitude(3.0, 4.0), 5.0);
//!
//! let kernel = Kernel::new("magnitude", FloatFormat::F32, ["x", "y"], |[x, y]| magnitude(x, y));
//! assert_eq!(kernel.eval(&[3.0, 4.0])?, [5.0]);
//! let design = kernel.pipeline(Target::ECP5_85K, Mhz(200))?;
//! assert_eq!(design.circuit().estimate().area.multipliers, 8);
//! # Ok::<(), gatewright::Error>(())
//! ```

mod counts;
mod definition;
mod exact;
mod fixed_circuits;
mod format;
mod graph;
mod host;
mod interpret;
mod lower;
mod real;
mod saturating;
mod simplify;
mod stimulus;
mod tabled;
mod trace;
mod traced;
mod value;
mod wire;

pub use counts::{BlockOperators, Count, OperatorKind, Operators};
pub use definition::Kernel;
pub use format::Format;
pub use real::Real;
pub use saturating::Saturating;
pub use traced::{Outputs, Traced, TracedBool};
pub use wire::Wire;
