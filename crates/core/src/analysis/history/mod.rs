//! How the energy at a speed moved over time.

mod course;
mod outdated;

pub(super) use course::PackedCourse;
pub use course::{Course, courses};
use jiff::civil::{Date, date};
pub use outdated::{Outdated, outdated};

use crate::base::advice::Advice;
use crate::base::error::{Error, Result};
use crate::base::order::{sorted, sorted_indices};
use crate::base::setting::Setting;
use crate::run::Run;
use crate::run::fact::Fact;
use crate::run::identity::Id;
use crate::table::contest::Contest;
use crate::table::dataset::Dataset;
use crate::table::frontier::{Member, Series};
use crate::table::row::Row;
use crate::view::View;

const DATE_LENGTH: usize = "YYYY-MM-DD".len();
const DAY_ZERO: Date = date(0, 2, 29);

/// A series' figure on one day.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// The day, as YYYY-MM-DD.
    pub date: &'a str,
    /// A count of days, to place it on an axis: 1 March of year 0 is day 1.
    pub day: i32,
    /// The figure at the speed, from each configuration's newest run up to that day.
    pub row: Row<'a>,
}

/// For each series with dated runs, its figure on every day that it gained one, oldest first.
pub fn history<'a>(dataset: &'a Dataset, view: &View) -> Result<Vec<Vec<Moment<'a>>>> {
    let kept = dataset.select(view)?;
    let mut all = Vec::new();
    for members in dataset.series() {
        all.push(moments_of(members, &kept, dataset, view)?);
    }
    all.retain(|moments| !moments.is_empty());
    if all.is_empty() { Err(none_dated()) } else { Ok(all) }
}

fn none_dated() -> Error {
    let advice = Advice::from("supply dates with ").with(Setting::fill("date", "YYYY-MM-DD"));
    Error::new("no selected run has a date and a speed").fix(advice)
}

/// The moments of those of a series' `members` that are `kept`.
fn moments_of<'a>(
    members: &[Member],
    kept: &[bool],
    dataset: &'a Dataset,
    view: &View,
) -> Result<Vec<Moment<'a>>> {
    let mut dated = Vec::new();
    for &member in members.iter().filter(|member| kept[member.index]) {
        if let Some(day) = day_number(dataset.runs()[member.index].text(Fact::Date)) {
            dated.push(Dated { day, member });
        }
    }
    moments(&dated, dataset.runs(), view)
        .map_err(|error| dataset.naming_all_unknown(error, kept, &view.assumptions))
}

struct Dated {
    day: i32,
    member: Member,
}

/// `dated` comes fastest first, so its positions serve as the order of speed.
fn moments<'a>(dated: &[Dated], runs: &'a [Run], view: &View) -> Result<Vec<Moment<'a>>> {
    let members: Vec<Member> = dated.iter().map(|each| each.member).collect();
    let mut contest = Contest::new(&members, runs, view.speed(), &view.assumptions)?;
    let mut replaced = replacements(dated, runs).into_iter().peekable();
    let by_day = sorted_indices(dated.len(), &|a, b| dated[a].day.cmp(&dated[b].day));
    let mut moments = Vec::new();
    for arrivals in by_day.chunk_by(|&a, &b| dated[a].day == dated[b].day) {
        let Dated { day, member } = dated[arrivals[0]];
        arrivals.iter().for_each(|&position| contest.set_present(position, true));
        while let Some((_, position)) = replaced.next_if(|(when, _)| *when == day) {
            contest.set_present(position, false);
        }

        let mut leaders = contest.leaders().into_iter().flatten().map(|position| &members[position]);
        if let Some(series) = Series::of(&mut leaders, runs, &view.assumptions)? {
            moments.push(Moment {
                date: &runs[member.index].text(Fact::Date)[..DATE_LENGTH],
                day,
                row: series.at_speed(view.speed(), &view.assumptions)?,
            });
        }
    }
    Ok(moments)
}

/// The day on which each run's configuration is run again, with the run's position; earliest first.
fn replacements(dated: &[Dated], runs: &[Run]) -> Vec<(i32, usize)> {
    let keys: Vec<(Id, i32)> =
        dated.iter().map(|each| (runs[each.member.index].config(), each.day)).collect();
    let in_order = sorted_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    let batches: Vec<&[usize]> = in_order.chunk_by(|&a, &b| keys[a] == keys[b]).collect();
    let mut replacements = Vec::new();
    for pair in batches.windows(2) {
        let ((config, _), (next_config, next_day)) = (keys[pair[0][0]], keys[pair[1][0]]);
        if config == next_config {
            replacements.extend(pair[0].iter().map(|&position| (next_day, position)));
        }
    }
    sorted(replacements, &Ord::cmp)
}

fn day_number(text: &str) -> Option<i32> {
    let mut parts = text.get(..DATE_LENGTH)?.split('-');
    let (year, month, day) = (parts.next()?, parts.next()?, parts.next()?);
    let date = Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?;
    i32::try_from(date.duration_since(DAY_ZERO).as_hours() / 24).ok()
}
