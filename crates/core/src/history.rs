//! How the energy at a speed moved over time.

use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::frontier::{Member, Series};
use crate::order::{sorted, sorted_indices};
use crate::row::Row;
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
        let day = |member: &Member| day_number(dataset.runs()[member.index].text(Fact::Date));
        let dated = members
            .iter()
            .filter(|member| kept[member.index])
            .filter_map(|member| Some((day(member)?, *member)));
        all.extend(
            Some(moments(&dated.collect::<Vec<_>>(), dataset.runs(), view)?)
                .filter(|moments| !moments.is_empty()),
        );
    }
    if all.is_empty() {
        return Err(Error::new("no selected run has a date and a speed")
            .fix("supply dates with --fill date=YYYY-MM-DD"));
    }
    Ok(all)
}

/// `dated` comes fastest first, so its positions serve as the order of speed.
fn moments<'a>(dated: &[(i32, Member)], runs: &'a [Run], view: &View) -> Result<Vec<Moment<'a>>> {
    let run = |position: usize| &runs[dated[position].1.index];
    let (mut moments, mut current): (_, Vec<usize>) = (Vec::new(), Vec::new());
    let by_day = sorted_indices(dated.len(), &|a, b| dated[a].0.cmp(&dated[b].0));
    for arrivals in by_day.chunk_by(|&a, &b| dated[a].0 == dated[b].0) {
        let rerun = sorted(arrivals.iter().map(|&position| run(position).config()).collect(), &Ord::cmp);
        current.retain(|&position| rerun.binary_search(&run(position).config()).is_err());
        current.extend(arrivals);
        current = sorted(current, &Ord::cmp);
        if let Some(series) =
            Series::of(&mut current.iter().map(|&position| &dated[position].1), runs, &view.assumptions)?
        {
            let (day, date) = (dated[arrivals[0]].0, &run(arrivals[0]).text(Fact::Date)[..10]);
            moments.push(Moment { date, day, row: series.at_speed(view.speed(), &view.assumptions)? });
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
