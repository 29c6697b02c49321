//! Figures that rest on a good day's run, which the same set-up has since fallen short of.

use std::collections::HashMap;

use super::{DATE_LENGTH, day_number};
use crate::base::advice::{Advice, Warning};
use crate::base::number::{counted, percent};
use crate::base::setting::Setting;
use crate::run::Run;
use crate::run::fact::Fact;
use crate::table::Table;
use crate::table::dataset::Dataset;
use crate::view::View;
use crate::view::selection::{SetUp, set_up};

/// A benchmark varies by this share from run to run, so a smaller loss says nothing.
const NOISE: f64 = 0.05;

/// Frontier runs whose set-up was slower, or took more energy, on the last day that it ran.
#[derive(Clone, Debug)]
pub struct Outdated<'a> {
    count: usize,
    /// The day of the oldest of them.
    since: &'a str,
}

/// What the frontiers of the runs that `view` selects owe to such runs, if anything.
pub fn outdated<'a>(dataset: &'a Dataset, view: &View) -> Option<Outdated<'a>> {
    let kept = dataset.select(view).ok()?;
    // A post may have hundreds of figures of the same runs.
    let key = ["retests\0", &view.selection.fingerprint()].concat();
    let retests = dataset.kept(key, &|| newest_retests(dataset.runs(), &kept));
    if retests.is_empty() {
        return None;
    }
    let mut newest: HashMap<SetUp, Vec<&Run>> = HashMap::new();
    for run in retests.iter().map(|&index| &dataset.runs()[index]) {
        newest.entry(set_up(run)).or_default().push(run);
    }

    let keys = [("frontier", "true"), ("at-speed", ""), ("limit", ""), ("sort", ""), ("columns", "")];
    let frontiers = Table::new(dataset, &view.with(keys).ok()?).ok()?;
    let mut days = Vec::new();
    for run in frontiers.rows.iter().flat_map(|row| row.rests_on()) {
        let (Some(day), Some(retests)) = (day_of(run), newest.get(&set_up(run))) else { continue };
        if retests.iter().all(|later| day_of(later) > Some(day) && falls_short(later, run)) {
            days.push(day);
        }
    }
    Some(Outdated { count: days.len(), since: days.into_iter().min()? })
}

impl Outdated<'_> {
    /// For the reader of a page.
    pub fn note(&self) -> String {
        format!(
            "These figures are the best of any day, and go back to {}. Newer tests of some set-ups did worse.",
            self.since
        )
    }

    /// For whoever can choose other runs.
    pub fn warning(&self) -> Warning {
        let message = format!(
            "the figures are the best of any day, back to {}, and the newest test fell over {} short of {} that they draw on",
            self.since,
            percent(NOISE),
            counted(self.count, "run")
        );
        let advice = Advice::from("for each set-up's newest run, ").pass(Setting::latest());
        Warning::new(message).fix(advice)
    }
}

struct LastDay<'a> {
    day: &'a str,
    indices: Vec<usize>,
    is_only_day: bool,
}

/// The indices of the last day's runs, for each set-up that was `kept` on more than one day.
fn newest_retests(runs: &[Run], kept: &[bool]) -> Vec<usize> {
    let mut newest: HashMap<SetUp, LastDay> = HashMap::new();
    for (index, run) in runs.iter().enumerate().filter(|&(index, _)| kept[index]) {
        let Some(day) = day_of(run) else { continue };
        let last_day =
            newest.entry(set_up(run)).or_insert(LastDay { day, indices: Vec::new(), is_only_day: true });
        last_day.is_only_day &= day == last_day.day;
        if day > last_day.day {
            last_day.day = day;
            last_day.indices.clear();
        }
        if day == last_day.day {
            last_day.indices.push(index);
        }
    }
    let retested = newest.into_values().filter(|last_day| !last_day.is_only_day);
    retested.flat_map(|last_day| last_day.indices).collect()
}

fn day_of(run: &Run) -> Option<&str> {
    let date = run.text(Fact::Date);
    day_number(date).and(date.get(..DATE_LENGTH))
}

fn falls_short(later: &Run, earlier: &Run) -> bool {
    let exceeds = |a: Option<f64>, b: Option<f64>| a.zip(b).is_some_and(|(a, b)| a > b * (1.0 + NOISE));
    exceeds(later.gpu_seconds(), earlier.gpu_seconds())
        || exceeds(earlier.number(Fact::Speed), later.number(Fact::Speed))
}
