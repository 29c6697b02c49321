//! What a column's name means, with its unit.

use super::aliases::{ALIASES, RATE_WORDS, SYNONYMS, TIMES};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use wattsheet_core::{Error, Fact, Result};

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Fact(Fact),
    /// Tokens a second that may be output or total.
    Throughput {
        per_gpu: bool,
    },
    /// Queries a second that may be offered or served.
    Qps,
    Tp,
    Pp,
    Dp,
    Ep,
    Replicas,
    DpAttention,
    /// Both lengths in one cell, or the name of a data set.
    Workload,
    /// Requests sent.
    Sent,
    /// Flags of a benchmark command.
    Arguments,
    /// A name that becomes the label where settings alone do not tell runs apart.
    Name,
    Setting,
    Caveat,
    Invalid,
    Status,
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Meaning {
    pub role: Role,
    /// How many of the column's unit make ours. `None` is a time in an unstated unit.
    pub per_unit: Option<f64>,
    /// Of two columns with one role, the lower rank counts.
    pub rank: usize,
}

const LONGEST_NAME: usize = 100;

/// How many of a unit of time make a second.
pub(crate) fn per_second(unit: &str) -> Option<f64> {
    match unit {
        "s" | "sec" | "secs" | "seconds" => Some(1.0),
        "ms" => Some(1e3),
        "us" | "µs" | "μs" => Some(1e6),
        "ns" => Some(1e9),
        _ => None,
    }
}

/// A name's words as written, in lower case, without footnote marks.
pub(crate) fn plain_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = [' '; 2];
    for c in text::shortened(name).replace("<br>", " ").chars().take(LONGEST_NAME).map(text::narrow) {
        if c.is_uppercase() && previous.iter().all(|c| c.is_lowercase()) {
            spaced.push(' ');
        }
        match c {
            '/' => spaced.push_str(" per "),
            '#' => spaced.push_str(" num "),
            '%' => spaced.push_str(" percent "),
            _ if c.is_alphanumeric() => spaced.extend(c.to_lowercase()),
            _ => spaced.push(' '),
        }
        previous = [previous[1], c];
    }
    let mut words: Vec<String> =
        spaced.split_whitespace().filter(|word| *word != "of").map(String::from).collect();
    words.pop_if(|last| {
        last.chars().all(char::is_numeric) && name.trim_end().ends_with([')', ']', '）', '¹', '²', '³'])
    });
    words
}

/// The words of a name, each in its one spelling.
pub(crate) fn words(name: &str) -> Vec<String> {
    static SPELLINGS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        SYNONYMS
            .iter()
            .flat_map(|(spelling, others)| others.split(' ').map(move |other| (other, *spelling)))
            .collect()
    });
    let mut words = Vec::new();
    for word in plain_words(name) {
        match SPELLINGS.get(word.as_str()) {
            Some(spelling) => words.extend(spelling.split(' ').map(String::from)),
            None => words.push(word),
        }
    }
    words
}

fn meaning_of(name: &str) -> Option<Meaning> {
    let words = words(name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let own = || {
        Fact::from_id(&plain_words(name).join("_")).map(|fact| Meaning {
            role: Role::Fact(fact),
            per_unit: Some(1.0),
            rank: 0,
        })
    };
    if words.is_empty() && !name.trim().is_empty() {
        return None;
    }
    alias(&words).or_else(|| rate(&words)).or_else(|| time(&words)).or_else(own)
}

fn alias(words: &[&str]) -> Option<Meaning> {
    static RANKED: LazyLock<FxHashMap<&str, (Role, usize)>> = LazyLock::new(|| {
        ALIASES
            .iter()
            .flat_map(|(role, names)| {
                names.split('|').enumerate().map(move |(rank, name)| (name, (*role, rank)))
            })
            .collect()
    });
    let find = |words: &[&str]| RANKED.get(words.join(" ").as_str()).copied();
    let (per_unit, (role, rank)) = match (find(words), words) {
        (Some(found), _) => (1.0, found),
        (None, [name @ .., "tok"]) => (
            1.0,
            find(name).filter(|(role, _)| {
                matches!(role, Role::Fact(Fact::Isl | Fact::Osl | Fact::MeanIsl | Fact::MeanOsl))
            })?,
        ),
        (None, [name @ .., "percent"]) => {
            (100.0, find(name).filter(|(role, _)| *role == Role::Fact(Fact::CacheHitRate))?)
        }
        _ => return None,
    };
    Some(Meaning { role, per_unit: Some(per_unit), rank })
}

fn rate(words: &[&str]) -> Option<Meaning> {
    let has = |word| words.contains(&word);
    let plain = |role| Some(Meaning { role, per_unit: Some(1.0), rank: 0 });
    if words.iter().any(|word| matches!(*word, "interactivity" | "intvty" | "speed")) {
        let is_plain = |word: &&str| {
            ["interactivity", "intvty", "speed", "mean", "tok", "per", "s", "user"].contains(word)
        };
        return plain(Role::Fact(Fact::Speed)).filter(|_| words.iter().all(is_plain));
    }
    let counts_tokens = has("tok") || has("input") || has("output");
    let counts_requests = has("req") || has("qps") || has("rps");
    let is_rate =
        has("throughput") || (has("s") && (has("tok") || has("req"))) || (has("rate") && has("tok"));
    // "s per tok" is a time.
    if !is_rate
        || !words.iter().all(|word| RATE_WORDS.contains(word))
        || words.windows(3).any(|three| three == ["s", "per", "tok"])
    {
        return None;
    }
    let per_gpu = has("gpu");
    let pick = |whole, each| Role::Fact(if per_gpu { each } else { whole });
    plain(match (has("input"), has("output")) {
        (true, _) if has("user") || counts_requests => return None,
        _ if has("user") || (counts_requests && counts_tokens) => Role::Fact(Fact::Speed),
        _ if counts_requests
            && (per_gpu || !words.contains(&"throughput") && !words.ends_with(&["per", "s"])) =>
        {
            return None;
        }
        _ if counts_requests => Role::Fact(Fact::Requests),
        (true, false) => pick(Fact::InputRate, Fact::InputRatePerGpu),
        (false, true) => pick(Fact::OutputRate, Fact::OutputRatePerGpu),
        (both, _) if both || has("total") => pick(Fact::TotalRate, Fact::TotalRatePerGpu),
        _ => Role::Throughput { per_gpu },
    })
}

fn time(words: &[&str]) -> Option<Meaning> {
    let per_unit = words.iter().find_map(|word| per_second(word));
    let name: Vec<&str> = words
        .iter()
        .copied()
        .filter(|word| per_second(word).is_none() && !matches!(*word, "mean" | "median"))
        .collect();
    let (whole, short) = (name.join(" "), name.strip_suffix(&["latency"]).unwrap_or(&name).join(" "));
    let &(mean, median, _) =
        TIMES.iter().find(|(.., names)| names.split('|').any(|alias| alias == whole || alias == short))?;
    let fact = if words.contains(&"median") { median? } else { mean };
    Some(Meaning {
        role: Role::Fact(fact),
        per_unit,
        rank: usize::from(!words.contains(&"mean")) + usize::from(per_unit.is_none()),
    })
}

/// A column that the user named, as its words and their meaning.
pub(crate) type Mapping = (Vec<String>, Meaning);

pub(crate) fn mapping(column: &str, field: &str) -> Result<Mapping> {
    let meaning = match meaning_of(field)
        .filter(|meaning| !matches!(meaning.role, Role::Throughput { .. } | Role::Qps))
    {
        Some(meaning) if !field.trim().is_empty() => meaning,
        _ => Meaning { role: Role::Fact(Fact::parse(field)?), per_unit: Some(1.0), rank: 0 },
    };
    let words = words(column);
    // A unit in the column's own name outranks the one in the field's id.
    let own_unit = words.iter().find_map(|word| per_second(word)).filter(|_| meaning.is_time());
    let per_unit = own_unit.or(meaning.per_unit).ok_or_else(|| {
        Error::new(format!("`{field}` does not say the unit of column {}", text::quoted(column)))
            .fix(format!("write {field}_ms or {field}_s"))
    })?;
    Ok((words, Meaning { per_unit: Some(per_unit), rank: 0, ..meaning }))
}

impl Meaning {
    pub fn is_time(&self) -> bool {
        TIMES.iter().any(|&(mean, median, _)| {
            self.role == Role::Fact(mean) || median.is_some_and(|median| self.role == Role::Fact(median))
        })
    }

    /// Whether it says, or might say, how fast queries were served.
    pub fn is_rate(&self) -> bool {
        use Fact::*;
        let rates =
            [Requests, InputRate, OutputRate, TotalRate, InputRatePerGpu, OutputRatePerGpu, TotalRatePerGpu];
        matches!(self.role, Role::Throughput { .. } | Role::Qps)
            || rates.into_iter().any(|fact| self.role == Role::Fact(fact))
    }
}

/// Meanings by name, with the user's `--map` first. It remembers them, as JSON records repeat their keys.
pub(crate) struct Glossary {
    mappings: Vec<Mapping>,
    /// For each mapping, whether its column was met.
    pub met: Vec<bool>,
    known: FxHashMap<String, Option<Meaning>>,
}

impl Glossary {
    pub fn new(mappings: &[Mapping]) -> Self {
        Self { mappings: mappings.to_vec(), met: vec![false; mappings.len()], known: FxHashMap::default() }
    }

    pub fn mapped(&mut self, name: &str) -> Option<Meaning> {
        let words = (!self.mappings.is_empty()).then(|| words(name))?;
        let position = self.mappings.iter().rposition(|(column, _)| *column == words)?;
        self.met[position] = true;
        Some(self.mappings[position].1)
    }

    pub fn meaning(&mut self, name: &str) -> Option<Meaning> {
        if let Some(meaning) = self.known.get(name) {
            return *meaning;
        }
        let meaning = self
            .mapped(name)
            .or_else(|| Some(meaning_of(name)?).map(|meaning| Meaning { rank: meaning.rank + 1, ..meaning }));
        if self.known.len() < 4096 && name.len() < LONGEST_NAME {
            self.known.insert(name.to_string(), meaning);
        }
        meaning
    }
}
