//! Runs, assumptions and the energy that follows from them.

pub mod check;
mod data;
mod dataset;
mod derive;
mod draft;
mod error;
mod fact;
pub mod hardware;
mod identity;
pub mod number;
pub mod order;
pub mod power_log;
mod run;
mod source;
pub mod usage;
mod workload;

pub use dataset::Dataset;
pub use derive::Lengths;
pub use draft::Draft;
pub use error::{Error, Result, suggest};
pub use fact::{Fact, FactKind, Text};
pub use identity::Id;
pub use run::Run;
pub use source::{Origin, Score, Skipped, Source};

/// This crate's folder, for the build script that compiles it to WASM.
#[doc(hidden)]
pub const SOURCE_DIR: &str = env!("CARGO_MANIFEST_DIR");
