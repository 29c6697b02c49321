//! The front page: the answer first.

use std::cmp::Reverse;
use std::rc::Rc;

use serde_json::{Value, json};
use wattsheet_core::{Dataset, Result};
use wattsheet_render::Kind;

use super::reports::{Report, assumed};
use super::{Generator, ROOM_FOR_FIGURES, ROOM_FOR_TABLE, beyond};

const MODELS: usize = 4;
const LISTED_REPORTS: usize = 30;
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
        let runs_first = self.build.results_only;
        let room = &mut (ROOM_FOR_FIGURES - if runs_first { ROOM_FOR_TABLE } else { 0 });
        let headlines = leading
            .iter()
            .map(|report| self.headline(report, &report.model, ""))
            .collect::<Result<Value>>()?;
        let bars = self.bars(&leading, room)?;
        let frontier = self.first_frontier(&leading, room)?;
        let has_speed = self.reaches_speed(selected, &[]);
        let mut at_speed = |kind, keys: &[(&str, &str)]| match has_speed {
            true => {
                self.fitted(self.draft(kind, selected, &[keys, &[("at-speed", &self.speed)]].concat())?, room)
            }
            false => Ok(None),
        };
        let estimate = at_speed(Kind::Estimate, &[])?;
        let speed_table = at_speed(Kind::Table, &[("columns", SPEED_COLUMNS), ("sort", "model,isl,osl,wh")])?;
        let more = json!({
            "headlines": headlines,
            "more_models": beyond(models.len(), MODELS),
            "assumed": assumed(selected),
            "runs_first": runs_first,
            "bars": bars,
            "frontier": frontier,
            "estimate": estimate,
            "speed_table": speed_table,
            "reports": reports.iter().take(LISTED_REPORTS).map(Report::summary).collect::<Value>(),
            "more_reports": beyond(reports.len(), LISTED_REPORTS),
        });
        more.as_object().into_iter().flatten().for_each(|(key, value)| variables[key] = value.clone());
        let description = Some(self.build.config.description.clone()).filter(|text| !text.is_empty());
        let front = &mut self.page("index", "index.md", variables)?.front;
        front.description = front.description.take().or(description);
        Ok(())
    }

    /// The workload that speaks for a model: the shortest of those that reach the speed with the most hardware.
    fn leading<'r>(&self, reports: &'r [Report]) -> Option<&'r Report> {
        reports.iter().min_by_key(|report| {
            Reverse((self.reaches_speed(&report.dataset, &[]), report.dataset.hardware().len()))
        })
    }

    fn bars(&mut self, leading: &[&Report], room: &mut usize) -> Result<Vec<Value>> {
        let mut bars = Vec::new();
        for report in leading {
            if self.reaches_speed(&report.dataset, &[]) {
                let keys = report.keys(&[("chart", "bars"), ("at-speed", &self.speed)]);
                let chart = self.fitted(self.draft(Kind::Chart, &report.dataset, &keys)?, room)?;
                bars.extend(chart.map(|chart| json!({ "title": report.title(), "chart": chart })));
            }
        }
        Ok(bars)
    }

    fn first_frontier(&mut self, leading: &[&Report], room: &mut usize) -> Result<Value> {
        for report in leading {
            if let Some(chart) = self.frontier(report, room)? {
                return Ok(json!({ "title": report.title(), "chart": chart }));
            }
        }
        Ok(Value::Null)
    }
}
