//! The trade between speed and energy within a series: one model, precision, workload and hardware.

use crate::assumptions::Assumptions;
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::identity::Id;
use crate::naming;
use crate::order::{sorted, sorted_indices};
use crate::row::{Pricer, Reach, Row};
use crate::run::Run;
use crate::view::View;

/// The selected runs of one model, precision, workload and hardware.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Series<'a> {
    /// The runs that no other beats on both speed and energy, slowest first. Never empty.
    pub frontier: Vec<Row<'a>>,
    /// The runs that one of those beats.
    pub beaten: Vec<Row<'a>>,
}

impl<'a> Series<'a> {
    /// Every series that the view selects, by name. Runs without a speed or with a `check` error are in none.
    pub fn all(dataset: &'a Dataset, view: &View) -> Result<Vec<Series<'a>>> {
        Series::among(dataset, &dataset.select(view)?, &view.assumptions)
    }

    pub(crate) fn among(
        dataset: &'a Dataset,
        kept: &[bool],
        assumptions: &Assumptions,
    ) -> Result<Vec<Series<'a>>> {
        let mut pricer = Pricer::new(assumptions);
        let mut all = Vec::new();
        for members in dataset.series() {
            let runs = members.iter().filter(|&&index| kept[index]).map(|&index| &dataset.runs()[index]);
            all.extend(Series::of(runs.map(|run| pricer.row(run)).collect::<Result<_>>()?));
        }
        if all.is_empty() {
            return Err(Error::new("no selected run has a speed and is free of check errors")
                .fix("supply one with --fill speed=TOKENS_A_SECOND, or see `wattsheet check`"));
        }
        Ok(all)
    }

    /// Splits rows that come fastest first.
    pub(crate) fn of(rows: Vec<Row<'a>>) -> Option<Series<'a>> {
        let (mut frontier, mut beaten): (Vec<Row>, Vec<Row>) = (Vec::new(), Vec::with_capacity(rows.len()));
        for row in rows {
            let beats = |a: &Row, b: &Row| {
                a.wh <= b.wh && a.speed() >= b.speed() && (a.wh < b.wh || a.speed() > b.speed())
            };
            while let Some(loser) = frontier.pop_if(|last| beats(&row, last)) {
                beaten.push(loser);
            }
            if frontier.last().is_some_and(|best| beats(best, &row)) {
                beaten.push(row)
            } else {
                frontier.push(row)
            }
        }
        frontier.reverse();
        (!frontier.is_empty()).then_some(Series { frontier, beaten })
    }

    /// A run that stands for the series' names.
    pub fn run(&self) -> &Run {
        self.frontier[0].run()
    }

    /// The least energy at `speed` tok/s per user or more.
    pub fn at_speed(&self, speed: f64, assumptions: &Assumptions) -> Result<Row<'a>> {
        let first_fast_enough = self.frontier.partition_point(|row| row.speed() < speed);
        let mut row = self.frontier[first_fast_enough.min(self.frontier.len() - 1)].clone();
        if row.speed() < speed {
            (row.wh, row.reach) = (None, Reach::OutOfReach);
        } else if row.speed() > speed && first_fast_enough == 0 {
            row.reach = Reach::FasterThanAsked;
        } else if row.speed() > speed {
            return Row::interpolate([self.frontier[first_fast_enough - 1].clone(), row], speed, assumptions);
        }
        Ok(row)
    }
}

/// The indices of each series' runs, fastest first, with the series in order of name.
pub(crate) fn group(runs: &[Run]) -> Vec<Vec<usize>> {
    fn names(run: &Run) -> [&str; 6] {
        let owner = if run.is_readers() { "reader" } else { "" };
        [
            run.text(Fact::Model),
            naming::pool(run),
            run.text(Fact::Precision),
            run.workload(),
            run.text(Fact::Hardware),
            owner,
        ]
    }
    // Hashing the names once keeps text out of the big sort.
    let hash =
        |run| names(run).iter().enumerate().fold(Id::START, |hash, (tag, name)| hash.with_text(tag, name));
    let eligible = runs.iter().enumerate().filter(|(_, run)| !run.rules().has_error());
    let keys: Vec<(Id, f64, usize)> =
        eligible.filter_map(|(index, run)| Some((hash(run), run.number(Fact::Speed)?, index))).collect();
    let order = sorted_indices(keys.len(), &|a, b| {
        let (a, b) = (keys[a], keys[b]);
        a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then_with(|| runs[a.2].id().cmp(&runs[b.2].id()))
    });
    let groups = order.chunk_by(|&a, &b| keys[a].0 == keys[b].0);
    let groups = groups.map(|group| group.iter().map(|&position| keys[position].2).collect()).collect();
    sorted(groups, &|a: &Vec<usize>, b| names(&runs[a[0]]).cmp(&names(&runs[b[0]])))
}
