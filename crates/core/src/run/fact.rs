//! Every fact that a result file can state about a run, declared once.

use std::sync::Arc;

use crate::base::error::{Error, Result, suggest};
use crate::catalogue::names::name_and_unit;

/// Shared text: a large archive repeats the same few names.
pub type Text = Arc<str>;

/// An empty text that lies in real memory. `""` does not, and some processors take far longer to compare it.
#[doc(hidden)]
pub const NO_TEXT: &str = "-".split_at(0).0;

/// What a fact's value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FactKind {
    /// Any text.
    Text,
    /// A whole number from 1.
    Count,
    /// A number above zero. Energy rests on these.
    Positive,
    /// A number from zero.
    Amount,
    /// A number that energy does not rest on; `check` reports an impossible one.
    Reading,
}

macro_rules! facts {
    (
        text { $($text:ident $text_id:literal $text_help:literal,)* }
        number { $($number:ident $number_id:literal $kind:ident $number_help:literal,)* }
    ) => {
        /// A fact about a run. Times are in seconds, and rates per second.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Fact {
            $(#[doc = $text_help] $text,)*
            $(#[doc = $number_help] $number,)*
        }

        const TEXT_FACTS: usize = [$($text_id),*].len();
        const NUMBER_FACTS: usize = [$($number_id),*].len();

        impl Fact {
            /// Every fact, text first.
            pub const ALL: &[Fact] = &[$(Fact::$text,)* $(Fact::$number,)*];

            /// The name in JSON, CSV, `--map`, `--fill`, `sort` and `columns`.
            pub fn id(self) -> &'static str {
                const IDS: &[&str] = &[$($text_id,)* $($number_id,)*];
                IDS[self as usize]
            }

            /// One line on what the fact is.
            pub fn help(self) -> &'static str {
                const HELP: &[&str] = &[$($text_help,)* $($number_help,)*];
                HELP[self as usize]
            }

            /// What its value may be.
            pub fn kind(self) -> FactKind {
                match self {
                    $(Fact::$text)|* => FactKind::Text,
                    $(Fact::$number => FactKind::$kind,)*
                }
            }
        }
    };
}

facts! {
    text {
        Label "label" "A name for the run, such as before or after",
        Model "model" "The model; runs pool only under the same name",
        ModelName "model_name" "The checkpoint's full name, where `model` is a short one",
        Precision "precision" "Precision of the weights, such as fp8",
        Hardware "hardware" "The accelerator, as a catalogue key such as h200",
        HardwareName "hardware_name" "The name shown in Details where it is not the key, such as b200-trt",
        Framework "framework" "The serving engine",
        Features "features" "Options shown in Details, such as `mtp, dp_attn`",
        Settings "settings" "Other settings that tell configurations apart, such as `tp=4 ep=4`",
        Dataset "dataset" "Where the prompts came from",
        Date "date" "The day of the run, as YYYY-MM-DD",
        Image "image" "The container image",
        Version "version" "The engine's or benchmark's version",
        Notes "notes" "The producer's notes",
        Variant "variant" "The end of `settings` that tells otherwise equal runs apart, such as `cache=warm`",
        IdOffset "id_offset" "Keeps the `id` of a published run from which text was withheld",
    }
    number {
        Gpus "gpus" Count "All GPUs of the deployment: prefill, decode and every replica",
        PrefillGpus "prefill_gpus" Amount "GPUs of the prefill pool",
        DecodeGpus "decode_gpus" Amount "GPUs of the decode pool",
        Disagg "disagg" Amount "1 where prefill and decode run on separate GPUs",
        Concurrency "concurrency" Count "The limit set on requests in flight",
        RequestRate "request_rate" Positive "Requests offered a second, where limited",
        Isl "isl" Positive "Input tokens a query; a stated one is nominal",
        Osl "osl" Positive "Output tokens a query; a stated one is nominal",
        MeanIsl "mean_isl" Positive "Measured input tokens per completed request",
        MeanOsl "mean_osl" Positive "Measured output tokens per completed request",
        Completed "completed" Positive "Requests that succeeded",
        Failed "failed" Amount "Requests that failed",
        Incomplete "incomplete" Amount "Requests cut off by a time limit",
        Duration "duration_s" Positive "Length of the run",
        InputTokens "total_input_tokens" Positive "Input tokens of all completed requests",
        OutputTokens "total_output_tokens" Positive "Output tokens of all completed requests",
        RetokenizedTokens "retokenized_tokens" Amount "Output tokens counted again from the text",
        Requests "requests_per_s" Positive "Requests completed a second, whole deployment",
        InputRate "input_tok_s" Positive "Input tokens a second, whole deployment",
        OutputRate "output_tok_s" Positive "Output tokens a second, whole deployment",
        TotalRate "total_tok_s" Positive "Input and output tokens a second, whole deployment",
        InputRatePerGpu "input_tok_s_per_gpu" Positive "Input tokens a second over all GPUs",
        OutputRatePerGpu "output_tok_s_per_gpu" Positive "Output tokens a second over all GPUs",
        TotalRatePerGpu "total_tok_s_per_gpu" Positive "Input and output tokens a second over all GPUs",
        Speed "speed" Reading "Output tokens a second that one user sees",
        Tpot "tpot_s" Reading "Mean time per output token, without the first",
        MedianTpot "median_tpot_s" Reading "Median time per output token",
        Ttft "ttft_s" Reading "Mean time to first token",
        MedianTtft "median_ttft_s" Reading "Median time to first token",
        E2el "e2el_s" Reading "Mean end-to-end latency",
        MedianE2el "median_e2el_s" Reading "Median end-to-end latency",
        CacheHitRate "cache_hit_rate" Reading "Share of input served from the prefix cache, 0 to 1",
        GpuPower "gpu_power_w" Positive "Measured mean draw of one GPU board, in watts",
        StartTime "start_time" Amount "When the run began, in Unix seconds",
        EndTime "end_time" Amount "When the run ended, in Unix seconds",
        P99Ttft "p99_ttft_s" Reading "99th percentile of time to first token",
        P99Tpot "p99_tpot_s" Reading "99th percentile of time per output token",
        P99E2el "p99_e2el_s" Reading "99th percentile of end-to-end latency",
        WallPower "wall_power_w" Positive "Measured mean draw at the wall for all the run's GPUs, with their servers, in watts",
    }
}

impl Fact {
    /// The fact with this id.
    pub fn from_id(id: &str) -> Option<Fact> {
        Fact::ALL.iter().copied().find(|fact| fact.id() == id)
    }

    /// The fact that a user named, or an error that suggests the nearest.
    pub fn parse(name: &str) -> Result<Fact> {
        Fact::from_id(&name.trim().to_ascii_lowercase().replace('-', "_")).ok_or_else(|| {
            let ids: Vec<&str> = Fact::ALL.iter().map(|fact| fact.id()).collect();
            Error::new(format!("there is no field `{name}`")).fix(suggest(name, &ids))
        })
    }

    /// Its everyday name, such as `Input length`.
    pub fn name(self) -> &'static str {
        name_and_unit(self.id()).0
    }

    /// The unit of its value, or nothing.
    pub fn unit(self) -> &'static str {
        name_and_unit(self.id()).1
    }

    /// Whether the value is text and not a number.
    pub fn is_text(self) -> bool {
        (self as usize) < TEXT_FACTS
    }
}

type Texts = [Option<Text>; TEXT_FACTS];

/// The facts stated about one run. NaN stands for a number that is not stated.
#[derive(Clone, Debug)]
pub(crate) struct Facts {
    /// The runs of a sweep differ only in their numbers, so they can hold one copy. `None` until a text is stated.
    texts: Option<Arc<Texts>>,
    numbers: [f64; NUMBER_FACTS],
}

impl Default for Facts {
    fn default() -> Self {
        Self { texts: None, numbers: [f64::NAN; NUMBER_FACTS] }
    }
}

impl Facts {
    pub fn text(&self, fact: Fact) -> &str {
        let slot = self.texts.as_ref().and_then(|texts| texts.get(fact as usize));
        slot.and_then(Option::as_deref).unwrap_or(NO_TEXT)
    }

    pub fn number(&self, fact: Fact) -> Option<f64> {
        let slot = (fact as usize).checked_sub(TEXT_FACTS)?;
        Some(self.numbers[slot]).filter(|value| !value.is_nan())
    }

    pub fn has(&self, fact: Fact) -> bool {
        !self.text(fact).is_empty() || self.number(fact).is_some()
    }

    pub fn set_text(&mut self, fact: Fact, text: Text) {
        if fact.is_text() && self.text(fact) != &*text {
            let texts = Arc::make_mut(self.texts.get_or_insert_default());
            texts[fact as usize] = Some(text).filter(|text| !text.is_empty());
        }
    }

    pub fn copy_texts(&mut self, other: &Facts) {
        self.texts = other.texts.clone();
    }

    pub fn has_texts_of(&self, other: &Facts) -> bool {
        self.texts == other.texts
    }

    pub fn set_number(&mut self, fact: Fact, value: Option<f64>) {
        if let Some(slot) = (fact as usize).checked_sub(TEXT_FACTS) {
            self.numbers[slot] = value.unwrap_or(f64::NAN);
        }
    }
}
