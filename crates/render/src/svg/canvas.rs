//! Drawing one panel. Styles are presentation attributes, which a strict Content-Security-Policy allows.

use wattsheet_core::number::fixed;

use crate::escape;

/// Okabe and Ito's colour-blind-safe palette, with grey and olive for its black and yellow.
const COLOURS: [&str; 8] =
    ["#cc79a7", "#0072b2", "#009e73", "#e69f00", "#56b4e9", "#8c8c8c", "#d55e00", "#999933"];
/// Seven shapes against eight colours, so a pair repeats only after 56.
const SHAPES: [&str; 7] = [
    "M-4.5-3.5h9L0 5z",
    "M-4 0a4 4 0 108 0a4 4 0 10-8 0",
    "M-3.6-3.6h7.2v7.2h-7.2z",
    "M0-5L4.8 3.8h-9.6z",
    "M0-5L5 0 0 5-5 0z",
    "M-1.6-5h3.2v3.4H5v3.2H1.6V5h-3.2V1.6H-5v-3.2h3.4z",
    "M0-5.5l1.6 3.4 3.7.4-2.7 2.6.7 3.7L0 2.8l-3.3 1.8.7-3.7-2.7-2.6 3.7-.4z",
];

/// A series' colour and marker shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style(pub usize);

impl Style {
    pub const BEFORE: Style = Style(5);
    pub const AFTER: Style = Style(1);

    pub fn colour(self) -> &'static str {
        COLOURS[self.0 % COLOURS.len()]
    }

    /// The marker, centred on the origin.
    pub fn marker(self) -> String {
        format!(r#"<path d="{}" fill="{}"/>"#, SHAPES[self.0 % SHAPES.len()], self.colour())
    }
}

/// Positions run from 0 to 1 across and in pixels down. On a page the panel has no width of its own, so
/// it fills any screen while its text keeps its size.
pub(crate) struct Canvas {
    pub svg: String,
    width: Option<f64>,
}

impl Canvas {
    pub fn new(width: Option<f64>) -> Canvas {
        Canvas { svg: String::new(), width }
    }

    fn x(&self, share: f64) -> String {
        self.width.map_or_else(|| fixed(share * 100.0, 2) + "%", |width| fixed(share * width, 1))
    }

    /// `attributes` starts with a space.
    pub fn text(&mut self, (x, y): (f64, f64), attributes: &str, text: &str) {
        let x = self.x(x);
        put!(self.svg, r#"<text x="{x}" y="{}"{attributes}>{}</text>"#, fixed(y, 0), escape::html(text));
    }

    pub fn line(&mut self, from: (f64, f64), to: (f64, f64), attributes: &str) {
        let [x1, y1, x2, y2] = [self.x(from.0), fixed(from.1, 1), self.x(to.0), fixed(to.1, 1)];
        put!(
            self.svg,
            r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="currentColor"{attributes}/>"#
        );
    }

    pub fn path(&mut self, points: &[(f64, f64)], style: Style) {
        let width = self.width.unwrap_or(1000.0);
        let points: Vec<String> =
            points.iter().map(|(x, y)| format!("{},{}", fixed(x * width, 1), fixed(*y, 1))).collect();
        let line = format!(
            r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="1.75""#,
            points.join(" "),
            style.colour()
        );
        match self.width {
            Some(_) => put!(self.svg, "{line}/>"),
            None => put!(
                self.svg,
                r#"<svg viewBox="0 0 1000 1000" height="1000" preserveAspectRatio="none">{line} vector-effect="non-scaling-stroke"/></svg>"#
            ),
        }
    }

    pub fn marker(&mut self, (x, y): (f64, f64), style: Style, tip: &str) {
        let (x, y, marker) = (self.x(x), fixed(y, 1), style.marker());
        match self.width {
            Some(_) => self.with_tip("g", &format!(r#"transform="translate({x} {y})""#), &marker, tip),
            None => self.with_tip("svg", &format!(r#"x="{x}" y="{y}" overflow="visible""#), &marker, tip),
        }
    }

    pub fn dot(&mut self, (x, y): (f64, f64), style: Style, tip: &str) {
        let attributes = format!(
            r#"cx="{}" cy="{}" r="2.5" fill="{}" fill-opacity=".35""#,
            self.x(x),
            fixed(y, 1),
            style.colour()
        );
        self.with_tip("circle", &attributes, "", tip);
    }

    pub fn bar(&mut self, (length, y): (f64, f64), height: f64, style: Style, tip: &str) {
        let (y, height) = (fixed(y, 0), fixed(height, 0));
        let attributes = format!(
            r#"y="{y}" width="{}" height="{height}" rx="1.5" fill="{}""#,
            self.x(length.max(0.003)),
            style.colour()
        );
        self.with_tip("rect", &attributes, "", tip);
    }

    fn with_tip(&mut self, tag: &str, attributes: &str, content: &str, tip: &str) {
        let tip = escape::html(tip);
        match self.width {
            Some(_) => put!(self.svg, "<{tag} {attributes}><title>{tip}</title>{content}</{tag}>"),
            None => put!(self.svg, r#"<{tag} {attributes} data-tip="{tip}">{content}</{tag}>"#),
        }
    }
}
