//! A figure for someone else's page.

use std::rc::Rc;

use wattsheet_core::{Dataset, Error, Result, View};
use wattsheet_render::assets::{EMBED_SCRIPT, FOLDER};
use wattsheet_render::{Assets, Kind, escape};

use crate::figure::Figure;
use crate::generated::general_method;
use crate::library::Runs;
use crate::paths;
use crate::project::Files;
use crate::runtime::add_assets;
use crate::theme::Templates;

/// What a host page gets to work with, and where.
#[non_exhaustive]
pub struct Host<'a> {
    /// The URL of the folder that the files are uploaded to. Empty is the page's own folder.
    pub url: String,
    /// Static figures are HTML, and not Markdown.
    pub wants_html: bool,
    assets: &'a Assets,
    /// `page.html`, `page.js` and `host.js`: an iframe's page and the two scripts that fit its height.
    frame: &'a Files,
    /// The method as HTML, for figures whose author names no page of their own.
    method: String,
}

/// Text for a page, and the files that it needs.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Embedded {
    /// What to paste.
    pub text: String,
    /// The files that this figure alone needs: a chart's picture, or an iframe's page.
    pub files: Files,
    /// The script and modules that every live figure needs.
    pub runtime: Files,
    /// What its author should know.
    pub warnings: Vec<String>,
}

impl<'a> Host<'a> {
    /// A host that takes Markdown, with the files beside its page. `theme` is a site's built-in one.
    pub fn new(assets: &'a Assets, frame: &'a Files, theme: &Files) -> Result<Self> {
        let method = general_method(&Templates::new(theme, &Files::default())?)?;
        Ok(Host { url: String::new(), wants_html: false, assets, frame, method })
    }

    /// The path of the method's page, which goes with the script.
    fn add_method(&self, out: &mut Embedded) -> String {
        let page = self.page(&self.method, "");
        let path = paths::hashed(&format!("{FOLDER}/method.html"), page.as_bytes());
        out.runtime.insert(&path, page.into_bytes());
        path
    }

    fn address(&self, path: &str) -> String {
        let separator = if self.url.is_empty() || self.url.ends_with('/') { "" } else { "/" };
        format!("{}{separator}{path}", self.url.replace(' ', "%20").replace('(', "%28").replace(')', "%29"))
    }

    fn script(&self, path: &str) -> String {
        format!(r#"<script src="{}" defer></script>"#, escape::html(&self.address(path)))
    }

    /// A figure that needs no script.
    pub(crate) fn plain(&self, figure: &Figure, out: &mut Embedded) -> Result<String> {
        if self.wants_html {
            return figure.located(figure.element().static_html());
        }
        figure.markdown(&mut |svg| {
            let path = paths::hashed(&format!("{FOLDER}/chart.svg"), svg.as_bytes());
            out.files.insert(&path, svg.into_bytes());
            self.address(&path)
        })
    }

    /// Custom elements, the last of which is the figure itself. A page needs the script only once.
    pub(crate) fn elements(
        &self,
        figures: &[Figure],
        with_script: bool,
        out: &mut Embedded,
    ) -> Result<String> {
        let mut lines = elements(figures, &self.address(&self.add_method(out)))?;
        if with_script {
            add_assets(&self.assets.embed_files, &mut out.runtime);
            lines.push(self.script(EMBED_SCRIPT));
        }
        Ok(if figures.iter().any(Figure::is_block) { block(&lines) } else { lines.concat() })
    }

    /// An iframe of a page that has `figures`, and the script that fits its height.
    pub(crate) fn iframe(&self, figures: &[Figure], out: &mut Embedded) -> Result<String> {
        add_assets(&self.assets.embed_files, &mut out.runtime);
        let content = elements(figures, paths::file_name(&self.add_method(out)))?.join("\n");
        let mut add = |name: &str, content: String| {
            let path = paths::hashed(&format!("{FOLDER}/{name}"), content.as_bytes());
            out.files.insert(&path, content.into_bytes());
            path
        };
        let (inner, outer) =
            (add("frame.js", self.frame_part("page.js")), add("fit.js", self.frame_part("host.js")));
        let scripts = [EMBED_SCRIPT, &inner]
            .map(|path| format!(r#"<script src="{}" defer></script>"#, paths::file_name(path)));
        let page = self.address(&add("frame.html", self.page(&content, &scripts.join("\n"))));
        let iframe = format!(
            r#"<iframe src="{}" title="{TITLE}" width="100%" height="{FIRST_HEIGHT}" frameborder="0" loading="lazy" allow="clipboard-write" data-wattsheet></iframe>"#,
            escape::html(&page)
        );
        Ok(block(&[iframe, self.script(&outer)]))
    }

    fn page(&self, content: &str, scripts: &str) -> String {
        let page = self.frame_part("page.html").replace("$title", TITLE);
        let (before, after) = page.split_once("$figures").unwrap_or((&page, ""));
        [before, content, &after.replace("$scripts", scripts)].concat()
    }

    fn frame_part(&self, name: &str) -> String {
        String::from_utf8_lossy(self.frame.get(name).unwrap_or_default()).into_owned()
    }
}

const TITLE: &str = "Energy per query";
/// In pixels, until the page reports its own, or for good on a host that drops scripts.
const FIRST_HEIGHT: usize = 640;

fn elements(figures: &[Figure], method_url: &str) -> Result<Vec<String>> {
    figures.iter().map(|figure| figure.located(figure.linked_to(method_url).embed_html())).collect()
}

/// Markdown leaves alone what opens with `<div>` and has no blank line.
fn block(lines: &[String]) -> String {
    format!("<div class=\"wattsheet-embed\">\n{}\n</div>", lines.join("\n"))
}

/// One figure to embed. The view's `mode` says how: `element` (the default), `iframe` or `static`.
#[non_exhaustive]
pub struct Embed {
    /// Who made the data.
    pub credit: String,
    /// Where the method is explained.
    pub method_url: String,
    /// Whether a live figure brings the assumptions panel. Tables and charts do by default.
    pub with_controls: bool,
    figure: Figure,
}

impl Embed {
    /// A figure of `kind` over the runs that `view` selects.
    pub fn new(kind: Kind, dataset: Dataset, view: View) -> Embed {
        let figure = Figure::new(kind, &Runs { dataset: Rc::new(dataset), ..Runs::default() }, view);
        Embed {
            credit: String::new(),
            method_url: String::new(),
            with_controls: figure.brings_controls(),
            figure,
        }
    }

    /// The snippet to paste into a post.
    pub fn snippet(&self, host: &Host<'_>) -> Result<Embedded> {
        let (figures, mut out) = self.start()?;
        let text = match self.figure.view.value("mode") {
            "static" => host.plain(&figures[figures.len() - 1], &mut out)?,
            "iframe" => host.iframe(&figures, &mut out)?,
            _ => host.elements(&figures, true, &mut out)?,
        };
        if text.is_empty() {
            return Err(Error::new("this kind has no static form").fix("leave out --mode"));
        }
        Ok(Embedded { text: text + "\n", ..out })
    }

    /// A live page that needs no other file.
    pub fn page(&self, host: &Host<'_>) -> Result<Embedded> {
        if !matches!(self.figure.view.value("mode"), "" | "element") {
            return Err(Error::new("a self-contained page has no other mode").fix("leave out --mode"));
        }
        let (figures, out) = self.start()?;
        let mut content = elements(&figures, "#method")?.join("\n");
        if self.method_url.is_empty() {
            content += &format!(
                "\n<details><summary>Method</summary><div id=\"method\">{}</div></details>",
                host.method
            );
        }
        Ok(Embedded { text: host.page(&content, &host.assets.inline_script), ..out })
    }

    fn start(&self) -> Result<(Vec<Figure>, Embedded)> {
        let mut figure = self.figure.clone();
        (figure.about.credit, figure.about.method_url) = (self.credit.clone(), self.method_url.clone());
        figure.credit_files();
        let warnings = figure.idle_assumptions().into_iter().chain(figure.doubt()).collect();
        let out = Embedded { warnings, ..Embedded::default() };
        let controls = self.with_controls.then(|| Figure::controls(&figure.view, &[&figure])).transpose()?;
        Ok((controls.into_iter().chain([figure]).collect(), out))
    }
}
