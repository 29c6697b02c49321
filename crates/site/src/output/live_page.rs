//! What makes a page live: its elements, their files of runs, and the script.

use std::collections::HashMap;

use wattsheet_core::{Chart, Error, Mode, Result, View};
use wattsheet_render::assets::{Asset, PageModule};
use wattsheet_render::markup::{Html, append, html};
use wattsheet_render::{Assets, Element, Kind};

use crate::base::paths;
use crate::base::project::Files;
use crate::config::Config;
use crate::figures::figure::{Figure, Origin};
use crate::output::packs::{Packs, PagePacks, RunFiles};

pub(crate) fn add_assets<'a>(assets: impl IntoIterator<Item = &'a Asset>, files: &mut Files) {
    for asset in assets {
        files.insert(&asset.path, asset.bytes.clone());
    }
}

/// One page of a site, while its figures are drawn.
pub(crate) struct LivePage<'a> {
    config: &'a Config,
    assets: &'a Assets,
    files: &'a mut Files,
    packs: PagePacks,
    /// The files of runs that the figures drawn so far load at once.
    first_packs: Vec<String>,
    first_module: PageModule,
    /// Every figure on the page.
    figures: Vec<&'a Figure>,
    /// The way from the page to the top of the site.
    root: &'a str,
    /// How many figures of each kind are drawn, which numbers their anchors.
    counts: HashMap<&'static str, usize>,
}

impl<'a> LivePage<'a> {
    pub fn new(
        config: &'a Config,
        assets: &'a Assets,
        files: &'a mut Files,
        packs: &mut Packs<'_>,
        figures: Vec<&'a Figure>,
        root: &'a str,
    ) -> Result<Self> {
        let live: Vec<&Figure> = figures.iter().copied().filter(|figure| is_live(figure)).collect();
        Ok(LivePage {
            config,
            assets,
            packs: packs.for_page(&live, files)?,
            files,
            first_packs: Vec::new(),
            first_module: live.iter().map(|figure| figure.element().first_module()).max().unwrap_or_default(),
            figures,
            root,
            counts: HashMap::new(),
        })
    }

    /// The panel beside the text, unless the page places its own or has nothing for it to change.
    pub fn panel(&mut self) -> Result<Html> {
        let Some(view) = self.panel_view()? else { return Ok(Html::new()) };
        self.element(&Figure::controls(&view, &[], Origin::Settings(self.config.medium))?)
    }

    fn panel_view(&self) -> Result<Option<View>> {
        let mut followers = self.figures.clone();
        followers.retain(|figure| is_live(figure) && figure.group().is_none());
        let has_own = followers.iter().any(|figure| figure.kind == Kind::Controls);
        if has_own || !followers.iter().any(|figure| figure.uses_power()) {
            return Ok(None);
        }
        // A report that sets its own grid must not stand beside a panel that shows none.
        let (first, of_site) = (&followers[0].view, self.config.assumptions()?);
        let are_alike = followers.iter().all(|figure| figure.view.assumptions == first.assumptions);
        Ok(Some(if are_alike && first.assumptions != of_site.assumptions { first.clone() } else { of_site }))
    }

    /// Whether a panel of the page shows the very assumptions of `figure`, and goes on doing so as they change.
    fn states_assumptions_of(&self, figure: &Figure) -> Result<bool> {
        let is_its_panel = |other: &&&Figure| {
            other.kind == Kind::Controls && is_live(other) && other.group() == figure.group()
        };
        let panel = match self.figures.iter().find(is_its_panel) {
            Some(own) => Some(own.view.clone()),
            None => self.panel_view()?.filter(|_| figure.group().is_none()),
        };
        Ok(is_live(figure) && panel.is_some_and(|view| view.assumptions == figure.view.assumptions))
    }

    pub fn element(&mut self, figure: &Figure) -> Result<Html> {
        let figure = figure.among(&self.figures)?;
        let mut element = figure.linked_to(&format!("{}method.html", self.root));
        if figure.is_block() {
            // Links of release 0.1 number the front page's other charts, which had no drivers before them.
            let name =
                if figure.view.element.chart == Chart::Drivers { "drivers" } else { figure.kind.name() };
            let count = self.counts.entry(name).or_default();
            *count += 1;
            element.about.anchor = format!("ws-{name}-{count}");
            element.about.is_assumed_on_page = self.states_assumptions_of(&figure)?;
        }
        figure.blamed(match figure.mode() {
            Some(Mode::Static) => element.to_static_html(),
            Some(Mode::Iframe) => {
                Err(Error::new("a site's own page needs no iframe").fix("remove mode=iframe"))
            }
            _ => self.live_element(&figure, &element),
        })
    }

    fn live_element(&mut self, figure: &Figure, element: &Element<'_>) -> Result<Html> {
        let RunFiles { first, rest } = self.packs.of(figure, self.files)?;
        let url = |path: &str| format!("{}{}", self.root, paths::url(path));
        let first = url(&first);
        if rest.is_some() {
            self.first_module = self.first_module.max(PageModule::Middle);
        }
        let html = match rest {
            Some(rest) => element.to_light_site_html(&first, &url(&rest)),
            None => element.to_site_html(&first),
        };
        if !self.first_packs.contains(&first) {
            self.first_packs.push(first);
        }
        html
    }

    /// The tags that the page's `<head>` needs.
    pub fn head(&self) -> Html {
        if self.figures.is_empty() {
            return Html::new();
        }
        let (root, Assets { stylesheet, site_script, .. }) = (self.root, self.assets);
        let mut head = html!(r#"<link rel="stylesheet" href="{root}{path}">"#, root, path = stylesheet.path);
        if self.figures.iter().copied().any(is_live) {
            append!(head, "\n{script}", script = script_tag(&format!("{root}{}", site_script.path)));
            // The script takes a module's link as the sign to start with that.
            append!(head, "\n{module}", module = self.assets.preload(self.first_module, root));
        }
        // These would otherwise wait for the script.
        for url in &self.first_packs {
            append!(head, "\n<link rel=\"preload\" as=\"script\" href=\"{url}\">", url);
        }
        head
    }
}

pub(super) fn script_tag(url: &str) -> Html {
    html!(r#"<script src="{url}" defer></script>"#, url)
}

fn is_live(figure: &Figure) -> bool {
    figure.mode() != Some(Mode::Static)
}
