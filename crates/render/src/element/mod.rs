//! The custom elements: their tags, and all the HTML inside them.

mod about;
mod chart;
mod controls;
mod estimate;
mod export;
mod field;
mod import;
mod kind;
mod state;
mod table;
mod toolbar;

pub use about::About;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
pub use export::{Export, link_query};
pub use kind::Kind;
pub use state::{Entry, Import, Live, State};
use wattsheet_core::compare::{Comparison, Sides};
use wattsheet_core::keys::KeyKind;
use wattsheet_core::{Dataset, Fact, Result, Run, Table, View, pack};

use crate::{escape, report, svg};

/// A table shows this many rows, then offers more.
pub const PAGE_OF_ROWS: usize = 150;

/// Where an element stands, which decides how much of it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dress {
    /// Bare figures that read well without our stylesheet.
    Plain,
    /// Everything, with the controls disabled.
    Waiting,
    /// Everything, working.
    Live,
}

/// One element over a set of runs.
///
/// Controls offer the accelerators of their dataset, so give them every run that the page shows.
#[derive(Clone)]
#[non_exhaustive]
pub struct Element<'a> {
    /// Its kind.
    pub kind: Kind,
    /// The runs that its view selects from.
    pub dataset: &'a Dataset,
    /// Its assumptions and selection.
    pub view: &'a View,
    /// What it says about itself.
    pub about: About,
    /// What a reader has done to it, in a browser.
    pub live: Option<Live<'a>>,
}

impl<'a> Element<'a> {
    /// An element as its author wrote it.
    pub fn new(kind: Kind, dataset: &'a Dataset, view: &'a View) -> Element<'a> {
        Element { kind, dataset, view, about: About::default(), live: None }
    }

    /// The runs that it needs in a browser, packed.
    pub fn pack(&self) -> Result<Vec<u8>> {
        let runs = match self.kind {
            Kind::Controls => power_samples(&mut self.dataset.selected(self.view)?.into_iter()),
            Kind::Import => Vec::new(),
            _ => self.dataset.selected(self.view)?,
        };
        Ok(pack::write(runs.into_iter().filter(|run| !run.is_readers()), &self.view.assumptions.custom_sets))
    }

    /// The custom element for a site's page. `data_url` is that of [`assets::data_script`](crate::assets::data_script)
    /// of its [`pack`](Element::pack).
    pub fn site_html(&self, data_url: &str) -> Result<String> {
        Ok(self.tag(&format!(r#"data-src="{}""#, escape::html(data_url)), &self.content(Dress::Waiting)?))
    }

    /// The custom element for someone else's page, with its runs inside it. It holds no blank line.
    pub fn embed_html(&self) -> Result<String> {
        Ok(self.tag(&format!(r#"data-pack="{}""#, BASE64.encode(self.pack()?)), &self.content(Dress::Plain)?))
    }

    /// What a blogger pastes: [`embed_html`](Element::embed_html), controls for a table or chart, and the script.
    pub fn snippet(&self, script_url: &str) -> Result<String> {
        let script = format!(r#"<script src="{}" defer></script>"#, escape::html(script_url));
        if self.kind == Kind::Value {
            return Ok(format!("{}{script}\n", self.embed_html()?));
        }
        let mut elements = String::new();
        if matches!(self.kind, Kind::Table | Kind::Chart | Kind::Estimate) {
            elements = Element { kind: Kind::Controls, about: About::default(), ..self.clone() }
                .embed_html()?
                + "\n";
        }
        Ok(format!("<div class=\"wattsheet-embed\">\n{elements}{}\n{script}\n</div>\n", self.embed_html()?))
    }

    /// Plain HTML that needs no script, with the assumptions in a caption. Controls have none.
    pub fn static_html(&self) -> Result<String> {
        match self.kind {
            Kind::Controls | Kind::Import => Ok(String::new()),
            Kind::Table => Ok(table::plain(self, usize::MAX)?),
            _ => self.content(Dress::Plain),
        }
    }

    /// Markdown with the assumptions. A chart gives the figures behind it; see [`svg`](Element::svg) for its picture.
    pub fn markdown(&self) -> Result<String> {
        let body = match (self.kind, self.view.value("chart")) {
            (Kind::Controls | Kind::Import, _) => return Ok(String::new()),
            (Kind::Value, _) => return Ok(escape::markdown(&self.value(self.view)?).into()),
            (Kind::Estimate, _) => estimate::markdown(self)?,
            (Kind::Compare, _) | (Kind::Chart, "compare") => {
                report::comparison(&self.comparison()?, usize::MAX).markdown()
            }
            (Kind::Chart, "history") => {
                let history = wattsheet_core::history::history(self.dataset, self.view)?;
                let caption = Table::new(self.dataset, &*self.table_view()?)?.caption();
                format!("{}\n{}\n", report::history(&history).markdown(), escape::markdown(&caption))
            }
            _ => report::table(&Table::new(self.dataset, &*self.table_view()?)?).markdown(),
        };
        Ok(if self.about.credit.is_empty() {
            body
        } else {
            format!("{body}\n{}\n", escape::markdown(&self.credit()))
        })
    }

    /// A chart as an SVG file.
    pub fn svg(&self) -> Result<String> {
        svg::chart_without(
            self.dataset,
            self.view,
            Sides::Detect,
            &self.credit(),
            &self.state().hidden_series,
        )
    }

    /// The HTML inside the element in a browser. A view that selects nothing shows why, and keeps its controls.
    pub fn live_html(&self) -> String {
        self.content(Dress::Live).unwrap_or_else(|error| self.kind.problem_html(&error))
    }

    fn content(&self, dress: Dress) -> Result<String> {
        let body = match self.kind {
            Kind::Value => return self.value_html(dress),
            Kind::Table if dress == Dress::Plain => return table::plain(self, PAGE_OF_ROWS),
            Kind::Table => table::html_of(self, dress)?,
            Kind::Chart => chart::html_of(self, dress)?,
            Kind::Controls => controls::html_of(self, dress)?,
            Kind::Estimate => estimate::html_of(self, dress)?,
            Kind::Import => import::html_of(self, dress),
            Kind::Compare if !crate::EXTRAS => String::new(),
            Kind::Compare => {
                report::comparison(&self.comparison()?, PAGE_OF_ROWS).html() + &self.footer("", dress)
            }
        };
        Ok(format!(r#"<div class="ws ws-{}">{body}</div>"#, self.kind.name()))
    }

    fn tag(&self, data: &str, content: &str) -> String {
        let About { anchor, credit, method_url, csv_url, files } = &self.about;
        let is_bare = matches!(self.kind, Kind::Value | Kind::Controls | Kind::Import);
        let about = About::ATTRIBUTES
            .into_iter()
            .zip([anchor, credit, method_url, csv_url, files])
            .take(if is_bare { 1 } else { 5 });
        let assumes_only = matches!(self.kind, Kind::Controls | Kind::Import);
        let keys = self.view.pairs().filter(|(name, _)| match *name {
            "data" | "mode" => false,
            "group" => true,
            _ => !name.starts_with("stand-in.") && (!assumes_only || is_kind(name, KeyKind::Assumption)),
        });
        // The key `id` would collide with HTML's own.
        let keys = keys.map(|(name, value)| (if name == "id" { "data-id" } else { name }, value));
        let mut attributes = String::new();
        for (name, value) in about
            .map(|(name, value)| (name, value.as_str()))
            .chain(keys)
            .filter(|(_, value)| !value.is_empty())
        {
            put!(attributes, r#" {}="{}""#, escape::html(name), escape::html(value));
        }
        format!("<wattsheet-{0}{attributes} {data}>{content}</wattsheet-{0}>", self.kind.name())
    }

    /// The figure of a `value` element under a view.
    pub fn value(&self, view: &View) -> Result<String> {
        Table::new(self.dataset, view)?.value(view)
    }

    fn value_html(&self, dress: Dress) -> Result<String> {
        let value = self.value(self.view)?;
        if dress == Dress::Plain {
            // A value stands inside a Markdown sentence, where a host still reads emphasis and links.
            let entity = |c: char| {
                if "*_[]`\\~|".contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }
            };
            return Ok(escape::html(&value).to_string().chars().map(entity).collect());
        }
        let authors = self
            .changed_from()
            .and_then(|author| self.value(author).ok())
            .filter(|authors| *authors != value);
        let was = authors.map(|authors| {
            format!(r#" data-was="{0}" title="The author's figure is {0}""#, escape::html(&authors))
        });
        Ok(format!(r#"<span class="ws-value"{}>{}</span>"#, was.unwrap_or_default(), escape::html(&value)))
    }

    fn comparison(&self) -> Result<Comparison<'a>> {
        Comparison::new(self.dataset, Sides::Detect, self.view)
    }

    /// The view of the table that holds the element's figures; for a chart, its figures at the speed.
    pub(crate) fn table_view(&self) -> Result<std::borrow::Cow<'a, View>> {
        if self.kind != Kind::Chart {
            return Ok(std::borrow::Cow::Borrowed(self.view));
        }
        self.view.with([("at-speed", self.view.speed().to_string().as_str())]).map(std::borrow::Cow::Owned)
    }

    /// The author's view, if the reader's assumptions differ from it.
    fn changed_from(&self) -> Option<&'a View> {
        self.live.map(|live| live.author).filter(|author| author.assumptions != self.view.assumptions)
    }

    fn author(&self) -> &'a View {
        self.live.map_or(self.view, |live| live.author)
    }

    fn state(&self) -> &'a State {
        self.live.map_or(&state::UNTOUCHED, |live| live.state)
    }

    fn credit(&self) -> String {
        match self.about.credit.trim().trim_end_matches('.') {
            "" => String::new(),
            credit => format!("Data: {credit}."),
        }
    }

    /// The caption with the credit and the link to the method, then the ways to share.
    fn footer(&self, caption: &str, dress: Dress) -> String {
        let changed = if self.changed_from().is_some() {
            "<strong>Your assumptions, not the author's.</strong> "
        } else {
            ""
        };
        let method = field::link(&self.about.method_url, "Method");
        let text = format!("{changed}{} {} {method}", escape::html(caption), escape::html(&self.credit()));
        format!(r#"<p class="ws-caption">{}</p>{}"#, text.trim(), export::menu(self, dress))
    }
}

fn is_kind(name: &str, kind: KeyKind) -> bool {
    wattsheet_core::keys::find(name).is_some_and(|key| key.kind == kind)
}

/// One run for each accelerator, and one more where it has measured power: all that controls need.
pub fn power_samples<'a>(runs: &mut dyn Iterator<Item = &'a Run>) -> Vec<&'a Run> {
    let traits = |run: &'a Run| (run.text(Fact::Hardware), run.stated(Fact::GpuPower).is_some());
    let mut samples: Vec<&Run> = Vec::new();
    for run in runs {
        if !samples.iter().any(|sample| traits(sample) == traits(run)) {
            samples.push(run);
        }
    }
    samples
}
