//! The chart element: legend toggles, a speed slider, the panels and what they read at that speed.

use wattsheet_core::compare::Sides;
use wattsheet_core::history::{Course, courses};
use wattsheet_core::number::{exact, plain};
use wattsheet_core::{Chart, Result, Wording};

use super::dress::Dress;
use super::field::{Field, Slider};
use super::parts::{folded, footer};
use super::{Element, Kind, PAGE_OF_ROWS};
use crate::markup::{Html, append, html};
use crate::output::report;
use crate::svg::{self, Entry, Figure, Panel, Request, Style, Surface};

impl Element<'_> {
    /// A chart as an SVG file.
    pub fn svg(&self) -> Result<String> {
        self.titled_svg().map(|(_, file)| file.into_string())
    }

    /// A chart's title, as plain text, and its [`svg`](Element::svg).
    pub fn titled_svg(&self) -> Result<(String, Html)> {
        let figure = match self.kind {
            Kind::Usage => self.usage_figure()?,
            _ if self.shows_drivers() => svg::drivers::figure(&self.drivers()?),
            _ => self.figure(Surface::File)?,
        };
        let file = svg::file(&figure, &self.state().hidden_series, &self.about.credit_sentence());
        Ok((figure.title, file))
    }

    fn figure(&self, surface: Surface) -> Result<Figure> {
        let Element { dataset, view, .. } = *self;
        svg::draw(&Request {
            dataset,
            view,
            sides: Sides::Detect,
            hidden: &self.state().hidden_series,
            surface,
        })
    }
}

pub(super) fn draw(element: &Element, dress: Dress) -> Result<Html> {
    let figure = element.figure(Surface::Page)?;
    let is_history = element.view.element.chart == Chart::History;
    let readout_title =
        if is_history { "Newest".into() } else { format!("At {} tokens/s", plain(element.view.speed())) };
    let toolbar = if dress == Dress::Plain { Html::new() } else { toolbar(element, &figure, dress) };
    let mut out = plot(&figure, &toolbar, &readout_title, dress);
    if cfg!(feature = "analyses") && is_history && dress != Dress::Plain {
        let courses = courses(element.dataset, element.view, svg::MOST_MARKERS)?;
        let series: Vec<_> = courses.iter().take(PAGE_OF_ROWS).map(Course::ends).collect();
        out.push(folded("The figures", &report::history_in(Wording::Everyday, &series).to_html()));
    }
    out.push(footer(element, &figure.caption, &figure.assumed, dress));
    Ok(out)
}

/// A chart whose legend only names its series.
pub(super) fn without_toolbar(figure: &Figure, dress: Dress) -> Html {
    let mut items = Html::new();
    for Entry { name, style, .. } in &figure.legend {
        append!(items, "<li>{series}</li>", series = marked(*style, name));
    }
    let legend =
        if items.is_empty() { items } else { html!(r#"<ul class="ws-readout">{items}</ul>"#, items) };
    plot(figure, &legend, "", dress)
}

/// The title, what stands `above` the panels, and the panels.
fn plot(figure: &Figure, above: &Html, readout_title: &str, dress: Dress) -> Html {
    let mut panels = html!(r#"<div class="ws-panels" data-swap>"#);
    for panel in &figure.panels {
        write_panel(&mut panels, panel, &figure.title, readout_title);
    }
    append!(panels, "</div>");
    if dress != Dress::Plain {
        panels = html!(
            r#"<div class="ws-plot" role="group" tabindex="0" aria-label="Chart. The arrow keys step through its points.">{panels}<p class="ws-tip" role="status"></p></div>"#,
            panels
        );
    }
    html!(
        r#"<p class="ws-title"><strong>{title}</strong></p>{above}{panels}"#,
        title = figure.title,
        above,
        panels
    )
}

fn write_panel(out: &mut Html, panel: &Panel, chart_title: &str, readout_title: &str) {
    append!(
        out,
        r#"<div class="ws-panel"><p class="ws-panel-title">{title}</p><svg width="100%" height="{height}" role="img" aria-label="{chart_title}: {title}" font-size="12" fill="currentColor">{drawing}</svg>"#,
        title = panel.title,
        height = exact(panel.height),
        chart_title,
        drawing = panel.svg
    );
    if !panel.readout.is_empty() {
        append!(out, r#"<ul class="ws-readout"><li>{readout_title}:</li>"#, readout_title);
        for reading in &panel.readout {
            let series = marked(reading.style, &reading.series);
            append!(out, "<li>{series} <strong>{figure}</strong></li>", series, figure = reading.figure);
        }
        append!(out, "</ul>");
    }
    append!(out, "</div>");
}

fn toolbar(element: &Element, figure: &Figure, dress: Dress) -> Html {
    let mut out = html!(
        r#"<div class="ws-bar"><div class="ws-legend" role="group" aria-label="Show or hide hardware">"#
    );
    for Entry { key, name, style } in &figure.legend {
        let is_shown = !element.state().hidden_series.contains(key);
        out.push(dress.toggle("series", key, is_shown, &marked(*style, name)));
    }
    append!(out, "</div>");
    if figure.top_speed > 0.0 {
        let most = figure.top_speed.max(element.author().speed()).ceil();
        let speed = exact(element.view.speed());
        let slider = Some(Slider { least: 1.0, most, step: 1.0 });
        let field = Field {
            name: "at-speed",
            label: "Speed",
            unit: "tokens/s",
            value: &speed,
            slider,
            ..Field::default()
        };
        out.push(field.draw(element, dress));
    }
    let hidden = &element.state().hidden_series;
    let is_all_hidden = !hidden.is_empty() && figure.legend.iter().all(|entry| hidden.contains(&entry.key));
    let message = is_all_hidden.then_some("Everything is hidden. Choose hardware above to show it.");
    append!(out, r#"</div><p class="ws-all-hidden" role="status">{message}</p>"#, message);
    out
}

/// A series' name after its marker.
fn marked(style: Style, name: &str) -> Html {
    html!(
        r#"<svg width="12" height="12" viewBox="-6 -6 12 12" aria-hidden="true">{marker}</svg> {name}"#,
        marker = style.marker(),
        name
    )
}
