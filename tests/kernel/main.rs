//! Kernels on the host and in hardware, and the parts of `hdl` that they are built on.

mod counts;
mod fixed_point;
mod functions;
mod fused;
mod loops;
mod random_graphs;
mod refusals;
mod rings;
mod shared_operators;
mod support;
