//! A table's search, filters and choice of columns.

use wattsheet_core::reference::{Equivalent, model_title};
use wattsheet_core::{Column, Fact, Result};

use super::field::{Field, folded};
use super::{Dress, Element};
use crate::escape::html;

const FILTERS: [(&str, Column); 5] = [
    ("model", Column::Fact(Fact::Model)),
    ("precision", Column::Fact(Fact::Precision)),
    ("workload", Column::Workload),
    ("hardware", Column::Fact(Fact::Hardware)),
    ("framework", Column::Fact(Fact::Framework)),
];
const MOST_CHOICES: usize = 200;
const OPTIONAL_COLUMNS: &str = "workload speed e2el_s ttft_s details wh wh_half ps5_min equivalent gco2e water_ml cost \
    wh_per_m_tokens j_per_output_token kw_per_gpu total_tok_s_per_gpu gpus concurrency date id";

pub(super) fn toolbar(element: &Element, dress: Dress) -> Result<String> {
    let (view, author) = (element.view, element.author());
    let mut filters = String::new();
    for (key, column) in FILTERS {
        let values = element.dataset.names(column, author)?;
        if (2..=MOST_CHOICES).contains(&values.len()) {
            let current = view.get(key).filter(|_| view.get(key) != author.get(key)).unwrap_or("");
            let several = (!current.is_empty() && !values.contains(&current)).then_some(current);
            let choices = values.into_iter().chain(several).map(|value| (value, model_title(value)));
            let options: Vec<(&str, &str)> = [("", "All")].into_iter().chain(choices).collect();
            let label = column.heading(&view.assumptions);
            filters +=
                &Field { name: key, label: &label, value: current, options: &options, ..Field::default() }
                    .html(element, dress);
        }
    }
    // The page holds only the runs that the author's keys keep, so a reader could not loosen those.
    if author.get("min-speed").is_none() && view.selection.at_speed.is_none() {
        let field = Field {
            name: "min-speed",
            label: "Least speed",
            unit: "tok/s",
            placeholder: "any",
            ..Field::default()
        };
        filters += &Field { value: view.value("min-speed"), ..field }.html(element, dress);
    }
    let mut search = String::new();
    if author.get("search").is_none() {
        let typed = element.state().entry("search").map_or(view.value("search"), |entry| &entry.text);
        search = format!(
            r#"<input type="search" name="search" value="{}" placeholder="Search" aria-label="Search the rows" autocomplete="off"{}>"#,
            html(typed),
            dress.off()
        );
    }
    let frontier = match view.selection.at_speed {
        None => dress.checkbox("frontier", "true", view.selection.frontier, "Frontier only"),
        Some(_) => String::new(),
    };
    let shown = view.columns();
    let optional = OPTIONAL_COLUMNS.split_ascii_whitespace().filter_map(|id| Column::parse(id).ok());
    let checkbox = |column: Column| match column.lacks(&view.assumptions) {
        Some(key) => Dress::Waiting.checkbox(
            "columns",
            column.id(),
            false,
            &format!("{} (set {key} first)", column.heading(&view.assumptions)),
        ),
        None => dress.checkbox(
            "columns",
            column.id(),
            shown.contains(&column),
            &column.heading(&view.assumptions),
        ),
    };
    let repeats_ps5 =
        |column: &Column| *column == Column::Equivalent && view.assumptions.equivalent == Equivalent::ps5();
    let columns: String = optional.filter(|column| !repeats_ps5(column)).map(checkbox).collect();
    let options = format!(
        r#"<div class="ws-filters">{filters}</div><fieldset class="ws-columns"><legend>Columns</legend>{columns}</fieldset>"#
    );
    Ok(format!(r#"<div class="ws-bar">{search}{frontier}{}</div>"#, folded("Filter and columns", &options)))
}
