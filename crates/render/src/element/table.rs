//! The table element: its toolbar, rows and each row's sum.

use wattsheet_core::number::{self, counted, grouped};
use wattsheet_core::order::distinct;
use wattsheet_core::reference::{Equivalent, model_title};
use wattsheet_core::{Column, Fact, Result, Row, Table, explain};

use super::field::{self, Field, folded};
use super::{Dress, Element, PAGE_OF_ROWS};
use crate::document::{notes_html, scrolling};
use crate::escape::html;
use crate::report::{row_notes, table_notes};
use crate::sheet::{Heading, headings};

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

/// The first `most_rows` rows, their caption and notes, with no control.
pub(super) fn plain(element: &Element, most_rows: usize) -> Result<String> {
    let table = Table::first(element.dataset, element.view, most_rows)?;
    let part =
        if table.rows.len() < table.total_rows { format!("<p>{}</p>", count(&table)) } else { String::new() };
    let (grid, footer) =
        (grid(element, &table, Dress::Plain), element.footer(&caption(element, &table), Dress::Plain));
    Ok(format!(r#"<div class="ws ws-table">{grid}{part}{footer}{}</div>"#, notes_html(&table_notes(&table))))
}

pub(super) fn html_of(element: &Element, dress: Dress) -> Result<String> {
    let most_rows = PAGE_OF_ROWS * (element.state().more_pages + 1);
    let (body, count, caption, notes, has_more) = match Table::first(element.dataset, element.view, most_rows)
    {
        Ok(table) => {
            let has_more = table.rows.len() < table.total_rows;
            (
                grid(element, &table, dress),
                count(&table),
                caption(element, &table),
                table_notes(&table),
                has_more,
            )
        }
        Err(error) if dress == Dress::Live => {
            (field::problem(&error), "No rows.".into(), String::new(), Vec::new(), false)
        }
        Err(error) => return Err(error),
    };
    let csv = match field::link(&element.about.csv_url, "All rows as CSV") {
        link if dress == Dress::Waiting && !link.is_empty() => link,
        _ => dress.button("csv", "", "", "All rows as CSV"),
    };
    let more = if has_more { dress.button("more", "", "", "Show more") + &csv } else { String::new() };
    Ok(format!(
        r#"{}<div class="ws-notice" role="status">{}</div><div>{body}</div><div class="ws-count"><span role="status">{count}</span>{more}</div><div>{}</div>{}"#,
        toolbar(element, dress)?,
        notes_html(&element.state().notices),
        notes_html(&notes),
        element.footer(&caption, dress)
    ))
}

/// A table that shows a part names the power of the rest too, so that its caption does not change as it grows.
fn caption(element: &Element, table: &Table) -> String {
    match element.dataset.selected(element.view) {
        Ok(runs) if table.rows.len() < table.total_rows => {
            table.caption_for(&distinct(&mut runs.iter().map(|run| run.text(Fact::Hardware))))
        }
        _ => table.caption(),
    }
}

fn count(table: &Table) -> String {
    match table.rows.len() {
        shown if shown < table.total_rows => {
            format!("Showing {} of {}.", grouped(shown as f64), counted(table.total_rows, "row"))
        }
        shown => counted(shown, "row") + ".",
    }
}

fn toolbar(element: &Element, dress: Dress) -> Result<String> {
    let (view, author) = (element.view, element.author());
    let runs = element.dataset.selected(author)?;
    let mut filters = String::new();
    for (key, column) in FILTERS {
        let values = distinct(&mut runs.iter().map(|run| match column {
            Column::Fact(fact) => run.text(fact),
            _ => run.workload(),
        }));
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

fn grid(element: &Element, table: &Table, dress: Dress) -> String {
    let headings = headings(table);
    let (sorted_by, descends) = element.view.selection.sort.first().copied().unwrap_or((Column::Wh, false));
    let mut out = String::from("<table><thead><tr>");
    for heading in &headings {
        let (id, text, class) = (&heading.id, &heading.text, heading.class());
        let order = if descends { r#" aria-sort="descending""# } else { r#" aria-sort="ascending""# };
        let text = html(text).to_string();
        let content = if dress == Dress::Plain { text } else { dress.button("sort", id, "", &text) };
        put!(
            out,
            r#"<th scope="col" data-col="{id}"{class}{}>{content}</th>"#,
            if *id == sorted_by.id() { order } else { "" }
        );
    }
    out.push_str("</tr></thead><tbody data-swap>");
    for row in &table.rows {
        write_row(&mut out, element, table, &headings, row, dress);
    }
    out.push_str("</tbody></table>");
    if dress == Dress::Plain { out } else { scrolling("Energy per query", &out) }
}

fn write_row(
    mut out: &mut String,
    element: &Element,
    table: &Table,
    headings: &[Heading],
    row: &Row,
    dress: Dress,
) {
    let (id, rules) = (row.run().id().to_string(), row.rules());
    let is_open = dress == Dress::Live && element.state().open_rows.contains(&id);
    put!(out, r#"<tr data-run="{id}""#);
    if !rules.is_empty() {
        let names: Vec<&str> = rules.iter().map(|rule| rule.id()).collect();
        put!(out, r#" data-findings="{}""#, names.join(" "));
    }
    out.push_str(if row.run().is_readers() { r#" class="ws-own">"# } else { ">" });
    let opener = table.columns.iter().position(|column| *column == Column::Details).unwrap_or(0);
    for (index, (column, heading)) in table.columns.iter().zip(headings).enumerate() {
        let cell = column.cell(row, &table.assumptions);
        put!(out, r#"<td data-col="{}"{}"#, heading.id, heading.class());
        if heading.is_numeric && dress != Dress::Plain {
            put!(out, r#" data-label="{}""#, html(&heading.text));
        }
        // The change and the flags are drawn by the stylesheet, so a cell's text stays the figure alone.
        let authors = element
            .changed_from()
            .filter(|_| *column == Column::Wh)
            .and_then(|author| row.wh_under(&author.assumptions));
        if let Some((authors, wh)) = authors.zip(row.wh).filter(|(authors, wh)| authors != wh) {
            let change = number::signed_percent(number::percent_change(authors, wh), 0);
            put!(out, r#" data-change="{change}" title="The author's figure is {}""#, number::wh(authors));
        }
        if index == opener && dress != Dress::Plain {
            let flags = rules.iter().map(|rule| rule.id()).chain(row.run().is_readers().then_some("yours"));
            let flags = Some(flags.collect::<Vec<_>>().join(", ")).filter(|flags| !flags.is_empty());
            let flags = flags.map(|flags| format!(r#" data-flags="{flags}""#)).unwrap_or_default();
            let attributes = format!(r#" aria-expanded="{is_open}" data-focus="{id}"{flags}"#);
            put!(out, ">{}</td>", dress.button("open", &id, &attributes, &html(&cell).to_string()));
        } else {
            put!(out, ">{}</td>", html(&cell));
        }
    }
    out.push_str("</tr>");
    if is_open {
        put!(out, r#"<tr class="ws-sum"><td colspan="{}"><dl>"#, headings.len());
        for step in explain::steps(row, &table.assumptions) {
            put!(
                out,
                "<dt>{}</dt><dd>{}<small>{}</small></dd>",
                step.name,
                html(&step.working),
                html(&step.source)
            );
        }
        put!(out, "<dt>ID</dt><dd>{id}</dd></dl>{}</td></tr>", notes_html(&row_notes(row)));
    }
}
