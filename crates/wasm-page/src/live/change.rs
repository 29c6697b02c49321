//! A reader's change of one key: an assumption for the element's whole group, or any other for the element alone.

use wattsheet_core::keys::{self, Form, Key, KeyKind};
use wattsheet_core::number::exact;
use wattsheet_core::{Error, Result, View};
use wattsheet_render::Kind;

use super::Page;
use super::overrides::Overrides;
use super::placed::Placed;

/// Where a change comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Control,
    Link,
}

/// A key and a value that it can take, both in standard form.
struct Change {
    kind: KeyKind,
    name: String,
    /// `None` goes back to the author's value.
    value: Option<String>,
}

impl Change {
    /// Reads what was typed for the key `name`, in an element with the view `author`.
    fn read(name: &str, text: &str, author: &View) -> Result<Change> {
        let key = keys::parse(name)?;
        if text.trim().is_empty() && !may_be_empty(key, author) {
            return Err(Error::of_value(name, "needs a value".into()));
        }
        // Alone in a view, the key comes back in its standard spelling, with its value in standard form.
        let mut alone = View::default();
        alone.assumptions.custom_sets = author.assumptions.custom_sets.clone();
        alone.set(name, text)?;
        let (name, value) = alone.pairs().next().map_or((name, None), |(name, value)| (name, Some(value)));
        Ok(Change { kind: key.kind, name: name.into(), value: value.map(String::from) })
    }

    /// Whether `view` has this value already, given or not.
    fn is_in(&self, view: &View) -> bool {
        let Some(value) = self.value.as_deref() else { return true };
        match self.name.strip_prefix("kw.") {
            Some(hardware) if view.get(&self.name).is_none() && !view.assumptions.is_measured() => {
                view.assumptions.hardware_power(hardware).is_ok_and(|power| exact(power.facility_kw) == value)
            }
            _ => {
                let in_use = view.value(&self.name);
                in_use == value || (value == "false" && in_use.is_empty())
            }
        }
    }
}

fn may_be_empty(key: &Key, author: &View) -> bool {
    match key.kind {
        KeyKind::Selection => key.name != "at-speed",
        KeyKind::Assumption => key.form != Form::Family && author.value(key.name).is_empty(),
        _ => cfg!(feature = "extras") && matches!(key.name, "stand-in" | "cached-cost"),
    }
}

impl Page {
    /// Sets a key for the element `id`. After an error the page is as it was.
    pub(super) fn set(&mut self, id: usize, name: &str, text: &str, source: Source) -> Result<()> {
        #[cfg(feature = "analyses")]
        let id = self.leader_of(id).unwrap_or(id);
        let Some(placed) = self.get(id) else { return Ok(()) };
        let change = Change::read(name, text, &placed.author)?;
        if change.kind == KeyKind::Assumption {
            let (group, assumptions) = (placed.group, self.assumptions_after(placed, &change, source)?);
            self.assume(group, assumptions);
            for placed in self.elements.iter_mut().flatten().filter(|placed| placed.group == group) {
                placed.forget_entry(&change.name);
            }
        } else if let Some(placed) = self.edit(id) {
            placed.change(&change);
        }
        Ok(())
    }

    /// Gives a group these assumptions in place of the reader's last.
    pub(super) fn assume(&mut self, group: usize, assumptions: Overrides) {
        if self.groups[group].assumptions != assumptions {
            self.groups[group].assumptions = assumptions;
            for placed in self.edit_members(group) {
                placed.state.copied = None;
            }
        }
    }

    /// What a change in `placed` would make of its group's assumptions, or why a figure could not show then.
    fn assumptions_after(&self, placed: &Placed, change: &Change, source: Source) -> Result<Overrides> {
        let mut assumptions = self.groups[placed.group].assumptions.clone();
        assumptions.set(&change.name, None);
        let has_it = |placed: &Placed| placed.assuming(&assumptions).is_ok_and(|view| change.is_in(&view));
        let is_authors = match source {
            // Back where it began, a control lets each figure have its author's own value again.
            Source::Control => has_it(placed),
            // A kW figure that equals one power set's must still hold under the set that the link names next.
            Source::Link => !change.name.starts_with("kw.") && self.members(placed.group).all(has_it),
        };
        if !is_authors {
            assumptions.set(&change.name, change.value.as_deref());
        }
        // Only another power set can leave a run without a figure.
        if change.name == "power-set" {
            for member in self.members(placed.group) {
                member.can_show(&member.assuming(&assumptions)?)?;
            }
        }
        Ok(assumptions)
    }
}

impl Placed {
    fn change(&mut self, change: &Change) {
        // Only a table has another form where it is given no speed.
        let is_authors = if change.name == "at-speed" && self.kind != Kind::Table {
            change.value == Some(exact(self.author.speed()))
        } else {
            change.is_in(&self.author)
        };
        self.overrides.set(&change.name, if is_authors { None } else { change.value.as_deref() });
        self.forget_entry(&change.name);
        self.state.copied = None;
    }
}
