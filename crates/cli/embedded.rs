//! What the binary carries: the WASM modules that `build.rs` compiled, `web/` and `site-templates/`.

use include_dir::{Dir, include_dir};
use wattsheet_render::assets::{Assets, Parts};

macro_rules! built {
    ($include:ident, $path:literal) => {
        $include!(concat!(env!("OUT_DIR"), "/", $path))
    };
}

/// The module that recomputes a page.
pub const PAGE_WASM: &[u8] = built!(include_bytes, "page/module_bg.wasm");
/// The same, gzipped.
pub const PAGE_WASM_GZIP: &[u8] = built!(include_bytes, "page/module_bg.wasm.gz");
/// A classic script that declares `wasm_bindgen`, the loader of the page module.
pub const PAGE_GLUE: &str = built!(include_str, "page/module.js");
/// The module that reads result files, gzipped.
pub const API_WASM_GZIP: &[u8] = built!(include_bytes, "api/module_bg.wasm.gz");
/// A classic script that declares `wasm_bindgen`, the loader of that module.
pub const API_GLUE: &str = built!(include_str, "api/module.js");

/// Scripts and styles of the pages.
pub static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");
/// Layouts, the starter site, and the demo site with its data.
pub static SITE_TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/site-templates");

/// The files that make a page live.
pub fn assets() -> Assets {
    Assets::new(&Parts {
        web_file: &|path| WEB.get_file(path)?.contents_utf8(),
        page_module: PAGE_WASM,
        page_module_gzip: PAGE_WASM_GZIP,
        page_glue: PAGE_GLUE,
        api_module_gzip: API_WASM_GZIP,
        api_glue: API_GLUE,
    })
}
