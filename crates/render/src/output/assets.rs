//! The files that bring elements to life, assembled from `web/` and the compiled modules.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use crate::markup::{Html, html};
use crate::output::json::Json;

/// The folder that holds the files.
pub const FOLDER: &str = "wattsheet";
/// The one URL that embeds load. It never changes.
pub const EMBED_SCRIPT: &str = "wattsheet/embed.js";

/// The script's sources, each after those that it imports.
const SCRIPTS: [&str; 6] = ["load.js", "module.js", "address.js", "tips.js", "page.js", "elements.js"];
/// Scripts that are of no use to a smaller module, and so travel with the middle one and the full one.
const MIDDLE_SCRIPTS: [&str; 1] = ["rest.js"];
const FULL_SCRIPTS: [&str; 3] = ["takeaway.js", "own-results.js", "rest.js"];
const STYLES: [&str; 4] = ["base.css", "controls.css", "table.css", "chart.css"];
/// Styles that no embed needs.
const SITE_STYLES: [&str; 1] = ["site.css"];
/// Styles of what the small module does not draw. An embed gets them with a larger one, and a site in its stylesheet.
const FULL_STYLES: [&str; 3] = ["answer.css", "sheet.css", "own-results.css"];

/// How a JSDoc type starts within a line of code.
const INLINE_TYPE: &str = "/** @type ";

/// wasm-bindgen's glue ends in a loader for URLs, streams and much else, which every page would carry unused.
const GENERAL_LOADER_START: &str = "async function __wbg_load(";
/// More of the glue that no page uses: that loader's start, support for `using`, and a stand-in for `encodeInto`, which
/// every browser that can run a page has.
const UNUSED_GLUE: [&str; 3] = [
    "let script_src;
if (typeof document !== 'undefined' && document.currentScript !== null) {
script_src = new URL(document.currentScript.src, location.href).toString();
}
",
    "if (Symbol.dispose) Page.prototype[Symbol.dispose] = Page.prototype.free;\n",
    "if (!('encodeInto' in cachedTextEncoder)) {
cachedTextEncoder.encodeInto = function (arg, view) {
const buf = cachedTextEncoder.encode(arg);
view.set(buf);
return {
read: arg.length,
written: buf.length
};
};
}
",
];
/// What takes the loader's place. It uses names of the glue, whose version is pinned.
const LOADER_OF_BYTES: &str = "return Object.assign(async ({ module_or_path }) => {
const { instance, module } = await WebAssembly.instantiate(module_or_path, __wbg_get_imports());
__wbg_finalize_init(instance, module);
}, exports);
})({ __proto__: null });
";

/// Around a value, these make a script that hands it to whoever added the script's element, without a global.
const PAYLOAD_START: &str =
    "document.currentScript.dispatchEvent(new CustomEvent(\"wattsheet-payload\", {detail: ";
const PAYLOAD_END: &str = "}));\n";

/// What the binary carries.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    /// The text of a file of `web/`, by its path there.
    pub web_file: &'a dyn Fn(&str) -> Option<&'a str>,
    /// The page module, as a server sends it.
    pub page_wasm: &'a [u8],
    /// The page module.
    pub page: Module<'a>,
    /// The page module with all that a page loads only when it is needed.
    pub full_page: Module<'a>,
    /// The module with the readers.
    pub readers: Module<'a>,
}

/// The sizes of the page module. Each can do all that the one before it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PageModule {
    /// Tables, controls, plain values, and frontier and bar charts.
    #[default]
    Small,
    /// Estimates, history and light packs.
    Middle,
    /// Everything.
    Full,
}

/// A compiled module.
#[derive(Clone, Copy)]
pub struct Module<'a> {
    /// Its bytes, gzipped.
    pub gzip: &'a [u8],
    /// Its wasm-bindgen glue for a classic script.
    pub glue: &'a str,
}

impl Module<'_> {
    /// The module with its glue, as a JavaScript object. `more` has any other fields, each after a comma.
    fn literal(&self, more: &str) -> String {
        format!("{{glue: {}, module: \"{}\"{more}}}", glue(self.glue), BASE64.encode(self.gzip))
    }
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

impl Asset {
    fn file_name(&self) -> &str {
        &self.path[FOLDER.len() + 1..]
    }
}

/// The runtime files. All but [`EMBED_SCRIPT`] have content-hashed names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assets {
    /// The classic script that a site's pages load, with `defer`.
    pub site_script: Asset,
    /// The stylesheet that a site's pages link; embeds carry theirs in the script.
    pub stylesheet: Asset,
    small_module_path: String,
    middle_script_path: String,
    full_script_path: String,
    /// What an embed needs: [`EMBED_SCRIPT`] and the modules.
    pub embed_files: Vec<Asset>,
    /// A script element that holds the module too, for a page that must be one file. It goes after the elements.
    pub inline_script: String,
    /// The same with the readers too, for a page that takes a reader's own files.
    pub inline_script_with_readers: String,
}

impl Assets {
    /// Assembles the files, with the full module in the place of the middle one.
    pub fn new(parts: &Parts) -> Assets {
        Assets::assemble(parts, None)
    }

    /// Assembles the files, with the `middle` page module too.
    pub fn with_middle(parts: &Parts, middle: Module) -> Assets {
        Assets::assemble(parts, Some(middle))
    }

    fn assemble(parts: &Parts, middle: Option<Module>) -> Assets {
        let styles = joined(parts, "styles", &STYLES);
        let code = joined(parts, "scripts", &SCRIPTS);
        let page_glue = glue(parts.page.glue);
        let full_styles = joined(parts, "styles", &FULL_STYLES);
        let with_helpers = |module: Module, scripts: &[&str], exports: &str| {
            module.literal(&format!(
                ", styles: {}, helpers: () => {{\n{}return {{{exports}}};\n}}",
                Json::from(full_styles.replace('\n', " ")),
                joined(parts, "scripts", scripts)
            ))
        };
        let middle_page =
            middle.map(|middle| with_helpers(middle, &MIDDLE_SCRIPTS, "offerRest, withEveryRun"));
        let full_page =
            with_helpers(parts.full_page, &FULL_SCRIPTS, "deliver, readOwnResults, offerRest, withEveryRun");
        let readers = parts.readers.literal("");

        let module = hashed("page", "wasm", parts.page_wasm.into());
        let module_script = payload_script("page-module", &parts.page.literal(""));
        let full_script = payload_script("page-full", &full_page);
        let middle_script = middle_page.map(|middle_page| payload_script("page-middle", &middle_page));
        let middle_or_full = middle_script.as_ref().unwrap_or(&full_script);
        let readers_script = payload_script("readers", &readers);

        let page_scripts = [&module_script, middle_or_full, &full_script];

        // `web/scripts/runtime.d.ts` declares what goes before the code.
        let script = |styles: &str, inlined: &str| {
            let runtime = Json::Object(vec![
                ("module", module.file_name().into()),
                ("scripts", Json::list(&page_scripts, |script| script.file_name().into())),
                ("readersScript", readers_script.file_name().into()),
                ("styles", styles.replace('\n', " ").into()),
            ]);
            format!(
                "(() => {{\n\"use strict\";\nconst runtime = {runtime};\nconst inlined = {inlined};\n\
                 const glue = {page_glue};\n{code}}})();\n"
            )
        };
        let site_script = hashed("page", "js", script("", "null").into());
        let embed_script = Asset { path: EMBED_SCRIPT.into(), bytes: script(&styles, "null").into() };
        let inline_script = Html::script(&script(&styles, &full_page)).into_string();
        let with_readers = format!("{{...{full_page}, readers: {readers}}}");
        let inline_script_with_readers = Html::script(&script(&styles, &with_readers)).into_string();
        Assets {
            site_script,
            stylesheet: hashed(
                "elements",
                "css",
                (styles + &full_styles + &joined(parts, "styles", &SITE_STYLES)).into(),
            ),
            small_module_path: module.path.clone(),
            middle_script_path: middle_or_full.path.clone(),
            full_script_path: full_script.path.clone(),
            embed_files: [embed_script, module, module_script, full_script, readers_script]
                .into_iter()
                .chain(middle_script)
                .collect(),
            inline_script,
            inline_script_with_readers,
        }
    }

    /// The link with which a page that starts with `module` fetches it early. `root` leads to the top of the site.
    pub fn preload(&self, module: PageModule, root: &str) -> Html {
        let (kind, path) = match module {
            PageModule::Small => ("fetch", &self.small_module_path),
            PageModule::Middle => ("script", &self.middle_script_path),
            PageModule::Full => ("script", &self.full_script_path),
        };
        html!(r#"<link rel="preload" as="{kind}" href="{root}{path}">"#, kind, root, path)
    }

    /// Every file that a site needs, the embed script too.
    pub fn site_files(&self) -> impl Iterator<Item = &Asset> {
        self.embed_files.iter().chain([&self.site_script, &self.stylesheet])
    }
}

/// The file that carries a pack to a site's pages. It is a script, as `fetch` fails from `file://`.
pub fn data_script(pack: &[u8]) -> Asset {
    // A large site's runs are many megabytes, so they are encoded in place.
    let mut code = String::with_capacity(pack.len() / 3 * 4 + 2 * PAYLOAD_START.len());
    code.extend([PAYLOAD_START, "\""]);
    BASE64.encode_string(pack, &mut code);
    code.extend(["\"", PAYLOAD_END]);
    hashed("runs", "js", code.into())
}

fn payload_script(stem: &str, value: &str) -> Asset {
    hashed(stem, "js", [PAYLOAD_START, value, PAYLOAD_END].concat().into())
}

/// Some files of one folder of `web/`, as one text.
fn joined(parts: &Parts, folder: &str, names: &[&str]) -> String {
    let source = |name: &&str| (parts.web_file)(&format!("{folder}/{name}")).unwrap_or_default();
    names.iter().map(source).map(compact).collect()
}

/// wasm-bindgen's glue as a function that gives its exports, so that its variable stays private.
fn glue(source: &str) -> String {
    let mut code = compact(source);
    if let Some(start) = code.find(GENERAL_LOADER_START) {
        code.replace_range(start.., LOADER_OF_BYTES);
        for unused in UNUSED_GLUE {
            code = code.replacen(unused, "", 1);
        }
    }
    format!("() => {{\n{code}return wasm_bindgen;\n}}")
}

/// Drops indentation, whole-line comments, types, and the imports and exports that joining the files replaces.
fn compact(source: &str) -> String {
    let (mut out, mut in_comment) = (String::new(), false);
    for line in source.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len()) {
            in_comment = !line.ends_with("*/");
        } else if !line.is_empty() && !line.starts_with("//") && !line.starts_with("import ") {
            let mut rest = line.strip_prefix("export ").unwrap_or(line);
            while let Some((code, (_, after))) = rest
                .split_once(INLINE_TYPE)
                .and_then(|(code, comment)| Some((code, comment.split_once("*/ ")?)))
            {
                out += code;
                rest = after;
            }
            out += rest;
            out.push('\n');
        }
    }
    out
}

fn hashed(stem: &str, extension: &str, bytes: Vec<u8>) -> Asset {
    Asset { path: format!("{FOLDER}/{stem}-{}.{extension}", wattsheet_core::Id::of(&bytes)), bytes }
}
