//! Finds each run's partner by its settings.

use crate::fact::Fact;
use crate::identity::SETTINGS;
use crate::number::{plain, significant};
use crate::order::sorted;
use crate::run::Run;

/// The work that was asked of the server. Partners always agree on it, or on the workload that names it.
const LOAD: [Fact; 4] = [Fact::Concurrency, Fact::RequestRate, Fact::Isl, Fact::Osl];

/// A setting as text, or an empty string.
pub(super) fn setting(run: &Run, fact: Fact) -> String {
    run.stated(fact).map_or(run.text(fact).to_string(), plain)
}

/// The settings that may be what a change changed.
pub(super) fn changeable() -> impl Iterator<Item = Fact> {
    SETTINGS.iter().copied().filter(|fact| !LOAD.contains(fact) && *fact != Fact::Label)
}

/// A text that is equal for runs that agree on the load and on every setting but `ignored`.
pub(super) fn settings(run: &Run, ignored: &[Fact]) -> String {
    // Without lengths, the ratio of the token rates is all that tells workloads apart.
    let ratio = run.rate_ratio().filter(|_| run.workload().is_empty()).map(|ratio| significant(ratio, 1));
    let facts =
        changeable().filter(|fact| !ignored.contains(fact)).chain([Fact::Concurrency, Fact::RequestRate]);
    let parts: Vec<String> =
        facts.map(|fact| setting(run, fact)).chain([run.workload().into()]).chain(ratio).collect();
    parts.join("\0")
}

/// A label without the number that tells repeats apart: `after-2` and `after run 3` are both `after`.
fn stem(run: &Run) -> &str {
    let is_separator = |c: char| matches!(c, ' ' | '-' | '_' | '#');
    let label = run.text(Fact::Label);
    let rest = label.trim_end_matches(|c: char| c.is_ascii_digit());
    let counted = ["run", "repeat", "rep", "trial"]
        .iter()
        .find_map(|word| rest.trim_end_matches(is_separator).strip_suffix(word));
    match counted {
        Some(stem) if rest != label => stem.trim_end_matches(is_separator),
        _ if rest.ends_with(is_separator) => rest.trim_end_matches(is_separator),
        _ => label,
    }
}

struct Entry<'a> {
    settings: String,
    is_after: bool,
    run: &'a Run,
}

type Repeats<'a> = [Vec<&'a Run>; 2];

/// The repeats of each pair, in order of workload and load, and the runs left over.
pub(super) fn pair<'a>(sides: &[Vec<&'a Run>; 2]) -> (Vec<Repeats<'a>>, Vec<&'a Run>) {
    // A setting with one value on each side is the change itself, so it cannot be what pairs runs.
    let is_uniform = |fact: &Fact| {
        sides.iter().all(|runs| {
            runs.windows(2).all(|two| {
                (two[0].text(*fact), two[0].stated(*fact)) == (two[1].text(*fact), two[1].stated(*fact))
            })
        })
    };
    let ignored: Vec<Fact> = changeable().filter(is_uniform).collect();
    let mut entries = Vec::new();
    for (runs, is_after) in sides.iter().zip([false, true]) {
        entries.extend(runs.iter().map(|run| Entry { settings: settings(run, &ignored), is_after, run }));
    }
    let entries = sorted(entries, &|a, b| {
        (&a.settings, a.is_after, stem(a.run)).cmp(&(&b.settings, b.is_after, stem(b.run)))
    });

    let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
    for group in entries.chunk_by(|a, b| a.settings == b.settings) {
        let (before, after) = group.split_at(group.partition_point(|entry| !entry.is_after));
        let [before, after] = [before, after].map(|side| {
            let repeats = side.chunk_by(|a, b| stem(a.run) == stem(b.run));
            repeats.map(|repeats| repeats.iter().map(|entry| entry.run).collect()).collect::<Vec<Vec<&Run>>>()
        });
        let mut is_used = vec![false; before.len()];
        for repeats in after {
            let same_label = before.binary_search_by(|other| stem(other[0]).cmp(stem(repeats[0]))).ok();
            match same_label.or((before.len() == 1).then_some(0)) {
                Some(partner) => {
                    is_used[partner] = true;
                    pairs.push([before[partner].clone(), repeats]);
                }
                None => unpaired.extend(repeats),
            }
        }
        unpaired.extend(
            before.into_iter().zip(is_used).filter(|(_, is_used)| !is_used).flat_map(|(runs, _)| runs),
        );
    }
    let load = |pair: &Repeats| {
        [Fact::Isl, Fact::Osl, Fact::RequestRate, Fact::Concurrency]
            .map(|fact| pair[0][0].stated(fact).map(f64::to_bits))
    };
    (sorted(pairs, &|a, b| load(a).cmp(&load(b))), unpaired)
}
