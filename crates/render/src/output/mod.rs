//! The output formats: reports as Markdown, text and HTML, then CSV, JSON and a page's files.

#[cfg(feature = "extras")]
pub mod assets;
pub mod csv;
mod digits;
pub mod document;
#[cfg(feature = "extras")]
pub mod json;
mod measure;
pub mod report;
pub mod sheet;
pub mod stored;
