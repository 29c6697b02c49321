//! The facts in a command that launches a server, runs a benchmark or scores a model.

use wattsheet_core::Fact;
use wattsheet_core::number::parse_count;

use crate::deployment::{self, Parallel};
use crate::formats::lm_eval;
use crate::numbers;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Launch,
    Benchmark,
    Evaluation,
}

/// The words that start a command, its kind, and the engine that it launches.
const PROGRAMS: &[(&str, Kind, &str)] = &[
    ("vllm bench serve", Kind::Benchmark, ""),
    ("benchmark_serving.py", Kind::Benchmark, ""),
    ("bench_serving", Kind::Benchmark, ""),
    ("genai-perf profile", Kind::Benchmark, ""),
    ("aiperf profile", Kind::Benchmark, ""),
    ("guidellm benchmark", Kind::Benchmark, ""),
    ("trtllm-bench", Kind::Benchmark, ""),
    ("vllm serve", Kind::Launch, "vllm"),
    ("vllm.entrypoints", Kind::Launch, "vllm"),
    ("vllm/vllm-openai", Kind::Launch, "vllm"),
    ("sglang.launch_server", Kind::Launch, "sglang"),
    ("sglang_router.launch_server", Kind::Launch, "sglang"),
    ("sglang serve", Kind::Launch, "sglang"),
    ("trtllm-serve", Kind::Launch, "trt"),
    ("lm_eval", Kind::Evaluation, ""),
    ("lm-eval", Kind::Evaluation, ""),
];

const MODEL: &[&str] = &["model-path", "model", "m"];
const TP: &[&str] = &["tensor-parallel-size", "tensor-parallel", "tp-size", "tp"];
const PP: &[&str] = &["pipeline-parallel-size", "pipeline-parallel", "pp-size", "pp"];
const DP: &[&str] = &["data-parallel-size", "data-parallel", "dp-size", "dp"];
const EP: &[&str] = &["expert-parallel-size", "ep-size", "ep"];
const PCP: &[&str] = &["prefill-context-parallel-size", "pcp"];
const BENCHMARK: &[(Fact, &[&str])] = &[
    (Fact::Model, &["model", "m"]),
    (Fact::Dataset, &["dataset-name"]),
    (Fact::Concurrency, &["max-concurrency", "concurrency"]),
    (Fact::RequestRate, &["request-rate"]),
];
const INPUT_LENGTH: &[&str] =
    &["random-input-len", "random-input", "input-len", "synthetic-input-tokens-mean", "isl"];
const OUTPUT_LENGTH: &[&str] =
    &["random-output-len", "random-output", "output-len", "output-tokens-mean", "osl"];

pub(crate) struct Command {
    pub kind: Kind,
    pub facts: Vec<(Fact, String)>,
    /// The port and devices of a server: two servers side by side differ in it.
    pub seat: String,
}

/// A command's flags, named without dashes in front and with hyphens inside.
struct Flags {
    named: Vec<(String, String)>,
    first_word: String,
}

impl Flags {
    fn of(text: &str) -> Self {
        let rough =
            || text.split_whitespace().map(|word| word.trim_matches(['"', '\'']).to_string()).collect();
        let words: Vec<String> = shlex::split(text).unwrap_or_else(rough);
        let words = words
            .iter()
            .map(|word| word.trim().trim_end_matches('`'))
            .take_while(|word| !["|", "&&", ";"].contains(word));
        let mut words = words.map(|word| word.replacen(['–', '—'], "--", 1)).peekable();
        let first_word = words.next_if(|word| !word.starts_with('-')).unwrap_or_default();
        let mut named = Vec::new();
        while let Some(word) = words.next() {
            if word.starts_with('-') {
                let (name, value) = word
                    .trim_start_matches('-')
                    .split_once('=')
                    .unwrap_or((word.trim_start_matches('-'), ""));
                let next = || words.next_if(|next| !next.starts_with('-')).unwrap_or_default();
                named.push((
                    name.replace('_', "-"),
                    Some(value.to_string()).filter(|value| !value.is_empty()).unwrap_or_else(next),
                ));
            }
        }
        Flags { named, first_word }
    }

    /// The flags of argparse's `Namespace(...)` line, which vLLM's and SGLang's clients print.
    fn of_namespace(inside: &str) -> Self {
        let pairs = inside.trim_end_matches(')').split(", ").filter_map(|pair| pair.split_once('='));
        let named = pairs
            .filter(|(_, value)| *value != "None")
            .map(|(name, value)| (name.replace('_', "-"), value.trim_matches('\'').to_string()));
        Flags { named: named.collect(), first_word: String::new() }
    }

    fn raw(&self, names: &[&str]) -> Option<&str> {
        names
            .iter()
            .find_map(|name| self.named.iter().rfind(|(other, _)| other == name))
            .map(|(_, value)| value.as_str())
    }

    /// A flag's value, unless it is a shell variable or a placeholder.
    fn get(&self, names: &[&str]) -> Option<&str> {
        self.raw(names).filter(|value| is_literal(value))
    }
}

fn is_literal(value: &str) -> bool {
    !value.is_empty() && !value.contains(['$', '<', '{'])
}

/// Whether a line holds a program that we know; its continuation lines are then part of it.
pub(crate) fn is_known(line: &str) -> bool {
    line.starts_with("Namespace(") || PROGRAMS.iter().any(|(program, ..)| line.contains(program))
}

/// The commands of one line, which may chain several.
pub(crate) fn parse(line: &str) -> Vec<Command> {
    if let Some(inside) = line.strip_prefix("Namespace(") {
        let flags = Flags::of_namespace(inside);
        let command = flags.raw(&["num-prompts"]).map(|_| Command {
            kind: Kind::Benchmark,
            facts: benchmark_facts(&flags, false),
            seat: String::new(),
        });
        return command.into_iter().collect();
    }
    line.split("&&").flat_map(|part| part.split("; ")).take(16).filter_map(parse_one).collect()
}

fn parse_one(line: &str) -> Option<Command> {
    let (program, kind, engine, (before, after)) = PROGRAMS
        .iter()
        .find_map(|&(program, kind, engine)| Some((program, kind, engine, line.split_once(program)?)))?;
    let arguments = after.split_once(char::is_whitespace).filter(|(suffix, _)| !suffix.contains('`'))?.1;
    let flags = Flags::of(arguments);
    let names_model = flags.first_word.contains(['/', '-'])
        || before.trim_matches(['$', ' ']).is_empty() && !arguments.trim().contains(' ');
    // Prose mentions programs too, but without flags.
    if flags.named.is_empty() && !(kind == Kind::Launch && names_model) {
        return None;
    }
    let devices = before
        .split_whitespace()
        .find_map(|word| word.split_once("_VISIBLE_DEVICES="))
        .map_or("", |(_, devices)| devices);
    let facts = match kind {
        Kind::Launch => launch_facts(&flags, engine, devices),
        Kind::Benchmark => benchmark_facts(&flags, program == "bench_serving"),
        Kind::Evaluation => {
            vec![(Fact::Model, lm_eval::model_in(flags.raw(&["model-args", "a"])?).unwrap_or("").to_string())]
        }
    };
    Some(Command { kind, facts, seat: format!("{} {devices}", flags.raw(&["port"]).unwrap_or("")) })
}

fn launch_facts(flags: &Flags, engine: &str, devices: &str) -> Vec<(Fact, String)> {
    let model =
        flags.get(MODEL).or(Some(flags.first_word.as_str()).filter(|word| is_literal(word))).unwrap_or("");
    let quantization = flags
        .get(&["quantization", "q"])
        .map(|method| deployment::precision_in(method).or(deployment::precision_in(model)).unwrap_or(method));
    let dtype =
        flags.get(&["dtype"]).filter(|dtype| *dtype != "auto" && deployment::precision_in(model).is_none());
    let [tp, pp, dp, ep, copies] =
        [TP, PP, DP, EP, PCP].map(|names| flags.get(names).and_then(numbers::parse));
    let parallel =
        Parallel { tp, pp, dp, ep, copies, dp_attention: flags.raw(&["enable-dp-attention"]).is_some() };
    let is_disagg = flags.raw(&["disaggregation-mode"]).is_some_and(|mode| mode != "null")
        || flags
            .raw(&["kv-transfer-config"])
            .is_some_and(|config| !config.contains("Offload") && !config.contains("LMCache"));
    let has_unknown_size = [TP, PP, DP, PCP]
        .iter()
        .any(|names| flags.raw(names).is_some() && flags.get(names).and_then(numbers::parse).is_none());
    let one_device = (devices.parse::<u8>().is_ok()).then_some(1.0);
    // One worker of a disaggregated deployment, or sizes kept in a file, leave the whole count open.
    let gpus = parallel
        .gpus()
        .or(one_device)
        .filter(|_| !is_disagg && !has_unknown_size && flags.raw(&["config"]).is_none());
    let facts = [
        (Fact::Model, model.to_string()),
        (Fact::Framework, engine.to_string()),
        (Fact::Precision, quantization.or(dtype).unwrap_or("").to_string()),
        (Fact::Gpus, gpus.map(|gpus| gpus.to_string()).unwrap_or_default()),
        (Fact::Disagg, if is_disagg { "1" } else { "" }.to_string()),
        (Fact::Settings, parallel.settings()),
        (Fact::Features, if parallel.dp_attention { "dp_attn" } else { "" }.to_string()),
    ];
    // An unknown count stays in the list, so that a heading's count of the machine does not stand in for it.
    facts.into_iter().filter(|(fact, value)| !value.is_empty() || *fact == Fact::Gpus).collect()
}

fn benchmark_facts(flags: &Flags, defaults_to_sharegpt: bool) -> Vec<(Fact, String)> {
    let value = |&(fact, names): &(Fact, &[&str])| {
        Some((
            fact,
            flags.get(names).filter(|value| fact.is_text() || numbers::parse(value).is_some())?.to_string(),
        ))
    };
    let mut facts: Vec<(Fact, String)> = BENCHMARK.iter().filter_map(value).collect();
    if flags.get(&["dataset-name"]).map_or(!defaults_to_sharegpt, |dataset| dataset.starts_with("random")) {
        let length =
            |(fact, names): (Fact, &[&str])| Some((fact, parse_count(flags.get(names)?)?.to_string()));
        facts.extend([(Fact::Isl, INPUT_LENGTH), (Fact::Osl, OUTPUT_LENGTH)].into_iter().filter_map(length));
    }
    facts
}

/// The facts in a cell that holds a whole command, or only a benchmark's flags.
pub(crate) fn flag_facts(cell: &str) -> Vec<(Fact, String)> {
    let commands = parse(cell);
    if commands.is_empty() {
        benchmark_facts(&Flags::of(cell), false)
    } else {
        commands.into_iter().flat_map(|command| command.facts).collect()
    }
}
