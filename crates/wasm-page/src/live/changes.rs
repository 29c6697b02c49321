//! What a reader types and presses.

use wasm_bindgen::prelude::*;
use wattsheet_core::keys::{self, Form, KeyKind};
use wattsheet_core::number::exact;
use wattsheet_core::{Column, Error, Result, View};
use wattsheet_render::Kind;
use wattsheet_render::element::Entry;

use super::Page;
use super::placed::Placed;

#[wasm_bindgen]
impl Page {
    /// Takes what is in the field `name`. If it is no valid value, the field says why and the figures stay.
    pub fn input(&mut self, id: usize, name: &str, text: &str) {
        let error = self.set(id, name, text).err();
        self.change(id, &mut |placed| {
            placed.state.entries.retain(|entry| entry.name != name);
            placed.state.entries.push(Entry::new(name, text, error.clone()));
        });
    }

    /// Takes a button's `data-action` and value.
    pub fn press(&mut self, id: usize, action: &str, value: &str) {
        let Some(placed) = self.get(id) else { return };
        let group = placed.group;
        let Ok(view) = placed.view(&self.groups[group]) else { return };
        match action {
            "set" => value
                .split(' ')
                .filter_map(|pair| pair.split_once('='))
                .for_each(|(name, value)| _ = self.set(id, name, value)),
            "sort" => _ = self.set(id, "sort", &sorted_by(&view, value)),
            "column" => _ = self.set(id, "columns", &toggled_column(&view, value)),
            "clear-kw" => self.clear_kw(group, &view),
            "reset" => self.reset(group),
            #[cfg(feature = "extras")]
            "forget" => self.set_own_runs(group, Vec::new()),
            "more" => self.change(id, &mut |placed| placed.state.more_pages += 1),
            "open" => self.change(id, &mut |placed| toggle(&mut placed.state.open_rows, value)),
            "series" => self.change(id, &mut |placed| toggle(&mut placed.state.hidden_series, value)),
            _ => {}
        }
    }
}

impl Page {
    /// Sets an assumption for the element's group, or any other key for the element alone.
    pub(super) fn set(&mut self, id: usize, name: &str, text: &str) -> Result<()> {
        let key = keys::parse(name)?;
        let Some(placed) = self.get(id) else { return Ok(()) };
        let group = placed.group;
        let is_optional = match key.kind {
            KeyKind::Selection => name != "at-speed",
            _ => {
                key.kind == KeyKind::Assumption
                    && key.form != Form::Family
                    && placed.author.value(name).is_empty()
            }
        };
        if text.trim().is_empty() && !is_optional {
            return Err(Error::new(format!("`{name}` needs a value")));
        }
        // Alone in a view, the key comes back in its standard spelling, with its value in standard form.
        let mut alone = View::default();
        alone.assumptions.custom_sets.clone_from(&placed.author.assumptions.custom_sets);
        alone.set(name, text)?;
        let (name, value) = alone.pairs().next().map_or((name, None), |(name, value)| (name, Some(value)));

        if key.kind != KeyKind::Assumption {
            let value =
                value.filter(|value| key.kind == KeyKind::Query || !is_authors(&placed.author, name, value));
            self.linked = if key.kind == KeyKind::Selection { Some(id) } else { self.linked };
            self.change(id, &mut |placed| {
                placed.overrides.set(name, value);
                placed.state.entries.retain(|entry| entry.name != name);
                placed.state.copied = None;
            });
            return Ok(());
        }
        let before = self.groups[group].overrides.clone();
        self.groups[group].overrides.set(name, None);
        let changes_nothing = |placed: &Placed| {
            value.is_none_or(|value| {
                placed.view(&self.groups[group]).is_ok_and(|view| is_authors(&view, name, value))
            })
        };
        if !self.members(group).all(changes_nothing) {
            self.groups[group].overrides.set(name, value);
        }
        // Only another power set can leave a run without a figure.
        let failure = self.members(group).filter(|_| name == "power-set").find_map(|placed| {
            placed.view(&self.groups[group]).and_then(|view| placed.can_show(&view)).err()
        });
        if let Some(error) = failure {
            self.groups[group].overrides = before;
            return Err(error);
        }
        self.change_group(group, &mut |placed| {
            placed.state.entries.retain(|entry| entry.name != name);
            placed.state.copied = None;
        });
        Ok(())
    }

    /// Goes back to the author's assumptions, but for a kW figure that only the reader's own runs need.
    fn reset(&mut self, group: usize) {
        let own_runs = std::mem::take(&mut self.groups[group].own_runs);
        let is_needed = |key: &str| {
            own_runs.iter().any(|run| run.text(wattsheet_core::Fact::Hardware) == key)
                && View::default().assumptions.hardware_power(key).is_err()
        };
        self.groups[group].overrides.0.retain(|(name, _)| name.strip_prefix("kw.").is_some_and(is_needed));
        self.groups[group].own_runs = own_runs;
        self.change_group(group, &mut |placed| {
            placed.state.notices.clear();
            placed.state.copied = None;
            if placed.kind == Kind::Controls {
                placed.state.entries.clear();
            }
        });
    }

    /// Hands every accelerator that the power set can price back to it.
    fn clear_kw(&mut self, group: usize, view: &View) {
        let mut bare = view.assumptions.clone();
        bare.kw.clear();
        for (key, _) in view.assumptions.kw.iter().filter(|(key, _)| bare.hardware_power(key).is_ok()) {
            let name = format!("kw.{key}");
            let is_authors = self.members(group).any(|placed| placed.author.get(&name).is_some());
            self.groups[group].overrides.set(&name, is_authors.then_some(""));
        }
        self.change_group(group, &mut |placed| {
            placed.state.entries.retain(|entry| !entry.name.starts_with("kw."))
        });
    }
}

/// Whether `view` already has this value, given or not.
fn is_authors(view: &View, name: &str, value: &str) -> bool {
    match name.strip_prefix("kw.") {
        Some(key) if view.get(name).is_none() && !view.assumptions.is_measured() => {
            view.assumptions.hardware_power(key).is_ok_and(|power| exact(power.facility_kw) == value)
        }
        _ => view.value(name) == value || (value == "false" && view.value(name).is_empty()),
    }
}

fn sorted_by(view: &View, id: &str) -> String {
    let (column, descends) = view.selection.sort.first().copied().unwrap_or((Column::Wh, false));
    if column.id() == id && !descends { format!("-{id}") } else { id.into() }
}

fn toggled_column(view: &View, id: &str) -> String {
    let mut ids: Vec<String> = view.columns().iter().map(|column| column.id().into()).collect();
    if ids != [id] {
        toggle(&mut ids, id);
    }
    ids.join(",")
}

fn toggle(items: &mut Vec<String>, item: &str) {
    match items.iter().position(|other| other == item) {
        Some(index) => _ = items.remove(index),
        None => items.push(item.into()),
    }
}
