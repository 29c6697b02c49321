//! What a change did, in one sentence: for a screen reader, and for the bar of changes.

use wasm_bindgen::prelude::*;
use wattsheet_core::{Column, Table};
use wattsheet_render::Kind;

use super::Page;
use super::group::Group;
use super::placed::Placed;

#[wasm_bindgen]
impl Page {
    /// Has the controls `id` tell a screen reader the first figure of their group.
    pub fn announce(&mut self, id: usize) {
        let Some(controls) = self.get(id).filter(|placed| placed.kind == Kind::Controls) else { return };
        let figure = self.leading_figure(controls.group);
        if let Some(controls) = self.edit(id) {
            controls.state.announcement = figure.unwrap_or_else(|| "The figures have changed.".into());
        }
    }
}

impl Page {
    /// The first figure of a group that can be said in a sentence.
    pub(super) fn leading_figure(&self, group: usize) -> Option<String> {
        self.members(group)
            .find_map(|placed| {
                let figure = first_figure(placed, &self.groups[group]);
                // A light pack may lack the runs that it takes.
                if placed.dataset().take_miss() { Some(String::new()) } else { figure }
            })
            .filter(|figure| !figure.is_empty())
    }
}

/// The answer to "My query", a value, or a table's first row. Empty where the figure that leads cannot be given.
fn first_figure(placed: &Placed, group: &Group) -> Option<String> {
    let assumptions = &group.assumptions;
    if placed.kind == Kind::Estimate {
        let headline = || placed.element(&placed.view(assumptions).ok()?, group).headline().ok();
        return Some(if cfg!(feature = "analyses") { headline().unwrap_or_default() } else { String::new() });
    }
    let is_value = placed.kind == Kind::Value && placed.author.is_simple_value();
    if !is_value && placed.kind != Kind::Table {
        return None;
    }
    let (dataset, view) = (placed.dataset(), placed.view(assumptions).ok()?);
    let table =
        if is_value { Table::for_value(dataset, &view) } else { Table::first(dataset, &view, 1) }.ok()?;
    let (subject, column, figure) = match placed.kind {
        Kind::Value => ("figure", view.element.column, table.value(&view).ok()?),
        _ => ("row", Column::Wh, Column::Wh.cell(table.rows.first()?, &view.assumptions)),
    };
    let unit = if column == Column::Wh { "Wh per query".into() } else { column.label(&view.assumptions) };
    Some(format!("The first {subject} is now {figure} {unit}."))
}
