//! Which runs a view keeps, and how they are laid out.

use crate::base::error::Result;
use crate::base::order::sorted_indices;
use crate::run::fact::Fact;
use crate::run::identity::Id;
use crate::run::{Run, naming};
use crate::view::column::Column;
use crate::view::filter::{Filter, Test};
use crate::view::typed::items;

/// The selection keys, parsed. Change them through [`View::set`](crate::View::set).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// Keep only each configuration's newest run.
    pub latest: bool,
    /// Keep only undominated runs.
    pub frontier: bool,
    /// Give one row a series, at this speed.
    pub at_speed: Option<f64>,
    /// Columns to sort by, each with whether it descends.
    pub sort: Vec<(Column, bool)>,
    /// The most rows to keep.
    pub limit: Option<usize>,
    pub(crate) columns: Vec<Column>,
    filters: Vec<Filter>,
}

impl Selection {
    /// Whether its rows come from frontiers, and are not every run.
    pub fn takes_frontiers(&self) -> bool {
        self.frontier || self.at_speed.is_some()
    }

    pub(super) fn set_filter(&mut self, key: &'static str, written: &str, test: Test) {
        self.filters.retain(|filter| filter.key != key);
        self.filters.push(Filter { key, written: written.into(), test });
    }

    pub(super) fn show_columns(&mut self, list: &str) -> Result<()> {
        let mut columns = Vec::new();
        for name in items(list) {
            columns.push(Column::parse(name)?);
        }
        self.columns = columns;
        Ok(())
    }

    pub(super) fn sort_by(&mut self, list: &str) -> Result<()> {
        let mut sort = Vec::new();
        for name in items(list) {
            sort.push((Column::parse(name.trim_start_matches('-'))?, name.starts_with('-')));
        }
        self.sort = sort;
        Ok(())
    }

    /// Equal for selections that keep the same runs.
    pub(crate) fn fingerprint(&self) -> String {
        let mut fingerprint = String::new();
        for filter in &self.filters {
            fingerprint += &[filter.key, "=", &filter.written, "\0"].concat();
        }
        fingerprint + if self.latest { "latest" } else { "" }
    }

    /// The part of it that could keep one run of a kind and drop another.
    pub(crate) fn within_kinds(&self) -> Selection {
        let filters = self.filters.iter().filter(|filter| !filter.test.goes_by_kind()).cloned().collect();
        Selection { latest: self.latest, filters, ..Selection::default() }
    }

    /// For each run, whether the filters and `latest` keep it. Keeping none is an error that says what there is.
    pub(crate) fn keeps(&self, runs: &[Run]) -> Result<Vec<bool>> {
        let mut kept = vec![true; runs.len()];
        for filter in &self.filters {
            kept = filter.narrow(runs, &kept)?;
        }
        if self.latest {
            keep_latest(runs, &mut kept);
        }
        Ok(kept)
    }
}

/// A newer run replaces an older one that agrees with it in this.
pub(crate) type SetUp<'a> = (Id, &'a str, &'a str);

pub(crate) fn set_up(run: &Run) -> SetUp<'_> {
    (run.config(), run.workload(), naming::pool(run))
}

fn keep_latest(runs: &[Run], kept: &mut [bool]) {
    // A run that a filter left out must not push out an older one that it kept.
    let newness = |index: usize| (kept[index], runs[index].text(Fact::Date), runs[index].id());
    let newest_first = sorted_indices(runs.len(), &|a, b| {
        set_up(&runs[a]).cmp(&set_up(&runs[b])).then_with(|| newness(b).cmp(&newness(a)))
    });
    for neighbours in newest_first.windows(2) {
        let (newer, older) = (neighbours[0], neighbours[1]);
        if set_up(&runs[newer]) == set_up(&runs[older]) {
            kept[older] = false;
        }
    }
}
