//! The order of a table's rows.

use std::cmp::Ordering;

use crate::base::number::UNKNOWN;
use crate::base::order::{first_indices, picked, sorted};
use crate::table::row::Row;
use crate::view::View;
use crate::view::assumptions::Assumptions;
use crate::view::column::Column;

/// One sort column's value for each row, worked out once.
enum SortKey {
    /// Negated where the column descends.
    Numbers(Vec<f64>),
    Texts {
        cells: Vec<String>,
        descends: bool,
    },
}

impl SortKey {
    fn new(rows: &[Row], column: Column, descends: bool, assumptions: &Assumptions) -> SortKey {
        if !column.is_numeric() {
            let cells = rows.iter().map(|row| column.cell(row, assumptions)).collect();
            return SortKey::Texts { cells, descends };
        }
        let rank = |row| match column.number(row, assumptions) {
            Some(value) if descends => -value,
            Some(value) => value,
            None => f64::INFINITY,
        };
        SortKey::Numbers(rows.iter().map(rank).collect())
    }

    fn compare(&self, a: usize, b: usize) -> Ordering {
        match self {
            SortKey::Numbers(numbers) => numbers[a].total_cmp(&numbers[b]),
            SortKey::Texts { cells, descends } => {
                let (a, b) = (&cells[a], &cells[b]);
                let known_first = (a == UNKNOWN).cmp(&(b == UNKNOWN));
                known_first.then_with(|| if *descends { b.cmp(a) } else { a.cmp(b) })
            }
        }
    }
}

/// The start of a view's order, as far as no assumption changes it within one accelerator: columns of facts, and
/// then energy. Rows that it finds equal may come in either order.
pub(super) struct SteadyOrder(Vec<SortKey>);

impl SteadyOrder {
    /// `energy` gives a row's Wh, or what orders that. `None` if any other figure comes before Wh in the order.
    pub fn new(rows: &[Row], view: &View, energy: &dyn Fn(&Row) -> Option<f64>) -> Option<SteadyOrder> {
        let (mut keys, mut sign) = (Vec::new(), 1.0);
        for &(column, descends) in &view.selection.sort {
            match column {
                Column::Wh => {
                    sign = if descends { -1.0 } else { 1.0 };
                    break;
                }
                Column::Fact(_) | Column::Workload | Column::Details | Column::Id | Column::Config => {
                    keys.push(SortKey::new(rows, column, descends, &view.assumptions));
                }
                _ => return None,
            }
        }
        keys.push(SortKey::Numbers(rows.iter().map(|row| Some(sign * energy(row)?)).collect::<Option<_>>()?));
        Some(SteadyOrder(keys))
    }

    /// Compares the rows at two positions.
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        self.0.iter().map(|key| key.compare(a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// The first `count` rows in the view's order, then a reader's own that come later.
///
/// Unknown values come last. Energy and then the id break ties, so the order of the files never shows.
pub(super) fn first_rows<'a>(rows: Vec<Row<'a>>, view: &View, count: usize) -> Vec<Row<'a>> {
    let mut keys = Vec::new();
    for &(column, descends) in view.selection.sort.iter().chain(&[(Column::Wh, false)]) {
        keys.push(SortKey::new(&rows, column, descends, &view.assumptions));
    }
    let compare = |a: usize, b: usize| {
        for key in &keys {
            let order = key.compare(a, b);
            if order.is_ne() {
                return order;
            }
        }
        rows[a].run().id().cmp(&rows[b].run().id())
    };

    let mut indices = match &keys[0] {
        #[cfg(not(target_arch = "wasm32"))]
        SortKey::Numbers(numbers) if count >= rows.len() => by_number_first(numbers, &compare),
        _ => first_indices(rows.len(), count, &compare),
    };
    if let Some(&last) = indices.last()
        && count < rows.len()
    {
        let is_cut_off = |&index: &usize| rows[index].run().is_readers() && compare(index, last).is_gt();
        let cut_off = (0..rows.len()).filter(is_cut_off).collect();
        indices.extend(sorted(cut_off, &|&a, &b| compare(a, b)));
    }
    picked(rows, &indices)
}

/// The indices in the order of `compare`, which goes by `numbers` first. It is ten times as fast as calling that for
/// every pair, but would weigh down a page's module.
#[cfg(not(target_arch = "wasm32"))]
fn by_number_first(numbers: &[f64], compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut pairs: Vec<(f64, usize)> = numbers.iter().copied().zip(0..).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| compare(a.1, b.1)).then(a.1.cmp(&b.1)));
    pairs.into_iter().map(|(_, index)| index).collect()
}
