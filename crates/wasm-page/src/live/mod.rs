//! The page: its elements, and the groups in which they share a reader's assumptions.

mod address;
mod announce;
mod buttons;
mod change;
mod choices;
mod dom;
#[cfg(feature = "analyses")]
mod following;
mod group;
mod handover;
mod overrides;
#[cfg(feature = "extras")]
mod own_runs;
mod patch;
mod placed;
#[cfg(feature = "analyses")]
mod rest;
mod restore;
#[cfg(feature = "extras")]
mod take_away;
mod typing;
#[cfg(feature = "extras")]
mod usage;

use std::rc::Rc;

use dom::Node;
use group::Group;
use placed::{Mount, Placed};
use typing::Typing;
use wasm_bindgen::prelude::*;
use wattsheet_core::pack::{self, Pack};
use wattsheet_core::{Dataset, View, lean, light};
use wattsheet_render::Kind;
use wattsheet_render::element::power_samples;

/// Up to this many runs, those that a light pack stands for included, every element is redrawn at once; beyond it, those on screen come first.
const RUNS_DRAWN_AT_ONCE: usize = 1500;

/// Every live element of a document. The runs stay here between changes.
#[wasm_bindgen]
#[derive(Default)]
pub struct Page {
    packs: Vec<Rc<Pack>>,
    /// JavaScript knows an element by its position here.
    elements: Vec<Option<Placed>>,
    groups: Vec<Group>,
    typing: Option<Typing>,
}

#[wasm_bindgen]
impl Page {
    /// A page without elements.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Page {
        #[cfg(feature = "analyses")]
        wattsheet_core::reference::include_every_country();
        Page::default()
    }

    /// Whether anything since the last call needs the full module, the attributes of `host` included, if any.
    #[wasm_bindgen(js_name = fellShort)]
    pub fn fell_short(&self, host: Option<Node>, pack: usize) -> bool {
        if let Some(host) = host {
            let mut view = View::default();
            if let Some(pack) = self.packs.get(pack) {
                view.assumptions.custom_sets = pack.power_sets.clone();
            }
            placed::read_keys(&host, &mut view);
        }
        lean::fell_short()
    }

    /// Keeps a pack of runs and gives its number.
    pub fn load(&mut self, bytes: &[u8]) -> Result<usize, String> {
        let read = if cfg!(feature = "analyses") { light::read } else { pack::read };
        let pack = read(bytes).map_err(|error| error.message)?;
        self.packs.push(Rc::new(pack));
        Ok(self.packs.len() - 1)
    }

    /// Reads `host`'s attributes, to draw it inside `root`. `id` is a new number, or its own after a change.
    pub fn attach(&mut self, id: usize, host: Node, root: Node, pack: usize) {
        let Some(runs) = self.packs.get(pack) else { return };
        let Some(mut placed) = Placed::new(Mount { host, root, pack }, runs.clone()) else { return };
        self.detach(id);
        let group = self.group_named(placed.is_site, placed.author.element.group.as_deref().unwrap_or(""));
        placed.group = group;
        #[cfg(feature = "extras")]
        placed.show_own(&self.groups[group].own_runs);
        while self.elements.len() <= id {
            self.elements.push(None);
        }
        self.elements[id] = Some(placed);
        self.gather_hardware(group);
    }

    /// Forgets an element that left the document.
    pub fn detach(&mut self, id: usize) {
        self.typing.take_if(|typing| typing.id == id);
        if let Some(placed) = self.elements.get_mut(id).and_then(Option::take) {
            self.gather_hardware(placed.group);
        }
    }

    /// Redraws an element, if anything that it shows has changed.
    pub fn draw(&mut self, id: usize) {
        #[cfg(feature = "analyses")]
        self.follow_leader(id);
        let can_reset =
            self.get(id).is_some_and(|placed| placed.kind == Kind::Controls && self.can_reset(placed.group));
        if let Some(Some(placed)) = self.elements.get_mut(id) {
            placed.is_stale |= std::mem::replace(&mut placed.state.can_reset, can_reset) != can_reset;
            placed.draw(&self.groups[placed.group]);
        }
    }

    /// Redraws an element but for a table's rows after the first `rows`, which wait for [`Page::draw`].
    #[wasm_bindgen(js_name = drawInView)]
    pub fn draw_in_view(&mut self, id: usize, rows: Option<usize>) {
        #[cfg(feature = "analyses")]
        self.follow_leader(id);
        if let Some(Some(placed)) = self.elements.get_mut(id) {
            placed.state.rows_in_view = rows.filter(|_| placed.is_stale && placed.state.open_rows.is_empty());
            placed.draw(&self.groups[placed.group]);
            placed.is_stale = placed.state.rows_in_view.take().is_some();
        }
    }

    /// Whether drawing every element at once could keep a slider waiting.
    #[wasm_bindgen(js_name = isLarge)]
    pub fn is_large(&self) -> bool {
        self.packs.iter().map(|pack| pack.dataset.run_count()).sum::<usize>() > RUNS_DRAWN_AT_ONCE
    }
}

impl Page {
    fn get(&self, id: usize) -> Option<&Placed> {
        self.elements.get(id)?.as_ref()
    }

    /// An element, to change it. It will be redrawn.
    fn edit(&mut self, id: usize) -> Option<&mut Placed> {
        let placed = self.elements.get_mut(id)?.as_mut()?;
        placed.is_stale = true;
        Some(placed)
    }

    fn members(&self, group: usize) -> impl Iterator<Item = &Placed> {
        self.elements.iter().flatten().filter(move |placed| placed.group == group)
    }

    /// A group's elements, to change them. Each one that is reached will be redrawn.
    fn edit_members(&mut self, group: usize) -> impl Iterator<Item = &mut Placed> {
        self.elements.iter_mut().filter_map(move |slot| {
            let placed = slot.as_mut().filter(|placed| placed.group == group)?;
            placed.is_stale = true;
            Some(placed)
        })
    }

    /// The position of a group, which is added if it is new.
    fn group_named(&mut self, is_site: bool, name: &str) -> usize {
        if let Some(group) =
            self.groups.iter().position(|group| group.is_site == is_site && group.name == name)
        {
            return group;
        }
        self.groups.push(Group { is_site, name: name.into(), ..Group::default() });
        self.groups.len() - 1
    }

    /// Gives a group's controls every accelerator that the group shows.
    fn gather_hardware(&mut self, group: usize) {
        let mut runs = Vec::new();
        for placed in self.members(group) {
            runs.extend(&placed.samples);
        }
        runs.extend(&self.groups[group].own_runs);
        self.groups[group].hardware = Dataset::of(power_samples(&mut runs.into_iter()));
        for placed in self.elements.iter_mut().flatten() {
            placed.is_stale |= placed.kind == Kind::Controls;
        }
    }
}
