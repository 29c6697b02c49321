//! The vocabulary: every key, declared once for flags, config, links, markers, controls and docs.

use crate::base::error::{Error, Result, suggest};
use crate::catalogue::data;
use crate::catalogue::power::DEFAULT_SET;
use crate::run::fact::Fact;
use crate::view::column::Column;
use crate::view::element::{Chart, Contrast, Mode, Pick};
use crate::view::filter::Test;
use crate::view::key::KeyKind::{Assumption, Element, Query, Selection};
use crate::view::key::Takes::{
    AnyOf, Bound, InWords, List, Number, NumberOf, Sourced, Switch, Text, TextOf, Words,
};
pub use crate::view::key::{Form, Key, KeyKind};
use crate::view::query::Estimator;
use crate::view::typed;
use crate::view::typed::Quantity::{Amount, Decimal, Share, Tally, Tokens};

/// Every key: its kind, name and help, then its type and range, where its value goes, and any default.
#[rustfmt::skip]
pub const ALL: &[Key] = &[
    Key::new(Assumption, "power-set", "Whose power figures to use",
        Text(|view, name| view.assumptions.choose_power_set(name))).or(DEFAULT_SET),
    Key::new(Assumption, "kw", "Facility kW for one GPU of an accelerator, with its share of server and cooling",
        NumberOf(|view, hardware, kw| view.assumptions.give_kw(hardware, kw))),
    Key::new(Assumption, "overhead", "Server power over GPU board power",
        Number(Decimal(1.0, 10.0), |view, value| view.assumptions.overhead = value)).or("1.8"),
    Key::new(Assumption, "pue", "Facility power over server power",
        Number(Decimal(1.0, 5.0), |view, value| view.assumptions.pue = value)).or("1.3"),
    Key::new(Assumption, "utilization", "Share of time at the benchmarked load, up to 1",
        Number(Share(0.001), |view, value| view.assumptions.utilization = value)).or("1"),
    Key::new(Assumption, "idle", "Share of power drawn the rest of the time, 0 to 1",
        Number(Share(0.0), |view, value| view.assumptions.idle = value)).or("1"),
    Key::new(Assumption, "grid", "Carbon intensity: a country's name or code, or gCO2e/kWh",
        Text(|view, text| typed::grid(text).map(|grid| view.assumptions.grid = Some(grid)))),
    Key::new(Assumption, "water", "On-site water, in litres per kWh of server energy",
        Number(Decimal(0.0, 50.0), |view, value| view.assumptions.water = Some(value))),
    Key::new(Assumption, "offsite-water", "Water used in making the electricity: a country code, or litres per facility kWh",
        Sourced(typed::offsite_water, |view, litres| view.assumptions.offsite_water = Some(litres))),
    Key::new(Assumption, "embodied", "Carbon of making one GPU with its share of server: h100, b200, or kgCO2e",
        Sourced(typed::embodied, |view, kilograms| view.assumptions.embodied = Some(kilograms))),
    Key::new(Assumption, "lifetime", "Years that the hardware is in service",
        Number(Decimal(0.1, 30.0), |view, value| view.assumptions.lifetime = value)).or("3"),
    Key::new(Assumption, "price", "Price of a kWh",
        Number(Decimal(0.0, 100_000.0), |view, value| view.assumptions.price = Some(value))),
    Key::new(Assumption, "currency", "The currency of the price",
        Text(|view, currency| view.assumptions.choose_currency(currency))).or("USD"),
    Key::new(Assumption, "equivalent", "An everyday equivalent: ps5, led, phone, kettle or car",
        Text(|view, id| view.assumptions.choose_equivalent(id))).or("ps5"),

    Key::new(Query, "input-tokens", "Input tokens of your query",
        Number(Tokens(0.0, 1e9), |view, value| view.query.input_tokens = Some(value))),
    Key::new(Query, "output-tokens", "Output tokens of your query, reasoning included",
        Number(Tokens(0.0, 1e9), |view, value| view.query.output_tokens = Some(value))),
    Key::new(Query, "cached-tokens", "How many of the input tokens are read from the cache",
        Number(Tokens(0.0, 1e9), |view, value| view.query.cached_tokens = value)).or("0"),
    Key::new(Query, "input-words", "Sets input-tokens from a count of words, at 4 tokens to 3 words",
        InWords("input-tokens")),
    Key::new(Query, "output-words", "The same for output-tokens",
        InWords("output-tokens")),
    Key::new(Query, "length-unit", "What a page's reader gives lengths in: tokens or words",
        Text(|_, text| typed::position_among("length-unit", text, &["tokens", "words"]).map(drop))).or("tokens"),
    Key::new(Query, "queries", "How many such queries",
        Number(Tally(1.0, 1e15), |view, value| view.query.queries = value)).or("1"),
    Key::new(Query, "cached-cost", "Energy of a cache read as a share of fresh input, in place of the model's figure",
        Number(Share(0.0), |view, value| view.query.give_cached_cost(value))),
    Key::new(Query, "estimator", "How to estimate: serving, or linear for the figures of release 0.1",
        Text(|view, text| Estimator::parse(text).map(|choice| view.query.estimator = choice))).or("serving"),
    Key::new(Query, "stand-in", "The benchmark for a usage export's model, as model/precision/hardware",
        TextOf(|view, pattern, benchmark| view.query.set_stand_in(pattern, benchmark))),
    // These two are for the reader of usage exports, which takes them from the view's pairs.
    Key::new(Query, "cache-in-input", "Whether an export's input count holds its cached tokens, where it does not tell: yes or no",
        Text(|_, text| typed::switch("cache-in-input", text).map(drop))),
    Key::new(Query, "date-order", "How to read an export's 05/01/2026, where it does not tell: day-first or month-first",
        Text(|_, text| typed::position_among("date-order", text, &["day-first", "month-first"]).map(drop))),
    // Only an export can tell which columns there are, so its reader checks this one.
    Key::new(Query, "group-by", "What to add a usage export up by: day, week, month, model, or any of its columns",
        List(|_, _| Ok(()))),

    Key::new(Selection, "id", "Runs by id, or by its first four digits or more",
        AnyOf(Test::ids)),
    Key::new(Selection, "model", "Only these models",
        AnyOf(|list| Test::names(Fact::Model, list))),
    Key::new(Selection, "precision", "Only these precisions",
        AnyOf(|list| Test::names(Fact::Precision, list))),
    Key::new(Selection, "hardware", "Only these accelerators",
        AnyOf(Test::hardware)),
    Key::new(Selection, "framework", "Only these serving engines",
        AnyOf(|list| Test::names(Fact::Framework, list))),
    Key::new(Selection, "workload", "Only these lengths, such as 1k/8k",
        AnyOf(Test::workloads)),
    Key::new(Selection, "gpus", "Only these GPU counts",
        AnyOf(|list| Test::counts(Fact::Gpus, list))),
    Key::new(Selection, "concurrency", "Only these concurrencies",
        AnyOf(|list| Test::counts(Fact::Concurrency, list))),
    Key::new(Selection, "label", "Only runs with these labels",
        AnyOf(|list| Test::names(Fact::Label, list))),
    Key::new(Selection, "date", "Only runs of these days, months or years",
        AnyOf(Test::dates)),
    Key::new(Selection, "search", "Only rows whose workload, details or date hold every word",
        Words(Test::words)),
    Key::new(Selection, "min-speed", "Only runs with at least this many tok/s per user",
        Bound(Amount(0.0, 1e9), |least| Test::Between(Fact::Speed, least, f64::MAX))),
    Key::new(Selection, "max-e2el", "Only runs that answer within this many seconds",
        Bound(Amount(0.0, 1e9), |most| Test::Between(Fact::E2el, 0.0, most))),
    Key::new(Selection, "max-ttft", "Only runs whose first token comes within this many seconds",
        Bound(Amount(0.0, 1e9), |most| Test::Between(Fact::Ttft, 0.0, most))),
    Key::new(Selection, "max-p99-ttft", "Only runs where 99% of first tokens come within this many seconds",
        Bound(Amount(0.0, 1e9), |most| Test::Between(Fact::P99Ttft, 0.0, most))),
    Key::new(Selection, "max-p99-tpot", "Only runs where 99% of answers take at most this many seconds a token",
        Bound(Amount(0.0, 1e9), |most| Test::Between(Fact::P99Tpot, 0.0, most))),
    Key::new(Selection, "latest", "Only each configuration's newest run",
        Switch(|view, is_on| view.selection.latest = is_on)),
    Key::new(Selection, "frontier", "Only runs that no other beats on both speed and energy",
        Switch(|view, is_on| view.selection.frontier = is_on)),
    Key::new(Selection, "at-speed", "One row for each model, precision, workload and hardware, at this many tok/s per user or more",
        Number(Amount(0.001, 1e9), |view, value| view.selection.at_speed = Some(value))),
    Key::new(Selection, "sort", "Columns to sort by; a leading - descends",
        List(|view, list| view.selection.sort_by(list))).or("wh"),
    Key::new(Selection, "limit", "At most this many rows",
        Number(Tally(1.0, 1e9), |view, value| view.selection.limit = Some(value as usize))),
    Key::new(Selection, "columns", "The columns to show",
        List(|view, list| view.selection.show_columns(list))),

    // The core reads no files, so this one is for whoever made the view.
    Key::new(Element, "data", "The result files",
        List(|_, _| Ok(()))),
    Key::new(Element, "mode", "How to embed: element, iframe or static",
        Text(|view, text| Mode::parse(text).map(|mode| view.element.mode = Some(mode)))),
    Key::new(Element, "group", "Elements of one group share the reader's assumptions",
        Text(|view, name| keep(&mut view.element.group, name))),
    Key::new(Element, "chart", "The chart: frontier, bars, compare, history, power or drivers",
        Text(|view, text| Chart::parse(text).map(|chart| view.element.chart = chart))).or("frontier"),
    Key::new(Element, "column", "The column that a value shows",
        Text(|view, name| view.element.show_column(name))).or("wh"),
    Key::new(Element, "pick", "Which of several rows a value shows: lowest, highest, median or range",
        Text(|view, text| Pick::parse(text).map(|pick| view.element.pick = Some(pick)))),
    Key::new(Element, "by", "The column that pick ranks by",
        Text(|view, name| Column::parse(name).map(|column| view.element.by = Some(column)))),
    Key::new(Element, "as", "How a value is compared: ratio, percent, difference or more-or-less",
        Text(|view, text| Contrast::parse(text).map(|choice| view.element.contrast = choice))).or("ratio"),
    // What these three may be depends on the other keys, so a value checks them as it is worked out.
    Key::new(Element, "over", "A key of the value to compare with",
        TextOf(|_, name, _| parse(name).map(drop))),
    Key::new(Element, "unit", "The unit that follows a value",
        Text(|_, _| Ok(()))),
    Key::new(Element, "hold", "The assumptions that a reader cannot change for a value",
        List(|_, _| Ok(()))),
    Key::new(Element, "baseline", "The label of a comparison's before side",
        Text(|view, label| keep(&mut view.element.baseline, label))),
];

fn keep(slot: &mut Option<String>, text: &str) -> Result<()> {
    *slot = Some(text.into());
    Ok(())
}

/// The key for a name such as `utilization` or `kw.b200`.
pub fn find(name: &str) -> Option<&'static Key> {
    match name.split_once('.') {
        None => with_stem(name).filter(|key| key.form != Form::Family),
        Some((_, "")) => None,
        Some((stem, _)) => with_stem(stem).filter(|key| key.form == Form::Family),
    }
}

/// As [`find`], with an error that suggests the nearest key.
pub fn parse(name: &str) -> Result<&'static Key> {
    if let Some(key) = find(name) {
        return Ok(key);
    }
    let stem = name.split('.').next().unwrap_or(name);
    let fix = match with_stem(stem) {
        Some(key) if key.form == Form::Family => format!("write it as {stem}.NAME"),
        _ => suggest(stem, &ALL.iter().map(|key| key.name).collect::<Vec<_>>()),
    };
    Err(Error::new(format!("there is no key `{name}`")).fix(fix))
}

/// The element and the key in a name of a page's address, such as `table-1.search`. The element may be empty.
pub fn split_element(name: &str) -> (&str, &str) {
    name.split_once('.')
        .filter(|(stem, _)| !stem.is_empty() && with_stem(stem).is_none())
        .unwrap_or(("", name))
}

fn with_stem(stem: &str) -> Option<&'static Key> {
    ALL.iter().find(|key| key.name == stem)
}

impl KeyKind {
    /// Whether `name` is a key of this kind.
    pub fn covers(self, name: &str) -> bool {
        find(name).is_some_and(|key| key.kind == self)
    }
}

/// A key's default, or an empty string.
pub(crate) fn default_text(name: &str) -> &'static str {
    find(name).map_or("", |key| key.default)
}

/// A numeric key's default.
pub(crate) fn default_number(name: &str) -> f64 {
    data::number(default_text(name))
}
