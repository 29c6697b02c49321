//! AIPerf and GenAI-Perf: one run a file, as JSON, CSV or a console table of metrics.

use wattsheet_core::Fact;

use super::Format;
use crate::entry::Entry;
use crate::found::Found;
use crate::json::Object;
use crate::numbers::{self, Decimal};
use crate::table::Table;
use crate::table::columns::per_second;
use crate::text;

/// Whole names only. `total_output_tokens` is not among them, as it leaves out reasoning.
const METRICS: &[(&str, Fact, Option<Fact>)] = &[
    ("request_count", Fact::Completed, None),
    ("error_request_count", Fact::Failed, None),
    ("benchmark_duration", Fact::Duration, None),
    ("input_sequence_length", Fact::MeanIsl, None),
    ("output_sequence_length", Fact::MeanOsl, None),
    ("num_input_token", Fact::MeanIsl, None),
    ("num_output_token", Fact::MeanOsl, None),
    ("request_throughput", Fact::Requests, None),
    ("output_token_throughput", Fact::OutputRate, None),
    ("total_token_throughput", Fact::TotalRate, None),
    ("request_latency", Fact::E2el, Some(Fact::MedianE2el)),
    ("time_to_first_token", Fact::Ttft, Some(Fact::MedianTtft)),
    ("ttft", Fact::Ttft, Some(Fact::MedianTtft)),
    ("inter_token_latency", Fact::Tpot, Some(Fact::MedianTpot)),
    ("theoretical_prefix_cache_hit", Fact::CacheHitRate, None),
    ("min_request_timestamp", Fact::StartTime, None),
    ("max_response_timestamp", Fact::EndTime, None),
    ("minimum_request_timestamp", Fact::StartTime, None),
    ("maximum_response_timestamp", Fact::EndTime, None),
];

const MODEL: &[&str] = &["endpoint.model_names", "model_names", "model"];
const CONCURRENCY: &[&str] = &["loadgen.concurrency", "perf_analyzer.stimulus.concurrency", "concurrency"];
const REQUEST_RATE: &[&str] =
    &["loadgen.request_rate", "perf_analyzer.stimulus.request_rate", "request_rate"];

pub(super) fn read_object(object: &Object, _: &mut Found) -> Option<Vec<Entry>> {
    let metrics = object.object("records").unwrap_or(object);
    let marks = ["request_throughput", "output_token_throughput", "request_count", "error_request_count"];
    marks.iter().find(|name| metrics.object(name).is_some_and(|metric| metric.has("avg")))?;
    let mut entry = Entry::new(Format::AiPerf, object.line);
    for &(name, ..) in METRICS {
        if let Some(metric) = metrics.object(name) {
            let values = ["avg", "p50"].map(|statistic| entry.parse(name, metric.text(statistic)));
            state(&mut entry, name, metric.text("unit"), values);
        }
    }
    if let Some(config) = object.object("input_config") {
        let models = MODEL.iter().filter_map(|path| config.get(path));
        models.for_each(|names| entry.text(Fact::Model, names.items().first().unwrap_or(names).text()));
        entry.number(Fact::Concurrency, CONCURRENCY.iter().find_map(|path| config.number(path)));
        entry.number(Fact::RequestRate, REQUEST_RATE.iter().find_map(|path| config.number(path)));
    }
    entry.text(Fact::Version, object.text("aiperf_version"));
    entry.text(Fact::Date, object.text("start_time"));
    if text::flag(object.text("was_cancelled")) == Some(true) {
        entry.fail("the benchmark was cancelled");
    }
    Some(vec![settled(entry)])
}

fn state(entry: &mut Entry, name: &str, unit: &str, [mean, median]: [Option<f64>; 2]) {
    let Some(&(_, fact, median_fact)) = METRICS.iter().find(|(known, ..)| *known == name) else { return };
    let per_unit = match fact {
        Fact::CacheHitRate if unit == "%" => Some(100.0),
        Fact::Duration | Fact::StartTime | Fact::EndTime | Fact::E2el | Fact::Ttft | Fact::Tpot => {
            per_second(unit)
        }
        _ => Some(1.0),
    };
    let Some(per_unit) = per_unit else { return };
    entry.number(fact, mean.map(|value| value / per_unit));
    if let Some(fact) = median_fact {
        entry.number(fact, median.map(|value| value / per_unit));
    }
}

fn settled(mut entry: Entry) -> Entry {
    let has = |fact| entry.draft.has(fact);
    if has(Fact::Failed) && !has(Fact::Completed) && !has(Fact::Requests) && !has(Fact::OutputRate) {
        entry.fail("no request succeeded");
    }
    if entry.draft.number(Fact::Requests) == Some(0.0) {
        entry.draft.set_number(Fact::Requests, None);
    }
    entry
}

pub(crate) fn is_header(header: &[String]) -> bool {
    let is_any = |cell: Option<&String>, names: [&str; 2]| {
        cell.is_some_and(|cell| names.iter().any(|name| cell.eq_ignore_ascii_case(name)))
    };
    is_any(header.first(), ["metric", "statistic"]) && (is_any(header.get(1), ["avg", "value"]))
}

pub(crate) fn is_table(table: &Table) -> bool {
    let is_mark = |name: &String| {
        ["sequence length", "request latency", "num output token"]
            .iter()
            .any(|mark| name.to_ascii_lowercase().contains(mark))
    };
    is_header(&table.header) && table.rows.iter().filter_map(|row| row.cells.first()).any(is_mark)
}

pub(super) fn read_table(table: &Table, decimal: Decimal) -> Entry {
    let mut entry = Entry::new(Format::AiPerf, table.rows.first().map_or(1, |row| row.line));
    let median = table.column("p50");
    let mut rows = table.rows.iter().peekable();
    while let Some(row) = rows.next() {
        let mut title = row.cell(Some(0)).to_string();
        // A narrow terminal wraps a long name onto rows that have no values.
        while let Some(wrapped) = rows.next_if(|next| next.cell(Some(1)).is_empty() && !next.is_cut) {
            title.extend([" ", wrapped.cell(Some(0))]);
        }
        let (name, unit) = title.split_once('(').unwrap_or((&title, ""));
        let name = text::keyword(name).split_whitespace().collect::<Vec<_>>().join("_");
        if row.is_cut {
            entry.refuse(format!("line {} is cut off", row.line));
        } else if METRICS.iter().any(|(known, ..)| *known == name) {
            let values = [row.cell(Some(1)), row.cell(median)]
                .map(|cell| entry.parse(&title, &numbers::with_point(cell, decimal)));
            state(&mut entry, &name, &text::keyword(unit.trim_end_matches([')', ' '])), values);
        }
    }
    settled(entry)
}
