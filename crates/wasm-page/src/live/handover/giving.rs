//! The smaller module's side.

use wasm_bindgen::prelude::*;

use super::Part;
use crate::live::Page;
use crate::live::dom::Node;
use crate::live::placed::{Mount, Placed};

#[wasm_bindgen]
extern "C" {
    /// The larger module's `Page`.
    pub type Successor;
    #[wasm_bindgen(method)]
    fn attach(this: &Successor, id: usize, host: &Node, root: &Node, pack: usize);
    #[wasm_bindgen(method)]
    fn take(this: &Successor, part: u8, owner: usize, name: &str, value: &str);
}

#[wasm_bindgen]
impl Page {
    /// Gives everything but the packs to `successor`, which has loaded those and nothing else.
    #[wasm_bindgen(js_name = handOver)]
    pub fn hand_over(&mut self, successor: &Successor) {
        // The successor does the edit again, and may know a country that was refused here.
        self.cancel_typing();
        let give =
            |part: Part, owner, name: &str, value: &str| successor.take(part as u8, owner, name, value);
        for (index, group) in self.groups.iter().enumerate() {
            give(if group.is_site { Part::SiteGroup } else { Part::EmbedGroup }, index, &group.name, "");
            for (name, value) in group.assumptions.pairs() {
                give(Part::Assumption, index, name, value);
            }
        }
        for (id, placed) in self.placed() {
            let Placed { mount: Mount { host, root, pack }, state, .. } = placed;
            successor.attach(id, host, root, *pack);
            placed.each_choice(&mut |name, value| give(Part::Choice, id, name, value));
            for notice in &state.notices {
                give(Part::Notice, id, "", notice);
            }
            give(Part::Announcement, id, "", &state.announcement);
        }
        // Why an entry is refused may lie with another element, so they must all be there by now.
        for (part, is_left) in [(Part::LeftEntry, true), (Part::Entry, false)] {
            for (id, placed) in self.placed() {
                for entry in placed.state.entries.iter().filter(|entry| entry.is_left == is_left) {
                    give(part, id, &entry.name, &entry.text);
                }
            }
        }
    }
}

impl Page {
    fn placed(&self) -> impl Iterator<Item = (usize, &Placed)> {
        (0..self.elements.len()).filter_map(|id| Some((id, self.get(id)?)))
    }
}
