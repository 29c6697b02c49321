//! Which runs are before and which after.

use super::pairing::settings;
use super::{Pair, Sides};
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::order::{distinct, sorted};
use crate::run::Run;
use crate::view::View;

const BEFORE_WORDS: [&str; 3] = ["before", "baseline", "historical"];

pub(super) struct Split<'a> {
    pub runs: [Vec<&'a Run>; 2],
    /// An empty name is taken from the labels of the runs that pair.
    pub names: [String; 2],
}

fn label(run: &Run) -> &str {
    run.text(Fact::Label)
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
    let indexed =
        || dataset.runs().iter().enumerate().filter(|(index, run)| kept[*index] && !run.is_readers());
    let runs: Vec<&Run> = indexed().map(|(_, run)| run).collect();
    let by = |is_first: &dyn Fn(usize, &Run) -> bool, names: [&str; 2]| Split {
        runs: [true, false].map(|side| {
            indexed().filter(|(index, run)| is_first(*index, run) == side).map(|(_, run)| run).collect()
        }),
        names: names.map(String::from),
    };
    let baseline = view.get("baseline");
    let labels = distinct(&mut runs.iter().map(|run| label(run)));
    let files = distinct(&mut runs.iter().map(|run| &*run.source().file));
    let says_before = |run: &Run| is_before(label(run), baseline);
    let Some(first) = runs.first() else { return Err(Error::new("there are no runs to compare")) };

    let mut split = match sides {
        Sides::Inputs(count, names) => by(&|index, _| index < count, names),
        Sides::Detect
            if runs.iter().any(|run| says_before(run)) && !runs.iter().all(|run| says_before(run)) =>
        {
            by(&|_, run| says_before(run), ["", ""])
        }
        Sides::Detect if files.len() == 2 => {
            let file = &*first.source().file;
            by(&|_, run| &*run.source().file == file, [file, files[usize::from(files[0] == file)]])
        }
        Sides::Detect if labels.len() == 2 || runs.len() == 2 && !labels.is_empty() => {
            by(&|_, run| label(run) == label(first), ["", ""])
        }
        Sides::Detect => by_order(runs.clone())?,
    };
    let [first_is_before, second_is_before] = [0, 1].map(|side| {
        let file_name =
            split.names[side].trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or("");
        baseline == Some(&split.names[side])
            || is_before(file_name, baseline)
            || split.runs[side].iter().all(|run| says_before(run))
    });
    if let Some(baseline) = baseline.filter(|_| !first_is_before && !second_is_before) {
        let names: Vec<&str> = labels
            .into_iter()
            .chain(split.names.iter().map(String::as_str))
            .filter(|name| !name.is_empty())
            .collect();
        return Err(Error::new(format!("no side is labelled `{baseline}`"))
            .fix(format!("use one of: {}", names.join(", "))));
    }
    if second_is_before && !first_is_before {
        split.runs.reverse();
        split.names.reverse();
    }
    Ok(split)
}

/// Where nothing names the sides, the first of two runs with equal settings is before.
fn by_order(runs: Vec<&Run>) -> Result<Split<'_>> {
    let is_one_pair = runs.len() == 2;
    let keyed =
        runs.into_iter().map(|run| (if is_one_pair { String::new() } else { settings(run, &[]) }, run));
    let keyed = sorted(keyed.collect(), &|a: &(String, &Run), b| a.0.cmp(&b.0));
    let mut split = Split { runs: Default::default(), names: ["first run".into(), "second run".into()] };
    for group in keyed.chunk_by(|a, b| a.0 == b.0) {
        if group.len() > 2 {
            return Err(Error::new(format!(
                "{} runs have the same settings, and no label says which are before",
                group.len()
            ))
            .fix("pass two files, or name the before side's label with --baseline LABEL")
            .in_file(&*group[0].1.source().file));
        }
        split.runs.iter_mut().zip(group).for_each(|(side, (_, run))| side.push(run));
    }
    Ok(split)
}

/// Fills an empty side name with the labels of its paired runs.
pub(super) fn names(names: [String; 2], pairs: &[Pair]) -> [String; 2] {
    const MOST_LABELS: usize = 3;
    let mut sides = [false, true].into_iter();
    names.map(|name| {
        let is_after = sides.next().unwrap_or(true);
        let runs = pairs.iter().flat_map(|pair| if is_after { &pair.after } else { &pair.before });
        match distinct(&mut runs.map(|run| label(run))) {
            _ if !name.is_empty() => name,
            labels if labels.is_empty() => "unlabelled".to_string(),
            labels if labels.len() > MOST_LABELS => {
                format!("{} and others", labels[..MOST_LABELS].join(", "))
            }
            labels => labels.join(", "),
        }
    })
}
