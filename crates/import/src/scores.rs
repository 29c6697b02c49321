//! Gives quality scores to the runs that they were measured on, and to no others.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use wattsheet_core::{Draft, Fact, Run, Score, Text};

use crate::deployment::model_key;
use crate::entry::Entry;
use crate::{labels, text};

/// Bounds the scores that each run carries; a full MMLU report has about sixty.
const MOST_SCORES: usize = 256;
/// Bounds the work of matching the scores after one table to its rows.
const MOST_MODELS: usize = 64;

/// The scores of one evaluation.
#[derive(Default)]
pub(crate) struct Scored {
    pub line: u32,
    /// The model that was scored, or empty.
    pub model: String,
    pub scores: Vec<Score>,
    /// The side that the scores stand under, or empty.
    pub side: String,
    /// The runs of the last result before them.
    pub follows: Range<usize>,
}

/// Attaches scores to the runs of their own file, and says which found none.
pub(crate) fn attach(scored: Vec<Scored>, entries: &mut [Entry]) -> Vec<String> {
    let models: Vec<String> = entries.iter().map(|entry| model_key(entry.draft.text(Fact::Model))).collect();
    let mut by_side: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    let mut by_model: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        by_side.entry(entry.draft.text(Fact::Label)).or_default().push(index);
        by_model.entry(&models[index]).or_default().push(index);
    }
    let mut claims: BTreeMap<(Target, String), Vec<Scored>> = BTreeMap::new();
    for scores in scored {
        let model = model_key(&scores.model);
        let last = scores.follows.clone().last();
        let is_last =
            |index: usize| scores.side.is_empty() || entries[index].draft.text(Fact::Label) == scores.side;
        let target = match last.filter(|&index| is_last(index)) {
            None if !scores.side.is_empty() => Target::Side(scores.side.clone()),
            Some(index) if !model.is_empty() && !models[index].is_empty() && models[index] != model => {
                let earlier = by_model
                    .get(model.as_str())
                    .map_or(&[][..], |runs| &runs[..runs.partition_point(|&run| run < index)]);
                earlier.last().map_or(Target::Runs(0, 0), |&run| Target::Runs(run, run + 1))
            }
            _ => Target::Runs(scores.follows.start, scores.follows.end),
        };
        claims.entry((target, model)).or_default().push(scores);
    }
    let mut warnings = Vec::new();
    let mut gifts = Vec::new();
    let mut models_of: BTreeMap<Target, usize> = BTreeMap::new();
    for ((target, model), claim) in claims {
        let models_so_far = *models_of.entry(target.clone()).and_modify(|count| *count += 1).or_default();
        let mut runs: Vec<usize> = match &target {
            _ if models_so_far >= MOST_MODELS => Vec::new(),
            Target::Runs(start, end) => (*start..*end).collect(),
            Target::Side(side) => by_side.get(side.as_str()).cloned().unwrap_or_default(),
        };
        runs.retain(|&run| model.is_empty() || models[run].is_empty() || models[run] == model);
        let line = claim[0].line;
        match merged(
            &claim,
            runs.iter().map(|&run| &entries[run].draft).map(|draft| DEPLOYMENT.map(|fact| draft.text(fact))),
        ) {
            Ok(scores) => gifts.push((runs, scores)),
            Err(reason) => warnings.push(format!("line {line}: {}", unattached(&claim[0], reason))),
        }
    }
    for (runs, scores) in gifts {
        runs.into_iter().for_each(|run| give(&mut entries[run].draft, &scores));
    }
    warnings
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Runs(usize, usize),
    Side(String),
}

/// Runs that differ in these were served differently, so one score cannot hold for them all.
const DEPLOYMENT: [Fact; 4] = [Fact::Label, Fact::Model, Fact::Precision, Fact::Framework];

fn merged<'a>(
    claim: &[Scored],
    mut deployments: impl Iterator<Item = [&'a str; 4]>,
) -> Result<Vec<Score>, &'static str> {
    let first = deployments.next().ok_or("they follow no run of their model")?;
    let scores: Vec<Score> = claim.iter().flat_map(|scored| scored.scores.iter().cloned()).collect();
    let distinct: BTreeSet<_> = scores.iter().map(|score| (&score.task, &score.metric)).collect();
    if distinct.len() < scores.len() || deployments.any(|other| other != first) {
        return Err("it is not clear which run they belong to");
    }
    Ok(scores)
}

fn give(draft: &mut Draft, scores: &[Score]) {
    let room = MOST_SCORES.saturating_sub(draft.scores.len());
    draft.scores.extend(scores.iter().take(room).cloned());
}

fn unattached(scored: &Scored, reason: &str) -> String {
    let of =
        if scored.model.is_empty() { String::new() } else { format!(" of {}", text::quoted(&scored.model)) };
    format!("the scores{of} are not attached: {reason}")
}

/// Attaches the scores of files that hold no runs, by model and side. Returns each file that found no run.
pub(crate) fn attach_loose(loose: Vec<(Text, Scored)>, runs: &mut [Run]) -> Vec<(Text, String)> {
    let mut claims = BTreeMap::new();
    for (file, scored) in loose {
        let key = (model_key(&scored.model), labels::side_of_file(&file));
        claims.entry(key).or_insert((file, Vec::new())).1.push(scored);
    }
    let mut by_model: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    if !claims.is_empty() {
        let named = runs.iter().enumerate().filter(|(_, run)| !run.text(Fact::Model).is_empty());
        named.for_each(|(index, run)| {
            by_model.entry(model_key(run.text(Fact::Model))).or_default().push(index)
        });
    }
    let mut left = Vec::new();
    for ((model, side), (file, claim)) in claims {
        let mut targets = by_model.get(&model).cloned().unwrap_or_default();
        targets.retain(|&run| side.is_none_or(|side| runs[run].text(Fact::Label) == side));
        match merged(&claim, targets.iter().map(|&run| DEPLOYMENT.map(|fact| runs[run].text(fact)))) {
            Ok(scores) => targets.into_iter().for_each(|run| {
                let mut draft = runs[run].clone().into_draft();
                give(&mut draft, &scores);
                if let Ok(scored) = draft.finish() {
                    runs[run] = scored;
                }
            }),
            Err(reason) => {
                left.push((file, format!("it holds no runs, and {}", unattached(&claim[0], reason))))
            }
        }
    }
    left
}
