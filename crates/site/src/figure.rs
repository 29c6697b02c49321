//! A table, chart or value with its runs, before it has a place on any page.

use std::rc::Rc;

use wattsheet_core::keys::KeyKind;
use wattsheet_core::number::counted;
use wattsheet_core::{Dataset, Error, Fact, Result, Table, View, notes};
use wattsheet_render::element::power_samples;
use wattsheet_render::{About, Element, Kind, escape};

use crate::advice::{Setting, respelled};
use crate::library::{Library, Request, Runs};
use crate::marker::Marker;
use crate::source::Source;
use crate::text::place;
use crate::{paths, slot};

const CREDITED_FILES: usize = 3;

#[derive(Clone)]
pub(crate) struct Figure {
    pub kind: Kind,
    pub dataset: Rc<Dataset>,
    pub view: View,
    pub about: About,
    /// The file and line of its marker.
    pub origin: Option<(String, usize)>,
    /// It may load its whole dataset, so that the figures of a page share one file of runs.
    pub shares_runs: bool,
}

impl Figure {
    pub fn new(kind: Kind, runs: &Runs, view: View) -> Figure {
        let mut about = About::default();
        (about.credit, about.files) = (runs.credit.clone(), runs.command_files.clone());
        Figure { kind, dataset: Rc::clone(&runs.dataset), view, about, origin: None, shares_runs: false }
    }

    /// The figure that a marker of `file` asks for, with its keys over `base`.
    pub fn of_marker(marker: &Marker, file: &str, base: &View, library: &mut Library<'_>) -> Result<Figure> {
        let mut read = || {
            let kind = Kind::parse(&marker.kind)?;
            let mut request = Request { folder: paths::folder(file).into(), ..Request::default() };
            let (mut view, mut reading, mut about) = (base.clone(), Source::default(), Vec::new());
            for (key, value) in &marker.keys {
                match key.as_str() {
                    "data" => request.patterns = patterns(value),
                    "credit" | "method" => about.push((key.as_str(), value)),
                    _ if reading.read_marker_key(key, value) => {
                        request.reading.push((key.clone(), value.clone()))
                    }
                    _ => view.set(key, value)?,
                }
            }
            reading.options.check()?;
            request.is_relative = shows_comparison(kind, &view);
            let has_own_runs = kind != Kind::Controls || !request.patterns.is_empty();
            let mut figure = Figure::new(
                kind,
                &if has_own_runs { library.load(&request)? } else { Runs::default() },
                view,
            );
            for (key, value) in about {
                *(if key == "credit" { &mut figure.about.credit } else { &mut figure.about.method_url }) =
                    value.clone();
            }
            Ok(Figure { origin: Some((file.into(), marker.line)), ..figure })
        };
        read().map_err(|error| at_marker(error, file, marker.line))
    }

    /// A panel for the accelerators of those `figures` that are in the group of `view`.
    pub fn controls(view: &View, figures: &[&Figure]) -> Result<Figure> {
        let mut samples = Vec::new();
        for figure in figures
            .iter()
            .filter(|figure| figure.view.get("group") == view.get("group") && figure.uses_power())
        {
            samples.extend(power_samples(
                &mut figure.located(figure.dataset.selected(&figure.view))?.into_iter(),
            ));
        }
        samples.retain(|run| !run.text(Fact::Hardware).is_empty());
        let runs = Runs {
            dataset: Rc::new(Dataset::of(power_samples(&mut samples.into_iter()))),
            ..Runs::default()
        };
        Ok(Figure::new(Kind::Controls, &runs, without_selection(view)?))
    }

    /// This figure; for a panel, one that offers the accelerators of the whole `page`.
    pub fn among(&self, page: &[&Figure]) -> Result<Figure> {
        if self.kind != Kind::Controls {
            return Ok(self.clone());
        }
        Ok(Figure { origin: self.origin.clone(), ..Figure::controls(&self.view, page)? })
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
        matches!(self.kind, Kind::Table | Kind::Chart | Kind::Estimate) && self.uses_power()
    }

    pub fn element(&self) -> Element<'_> {
        let mut element = Element::new(self.kind, &self.dataset, &self.view);
        element.about = self.about.clone();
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

    /// Names the figure's marker in an error.
    pub fn located<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| match &self.origin {
            Some((file, line)) => at_marker(error, file, *line),
            None => error,
        })
    }

    /// Plain Markdown. `save_chart` keeps an SVG file and gives its URL.
    pub fn markdown(&self, save_chart: &mut dyn FnMut(String) -> String) -> Result<String> {
        let element = self.element();
        let mut text = self.located(element.markdown())?;
        if self.kind == Kind::Chart {
            let svg = self.located(element.svg())?;
            let title = svg
                .split_once("<title>")
                .and_then(|(_, rest)| rest.split_once("</title>"))
                .map_or("", |(title, _)| title);
            // The picture of a comparison has all its figures written on it.
            let figures = if shows_comparison(self.kind, &self.view) { "" } else { &text };
            text = format!("![{}]({})\n\n{figures}", escape::markdown(title), save_chart(svg.clone()));
        }
        if self.is_block() && !text.is_empty() && !self.about.method_url.is_empty() {
            text += &format!("\n[Method](<{}>)\n", escape::html(&self.about.method_url));
        }
        Ok(text.trim_end().into())
    }

    /// Assumptions that have no effect on it, or look mistaken.
    pub fn idle_assumptions(&self) -> Vec<String> {
        if self.uses_power() {
            notes::on_assumptions(&self.view, &self.dataset.hardware())
        } else {
            Vec::new()
        }
    }

    /// A value has no caption to say that its runs fail a check, so its author is told.
    pub fn doubt(&self) -> Option<String> {
        let table = (!self.is_block()).then(|| Table::new(&self.dataset, &self.view).ok())??;
        let has_error = table.rows.iter().any(|row| row.rules().has_error());
        has_error.then(|| {
            format!("this value rests on doubtful runs. {}", notes::on_findings(&table.rows).join(" "))
        })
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

fn shows_comparison(kind: Kind, view: &View) -> bool {
    kind == Kind::Compare || (kind == Kind::Chart && view.value("chart") == "compare")
}

pub(crate) fn without_selection(view: &View) -> Result<View> {
    view.with(view.pairs_of(KeyKind::Selection).map(|(key, _)| (key, "")))
}

/// Splits at the commas that are not inside a pattern's `{a,b}`.
pub(crate) fn patterns(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    };
    list.split(is_separator).map(str::trim).filter(|pattern| !pattern.is_empty()).map(String::from).collect()
}

/// An error in a result file keeps that file's name, after the marker's place.
fn at_marker(mut error: Error, file: &str, line: usize) -> Error {
    let inner = [std::mem::take(&mut error.file), std::mem::take(&mut error.place), error.message];
    error.message = inner.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
    respelled(error, Setting::Marker).in_file(file).at(place(line))
}

/// A site's figures, numbered for their stand-ins.
#[derive(Default)]
pub(crate) struct Figures(Vec<Figure>);

impl Figures {
    /// Keeps `figure`, and gives its stand-in.
    pub fn add(&mut self, figure: Figure) -> String {
        self.0.push(figure);
        slot::token(self.0.len() - 1)
    }

    pub fn get(&self, index: usize) -> Result<&Figure> {
        self.0
            .get(index)
            .ok_or_else(|| Error::new("the text has the reserved character U+FDD0").fix("remove it"))
    }

    /// The figures that `markdown` shows.
    pub fn within(&self, markdown: &str) -> Result<Vec<&Figure>> {
        slot::indices(markdown).into_iter().map(|index| self.get(index)).collect()
    }
}
