//! What to read beside a comparison's figure.

use crate::analysis::compare::Comparison;
use crate::base::number::{counted, signed_percent, significant};
use crate::base::order::distinct;
use crate::run::Run;
use crate::run::check::{Rule, Severity};
use crate::run::fact::Fact;
use crate::run::wording::Wording;
use crate::table::notes::{on_supplied_in, on_wall};
use crate::view::assumptions::Assumptions;

const MOST_ERRORS: usize = 5;
/// Noise does not part the repeats of one benchmark by this factor.
const WIDEST_REPEATS: f64 = 1.5;
const EQUAL_DRAW_PERCENT: f64 = 2.0;

/// Reasons not to take the change at face value.
pub(super) fn warnings(comparison: &Comparison, assumptions: &Assumptions, wording: Wording) -> Vec<String> {
    let mut warnings = Vec::new();
    if comparison.is_turned {
        warnings.push(format!(
            "\"{}\" came second, but counts as before, as its name or label says so.{}",
            comparison.before,
            wording.pick(" The key baseline chooses the side.", "")
        ));
    }
    for score in &comparison.scores {
        if score.has_moved() == Some(true) {
            warnings.push(score.describe() + ".");
        }
    }

    let findings = comparison.runs().flat_map(Run::findings);
    for error in findings.filter(|finding| finding.rule.severity() == Severity::Error).take(MOST_ERRORS) {
        warnings
            .push(format!("{} fails a check, so the change may be wrong: {}.", error.source, error.message));
    }

    for pair in comparison.pairs.iter().filter(|pair| pair.spread > WIDEST_REPEATS).take(MOST_ERRORS) {
        warnings.push(format!(
            "The runs averaged as repeats of {} differ {}x in energy, so they may be of different things.",
            pair.title_in(wording),
            significant(pair.spread, 2)
        ));
    }

    let draw_changes = comparison.pairs.iter().filter_map(|pair| {
        pair.change_percent(Fact::GpuPower).or_else(|| pair.change_percent(Fact::WallPower))
    });
    if let Some(widest) = draw_changes.max_by(|a, b| a.abs().total_cmp(&b.abs()))
        && widest.abs() > EQUAL_DRAW_PERCENT
        && !assumptions.is_measured()
    {
        warnings.push(format!(
            "The measured GPU draw changed by {}, which this figure ignores; {} counts it.",
            signed_percent(widest, 1),
            wording.pick("power-set=measured", "setting Power basis to Measured")
        ));
    }
    warnings
}

/// What the comparison assumes, and what the runs' findings and files say to bear in mind.
pub(super) fn notes(comparison: &Comparison, assumptions: &Assumptions, wording: Wording) -> Vec<String> {
    let mut notes = notes_of_pairs(comparison, wording);
    if comparison.pairs.iter().any(|pair| pair.wh.is_some()) {
        let hardware = distinct(&mut comparison.runs().map(|run| run.text(Fact::Hardware)));
        notes.push(assumptions.worded(wording, &hardware));
        notes.extend(on_wall(&mut comparison.runs(), assumptions).map(String::from));
    }
    notes.extend(on_supplied_in(wording, &mut comparison.runs()));
    if comparison.pairs.iter().any(|pair| pair.noise_percent.is_none()) {
        let note = "One run a side carries no noise estimate, so a small change may be chance; \
                    repeat the runs to get one.";
        notes.push(note.into());
    }

    for &rule in Rule::ALL {
        let count = comparison.runs().filter(|run| run.rules().contains(rule)).count();
        // Equal runs on both sides only mean that nothing changed.
        if count > 0 && rule != Rule::Duplicate {
            notes.push(format!("In {}: {}.", counted(count, "run"), rule.explained(wording)));
        }
    }
    for caveat in distinct(&mut comparison.runs().flat_map(Run::caveats).map(|caveat| &**caveat)) {
        notes.push(format!("Noted with the runs: {caveat}"));
    }
    notes
}

/// What any pair assumes, and how its sides differ, each once.
fn notes_of_pairs(comparison: &Comparison, wording: Wording) -> Vec<String> {
    let mut notes = Vec::new();
    for pair in &comparison.pairs {
        notes.extend(pair.assumed.iter().map(|note| note.to_string()));
        notes.extend(pair.differences(wording));
    }
    distinct(&mut notes.iter().map(String::as_str)).into_iter().map(String::from).collect()
}
