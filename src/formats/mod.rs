//! Users' files: coefficients and samples.
