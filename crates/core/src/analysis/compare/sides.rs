//! Which runs are before and which after.

use std::ops::Range;

use super::file_names::{last_part, lies_in};
use super::pairing::{key_without_variant, pairing_key};
use super::{Pair, Sides};
use crate::base::advice::Advice;
use crate::base::error::{Error, Result};
use crate::base::order::{distinct, sorted};
use crate::base::setting::Setting;
use crate::run::Run;
use crate::run::fact::Fact;
use crate::table::dataset::Dataset;
use crate::view::View;

const BEFORE_WORDS: [&str; 3] = ["before", "baseline", "historical"];

pub(super) struct Split<'a> {
    pub runs: [Vec<&'a Run>; 2],
    /// An empty name is taken from the labels of the runs that pair.
    pub names: [String; 2],
    /// The side that came second is before, though nobody asked for that.
    pub is_turned: bool,
}

fn label(run: &Run) -> &str {
    run.text(Fact::Label)
}

fn file(run: &Run) -> &str {
    &run.source().file
}

/// Whether a label or file name says "before": it is the `baseline`, or holds one of the usual words.
fn is_before(name: &str, baseline: Option<&str>) -> bool {
    let has_word = |wanted: &str| {
        name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word.eq_ignore_ascii_case(wanted))
    };
    match baseline {
        Some(baseline) => name.eq_ignore_ascii_case(baseline) || has_word(baseline),
        None => BEFORE_WORDS.into_iter().any(has_word),
    }
}

pub(super) fn split<'a>(dataset: &'a Dataset, sides: Sides, view: &View) -> Result<Split<'a>> {
    let kept = dataset.select(view)?;
    let authors = |range: Range<usize>| -> Vec<&Run> {
        range
            .filter(|&index| kept[index])
            .map(|index| &dataset.runs()[index])
            .filter(|run| !run.is_readers())
            .collect()
    };
    let runs = authors(0..kept.len());
    if runs.is_empty() {
        return Err(Error::new("there are no runs to compare"));
    }

    let baseline = view.element.baseline.as_deref();
    let mut split = match sides {
        Sides::Inputs(count, names) => {
            let count = count.min(kept.len());
            Split::new([authors(0..count), authors(count..kept.len())], names)
        }
        Sides::Detect => match input_names(dataset) {
            Some(names) => {
                Split::by(&runs, &|run| run.side.as_ref().is_some_and(|side| !side.is_second), names)
            }
            None => detect(&runs, baseline)?,
        },
    };
    match (split.says_before(0, baseline), split.says_before(1, baseline), baseline) {
        (false, false, Some(baseline)) => return Err(no_such_side(baseline, &runs, &split)),
        (false, true, _) => {
            split.runs.reverse();
            split.names.reverse();
            split.is_turned = baseline.is_none();
        }
        _ => {}
    }
    Ok(split)
}

/// The names of the two inputs, for a dataset that was made of two.
fn input_names(dataset: &Dataset) -> Option<[&str; 2]> {
    let name = |is_second: bool| {
        let mut sides = dataset.runs().iter().filter_map(|run| run.side.as_deref());
        sides.find(|side| side.is_second == is_second).map(|side| &*side.name)
    };
    Some([name(false)?, name(true)?])
}

impl<'a> Split<'a> {
    fn new(runs: [Vec<&'a Run>; 2], names: [&str; 2]) -> Split<'a> {
        Split { runs, names: names.map(String::from), is_turned: false }
    }

    fn by(runs: &[&'a Run], is_first: &dyn Fn(&Run) -> bool, names: [&str; 2]) -> Split<'a> {
        let (first, second) = runs.iter().partition(|run| is_first(run));
        Split::new([first, second], names)
    }

    /// Whether a side's name, or every label on it, says that it is the one before.
    fn says_before(&self, side: usize, baseline: Option<&str>) -> bool {
        let name = self.names[side].as_str();
        // In a folder, `baseline.json` may well be the name of a benchmark, so only the folder's own name counts.
        let is_labelled_so =
            |run: &&Run| is_before(label(run), baseline) && (baseline.is_some() || !lies_in(file(run), name));
        baseline == Some(name)
            || is_before(last_part(name), baseline)
            || self.runs[side].iter().all(is_labelled_so)
    }
}

/// Tells the sides by a label that says "before", else by two files, else by two labels, else by order.
fn detect<'a>(runs: &[&'a Run], baseline: Option<&str>) -> Result<Split<'a>> {
    let by_word = Split::by(runs, &|run| is_before(label(run), baseline), ["", ""]);
    if by_word.runs.iter().all(|side| !side.is_empty()) {
        return Ok(by_word);
    }
    let first = runs[0];
    if let [one, other] = distinct(&mut runs.iter().map(|run| file(run)))[..] {
        let names = if one == file(first) { [one, other] } else { [file(first), one] };
        return Ok(Split::by(runs, &|run| file(run) == file(first), names));
    }
    let labels = distinct(&mut runs.iter().map(|run| label(run))).len();
    if labels == 2 || (labels == 1 && runs.len() == 2) {
        return Ok(Split::by(runs, &|run| label(run) == label(first), ["", ""]));
    }
    by_order(runs)
}

/// Where nothing names the sides, the first of two runs with equal settings is before.
fn by_order<'a>(runs: &[&'a Run]) -> Result<Split<'a>> {
    // Two runs are a pair whatever differs, as that is the change.
    if runs.len() == 2 {
        return by_order_within(runs, &|_| String::new());
    }
    let split = by_order_within(runs, &|run| pairing_key(run, &[]))?;
    // Where variants tell all runs apart, as `branch=main` and `branch=fix` do, they are the change.
    if split.runs[1].is_empty() {
        by_order_within(runs, &key_without_variant).or(Ok(split))
    } else {
        Ok(split)
    }
}

fn by_order_within<'a>(runs: &[&'a Run], key: &dyn Fn(&Run) -> String) -> Result<Split<'a>> {
    let keyed: Vec<(String, &Run)> = runs.iter().map(|&run| (key(run), run)).collect();
    let keyed = sorted(keyed, &|a, b| a.0.cmp(&b.0));

    let mut split = Split::new(Default::default(), ["first run", "second run"]);
    for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
        if alike.len() > 2 {
            return Err(too_many_alike(alike.len()).in_file(file(alike[0].1)));
        }
        for (side, (_, run)) in split.runs.iter_mut().zip(alike) {
            side.push(run);
        }
    }
    Ok(split)
}

fn too_many_alike(count: usize) -> Error {
    let advice = Advice::from("pass two files")
        .or()
        .say("name the before side's label with ")
        .with(Setting::element("baseline", "LABEL"));
    Error::new(format!("{count} runs have the same settings, and no label says which are before")).fix(advice)
}

fn no_such_side(baseline: &str, runs: &[&Run], split: &Split) -> Error {
    let mut names = distinct(&mut runs.iter().map(|run| label(run)));
    names.extend(split.names.iter().map(String::as_str).filter(|name| !name.is_empty()));
    Error::new(format!("no side is labelled `{baseline}`")).fix(format!("use one of: {}", names.join(", ")))
}

/// Fills an empty side name with the labels of its paired runs.
pub(super) fn names([before, after]: [String; 2], pairs: &[Pair]) -> [String; 2] {
    [
        name_or_labels(before, &mut pairs.iter().flat_map(|pair| &pair.before)),
        name_or_labels(after, &mut pairs.iter().flat_map(|pair| &pair.after)),
    ]
}

fn name_or_labels(name: String, runs: &mut dyn Iterator<Item = &&Run>) -> String {
    const MOST_LABELS: usize = 3;
    if !name.is_empty() {
        return name;
    }
    let labels = distinct(&mut runs.map(|run| label(run)));
    match labels.len() {
        0 => "unlabelled".to_string(),
        1..=MOST_LABELS => labels.join(", "),
        _ => format!("{} and others", labels[..MOST_LABELS].join(", ")),
    }
}
