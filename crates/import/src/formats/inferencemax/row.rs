//! The fields of a row that we use.

use wattsheet_core::NO_TEXT;

use crate::record::run::Record;
use crate::syntax::json::{Object, Value};
use crate::syntax::text;

macro_rules! fields {
    ($($field:ident $name:literal $(| $alias:literal)*,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Field { $($field,)* }

        const NAMES: &[&str] = &[$($name),*];

        impl Field {
            pub fn name(self) -> &'static str {
                NAMES[self as usize]
            }

            #[inline]
            fn named_exactly(key: &str) -> Option<Field> {
                match key {
                    $($name $(| $alias)* => Some(Field::$field),)*
                    _ => None,
                }
            }
        }
    };
}

fields! {
    Hw "hw", Hardware "hardware", Conc "conc" | "users", Image "image", Model "model", Prefix "infmax_model_prefix",
    Framework "framework", Precision "precision", Spec "spec_decoding" | "spec_method", Mtp "mtp",
    Disagg "disagg", Multinode "is_multinode", ChipBasis "chip_basis", Date "date" | "timestamp",
    Scenario "scenario_type", Offload "offload_mode" | "kv_offloading",
    Isl "isl", Osl "osl", MeanIsl "mean_input_tokens", MeanOsl "mean_output_tokens_actual",
    Tp "tp", Pp "pp", Pcp "pcp_size", Dcp "dcp_size", Ep "ep", DpAttention "dp_attention",
    PrefillTp "prefill_tp", PrefillEp "prefill_ep", PrefillDp "prefill_dp_attention",
    PrefillWorkers "prefill_num_workers", PrefillGpus "num_prefill_gpu", PrefillHw "prefill_hw",
    DecodeTp "decode_tp", DecodeEp "decode_ep", DecodeDp "decode_dp_attention",
    DecodeWorkers "decode_num_workers", DecodeGpus "num_decode_gpu", DecodeHw "decode_hw",
    Total "tput_per_gpu", Input "input_tput_per_gpu", Output "output_tput_per_gpu",
    Speed "mean_intvty", Tpot "mean_tpot", MedianTpot "median_tpot", Ttft "mean_ttft", MedianTtft "median_ttft",
    E2el "mean_e2el", MedianE2el "median_e2el", CacheHits "theoretical_cache_hit_rate",
    Power "avg_power_w", PowerValid "power_valid",
    P99Ttft "p99_ttft", P99Tpot "p99_tpot", P99E2el "p99_e2el",
    Outcome "benchmark_outcome" | "benchmark_outcome.status",
}

/// Where later agentic replays keep their numbers, under `request_metrics`.
const NESTED: &[(&str, Field)] = &[
    ("throughput.per_gpu.total_tput_tps", Field::Total),
    ("throughput.per_gpu.input_tput_tps", Field::Input),
    ("throughput.per_gpu.output_tput_tps", Field::Output),
    ("tokens.input.mean", Field::MeanIsl),
    ("tokens.output_actual.mean", Field::MeanOsl),
    ("latency.tpot.mean", Field::Tpot),
    ("latency.tpot.p50", Field::MedianTpot),
    ("latency.ttft.mean", Field::Ttft),
    ("latency.ttft.p50", Field::MedianTtft),
    ("latency.e2el.mean", Field::E2el),
    ("latency.e2el.p50", Field::MedianE2el),
    ("latency.ttft.p99", Field::P99Ttft),
    ("latency.tpot.p99", Field::P99Tpot),
    ("latency.e2el.p99", Field::P99E2el),
    ("cache.theoretical_cache_hit_rate", Field::CacheHits),
];

impl Field {
    /// A sheet may have capitalised its names.
    #[inline]
    pub(super) fn named(key: &str) -> Option<Field> {
        match Field::named_exactly(key) {
            None if key.starts_with(|c: char| c.is_ascii_uppercase()) => {
                Field::named_exactly(&key.to_ascii_lowercase())
            }
            field => field,
        }
    }
}

/// The text of the fields that we use; empty where a row lacks one.
pub(crate) struct Row<'a>([&'a str; NAMES.len()]);

impl Default for Row<'_> {
    fn default() -> Self {
        Row([NO_TEXT; NAMES.len()])
    }
}

impl<'a> Row<'a> {
    pub fn of_object(object: &'a Object) -> Self {
        let mut row = Row::default();
        row.put_members(object);
        if let Some(nested) = object.object("request_metrics") {
            for &(path, field) in NESTED {
                row.0[field as usize] = nested.text(path);
            }
            row.0[Field::ChipBasis as usize] = "total";
        }
        row
    }

    fn put_members(&mut self, object: &'a Object) {
        for (key, value) in &object.members {
            match value {
                Value::Object(metrics) if key.eq_ignore_ascii_case("metrics") => self.put_members(metrics),
                Value::Object(outcome) if key.eq_ignore_ascii_case(Field::Outcome.name()) => {
                    self.put(Some(Field::Outcome), outcome.text("status"));
                }
                value => self.put(Field::named(key), value.text()),
            }
        }
    }

    #[inline]
    pub(super) fn put(&mut self, field: Option<Field>, value: &'a str) {
        if let Some(field) = field
            && !value.is_empty()
        {
            self.0[field as usize] = value;
        }
    }

    pub fn is_run(&self) -> bool {
        let has_result = || self.has(Field::Output) || self.has(Field::Outcome);
        self.has(Field::Total) || (self.has(Field::Hw) && self.has(Field::Conc) && has_result())
    }

    pub fn text(&self, field: Field) -> &'a str {
        self.0[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        !self.text(field).is_empty()
    }

    /// `field` if the row has it, else `other`.
    pub fn either(&self, field: Field, other: Field) -> Field {
        if self.has(field) { field } else { other }
    }

    pub fn is_on(&self, field: Field) -> bool {
        self.has(field) && text::is_yes(self.text(field))
    }

    pub fn number(&self, field: Field, record: &mut Record) -> Option<f64> {
        if self.has(field) { record.parse_number(field.name(), self.text(field)) } else { None }
    }

    /// Whether prefill and decode are described apart. API rows repeat a single node's settings under both.
    pub fn is_split(&self) -> bool {
        self.is_on(Field::Disagg) || self.is_on(Field::Multinode)
    }
}
