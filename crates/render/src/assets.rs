//! The files that bring elements to life, assembled from `web/` and the compiled modules.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use crate::json::Json;

/// The folder that holds the files.
pub const FOLDER: &str = "wattsheet";
/// The one URL that embeds load. It never changes.
pub const EMBED_SCRIPT: &str = "wattsheet/embed.js";

/// The script's sources, each after those that it imports.
const SCRIPTS: [&str; 7] =
    ["load.js", "address.js", "takeaway.js", "tips.js", "own-results.js", "page.js", "elements.js"];
const STYLES: [&str; 4] = ["base.css", "controls.css", "table.css", "chart.css"];

/// What the binary carries.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    /// The text of a file of `web/`, by its path there.
    pub web_file: &'a dyn Fn(&str) -> Option<&'a str>,
    /// The page module.
    pub page_module: &'a [u8],
    /// The page module, gzipped.
    pub page_module_gzip: &'a [u8],
    /// Its wasm-bindgen glue for a classic script.
    pub page_glue: &'a str,
    /// The module with the readers, gzipped.
    pub api_module_gzip: &'a [u8],
    /// Its glue for a classic script.
    pub api_glue: &'a str,
}

/// A file to write beside the pages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asset {
    /// Its path from the root of the site.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// The runtime files. All but [`EMBED_SCRIPT`] have content-hashed names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assets {
    /// The classic script that a site's pages load, with `defer`.
    pub site_script: Asset,
    /// The stylesheet that a site's pages link; embeds carry theirs in the script.
    pub stylesheet: Asset,
    /// What an embed needs: [`EMBED_SCRIPT`] and the modules.
    pub embed_files: Vec<Asset>,
    /// A script element that holds the module too, for a page that must be one file. It goes after the elements.
    pub inline_script: String,
}

impl Assets {
    /// Assembles the files.
    pub fn new(parts: &Parts) -> Assets {
        let read = |folder: &str, names: &[&str]| {
            names
                .iter()
                .map(|name| (parts.web_file)(&format!("{folder}/{name}")).unwrap_or_default())
                .map(compact)
                .collect::<String>()
        };
        let (styles, code) = (read("styles", &STYLES), read("scripts", &SCRIPTS));
        let packed_module = BASE64.encode(parts.page_module_gzip);
        let module = hashed("page", "wasm", parts.page_module.into());
        let module_script =
            hashed("page-module", "js", payload_script(&format!("\"{packed_module}\"")).into());
        let readers = format!(
            "{{glue: {}, module: \"{}\"}}",
            glue(parts.api_glue),
            BASE64.encode(parts.api_module_gzip)
        );
        let readers = hashed("readers", "js", payload_script(&readers).into());
        let script = |inline_module: &str| {
            let name = |asset: &Asset| asset.path[FOLDER.len() + 1..].to_string();
            let runtime = Json::Object(vec![
                ("module", name(&module).into()),
                ("moduleScript", name(&module_script).into()),
                ("readersScript", name(&readers).into()),
                ("inlineModule", inline_module.into()),
                ("styles", styles.replace('\n', " ").into()),
            ]);
            format!(
                "(() => {{\n\"use strict\";\nconst runtime = {runtime};\nconst glue = {};\n{code}}})();\n",
                glue(parts.page_glue)
            )
        };
        let inline_script = format!(
            "<script>{}</script>",
            script(&packed_module).replace("</", "<\\/").replace("<!--", "<\\!--")
        );
        let script = script("").into_bytes();
        Assets {
            site_script: hashed("page", "js", script.clone()),
            stylesheet: hashed("elements", "css", styles.into()),
            embed_files: vec![
                Asset { path: EMBED_SCRIPT.into(), bytes: script },
                module,
                module_script,
                readers,
            ],
            inline_script,
        }
    }

    /// Every file that a site needs, the embed script too.
    pub fn site_files(&self) -> impl Iterator<Item = &Asset> {
        self.embed_files.iter().chain([&self.site_script, &self.stylesheet])
    }
}

/// The file that carries a pack to a site's pages. It is a script, as `fetch` fails from `file://`.
pub fn data_script(pack: &[u8]) -> Asset {
    hashed("runs", "js", payload_script(&format!("\"{}\"", BASE64.encode(pack))).into())
}

/// Hands a value to whoever added the script element, without a global.
fn payload_script(value: &str) -> String {
    format!(
        "document.currentScript.dispatchEvent(new CustomEvent(\"wattsheet-payload\", {{detail: {value}}}));\n"
    )
}

/// wasm-bindgen's glue as a function that gives its exports, so that its variable stays private.
fn glue(source: &str) -> String {
    format!("() => {{\n{}return wasm_bindgen;\n}}", compact(source))
}

/// Drops indentation, whole-line comments, and the imports and exports that joining the files replaces.
fn compact(source: &str) -> String {
    let (mut out, mut in_comment) = (String::new(), false);
    for line in source.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len()) {
            in_comment = !line.ends_with("*/");
        } else if !line.is_empty() && !line.starts_with("//") && !line.starts_with("import ") {
            put!(out, "{}\n", line.strip_prefix("export ").unwrap_or(line));
        }
    }
    out
}

fn hashed(stem: &str, extension: &str, bytes: Vec<u8>) -> Asset {
    Asset { path: format!("{FOLDER}/{stem}-{}.{extension}", wattsheet_core::Id::of(&bytes)), bytes }
}
