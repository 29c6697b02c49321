//! The pages that follow from the runs. Each is a Markdown template, so one text serves both output formats.

mod findings;
mod history;
mod method;
mod overview;
mod reports;
mod sources;

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value, json};
use wattsheet_core::keys::KeyKind;
use wattsheet_core::number::{counted, plain};
use wattsheet_core::{Dataset, Result, Table, View, notes};
use wattsheet_render::{Kind, csv, json, report};

pub(crate) use self::method::general_method;
use crate::advice::{Setting, respelled};
use crate::build::{Build, Format};
use crate::content::Page;
use crate::figure::{Figure, Figures};
use crate::library::{Library, Request, Runs};
use crate::paths;
use crate::project::Files;
use crate::theme::Templates;

/// Keys that shape one table. The rest of a site's selection holds for all its generated figures.
const TABLE_KEYS: [&str; 6] = ["id", "sort", "limit", "columns", "frontier", "at-speed"];

/// The stem of the page and the downloads that hold every run.
const ALL_RUNS: &str = "runs";
const MOST_RUNS_IN_EVERY_FORMAT: usize = 20_000;

/// Bytes of HTML for a generated page's tables and charts, which keeps the page under 500 KB.
const ROOM_FOR_FIGURES: usize = 400_000;
/// The share of that for a table of runs, which shows its first rows only.
const ROOM_FOR_TABLE: usize = 130_000;

/// The author's pages have rank 0 unless they give a `weight`.
const NAVIGATION: [(&str, &str, f64); 6] = [
    ("index", "Overview", f64::MIN),
    ("results", "Results", -2000.0),
    ("history", "History", -1000.0),
    ("method", "Method", 1000.0),
    ("quality", "Data quality", 2000.0),
    ("sources", "Sources", 3000.0),
];

pub(crate) struct Generator<'a> {
    build: &'a Build<'a>,
    templates: &'a Templates,
    figures: &'a mut Figures,
    /// The author's pages by stem. One with a generated page's name goes inside that page.
    written: BTreeMap<String, Page>,
    pages: Vec<Page>,
    files: Files,
    view: View,
    speed: String,
    /// The runs of the report.
    all: Runs,
}

impl<'a> Generator<'a> {
    /// All the pages, the author's included, and the downloads that they link to.
    pub fn run(
        build: &'a Build<'a>,
        templates: &'a Templates,
        library: &mut Library<'_>,
        figures: &'a mut Figures,
        written: BTreeMap<String, Page>,
    ) -> Result<(Vec<Page>, Files)> {
        let config = build.config;
        let view = config.view.with(TABLE_KEYS.map(|key| (key, "")))?;
        let speed = plain(config.view.selection.at_speed.unwrap_or(config.usable_speed));
        let (pages, files, all) = Default::default();
        let mut generator = Generator { build, templates, figures, written, pages, files, view, speed, all };
        let advise = |error| if build.results_only { error } else { respelled(error, Setting::Config) };
        generator.generate(library).map_err(advise)?;
        let Generator { mut pages, files, written, .. } = generator;
        for mut page in written.into_values() {
            page.join_navigation();
            pages.push(page);
        }
        Ok((pages, files))
    }

    fn generate(&mut self, library: &mut Library<'_>) -> Result<()> {
        let mut downloads = Value::Null;
        if library.has_report() {
            self.all = library.load(&Request::default())?;
            let named = self.build.command_files.clone().unwrap_or(self.all.command_files.clone());
            // The download reads back without loss, whatever it took to read the author's files.
            self.all.command_files = if named.is_empty() { "runs.csv".into() } else { named };
            let all = &Rc::clone(&self.all.dataset);
            self.build.listener.step("working out the energy");
            notes::on_assumptions(&self.view, &all.hardware())
                .iter()
                .for_each(|note| self.build.listener.warn(note));
            downloads = self.downloads(ALL_RUNS, all, &self.whole_view()?)?;
            self.report_pages(all, &downloads)?;
        }
        if let Some(dataset) =
            library.has_report().then_some(&self.all.dataset).or(library.datasets.first()).cloned()
        {
            self.method(&dataset, library)?;
            self.quality(library)?;
            self.sources(library, downloads)?;
        }
        Ok(())
    }

    /// The site's selection without the keys that would leave runs out of a download.
    fn whole_view(&self) -> Result<View> {
        self.view.with(self.build.config.view.pairs_of(KeyKind::Selection).filter(|(key, _)| *key == "id"))
    }

    /// A stand-in for a figure of `dataset`. It is only worked out if a template shows it.
    fn figure(&mut self, kind: Kind, dataset: &Rc<Dataset>, keys: &[(&str, &str)]) -> Result<String> {
        let figure = self.draft(kind, dataset, keys)?;
        Ok(self.figures.add(figure))
    }

    fn draft(&self, kind: Kind, dataset: &Rc<Dataset>, keys: &[(&str, &str)]) -> Result<Figure> {
        let figure = Figure::new(kind, &self.all, self.view.with(keys.iter().copied())?);
        Ok(Figure { dataset: Rc::clone(dataset), shares_runs: true, ..figure })
    }

    /// A stand-in for a figure that a page can do without, if the page has `room` for it.
    fn fitted(&mut self, figure: Figure, room: &mut usize) -> Result<Option<String>> {
        let Some(left) = room.checked_sub(figure.bytes()?) else {
            let of = figure.view.get("model").map_or(String::new(), |model| format!(" of {model}"));
            let kind = figure.kind.name();
            self.build
                .listener
                .warn(&format!("a generated {kind}{of} is too large for its page, and is left out"));
            return Ok(None);
        };
        *room = left;
        Ok(Some(self.figures.add(figure)))
    }

    /// A stand-in for a table whose rows are all in the download at `stem`, in the same folder.
    fn table_with_csv(&mut self, mut table: Figure, stem: &str) -> String {
        table.about.csv_url = format!("{}.csv", paths::file_name(stem));
        self.figures.add(table)
    }

    /// Writes a view's runs beside the page at `stem`, and lists the files for a template in the same folder.
    fn downloads(&mut self, stem: &str, dataset: &Dataset, view: &View) -> Result<Value> {
        let table = Table::new(dataset, view)?;
        // The reports have the same runs, so a large site does without a second copy of its bulkiest formats.
        let is_bulky = stem == ALL_RUNS && table.rows.len() > MOST_RUNS_IN_EVERY_FORMAT;
        let mut formats = Vec::new();
        if self.build.format == Format::Html && !is_bulky {
            formats.push(("Markdown", "md", report::table(&table).markdown()));
        }
        formats.push(("CSV", "csv", csv::table(&table, view)));
        formats.extend(
            (!is_bulky).then(|| ("JSON", "json", json::table(&table, dataset.skipped()).to_string())),
        );
        let write = |(title, extension, content): (&str, &str, String)| {
            let path = format!("{stem}.{extension}");
            let url = paths::url(if stem.starts_with("reports/") { paths::file_name(&path) } else { &path });
            self.files.insert(path, content.into_bytes());
            json!({ "title": title, "url": url })
        };
        Ok(formats.into_iter().map(write).collect())
    }

    /// Numbered pages from one template, each linked to its neighbours.
    fn series(&mut self, name: &str, pages: Vec<Value>) -> Result<()> {
        let stem = |number: usize| if number == 1 { name.into() } else { format!("{name}-{number}") };
        let last = pages.len();
        for (number, mut variables) in (1..).zip(pages) {
            variables["number"] = json!(number);
            variables["previous"] = json!((number > 1).then(|| stem(number - 1) + ".md"));
            variables["next"] = json!((number < last).then(|| stem(number + 1) + ".md"));
            self.page(&stem(number), &format!("{name}.md"), variables)?;
        }
        Ok(())
    }

    fn page(&mut self, stem: &str, template: &str, mut variables: Value) -> Result<&mut Page> {
        let mut page =
            self.written.remove(stem).unwrap_or_else(|| Page { stem: stem.into(), ..Page::default() });
        let config = self.build.config;
        variables["site"] =
            json!({ "title": config.title, "description": config.description, "extra": config.extra });
        variables["html"] = json!(self.build.format == Format::Html);
        variables["speed"] = json!(self.speed);
        variables["content"] = json!(page.markdown);
        if !page.front.replaces {
            let own_title = page.front.title.take();
            page.markdown = self.templates.render(template, &variables)?;
            page.take_title();
            page.front.title = own_title.or(page.front.title);
        }
        let entry = NAVIGATION.iter().find(|(name, ..)| *name == stem && page.front.nav != Some(false));
        page.nav = entry.map(|(_, title, rank)| (title.to_string(), *rank));
        let index = self.pages.len();
        self.pages.push(page);
        Ok(&mut self.pages[index])
    }
}

fn run_count(dataset: &Dataset) -> String {
    counted(dataset.runs().len(), "run")
}

/// How many of `count` items a list of at most `most` leaves out.
fn beyond(count: usize, most: usize) -> usize {
    count.saturating_sub(most)
}

/// A name from a result file, fit for a template: of bounded length, and free of stand-ins.
fn name(text: &str) -> String {
    const LONGEST: usize = 300;
    let end = text.char_indices().nth(LONGEST).map(|(end, _)| end);
    crate::slot::clean(&end.map_or(text.into(), |end| format!("{}…", &text[..end])))
}
