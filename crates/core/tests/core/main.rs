//! The core, through its public API.

mod analyses;
mod comparing;
mod keys;
mod numbers;
mod properties;
mod support;
