//! Charts as SVG. The view's `chart` key chooses: `frontier`, `bars`, `compare`, `history` or `drivers`.
//! `power` is drawn from logs, not from runs.

mod axis;
mod bars;
mod canvas;
mod comparison;
pub(crate) mod drivers;
mod figure;
mod file;
mod frontier;
mod history;
mod panels;
mod plot;
mod power;
mod speed;
pub(crate) mod spread;
mod style;
mod thin;
pub(crate) mod timeline;
mod words;

pub(crate) use figure::{Entry, Figure, Panel, Request, Surface};
pub(crate) use file::file;
pub(crate) use frontier::MOST_DOTS_ON_A_PAGE;
pub(crate) use history::MOST_MARKERS;
pub use power::{PowerPanel, RunWindow};
pub(crate) use style::Style;
use wattsheet_core::compare::Sides;
use wattsheet_core::{Chart, Dataset, Error, Result, View};

/// A chart as a file of its own, with its title, legend, assumptions and `credit`.
pub fn chart(dataset: &Dataset, view: &View, sides: Sides, credit: &str) -> Result<String> {
    let figure = draw(&Request { dataset, view, sides, hidden: &[], surface: Surface::File })?;
    Ok(file(&figure, &[], credit).into_string())
}

/// The chart `power` as a file of its own, with a panel for each log.
pub fn power_chart(logs: &[PowerPanel], credit: &str) -> String {
    file(&power::draw(logs), &[], credit).into_string()
}

/// The chart that the request's view names.
pub(crate) fn draw(request: &Request) -> Result<Figure> {
    match request.view.element.chart {
        Chart::Compare if cfg!(feature = "extras") => comparison::draw(request),
        Chart::History if cfg!(feature = "analyses") => history::draw(request),
        Chart::Drivers if cfg!(feature = "analyses") => drivers::draw(request),
        Chart::Power if cfg!(feature = "extras") => Err(Error::new("a page holds no power log to draw")
            .fix("write the chart with `wattsheet chart --chart power`, and show that file as an image")),
        Chart::Bars => bars::draw(request),
        _ => frontier::draw(request),
    }
}
