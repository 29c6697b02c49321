//! What a reader chose in one element, as names and values: its keys, and what it hides or unfolds.

use wattsheet_core::lean;
#[cfg(feature = "extras")]
use wattsheet_core::{Table, naming};
use wattsheet_render::Kind;
use wattsheet_render::element::{HIDE, MORE, OPEN};

use super::overrides::Overrides;
use super::placed::Placed;

impl Placed {
    /// Hands each choice to `take`. A name comes once for each hidden series and open row.
    pub fn each_choice(&self, take: &mut dyn FnMut(&str, &str)) {
        for (name, value) in self.overrides.pairs() {
            take(name, value);
        }
        for (name, items) in [(HIDE, &self.state.hidden_series), (OPEN, &self.state.open_rows)] {
            for item in items {
                take(name, item);
            }
        }
        if self.state.more_pages > 0 {
            take(MORE, &self.state.more_pages.to_string());
        }
    }

    /// Takes a choice that is no key. Gives whether it is one that this element has.
    pub fn show(&mut self, name: &str, value: &str) -> bool {
        let items = match name {
            HIDE if self.kind == Kind::Chart => &mut self.state.hidden_series,
            OPEN if self.kind == Kind::Table => {
                lean::falls_short();
                &mut self.state.open_rows
            }
            // The limit keeps a link from stalling a page of very many runs.
            MORE => return value.parse::<u8>().map(|pages| self.state.more_pages = pages.into()).is_ok(),
            _ => return false,
        };
        if !items.iter().any(|item| item == value) {
            items.push(value.into());
        }
        true
    }

    /// Takes back a choice that [`Placed::each_choice`] gave.
    #[cfg(feature = "analyses")]
    pub fn choose(&mut self, name: &str, value: &str) {
        if !self.show(name, value) {
            self.overrides.set(name, Some(value));
        }
    }

    /// Goes back to the author's view.
    pub fn forget_choices(&mut self) {
        self.overrides = Overrides::default();
        self.state.hidden_series.clear();
        self.state.open_rows.clear();
        self.state.more_pages = 0;
    }

    /// Whether a choice tells of the reader's own files, and so belongs in no address.
    #[cfg(feature = "extras")]
    pub fn is_private(&self, name: &str, value: &str, assumptions: &Overrides) -> bool {
        if self.kind == Kind::Usage {
            return !self.links_its_query();
        }
        let mut own_runs = self.dataset().runs().iter().rev().take_while(|run| run.is_readers()).peekable();
        if own_runs.peek().is_none() {
            return false;
        }
        let is_authors_row =
            |view| Table::new(&self.pack.dataset, &view).is_ok_and(|table| table.find(value).is_ok());
        match name {
            HIDE => own_runs.any(|run| naming::series(run) == value),
            OPEN => !self.view(assumptions).is_ok_and(is_authors_row),
            MORE => false,
            // A filter that keeps none of the author's runs names one of the reader's.
            _ => self.author.with([(name, value)]).is_ok_and(|view| self.pack.dataset.select(&view).is_err()),
        }
    }

    /// Drops the choices that tell of the reader's own runs, as those leave the page.
    #[cfg(feature = "extras")]
    pub fn forget_private_choices(&mut self, assumptions: &Overrides) {
        let mut public = Vec::new();
        self.each_choice(&mut |name, value| {
            if !self.is_private(name, value, assumptions) {
                public.push((name.to_string(), value.to_string()));
            }
        });
        self.forget_choices();
        for (name, value) in &public {
            self.choose(name, value);
        }
    }
}
