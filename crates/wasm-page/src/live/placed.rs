//! One element of the page.

use std::rc::Rc;

use wattsheet_core::keys::{self, Form, Key};
use wattsheet_core::pack::Pack;
#[cfg(feature = "extras")]
use wattsheet_core::usage::UsageSums;
use wattsheet_core::{Assumptions, Chart, Column, Dataset, Error, Result, Run, Table, View, is_id_list};
#[cfg(feature = "extras")]
use wattsheet_render::element::read_usage_attribute;
use wattsheet_render::element::{Live, MORE, OPEN, State, power_samples};
use wattsheet_render::markup::Html;
use wattsheet_render::{About, Element, Kind};

use super::dom::Node;
use super::group::Group;
use super::overrides::Overrides;
use super::patch;

/// What the script says of an element as it attaches it.
pub struct Mount {
    /// The custom element.
    pub host: Node,
    /// What to draw in.
    pub root: Node,
    /// The number of its pack.
    pub pack: usize,
}

pub struct Placed {
    pub mount: Mount,
    pub kind: Kind,
    pub is_site: bool,
    pub group: usize,
    pub author: View,
    pub about: About,
    /// The reader's selection and query.
    pub overrides: Overrides,
    /// Those of the element that it follows.
    #[cfg(feature = "analyses")]
    pub followed: Overrides,
    pub state: State,
    pub is_stale: bool,
    /// A run for each of its accelerators.
    pub samples: Vec<Run>,
    pub pack: Rc<Pack>,
    #[cfg(feature = "extras")]
    with_own_runs: Option<Dataset>,
    /// The author's usage export.
    #[cfg(feature = "extras")]
    usage: Option<UsageSums>,
    #[cfg(feature = "extras")]
    pub own_usage: Option<UsageSums>,
    /// What was read from the results that a reader brought to it.
    #[cfg(feature = "extras")]
    pub own_lots: Vec<super::own_runs::Read>,
    bad_attribute: Option<Error>,
    drawn: Html,
}

impl Placed {
    pub fn new(mount: Mount, pack: Rc<Pack>) -> Option<Placed> {
        let host = &mount.host;
        let kind = Kind::parse(host.local_name()?.strip_prefix("wattsheet-")?).ok()?;
        let mut author = View::default();
        author.assumptions.custom_sets = pack.power_sets.clone();
        #[cfg(feature = "extras")]
        let usage =
            host.attribute("data-usage").map(|sums| read_usage_attribute(&sums, &mut author)).transpose();
        let bad_attribute = read_keys(host, &mut author);
        #[cfg(feature = "extras")]
        let bad_attribute = bad_attribute.or(usage.as_ref().err().cloned());
        let unfolded = [(OPEN, host.attribute("data-open")), (MORE, host.attribute("data-more"))];
        let mut placed = Placed {
            kind,
            is_site: host.has_attribute("data-src"),
            group: 0,
            author,
            about: About::from_attributes(&|name| host.attribute(name).unwrap_or_default()),
            overrides: Overrides::default(),
            #[cfg(feature = "analyses")]
            followed: Overrides::default(),
            state: State::default(),
            is_stale: true,
            samples: power_samples(&mut pack.dataset.runs().iter()).into_iter().cloned().collect(),
            pack,
            #[cfg(feature = "extras")]
            with_own_runs: None,
            #[cfg(feature = "extras")]
            usage: usage.unwrap_or_default(),
            #[cfg(feature = "extras")]
            own_usage: None,
            #[cfg(feature = "extras")]
            own_lots: Vec::new(),
            bad_attribute,
            drawn: Html::new(),
            mount,
        };
        for (name, values) in &unfolded {
            for value in values.iter().flat_map(|values| values.split(',')) {
                placed.show(name, value);
            }
        }
        Some(placed)
    }

    /// What stands before its keys in the page's address, such as `table-1`. Empty if they have no place there.
    pub fn name_in_address(&self) -> &str {
        let anchor = if self.is_site { self.about.anchor.as_str() } else { "" };
        anchor.strip_prefix("ws-").unwrap_or(anchor)
    }

    pub fn dataset(&self) -> &Dataset {
        #[cfg(feature = "extras")]
        if let Some(dataset) = &self.with_own_runs {
            return dataset;
        }
        &self.pack.dataset
    }

    /// Puts a reader's runs beside the author's. Figures in prose and comparisons stay the author's.
    #[cfg(feature = "extras")]
    pub fn show_own(&mut self, own: &[Run]) {
        let shows_them = matches!(self.kind, Kind::Table | Kind::Chart | Kind::Estimate) && !own.is_empty();
        self.with_own_runs = match shows_them {
            true => Some(self.pack.dataset.with_readers(own)),
            false => {
                own.iter().any(Run::has_measured_power).then(|| self.pack.dataset.beside_measured_runs())
            }
        };
    }

    /// The author's view under the reader's `assumptions`.
    pub fn assuming(&self, assumptions: &Overrides) -> Result<View> {
        if let Some(error) = &self.bad_attribute {
            return Err(error.clone());
        }
        let mut view = self.author.clone();
        for (name, value) in assumptions.pairs() {
            view.set(name, value)?;
        }
        Ok(view)
    }

    /// The same with the element's own overrides.
    pub fn view(&self, assumptions: &Overrides) -> Result<View> {
        let mut view = self.assuming(assumptions)?;
        #[cfg(feature = "analyses")]
        for (name, value) in self.followed.pairs() {
            view.set(name, value)?;
        }
        for (name, value) in self.overrides.pairs() {
            let usable = matches!(name, "columns" | "sort").then(|| usable_columns(value, &view.assumptions));
            match usable.as_deref() {
                Some("") => {}
                usable => view.set(name, usable.unwrap_or(value))?,
            }
        }
        Ok(view)
    }

    /// Forgets the columns, and the order, that need an assumption which is no longer made.
    pub fn drop_unusable_columns(&mut self, assumptions: &Overrides) {
        let Ok(view) = self.view(assumptions) else { return };
        for name in ["columns", "sort"] {
            self.overrides.set(name, view.get(name).filter(|list| Some(*list) != self.author.get(name)));
        }
    }

    /// Whether it has rows to show under `view`.
    pub fn can_show(&self, view: &View) -> Result<()> {
        self.dataset().take_miss();
        let outcome = match self.kind {
            Kind::Controls | Kind::Import => Ok(()),
            // A comparison needs no power figure.
            _ if self.kind.compares(view) => self.dataset().select(view).map(drop),
            _ => Table::first(self.dataset(), view, 1).map(drop),
        };
        // What a light pack cannot tell is taken to be so. Drawing it then fetches the rest.
        if self.dataset().take_miss() { Ok(()) } else { outcome }
    }

    /// Whether it is an author's usage report, whose stand-ins belong in a link. Those for a reader's own export
    /// name its models, and do not.
    pub fn links_its_query(&self) -> bool {
        cfg!(feature = "extras") && self.mount.host.has_attribute("data-usage")
    }

    /// Forgets what is typed in a field, so that it shows the value in use.
    pub fn forget_entry(&mut self, name: &str) {
        let count = self.state.entries.len();
        self.state.entries.retain(|entry| entry.name != name);
        self.is_stale |= self.state.entries.len() < count;
    }

    pub fn element<'a>(&'a self, view: &'a View, group: &'a Group) -> Element<'a> {
        let dataset = if self.kind == Kind::Controls { &group.hardware } else { self.dataset() };
        let mut element = Element::new(self.kind, dataset, view);
        element.about = self.about.clone();
        element.live = Some(Live::new(&self.author, &self.state, &group.own_runs, self.is_site));
        #[cfg(feature = "extras")]
        if let Some(live) = &mut element.live {
            (element.usage, live.own_usage) = (self.usage.as_ref(), self.own_usage.as_ref());
        }
        element
    }

    /// A module that cannot draw a form keeps its keys, and leaves what the builder drew until a larger one comes.
    fn can_be_drawn(&self) -> bool {
        let is_analysis = self.kind == Kind::Estimate
            || self.author.element.chart == Chart::Drivers
            || (self.kind == Kind::Value && !self.author.is_simple_value());
        if is_analysis {
            cfg!(feature = "analyses")
        } else {
            cfg!(feature = "extras") || self.kind != Kind::Import
        }
    }

    pub fn draw(&mut self, group: &Group) {
        if !std::mem::take(&mut self.is_stale) || !self.can_be_drawn() {
            return;
        }
        let render = || match self.view(&group.assumptions) {
            Ok(view) => self.element(&view, group).to_live_html(),
            Err(error) => self.kind.problem(&error),
        };
        #[cfg(feature = "analyses")]
        let Some(html) = self.unless_waiting(render) else { return };
        #[cfg(not(feature = "analyses"))]
        let html = render();
        if html != self.drawn {
            patch::redraw(&self.mount.root, &html);
            self.drawn = html;
        }
        patch::sync_controls(&self.mount.root);
    }
}

/// Sets each key that `host` has as an attribute. Gives the first that is refused.
pub fn read_keys(host: &Node, view: &mut View) -> Option<Error> {
    let mut first_error = None;
    for attribute in &host.attribute_names() {
        let name = attribute.strip_prefix("data-").unwrap_or(attribute);
        let (Some(key), Some(value)) = (keys::find(name), host.attribute(attribute)) else { continue };
        // A plain `id` is HTML's own, unless it can only be a list of runs.
        if attribute == "id" && !is_id_list(&value) {
            continue;
        }
        first_error = first_error.or(view.set(name, bare_as_on(key, &value)).err());
    }
    first_error
}

/// In an attribute or a link, a switch without a value is on.
pub fn bare_as_on<'a>(key: &Key, value: &'a str) -> &'a str {
    if key.form == Form::Switch && value.is_empty() { "true" } else { value }
}

/// A list of columns without those whose assumption the reader has since cleared.
fn usable_columns(list: &str, assumptions: &Assumptions) -> String {
    let mut usable = Vec::new();
    for item in list.split(',') {
        let column = Column::parse(item.trim_start_matches('-'));
        if !column.is_ok_and(|column| column.lacks(assumptions).is_some()) {
            usable.push(item);
        }
    }
    usable.join(",")
}
