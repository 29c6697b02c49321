//! The core's results as Markdown, CSV, JSON, SVG and HTML.
//!
//! The builder and the browser call the same functions, so a page's first paint equals its live one.
//!
//! The folders are floors, lowest first: `markup`, `output`, `svg` and `element`. A file uses only its own floor
//! and those below.

pub mod element;
pub mod markup;
mod output;
pub mod svg;

pub use element::{About, Element, Kind};
pub use markup::escape;
#[cfg(feature = "extras")]
pub use output::assets::{self, Assets};
pub use output::document::Document;
#[cfg(feature = "extras")]
pub use output::json;
pub use output::sheet::Sheet;
pub use output::stored::Stored;
pub use output::{csv, report};
