//! Labels. A run gets one only where it names a side of a comparison or tells equal settings apart.

use rustc_hash::FxHashMap;
use wattsheet_core::Fact;

use crate::entry::Entry;
use crate::formats::Format;

const SIDES: &[&str] = &["before", "after", "baseline", "historical"];
/// What may follow a side's word in a heading such as "Before this PR".
const CHANGE_WORDS: &[&str] = &[
    "this", "the", "my", "our", "pr", "patch", "change", "changes", "fix", "commit", "results", "result",
    "run",
];
const TWIN_FACTS: &[Fact] = &[
    Fact::Model,
    Fact::Precision,
    Fact::Hardware,
    Fact::Framework,
    Fact::Features,
    Fact::Settings,
    Fact::Dataset,
    Fact::Gpus,
    Fact::Concurrency,
    Fact::RequestRate,
    Fact::Isl,
    Fact::Osl,
];

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The side that a name such as `res_before` mentions, unless it mentions two.
pub(crate) fn side_in(name: &str) -> Option<&'static str> {
    let words = words(name);
    let mut sides = SIDES.iter().copied().filter(|side| words.iter().any(|word| word == side));
    sides.next().filter(|_| sides.next().is_none())
}

/// The side that a heading announces. "Before you start" announces none.
pub(crate) fn side_of_heading(heading: &str) -> Option<&'static str> {
    let side = side_in(heading)?;
    let words = words(heading.split(['(', ':', '[', '–', '—']).next()?.split(" - ").next()?);
    let leads = words.first()? == side && words[1..].iter().all(|word| CHANGE_WORDS.contains(&word.as_str()));
    (leads || (words.len() <= 3 && words.last()? == side)).then_some(side)
}

/// The side that a file's name gives, or its folder's if that is nothing else.
pub(crate) fn side_of_file(path: &str) -> Option<&'static str> {
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next()?;
    let folder =
        parts.next().map(|folder| folder.trim_end_matches(".zip")).filter(|folder| words(folder).len() == 1);
    // In `notes-after-long-run.md` the word is prose; after a side come only settings such as `c32`, or one word.
    let stem = name.to_lowercase();
    let is_tag = |side: &&str| {
        let rest = stem.split_once(*side).map_or("", |(_, rest)| rest.split('.').next().unwrap_or(rest));
        stem.starts_with(*side)
            || rest
                .split(['-', '_', ' '])
                .filter(|word| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric))
                .count()
                <= 1
    };
    side_in(name).filter(is_tag).or_else(|| side_in(folder?))
}

pub(crate) fn assign(entries: &mut [Entry], file: &str) {
    let takes_label = |entry: &Entry| !matches!(entry.format, Format::InferenceMax | Format::Wattsheet);
    let mut entries: Vec<&mut Entry> = entries.iter_mut().filter(|entry| takes_label(entry)).collect();
    let depth = depth_that_parts_twins(&entries);
    let file_side = side_of_file(file);
    for entry in entries.iter_mut().filter(|entry| !entry.draft.has(Fact::Label)) {
        if let Some(name) = depth.and_then(|depth| entry.names.get(depth)).cloned() {
            entry.text(Fact::Label, &name);
            entry.found(Fact::Label, "its heading or name");
        } else if let Some(side) = file_side {
            entry.text(Fact::Label, side);
            entry.found(Fact::Label, "the file's name");
        }
    }
}

/// The outermost level of names at which two runs of equal settings differ.
fn depth_that_parts_twins(entries: &[&mut Entry]) -> Option<usize> {
    let mut first_of = FxHashMap::default();
    let depth_of = |entry: &'_ Entry, twin: &Entry| {
        let is_labelled = entry.draft.has(Fact::Label) && twin.draft.has(Fact::Label);
        (0..entry.names.len().max(twin.names.len()))
            .find(|&depth| !is_labelled && entry.names.get(depth) != twin.names.get(depth))
    };
    let named = entries.iter().filter(|entry| entry.fault.is_none());
    named
        .filter_map(|entry| {
            let settings = TWIN_FACTS
                .iter()
                .map(|&fact| (entry.draft.text(fact), entry.draft.number(fact).map(f64::to_bits)));
            let input = entry
                .measured_length(Fact::Isl)
                .filter(|_| !entry.draft.has(Fact::Isl))
                .map(|length| length as u64);
            let twin = *first_of.entry((settings.collect::<Vec<_>>(), input)).or_insert(entry);
            depth_of(entry, twin)
        })
        .min()
}
