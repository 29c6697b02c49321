//! Recomputes wattsheet's tables and charts in the browser.

/// This crate's folder.
#[doc(hidden)]
pub const SOURCE_DIR: &str = env!("CARGO_MANIFEST_DIR");

/// This crate and every wattsheet crate under it, for the build script that compiles them to WASM.
#[doc(hidden)]
pub const SOURCES: &[(&str, &str)] =
    &[(env!("CARGO_PKG_NAME"), SOURCE_DIR), ("wattsheet-core", wattsheet_core::SOURCE_DIR)];

/// The release that the module belongs to.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").into()
}
