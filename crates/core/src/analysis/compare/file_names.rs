//! What the name of a result file says about what ran.

use crate::run::Run;
use crate::run::fact::Text;

const SEPARATORS: [char; 2] = ['/', '\\'];
/// A number after one of these counts repeats.
pub(super) const COUNTER_WORDS: [&str; 7] = ["run", "repeat", "rep", "trial", "iteration", "iter", "attempt"];
/// These name a side, and so does a number after one.
pub(super) const SIDE_WORDS: [&str; 6] = ["before", "after", "baseline", "historical", "old", "new"];
/// A number with this many digits is a date, a time or a job's id, and no setting.
const STAMP_DIGITS: usize = 8;

/// A run's file, as its side knows it.
#[derive(Clone)]
pub(super) struct FileName<'a> {
    /// Its path inside the side's folder.
    pub path: &'a str,
    /// That path without what only tells sides or repeats apart. `llama-8b/run-1.json` and `llama-8b/run-2.txt`
    /// have one subject, and `llama-70b/run-1.json` has another.
    pub subject: Text,
}

/// The file of each of one side's runs.
pub(super) fn file_names<'a>(runs: &[&'a Run], side_name: &str) -> Vec<FileName<'a>> {
    let root_length = root_length(runs, side_name);
    let mut names = Vec::with_capacity(runs.len());
    for of_one_file in runs.chunk_by(|a, b| a.source().file == b.source().file) {
        let path = of_one_file[0].source().file[root_length..].trim_start_matches(SEPARATORS);
        names.resize(names.len() + of_one_file.len(), FileName { path, subject: subject(path).into() });
    }
    names
}

/// How much of each path is the side's own folder.
fn root_length(runs: &[&Run], side_name: &str) -> usize {
    let is_root = |root: &str| !root.is_empty() && runs.iter().all(|run| run.source().file.starts_with(root));
    // The zip of a folder holds that folder, as in `main.zip/main/`.
    let zipped_folder = [side_name, "/", last_part(side_name).trim_end_matches(".zip"), "/"].concat();
    if side_name.ends_with(".zip") && is_root(&zipped_folder) {
        zipped_folder.len()
    } else if is_root(side_name) {
        side_name.len()
    } else {
        common_folder(runs).len()
    }
}

/// The deepest folder that holds the file of every run, with its last separator.
fn common_folder<'a>(runs: &[&'a Run]) -> &'a str {
    let folder_of = |path: &'a str| &path[..path.rfind(SEPARATORS).map_or(0, |end| end + 1)];
    let mut folder = runs.first().map_or("", |run| folder_of(&run.source().file));
    for run in runs {
        while !run.source().file.starts_with(folder) {
            folder = folder_of(&folder[..folder.len() - 1]);
        }
    }
    folder
}

pub(super) fn last_part(path: &str) -> &str {
    path.trim_end_matches(SEPARATORS).rsplit(SEPARATORS).next().unwrap_or("")
}

/// Whether `file` is in a folder or zip that has the name of `side`.
pub(super) fn lies_in(file: &str, side: &str) -> bool {
    !side.is_empty() && file.rsplit(SEPARATORS).skip(1).any(|folder| folder == last_part(side))
}

/// The words of a path that say what ran, without those that only tell sides or repeats apart.
pub fn subject(path: &str) -> String {
    let path = without_extension(path).to_ascii_lowercase();
    let mut kept: Vec<&str> = Vec::new();
    // Whether the numbers that come next belong to a word that was left out.
    let mut drops_numbers = false;
    let words = words_and_numbers(&path);
    for (position, &word) in words.iter().enumerate() {
        if !is_number(word) {
            drops_numbers = COUNTER_WORDS.contains(&word) || SIDE_WORDS.contains(&word);
        } else if word.len() >= STAMP_DIGITS || starts_date(&words[position..]) {
            drops_numbers = true;
        } else if words.get(position + 1).is_some_and(|unit| matches!(*unit, "b" | "k" | "x")) {
            // As in `run-70b`, `before_8k` and `new_4xh200`.
            drops_numbers = false;
        }
        if !drops_numbers {
            kept.push(word);
        }
    }
    kept.join(" ")
}

fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if extension.bytes().all(|byte| byte.is_ascii_alphabetic()) => stem,
        _ => path,
    }
}

/// `run12_c8` is `run`, `12`, `c` and `8`.
fn words_and_numbers(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()) {
        while !rest.is_empty() {
            let end = rest.find(|c: char| c.is_ascii_digit() != is_number(rest)).unwrap_or(rest.len());
            words.push(&rest[..end]);
            rest = &rest[end..];
        }
    }
    words
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// As in `2026-03-01`. A length of 2048 is no year of ours.
fn starts_date(words: &[&str]) -> bool {
    let [year, month, day, ..] = words else { return false };
    let is_within =
        |word: &str, first: &str, last: &str| word.len() == first.len() && (first..=last).contains(&word);
    is_within(year, "2020", "2047") && is_within(month, "01", "12") && is_within(day, "01", "31")
}
