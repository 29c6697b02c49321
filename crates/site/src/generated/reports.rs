//! A page for each model and workload, and the list of them.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::{Value, json};
use wattsheet_core::{Dataset, Result, Table, Wording, everyday, history, notes};
use wattsheet_render::Kind;

use crate::generated::report::Report;
use crate::generated::{ALL_RUNS, Generator, ROOM_FOR_FIGURES, ROOM_FOR_TABLE, run_count, shown_name};

const PRECISIONS_ON_A_PAGE: usize = 4;
const REPORTS_ON_A_PAGE: usize = 200;

impl Generator<'_> {
    pub(super) fn report_pages(&mut self, all: &Rc<Dataset>, downloads: &Value) -> Result<()> {
        let kept = all.selected(&self.whole_view()?)?;
        let selected =
            if kept.len() == all.runs().len() { Rc::clone(all) } else { Rc::new(Dataset::of(kept)) };
        let reports = Report::all(selected.runs(), self.wording());
        let table = self.figure_of_all(Kind::Table, self.context.config.view.clone());
        let runs_table = self.table_with_csv(table, ALL_RUNS);
        let runs =
            json!({ "runs_table": runs_table, "downloads": downloads, "run_count": run_count(&selected) });
        self.overview(&selected, &reports, runs.clone())?;
        self.page(ALL_RUNS, "runs.md", runs)?;
        self.list(&reports, &selected)?;
        for report in &reports {
            self.report(report)?;
        }
        if !self.view.selection.latest {
            return self.history(&reports);
        }
        let of_every_day = self.whole_view()?.with([("latest", "")])?;
        self.history(&Report::all(all.selected(&of_every_day)?, self.wording()))
    }

    /// Whether the selected runs have a figure at the site's speed.
    pub(super) fn reaches_speed(&self, dataset: &Dataset, keys: &[(&str, &str)]) -> bool {
        let view = self.view.with(keys.iter().copied().chain([("at-speed", self.speed.as_str())]));
        view.and_then(|view| Table::new(dataset, &view))
            .is_ok_and(|table| table.rows.iter().any(|row| row.wh.is_some()))
    }

    /// The chart of energy against speed, if any run has a place on it.
    pub(super) fn frontier(
        &mut self,
        report: &Report,
        runs: &Rc<Dataset>,
        keys: &[(&str, &str)],
        room: &mut usize,
    ) -> Result<Option<String>> {
        let view = self.view.with([("frontier", "true")])?;
        if !Table::first(&report.dataset, &view, 1).is_ok_and(|table| !table.rows.is_empty()) {
            return Ok(None);
        }
        self.fitted(self.figure(Kind::Chart, runs, &report.keys(keys))?, room)
    }

    /// A report's range of energy, at the site's speed where it reaches that.
    pub(super) fn headline(&mut self, report: &Report, title: &str, precision: &str) -> Result<Value> {
        let speed = self.speed.clone();
        let mut keys = report.keys(&[("pick", "range")]);
        if !precision.is_empty() {
            keys.push(("precision", precision));
        }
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
            |more: &[(&str, &str)]| self.stand_in(Kind::Value, &report.dataset, &[&keys, more].concat());
        Ok(json!({
            "title": shown_name(title),
            "wh": value(&[])?,
            "wh_half": value(&[("column", "wh_half")])?,
            "load": value(&[("column", "load"), ("pick", ""), ("limit", "1")])?,
            "scope": scope,
        }))
    }

    fn report(&mut self, report: &Report) -> Result<()> {
        self.context.listener.step(&format!("reporting on {}", report.title()));
        let (dataset, keys) = (&report.dataset, report.keys(&[]));
        let mut headlines = Vec::new();
        let precisions = report.precisions();
        let are_apart = precisions.len() <= PRECISIONS_ON_A_PAGE && !precisions.contains("");
        for precision in if are_apart { precisions } else { BTreeSet::from([""]) } {
            let name = self.wording().pick(precision.into(), everyday::precision_in_words(precision));
            let title = if precision.is_empty() { "All runs" } else { &name };
            headlines.push(self.headline(report, title, precision)?);
        }
        let variables = json!({
            "report": report.summary(),
            "run_count": run_count(dataset),
            "assumed": assumed(dataset, self.wording()),
            "outdated": history::outdated(dataset, &self.view).map(|outdated| outdated.note()),
            "headlines": headlines,
            "chart": self.frontier(report, &report.dataset, &[], &mut (ROOM_FOR_FIGURES - ROOM_FOR_TABLE))?,
            "table": self.table_with_csv(self.figure(Kind::Table, dataset, &keys)?, &report.stem),
            "own_results": self.stand_in(Kind::Import, dataset, &keys)?,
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
        let mut pages = Vec::new();
        for part in reports.chunks(REPORTS_ON_A_PAGE) {
            let summaries: Value = part.iter().map(Report::summary).collect();
            pages.push(json!({ "reports": summaries, "run_count": run_count(selected) }));
        }
        self.series("results", pages)
    }
}

/// The facts that the author, and not a file, gave.
pub(super) fn assumed(dataset: &Dataset, wording: Wording) -> Option<String> {
    notes::on_supplied_in(wording, &mut dataset.runs().iter()).map(|note| shown_name(&note))
}
