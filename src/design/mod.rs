//! Design files, and the steps that build, simulate and synthesise a design.
