//! The two shapes of panel: lines on a log Wh axis, and horizontal bars.

use super::axis::Axis;
use super::canvas::{Canvas, Style};

const MUTED: &str = r#" fill-opacity=".75""#;
const CENTRED: &str = r#" text-anchor="middle" fill-opacity=".75""#;
const GRID_LINE: &str = r#" stroke-opacity=".14""#;
const AXIS_LINE: &str = r#" stroke-opacity=".5""#;

/// A point in data units, with its details.
pub(crate) struct Point {
    pub x: f64,
    pub wh: f64,
    pub tip: String,
}

pub(crate) struct Line {
    pub style: Style,
    pub path: Vec<(f64, f64)>,
    pub markers: Vec<Point>,
    pub dots: Vec<Point>,
}

pub(crate) struct Bar {
    pub label: String,
    /// `None` draws only the label.
    pub length: Option<f64>,
    pub figure: String,
    pub style: Style,
    pub tip: String,
}

/// Draws lines over `across`, with a labelled upright rule if there is one. Gives the height.
pub(crate) fn lines(
    canvas: &mut Canvas,
    lines: &[Line],
    across: &Axis,
    title: &str,
    rule: Option<(f64, &str)>,
) -> f64 {
    const TOP: f64 = 38.0;
    const BOTTOM: f64 = 288.0;
    let energies =
        || lines.iter().flat_map(|line| line.markers.iter().chain(&line.dots)).map(|point| point.wh);
    let up =
        Axis::log(energies().reduce(f64::min).unwrap_or(1.0), energies().reduce(f64::max).unwrap_or(1.0));
    let x = |value: f64| 0.09 + 0.87 * across.share(value);
    let y = |wh: f64| BOTTOM - (BOTTOM - TOP) * up.share(wh);

    canvas.text((0.0, 13.0), MUTED, "Wh per query (log scale)");
    for (wh, label) in &up.ticks {
        canvas.line((0.0, y(*wh)), (1.0, y(*wh)), GRID_LINE);
        canvas.text((0.0, y(*wh) - 4.0), MUTED, label);
    }
    canvas.line((0.0, BOTTOM), (1.0, BOTTOM), AXIS_LINE);
    for (value, label) in &across.ticks {
        canvas.line((x(*value), BOTTOM), (x(*value), BOTTOM + 5.0), AXIS_LINE);
        canvas.text((x(*value), BOTTOM + 19.0), CENTRED, label);
    }
    canvas.text((0.5, BOTTOM + 37.0), CENTRED, title);
    if let Some((value, label)) = rule {
        canvas.line(
            (x(value), TOP - 2.0),
            (x(value), BOTTOM),
            r#" stroke-opacity=".6" stroke-dasharray="3 3""#,
        );
        canvas.text((x(value).clamp(0.17, 0.9), TOP - 7.0), CENTRED, label);
    }
    for line in lines {
        line.dots.iter().for_each(|dot| canvas.dot((x(dot.x), y(dot.wh)), line.style, &dot.tip));
    }
    for line in lines {
        if line.path.len() > 1 {
            canvas.path(
                &line.path.iter().map(|&(value, wh)| (x(value), y(wh))).collect::<Vec<_>>(),
                line.style,
            );
        }
        line.markers
            .iter()
            .for_each(|point| canvas.marker((x(point.x), y(point.wh)), line.style, &point.tip));
    }
    BOTTOM + 44.0
}

/// Draws bars from zero, each under its label, so that long names fit a phone. Gives the height.
pub(crate) fn bars(canvas: &mut Canvas, bars: &[Bar], title: &str) -> f64 {
    const PITCH: f64 = 34.0;
    let across = Axis::linear(bars.iter().filter_map(|bar| bar.length).fold(0.0, f64::max));
    let x = |value: f64| 0.95 * across.share(value);
    let bottom = bars.len() as f64 * PITCH + 2.0;
    for (index, bar) in bars.iter().enumerate() {
        let top = index as f64 * PITCH;
        canvas.text((0.0, top + 13.0), "", &bar.label);
        canvas.text((0.95, top + 13.0), r#" text-anchor="end" font-weight="600""#, &bar.figure);
        if let Some(length) = bar.length {
            canvas.bar((x(length), top + 18.0), 10.0, bar.style, &bar.tip);
        }
    }
    canvas.line((0.0, bottom), (0.95, bottom), AXIS_LINE);
    for (value, label) in &across.ticks {
        canvas.line((x(*value), bottom), (x(*value), bottom + 5.0), AXIS_LINE);
        canvas.text((x(*value), bottom + 19.0), if *value == 0.0 { MUTED } else { CENTRED }, label);
    }
    canvas.text((0.475, bottom + 37.0), CENTRED, title);
    bottom + 44.0
}
