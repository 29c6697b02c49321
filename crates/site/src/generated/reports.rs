//! A page for each model and workload, and the list of them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::{Value, json};
use wattsheet_core::number::grouped;
use wattsheet_core::{Dataset, Fact, Result, Run, Table, notes, reference};
use wattsheet_render::Kind;

use super::{ALL_RUNS, Generator, ROOM_FOR_FIGURES, ROOM_FOR_TABLE, name, run_count};
use crate::figure::Figure;
use crate::text::{fingerprint, slug};

const LISTED_HARDWARE: usize = 12;
const PRECISIONS_ON_A_PAGE: usize = 4;
const REPORTS_ON_A_PAGE: usize = 200;

/// The runs of one model and workload.
pub(super) struct Report {
    /// The model's title, or the file's name where the model is unknown.
    pub model: String,
    pub dataset: Rc<Dataset>,
    stem: String,
}

impl Report {
    /// The reports of `runs`, by model and then from short queries to long.
    fn all<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<Report> {
        let mut groups: BTreeMap<_, Vec<&Run>> = BTreeMap::new();
        for run in runs {
            groups.entry(Report::key(run)).or_default().push(run);
        }
        let mut uses: HashMap<String, usize> = HashMap::new();
        let stem = |(model, file, workload): (&str, &str, &str)| {
            format!(
                "reports/{}",
                [model, file, workload].map(slug).join("-").replace("--", "-").trim_matches('-')
            )
        };
        groups.keys().for_each(|key| *uses.entry(stem(*key)).or_default() += 1);
        let report = |(key, runs): ((&str, &str, &str), Vec<&Run>)| {
            let is_distinct = uses[&stem(key)] == 1 && !key.2.is_empty();
            let suffix = if is_distinct {
                String::new()
            } else {
                format!("-{}", &fingerprint(format!("{key:?}").as_bytes())[..8])
            };
            let model = name(&[reference::model_title(key.0), key.1].concat());
            Report { model, stem: stem(key) + &suffix, dataset: Rc::new(Dataset::of(runs)) }
        };
        let mut reports: Vec<Report> = groups.into_iter().map(report).collect();
        let lengths = |report: &Report| {
            [Fact::Isl, Fact::Osl].map(|side| report.first().number(side).map(|length| length as u64))
        };
        reports.sort_by_cached_key(|report| (report.model.to_lowercase(), lengths(report)));
        reports
    }

    /// Runs of an unknown model never pool across files.
    fn key(run: &Run) -> (&str, &str, &str) {
        let model = run.text(Fact::Model);
        (model, if model.is_empty() { &run.source().file } else { "" }, run.workload())
    }

    pub fn first(&self) -> &Run {
        &self.dataset.runs()[0]
    }

    pub fn size(&self) -> usize {
        self.dataset.runs().len()
    }

    /// The keys that select these runs from all, so that a reader can repeat the figure on the command line.
    pub fn keys<'a>(&'a self, more: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
        [&[("model", self.first().text(Fact::Model)), ("workload", self.first().workload())], more].concat()
    }

    pub fn workload(&self) -> &str {
        Some(self.first().workload()).filter(|name| !name.is_empty()).unwrap_or("lengths unknown")
    }

    pub fn title(&self) -> String {
        format!("{}, {}", self.model, self.workload())
    }

    pub fn summary(&self) -> Value {
        let hardware = self.dataset.hardware();
        let more = if hardware.len() > LISTED_HARDWARE { " and more" } else { "" };
        json!({
            "model": self.model,
            "workload": self.workload(),
            "url": format!("{}.md", self.stem),
            "runs": grouped(self.size() as f64),
            "hardware": name(&hardware[..hardware.len().min(LISTED_HARDWARE)].join(", ")) + more,
        })
    }

    pub fn precisions(&self) -> BTreeSet<&str> {
        self.dataset.runs().iter().map(|run| run.text(Fact::Precision)).collect()
    }

    fn lengths_in_words(&self) -> String {
        match self.workload().split_once('/') {
            Some((input, output)) => format!("{input} tokens in and {output} out"),
            None => "queries of unknown length".into(),
        }
    }
}

impl Generator<'_> {
    pub(super) fn report_pages(&mut self, all: &Rc<Dataset>, downloads: &Value) -> Result<()> {
        let kept = all.selected(&self.whole_view()?)?;
        let selected =
            if kept.len() == all.runs().len() { Rc::clone(all) } else { Rc::new(Dataset::of(kept)) };
        let reports = Report::all(selected.runs());
        let runs_table = self
            .table_with_csv(Figure::new(Kind::Table, &self.all, self.build.config.view.clone()), ALL_RUNS);
        let runs =
            json!({ "runs_table": runs_table, "downloads": downloads, "run_count": run_count(&selected) });
        self.overview(&selected, &reports, runs.clone())?;
        self.page(ALL_RUNS, "runs.md", runs)?;
        self.list(&reports, &selected)?;
        reports.iter().try_for_each(|report| self.report(report))?;
        if self.view.selection.latest {
            self.history(&Report::all(all.selected(&self.whole_view()?.with([("latest", "")])?)?))
        } else {
            self.history(&reports)
        }
    }

    /// Whether the selected runs have a figure at the site's speed.
    pub(super) fn reaches_speed(&self, dataset: &Dataset, keys: &[(&str, &str)]) -> bool {
        let view = self.view.with(keys.iter().copied().chain([("at-speed", self.speed.as_str())]));
        view.and_then(|view| Table::new(dataset, &view))
            .is_ok_and(|table| table.rows.iter().any(|row| row.wh.is_some()))
    }

    /// The chart of energy against speed, if any run has a place on it.
    pub(super) fn frontier(&mut self, report: &Report, room: &mut usize) -> Result<Option<String>> {
        let view = self.view.with([("frontier", "true")])?;
        if !Table::first(&report.dataset, &view, 1).is_ok_and(|table| !table.rows.is_empty()) {
            return Ok(None);
        }
        self.fitted(self.draft(Kind::Chart, &report.dataset, &report.keys(&[]))?, room)
    }

    /// A report's range of energy, at the site's speed where it reaches that.
    pub(super) fn headline(&mut self, report: &Report, title: &str, precision: &str) -> Result<Value> {
        let speed = self.speed.clone();
        let mut keys = report.keys(&[("pick", "range")]);
        keys.extend(Some(("precision", precision)).filter(|_| !precision.is_empty()));
        let lengths = report.lengths_in_words();
        let scope = if self.reaches_speed(&report.dataset, &keys) {
            keys.push(("at-speed", &speed));
            format!("For {lengths}, at {speed} tokens a second or more.")
        } else {
            format!(
                "For {lengths}, over every run: none that passes the checks is known to reach {speed} tokens a second."
            )
        };
        let mut value =
            |more: &[(&str, &str)]| self.figure(Kind::Value, &report.dataset, &[&keys, more].concat());
        Ok(json!({
            "title": name(title),
            "wh": value(&[])?,
            "wh_half": value(&[("column", "wh_half")])?,
            "load": value(&[("column", "load"), ("pick", ""), ("limit", "1")])?,
            "scope": scope,
        }))
    }

    fn report(&mut self, report: &Report) -> Result<()> {
        self.build.listener.step(&format!("reporting on {}", report.title()));
        let (dataset, keys) = (&report.dataset, report.keys(&[]));
        let mut headlines = Vec::new();
        let precisions = report.precisions();
        let are_apart = precisions.len() <= PRECISIONS_ON_A_PAGE && !precisions.contains("");
        for precision in if are_apart { precisions } else { BTreeSet::from([""]) } {
            let title = if precision.is_empty() { "All runs" } else { precision };
            headlines.push(self.headline(report, title, precision)?);
        }
        let variables = json!({
            "report": report.summary(),
            "run_count": run_count(dataset),
            "assumed": assumed(dataset),
            "headlines": headlines,
            "chart": self.frontier(report, &mut (ROOM_FOR_FIGURES - ROOM_FOR_TABLE))?,
            "table": self.table_with_csv(self.draft(Kind::Table, dataset, &keys)?, &report.stem),
            "own_results": self.figure(Kind::Import, dataset, &keys)?,
            "downloads": self.downloads(&report.stem, dataset, &self.view.clone())?,
        });
        let summary = format!(
            "Energy per query of {} for {}, from {}.",
            report.model,
            report.lengths_in_words(),
            run_count(dataset)
        );
        self.page(&report.stem, "report.md", variables)?.summary = Some(summary);
        Ok(())
    }

    fn list(&mut self, reports: &[Report], selected: &Dataset) -> Result<()> {
        let page = |part: &[Report]| json!({ "reports": part.iter().map(Report::summary).collect::<Value>(), "run_count": run_count(selected) });
        self.series("results", reports.chunks(REPORTS_ON_A_PAGE).map(page).collect())
    }
}

/// The facts that the author, and not a file, gave.
pub(super) fn assumed(dataset: &Dataset) -> Option<String> {
    notes::on_supplied(&mut dataset.runs().iter()).map(|note| name(&note))
}
