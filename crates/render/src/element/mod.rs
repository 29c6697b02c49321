//! The custom elements: their tags, and all the HTML inside them.

mod about;
mod carried;
mod changes;
mod chart;
#[cfg(feature = "extras")]
mod command;
mod content;
mod controls;
mod dress;
mod drivers;
mod estimate;
#[cfg(feature = "extras")]
mod export;
mod field;
mod grid;
mod import;
mod kind;
mod light;
mod markdown;
mod parts;
mod query;
mod share;
#[cfg(feature = "extras")]
mod shown;
mod state;
mod table;
mod tag;
mod toolbar;
mod usage;
mod value;

use std::borrow::Cow;

pub use about::About;
pub use changes::Changes;
pub use controls::power_samples;
pub use import::Lot;
pub use kind::Kind;
#[doc(hidden)]
pub use light::light_pack;
pub use share::{Export, link_query, push_to_query};
pub use state::{Entry, HIDE, Import, Live, MORE, OPEN, State};
pub use tag::read_usage_attribute;
use wattsheet_core::compare::{Comparison, Sides};
use wattsheet_core::usage::UsageSums;
use wattsheet_core::{Chart, Dataset, Result, View};

/// A table shows this many rows, then offers more.
pub const PAGE_OF_ROWS: usize = 150;

/// One element over a set of runs.
///
/// Controls offer the accelerators of their dataset, so give them every run that the page shows.
#[derive(Clone)]
#[non_exhaustive]
pub struct Element<'a> {
    /// Its kind.
    pub kind: Kind,
    /// The runs that its view selects from.
    pub dataset: &'a Dataset,
    /// Its assumptions and selection.
    pub view: &'a View,
    /// What it says about itself.
    pub about: About,
    /// The export that a usage element reports on. Without one, it asks the reader for theirs.
    pub usage: Option<&'a UsageSums>,
    /// What a reader has done to it, in a browser.
    pub live: Option<Live<'a>>,
}

impl<'a> Element<'a> {
    /// An element as its author wrote it.
    pub fn new(kind: Kind, dataset: &'a Dataset, view: &'a View) -> Element<'a> {
        Element { kind, dataset, view, about: About::default(), usage: None, live: None }
    }

    fn shows_comparison(&self) -> bool {
        self.kind.compares(self.view)
    }

    /// The small module does not draw them.
    fn shows_drivers(&self) -> bool {
        cfg!(feature = "analyses") && self.kind == Kind::Chart && self.view.element.chart == Chart::Drivers
    }

    fn comparison(&self) -> Result<Comparison<'a>> {
        Comparison::new(self.dataset, Sides::Detect, self.view)
    }

    /// The view of the table that holds the element's figures; for a chart, its figures at the speed.
    fn table_view(&self) -> Result<Cow<'a, View>> {
        if self.kind != Kind::Chart {
            return Ok(Cow::Borrowed(self.view));
        }
        let speed = self.view.speed().to_string();
        self.view.with([("at-speed", speed.as_str())]).map(Cow::Owned)
    }

    /// The author's view, if the reader's assumptions differ from it.
    fn changed_from(&self) -> Option<&'a View> {
        self.live.map(|live| live.author).filter(|author| author.assumptions != self.view.assumptions)
    }

    fn author(&self) -> &'a View {
        self.live.map_or(self.view, |live| live.author)
    }

    fn state(&self) -> &'a State {
        self.live.map_or(&state::UNTOUCHED, |live| live.state)
    }
}
