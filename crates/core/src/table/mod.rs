//! A table: the selected runs with their energy, in order.

pub mod cell;
pub(crate) mod contest;
pub mod dataset;
pub mod explain;
pub mod frontier;
pub mod glossary;
pub(crate) mod light;
pub mod notes;
pub mod pack;
mod rewording;
pub mod row;
mod sort;
pub(crate) mod value;

use crate::base::advice::Advice;
use crate::base::error::{Error, Result};
use crate::base::number::plain;
use crate::base::order::distinct;
use crate::base::setting::Setting;
use crate::run::fact::Fact;
use crate::run::naming::words;
use crate::view::View;
use crate::view::assumptions::Assumptions;
use crate::view::column::Column;
use crate::view::filter::how_to_list_ids;
use dataset::{Dataset, count_kept};
use frontier::Series;
use row::{Row, RowMaker};

/// Rows under one set of assumptions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table<'a> {
    /// The rows, in order.
    pub rows: Vec<Row<'a>>,
    /// The columns to show.
    pub columns: Vec<Column>,
    /// The assumptions behind every figure.
    pub assumptions: Assumptions,
    /// How many rows the view has; more than `rows` holds only after [`Table::first`].
    pub total_rows: usize,
    /// How many runs the selection keys left out.
    pub filtered_out: usize,
    /// How many selected runs are on no frontier as they lack a speed or break a check; 0 where every run shows.
    pub unranked: usize,
    /// The speed that the rows answer at, if one was asked for.
    pub at_speed: Option<f64>,
}

impl<'a> Table<'a> {
    /// The table of a view.
    pub fn new(dataset: &'a Dataset, view: &View) -> Result<Table<'a>> {
        Table::first(dataset, view, usize::MAX)
    }

    /// Only the first `most` rows, and a reader's own: faster than sorting them all.
    pub fn first(dataset: &'a Dataset, view: &View, most: usize) -> Result<Table<'a>> {
        let View { assumptions, selection, .. } = view;
        let columns = view.columns();
        for column in columns.iter().chain(selection.sort.iter().map(|(column, _)| column)) {
            require(*column, assumptions)?;
        }

        let kept = dataset.select_kinds(view)?;
        let absent = dataset.absent(&|index| kept[index]);
        let is_every_run = !selection.takes_frontiers();
        let (rows, unranked) = if is_every_run {
            (every_row(dataset, &kept, assumptions)?, 0)
        } else {
            (frontier_rows(dataset, &kept, view)?, dataset.unranked_among(&kept, assumptions))
        };

        let all_rows = rows.len() + if is_every_run { absent } else { 0 };
        let total_rows = all_rows.min(selection.limit.unwrap_or(usize::MAX));
        // A row at a speed stands for all the runs of its series.
        let runs_shown = if selection.at_speed.is_some() { count_kept(&kept) + absent } else { total_rows };
        let rows = sort::first_rows(rows, view, total_rows.min(most));
        if let Some(rest) = dataset.rest().filter(|_| is_every_run) {
            rest.check_rows(dataset.runs(), &kept, view, &rows, total_rows.min(most))?;
        }
        Ok(Table {
            total_rows: total_rows.max(rows.len()),
            rows,
            columns,
            assumptions: assumptions.clone(),
            filtered_out: dataset.run_count() - runs_shown,
            unranked,
            at_speed: selection.at_speed,
        })
    }

    /// Enough of the view's table for its [`value`](Table::value), which a light dataset may have where it lacks the rest.
    pub fn for_value(dataset: &'a Dataset, view: &View) -> Result<Table<'a>> {
        if !view.picks_an_end() || !dataset.rest().is_some_and(|rest| rest.has_ends(&view.assumptions)) {
            return Table::new(dataset, view);
        }
        let rows = every_row(dataset, &dataset.select_kinds(view)?, &view.assumptions)?;
        Ok(Table { rows, ..Table::first(dataset, view, 0)? })
    }

    /// The keys of the rows' accelerators.
    pub fn hardware(&self) -> Vec<&str> {
        distinct(&mut self.rows.iter().map(|row| row.run().text(Fact::Hardware)))
    }

    /// How many runs of the rows have measured power that no column is set aside for.
    pub fn unshown_measurements(&self) -> usize {
        if self.columns.contains(&Column::WhMeasured) {
            return 0;
        }
        self.rows.iter().flat_map(Row::rests_on).filter(|run| run.has_measured_power()).count()
    }

    /// The speed and the assumptions, as a caption.
    pub fn caption(&self) -> String {
        self.caption_for(&self.hardware())
    }

    /// The caption with the kW of `hardware`.
    pub fn caption_for(&self, hardware: &[&str]) -> String {
        let mut assumptions = self.assumptions.describe(hardware);
        if let Some(note) = notes::on_wall(&mut self.rows.iter().flat_map(Row::rests_on), &self.assumptions) {
            assumptions.extend([" ", note]);
        }
        match self.at_speed {
            Some(speed) => format!("At {} tok/s per user or more. {assumptions}", plain(speed)),
            None => assumptions,
        }
    }

    /// The speed of [`caption_for`](Table::caption_for) in everyday words; empty where none was asked for.
    pub fn speed_in_words(&self) -> String {
        self.at_speed
            .map_or(String::new(), |speed| format!("At {} tokens/s or more for each user.", plain(speed)))
    }

    /// The same for its assumptions.
    pub fn assumed_in_words(&self, hardware: &[&str]) -> String {
        let on_wall = notes::on_wall(&mut self.rows.iter().flat_map(Row::rests_on), &self.assumptions);
        words(&[&self.assumptions.in_words(hardware), on_wall.unwrap_or("")])
    }

    /// The row whose id starts with `id`.
    pub fn find(&self, id: &str) -> Result<&Row<'a>> {
        let mut matching = self.rows.iter().filter(|row| row.run().id().starts_with(id));
        let Some(row) = matching.next() else {
            return Err(Error::new(format!("no row has the id `{id}`")).fix(how_to_list_ids()));
        };
        if matching.any(|other| other.run().id() != row.run().id()) {
            let error = Error::new(format!("several rows have an id that starts with `{id}`"));
            return Err(error.fix(how_to_list_ids()));
        }
        Ok(row)
    }
}

fn every_row<'a>(dataset: &'a Dataset, kept: &[bool], assumptions: &Assumptions) -> Result<Vec<Row<'a>>> {
    let mut maker = RowMaker::new(assumptions);
    let mut rows = Vec::with_capacity(kept.len());
    for (run, is_kept) in dataset.runs().iter().zip(kept) {
        if *is_kept {
            rows.push(maker.row(run).map_err(|error| dataset.naming_all_unknown(error, kept, assumptions))?);
        }
    }
    Ok(rows)
}

/// Each series' frontier, or its one row at the view's `at-speed`.
fn frontier_rows<'a>(dataset: &'a Dataset, kept: &[bool], view: &View) -> Result<Vec<Row<'a>>> {
    let mut rows = Vec::new();
    for series in Series::among(dataset, kept, &view.assumptions)? {
        match view.selection.at_speed {
            Some(speed) => rows.push(series.at_speed(speed, &view.assumptions)?),
            None => rows.extend(series.frontier),
        }
    }
    Ok(rows)
}

/// Refuses a column that has no values until an assumption is set.
pub(crate) fn require(column: Column, assumptions: &Assumptions) -> Result<()> {
    let Some(key) = column.lacks(assumptions) else { return Ok(()) };
    Err(Error::new(format!("the column `{}` needs the key `{key}`", column.id()))
        .fix(Advice::new().pass(Setting::assumption(key, "VALUE")))
        .needing(vec![key.into()]))
}
