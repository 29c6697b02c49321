//! Each result of the core as a [`Document`].

mod comparison;
mod estimate;
mod reference;

pub use comparison::comparison;
pub(crate) use estimate::query_sheet;
pub use estimate::{estimates, usage, validation};
pub(crate) use reference::hardware_keys;
pub use reference::power;
use wattsheet_core::check::Severity;
use wattsheet_core::history::Moment;
use wattsheet_core::number::{self, counted};
use wattsheet_core::{Assumptions, Column, Dataset, Row, Run, Table, explain, naming, notes};

use crate::document::{Block, Document};
use crate::sheet::{Heading, Sheet};

/// A table with its assumptions and warnings, to stand on its own.
pub fn table<'a>(table: &'a Table) -> Document<'a> {
    let mut document = Document::default();
    document.push(Block::Sheet("Energy per query", Sheet::of_table(table)));
    document.push(Block::Paragraph(table.caption()));
    document.push(Block::Notes(table_notes(table)));
    document
}

/// What a table's rows assume and which rules they break.
pub fn table_notes(table: &Table) -> Vec<String> {
    let supplied = notes::on_supplied(&mut table.rows.iter().flat_map(Row::rests_on));
    supplied
        .into_iter()
        .chain(notes::on_unranked(table.unranked))
        .chain(notes::on_findings(&table.rows))
        .collect()
}

/// One row's sum, step by step.
pub fn explanation(row: &Row, assumptions: &Assumptions) -> Document<'static> {
    let mut document = Document::default();
    document.push(Block::Lead(format!("{}: {}", Column::Workload.cell(row, assumptions), row.details())));
    let headings = vec![
        Heading::text("step", "Step"),
        Heading::text("working", "Working"),
        Heading::text("source", "Source"),
    ];
    let steps = explain::steps(row, assumptions)
        .into_iter()
        .map(|step| vec![step.name.into(), step.working, step.source]);
    document.push(Block::Sheet("The sum", Sheet::new(headings, steps.collect())));
    document.push(Block::Notes(row_notes(row)));
    document
}

/// A row's findings, scores and caveats.
pub(crate) fn row_notes(row: &Row) -> Vec<String> {
    let kind = |severity| if severity == Severity::Error { "Error" } else { "Warning" };
    let findings = row
        .findings()
        .into_iter()
        .map(|finding| format!("{}: {}.", kind(finding.rule.severity()), finding.message));
    let scores = row
        .rests_on()
        .flat_map(Run::scores)
        .map(|score| format!("Score on {} ({}): {}.", score.task, score.metric, number::plain(score.value)));
    let caveats = row.rests_on().flat_map(Run::caveats).map(|caveat| format!("Noted with the run: {caveat}"));
    findings.chain(scores).chain(caveats).collect()
}

/// Every finding of `runs`, errors first, under a count.
pub fn check(runs: &[&Run], dataset: &Dataset) -> Document<'static> {
    let findings: Vec<_> =
        runs.iter().flat_map(|run| run.findings().into_iter().map(move |finding| (run, finding))).collect();
    let of = |severity| findings.iter().filter(move |(_, finding)| finding.rule.severity() == severity);
    let mut document = Document::default();
    let (errors, warnings) =
        (counted(of(Severity::Error).count(), "error"), counted(of(Severity::Warning).count(), "warning"));
    document.push(Block::Lead(format!("Checked {}: {errors}, {warnings}.", counted(runs.len(), "run"))));
    if !findings.is_empty() {
        let headings = [
            ("severity", "Severity"),
            ("rule", "Rule"),
            ("source", "Source"),
            ("details", "Run"),
            ("message", "Finding"),
        ];
        let rows = of(Severity::Error).chain(of(Severity::Warning)).map(|(run, finding)| {
            let name = format!("{} {}", naming::workload(run), naming::details(run));
            let rule = finding.rule;
            vec![
                rule.severity().as_str().into(),
                rule.id().into(),
                finding.source.to_string(),
                name.trim().into(),
                finding.message.clone(),
            ]
        });
        document.push(Block::Sheet(
            "Findings",
            Sheet::new(headings.map(|(id, text)| Heading::text(id, text)).into(), rows.collect()),
        ));
    }
    let left_out = dataset
        .skipped()
        .iter()
        .map(|skipped| format!("Left out {}: {}", skipped.source.file, skipped.reason));
    document.push(Block::Notes(left_out.collect()));
    document
}

/// Each series' first and newest figure, and the change between them.
pub fn history(history: &[Vec<Moment>]) -> Document<'static> {
    let headings = vec![
        Heading::text("workload", "Workload"),
        Heading::text("hardware", "Hardware"),
        Heading::text("first_date", "From"),
        Heading::number("first_wh", "Wh/Q then"),
        Heading::text("date", "To"),
        Heading::number("wh", "Wh/Q now"),
        Heading::number("change", "Change"),
    ];
    let row = |moments: &Vec<Moment>| {
        let (first, last) = (moments.first()?, moments.last()?);
        let wh = |moment: &Moment| moment.row.wh.map_or(moment.row.reach.as_str().into(), number::wh);
        let both = first.row.wh.zip(last.row.wh).filter(|_| moments.len() > 1);
        let change = both.map(|(then, now)| number::signed_percent(number::percent_change(then, now), 1));
        let run = last.row.run();
        Some(vec![
            naming::panel(run),
            naming::series(run),
            first.date.into(),
            wh(first),
            last.date.into(),
            wh(last),
            change.unwrap_or_default(),
        ])
    };
    let mut document = Document::default();
    document.push(Block::Sheet(
        "Energy over time",
        Sheet::new(headings, history.iter().filter_map(row).collect()),
    ));
    document
}
