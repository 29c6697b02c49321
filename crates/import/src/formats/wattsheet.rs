//! wattsheet's own JSON and CSV, read back to the same ids.

use wattsheet_core::{Draft, Fact, Origin, Score};

use super::Format;
use crate::entry::Entry;
use crate::found::Found;
use crate::json::{Object, Value};
use crate::numbers::{self, Decimal};
use crate::table::{Row, Table};

const SCHEMA: f64 = 1.0;

pub(super) fn read_object(object: &Object, _: &mut Found) -> Option<Vec<Entry>> {
    let is_row = |row: &Object| {
        row.object("facts").is_some() && row.has("id")
            || ["id", "config", "wh"].iter().all(|key| row.has(key))
    };
    if object.number("schema").is_some_and(|schema| schema > SCHEMA)
        && object.has("runs")
        && object.has("assumptions")
    {
        let mut entry = Entry::new(Format::Wattsheet, object.line);
        entry.refuse("it was written by a later wattsheet, whose schema this one does not know");
        return Some(vec![entry]);
    }
    is_row(object).then(|| vec![json_entry(object)])
}

fn json_entry(row: &Object) -> Entry {
    let mut entry = Entry::new(Format::Wattsheet, row.line);
    let facts = row.object("facts");
    state(&mut entry, |id| facts.unwrap_or(row).text(id).to_string());
    if facts.is_none() {
        restore_lengths(
            &mut entry.draft,
            row.text("config"),
            numbers::length_pair(row.text("workload")).unzip(),
        );
    }
    for (id, origin) in row.object("origins").iter().flat_map(|origins| &origins.members) {
        Fact::from_id(id)
            .into_iter()
            .for_each(|fact| entry.draft.set_origin(fact, Origin::parse(origin.text())));
    }
    let finite = |score: &Object, key| score.number(key).filter(|number| number.is_finite());
    let score = |score: &Object| {
        Some(Score::new(
            score.text("task"),
            score.text("metric"),
            finite(score, "value")?,
            finite(score, "stderr"),
        ))
    };
    entry.draft.scores = row.items("scores").iter().filter_map(Value::object).filter_map(score).collect();
    entry.draft.caveats = row.items("caveats").iter().map(|caveat| caveat.text().into()).collect();
    let is_between = !row.items("between").is_empty() || !row.text("between").is_empty();
    leave_out_if_no_run(&mut entry, is_between, row.has("wh") && row.text("wh").is_empty());
    entry
}

pub(super) fn read_table(table: &Table, decimal: Decimal) -> Vec<Entry> {
    let read = |row: &Row| {
        let cell = |name: &str| row.cell(table.column(name));
        let mut entry = Entry::new(Format::Wattsheet, row.line);
        table.flaw(row).into_iter().for_each(|flaw| entry.refuse(flaw));
        state(&mut entry, |id| match Fact::from_id(id) {
            // The quote keeps a spreadsheet from running the text as a formula.
            Some(fact) if fact.is_text() => cell(id)
                .strip_prefix('\'')
                .filter(|text| text.starts_with(['=', '+', '-', '@']))
                .unwrap_or(cell(id))
                .to_string(),
            _ => numbers::with_point(cell(id), decimal),
        });
        let nominal = |name| numbers::parse(&numbers::with_point(cell(name), decimal));
        let (named_isl, named_osl) = numbers::length_pair(cell("workload")).unzip();
        restore_lengths(
            &mut entry.draft,
            cell("config"),
            (nominal("nominal_isl").or(named_isl), nominal("nominal_osl").or(named_osl)),
        );
        if entry.fault.is_none() {
            leave_out_if_no_run(&mut entry, !cell("between").is_empty(), cell("wh").is_empty());
        }
        entry
    };
    table
        .rows
        .iter()
        .filter(|row| !row.is_summary() || row.cell(table.column("config")).len() > 8)
        .map(read)
        .collect()
}

fn state(entry: &mut Entry, value_of: impl Fn(&str) -> String) {
    for &fact in Fact::ALL {
        let value = value_of(fact.id());
        if fact.is_text() {
            entry.draft.set_text(fact, value);
        } else {
            let number = entry.parse(fact.id(), &value);
            entry.draft.set_number(fact, number);
        }
    }
}

fn leave_out_if_no_run(entry: &mut Entry, is_between: bool, lacks_energy: bool) {
    if is_between {
        entry.fail("it is interpolated between two runs, not a run");
    } else if lacks_energy {
        entry.fail("it stands for a speed that no run reaches, not for a run");
    }
}

/// A row shows the lengths that energy used, which need not be the nominal ones in its `config` hash.
/// The hash tells which they were.
fn restore_lengths(draft: &mut Draft, config: &str, named: (Option<f64>, Option<f64>)) {
    let (isl, osl) = (draft.number(Fact::Isl), draft.number(Fact::Osl));
    let candidates = [(isl, osl), (None, None), named, (isl, None), (None, osl)].map(|nominal| {
        let mut candidate = draft.clone();
        for (side, mean, nominal, used) in
            [(Fact::Isl, Fact::MeanIsl, nominal.0, isl), (Fact::Osl, Fact::MeanOsl, nominal.1, osl)]
        {
            candidate.set_number(side, nominal);
            candidate.set_number(
                mean,
                used.filter(|_| nominal != used || draft.has(mean) || draft.has(Fact::OutputTokens)),
            );
        }
        candidate
    });
    let is_original = |candidate: &Draft| {
        candidate.clone().finish().is_ok_and(|run| !config.is_empty() && run.config().starts_with(config))
    };
    if let Some(original) = candidates.into_iter().find(is_original) {
        *draft = original;
    }
}
