//! Walks a JSON document for results: a producer's own objects, or records in named groups.

use std::rc::Rc;

use wattsheet_core::{Fact, Result, Text};

use super::{Object, Value};
use crate::entry::Entry;
use crate::formats::{self, Format};
use crate::found::{Context, Found, Item, Stated};
use crate::table::columns::Role;
use crate::table::{Row, Table, WIDEST};
use crate::{labels, text, usage};

/// Objects that only sort a record's fields, so their members count as the record's own.
const FOLDERS: &[&str] = &[
    "config",
    "configuration",
    "settings",
    "params",
    "parameters",
    "args",
    "meta",
    "metadata",
    "metrics",
    "result",
    "results",
    "summary",
    "stats",
    "performance",
    "latency",
    "environment",
];
const STATISTICS: &[&str] = &["mean", "avg", "median", "p50"];
const NOTES: &[&str] = &["notes", "note", "caveats", "caveat", "limitations"];
const MOST_CAVEATS: usize = 16;

/// Finds the results in `value`, and tells whether there were any.
pub(crate) fn walk(value: &Value, context: &Rc<Context>, found: &mut Found) -> Result<bool> {
    match value {
        Value::Scalar(_) => Ok(false),
        Value::Array(items) => walk_list(items, false, context, found),
        Value::Object(object) => walk_object(object, context, found),
    }
}

/// Among runs, an object that is none is an unreadable run: it must not vanish.
pub(crate) fn walk_list(
    items: &[Value],
    is_of_runs: bool,
    context: &Rc<Context>,
    found: &mut Found,
) -> Result<bool> {
    let mut has_results = is_of_runs;
    let mut strays = Vec::new();
    for item in items {
        if walk(item, context, found)? {
            has_results = true;
        } else if let Some(object) =
            item.object().filter(|object| !object.members.is_empty() && !is_note(object))
        {
            strays.push(object.line);
        }
        if has_results && found.plan.from.is_none() {
            strays.drain(..).try_for_each(|line| stray(line, context, found))?;
        }
    }
    Ok(has_results)
}

fn is_note(object: &Object) -> bool {
    object.members.iter().all(|(key, _)| NOTES.contains(&&**key))
}

pub(crate) fn stray(line: u32, context: &Rc<Context>, found: &mut Found) -> Result<()> {
    let mut entry = Entry::new(Format::Table, line);
    entry.refuse("it has no throughput, unlike the records beside it");
    found.run(context, entry)
}

fn walk_object(object: &Object, context: &Rc<Context>, found: &mut Found) -> Result<bool> {
    if formats::read_object(object, context, found)? {
        return Ok(true);
    }
    let mut fields = Vec::new();
    flatten(object, &mut fields);
    fields.truncate(WIDEST);
    let (header, cells): (Vec<String>, Vec<String>) = fields.into_iter().unzip();
    let known = match found.items.last() {
        Some((last, Item::Table(table))) if Rc::ptr_eq(last, context) && table.header == header => {
            Some(table.format)
        }
        _ => None,
    };
    let Some(format) = known.or_else(|| formats::of_header(&header, found)) else {
        if usage::is_header(&header) {
            found.instead.get_or_insert_with(usage::misplaced);
        }
        return walk_groups(object, header.iter().zip(&cells), context, found);
    };
    // A list of runs inside makes this a summary of them, not one more run.
    let has_lists = object.members.iter().any(|(_, value)| {
        value.items().iter().filter_map(Value::object).any(|item| is_setting_of_a_run(item, found))
    });
    if has_lists && walk_groups(object, header.iter().zip(&cells), context, found)? {
        return Ok(true);
    }
    let row = Row { line: object.line, cells, is_cut: false };
    match found.items.last_mut() {
        Some((last, Item::Table(table))) if Rc::ptr_eq(last, context) && table.header == header => {
            table.rows.push(row)
        }
        // Partners must share a table, whatever the order of their keys.
        Some((last, Item::Table(table)))
            if Rc::ptr_eq(last, context) && [format, table.format] == [Format::LlamaBench; 2] =>
        {
            let cell = |name: &String| row.cell(header.iter().position(|other| other == name)).to_string();
            table.rows.push(Row { cells: table.header.iter().map(cell).collect(), ..row });
        }
        _ => found.push(
            context,
            Item::Table(Table { header, rows: vec![row], separator: '{', format, devices: Vec::new() }),
        )?,
    }
    Ok(true)
}

fn is_setting_of_a_run(object: &Object, found: &mut Found) -> bool {
    let is_load = |role| matches!(role, Role::Fact(Fact::Concurrency | Fact::RequestRate));
    object
        .members
        .iter()
        .any(|(key, _)| found.glossary.meaning(key).is_some_and(|column| is_load(column.role)))
}

fn flatten(object: &Object, fields: &mut Vec<(String, String)>) {
    for (key, value) in &object.members {
        match value {
            Value::Scalar(text) => fields.push((key.to_string(), text.to_string())),
            Value::Object(inner) if FOLDERS.contains(&&**key) => flatten(inner, fields),
            Value::Object(inner) if STATISTICS.iter().any(|name| inner.has(name)) => {
                let unit = inner.text("unit");
                let stated = STATISTICS.iter().filter(|name| inner.has(name));
                fields.extend(
                    stated.map(|name| (format!("{key} {name} {unit}"), inner.text(name).to_string())),
                );
            }
            _ => {}
        }
    }
}

/// Looks in each member, which inherits the settings and notes beside it.
fn walk_groups<'a>(
    object: &Object,
    fields: impl Iterator<Item = (&'a String, &'a String)>,
    context: &Rc<Context>,
    found: &mut Found,
) -> Result<bool> {
    let is_group = |value: &Value| {
        value.object().is_some() || value.items().iter().any(|item| !matches!(item, Value::Scalar(_)))
    };
    if !object.members.iter().any(|(_, value)| is_group(value)) {
        return Ok(false);
    }
    let mut shared = (**context).clone();
    for (name, value) in fields {
        let facts = crate::table::runs::shared_facts(name, value, found);
        for (fact, value) in facts {
            shared.facts.retain(|stated| stated.fact != fact);
            shared.facts.push(Stated {
                fact,
                value,
                origin: format!("{}, beside its group", text::quoted(name)).into(),
            });
        }
    }
    let notes = notes_of(object);
    let (own_notes, general): (Vec<_>, Vec<_>) =
        notes.into_iter().partition(|(topic, _)| object.member(topic).is_some_and(is_group));
    shared.caveats.extend(general.into_iter().map(|(_, note)| note));
    let mut has_results = false;
    for (key, value) in object.members.iter().filter(|(_, value)| is_group(value)) {
        let mut inner = shared.clone();
        inner.names.push(text::tidy(key).into());
        inner
            .caveats
            .splice(0..0, own_notes.iter().filter(|(topic, _)| topic == key).map(|(_, note)| note.clone()));
        if let Some(side) = labels::side_of_heading(key) {
            inner.facts.insert(
                0,
                Stated { fact: Fact::Label, value: side.into(), origin: "its group's name".into() },
            );
        }
        has_results |= walk(value, &Rc::new(inner), found)?;
    }
    Ok(has_results)
}

/// The object's notes, each with the key that it stands under, if any.
fn notes_of<'a>(object: &'a Object) -> Vec<(&'a str, Text)> {
    let notes = NOTES.iter().filter_map(|key| object.member(key)).flat_map(|notes| match notes {
        Value::Scalar(note) => vec![("", &**note)],
        Value::Array(notes) => notes.iter().map(|note| ("", note.text())).collect(),
        Value::Object(notes) => notes.members.iter().map(|(topic, note)| (&**topic, note.text())).collect(),
    });
    notes
        .filter(|(_, note)| !note.is_empty())
        .take(MOST_CAVEATS)
        .map(|(topic, note)| (topic, text::tidy(note).into()))
        .collect()
}
