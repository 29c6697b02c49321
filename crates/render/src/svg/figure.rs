//! The charts: which panels, marks and words each has.

use wattsheet_core::compare::{Comparison, Sides};
use wattsheet_core::history::{Moment, history};
use wattsheet_core::number::{self, plain};
use wattsheet_core::order::{distinct, sorted};
use wattsheet_core::{Dataset, Fact, Result, Row, Run, Series, View, naming, notes, power};

use super::axis::Axis;
use super::canvas::{Canvas, Style};
use super::plot::{self, Bar, Line, Point};
use super::words::{FLAGGED, figure, figure_with_remark, remark, tip};

const MOST_PANELS: usize = 12;
const MOST_PAIRS: usize = 24;
/// Shared by all panels. Beyond it a chart keeps its frontiers and thins the beaten runs.
const MOST_DOTS: usize = 300;
/// A page redraws them all with every move of a slider.
const MOST_DOTS_ON_A_PAGE: usize = 100;
/// Frontier markers closer than this share of the speed axis hide each other.
const MARKER_GAP: f64 = 0.012;

pub(crate) struct Panel {
    pub title: String,
    pub svg: String,
    pub height: f64,
    /// Each series' figure at the speed.
    pub readout: Vec<(Style, String, String)>,
}

/// A chart, ready to be set in a file or on a page.
#[derive(Default)]
pub(crate) struct Figure {
    pub title: String,
    pub legend: Vec<(String, Style)>,
    pub panels: Vec<Panel>,
    pub caption: String,
    /// The fastest selected run, for a speed slider; zero where the chart has no speed.
    pub top_speed: f64,
}

/// What to draw, and how wide.
pub(crate) struct Request<'a> {
    pub dataset: &'a Dataset,
    pub view: &'a View,
    pub sides: Sides<'a>,
    /// Series that the reader switched off.
    pub hidden: &'a [String],
    /// A panel's width by the number of panels; `None` on a page.
    pub width: &'a dyn Fn(usize) -> Option<f64>,
}

impl Request<'_> {
    pub fn figure(&self) -> Result<Figure> {
        let speed = plain(self.view.speed());
        match self.view.value("chart") {
            "compare" if crate::EXTRAS => self.comparison(),
            "history" if crate::EXTRAS => {
                let title = format!("Energy per query at {speed} tok/s per user or more, over time");
                let about = "Each point rests on every configuration's newest run up to that day.";
                self.panels(
                    title,
                    about,
                    &history(self.dataset, self.view)?,
                    &|moments| moments[0].row.run(),
                    &history_panel,
                )
            }
            chart => {
                let all = Series::all(self.dataset, self.view)?;
                let dots: usize = all.iter().map(|series| series.beaten.len()).sum();
                let is_page = (self.width)(1).is_none();
                let stride = dots.div_ceil(if is_page { MOST_DOTS_ON_A_PAGE } else { MOST_DOTS }).max(1);
                let mut figure = if chart == "bars" {
                    let title = format!("Energy per query at {speed} tok/s per user or more");
                    let about = "Figures between two runs are interpolated.";
                    self.panels(title, about, &all, &Series::run, &|canvas, series| {
                        self.bars_panel(canvas, series)
                    })
                } else {
                    let thinned = if stride > 1 { format!(", one in {stride} shown") } else { String::new() };
                    let about = format!(
                        "Lines join the runs that no other beats on both speed and energy; faint dots are the rest{thinned}."
                    );
                    let panel = |canvas: &mut Canvas, series: &[(Style, &Series)]| {
                        self.frontier_panel(canvas, series, stride)
                    };
                    self.panels("Energy per query against speed".into(), &about, &all, &Series::run, &panel)
                }?;
                figure.top_speed = all
                    .iter()
                    .filter_map(|series| series.frontier.last())
                    .map(Row::speed)
                    .fold(0.0, f64::max);
                Ok(figure)
            }
        }
    }

    /// One panel for each model, precision and workload, with a series for each accelerator.
    fn panels<T>(
        &self,
        title: String,
        about: &str,
        all: &[T],
        run: &dyn Fn(&T) -> &Run,
        draw: &Draw<T>,
    ) -> Result<Figure> {
        let named: Vec<(String, String)> =
            all.iter().map(|each| (naming::panel(run(each)), naming::series(run(each)))).collect();
        let legend = legend(&distinct(&mut named.iter().map(|(_, series)| series.as_str())));
        let mut titles: Vec<&str> = named.iter().map(|(panel, _)| panel.as_str()).collect();
        titles.dedup();
        let mut caption = about.to_string();
        if titles.len() > MOST_PANELS {
            put!(caption, " The first {MOST_PANELS} of {} panels are shown.", titles.len());
            titles.truncate(MOST_PANELS);
        }
        let mut panels = Vec::new();
        for title in &titles {
            let members = named
                .iter()
                .zip(all)
                .filter(|((panel, series), _)| panel == title && !self.hidden.contains(series));
            let style = |series: &String| {
                legend.iter().find(|(name, _)| name == series).map_or(Style(0), |(_, style)| *style)
            };
            let members: Vec<(Style, &T)> =
                members.map(|((_, series), each)| (style(series), each)).collect();
            let mut canvas = Canvas::new((self.width)(titles.len()));
            let (height, readout) = draw(&mut canvas, &members)?;
            panels.push(Panel { title: title.to_string(), svg: canvas.svg, height, readout });
        }
        if panels.len() > 1 {
            caption += " Each panel has its own scale.";
        }
        let is_flagged = |panel: &Panel| {
            panel.svg.contains(FLAGGED) || panel.readout.iter().any(|(.., figure)| figure.contains(FLAGGED))
        };
        if panels.iter().any(is_flagged) {
            caption += " A flagged figure has a warning, which its row in the table explains.";
        }
        if let Some(unranked) = notes::on_unranked(self.dataset.unranked(self.view)?) {
            put!(caption, " {unranked}");
        }
        let hardware = distinct(&mut all.iter().map(|each| run(each).text(Fact::Hardware)));
        put!(caption, " {}", self.view.assumptions.describe(&hardware));
        if let Some(supplied) = notes::on_supplied(&mut all.iter().map(run)) {
            put!(caption, " {supplied}");
        }
        Ok(Figure { title, legend, panels, caption, top_speed: 0.0 })
    }

    fn at_speed<'r>(&self, series: &[(Style, &Series<'r>)]) -> Result<Vec<(Style, Row<'r>)>> {
        let row = |(style, series): &(Style, &Series<'r>)| {
            Ok((*style, series.at_speed(self.view.speed(), &self.view.assumptions)?))
        };
        let rank = |row: &Row| row.wh.unwrap_or(f64::INFINITY);
        Ok(sorted(series.iter().map(row).collect::<Result<_>>()?, &|a: &(Style, Row), b| {
            rank(&a.1).total_cmp(&rank(&b.1))
        }))
    }

    fn frontier_panel(
        &self,
        canvas: &mut Canvas,
        series: &[(Style, &Series)],
        stride: usize,
    ) -> Result<Drawn> {
        let fastest = series.iter().filter_map(|(_, series)| series.frontier.last()).map(Row::speed);
        let across = Axis::linear(fastest.fold(self.view.speed(), f64::max));
        let point = |row: &Row| Some(Point { x: row.speed(), wh: row.wh?, tip: tip(row) });
        let dot = |run: &&Run| point(&Row::new(run, &self.view.assumptions).ok()?);
        let mut lines = Vec::new();
        for &(style, series) in series {
            let (mut path, mut markers): (Vec<(f64, f64)>, Vec<Point>) = (Vec::new(), Vec::new());
            for (index, row) in series.frontier.iter().enumerate() {
                let (speed, wh) = (row.speed(), row.wh.unwrap_or(0.0));
                if let Some(&(last_speed, last_wh)) = path.last() {
                    // Interpolation is linear in throughput, which is a curve on this axis.
                    for step in (1..8).filter(|_| wh > 1.3 * last_wh) {
                        let between = last_speed + (speed - last_speed) * f64::from(step) / 8.0;
                        path.extend(
                            series.at_speed(between, &self.view.assumptions)?.wh.map(|wh| (between, wh)),
                        );
                    }
                }
                path.push((speed, wh));
                let is_hidden = |last: &Point| {
                    across.share(speed) - across.share(last.x) < MARKER_GAP && wh < 1.1 * last.wh
                };
                if index + 1 == series.frontier.len() || !markers.last().is_some_and(is_hidden) {
                    markers.extend(point(row));
                }
            }
            lines.push(Line {
                style,
                path,
                markers,
                dots: series.beaten.iter().step_by(stride).filter_map(dot).collect(),
            });
        }
        let rule = format!("{} tok/s", plain(self.view.speed()));
        let height =
            plot::lines(canvas, &lines, &across, "Speed (tok/s per user)", Some((self.view.speed(), &rule)));
        let read = |(style, row): (Style, Row)| (style, naming::series(row.run()), figure_with_remark(&row));
        Ok((height, self.at_speed(series)?.into_iter().map(read).collect()))
    }

    fn bars_panel(&self, canvas: &mut Canvas, series: &[(Style, &Series)]) -> Result<Drawn> {
        let bar = |(style, row): (Style, Row)| Bar {
            label: naming::series(row.run()) + &remark(&row),
            length: row.wh,
            figure: figure(&row),
            style,
            tip: tip(&row),
        };
        let bars: Vec<Bar> = self.at_speed(series)?.into_iter().map(bar).collect();
        Ok((plot::bars(canvas, &bars, "Wh per query"), Vec::new()))
    }

    fn comparison(&self) -> Result<Figure> {
        let comparison = Comparison::new(self.dataset, self.sides, self.view)?;
        let mut bars = Vec::new();
        for pair in comparison.pairs.iter().take(MOST_PAIRS) {
            let wh = pair.wh.map(|wh| wh.map(|wh| number::wh(wh) + " Wh")).unwrap_or_default();
            let change = comparison.pair_change(pair);
            let tip = format!("{}: {change} energy per query", pair.title());
            let after = if pair.wh.is_some() { format!("{} ({change})", wh[1]) } else { change };
            let [before, _] = wh;
            let label = format!("Before: {}", pair.load());
            bars.push(Bar {
                label,
                length: Some(100.0),
                figure: before,
                style: Style::BEFORE,
                tip: tip.clone(),
            });
            let length = Some(100.0 + pair.energy_change_percent);
            bars.push(Bar { label: "After".into(), length, figure: after, style: Style::AFTER, tip });
        }
        let mut canvas = Canvas::new((self.width)(1));
        let height = plot::bars(&mut canvas, &bars, "Energy per query (% of before)");
        let mut caption: Vec<String> =
            comparison.warnings.iter().map(|warning| format!("Warning: {warning}")).collect();
        caption.extend(
            (comparison.pairs.len() > MOST_PAIRS).then(|| format!("The first {MOST_PAIRS} pairs are shown.")),
        );
        caption.extend(comparison.notes.iter().cloned());
        let change = comparison.change();
        Ok(Figure {
            title: format!("Energy per query, before and after: {change}"),
            panels: vec![Panel {
                title: format!("From \"{}\" to \"{}\"", comparison.before, comparison.after),
                svg: canvas.svg,
                height,
                readout: Vec::new(),
            }],
            caption: caption.join(" "),
            ..Figure::default()
        })
    }
}

/// A panel's height and readout.
type Drawn = (f64, Vec<(Style, String, String)>);
type Draw<'d, T> = dyn Fn(&mut Canvas, &[(Style, &T)]) -> Result<Drawn> + 'd;

fn history_panel(canvas: &mut Canvas, series: &[(Style, &Vec<Moment>)]) -> Result<Drawn> {
    const MOST_MARKERS: usize = 16;
    let moments = || series.iter().flat_map(|(_, moments)| moments.iter());
    let ends = [moments().min_by_key(|moment| moment.day), moments().max_by_key(|moment| moment.day)];
    let mut ticks: Vec<(f64, String)> =
        ends.into_iter().flatten().map(|end| (f64::from(end.day), end.date.into())).collect();
    ticks.dedup();
    let line = |&(style, moments): &(Style, &Vec<Moment>)| {
        let point = |moment: &Moment| {
            Some(Point {
                x: f64::from(moment.day),
                wh: moment.row.wh?,
                tip: format!("{}: {}", moment.date, tip(&moment.row)),
            })
        };
        let mut path: Vec<(f64, f64)> = Vec::new();
        for (day, wh) in moments.iter().filter_map(|moment| Some((f64::from(moment.day), moment.row.wh?))) {
            // A figure holds until the next run, so the line goes in steps.
            path.extend(path.last().map(|&(_, last)| (day, last)));
            path.push((day, wh));
        }
        let markers = moments
            .iter()
            .rev()
            .step_by(moments.len().div_ceil(MOST_MARKERS))
            .rev()
            .filter_map(point)
            .collect();
        Line { style, path, markers, dots: Vec::new() }
    };
    let lines: Vec<Line> = series.iter().map(line).collect();
    let newest = |&(style, moments): &(Style, &Vec<Moment>)| {
        moments.last().map(|last| (style, naming::series(last.row.run()), figure_with_remark(&last.row)))
    };
    Ok((
        plot::lines(canvas, &lines, &Axis::spanning(ticks), "Date", None),
        series.iter().filter_map(newest).collect(),
    ))
}

/// The default set's accelerators keep their look from chart to chart; others take the looks left free.
fn legend(names: &[&str]) -> Vec<(String, Style)> {
    let usual = |name: &str| power::built_in()[0].kw.iter().position(|(key, _)| key == name);
    let mut free = (1..).filter(|index| !names.iter().any(|name| usual(name) == Some(*index)));
    names
        .iter()
        .map(|name| (name.to_string(), Style(usual(name).or_else(|| free.next()).unwrap_or(0))))
        .collect()
}
