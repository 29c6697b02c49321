//! Reads a site's address, whether this release wrote it or 0.1, whose links name their element in the fragment.

use wasm_bindgen::prelude::*;
use wattsheet_core::keys::{self, KeyKind};
use wattsheet_core::{Error, Result, hardware};
use wattsheet_render::Kind;

use super::Page;
use super::change::Source;
use super::placed::{Placed, bare_as_on};

const MOST_NOTICES: usize = 8;
const LONGEST_NOTICE: usize = 200;

#[wasm_bindgen]
impl Page {
    /// Shows what a link holds, in place of all that the reader chose. Its keys and values alternate in `query`.
    pub fn restore(&mut self, query: Vec<String>, anchor: &str) {
        self.leave_field();
        for id in 0..self.elements.len() {
            if let Some(placed) = self.edit(id).filter(|placed| placed.is_site) {
                placed.forget_choices();
                placed.state.entries.clear();
                let group = placed.group;
                self.forget_assumptions(group);
            }
        }

        let mut notices = Vec::new();
        // The page's assumptions go first, as a column may need one.
        for wants_assumptions in [true, false] {
            for [name, value] in query.as_chunks().0 {
                if KeyKind::Assumption.covers(name) == wants_assumptions
                    && let Err(error) = self.restore_key(name, value, anchor)
                    && notices.len() < MOST_NOTICES
                {
                    notices.push(notice(&error));
                }
            }
        }
        let board = self.first_of(Kind::Controls).or(self.first_of(Kind::Table));
        if let Some(placed) = board.and_then(|id| self.edit(id)) {
            placed.state.notices = notices;
        }
    }

    /// Takes the assumptions that the reader made on another page, as far as this one can use them.
    pub fn carry(&mut self, query: Vec<String>) {
        self.leave_field();
        let Some(first) = self.first(&|_| true).and_then(|id| self.get(id)) else { return };
        self.forget_assumptions(first.group);
        for [name, value] in query.as_chunks().0 {
            // A page that was left before it went live passes on its whole link.
            if KeyKind::Assumption.covers(name) {
                _ = self.restore_key(name, value, "");
            }
        }
    }
}

impl Page {
    /// The first of the site's own elements that is wanted. An embed takes nothing from the address.
    pub(super) fn first(&self, is_wanted: &dyn Fn(&Placed) -> bool) -> Option<usize> {
        (0..self.elements.len())
            .find(|&id| self.get(id).is_some_and(|placed| placed.is_site && is_wanted(placed)))
    }

    fn first_of(&self, kind: Kind) -> Option<usize> {
        self.first(&|placed| placed.kind == kind)
    }

    /// The element that a key of this kind goes to where the key names none.
    fn target(&self, kind: KeyKind, anchor: &str) -> Option<usize> {
        let is_named = |placed: &Placed| {
            let selects = matches!(placed.kind, Kind::Table | Kind::Chart | Kind::Compare | Kind::Estimate);
            (selects || placed.links_its_query()) && !anchor.is_empty() && placed.about.anchor == anchor
        };
        match kind {
            KeyKind::Assumption => self.first(&|_| true),
            KeyKind::Query => self
                .first(&|placed| placed.links_its_query() && is_named(placed))
                .or(self.first_of(Kind::Estimate)),
            KeyKind::Selection => self.first(&is_named).or(self.first_of(Kind::Table)),
            _ => None,
        }
    }

    fn restore_key(&mut self, written: &str, value: &str, anchor: &str) -> Result<()> {
        let unusable = || Error::new(format!("nothing on this page takes `{written}`"));
        let (element, name) = keys::split_element(written);
        let named = self.first(&|placed| !element.is_empty() && placed.name_in_address() == element);
        if named.and_then(|id| self.edit(id)).is_some_and(|placed| placed.show(name, value)) {
            return Ok(());
        }

        let key = keys::find(name).ok_or_else(|| Error::new(format!("there is no key `{written}`")))?;
        let value = bare_as_on(key, value);
        // These say what an element is, which is for its author to say.
        let is_fixed = matches!(name, "chart" | "data" | "group" | "mode");
        let id = if element.is_empty() { self.target(key.kind, anchor) } else { named };
        let (id, placed) =
            id.and_then(|id| Some((id, self.get(id)?))).filter(|_| !is_fixed).ok_or_else(unusable)?;

        if let Some(hardware) = name.strip_prefix("kw.").map(hardware::key) {
            let name = ["kw.", &hardware].concat();
            if !self.suits_authors_runs(placed, &name, value) {
                return Err(unusable());
            }
            // "Use the power basis again" leaves this in a link, though no field would take it.
            if value.is_empty() && self.members(placed.group).any(|member| member.author.get(&name).is_some())
            {
                let mut view = placed.author.clone();
                view.set(&name, "")?;
                view.assumptions.hardware_power(&hardware)?;
                let group = placed.group;
                self.groups[group].assumptions.set(&name, Some(""));
                return Ok(());
            }
        }
        // A key that names its element is what a reader saw there, even if that was no row at all.
        if key.kind == KeyKind::Selection && element.is_empty() {
            let mut view = placed.view(&self.groups[placed.group].assumptions)?;
            view.set(name, value)?;
            placed.can_show(&view)?;
        }
        self.set(id, name, value, Source::Link)
    }
}

/// A reader gets quotes where a terminal gets backticks.
fn notice(error: &Error) -> String {
    let notice = format!("Ignored in the link: {}.", error.message.replace('`', "\""));
    let end = notice.char_indices().nth(LONGEST_NOTICE).map_or(notice.len(), |(index, _)| index);
    notice.get(..end).unwrap_or_default().into()
}
