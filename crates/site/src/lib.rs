//! Configuration, Markdown and templates in; a set of files out. Nothing here touches a disk.
//!
//! [`Build`] makes a site, [`Embed`] a snippet for someone else's page, and [`Update`] refreshes the marked
//! figures of a post. All three read the author's files through a [`Project`].

mod advice;
mod build;
mod config;
mod content;
mod embed;
mod figure;
mod front_matter;
mod generated;
mod layout;
mod library;
mod links;
mod markdown;
mod marker;
mod paths;
mod project;
mod runtime;
mod slot;
mod source;
mod text;
mod theme;
mod toml_table;
mod update;

pub use build::{Build, Format, Site};
pub use config::{CONFIG_FILE, Config, read_power_set};
pub use embed::{Embed, Embedded, Host};
pub use marker::{Marker, markers};
pub use project::{Files, Project};
pub use source::Source;
pub use text::{fingerprint, utf8};
pub use update::{Update, Updated};

/// Hears how a build is going.
pub trait Listener {
    /// The build has moved on to `task`.
    fn step(&self, task: &str);

    /// Something may make a figure or a page wrong, but does not stop the build.
    fn warn(&self, message: &str);
}
