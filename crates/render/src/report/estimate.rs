//! Estimates for a query or a usage export, and how good they are.

use wattsheet_core::estimate::{CAVEAT, Estimate, Estimates};
use wattsheet_core::number::{self, UNKNOWN, grouped, significant};
use wattsheet_core::reference::Equivalent;
use wattsheet_core::usage::{Range, UsageLine, UsageReport};
use wattsheet_core::validation::{HeldOut, SPEEDS};
use wattsheet_core::{Assumptions, Column, naming};

use crate::document::{Block, Document};
use crate::sheet::{Heading, Sheet};

/// Wh for one query on each model, precision and hardware, lowest first.
pub fn estimates(estimates: &Estimates) -> Document<'static> {
    let mut document = Document::default();
    let total = if estimates.queries == 1.0 {
        String::new()
    } else {
        format!("{} queries", grouped(estimates.queries))
    };
    document.push(Block::Sheet("Estimates", query_sheet(estimates, &total, true, usize::MAX)));
    document.push(Block::Paragraph(estimates.caption()));
    document.push(Block::Paragraph(CAVEAT.into()));
    document
}

/// `total` heads the column for all the queries, if there is to be one.
pub(crate) fn query_sheet(
    estimates: &Estimates,
    total: &str,
    shows_costs: bool,
    most_rows: usize,
) -> Sheet<'static> {
    let assumptions = &estimates.assumptions;
    let mut headings = vec![
        Heading::text("model", "Model"),
        Heading::text("hardware", "Hardware"),
        Heading::number("wh", "Wh/Q"),
        Heading::number("flat_wh", "Flat Wh/Q"),
        Heading::number("wh_per_m_input", "Wh/M input"),
        Heading::number("wh_per_m_output", "Wh/M output"),
        Heading::number("total_wh", total),
    ];
    headings.extend(footprint_headings(assumptions));
    headings.push(Heading::text("notes", "Notes"));
    let cells = |estimate: &Estimate| {
        let costs =
            estimate.fit.costs.filter(|_| shows_costs).map(|costs| <[f64; 2]>::from(costs.per_million()));
        let all = estimate.wh.or(estimate.flat_wh).map(|wh| estimates.total(wh));
        let mut cells = vec![naming::model(estimate.fit.run()), naming::series(estimate.fit.run())];
        cells.extend([estimate.wh, estimate.flat_wh].map(|wh| wh.map(number::wh).unwrap_or_default()));
        cells.extend(costs.map(|costs| costs.map(|wh| significant(wh, 3))).unwrap_or_default());
        cells.push(all.filter(|_| !total.is_empty()).map(number::energy).unwrap_or_default());
        cells.extend(all.map(|wh| footprint(wh, assumptions)).unwrap_or_default());
        cells.push(estimate.notes().join("; "));
        cells
    };
    Sheet::new(headings, estimates.estimates.iter().take(most_rows).map(cells).collect())
}

fn footprint_headings(assumptions: &Assumptions) -> [Heading; 4] {
    [
        Heading::number("gco2e", "Carbon"),
        Heading::number("water_ml", "Water"),
        Heading::number("cost", format!("Cost ({})", assumptions.currency)),
        Heading::number("equivalent", assumptions.equivalent.heading),
    ]
}

/// Carbon, water, cost and the equivalent of `wh`, each empty unless it was asked for.
fn footprint(wh: f64, assumptions: &Assumptions) -> [String; 4] {
    let equivalent = Some(assumptions.equivalent).filter(|equivalent| *equivalent != Equivalent::ps5());
    [
        assumptions.gco2e(wh).map(number::carbon),
        assumptions.water_ml(wh).map(number::water),
        assumptions.cost(wh).map(|cost| Column::Cost.round(cost)),
        equivalent.map(|equivalent| Column::Equivalent.round(equivalent.amount(wh))),
    ]
    .map(Option::unwrap_or_default)
}

fn span(low: String, high: String) -> String {
    if low == high { low } else { format!("{low} to {high}") }
}

fn energy(range: Range) -> String {
    span(number::energy(range.low), number::energy(range.high))
}

/// A usage export's energy by day and model.
pub fn usage(report: &UsageReport) -> Document<'static> {
    let mut headings = vec![
        Heading::text("date", "Day"),
        Heading::text("model", "Model"),
        Heading::text("stand_in", "Stand-in"),
        Heading::number("input_tokens", "Input"),
        Heading::number("output_tokens", "Output"),
        Heading::number("cached_tokens", "Cache reads"),
        Heading::number("fresh_wh", "Input and output energy"),
        Heading::number("cached_wh", "Cache read energy"),
        Heading::number("wh", "Energy"),
    ];
    headings.extend(footprint_headings(&report.assumptions));
    let has_cache = report.total.usage.cached_tokens > 0.0;
    let cells = |line: &UsageLine, day: &str| {
        let usage = &line.usage;
        let mut cells = vec![day.into(), usage.model.clone(), line.stand_in.clone().unwrap_or_default()];
        cells.extend([usage.input_tokens, usage.output_tokens].map(grouped));
        let cache = [grouped(usage.cached_tokens), energy(line.fresh_wh), energy(line.cached_wh)];
        cells.extend(if has_cache { cache } else { Default::default() });
        cells.push(energy(line.wh()));
        let [low, high] = [line.wh().low, line.wh().high].map(|wh| footprint(wh, &report.assumptions));
        cells.extend(low.into_iter().zip(high).map(|(low, high)| span(low, high)));
        cells
    };
    let day =
        |line: &UsageLine| if line.usage.date.is_empty() { UNKNOWN.into() } else { line.usage.date.clone() };
    let rows = report.lines.iter().map(|line| cells(line, &day(line))).chain([cells(&report.total, "Total")]);
    let mut document = Document::default();
    document.push(Block::Lead(format!("Estimated energy: {}.", energy(report.total.wh()))));
    document.push(Block::Sheet("Energy by day and model", Sheet::new(headings, rows.collect())));
    document.push(Block::Paragraph(report.caption.clone()));
    document.push(Block::Notes(report.notes.iter().cloned().chain([CAVEAT.into()]).collect()));
    document
}

/// The held-out errors of separate token costs, beside those of one flat price.
pub fn validation(held_out: &[HeldOut]) -> Document<'static> {
    let headings = vec![
        Heading::text("workload", "Held out"),
        Heading::number("cases", "Cases"),
        Heading::number("refused", "Refused"),
        Heading::number("error_percent", "Separate costs"),
        Heading::number("flat_error_percent", "Flat price"),
    ];
    let percent = |percent: f64| number::fixed(percent, 1) + "%";
    let cells = |each: &HeldOut| {
        vec![
            each.workload.clone(),
            each.cases.to_string(),
            each.refused.to_string(),
            percent(each.error_percent),
            percent(each.flat_error_percent),
        ]
    };
    let mut document = Document::default();
    document
        .push(Block::Sheet("Held-out errors", Sheet::new(headings, held_out.iter().map(cells).collect())));
    document.push(Block::Paragraph(format!(
        "Median error in predicting each workload from the others, at {} tok/s per user, wherever three frontiers \
         of one model, precision and hardware span the speed. A case is refused where the fit gives a negative cost.",
        SPEEDS.map(number::plain).join(", ")
    )));
    document
}
