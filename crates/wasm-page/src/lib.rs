//! Recomputes wattsheet's tables and charts in the browser. The scripts in `web/` are its only caller.

#[cfg(target_arch = "wasm32")]
mod live;

/// This crate and every wattsheet crate under it, for the build script that compiles them to WASM.
#[doc(hidden)]
pub const SOURCES: &[(&str, &str)] = &[
    (env!("CARGO_PKG_NAME"), env!("CARGO_MANIFEST_DIR")),
    ("wattsheet-core", wattsheet_core::SOURCE_DIR),
    ("wattsheet-render", wattsheet_render::SOURCE_DIR),
];
