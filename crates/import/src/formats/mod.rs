//! One module a format, and the lists that choose among them.

pub(crate) mod aiperf;
pub(crate) mod guidellm;
pub(crate) mod inferencemax;
pub(crate) mod llama_bench;
mod llmperf;
pub(crate) mod lm_eval;
pub(crate) mod mlperf;
pub(crate) mod serving;
pub(crate) mod trtllm;
mod wattsheet;

use std::rc::Rc;

use wattsheet_core::{Fact, Result};

use crate::entry::Entry;
use crate::found::{Context, Found, Item};
use crate::json::Object;
use crate::numbers::Decimal;
use crate::table::{self, Table};

macro_rules! formats {
    ($($format:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Format { $($format,)* }

        /// The names that [`Options::from`](crate::Options::from) takes.
        pub const FORMATS: &[&str] = &[$($name),*];
        const ALL: &[Format] = &[$(Format::$format),*];
    };
}

formats! {
    InferenceMax "inferencemax",
    Vllm "vllm",
    Sglang "sglang",
    GuideLlm "guidellm",
    AiPerf "aiperf",
    TrtllmBench "trtllm-bench",
    LlamaBench "llama-bench",
    MlPerf "mlperf",
    LlmPerf "llmperf",
    Table "table",
    Wattsheet "wattsheet",
}

impl Format {
    pub fn name(self) -> &'static str {
        FORMATS[self as usize]
    }

    pub fn named(name: &str) -> Option<Format> {
        match name.trim().to_ascii_lowercase().as_str() {
            "inferencex" => Some(Format::InferenceMax),
            "genai-perf" => Some(Format::AiPerf),
            "csv" | "tsv" => Some(Format::Table),
            name => ALL.iter().copied().find(|format| format.name() == name),
        }
    }
}

/// Gives the runs of a JSON object, or `None` if the object is not of the format.
type ObjectReader = fn(&Object, &mut Found) -> Option<Vec<Entry>>;

/// The first reader to know an object takes it.
const OBJECT_READERS: &[(Format, ObjectReader)] = &[
    (Format::Wattsheet, wattsheet::read_object),
    (Format::InferenceMax, inferencemax::read_object),
    (Format::Sglang, serving::read_sglang_object),
    (Format::Vllm, serving::read_vllm_object),
    (Format::GuideLlm, guidellm::read_object),
    (Format::AiPerf, aiperf::read_object),
    (Format::TrtllmBench, trtllm::read_object),
    (Format::LlmPerf, llmperf::read_object),
];

/// Takes the results of a producer's own JSON object, and tells whether it was one.
pub(crate) fn read_object(object: &Object, context: &Rc<Context>, found: &mut Found) -> Result<bool> {
    if let Some(scored) = lm_eval::read_object(object) {
        return found.push(context, Item::Scores(scored)).map(|()| true);
    }
    let plan = found.plan;
    let mut readers = OBJECT_READERS.iter().filter(|(format, _)| plan.allows(*format));
    let Some(entries) = readers.find_map(|(_, read)| read(object, found)) else { return Ok(false) };
    for mut entry in entries {
        table::runs::apply_map(object, &mut entry, found);
        found.run(context, entry)?;
    }
    Ok(true)
}

/// The format of a table with these column names, if it is a table of runs.
pub(crate) fn of_header(header: &[String], found: &mut Found) -> Option<Format> {
    let plan = found.plan;
    let has = |name: &str| header.iter().any(|column| column.eq_ignore_ascii_case(name));
    let own = [
        (Format::Wattsheet, has("id") && has("config") && has("wh")),
        (Format::InferenceMax, has("tput_per_gpu") && has("conc")),
        (Format::LlamaBench, (has("avg_ts") && has("n_gen")) || (has("test") && has("t/s"))),
    ];
    let own =
        own.into_iter().find(|(format, matches)| *matches && plan.allows(*format)).map(|(format, _)| format);
    own.or_else(|| {
        (plan.allows(Format::Table) && table::layout::is_of_runs(header, &mut found.glossary))
            .then_some(Format::Table)
    })
}

pub(crate) fn read_table(table: &Table, decimal: Decimal, found: &mut Found) -> Result<Vec<Entry>> {
    Ok(match table.format {
        Format::Wattsheet => wattsheet::read_table(table, decimal),
        Format::InferenceMax => inferencemax::read_table(table, decimal, found),
        Format::LlamaBench => llama_bench::read_table(table, decimal, found)?,
        Format::AiPerf => vec![aiperf::read_table(table, decimal)],
        _ => table::runs::read(table, decimal, found)?,
    })
}

/// A producer's name for a number, its fact, and how many of its unit make ours.
pub(crate) type Key = (&'static str, Fact, f64);
pub(crate) const MS: f64 = 1e3;
pub(crate) const NS: f64 = 1e9;

/// States each of `keys` that `value_of` finds. Of two keys for a fact, the first counts.
pub(crate) fn state_all<'a>(entry: &mut Entry, keys: &[Key], value_of: impl Fn(&str) -> &'a str) {
    for &(name, fact, per_unit) in keys {
        let value = entry.parse(name, value_of(name));
        entry.number(fact, value.map(|value| value / per_unit));
    }
}
