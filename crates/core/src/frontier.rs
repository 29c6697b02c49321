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
    pub beaten: Vec<&'a Run>,
}

/// All that the frontier needs of a run, kept side by side so that finding it never visits the runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub index: usize,
    speed: f64,
    gpu_seconds: Option<f64>,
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
        let mut all = Vec::new();
        for members in dataset.series() {
            all.extend(Series::of(
                &mut members.iter().filter(|member| kept[member.index]),
                dataset.runs(),
                assumptions,
            )?);
        }
        if all.is_empty() {
            return Err(Error::new("no selected run has a speed and is free of check errors")
                .fix("supply one with --fill speed=TOKENS_A_SECOND, or see `wattsheet check`"));
        }
        Ok(all)
    }

    /// Splits members that come fastest first.
    pub(crate) fn of(
        members: &mut dyn Iterator<Item = &Member>,
        runs: &'a [Run],
        assumptions: &Assumptions,
    ) -> Result<Option<Series<'a>>> {
        // Speed and cost. A series has one power figure, unless each run has its own, so time orders its energy.
        type Point = (f64, f64);
        let beats = |a: Point, b: Point| a.0 >= b.0 && a.1 <= b.1 && a != b;
        let is_measured = assumptions.is_measured();
        let (mut best, mut beaten): (Vec<(Point, &Run)>, _) = (Vec::new(), Vec::new());
        for member in members {
            let run = &runs[member.index];
            let point = match member.gpu_seconds {
                Some(gpu_seconds) if !is_measured => (member.speed, gpu_seconds),
                _ => (member.speed, Row::new(run, assumptions)?.wh.unwrap_or(0.0)),
            };
            while let Some((_, loser)) = best.pop_if(|(last, _)| beats(point, *last)) {
                beaten.push(loser);
            }
            if best.last().is_some_and(|(last, _)| beats(*last, point)) {
                beaten.push(run)
            } else {
                best.push((point, run))
            }
        }
        let mut pricer = Pricer::new(assumptions);
        let frontier: Vec<Row> =
            best.into_iter().rev().map(|(_, run)| pricer.row(run)).collect::<Result<_>>()?;
        Ok((!frontier.is_empty()).then_some(Series { frontier, beaten }))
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

/// Each series' runs, fastest first, with the series in order of name.
pub(crate) fn group(runs: &[Run]) -> Vec<Vec<Member>> {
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
    let member = |&position: &usize| {
        let (_, speed, index) = keys[position];
        Member { index, speed, gpu_seconds: runs[index].gpu_seconds() }
    };
    let groups = groups.map(|group| group.iter().map(member).collect()).collect();
    sorted(groups, &|a: &Vec<Member>, b| names(&runs[a[0].index]).cmp(&names(&runs[b[0].index])))
}
