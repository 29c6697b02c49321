//! The front page: the answer first.

use std::cmp::Reverse;
use std::rc::Rc;

use serde_json::{Value, json};
use wattsheet_core::estimate::{self, Median, QueryKind};
use wattsheet_core::number::{fixed, plain};
use wattsheet_core::{Dataset, Fact, Result, everyday, history};
use wattsheet_render::Kind;

use crate::generated::report::Report;
use crate::generated::reports::assumed;
use crate::generated::{Generator, ROOM_FOR_FIGURES, ROOM_FOR_TABLE, beyond};
use crate::markdown::slot;

const MODELS: usize = 4;
const LISTED_REPORTS: usize = 12;
const SPEED_COLUMNS: &str = "workload,hardware,speed,wh,wh_half";

impl Generator<'_> {
    /// `variables` already has the table of every run.
    pub(super) fn overview(
        &mut self,
        selected: &Rc<Dataset>,
        reports: &[Report],
        mut variables: Value,
    ) -> Result<()> {
        let mut models: Vec<&[Report]> = reports.chunk_by(|a, b| a.model == b.model).collect();
        models.sort_by_cached_key(|reports| Reverse(reports.iter().map(Report::size).sum::<usize>()));
        let leading: Vec<&Report> =
            models.iter().take(MODELS).filter_map(|reports| self.leading(reports)).collect();
        let runs_first = self.context.runs_first;
        let room = &mut (ROOM_FOR_FIGURES - if runs_first { ROOM_FOR_TABLE } else { 0 });
        let mut headlines = Vec::new();
        for report in &leading {
            headlines.push(self.headline(report, &report.model, "")?);
        }
        let query = self.first_query(selected, reports);
        let (estimate, answer, drivers) = match &query {
            Some(query) => self.answer(selected, query, room)?,
            None => Default::default(),
        };
        let bars = self.bars(selected, &leading, room)?;
        let frontier = self.first_frontier(selected, &leading, room)?;
        let speed_table = self.speed_table(selected, room)?;
        let outdated = history::outdated(selected, &self.view);
        if let Some(outdated) = &outdated {
            self.context.listener.warn(&outdated.warning().worded(self.context.config.medium));
        }

        let more = json!({
            "headlines": headlines,
            "more_models": beyond(models.len(), MODELS),
            "assumed": assumed(selected, self.wording()),
            "outdated": outdated.map(|outdated| outdated.note()),
            "runs_first": runs_first,
            "answer": answer,
            "answer_speed": query.as_ref().map(|query| &query[0].1),
            "bars": bars,
            "speed_table": speed_table,
            "frontier": frontier,
            "estimate": estimate,
            "drivers": drivers,
            "reports": reports.iter().take(LISTED_REPORTS).map(Report::summary).collect::<Value>(),
            "more_reports": beyond(reports.len(), LISTED_REPORTS),
        });
        for (name, value) in more.as_object().into_iter().flatten() {
            variables[name] = value.clone();
        }
        let description = &self.context.config.description;
        let front = &mut self.page("index", "index.md", variables)?.front;
        if front.description.is_none() && !description.is_empty() {
            front.description = Some(description.clone());
        }
        Ok(())
    }

    /// "My query", its answer as a paragraph of Markdown, and its drivers.
    fn answer(
        &mut self,
        selected: &Rc<Dataset>,
        query: &[(&str, String)],
        room: &mut usize,
    ) -> Result<(Option<String>, String, Option<String>)> {
        let mut keys: Vec<(&str, &str)> = query.iter().map(|(key, value)| (*key, value.as_str())).collect();
        let estimate = self.figure(Kind::Estimate, selected, &keys)?;
        let paragraph = slot::clean(estimate.element().answer_in_markdown()?.as_str());
        keys.push(("chart", "drivers"));
        let drivers = self.figure(Kind::Chart, selected, &keys)?;
        Ok((self.fitted(estimate, room)?, paragraph, self.fitted(drivers, room)?))
    }

    /// The keys of the query that the page opens with, the speed first.
    ///
    /// It stays where the benchmarks are: at the site's speed if any
    /// model reaches it, and at the usual lengths if that model ran them, or else at those of its leading workload.
    /// There is none unless a run has both a speed and lengths.
    fn first_query(&self, selected: &Dataset, reports: &[Report]) -> Option<Vec<(&'static str, String)>> {
        let view = self.view.with([("at-speed", self.speed.as_str())]).ok()?;
        let run = estimate::models(selected, &view).ok()?[0];
        let speed = match Median::of(run, selected, &estimate::with_lengths(&view).ok()?) {
            Ok(_) => self.speed.clone(),
            Err(_) => plain(estimate::speed_within_reach(run, selected, &view)?),
        };
        let mut keys = vec![("at-speed", speed)];

        let lengths = |report: &Report| [Fact::Isl, Fact::Osl].map(|side| report.first().number(side));
        let usual = [Some(QueryKind::USUAL.tokens.input), Some(QueryKind::USUAL.tokens.output)];
        let is_own = |report: &&Report| everyday::model(report.first()) == everyday::model(run);
        let own = reports.iter().filter(is_own).filter(|report| !lengths(report).contains(&None));
        let leading =
            own.min_by_key(|report| Reverse((lengths(report) == usual, report.dataset.hardware().len())));
        for (key, tokens) in ["input-tokens", "output-tokens"].into_iter().zip(leading.map_or(usual, lengths))
        {
            if self.view.get(key).is_none() {
                keys.push((key, fixed(tokens?, 0)));
            }
        }
        let view = self.view.with(keys.iter().map(|(key, value)| (*key, value.as_str()))).ok()?;
        Median::new(selected, &view).is_ok().then_some(keys)
    }

    fn speed_table(&mut self, selected: &Rc<Dataset>, room: &mut usize) -> Result<Option<String>> {
        if !self.reaches_speed(selected, &[]) {
            return Ok(None);
        }
        let keys = [("columns", SPEED_COLUMNS), ("sort", "model,isl,osl,wh"), ("at-speed", &self.speed)];
        self.fitted(self.figure(Kind::Table, selected, &keys)?, room)
    }

    /// The workload that speaks for a model: the shortest of those that reach the speed with the most hardware.
    fn leading<'r>(&self, reports: &'r [Report]) -> Option<&'r Report> {
        reports.iter().min_by_key(|report| {
            Reverse((self.reaches_speed(&report.dataset, &[]), report.dataset.hardware().len()))
        })
    }

    fn bars(&mut self, selected: &Rc<Dataset>, leading: &[&Report], room: &mut usize) -> Result<Vec<Value>> {
        let mut bars = Vec::new();
        for report in leading {
            if self.reaches_speed(&report.dataset, &[]) {
                let keys = report.keys(&[("chart", "bars"), ("at-speed", &self.speed)]);
                let chart = self.fitted(self.figure(Kind::Chart, report.within(selected), &keys)?, room)?;
                bars.extend(chart.map(|chart| json!({ "title": report.title(), "chart": chart })));
            }
        }
        Ok(bars)
    }

    /// Of one precision, as the headline is. The report's own page has them all.
    fn first_frontier(
        &mut self,
        selected: &Rc<Dataset>,
        leading: &[&Report],
        room: &mut usize,
    ) -> Result<Value> {
        for report in leading {
            let view = estimate::with_lengths(&self.view.with([("at-speed", self.speed.as_str())])?)?;
            let precision =
                Median::new(&report.dataset, &view).map(|median| median.precision).unwrap_or_default();
            let keys = Vec::from_iter((!precision.is_empty()).then_some(("precision", precision.as_str())));
            if let Some(chart) = self.frontier(report, report.within(selected), &keys, room)? {
                return Ok(json!({ "title": report.title(), "chart": chart }));
            }
        }
        Ok(Value::Null)
    }
}
