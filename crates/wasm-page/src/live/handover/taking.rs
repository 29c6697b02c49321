//! The larger module's side.

use wasm_bindgen::prelude::*;

use super::Part::{self, *};
use crate::live::Page;

/// In the order of their numbers.
const PARTS: [Part; 8] = [SiteGroup, EmbedGroup, Assumption, Choice, Notice, Announcement, LeftEntry, Entry];

#[wasm_bindgen]
impl Page {
    /// Takes a part of a smaller module's state.
    pub fn take(&mut self, part: u8, owner: usize, name: &str, value: &str) {
        match (PARTS[usize::from(part)], self.edit(owner)) {
            (SiteGroup, _) => _ = self.group_named(true, name),
            (EmbedGroup, _) => _ = self.group_named(false, name),
            (Assumption, _) => self.groups[owner].assumptions.set(name, Some(value)),
            (Choice, Some(placed)) => placed.choose(name, value),
            (Notice, Some(placed)) => placed.state.notices.push(value.into()),
            (Announcement, Some(placed)) => placed.state.announcement = value.into(),
            (LeftEntry, _) => {
                self.input(owner, name, value);
                self.leave_field();
            }
            (Entry, _) => self.input(owner, name, value),
            (_, None) => {}
        }
    }
}
