//! MLPerf Inference's `mlperf_log_summary.txt`. A sample is a query, and tokens are output only.

use wattsheet_core::Fact;

use super::{Format, Key, NS, state_all};
use crate::entry::Entry;
use crate::paste::lines::{Lines, Pairs};
use crate::text;

const RATES: &[Key] = &[
    ("samples per second", Fact::Requests, 1.0),
    ("completed samples per second", Fact::Requests, 1.0),
    ("tokens per second", Fact::OutputRate, 1.0),
    ("completed tokens per second", Fact::OutputRate, 1.0),
];

const LATENCIES: &[Key] = &[
    ("mean latency (ns)", Fact::E2el, NS),
    ("50.00 percentile latency (ns)", Fact::MedianE2el, NS),
    ("mean first token latency (ns)", Fact::Ttft, NS),
    ("50.00 percentile first token latency (ns)", Fact::MedianTtft, NS),
    ("mean time to output token (ns)", Fact::Tpot, NS),
    ("mean time per output token (ns)", Fact::Tpot, NS),
    ("50.00 percentile time to output token (ns)", Fact::MedianTpot, NS),
];

pub(crate) const TITLE: &str = "mlperf results summary";
const LONGEST_SUMMARY: usize = 150;

/// Reads the summary at `lines`. `None` means that it is cut off.
pub(crate) fn read_summary(lines: &mut Lines) -> Option<Entry> {
    let (line, _) = lines.next()?;
    let mut pairs = Pairs::default();
    let (mut has_stats, mut is_closed) = (false, false);
    for _ in 0..LONGEST_SUMMARY {
        let Some(lower) = lines.peek().map(|text| text.trim().to_ascii_lowercase()) else { break };
        is_closed = lower == "test parameters used" || lower.starts_with("```");
        if is_closed || lower == TITLE {
            break;
        }
        has_stats |= lower == "additional stats";
        pairs.add(lines.next()?.1);
    }
    let verdict = text::keyword(pairs.get("result is"));
    if !["valid", "invalid"].contains(&verdict.as_str()) || (has_stats && !is_closed) {
        return None;
    }
    let mut entry = Entry::new(Format::MlPerf, line);
    let scenario = text::keyword(pairs.get("scenario"));
    state_all(&mut entry, RATES, |key| pairs.get(key));
    // Offline latency is time in the queue, which no user would see.
    if scenario != "offline" {
        state_all(&mut entry, LATENCIES, |key| pairs.get(key));
    }
    entry.text(Fact::Features, &scenario);
    entry.text(Fact::Notes, pairs.get("sut name"));
    if verdict == "invalid" {
        entry.fail("MLPerf marks the result INVALID");
    }
    Some(entry)
}
