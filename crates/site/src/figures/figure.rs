//! A table, chart or value with its runs, before it has a place on any page.

use std::rc::Rc;

use wattsheet_core::number::counted;
use wattsheet_core::usage::UsageSums;
use wattsheet_core::{
    Dataset, Error, Fact, Medium, Mode, Place, Result, View, Warning, history, notes, value,
};
use wattsheet_render::element::power_samples;
use wattsheet_render::markup::{Html, markdown};
use wattsheet_render::{About, Element, Kind};

use crate::base::paths;
use crate::config::{Config, without_selection};
use crate::figures::keys;
use crate::figures::request::Runs;

const CREDITED_FILES: usize = 3;

#[derive(Clone)]
pub(crate) struct Figure {
    pub kind: Kind,
    pub dataset: Rc<Dataset>,
    pub view: View,
    pub about: About,
    /// The grouped sums of a usage report.
    pub usage: Option<Rc<UsageSums>>,
    pub origin: Origin,
    /// It may load its whole dataset, so that the figures of a page share one file of runs.
    pub shares_runs: bool,
    /// The keys that its author gave to it alone.
    pub own_keys: Vec<String>,
}

/// What asked for a figure, and so where its author can mend it.
#[derive(Clone)]
pub(crate) enum Origin {
    Marker {
        file: String,
        line: usize,
    },
    /// A configuration or a command line.
    Settings(Medium),
}

impl Origin {
    fn medium(&self) -> Medium {
        match self {
            Origin::Marker { .. } => Medium::Marker,
            Origin::Settings(medium) => *medium,
        }
    }

    /// `error`, with its advice in the words of this origin, and at its place.
    pub fn blame(&self, error: Error) -> Error {
        self.locate(error.worded_for(self.medium()))
    }

    /// `error` at the marker. One in a result file keeps that file's name, after the marker's place.
    pub fn locate(&self, mut error: Error) -> Error {
        let Origin::Marker { file, line } = self else { return error };
        let mut parts = vec![error.file.as_str(), error.place.as_str(), error.message.as_str()];
        parts.retain(|part| !part.is_empty());
        error.message = parts.join(": ");
        error.unplaced().in_file(file).at(Place::Line(*line))
    }
}

impl Figure {
    pub fn new(kind: Kind, runs: &Runs, view: View, origin: Origin) -> Figure {
        let mut about = About::default();
        about.credit = runs.credit.clone();
        about.files = runs.command_files.clone();
        Figure {
            kind,
            dataset: Rc::clone(&runs.dataset),
            view,
            about,
            usage: None,
            origin,
            shares_runs: false,
            own_keys: Vec::new(),
        }
    }

    /// Says which of its keys are its own, and not its site's.
    pub fn set_own_keys(&mut self, names: Vec<String>) -> Result<()> {
        keys::leave_inherited_to_reader(&mut self.view, &names)?;
        self.own_keys = names;
        Ok(())
    }

    /// A panel for the accelerators of those `figures` that are in the group of `view`.
    pub fn controls(view: &View, figures: &[&Figure], origin: Origin) -> Result<Figure> {
        let mut samples = Vec::new();
        for figure in figures {
            if figure.group() == view.element.group.as_deref() && figure.uses_power() {
                let selected = figure.blamed(figure.element().selected())?;
                samples.extend(power_samples(&mut selected.into_iter()));
            }
        }
        samples.retain(|run| !run.text(Fact::Hardware).is_empty());
        let dataset = Rc::new(Dataset::of(power_samples(&mut samples.into_iter())));
        Ok(Figure {
            dataset,
            ..Figure::new(Kind::Controls, &Runs::default(), without_selection(view)?, origin)
        })
    }

    /// This figure; for a panel, one that offers the accelerators of the whole `page`.
    pub fn among(&self, page: &[&Figure]) -> Result<Figure> {
        if self.kind != Kind::Controls {
            return Ok(self.clone());
        }
        Figure::controls(&self.view, page, self.origin.clone())
    }

    /// A panel for this figure alone.
    fn own_controls(&self) -> Result<Figure> {
        Figure::controls(&self.view, &[self], self.origin.clone())
    }

    /// This figure with that panel, in the order that a reader should meet them.
    pub fn with_own_controls(&self) -> Result<Vec<Figure>> {
        let mut figures = vec![self.clone()];
        figures.insert(usize::from(self.kind.precedes_controls()), self.own_controls()?);
        Ok(figures)
    }

    /// Figures of one group share the reader's assumptions.
    pub fn group(&self) -> Option<&str> {
        self.view.element.group.as_deref()
    }

    /// How its author asked for it to be embedded.
    pub fn mode(&self) -> Option<Mode> {
        self.view.element.mode
    }

    pub fn is_block(&self) -> bool {
        self.kind != Kind::Value
    }

    /// Whether a reader's assumptions could change it.
    pub fn uses_power(&self) -> bool {
        self.dataset.runs().iter().any(|run| !run.text(Fact::Hardware).is_empty())
    }

    /// Whether it has a panel of its own when it is embedded alone.
    pub fn brings_controls(&self) -> bool {
        matches!(self.kind, Kind::Table | Kind::Chart | Kind::Estimate | Kind::Usage) && self.uses_power()
    }

    pub fn element(&self) -> Element<'_> {
        let mut element = Element::new(self.kind, &self.dataset, &self.view);
        element.about = self.about.clone();
        element.usage = self.usage.as_deref();
        element
    }

    /// The element, with a link to `method_url` unless its author gave another.
    pub fn linked_to(&self, method_url: &str) -> Element<'_> {
        let mut element = self.element();
        if element.about.method_url.is_empty() {
            element.about.method_url = method_url.into();
        }
        element
    }

    /// The size of its HTML on a site.
    pub fn bytes(&self) -> Result<usize> {
        Ok(self.element().site_html("")?.len())
    }

    /// Lays an error at the figure's origin.
    pub fn blamed<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.origin.blame(error))
    }

    /// Plain Markdown. `save_chart` keeps an SVG file and gives its URL.
    pub fn markdown(&self, save_chart: &mut dyn FnMut(String) -> String) -> Result<String> {
        let element = self.element();
        let mut text = self.blamed(element.markdown())?;
        if element.has_svg() {
            let (title, svg) = self.blamed(element.titled_svg())?;
            let picture = markdown!("![{title}]", title);
            // The picture of a comparison has all its figures written on it.
            let figures = if self.kind.compares(&self.view) { "" } else { &text };
            text = format!("{picture}({})\n\n{figures}", save_chart(svg.into_string()));
        }
        if self.is_block() && !text.is_empty() && !self.about.method_url.is_empty() {
            // Between angle brackets, Markdown reads a URL as HTML reads text.
            text += &format!("\n[Method](<{}>)\n", Html::text(&self.about.method_url));
        }
        Ok(text.trim_end().into())
    }

    /// Warnings on the assumptions that it has from `config`. Many figures may give the same ones.
    pub fn inherited_warnings(&self, config: &Config) -> Vec<String> {
        let of_config = self.assumption_warnings(&config.view);
        let mut warnings = self.assumption_warnings(&self.view);
        warnings.retain(|warning| of_config.contains(warning));
        warnings.iter().map(|warning| warning.worded(config.medium)).collect()
    }

    /// Warnings on what is particular to it: assumptions other than those of `base`, and its runs.
    pub fn own_warnings(&self, base: &View) -> Vec<String> {
        let of_base = self.assumption_warnings(base);
        let mut warnings = self.assumption_warnings(&self.view);
        warnings.retain(|warning| !of_base.contains(warning));
        warnings.extend(keys::ignored(self.kind, &self.view, &self.own_keys));
        if self.kind == Kind::Value {
            warnings.extend(value::warnings(&self.dataset, &self.view));
        }
        if self.kind.takes_best_runs(&self.view) {
            warnings.extend(history::outdated(&self.dataset, &self.view).map(|outdated| outdated.warning()));
        }
        warnings.iter().map(|warning| warning.worded(self.origin.medium())).collect()
    }

    /// Assumptions of `view` that have no effect on its runs, or look mistaken.
    fn assumption_warnings(&self, view: &View) -> Vec<Warning> {
        if !self.uses_power() {
            return Vec::new();
        }
        notes::assumption_warnings(view, &self.dataset.hardware())
    }

    /// Credits the files themselves, if nobody else is.
    pub fn credit_files(&mut self) {
        let mut names: Vec<&str> =
            self.dataset.runs().iter().map(|run| paths::file_name(&run.source().file)).collect();
        names.dedup();
        if self.about.credit.is_empty() {
            self.about.credit = if names.len() > CREDITED_FILES {
                counted(names.len(), "result file")
            } else {
                names.join(", ")
            };
        }
    }
}
