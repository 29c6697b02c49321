//! A site's address, which holds the reader's assumptions and one element's selection.

use wasm_bindgen::prelude::*;
use wattsheet_core::keys::{self, Form, KeyKind};
use wattsheet_core::{Error, Fact, Result};
use wattsheet_render::Kind;
use wattsheet_render::element::link_query;

use super::Page;
use super::placed::Placed;

const MOST_NOTICES: usize = 8;
const LONGEST_NOTICE: usize = 200;

#[wasm_bindgen]
impl Page {
    /// Applies a link's keys and values, which alternate in `query`. With `reports`, what is ignored gets a notice.
    pub fn restore(&mut self, query: Vec<String>, anchor: &str, reports: bool) {
        let is_assumption = |name: &str| keys::find(name).is_some_and(|key| key.kind == KeyKind::Assumption);
        let mut notices = Vec::new();
        // Assumptions go first, as a column may need one.
        for assumptions in [true, false] {
            for pair in query.chunks_exact(2).filter(|pair| is_assumption(&pair[0]) == assumptions) {
                if let Err(error) = self.restore_key(&pair[0], &pair[1], anchor) {
                    let notice = format!("Ignored in the link: {}.", error.message.replace('`', "\""));
                    notices.push(notice.chars().take(LONGEST_NOTICE).collect::<String>());
                }
            }
        }
        notices.truncate(if reports { MOST_NOTICES } else { 0 });
        if let Some(id) = self
            .first(&|placed| placed.kind == Kind::Controls)
            .or(self.first(&|placed| placed.kind == Kind::Table))
        {
            self.change(id, &mut |placed| placed.state.notices = notices.clone());
        }
    }

    /// The query that holds the reader's assumptions, to carry them to the site's other pages.
    pub fn assumptions(&self) -> String {
        link_query(&mut self.site_assumptions())
    }

    /// The query that restores the page, and a fragment if it holds a selection.
    pub fn address(&self) -> String {
        match self.linked.filter(|&id| self.get(id).is_some_and(|placed| !placed.overrides.0.is_empty())) {
            Some(id) => self.link(id),
            None => link_query(&mut self.site_assumptions().chain(self.query())),
        }
    }
}

impl Page {
    /// The query and fragment that restore what the element `id` shows.
    pub(super) fn link(&self, id: usize) -> String {
        let Some(placed) = self.get(id) else { return String::new() };
        let selection = placed
            .overrides
            .pairs()
            .filter(|(name, _)| keys::find(name).is_some_and(|key| key.kind != KeyKind::Query));
        let query =
            link_query(&mut self.groups[placed.group].overrides.pairs().chain(self.query()).chain(selection));
        if placed.about.anchor.is_empty() {
            query
        } else {
            format!("{query}#{}", wattsheet_render::escape::url(&placed.about.anchor))
        }
    }

    fn site_assumptions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.groups.iter().find(|group| group.name.0).into_iter().flat_map(|group| group.overrides.pairs())
    }

    fn query(&self) -> impl Iterator<Item = (&str, &str)> {
        let estimate = self.first(&|placed| placed.kind == Kind::Estimate).and_then(|id| self.get(id));
        let pairs = estimate.into_iter().flat_map(|placed| placed.overrides.pairs());
        pairs.filter(|(name, _)| keys::find(name).is_some_and(|key| key.kind == KeyKind::Query))
    }

    fn first(&self, is_wanted: &dyn Fn(&Placed) -> bool) -> Option<usize> {
        self.elements
            .iter()
            .position(|placed| placed.as_ref().is_some_and(|placed| placed.is_site && is_wanted(placed)))
    }

    fn restore_key(&mut self, name: &str, value: &str, anchor: &str) -> Result<()> {
        let key = keys::parse(name)?;
        let value = if key.form == Form::Switch && value.is_empty() { "true" } else { value };
        let is_named = |placed: &Placed| {
            !anchor.is_empty()
                && placed.about.anchor == anchor
                && matches!(placed.kind, Kind::Table | Kind::Chart | Kind::Compare | Kind::Estimate)
        };
        let target = match key.kind {
            KeyKind::Assumption => self.first(&|_| true),
            KeyKind::Query => self.first(&|placed| placed.kind == Kind::Estimate),
            KeyKind::Selection => self.first(&is_named).or(self.first(&|placed| placed.kind == Kind::Table)),
            _ => None,
        };
        let unusable = || Error::new(format!("nothing on this page takes `{name}`"));
        let (id, placed) = target.and_then(|id| Some((id, self.get(id)?))).ok_or_else(unusable)?;
        let group = placed.group;
        if let Some(hardware) = name.strip_prefix("kw.").map(wattsheet_core::hardware::key) {
            let is_shown =
                self.groups[group].hardware.runs().iter().any(|run| run.text(Fact::Hardware) == hardware);
            if !is_shown && placed.author.assumptions.hardware_power(&hardware).is_err() {
                return Err(unusable());
            }
            if value.is_empty() && placed.author.get(name).is_some() {
                let view = placed.author.with([(name, "")])?;
                view.assumptions.hardware_power(&hardware)?;
                self.groups[group].overrides.set(name, Some(""));
                return Ok(());
            }
        }
        if key.kind == KeyKind::Selection {
            placed.can_show(&placed.view(&self.groups[group])?.with([(name, value)])?)?;
        }
        self.set(id, name, value)
    }
}
