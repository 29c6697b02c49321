//! What the binary carries: the WASM modules that `build.rs` compiled, `web/` and `site-templates/`.

use include_dir::{Dir, DirEntry, include_dir};
use wattsheet_render::assets::{Assets, Module, Parts};
use wattsheet_site::Files;

use crate::io::paths;

macro_rules! built {
    ($include:ident, $($path:literal),+) => {
        $include!(concat!(env!("OUT_DIR"), "/", $($path),+))
    };
}

macro_rules! module {
    ($folder:literal) => {
        Module {
            gzip: built!(include_bytes, $folder, "/module_bg.wasm.gz"),
            glue: built!(include_str, $folder, "/module.js"),
        }
    };
}

/// Scripts and styles of the pages.
pub static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");
/// Layouts, the starter site, and the demo site with its data.
pub static SITE_TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/site-templates");

/// The files that make a page live.
pub fn assets() -> Assets {
    let parts = Parts {
        web_file: &|path| WEB.get_file(path)?.contents_utf8(),
        page_wasm: built!(include_bytes, "page/module_bg.wasm"),
        page: module!("page"),
        full_page: module!("full"),
        readers: module!("api"),
    };
    Assets::with_middle(&parts, module!("middle"))
}

/// The files of a folder of `site-templates/`, named from that folder.
pub fn folder(name: &str) -> Files {
    let mut files = Files::default();
    let mut pending = Vec::from_iter(SITE_TEMPLATES.get_dir(name));
    while let Some(next) = pending.pop() {
        for entry in next.entries() {
            match entry {
                DirEntry::Dir(inner) => pending.push(inner),
                DirEntry::File(file) => files.insert(paths::name_within(name, file.path()), file.contents()),
            }
        }
    }
    files
}
