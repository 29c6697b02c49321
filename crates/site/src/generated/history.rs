//! How each report's energy at the site's speed moved over time.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wattsheet_core::{Fact, Result, history};
use wattsheet_render::Kind;

use super::reports::Report;
use super::{Generator, ROOM_FOR_FIGURES, name};
use crate::figure::Figure;

const CHARTS_ON_A_PAGE: usize = 12;

struct Chart {
    title: String,
    figure: Figure,
    bytes: usize,
}

impl Generator<'_> {
    pub(super) fn history(&mut self, reports: &[Report]) -> Result<()> {
        let (mut pages, mut all_dates): (Vec<Vec<Chart>>, BTreeSet<&str>) = Default::default();
        for report in reports {
            let dates: BTreeSet<&str> =
                report.dataset.runs().iter().filter_map(|run| run.text(Fact::Date).get(..10)).collect();
            if dates.len() < 2 {
                continue;
            }
            for chart in self.history_charts(report)? {
                let has_room = |page: &&mut Vec<Chart>| {
                    let bytes: usize = page.iter().chain([&chart]).map(|chart| chart.bytes).sum();
                    page.len() < CHARTS_ON_A_PAGE && bytes <= ROOM_FOR_FIGURES
                };
                match pages.last_mut().filter(has_room) {
                    Some(page) => page.push(chart),
                    None => pages.push(vec![chart]),
                }
            }
            all_dates.extend(dates);
        }
        let mut variables = Vec::new();
        for page in pages {
            let place =
                |chart: Chart| json!({ "title": chart.title, "chart": self.figures.add(chart.figure) });
            let charts: Value = page.into_iter().map(place).collect();
            variables.push(
                json!({ "charts": charts, "first_date": all_dates.first(), "last_date": all_dates.last() }),
            );
        }
        self.series("history", variables)
    }

    /// One chart of the whole report, or where that would fill more than a page, one for each precision.
    fn history_charts(&self, report: &Report) -> Result<Vec<Chart>> {
        match self.history_chart(report, "")? {
            Some(chart) if chart.bytes > ROOM_FOR_FIGURES && !report.precisions().contains("") => {
                let each =
                    report.precisions().into_iter().map(|precision| self.history_chart(report, precision));
                each.filter_map(Result::transpose).collect()
            }
            whole => Ok(whole.into_iter().collect()),
        }
    }

    fn history_chart(&self, report: &Report, precision: &str) -> Result<Option<Chart>> {
        let mut keys = report.keys(&[("chart", "history"), ("at-speed", &self.speed), ("latest", "")]);
        keys.extend(Some(("precision", precision)).filter(|_| !precision.is_empty()));
        let figure = self.draft(Kind::Chart, &report.dataset, &keys)?;
        let moments = history::history(&report.dataset, &figure.view).unwrap_or_default();
        if moments.iter().flatten().all(|moment| moment.row.wh.is_none()) {
            return Ok(None);
        }
        let title = name(format!("{precision} {}", report.title()).trim_start());
        Ok(Some(Chart { title, bytes: figure.bytes()?, figure }))
    }
}
