//! The chart element: legend toggles, a speed slider, the panels and what they read at that speed.

use wattsheet_core::compare::Sides;
use wattsheet_core::number::{exact, plain};
use wattsheet_core::{Result, history};

use super::field::{Field, folded};
use super::{Dress, Element, PAGE_OF_ROWS};
use crate::escape::html;
use crate::report;
use crate::svg::{Figure, Request, Style};

pub(super) fn html_of(element: &Element, dress: Dress) -> Result<String> {
    let Element { dataset, view, .. } = *element;
    let hidden = &element.state().hidden_series;
    let figure = Request { dataset, view, sides: Sides::Detect, hidden, width: &|_| None }.figure()?;
    let mut out = format!(r#"<p class="ws-title"><strong>{}</strong></p>"#, html(&figure.title));
    if dress != Dress::Plain {
        out += &toolbar(element, &figure, dress);
        out += r#"<div class="ws-plot" role="group" tabindex="0" aria-label="Chart. The arrow keys step through its points.">"#;
    }
    out += r#"<div class="ws-panels" data-swap>"#;
    for panel in &figure.panels {
        let title = html(&panel.title);
        put!(
            out,
            r#"<div class="ws-panel"><p class="ws-panel-title">{title}</p><svg width="100%" height="{}" role="img" aria-label="{}: {title}" font-size="12" fill="currentColor">{}</svg>"#,
            exact(panel.height),
            html(&figure.title),
            panel.svg
        );
        let read = |(style, name, figure): &(Style, String, String)| {
            format!("<li>{} {} <strong>{}</strong></li>", key(*style), html(name), html(figure))
        };
        if !panel.readout.is_empty() {
            let when = if view.value("chart") == "history" {
                "Newest".into()
            } else {
                format!("At {} tok/s", plain(view.speed()))
            };
            put!(
                out,
                r#"<ul class="ws-readout"><li>{when}:</li>{}</ul>"#,
                panel.readout.iter().map(read).collect::<String>()
            );
        }
        out += "</div>";
    }
    out += "</div>";
    if dress != Dress::Plain {
        out += r#"<p class="ws-tip" role="status"></p></div>"#;
    }
    if crate::EXTRAS && view.value("chart") == "history" && dress != Dress::Plain {
        let mut all = history::history(dataset, view)?;
        all.truncate(PAGE_OF_ROWS);
        out += &folded("The figures", &report::history(&all).html());
    }
    Ok(out + &element.footer(&figure.caption, dress))
}

fn toolbar(element: &Element, figure: &Figure, dress: Dress) -> String {
    let toggle = |(name, style): &(String, Style)| {
        let pressed = format!(r#" aria-pressed="{}""#, !element.state().hidden_series.contains(name));
        dress.button("series", name, &pressed, &format!("{} {}", key(*style), html(name)))
    };
    let legend: String = figure.legend.iter().map(toggle).collect();
    let mut out = format!(
        r#"<div class="ws-bar"><div class="ws-legend" role="group" aria-label="Show or hide hardware">{legend}</div>"#
    );
    if figure.top_speed > 0.0 {
        let slider = Some([1.0, figure.top_speed.max(element.author().speed()).ceil(), 1.0]);
        let speed = exact(element.view.speed());
        out += &Field {
            name: "at-speed",
            label: "Speed",
            unit: "tok/s",
            value: &speed,
            slider,
            ..Field::default()
        }
        .html(element, dress);
    }
    out + "</div>"
}

fn key(style: Style) -> String {
    format!(
        r#"<svg width="12" height="12" viewBox="-6 -6 12 12" aria-hidden="true">{}</svg>"#,
        style.marker()
    )
}
