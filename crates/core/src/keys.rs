//! The vocabulary: every key, declared once for flags, config, links, markers, controls and docs.

use crate::error::{Error, Result, suggest};

/// What a key is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyKind {
    /// How runs become energy, carbon, water and cost.
    Assumption,
    /// The user's own query.
    Query,
    /// Which rows show, and how.
    Selection,
    /// A setting of one element.
    Element,
}

/// The shape of a key's value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// A word or phrase.
    Text,
    /// Values with commas between them.
    List,
    /// On or off; as a flag it takes no value.
    Switch,
    /// `KEY.NAME=VALUE`; as a flag, `--KEY NAME=VALUE`.
    Family,
    /// A number from the first to the second.
    Number(f64, f64),
    /// A count from the first to the second, where `1k` is 1024 tokens, or 1,000 of anything else.
    Count(f64, f64),
}

/// One key of the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// The name everywhere; for a family, the part before the dot.
    pub name: &'static str,
    /// What it is about.
    pub kind: KeyKind,
    /// The shape of its value.
    pub form: Form,
    /// The value when none is given, or empty.
    pub default: &'static str,
    /// One line on what it does.
    pub help: &'static str,
}

use Form::{Count, Family, List, Number, Switch, Text};
use KeyKind::{Assumption, Element, Query, Selection};

const fn key(
    name: &'static str,
    kind: KeyKind,
    form: Form,
    default: &'static str,
    help: &'static str,
) -> Key {
    Key { name, kind, form, default, help }
}

/// Every key.
#[rustfmt::skip]
pub const ALL: &[Key] = &[
    key("power-set", Assumption, Text, crate::power::DEFAULT_SET, "Whose power figures to use"),
    key("kw", Assumption, Family, "", "Facility kW for one GPU of an accelerator, with its share of server and cooling"),
    key("overhead", Assumption, Number(1.0, 10.0), "1.8", "Server power over GPU board power"),
    key("pue", Assumption, Number(1.0, 5.0), "1.3", "Facility power over server power"),
    key("utilization", Assumption, Number(0.001, 1.0), "1", "Share of time at the benchmarked load, up to 1"),
    key("idle", Assumption, Number(0.0, 1.0), "1", "Share of power drawn the rest of the time, 0 to 1"),
    key("grid", Assumption, Text, "", "Carbon intensity: a country code, or gCO2e/kWh"),
    key("water", Assumption, Number(0.0, 50.0), "", "On-site water, in litres per kWh of server energy"),
    key("price", Assumption, Number(0.0, 100_000.0), "", "Price of a kWh"),
    key("currency", Assumption, Text, "USD", "The currency of the price"),
    key("equivalent", Assumption, Text, "ps5", "An everyday equivalent: ps5, led, phone, kettle or car"),
    key("input-tokens", Query, Count(0.0, 1e9), "", "Input tokens of your query"),
    key("output-tokens", Query, Count(0.0, 1e9), "", "Output tokens of your query, reasoning included"),
    key("queries", Query, Count(1.0, 1e15), "1", "How many such queries"),
    key("cached-cost", Query, Number(0.0, 1.0), "0.1", "Energy of a cache read as a share of fresh input; an assumption"),
    key("stand-in", Query, Family, "", "The benchmark for a usage export's model, as model/precision/hardware"),
    key("id", Selection, List, "", "Runs by id, or by its first four digits or more"),
    key("model", Selection, List, "", "Only these models"),
    key("precision", Selection, List, "", "Only these precisions"),
    key("hardware", Selection, List, "", "Only these accelerators"),
    key("framework", Selection, List, "", "Only these serving engines"),
    key("workload", Selection, List, "", "Only these lengths, such as 1k/8k"),
    key("gpus", Selection, List, "", "Only these GPU counts"),
    key("concurrency", Selection, List, "", "Only these concurrencies"),
    key("label", Selection, List, "", "Only runs with these labels"),
    key("date", Selection, List, "", "Only runs of these days, months or years"),
    key("search", Selection, Text, "", "Only rows whose workload or details hold every word"),
    key("min-speed", Selection, Number(0.0, 1e9), "", "Only runs with at least this many tok/s per user"),
    key("max-e2el", Selection, Number(0.0, 1e9), "", "Only runs that answer within this many seconds"),
    key("max-ttft", Selection, Number(0.0, 1e9), "", "Only runs whose first token comes within this many seconds"),
    key("latest", Selection, Switch, "", "Only each configuration's newest run"),
    key("frontier", Selection, Switch, "", "Only runs that no other beats on both speed and energy"),
    key("at-speed", Selection, Number(0.001, 1e9), "", "One row for each model, precision, workload and hardware, at this many tok/s per user or more"),
    key("sort", Selection, List, "wh", "Columns to sort by; a leading - descends"),
    key("limit", Selection, Count(1.0, 1e9), "", "At most this many rows"),
    key("columns", Selection, List, "", "The columns to show"),
    key("data", Element, List, "", "The result files"),
    key("mode", Element, Text, "", "How to embed: element, iframe or static"),
    key("group", Element, Text, "", "Elements of one group share the reader's assumptions"),
    key("chart", Element, Text, "frontier", "The chart: frontier, bars, compare or history"),
    key("column", Element, Text, "wh", "The column that a value shows"),
    key("pick", Element, Text, "", "Which of several rows a value shows: lowest, highest or range"),
    key("baseline", Element, Text, "", "The label of a comparison's before side"),
];

/// The key for a name such as `utilization` or `kw.b200`.
pub fn find(name: &str) -> Option<&'static Key> {
    let (stem, member) = name.split_once('.').map_or((name, None), |(stem, member)| (stem, Some(member)));
    ALL.iter().find(|key| key.name == stem && (key.form == Family) == member.is_some() && member != Some(""))
}

/// As [`find`], with an error that suggests the nearest key.
pub fn parse(name: &str) -> Result<&'static Key> {
    find(name).ok_or_else(|| {
        let stem = name.split('.').next().unwrap_or(name);
        let fix = match ALL.iter().find(|key| key.name == stem) {
            Some(key) if key.form == Family => format!("write it as {stem}.NAME"),
            _ => suggest(stem, &ALL.iter().map(|key| key.name).collect::<Vec<_>>()),
        };
        Error::new(format!("there is no key `{name}`")).fix(fix)
    })
}

/// A numeric key's default.
pub(crate) fn default_number(name: &str) -> f64 {
    crate::data::number(find(name).map_or("", |key| key.default))
}
