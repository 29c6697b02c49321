//! GuideLLM's JSON and console tables. Its stated rates have been wrong, so token sums over duration come first.

use wattsheet_core::Fact;

use super::{Format, Key, MS, state_all};
use crate::entry::Entry;
use crate::found::Found;
use crate::json::Object;
use crate::numbers;
use crate::paste::lines::{Lines, is_rule};

const JSON: &[Key] = &[
    ("metrics.request_latency.successful.mean", Fact::E2el, 1.0),
    ("metrics.request_latency.successful.median", Fact::MedianE2el, 1.0),
    ("metrics.time_to_first_token_ms.successful.mean", Fact::Ttft, MS),
    ("metrics.time_to_first_token_ms.successful.median", Fact::MedianTtft, MS),
    // GuideLLM's own "time per output token" includes the first.
    ("metrics.inter_token_latency_ms.successful.mean", Fact::Tpot, MS),
    ("metrics.inter_token_latency_ms.successful.median", Fact::MedianTpot, MS),
    ("metrics.prompt_token_count.successful.mean", Fact::MeanIsl, 1.0),
    ("metrics.output_token_count.successful.mean", Fact::MeanOsl, 1.0),
    ("metrics.prompt_token_count.successful.total_sum", Fact::InputTokens, 1.0),
    ("metrics.output_token_count.successful.total_sum", Fact::OutputTokens, 1.0),
    ("request_totals.successful", Fact::Completed, 1.0),
    ("request_totals.errored", Fact::Failed, 1.0),
    ("request_totals.incomplete", Fact::Incomplete, 1.0),
    ("metrics.request_totals.successful", Fact::Completed, 1.0),
    ("metrics.request_totals.errored", Fact::Failed, 1.0),
    ("metrics.request_totals.incomplete", Fact::Incomplete, 1.0),
    ("duration", Fact::Duration, 1.0),
    ("start_time", Fact::StartTime, 1.0),
    ("end_time", Fact::EndTime, 1.0),
];

/// Console columns, named by their header rows from the top down. Version 0.2's come first.
const CONSOLE: &[Key] = &[
    ("metadata duration (s)", Fact::Duration, 1.0),
    ("requests made comp", Fact::Completed, 1.0),
    ("requests made inc", Fact::Incomplete, 1.0),
    ("requests made err", Fact::Failed, 1.0),
    ("prompt tok total comp", Fact::InputTokens, 1.0),
    ("output tok total comp", Fact::OutputTokens, 1.0),
    ("req latency (sec) mean", Fact::E2el, 1.0),
    ("req latency (sec) median", Fact::MedianE2el, 1.0),
    ("ttft (ms) mean", Fact::Ttft, MS),
    ("ttft (ms) median", Fact::MedianTtft, MS),
    ("itl (ms) mean", Fact::Tpot, MS),
    ("itl (ms) median", Fact::MedianTpot, MS),
    ("timings dur sec", Fact::Duration, 1.0),
    ("input tokens comp tot", Fact::InputTokens, 1.0),
    ("output tokens comp tot", Fact::OutputTokens, 1.0),
    ("request latency sec mean", Fact::E2el, 1.0),
    ("request latency sec mdn", Fact::MedianE2el, 1.0),
    ("ttft ms mean", Fact::Ttft, MS),
    ("ttft ms mdn", Fact::MedianTtft, MS),
    ("itl ms mean", Fact::Tpot, MS),
    ("itl ms mdn", Fact::MedianTpot, MS),
];

const FIRST_TITLES: &[&str] = &["benchmarks info", "run summary info"];
const LAST_TITLES: &[&str] = &["benchmarks stats", "server throughput statistics"];
const WIDEST_TABLE: usize = 64;

pub(super) fn read_object(object: &Object, _: &mut Found) -> Option<Vec<Entry>> {
    let is_run = |run: &Object| {
        run.has("metrics.output_token_count")
            || run.has("request_totals")
            || run.has("metrics.request_totals")
    };
    if is_run(object) {
        return Some(vec![json_entry(object, "")]);
    }
    let runs = || object.items("benchmarks").iter().filter_map(|run| run.object());
    runs().any(is_run).then(|| runs().map(|run| json_entry(run, object.text("args.model"))).collect())
}

fn json_entry(run: &Object, model: &str) -> Entry {
    let mut entry = Entry::new(Format::GuideLlm, run.line);
    state_all(&mut entry, JSON, |path| run.text(path));
    [run.text("config.backend.model"), run.text("worker.backend_model"), model]
        .into_iter()
        .for_each(|name| entry.text(Fact::Model, name));
    if let Some(strategy) = run.object("config.strategy").or(run.object("args.strategy")) {
        state_load(
            &mut entry,
            strategy.text("type_"),
            strategy.number("streams").or(strategy.number("rate")),
        );
    }
    let margins = ["warmup_duration", "cooldown_duration", "args.warmup_duration", "args.cooldown_duration"];
    if margins.iter().any(|path| run.number(path).is_some_and(|seconds| seconds > 0.0)) {
        rest_on_rate(&mut entry, run.number("metrics.output_tokens_per_second.successful.mean"));
    }
    entry
}

fn state_load(entry: &mut Entry, strategy: &str, amount: Option<f64>) {
    match strategy {
        "synchronous" => entry.number(Fact::Concurrency, 1.0),
        "concurrent" => entry.number(Fact::Concurrency, amount),
        "constant" | "poisson" => entry.number(Fact::RequestRate, amount),
        _ => {}
    }
}

/// Requests that cross the edge of a warm-up count whole, which makes sums over duration too high.
fn rest_on_rate(entry: &mut Entry, output_rate: Option<f64>) {
    if output_rate.is_some() {
        entry.draft.set_number(Fact::Duration, None);
        entry.number(Fact::OutputRate, output_rate);
    }
}

pub(crate) fn starts_report(lower: &str) -> bool {
    FIRST_TITLES.iter().any(|title| lower.trim_end_matches(':').ends_with(title)) && lower.len() < 24
}

/// One run's cells from every table, by column name.
struct Cells {
    line: u32,
    strategy: String,
    cells: Vec<(String, String)>,
}

impl Cells {
    fn get(&self, name: &str) -> &str {
        self.cells.iter().find(|(column, _)| column == name).map_or("", |(_, cell)| cell)
    }

    fn number(&self, name: &str) -> Option<f64> {
        numbers::parse(self.get(name))
    }
}

/// Reads the report at `lines`, joining its tables by position. `None` means that it is cut off.
pub(crate) fn read_report(lines: &mut Lines) -> Option<Vec<Entry>> {
    let mut runs: Vec<Cells> = Vec::new();
    let (mut header, mut row, mut is_body, mut is_last): (Vec<String>, _, _, _) =
        (Vec::new(), 0, false, false);
    lines.next();
    loop {
        let text = lines.peek()?.trim();
        let lower = text.to_ascii_lowercase();
        if starts_report(&lower) || !(text.is_empty() || text.contains(['|', '=']) || lower.contains("stat"))
        {
            return None;
        }
        let (line, _) = lines.next()?;
        let unruled = text.replace('|', "");
        if is_rule(&unruled, '=') {
            if is_body && is_last {
                return (row == runs.len()).then(|| runs.iter().map(console_entry).collect());
            }
            (header, row, is_body) = (Vec::new(), 0, false);
        } else if is_rule(&unruled, '-') {
            is_body = true;
        } else if !text.contains('|') {
            is_last |= LAST_TITLES.iter().any(|title| lower.contains(title));
        } else if is_body {
            if row == runs.len() {
                runs.push(Cells {
                    line,
                    strategy: split(text).next()?.trim().to_string(),
                    cells: Vec::new(),
                });
            }
            let cells = header.iter().cloned().zip(split(text).map(without_spread));
            let room = (WIDEST_TABLE * 8).saturating_sub(runs[row].cells.len());
            runs[row].cells.extend(cells.take(room));
            row += 1;
        } else {
            extend_header(&mut header, &lower);
        }
    }
}

fn split(row: &str) -> impl Iterator<Item = &str> {
    row.strip_prefix('|')
        .map_or(row, |inner| inner.strip_suffix('|').unwrap_or(inner))
        .split('|')
        .take(WIDEST_TABLE)
}

/// Newer reports print `1.8 ± 0.4`, and star a figure that rests on few requests.
fn without_spread(cell: &str) -> String {
    cell.split(['±', '*']).next().unwrap_or(cell).trim().to_string()
}

/// Adds a header row. A cell of no width continues the one to its left.
fn extend_header(header: &mut Vec<String>, row: &str) {
    let mut name = "";
    for (index, cell) in split(row).enumerate() {
        name = if cell.is_empty() { name } else { cell.trim() };
        header.resize(header.len().max(index + 1), String::new());
        if header[index].len() < 100 && name.len() < 100 {
            header[index] = format!("{} {name}", header[index]).trim().to_string();
        }
    }
}

fn console_entry(run: &Cells) -> Entry {
    let mut entry = Entry::new(Format::GuideLlm, run.line);
    state_all(&mut entry, CONSOLE, |name| run.get(name));
    let (strategy, amount) = run.strategy.split_once('@').unwrap_or((&run.strategy, ""));
    state_load(&mut entry, strategy, numbers::parse(amount));
    if entry.draft.has(Fact::Completed) {
        return entry;
    }
    if run.number("output tokens comp tot") == Some(0.0) {
        entry.fail("no request succeeded");
    }
    state_implied_count(run, &mut entry);
    if ["input tokens inc tot", "output tokens inc tot"]
        .iter()
        .any(|name| run.number(name).is_some_and(|tokens| tokens > 0.0))
    {
        entry.doubt("some requests were cut off by the time limit, so the figure is an upper bound");
    }
    if ["timings warm sec", "timings cool sec"]
        .iter()
        .any(|name| run.number(name).is_some_and(|seconds| seconds > 0.0))
    {
        rest_on_rate(&mut entry, run.number("output tokens per sec mean"));
    }
    entry
}

/// Newer consoles print no request count. A side whose requests are all of one length gives it exactly.
fn state_implied_count(run: &Cells, entry: &mut Entry) {
    let by_median = |side: &str| {
        Some(
            run.number(&format!("{side} tokens comp tot"))?
                / run.number(&format!("{side} tok per req mdn"))?,
        )
    };
    let is_constant = |side: &&str| {
        run.get(&format!("{side} tok per req mdn")) == run.get(&format!("{side} tok per req p95"))
    };
    let exact = ["output", "input"]
        .into_iter()
        .filter(is_constant)
        .filter_map(by_median)
        .find(|count| (count - count.round()).abs() < 0.05);
    let by_rate = || {
        Some(
            run.number("requests per sec mean").filter(|rate| *rate >= 1.0)?
                * run.number("timings dur sec")?,
        )
    };
    if exact.is_none() {
        entry.doubt(
            "the console prints no request count, so it is estimated; GuideLLM's JSON has the exact one",
        );
    }
    entry.number(Fact::Completed, exact.or_else(by_rate).or_else(|| by_median("output")).map(f64::round));
    entry.found(
        Fact::Completed,
        if exact.is_some() {
            "token total over tokens a request"
        } else {
            "estimated from the printed rate or median"
        },
    );
}
