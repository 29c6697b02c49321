//! A table: the selected runs with their energy, in order.

use std::cmp::Ordering;

use crate::assumptions::Assumptions;
use crate::check::Rule;
use crate::column::Column;
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::frontier::Series;
use crate::order::{distinct, first_indices, picked};
use crate::row::{Pricer, Reach, Row};
use crate::view::View;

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
        let sort_columns = selection.sort.iter().map(|(column, _)| column);
        columns.iter().chain(sort_columns).try_for_each(|column| require(*column, assumptions))?;

        let kept = dataset.select(view)?;
        let (mut rows, mut unranked) = (Vec::new(), 0);
        if selection.frontier || selection.at_speed.is_some() {
            unranked = dataset.unranked_among(&kept);
            for series in Series::among(dataset, &kept, assumptions)? {
                match selection.at_speed {
                    Some(speed) => rows.push(series.at_speed(speed, assumptions)?),
                    None => rows.extend(series.frontier),
                }
            }
        } else {
            let mut pricer = Pricer::new(assumptions);
            rows.reserve(kept.len());
            for (run, _) in dataset.runs().iter().zip(&kept).filter(|(_, kept)| **kept) {
                rows.push(pricer.row(run)?);
            }
        }
        let total_rows = rows.len().min(selection.limit.unwrap_or(usize::MAX));
        let shown =
            if selection.at_speed.is_some() { kept.iter().filter(|kept| **kept).count() } else { total_rows };
        let rows = sort(rows, view, total_rows.min(most));
        Ok(Table {
            total_rows: total_rows.max(rows.len()),
            rows,
            columns,
            assumptions: assumptions.clone(),
            filtered_out: kept.len() - shown,
            unranked,
            at_speed: selection.at_speed,
        })
    }

    /// The keys of the rows' accelerators.
    pub fn hardware(&self) -> Vec<&str> {
        distinct(&mut self.rows.iter().map(|row| row.run().text(Fact::Hardware)))
    }

    /// The speed and the assumptions, as a caption.
    pub fn caption(&self) -> String {
        self.caption_for(&self.hardware())
    }

    /// The caption with the kW of `hardware`.
    pub fn caption_for(&self, hardware: &[&str]) -> String {
        let speed =
            self.at_speed.map(|speed| format!("At {} tok/s per user or more. ", crate::number::plain(speed)));
        speed.unwrap_or_default() + &self.assumptions.describe(hardware)
    }

    /// The row whose id starts with `id`.
    pub fn find(&self, id: &str) -> Result<&Row<'a>> {
        let mut found = self.rows.iter().filter(|row| row.run().id().starts_with(id));
        let fix = "list the ids with --columns id,details,wh";
        let row = found.next().ok_or_else(|| Error::new(format!("no row has the id `{id}`")).fix(fix))?;
        if found.any(|other| other.run().id() != row.run().id()) {
            return Err(Error::new(format!("several rows have an id that starts with `{id}`")).fix(fix));
        }
        Ok(row)
    }

    /// The single figure that the view's `column` and `pick` name. A reader's own runs never count.
    ///
    /// A sentence has no room for warnings, so a pick passes over doubtful rows, and a figure that rests on one says so.
    pub fn value(&self, view: &View) -> Result<String> {
        let column = Column::parse(view.value("column"))?;
        require(column, &self.assumptions)?;
        let is_sound = |row: &&Row| {
            let lacks_measurement = self.assumptions.is_measured() && row.rules().contains(Rule::RatedPower);
            !row.rules().has_error() && !lacks_measurement
        };
        let mut rows: Vec<&Row> = self.rows.iter().filter(|row| !row.run().is_readers()).collect();
        let any_sound = rows.iter().any(is_sound);
        rows.retain(|row| is_sound(row) || !any_sound || view.get("pick").is_none());
        let numbers = || rows.iter().filter_map(|row| column.number(row, &self.assumptions));
        let range = numbers().reduce(f64::min).zip(numbers().reduce(f64::max));
        let range = range.map(|(low, high)| (column.round(low), column.round(high)));
        let lacks_value = || match rows.iter().all(|row| row.reach == Reach::OutOfReach) {
            true => Error::new("the speed is out of reach for every selected run").fix("lower `at-speed`"),
            false => Error::new(format!("no selected row has a number for `{}`", column.id()))
                .fix("choose another `column`"),
        };
        let figure = match (view.value("pick"), &rows[..]) {
            ("", [_]) if column.is_numeric() && range.is_none() => Err(lacks_value()),
            ("", [row]) => Ok(column.cell(row, &self.assumptions)),
            ("", _) => Err(Error::new(format!(
                "a value needs exactly one row, but the selection has {}",
                rows.len()
            ))
            .fix("narrow the selection, or add pick=lowest, pick=highest or pick=range")),
            (pick, _) => range.ok_or_else(lacks_value).map(|(low, high)| match pick {
                "range" if low != high => format!("{low} to {high}"),
                "highest" => high,
                _ => low,
            }),
        }?;
        Ok(if any_sound || !column.is_numeric() { figure } else { figure + " (doubtful)" })
    }
}

fn require(column: Column, assumptions: &Assumptions) -> Result<()> {
    match column.lacks(assumptions) {
        Some(key) => Err(Error::new(format!("the column `{}` needs the key `{key}`", column.id()))
            .fix(format!("pass --{key} VALUE"))
            .needing(vec![key.into()])),
        None => Ok(()),
    }
}

/// One sort column's values, worked out once.
enum SortKey {
    Numbers(Vec<f64>),
    Texts(Vec<String>, bool),
}

/// The first `count` rows in the view's order. Unknown values come last; energy and then the id break ties.
fn sort<'a>(rows: Vec<Row<'a>>, view: &View, count: usize) -> Vec<Row<'a>> {
    let sort_key = |&(column, descends): &(Column, bool)| {
        let signed = |value: f64| if descends { -value } else { value };
        match column.is_numeric() {
            true => SortKey::Numbers(
                rows.iter()
                    .map(|row| column.number(row, &view.assumptions).map_or(f64::INFINITY, signed))
                    .collect(),
            ),
            false => {
                SortKey::Texts(rows.iter().map(|row| column.cell(row, &view.assumptions)).collect(), descends)
            }
        }
    };
    let keys: Vec<SortKey> = view.selection.sort.iter().chain(&[(Column::Wh, false)]).map(sort_key).collect();
    let compare = |a: usize, b: usize| {
        for key in &keys {
            let order = match key {
                SortKey::Numbers(numbers) => numbers[a].total_cmp(&numbers[b]),
                SortKey::Texts(texts, false) => texts[a].cmp(&texts[b]),
                SortKey::Texts(texts, true) => texts[b].cmp(&texts[a]),
            };
            if order != Ordering::Equal {
                return order;
            }
        }
        rows[a].run().id().cmp(&rows[b].run().id())
    };
    let mut indices = first_indices(rows.len(), count, &compare);
    if let Some(&last) = indices.last().filter(|_| count < rows.len()) {
        let is_cut_off = |&index: &usize| rows[index].run().is_readers() && compare(index, last).is_gt();
        indices.extend(crate::order::sorted((0..rows.len()).filter(is_cut_off).collect(), &|&a, &b| {
            compare(a, b)
        }));
    }
    picked(rows, &indices)
}
