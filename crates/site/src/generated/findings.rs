//! The data quality page: what `wattsheet check` finds, and what was left out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value, json};
use wattsheet_core::check::{Finding, Rule};
use wattsheet_core::number::{counted, grouped};
use wattsheet_core::{Result, Run, Skipped};

use super::{Generator, beyond, name};
use crate::library::Library;

const LISTED_FINDINGS: usize = 200;
const LISTED_SKIPPED: usize = 100;

impl Generator<'_> {
    pub(super) fn quality(&mut self, library: &Library<'_>) -> Result<()> {
        let mut flagged: Vec<&Run> = library.distinct_runs().filter(|run| !run.rules().is_empty()).collect();
        flagged.sort_by_key(|run| Reverse(run.rules().has_error()));
        let mut counts: BTreeMap<Rule, usize> = BTreeMap::new();
        flagged
            .iter()
            .flat_map(|run| run.rules().iter())
            .for_each(|rule| *counts.entry(rule).or_default() += 1);
        let rule = |(rule, runs): (&Rule, &usize)| json!({ "id": rule.id(), "severity": rule.severity().as_str(), "runs": grouped(*runs as f64), "summary": rule.summary() });
        let finding = |found: Finding| json!({ "source": name(&found.source.to_string()), "rule": found.rule.id(), "message": name(&found.message) });
        let left_out = |Skipped { source, reason, .. }: &&Skipped| {
            let is_whole_file = source.index == 0 && source.line.is_none();
            let place = if is_whole_file { source.file.to_string() } else { source.to_string() };
            json!({ "source": name(&place), "reason": name(reason) })
        };
        let skipped: Vec<&Skipped> = library.distinct_skipped().collect();
        let variables = json!({
            "run_count": counted(library.distinct_runs().count(), "run"),
            "flagged": grouped(flagged.len() as f64),
            "rules": counts.iter().map(rule).collect::<Value>(),
            "findings": flagged.iter().flat_map(|run| run.findings()).take(LISTED_FINDINGS).map(finding).collect::<Value>(),
            "more_findings": beyond(counts.values().sum(), LISTED_FINDINGS),
            "skipped": skipped.iter().take(LISTED_SKIPPED).map(left_out).collect::<Value>(),
            "more_skipped": beyond(skipped.len(), LISTED_SKIPPED),
        });
        self.page("quality", "quality.md", variables).map(drop)
    }
}
