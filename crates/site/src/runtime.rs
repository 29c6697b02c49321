//! What makes a page live: its elements, their files of runs, and the script.

use std::collections::HashMap;
use std::rc::Rc;

use wattsheet_core::keys::KeyKind;
use wattsheet_core::{Dataset, Error, Result, View};
use wattsheet_render::assets::{Asset, data_script};
use wattsheet_render::{Assets, Kind};

use crate::figure::{Figure, without_selection};
use crate::paths;
use crate::project::Files;

pub(crate) fn add_assets<'a>(assets: impl IntoIterator<Item = &'a Asset>, files: &mut Files) {
    assets.into_iter().for_each(|asset| files.insert(&asset.path, asset.bytes.clone()));
}

/// The path of each set of runs that is already written, by its dataset and selection.
pub(crate) type Packs = HashMap<(*const Dataset, String), String>;

/// One page of a site, while its figures are drawn.
pub(crate) struct LivePage<'a> {
    pub assets: &'a Assets,
    pub files: &'a mut Files,
    pub packs: &'a mut Packs,
    /// Every figure on the page.
    pub figures: Vec<&'a Figure>,
    pub root: String,
    pub counts: HashMap<&'static str, usize>,
}

impl LivePage<'_> {
    /// The panel beside the text, unless the page places its own or has nothing for it to change.
    pub fn panel(&mut self, assumptions: &View) -> Result<String> {
        let live = || {
            self.figures
                .iter()
                .copied()
                .filter(|figure| is_live(figure) && figure.view.get("group").is_none())
        };
        if live().any(|figure| figure.kind == Kind::Controls) || !live().any(Figure::uses_power) {
            return Ok(String::new());
        }
        self.element(&Figure::controls(assumptions, &[])?)
    }

    pub fn element(&mut self, figure: &Figure) -> Result<String> {
        let figure = figure.among(&self.figures)?;
        let mut element = figure.linked_to(&format!("{}method.html", self.root));
        if figure.is_block() {
            let count = self.counts.entry(figure.kind.name()).or_default();
            *count += 1;
            element.about.anchor = format!("ws-{}-{count}", figure.kind.name());
        }
        figure.located(match figure.view.value("mode") {
            "static" => element.static_html(),
            "iframe" => Err(Error::new("a site's own page needs no iframe").fix("remove mode=iframe")),
            _ => self
                .runs_file(&figure)
                .and_then(|path| element.site_html(&format!("{}{}", self.root, paths::url(&path)))),
        })
    }

    fn runs_file(&mut self, figure: &Figure) -> Result<String> {
        let has_all_runs = !matches!(figure.kind, Kind::Controls | Kind::Import);
        let view = if figure.shares_runs { without_selection(&figure.view)? } else { figure.view.clone() };
        let key = (
            Rc::as_ptr(&figure.dataset),
            format!("{:?}", view.pairs_of(KeyKind::Selection).collect::<Vec<_>>()),
        );
        if let Some(path) = self.packs.get(&key).filter(|_| has_all_runs) {
            return Ok(path.clone());
        }
        let Asset { path, bytes, .. } = data_script(&Figure { view, ..figure.clone() }.element().pack()?);
        self.files.insert(&path, bytes);
        self.packs.extend(has_all_runs.then(|| (key, path.clone())));
        Ok(path)
    }

    /// The tags that the page's `<head>` needs.
    pub fn head(&self) -> String {
        let (root, Assets { stylesheet, site_script, .. }) = (&self.root, self.assets);
        let style = format!(r#"<link rel="stylesheet" href="{root}{}">"#, stylesheet.path);
        match (self.figures.is_empty(), self.figures.iter().copied().any(is_live)) {
            (true, _) => String::new(),
            (false, false) => style,
            (false, true) => format!("{style}\n<script src=\"{root}{}\" defer></script>", site_script.path),
        }
    }
}

fn is_live(figure: &Figure) -> bool {
    figure.view.value("mode") != "static"
}
