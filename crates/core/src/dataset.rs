//! A set of runs, with what only the whole set can tell: workloads and duplicates.

use std::sync::OnceLock;

use crate::check::{Finding, Rule};
use crate::column::Column;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::frontier::Member;
use crate::memo::Memo;
use crate::run::Run;
use crate::source::Skipped;
use crate::view::View;
use crate::workload;

/// The runs of one or more files.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    runs: Vec<Run>,
    skipped: Vec<Skipped>,
    series: OnceLock<Vec<Vec<Member>>>,
    selections: Memo<String, Result<Vec<bool>>>,
    names: Memo<String, Vec<usize>>,
    hardware: OnceLock<Vec<String>>,
}

impl Dataset {
    /// Names the runs' workloads and marks duplicates.
    pub fn new(mut runs: Vec<Run>, skipped: Vec<Skipped>) -> Dataset {
        workload::assign(&mut runs);
        Dataset::of_named(runs, skipped)
    }

    /// Keeps the runs' workloads, which a larger set gave them.
    pub(crate) fn of_named(mut runs: Vec<Run>, skipped: Vec<Skipped>) -> Dataset {
        mark_duplicates(&mut runs);
        Dataset { runs, skipped, ..Dataset::default() }
    }

    /// Copies of some runs of other sets, under the workload names that they have there.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Dataset {
        Dataset::of_named(runs.into_iter().cloned().collect(), Vec::new())
    }

    /// These runs with a reader's own beside them, in place of any that the reader added before.
    pub fn with_readers(&self, own: &[Run]) -> Dataset {
        let authors = self.runs.iter().filter(|run| !run.is_readers).cloned();
        let own = own.iter().map(|run| Run { is_readers: true, ..run.clone() });
        Dataset { runs: authors.chain(own).collect(), ..Dataset::default() }
    }

    /// The keys of the runs' accelerators, sorted.
    pub fn hardware(&self) -> Vec<&str> {
        let find = || {
            let keys = crate::order::distinct(&mut self.runs.iter().map(|run| run.text(Fact::Hardware)));
            keys.into_iter().map(String::from).collect()
        };
        self.hardware.get_or_init(find).iter().map(String::as_str).collect()
    }

    /// For each run, whether the view keeps it, before `frontier`, `at-speed` and `limit`.
    pub fn select(&self, view: &View) -> Result<Vec<bool>> {
        if view.assumptions.is_measured() && !self.runs.iter().any(|run| run.stated(Fact::GpuPower).is_some())
        {
            return Err(Error::new("no run carries measured power")
                .fix("pass --power-log FILE with an nvidia-smi log, or choose another power set"));
        }
        self.selections.get(view.selection.fingerprint(), &|| view.selection.keeps(&self.runs))
    }

    /// The different workloads, or values of a text fact, among the runs that the view keeps; sorted.
    pub fn names(&self, column: Column, view: &View) -> Result<Vec<&str>> {
        let kept = self.select(view)?;
        let name = |index: usize| match column {
            Column::Fact(fact) => self.runs[index].text(fact),
            _ => self.runs[index].workload(),
        };
        // A run stands for each name, as the memo cannot borrow from the runs.
        let examples = || {
            let kept = || (0..kept.len()).filter(|&index| kept[index]);
            let names = crate::order::distinct(&mut kept().map(name));
            let mut examples = vec![0; names.len()];
            for index in kept() {
                if let Ok(place) = names.binary_search(&name(index)) {
                    examples[place] = index;
                }
            }
            examples
        };
        Ok(self
            .names
            .get(view.selection.fingerprint() + column.id(), &examples)
            .into_iter()
            .map(name)
            .collect())
    }

    /// The runs that the view keeps, before `frontier`, `at-speed` and `limit`.
    pub fn selected(&self, view: &View) -> Result<Vec<&Run>> {
        Ok(self.runs.iter().zip(self.select(view)?).filter(|(_, kept)| *kept).map(|(run, _)| run).collect())
    }

    /// How many of the view's runs are in no series, as they lack a speed or break a check.
    pub fn unranked(&self, view: &View) -> Result<usize> {
        Ok(self.unranked_among(&self.select(view)?))
    }

    pub(crate) fn unranked_among(&self, kept: &[bool]) -> usize {
        let ranked = self.series().iter().flatten().filter(|member| kept[member.index]).count();
        kept.iter().filter(|kept| **kept).count() - ranked
    }

    /// No assumption changes the series or their order by speed, so they are found once.
    pub(crate) fn series(&self) -> &[Vec<Member>] {
        self.series.get_or_init(|| crate::frontier::group(&self.runs))
    }

    /// The runs, in the order that they were read.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// What was left out.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Every run's findings, in the order of the runs.
    pub fn findings(&self) -> Vec<Finding> {
        self.runs.iter().flat_map(Run::findings).collect()
    }

    /// The runs and what was left out, to join them with others.
    pub fn into_parts(self) -> (Vec<Run>, Vec<Skipped>) {
        (self.runs, self.skipped)
    }
}

/// Marks each run whose id an earlier run has. Ids are hashes already, so they index a table directly.
fn mark_duplicates(runs: &mut [Run]) {
    let mask = (runs.len() * 2).next_power_of_two() - 1;
    let mut seen = vec![None; mask + 1];
    for run in runs {
        let mut slot = (run.id.bits() >> 24) as usize & mask;
        while seen[slot].is_some_and(|id| id != run.id) {
            slot = (slot + 1) & mask;
        }
        if seen[slot].replace(run.id).is_some() {
            run.rules.insert(Rule::Duplicate);
        }
    }
}
