//! The page: its elements, and the groups in which they share a reader's assumptions.

mod changes;
mod link;
#[cfg(feature = "extras")]
mod own_runs;
mod patch;
mod placed;
#[cfg(feature = "extras")]
mod take_away;

use std::rc::Rc;

use placed::{Group, Placed};
use wasm_bindgen::prelude::*;
use wattsheet_core::pack::{self, Pack};
use wattsheet_core::{Column, Dataset, Table};
use wattsheet_render::Kind;
use wattsheet_render::element::power_samples;

/// Up to this many runs, every element is redrawn at once; beyond it, those on screen come first.
const RUNS_DRAWN_AT_ONCE: usize = 1500;

/// Every live element of a document. The runs stay here between changes.
#[wasm_bindgen]
#[derive(Default)]
pub struct Page {
    packs: Vec<Rc<Pack>>,
    /// JavaScript knows an element by its position here.
    elements: Vec<Option<Placed>>,
    groups: Vec<Group>,
    /// The element whose selection the page's address holds.
    linked: Option<usize>,
}

#[wasm_bindgen]
impl Page {
    /// A page without elements.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Page {
        Page::default()
    }

    /// Keeps a pack of runs and gives its number.
    pub fn load(&mut self, bytes: &[u8]) -> Result<usize, String> {
        self.packs.push(Rc::new(pack::read(bytes).map_err(|error| error.message)?));
        Ok(self.packs.len() - 1)
    }

    /// Reads `host`'s attributes, to draw it inside `root`. `id` is a new number, or its own after a change.
    pub fn attach(&mut self, id: usize, host: &web_sys::Element, root: web_sys::Element, pack: usize) {
        let Some(pack) = self.packs.get(pack) else { return };
        let Some(mut placed) = Placed::new(host, root, pack.clone()) else { return };
        self.detach(id);
        let name = (placed.is_site, placed.author.value("group").to_string());
        placed.group = self.groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            self.groups.push(Group { name, ..Group::default() });
            self.groups.len() - 1
        });
        placed.show_own(&self.groups[placed.group].own_runs);
        let group = placed.group;
        self.elements.resize_with(self.elements.len().max(id + 1), || None);
        self.elements[id] = Some(placed);
        self.gather_hardware(group);
    }

    /// Forgets an element that left the document.
    pub fn detach(&mut self, id: usize) {
        if let Some(placed) = self.elements.get_mut(id).and_then(Option::take) {
            self.gather_hardware(placed.group);
        }
    }

    /// Redraws an element, if anything that it shows has changed.
    pub fn draw(&mut self, id: usize) {
        if let Some(Some(placed)) = self.elements.get_mut(id) {
            placed.draw(&self.groups[placed.group]);
        }
    }

    /// Redraws an element but for a table's rows after the first `rows`, which wait for [`Page::draw`].
    #[wasm_bindgen(js_name = drawInView)]
    pub fn draw_in_view(&mut self, id: usize, rows: Option<usize>) {
        if let Some(Some(placed)) = self.elements.get_mut(id) {
            placed.state.rows_in_view = rows.filter(|_| placed.is_stale && placed.state.open_rows.is_empty());
            placed.draw(&self.groups[placed.group]);
            placed.is_stale = placed.state.rows_in_view.take().is_some();
        }
    }

    /// Whether drawing every element at once could keep a slider waiting.
    #[wasm_bindgen(js_name = isLarge)]
    pub fn is_large(&self) -> bool {
        self.packs.iter().map(|pack| pack.dataset.runs().len()).sum::<usize>() > RUNS_DRAWN_AT_ONCE
    }

    /// Has the controls `id` tell a screen reader the first figure of their group.
    pub fn announce(&mut self, id: usize) {
        let Some(group) =
            self.get(id).filter(|placed| placed.kind == Kind::Controls).map(|placed| placed.group)
        else {
            return;
        };
        let figure = |placed: &Placed| {
            let view = placed.view(&self.groups[group]).ok()?;
            let table = Table::first(
                placed.dataset(),
                &view,
                if placed.kind == Kind::Table { 1 } else { usize::MAX },
            )
            .ok()?;
            let (what, column, figure) = match placed.kind {
                Kind::Value => {
                    ("The first figure", Column::parse(view.value("column")).ok()?, table.value(&view).ok()?)
                }
                _ => ("The first row", Column::Wh, Column::Wh.cell(table.rows.first()?, &view.assumptions)),
            };
            let unit =
                if column == Column::Wh { "Wh per query".into() } else { column.heading(&view.assumptions) };
            Some(format!("{what} is now {figure} {unit}."))
        };
        let shows_figures = |placed: &&Placed| matches!(placed.kind, Kind::Value | Kind::Table);
        let announcement = self.members(group).filter(shows_figures).find_map(figure);
        self.change(id, &mut |placed| {
            placed.state.announcement = announcement.clone().unwrap_or("The figures have changed.".into())
        });
    }
}

impl Page {
    fn get(&self, id: usize) -> Option<&Placed> {
        self.elements.get(id)?.as_ref()
    }

    fn members(&self, group: usize) -> impl Iterator<Item = &Placed> {
        self.elements.iter().flatten().filter(move |placed| placed.group == group)
    }

    fn change(&mut self, id: usize, change: &mut dyn FnMut(&mut Placed)) {
        if let Some(Some(placed)) = self.elements.get_mut(id) {
            change(placed);
            placed.is_stale = true;
        }
    }

    fn change_group(&mut self, group: usize, change: &mut dyn FnMut(&mut Placed)) {
        for placed in self.elements.iter_mut().flatten().filter(|placed| placed.group == group) {
            change(placed);
            placed.is_stale = true;
        }
    }

    /// Gives a group's controls every accelerator that the group shows.
    fn gather_hardware(&mut self, group: usize) {
        let mut runs =
            self.members(group).flat_map(|placed| &placed.samples).chain(&self.groups[group].own_runs);
        let hardware = Dataset::of(power_samples(&mut runs));
        drop(runs);
        self.groups[group].hardware = hardware;
        for placed in self.elements.iter_mut().flatten().filter(|placed| placed.kind == Kind::Controls) {
            placed.is_stale = true;
        }
    }
}
