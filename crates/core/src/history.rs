//! How the energy at a speed moved over time.

use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::frontier::Series;
use crate::order::{sorted, sorted_indices};
use crate::row::{Pricer, Row};
use crate::run::Run;
use crate::view::View;

/// A series' figure on one day.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// The day, as YYYY-MM-DD.
    pub date: &'a str,
    /// Days since the start of year 0, to place it on an axis.
    pub day: i32,
    /// The figure at the speed, from each configuration's newest run up to that day.
    pub row: Row<'a>,
}

/// For each series with dated runs, its figure on every day that it gained one, oldest first.
pub fn history<'a>(dataset: &'a Dataset, view: &View) -> Result<Vec<Vec<Moment<'a>>>> {
    let kept = dataset.select(view)?;
    let mut all = Vec::new();
    for members in dataset.series() {
        let runs = members.iter().filter(|&&index| kept[index]).map(|&index| &dataset.runs()[index]);
        let dated: Vec<(i32, &Run)> =
            runs.filter_map(|run| Some((day_number(run.text(Fact::Date))?, run))).collect();
        all.extend(Some(moments(dated, view)?).filter(|moments| !moments.is_empty()));
    }
    if all.is_empty() {
        return Err(Error::new("no selected run has a date and a speed")
            .fix("supply dates with --fill date=YYYY-MM-DD"));
    }
    Ok(all)
}

/// `dated` comes fastest first, so its positions serve as the order of speed.
fn moments<'a>(dated: Vec<(i32, &'a Run)>, view: &View) -> Result<Vec<Moment<'a>>> {
    let mut pricer = Pricer::new(&view.assumptions);
    let (mut moments, mut current): (_, Vec<usize>) = (Vec::new(), Vec::new());
    let by_day = sorted_indices(dated.len(), &|a, b| dated[a].0.cmp(&dated[b].0));
    for arrivals in by_day.chunk_by(|&a, &b| dated[a].0 == dated[b].0) {
        let rerun = sorted(arrivals.iter().map(|&index| dated[index].1.config()).collect(), &Ord::cmp);
        current.retain(|&index| rerun.binary_search(&dated[index].1.config()).is_err());
        current.extend(arrivals);
        current = sorted(current, &Ord::cmp);
        let rows = current.iter().map(|&index| pricer.row(dated[index].1)).collect::<Result<_>>()?;
        if let Some(series) = Series::of(rows) {
            let (day, run) = dated[arrivals[0]];
            moments.push(Moment {
                date: &run.text(Fact::Date)[..10],
                day,
                row: series.at_speed(view.speed(), &view.assumptions)?,
            });
        }
    }
    Ok(moments)
}

fn day_number(date: &str) -> Option<i32> {
    let mut parts = date.get(..10)?.split('-').map(|part| part.parse::<u16>().ok().map(i32::from));
    let (year, month, day) = (parts.next()??, parts.next()??, parts.next()??);
    // With March first, the leap day ends the year and month lengths follow one line.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    Some(year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day)
}
