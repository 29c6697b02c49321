//! One element of the page, and a group of them.

use std::rc::Rc;

use wattsheet_core::keys::{self, Form};
use wattsheet_core::pack::Pack;
use wattsheet_core::{Column, Dataset, Error, Result, Run, Table, View, is_id_list};
use wattsheet_render::element::{Live, State, power_samples};
use wattsheet_render::{About, Element, Kind};

use super::patch;

/// The keys that a reader set, over the author's.
#[derive(Clone, Default)]
pub struct Overrides(pub Vec<(String, String)>);

impl Overrides {
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// `None` goes back to the author's value.
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        self.0.retain(|(other, _)| other != name);
        self.0.extend(value.map(|value| (name.into(), value.into())));
    }
}

/// Elements that share a reader's assumptions and own runs.
#[derive(Default)]
pub struct Group {
    /// Whether they belong to a site, and their `group` key.
    pub name: (bool, String),
    pub overrides: Overrides,
    pub own_runs: Vec<Run>,
    /// A run for each accelerator in the group.
    pub hardware: Dataset,
}

pub struct Placed {
    pub kind: Kind,
    pub is_site: bool,
    pub group: usize,
    pub author: View,
    pub about: About,
    /// The reader's selection and query.
    pub overrides: Overrides,
    pub state: State,
    pub is_stale: bool,
    /// A run for each of its accelerators.
    pub samples: Vec<Run>,
    pack: Rc<Pack>,
    with_own_runs: Option<Dataset>,
    bad_attribute: Option<Error>,
    root: web_sys::Element,
    drawn: String,
}

impl Placed {
    pub fn new(host: &web_sys::Element, root: web_sys::Element, pack: Rc<Pack>) -> Option<Placed> {
        let kind = Kind::parse(host.local_name().strip_prefix("wattsheet-")?).ok()?;
        let mut author = View::default();
        author.assumptions.custom_sets.clone_from(&pack.power_sets);
        let mut bad_attribute = None;
        for attribute in host.get_attribute_names().iter().filter_map(|name| name.as_string()) {
            let (name, value) =
                (attribute.strip_prefix("data-").unwrap_or(&attribute), host.get_attribute(&attribute)?);
            // A plain `id` is HTML's own, unless it can only be a list of runs.
            let Some(key) = keys::find(name).filter(|_| attribute != "id" || is_id_list(&value)) else {
                continue;
            };
            let value = if key.form == Form::Switch && value.is_empty() { "true" } else { &value };
            bad_attribute = bad_attribute.or(author.set(name, value).err());
        }
        Some(Placed {
            kind,
            is_site: host.has_attribute("data-src"),
            group: 0,
            author,
            about: About::from_attributes(&|name| host.get_attribute(name).unwrap_or_default()),
            overrides: Overrides::default(),
            state: State::default(),
            is_stale: true,
            samples: power_samples(&mut pack.dataset.runs().iter()).into_iter().cloned().collect(),
            pack,
            with_own_runs: None,
            bad_attribute,
            root,
            drawn: String::new(),
        })
    }

    pub fn dataset(&self) -> &Dataset {
        self.with_own_runs.as_ref().unwrap_or(&self.pack.dataset)
    }

    /// Puts a reader's runs beside the author's. Figures in prose and comparisons stay the author's.
    pub fn show_own(&mut self, own: &[Run]) {
        let shows_them = matches!(self.kind, Kind::Table | Kind::Chart | Kind::Estimate) && !own.is_empty();
        self.with_own_runs =
            (cfg!(feature = "extras") && shows_them).then(|| self.pack.dataset.with_readers(own));
    }

    /// The author's view under the reader's changes.
    pub fn view(&self, group: &Group) -> Result<View> {
        if let Some(error) = &self.bad_attribute {
            return Err(error.clone());
        }
        let mut view = self.author.clone();
        for (name, value) in group.overrides.pairs().chain(self.overrides.pairs()) {
            // A column whose assumption the reader has since cleared drops out.
            let has_values = |id: &&str| {
                !Column::parse(id.trim_start_matches('-'))
                    .is_ok_and(|column| column.lacks(&view.assumptions).is_some())
            };
            let columns = matches!(name, "columns" | "sort")
                .then(|| value.split(',').filter(has_values).collect::<Vec<_>>().join(","));
            view.set(name, columns.as_deref().unwrap_or(value))?;
        }
        Ok(view)
    }

    /// Whether it has rows to show under `view`.
    pub fn can_show(&self, view: &View) -> Result<()> {
        match self.kind {
            Kind::Controls | Kind::Import => Ok(()),
            // A comparison needs no power figure.
            _ if self.kind == Kind::Compare || view.value("chart") == "compare" => {
                self.dataset().select(view).map(drop)
            }
            _ => Table::first(self.dataset(), view, 1).map(drop),
        }
    }

    pub fn element<'a>(&'a self, view: &'a View, group: &'a Group) -> Element<'a> {
        let dataset = if self.kind == Kind::Controls { &group.hardware } else { self.dataset() };
        let mut element = Element::new(self.kind, dataset, view);
        element.about = self.about.clone();
        element.live = Some(Live::new(&self.author, &self.state, &group.own_runs, self.is_site));
        element
    }

    pub fn draw(&mut self, group: &Group) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let html = match self.view(group) {
            Ok(view) => self.element(&view, group).live_html(),
            Err(error) => self.kind.problem_html(&error),
        };
        if html != self.drawn {
            patch::redraw(&self.root, &html);
            self.drawn = html;
        }
        patch::sync_controls(&self.root);
    }
}
