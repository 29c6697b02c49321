//! Energy of a usage export: token counts by day and model.

/// Token counts that do not overlap: each token is in exactly one of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct UsageRecord {
    /// The day as YYYY-MM-DD, or empty.
    pub date: String,
    /// The export's name for the model, or empty.
    pub model: String,
    /// Input that was computed, cache writes included.
    pub input_tokens: f64,
    /// Output, reasoning included.
    pub output_tokens: f64,
    /// Input that was read from the cache.
    pub cached_tokens: f64,
    /// The number of requests, where the export has it.
    pub requests: Option<f64>,
}
