//! The front page: the answer first.

use std::cmp::Reverse;
use std::rc::Rc;

use serde_json::{Value, json};
use wattsheet_core::{Dataset, Result};
use wattsheet_render::Kind;

use super::reports::{Report, assumed};
use super::{Generator, beyond};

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
        let speed = self.speed.clone();
        let at_speed = ("at-speed", speed.as_str());
        let mut models: Vec<&[Report]> = reports.chunk_by(|a, b| a.model == b.model).collect();
        models.sort_by_cached_key(|reports| Reverse(reports.iter().map(Report::size).sum::<usize>()));
        let leading: Vec<&Report> =
            models.iter().take(MODELS).filter_map(|reports| self.leading(reports)).collect();
        let (mut headlines, mut bars) = (Vec::new(), Vec::new());
        for report in &leading {
            headlines.push(self.headline(report, &report.model, "")?);
            if self.reaches_speed(&report.dataset, &[]) {
                let chart =
                    self.figure(Kind::Chart, &report.dataset, &report.keys(&[("chart", "bars"), at_speed]))?;
                bars.push(json!({ "title": report.title(), "chart": chart }));
            }
        }
        let has_speed = self.reaches_speed(selected, &[]);
        let speed_table = [at_speed, ("columns", SPEED_COLUMNS), ("sort", "model,isl,osl,wh")];
        let more = json!({
            "headlines": headlines,
            "more_models": beyond(models.len(), MODELS),
            "assumed": assumed(selected),
            "runs_first": self.build.results_only,
            "bars": bars,
            "frontier": self.first_frontier(&leading)?,
            "estimate": has_speed.then(|| self.figure(Kind::Estimate, selected, &[at_speed])).transpose()?,
            "speed_table": has_speed.then(|| self.figure(Kind::Table, selected, &speed_table)).transpose()?,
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

    fn first_frontier(&mut self, leading: &[&Report]) -> Result<Value> {
        for report in leading {
            if let Some(chart) = self.frontier(report)? {
                return Ok(json!({ "title": report.title(), "chart": chart }));
            }
        }
        Ok(Value::Null)
    }
}
