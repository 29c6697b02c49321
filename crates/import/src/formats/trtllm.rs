//! trtllm-bench: the console report and `--report_json`.

use wattsheet_core::Fact;

use super::{Format, Key, MS, state_all};
use crate::deployment::{self, Parallel};
use crate::entry::Entry;
use crate::found::Found;
use crate::json::Object;
use crate::numbers;
use crate::paste::lines::{Lines, Pairs, is_rule};

const JSON: &[Key] = &[
    ("request_info.num_requests", Fact::Completed, 1.0),
    ("request_info.avg_input_length", Fact::MeanIsl, 1.0),
    ("request_info.avg_output_length", Fact::MeanOsl, 1.0),
    ("world_info.world_size", Fact::Gpus, 1.0),
    ("performance.total_latency_ms", Fact::Duration, MS),
    ("performance.request_throughput_req_s", Fact::Requests, 1.0),
    ("performance.system_output_throughput_tok_s", Fact::OutputRate, 1.0),
    ("performance.system_total_throughput_tok_s", Fact::TotalRate, 1.0),
    ("performance.avg_request_latency_ms", Fact::E2el, MS),
    ("streaming_metrics.avg_ttft_ms", Fact::Ttft, MS),
    ("streaming_metrics.avg_tpot_ms", Fact::Tpot, MS),
];

const CONSOLE: &[Key] = &[
    ("number of requests", Fact::Completed, 1.0),
    ("average input length (tokens)", Fact::MeanIsl, 1.0),
    ("average output length (tokens)", Fact::MeanOsl, 1.0),
    ("request throughput (req/sec)", Fact::Requests, 1.0),
    ("total output throughput (tokens/sec)", Fact::OutputRate, 1.0),
    // In old reports this is output only, whatever its name suggests.
    ("token throughput (tokens/sec)", Fact::OutputRate, 1.0),
    ("total token throughput (tokens/sec)", Fact::TotalRate, 1.0),
    ("total latency (ms)", Fact::Duration, MS),
    ("total latency (seconds)", Fact::Duration, 1.0),
    ("average request latency (ms)", Fact::E2el, MS),
    ("average time-to-first-token [ttft] (ms)", Fact::Ttft, MS),
    ("average time-per-output-token [tpot] (ms)", Fact::Tpot, MS),
];

const SETUP_TITLES: &[&str] =
    &["engine details", "pytorch backend", "request details", "world + runtime information"];
const RESULT_TITLES: &[&str] = &["performance overview", "statistics"];

pub(super) fn read_object(object: &Object, _: &mut Found) -> Option<Vec<Entry>> {
    object.get("performance.system_output_throughput_tok_s")?;
    let mut entry = Entry::new(Format::TrtllmBench, object.line);
    state_all(&mut entry, JSON, |path| object.text(path));
    state_engine(
        &mut entry,
        ["model", "version", "quantization", "dtype"].map(|key| object.text(&format!("engine.{key}"))),
    );
    let [tp, pp, ep] = ["tp", "pp", "ep"].map(|size| object.number(&format!("world_info.{size}_size")));
    Parallel { tp, pp, ep, ..Parallel::default() }.state(&mut entry);
    Some(vec![entry])
}

fn state_engine(entry: &mut Entry, [model, version, quantization, dtype]: [&str; 4]) {
    entry.text(Fact::Framework, "trt");
    entry.text(Fact::Model, model);
    entry.text(Fact::Version, version);
    entry.text(Fact::Precision, deployment::precision_in(quantization).unwrap_or(quantization));
    // The data type of a quantized checkpoint is that of its activations.
    if deployment::precision_in(model).is_none() {
        entry.text(Fact::Precision, dtype);
    }
}

/// The sections read since the last report ended. Old versions print the set-up long before the result.
#[derive(Default)]
pub(crate) struct Report {
    pairs: Pairs,
    /// The line of a set-up that has no result yet.
    pub opened: Option<u32>,
}

pub(crate) fn starts_section(lower: &str) -> bool {
    lower
        .strip_prefix("= ")
        .is_some_and(|title| SETUP_TITLES.contains(&title) || RESULT_TITLES.contains(&title))
}

impl Report {
    /// Reads one section. The result section gives a run, or `Some(None)` if it is cut off.
    pub fn read_section(&mut self, lines: &mut Lines) -> Option<Option<Entry>> {
        let (line, title) = lines.next()?;
        let is_result =
            RESULT_TITLES.contains(&title.trim().trim_start_matches("= ").to_ascii_lowercase().as_str());
        let mut last = "";
        while let Some(text) = lines.peek().map(str::trim) {
            if !text.is_empty()
                && !is_rule(text, '=')
                && (text.starts_with(['=', '-', '[', '#']) || text.ends_with(':') || !self.pairs.add(text))
            {
                break;
            }
            last = text;
            lines.next();
        }
        if !is_result {
            self.opened.get_or_insert(line);
            return None;
        }
        let pairs = std::mem::take(self).pairs;
        // Every figure has four decimals, so one with fewer at the very end has lost some digits.
        let is_short = lines.peek().is_none()
            && last.contains(':')
            && last.rsplit_once('.').is_none_or(|(_, decimals)| decimals.len() < 4);
        let entry = console_entry(&pairs, line);
        Some(if is_short || !entry.draft.has(Fact::Duration) && entry.fault.is_none() {
            None
        } else {
            Some(entry)
        })
    }
}

fn console_entry(pairs: &Pairs, line: u32) -> Entry {
    let mut entry = Entry::new(Format::TrtllmBench, line);
    state_all(&mut entry, CONSOLE, |key| pairs.get(key));
    state_engine(
        &mut entry,
        ["model", "tensorrt-llm version", "quantization", "dtype"].map(|key| pairs.get(key)),
    );
    let [tp, pp, ep] = ["tp size", "pp size", "ep size"].map(|key| entry.parse(key, pairs.get(key)));
    Parallel { tp, pp, ep, ..Parallel::default() }.state(&mut entry);
    let per_gpu = ["per gpu output throughput (tps/gpu)", "per gpu output throughput (tokens/sec/gpu)"];
    let per_gpu = per_gpu.into_iter().find_map(|key| numbers::parse(pairs.get(key)));
    if let (false, Some(whole), Some(per_gpu)) =
        (entry.draft.has(Fact::Gpus), entry.draft.number(Fact::OutputRate), per_gpu)
    {
        entry.number(Fact::Gpus, (whole / per_gpu).round());
        entry.found(Fact::Gpus, "output throughput over its figure per GPU");
    }
    entry
}
