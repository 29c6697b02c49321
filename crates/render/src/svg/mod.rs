//! Charts as SVG. The view's `chart` key chooses: `frontier`, `bars`, `compare` or `history`.

mod axis;
mod canvas;
mod figure;
mod plot;
mod words;

pub(crate) use canvas::Style;
pub(crate) use figure::{Figure, Request};
use wattsheet_core::compare::Sides;
use wattsheet_core::{Dataset, Result, View};

use crate::escape;

const MARGIN: f64 = 24.0;
const GAP: f64 = 32.0;
const LINE: f64 = 17.0;
/// A generous width for a character of the 12 px text, as a file cannot measure its font.
const CHARACTER: f64 = 6.8;

/// A chart as a file of its own, with its title, legend, assumptions and `credit`.
pub fn chart(dataset: &Dataset, view: &View, sides: Sides, credit: &str) -> Result<String> {
    chart_without(dataset, view, sides, credit, &[])
}

pub(crate) fn chart_without(
    dataset: &Dataset,
    view: &View,
    sides: Sides,
    credit: &str,
    hidden: &[String],
) -> Result<String> {
    let figure =
        Request { dataset, view, sides, hidden, width: &|panels| Some(layout(panels).1) }.figure()?;
    let (columns, panel_width) = layout(figure.panels.len());
    let width = (panel_width + GAP) * columns as f64 - GAP;
    let mut page = Page { svg: String::new(), y: MARGIN + 12.0 };
    page.text(MARGIN, r#" font-size="17" font-weight="600""#, &figure.title);
    page.y += 8.0;
    let legend = figure.legend.iter().filter(|(name, _)| !hidden.contains(name));
    page.keys(MARGIN, width, legend.map(|(name, style)| (*style, name.clone())).collect());
    for row in figure.panels.chunks(columns) {
        let (top, mut bottom) = (page.y + 30.0, 0.0);
        for (column, panel) in row.iter().enumerate() {
            let left = MARGIN + (panel_width + GAP) * column as f64;
            page.y = top;
            page.text(left, r#" font-size="13" font-weight="600""#, &panel.title);
            put!(page.svg, "<g transform=\"translate({left} {})\">{}</g>\n", top + 8.0, panel.svg);
            page.y += panel.height;
            let readout =
                panel.readout.iter().map(|(style, name, figure)| (*style, format!("{name}: {figure}")));
            page.keys(left, panel_width, readout.collect());
            bottom = page.y.max(bottom);
        }
        page.y = bottom;
    }
    page.y += 10.0;
    for line in wrap(&format!("{} {credit}", figure.caption), (width / CHARACTER * 1.08) as usize) {
        page.y += LINE;
        page.text(MARGIN, r#" fill-opacity=".75""#, &line);
    }
    let (width, height) = (width + 2.0 * MARGIN, page.y + MARGIN);
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" color=\"#1d2127\" fill=\"#1d2127\">\n\
         <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
        escape::html(&figure.title),
        page.svg
    ))
}

/// The number of columns and each one's width.
fn layout(panels: usize) -> (usize, f64) {
    match panels {
        0 | 1 => (1, 680.0),
        2 | 4 => (2, 440.0),
        _ => (3, 380.0),
    }
}

/// A file being written from the top down.
struct Page {
    svg: String,
    y: f64,
}

impl Page {
    fn text(&mut self, x: f64, attributes: &str, text: &str) {
        put!(self.svg, "<text x=\"{x}\" y=\"{}\"{attributes}>{}</text>\n", self.y, escape::html(text));
    }

    /// Markers with their names, flowing over as many lines as they need.
    fn keys(&mut self, left: f64, width: f64, keys: Vec<(Style, String)>) {
        let mut x = f64::INFINITY;
        for (style, name) in keys {
            let room = 28.0 + (name.chars().count() as f64 * CHARACTER * 0.9).round();
            if x + room > left + width {
                (x, self.y) = (left, self.y + LINE + 1.0);
            }
            put!(self.svg, "<g transform=\"translate({} {})\">{}</g>", x + 5.0, self.y - 4.0, style.marker());
            self.text(x + 14.0, "", &name);
            x += room;
        }
    }
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_ascii_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => put!(*line, " {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}
