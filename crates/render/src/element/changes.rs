//! The bar that says how a site's page differs from its author's, with the way back.

use wattsheet_core::control_name;
use wattsheet_core::everyday::{hardware_name, model_name};
use wattsheet_core::number::{parse_decimal, percent};
use wattsheet_core::reference::Grid;

use super::dress::Dress;
use super::state::{HIDE, MORE, OPEN};
use crate::markup::{Html, html};

/// What a reader has changed on a page, in words.
#[derive(Clone, Debug, Default)]
pub struct Changes(String);

impl Changes {
    /// Adds a choice as the page's address holds it. What changes no figure, such as an open row, goes unsaid.
    pub fn add(&mut self, name: &str, value: &str) {
        let said = |label: &str, value: &str| [label, ": ", value].concat();
        let words = match (name, name.strip_prefix("kw.")) {
            (OPEN | MORE | "length-unit", _) => return,
            (HIDE, _) => said("Hidden", &hardware_name(value)),
            ("sort", _) => "Order of rows".into(),
            ("columns", _) => "Columns".into(),
            ("frontier", _) => "Choice of rows".into(),
            (_, Some(hardware)) if value.is_empty() => hardware_name(hardware) + " kW",
            (_, Some(hardware)) => said(&hardware_name(hardware), value) + " kW",
            _ => said(control_name(name), &in_words(name, value)),
        };
        if !self.0.is_empty() {
            self.0 += " · ";
        }
        self.0 += &words;
    }

    /// The bar; nothing where the page is the author's. `figure` is a sentence with the page's leading figure, which
    /// on a phone is out of sight from the controls.
    pub fn to_html(&self, figure: &str) -> Html {
        if self.0.is_empty() {
            return Html::new();
        }
        html!(
            r#"<aside aria-label="Your changes"><div><p class="ws-now">{figure}</p><p><strong>Not the author's view.</strong> {changes}</p></div>{undo}</aside>"#,
            figure,
            changes = self.0,
            undo = Dress::Live.button("undo", "", "Undo all")
        )
    }
}

fn in_words(name: &str, value: &str) -> String {
    match name {
        "utilization" | "idle" => parse_decimal(value).map(percent).unwrap_or_default(),
        "hardware" => hardware_name(value),
        "model" => model_name(value),
        "grid" => Grid::find(value).map_or(value, |grid| grid.name).into(),
        _ => value.into(),
    }
}
