//! LLMPerf's `*_summary.json`.

use wattsheet_core::Fact;

use super::{Format, Key, state_all};
use crate::entry::Entry;
use crate::found::Found;
use crate::json::Object;

/// Its inter-token latency includes the first token, so the time per token is left to the other latencies.
const JSON: &[Key] = &[
    ("num_concurrent_requests", Fact::Concurrency, 1.0),
    ("results_num_completed_requests", Fact::Completed, 1.0),
    ("results_number_errors", Fact::Failed, 1.0),
    ("results_number_input_tokens_mean", Fact::MeanIsl, 1.0),
    ("results_number_output_tokens_mean", Fact::MeanOsl, 1.0),
    ("results_mean_output_throughput_token_per_s", Fact::OutputRate, 1.0),
    ("results_ttft_s_mean", Fact::Ttft, 1.0),
    ("results_ttft_s_quantiles_p50", Fact::MedianTtft, 1.0),
    ("results_end_to_end_latency_s_mean", Fact::E2el, 1.0),
    ("results_end_to_end_latency_s_quantiles_p50", Fact::MedianE2el, 1.0),
];

pub(super) fn read_object(object: &Object, _: &mut Found) -> Option<Vec<Entry>> {
    object
        .get("results_mean_output_throughput_token_per_s")
        .or(object.get("results_num_completed_requests"))?;
    let mut entry = Entry::new(Format::LlmPerf, object.line);
    state_all(&mut entry, JSON, |key| object.text(key));
    entry.text(Fact::Model, object.text("model"));
    entry.text(Fact::Date, object.text("timestamp"));
    if let [Some(e2el), Some(ttft), Some(osl @ 2.0..)] =
        [Fact::E2el, Fact::Ttft, Fact::MeanOsl].map(|fact| entry.draft.number(fact))
    {
        entry.number(Fact::Tpot, (e2el - ttft) / (osl - 1.0));
        entry.found(Fact::Tpot, "mean latency after the first token, over the mean length");
    }
    entry.doubt(
        "LLMPerf often targets a shared API; the figure holds only if this load had the GPUs to itself",
    );
    Some(vec![entry])
}
