//! A page for each model and workload, the list of them, and their history.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::{Value, json};
use wattsheet_core::number::{counted, grouped};
use wattsheet_core::{Dataset, Fact, Result, Run, Table, history, notes, reference};
use wattsheet_render::Kind;

use super::{ALL_RUNS, Generator, beyond, name, run_count};
use crate::figure::Figure;
use crate::text::{fingerprint, slug};

const LISTED_HARDWARE: usize = 12;
const PRECISIONS_ON_A_PAGE: usize = 4;
const REPORTS_ON_A_PAGE: usize = 200;
const HISTORY_CHARTS: usize = 6;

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

    /// The precisions to show apart. Where there are too many, or one is unknown, all runs go together.
    fn precisions(&self) -> Vec<&str> {
        let all: BTreeSet<&str> = self.dataset.runs().iter().map(|run| run.text(Fact::Precision)).collect();
        if all.len() > PRECISIONS_ON_A_PAGE || all.contains("") {
            vec![""]
        } else {
            all.into_iter().collect()
        }
    }

    fn dates(&self) -> BTreeSet<&str> {
        self.dataset.runs().iter().filter_map(|run| run.text(Fact::Date).get(..10)).collect()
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
    pub(super) fn frontier(&mut self, report: &Report) -> Result<Option<String>> {
        let view = self.view.with([("frontier", "true")])?;
        let has_points = Table::first(&report.dataset, &view, 1).is_ok_and(|table| !table.rows.is_empty());
        has_points.then(|| self.figure(Kind::Chart, &report.dataset, &report.keys(&[]))).transpose()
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
        for precision in report.precisions() {
            let title = if precision.is_empty() { "All runs" } else { precision };
            headlines.push(self.headline(report, title, precision)?);
        }
        let variables = json!({
            "report": report.summary(),
            "run_count": run_count(dataset),
            "assumed": assumed(dataset),
            "headlines": headlines,
            "chart": self.frontier(report)?,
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
        let stem = |number: usize| if number == 1 { "results".into() } else { format!("results-{number}") };
        let last = reports.len().div_ceil(REPORTS_ON_A_PAGE);
        for (number, part) in (1..).zip(reports.chunks(REPORTS_ON_A_PAGE)) {
            let variables = json!({
                "number": number,
                "reports": part.iter().map(Report::summary).collect::<Value>(),
                "run_count": run_count(selected),
                "previous": (number > 1).then(|| stem(number - 1) + ".md"),
                "next": (number < last).then(|| stem(number + 1) + ".md"),
            });
            self.page(&stem(number), "results.md", variables)?;
        }
        Ok(())
    }

    fn history(&mut self, reports: &[Report]) -> Result<()> {
        let speed = self.speed.clone();
        let keys = [("chart", "history"), ("at-speed", speed.as_str()), ("latest", "")];
        let view = self.view.with(keys)?;
        let has_figures = |report: &&Report| {
            history::history(&report.dataset, &view)
                .is_ok_and(|all| all.iter().flatten().any(|moment| moment.row.wh.is_some()))
        };
        let mut dated: Vec<&Report> =
            reports.iter().filter(|report| report.dates().len() > 1).filter(has_figures).collect();
        let dates: BTreeSet<&str> = dated.iter().flat_map(|report| report.dates()).collect();
        if dated.is_empty() {
            return Ok(());
        }
        dated.sort_by_key(|report| std::cmp::Reverse(report.size()));
        let mut charts = Vec::new();
        for report in dated.iter().take(HISTORY_CHARTS) {
            let chart = self.figure(Kind::Chart, &report.dataset, &report.keys(&keys))?;
            charts.push(json!({ "title": report.title(), "chart": chart }));
        }
        let more = Some(beyond(dated.len(), HISTORY_CHARTS))
            .filter(|more| *more > 0)
            .map(|more| counted(more, "more workload"));
        let variables = json!({ "charts": charts, "more_charts": more, "first_date": dates.first(), "last_date": dates.last() });
        self.page("history", "history.md", variables).map(drop)
    }
}

/// The facts that the author, and not a file, gave.
pub(super) fn assumed(dataset: &Dataset) -> Option<String> {
    notes::on_supplied(&mut dataset.runs().iter()).map(|note| name(&note))
}
