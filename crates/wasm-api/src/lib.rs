//! wattsheet's readers and arithmetic for JavaScript: the npm package, and a reader's own files on a page.

#[cfg(target_arch = "wasm32")]
mod exports;
#[cfg(target_arch = "wasm32")]
mod values;

/// This crate and every wattsheet crate under it, for the build script that compiles them to WASM.
#[doc(hidden)]
pub const SOURCES: &[(&str, &str)] = &[
    (env!("CARGO_PKG_NAME"), env!("CARGO_MANIFEST_DIR")),
    ("wattsheet-core", wattsheet_core::SOURCE_DIR),
    ("wattsheet-import", wattsheet_import::SOURCE_DIR),
    ("wattsheet-render", wattsheet_render::SOURCE_DIR),
];
