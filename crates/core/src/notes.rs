//! What a reader should know before quoting a figure.

use crate::check::{Rule, Severity};
use crate::fact::Fact;
use crate::number::{counted, plain};
use crate::order::distinct;
use crate::row::Row;
use crate::run::Run;
use crate::view::View;
use crate::{hardware, power};

/// Warnings about assumptions that have no effect on `hardware`, or look mistaken.
pub fn on_assumptions(view: &View, hardware: &[&str]) -> Vec<String> {
    let assumptions = &view.assumptions;
    let mut notes = Vec::new();
    for key in ["overhead", "pue", "idle"] {
        if let Some(unused) = view.get(key).and_then(|_| assumptions.unused(key, hardware)) {
            let remedy = match unused.switch {
                Some((key, value)) => format!("pass --{key} {value}"),
                None => format!("use --power-set {} in place of --kw", power::RATED_SET),
            };
            notes.push(format!("`{key}` leaves Wh unchanged: {}; to make it count, {remedy}", unused.reason));
        }
    }
    for (key, _) in &assumptions.kw {
        if hardware.contains(&key.as_str()) {
            notes.extend(assumptions.low_kw_warning(key));
        } else if hardware::find(key).is_none() {
            notes.push(format!(
                "`kw.{key}` names no hardware of these rows, which have {}",
                hardware.join(", ")
            ));
        }
    }
    notes
}

/// What a frontier or a figure at a speed could not use.
pub fn on_unranked(count: usize) -> Option<String> {
    (count > 0)
        .then(|| format!("Left out for lack of a speed, or for a check error: {}.", counted(count, "run")))
}

/// One line for each rule that any of `rows` breaks, with the count.
pub fn on_findings(rows: &[Row]) -> Vec<String> {
    let mut counts = vec![0; Rule::ALL.len()];
    for rules in rows.iter().map(Row::rules).filter(|rules| !rules.is_empty()) {
        rules.iter().for_each(|rule| counts[rule as usize] += 1);
    }
    let line = |(rule, count): (&Rule, usize)| {
        let kind = if rule.severity() == Severity::Error { "Error" } else { "Warning" };
        format!("{kind} on {}: {} ({}).", counted(count, "row"), rule.clause(), rule.id())
    };
    Rule::ALL.iter().zip(counts).filter(|(_, count)| *count > 0).map(line).collect()
}

/// The facts of `runs` that the user, and not a file, gave: `Assumed, not in the files: hardware h200.`
pub fn on_supplied(runs: &mut dyn Iterator<Item = &Run>) -> Option<String> {
    const MOST_LISTED: usize = 12;
    let mut supplied: Vec<String> = Vec::new();
    for run in runs {
        for (fact, _) in
            run.origins().iter().filter(|(fact, origin)| origin.is_supplied() && *fact != Fact::Date)
        {
            let value = run.stated(*fact).map_or(run.text(*fact).to_string(), plain);
            let text = format!("{} {value}", fact.id());
            if supplied.len() < MOST_LISTED && !supplied.contains(&text) {
                supplied.push(text);
            }
        }
    }
    let more = if supplied.len() == MOST_LISTED { ", and more" } else { "" };
    let listed = distinct(&mut supplied.iter().map(String::as_str)).join(", ");
    (!supplied.is_empty()).then(|| format!("Assumed, not in the files: {listed}{more}."))
}
