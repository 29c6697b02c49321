//! What names and parallel sizes say about a deployment.

use wattsheet_core::{Fact, hardware};

use crate::entry::Entry;

/// Parallel sizes, each `None` where it is not stated.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parallel {
    pub tp: Option<f64>,
    pub pp: Option<f64>,
    pub dp: Option<f64>,
    pub ep: Option<f64>,
    /// Whole copies of the above, or context-parallel prefill groups.
    pub copies: Option<f64>,
    /// SGLang's DP attention, whose `dp` ranks share the `tp` GPUs.
    pub dp_attention: bool,
}

impl Parallel {
    /// Expert parallelism shares GPUs, so it adds none. With no size stated, the count is unknown.
    pub fn gpus(&self) -> Option<f64> {
        let sizes = [self.tp, self.pp, self.dp.filter(|_| !self.dp_attention), self.copies];
        sizes.into_iter().flatten().reduce(|all, size| all * size)
    }

    pub fn settings(&self) -> String {
        let beyond_one = |size: Option<f64>| size.filter(|size| *size != 1.0);
        let sizes = [
            ("tp", self.tp),
            ("pp", beyond_one(self.pp)),
            ("dp", beyond_one(self.dp)),
            ("ep", beyond_one(self.ep)),
        ];
        sizes
            .into_iter()
            .filter_map(|(name, size)| Some(format!("{name}={}", size?)))
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn state(&self, entry: &mut Entry) {
        entry.number(Fact::Gpus, self.gpus());
        entry.text(Fact::Settings, &self.settings());
        entry.text(Fact::Features, if self.dp_attention { "dp_attn" } else { "" });
    }
}

/// A model's name without its owner or folder, in lower case.
pub(crate) fn model_key(name: &str) -> String {
    let name = name.split("/snapshots/").next().unwrap_or(name).trim_end_matches('/');
    let last = name.rsplit('/').next().unwrap_or(name);
    last.rsplit("--").next().unwrap_or(last).to_lowercase()
}

pub(crate) fn is_same_model(a: &str, b: &str) -> bool {
    model_key(a) == model_key(b)
}

/// The precision that a model's name or a quantization method ends on.
pub(crate) fn precision_in(name: &str) -> Option<&'static str> {
    model_key(name).rsplit(['-', '_', '.', ' ']).find_map(|word| match word {
        "fp4" | "mxfp4" | "nvfp4" => Some("fp4"),
        "fp8" | "mxfp8" => Some("fp8"),
        "int4" | "w4a16" => Some("int4"),
        "int8" => Some("int8"),
        "bf16" | "bfloat16" => Some("bf16"),
        "fp16" | "float16" => Some("fp16"),
        _ => None,
    })
}

/// The one accelerator that a heading or a line of prose names, with its count if given.
pub(crate) fn hardware_in(text: &str) -> Option<(&'static str, Option<u32>)> {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric() && c != '×')
        .filter(|word| !word.is_empty())
        .take(24)
        .collect();
    let mut named: Option<(&str, Option<u32>)> = None;
    let mut start = 0;
    while start < words.len() {
        // Every name has a digit, and a bare number such as 4090 is not enough in prose.
        let is_likely = |span: &[&str]| {
            span.iter().any(|word| word.contains(char::is_numeric))
                && span.iter().any(|word| word.contains(char::is_alphabetic))
        };
        let spans =
            (start + 1..=words.len().min(start + 7)).rev().filter(|&end| is_likely(&words[start..end]));
        let Some((end, (accelerator, count))) =
            spans.into_iter().find_map(|end| Some((end, hardware::resolve(&words[start..end].join(" "))?)))
        else {
            start += 1;
            continue;
        };
        if named.is_some_and(|(key, _)| key != accelerator.key) {
            return None;
        }
        named = Some((accelerator.key, count));
        start = end;
    }
    named
}
