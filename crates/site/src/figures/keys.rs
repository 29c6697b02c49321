//! Which keys an element takes from its site, and which of its own it would ignore.

use wattsheet_core::keys::{self, KeyKind};
use wattsheet_core::{Advice, Column, Result, Setting, View, Warning, value};
use wattsheet_render::Kind;

/// The keys that say which query is meant.
const QUERY: [&str; 4] = ["input-tokens", "output-tokens", "cached-tokens", "queries"];
const OF_ESTIMATES: [&str; 2] = ["estimator", "cached-cost"];
const OF_USAGE: [&str; 4] = ["stand-in", "cache-in-input", "date-order", "group-by"];
const OF_VALUES: [&str; 7] = ["column", "pick", "by", "as", "over", "unit", "hold"];
const OF_ROWS: [&str; 4] = ["frontier", "sort", "limit", "columns"];
/// Assumptions that turn energy into something else, each with a column that shows the result.
const CONVERSIONS: [(&str, &str); 8] = [
    ("grid", "gco2e"),
    ("water", "water_ml"),
    ("offsite-water", "offsite_water_ml"),
    ("embodied", "embodied_gco2e"),
    ("lifetime", "embodied_gco2e"),
    ("price", "cost"),
    ("currency", "cost"),
    ("equivalent", "equivalent"),
];

/// What an element of `kind` starts from. A site's query is for "My query", and turns no value into an estimate.
pub(crate) fn inherited(kind: Kind, site: &View) -> Result<View> {
    if kind != Kind::Value {
        return Ok(site.clone());
    }
    site.with(QUERY.into_iter().filter(|key| site.get(key).is_some()).map(|key| (key, "")))
}

/// A value holds an assumption that it sets for both its sides. One that only its site sets stays the reader's.
pub(crate) fn leave_inherited_to_reader(view: &mut View, own_keys: &[String]) -> Result<()> {
    let is_inherited = |key: &&str| view.get(key).is_some() && !own_keys.iter().any(|own| own == key);
    let compared = value::over_keys(view).map(|(key, _)| key).filter(|key| KeyKind::Assumption.covers(key));
    let mut hold: Vec<String> = compared.filter(is_inherited).map(|key| format!("-{key}")).collect();
    if hold.is_empty() {
        return Ok(());
    }
    hold.extend(view.get("hold").map(String::from));
    view.set("hold", &hold.join(","))
}

/// A warning for each of an element's `own_keys` that changes nothing.
pub(super) fn ignored(kind: Kind, view: &View, own_keys: &[String]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for name in own_keys {
        let stem = name.split('.').next().unwrap_or(name);
        if let Some(advice) = remedy(kind, view, name, stem) {
            warnings.push(Warning::new(format!("this {} ignores `{name}`", noun(kind))).fix(advice));
        }
    }
    warnings
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Compare => "comparison",
        Kind::Controls => "panel",
        Kind::Import => "form",
        Kind::Usage => "usage report",
        _ => kind.name(),
    }
}

/// What to do about a key, if the element ignores it.
fn remedy(kind: Kind, view: &View, name: &str, stem: &str) -> Option<Advice> {
    if kind == Kind::Value
        && let Some(advice) = remedy_for_value(view, stem)
    {
        return Some(advice);
    }
    let advice = match (kind, stem) {
        (Kind::Table, "column") => {
            Advice::from("did you mean ").with(Setting::element("columns", "")).say("?")
        }
        (Kind::Value, "columns") => {
            Advice::from("did you mean ").with(Setting::element("column", "")).say("?")
        }
        _ => "remove it".into(),
    };
    is_ignored(kind, view, name, stem).then_some(advice)
}

/// A key that is not named here is taken to be in use.
fn is_ignored(kind: Kind, view: &View, name: &str, stem: &str) -> bool {
    let is_bare = matches!(kind, Kind::Controls | Kind::Import);
    let is_comparison = kind.compares(view);
    let chart = if kind == Kind::Chart { view.value("chart") } else { "" };
    let is_estimate =
        kind == Kind::Estimate || chart == "drivers" || (kind == Kind::Value && value::is_estimate(view));
    let among = |names: &[&str]| names.contains(&stem);
    match stem {
        "credit" | "method" => is_bare || kind == Kind::Value,
        "chart" => kind != Kind::Chart,
        "baseline" => !is_comparison,
        "at-speed" => is_bare || is_comparison,
        "columns" if kind == Kind::Value => true,
        "queries" if kind == Kind::Value => !value::is_total(view),
        _ if among(&OF_VALUES) => kind != Kind::Value,
        _ if among(&OF_USAGE) => kind != Kind::Usage,
        _ if among(&QUERY) => !is_estimate,
        _ if among(&OF_ESTIMATES) => !is_estimate && kind != Kind::Usage,
        _ if among(&OF_ROWS) => {
            is_bare || is_comparison || is_estimate || kind == Kind::Usage || chart == "history"
        }
        _ if CONVERSIONS.iter().any(|(key, _)| *key == stem) => is_comparison,
        _ => is_bare && keys::find(name).is_some_and(|key| key.kind == KeyKind::Selection),
    }
}

/// For a key that a value would use, if only it had another.
fn remedy_for_value(view: &View, stem: &str) -> Option<Advice> {
    let add =
        |key, value| Some(Advice::from("add ").with(Setting::element(key, value)).or().say("remove it"));
    let has_other_side = value::over_keys(view).next().is_some();
    let shows_energy = view.element.column == Column::Wh && view.element.by.is_none();
    match stem {
        "by" if view.element.pick.is_none() => add("pick", "lowest"),
        "as" if !has_other_side => Some(
            Advice::from("say what to compare with, as in ")
                .with(Setting::element("over", "b200").member("hardware")),
        ),
        "sort" if view.selection.limit.is_none() && !value::is_estimate(view) => add("limit", "1"),
        "input-tokens" | "cached-tokens" if view.query.output_tokens.is_none() => add("output-tokens", "N"),
        "output-tokens" | "cached-tokens" if view.query.input_tokens.is_none() => add("input-tokens", "N"),
        _ if shows_energy => {
            CONVERSIONS.iter().find(|(key, _)| *key == stem).and_then(|(_, id)| add("column", id))
        }
        _ => None,
    }
}
