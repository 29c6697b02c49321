//! End-to-end tests of the binary.

mod help;
mod support;
