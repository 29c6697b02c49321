//! The table element: its rows and each row's sum.

use wattsheet_core::number::{self, counted, grouped};
use wattsheet_core::{Column, Fact, Result, Row, Table, explain};

use super::field;
use super::toolbar::toolbar;
use super::{Dress, Element, PAGE_OF_ROWS};
use crate::document::{notes_html, scrolling};
use crate::escape::html;
use crate::report::{row_notes, table_notes};
use crate::sheet::{Heading, headings};

const HEADINGS_EXPLAINED: &str = "Wh/Q is watt-hours a query, Intvty the tokens a second that one user sees, and \
    E2EL the time to a whole answer. 1k/8k is 1,024 tokens in and 8,192 out.";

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
    let (body, count, caption, mut notes, has_more) =
        match Table::first(element.dataset, element.view, most_rows) {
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
    notes.push(HEADINGS_EXPLAINED.into());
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
    match element.dataset.names(Column::Fact(Fact::Hardware), element.view) {
        Ok(hardware) if table.rows.len() < table.total_rows => table.caption_for(&hardware),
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
    let in_view = element.state().rows_in_view;
    put!(out, "</tr></thead><tbody data-swap{}>", if in_view.is_some() { r#"="start""# } else { "" });
    for row in table.rows.iter().take(in_view.unwrap_or(usize::MAX)) {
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
