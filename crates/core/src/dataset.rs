//! A set of runs, with what only the whole set can tell: workloads and duplicates.

use crate::check::{Finding, Rule};
use crate::run::Run;
use crate::source::Skipped;
use crate::workload;

/// The runs of one or more files.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    runs: Vec<Run>,
    skipped: Vec<Skipped>,
}

impl Dataset {
    /// Names the runs' workloads and marks duplicates.
    pub fn new(mut runs: Vec<Run>, skipped: Vec<Skipped>) -> Dataset {
        workload::assign(&mut runs);
        mark_duplicates(&mut runs);
        Dataset { runs, skipped }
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
