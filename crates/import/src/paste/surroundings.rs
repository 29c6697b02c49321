//! What the headings, commands and prose so far say about the next result.

use super::clues::{Clue, Clues};
use std::rc::Rc;

use wattsheet_core::{Fact, Text};

use super::command::{self, Kind};
use super::lines::Pairs;
use crate::formats::{lm_eval, serving};
use crate::found::{Context, Stated};
use crate::{deployment, labels, text};

/// Headings made only of these words say what follows, not which run it is.
const STOCK_WORDS: &[&str] = &[
    "test",
    "tests",
    "result",
    "results",
    "benchmark",
    "benchmarks",
    "benchmarking",
    "bench",
    "command",
    "commands",
    "output",
    "server",
    "client",
    "serving",
    "startup",
    "start",
    "launch",
    "run",
    "log",
    "logs",
    "model",
    "deployment",
    "performance",
    "perf",
    "accuracy",
    "the",
    "details",
    "setup",
];
const HARDWARE_NAMES: &[&str] =
    &["hardware", "gpu", "gpus", "gpu type", "device", "accelerator", "machine", "platform", "hw"];
/// Levels below Markdown's six.
const BOLD: usize = 7;
const CAPTION: usize = 8;
const COMMENT: usize = 9;
const LONGEST_HEADING: usize = 200;

struct Heading {
    level: usize,
    title: Text,
    side: Option<&'static str>,
    facts: Vec<Stated>,
    has_result: bool,
}

#[derive(Default)]
pub(crate) struct Surroundings {
    headings: Vec<Heading>,
    launches: Clues,
    benchmarks: Clues,
    /// `Namespace(...)` lines, which repeat a benchmark command in full.
    echoes: Clues,
    hardware: Clues,
    files: Clues,
    /// Load settings printed just above a result; they hold for that one only.
    load: Vec<Stated>,
    scored_model: Option<String>,
    in_fence: bool,
    cached: Option<Rc<Context>>,
    pub devices: Vec<String>,
}

fn stated(facts: impl IntoIterator<Item = (Fact, String)>, what: &str, line: u32) -> Vec<Stated> {
    let origin: Text = format!("{what}, line {line}").into();
    facts
        .into_iter()
        .map(|(fact, value)| Stated { fact, value: text::shortened(&value).into(), origin: origin.clone() })
        .collect()
}

fn hardware_facts(text: &str) -> Vec<(Fact, String)> {
    let Some((key, count)) = deployment::hardware_in(text) else { return Vec::new() };
    [(Fact::Hardware, key.to_string())]
        .into_iter()
        .chain(count.map(|count| (Fact::Gpus, count.to_string())))
        .collect()
}

impl Surroundings {
    fn side(&self) -> Option<&'static str> {
        self.headings.iter().rev().find_map(|heading| heading.side)
    }

    fn clue(&self, facts: Vec<Stated>, seat: String) -> Clue {
        Clue { facts, side: self.side(), seat }
    }

    /// Takes a command, and tells whether `text` was one.
    pub fn read_command(&mut self, text: &str, line: u32) -> bool {
        let commands =
            if text.starts_with('#') && !text.contains(" -") { Vec::new() } else { command::parse(text) };
        let is_command = !commands.is_empty();
        for command in commands {
            self.cached = None;
            let what = if command.kind == Kind::Launch { "launch command" } else { "benchmark command" };
            let model =
                command.facts.iter().find(|(fact, _)| *fact == Fact::Model).map(|(_, model)| model.clone());
            let seat = if command.kind == Kind::Launch { command.seat } else { String::new() };
            let clue = self.clue(stated(command.facts, what, line), seat);
            match command.kind {
                Kind::Evaluation => self.scored_model = model.filter(|model| !model.is_empty()),
                Kind::Benchmark if text.starts_with("Namespace(") => {
                    self.echoes = Clues { clues: vec![clue], is_used: false }
                }
                Kind::Benchmark => self.add_benchmark(clue, model),
                Kind::Launch => {
                    self.scored_model = self.scored_model.take().filter(|_| !self.launches.is_used);
                    self.mute_caption(&clue, Kind::Launch);
                    self.launches.add(clue);
                }
            }
        }
        if is_command {
            self.read_file_names(text, line);
        }
        is_command
    }

    fn add_benchmark(&mut self, clue: Clue, model: Option<String>) {
        let is_new_model = model
            .zip(self.benchmarks.model())
            .is_some_and(|(new, old)| !deployment::is_same_model(&new, old));
        if is_new_model && self.launches.is_used {
            self.launches = Clues::default();
        }
        self.mute_caption(&clue, Kind::Benchmark);
        self.benchmarks.add(clue);
    }

    /// In "before: command, after: command, result, result" the headings caption the commands, not the results.
    fn mute_caption(&mut self, clue: &Clue, kind: Kind) {
        let earlier = if kind == Kind::Launch { &self.launches } else { &self.benchmarks };
        if !earlier.is_used
            && earlier.clues.iter().any(|other| other.side.is_some() && other.side != clue.side)
        {
            self.headings.retain(|heading| heading.side.is_none());
        }
    }

    /// A command that reads or writes `res_before.jsonl` labels the result that it prints.
    fn read_file_names(&mut self, text: &str, line: u32) {
        let is_data = |word: &&str| {
            [".json", ".jsonl", ".csv", ".txt", ".log"].iter().any(|ending| word.ends_with(ending))
        };
        let names: Vec<&str> = text.split([' ', '=', '"', '\'']).filter(is_data).collect();
        if !names.is_empty() {
            let mut sides = names.iter().filter_map(|name| labels::side_of_file(name));
            let side = sides.next().filter(|first| sides.all(|other| other == *first));
            self.files.add(self.clue(
                stated(side.map(|side| (Fact::Label, side.to_string())), "a file's name", line),
                String::new(),
            ));
            self.cached = None;
        }
    }

    /// Takes a line that is neither a result nor a known command.
    pub fn read_prose(&mut self, text: &str, line: u32) {
        if text.starts_with("```") || text.starts_with("~~~") {
            self.in_fence = !self.in_fence;
        } else if text.contains("gen_kwargs") && text.contains("num_fewshot") {
            self.scored_model = lm_eval::model_in(text).map(String::from).or(self.scored_model.take());
        } else if ["python", "cat ", "$ ", "./"].iter().any(|start| text.starts_with(start)) {
            self.read_file_names(text, line);
        } else if text.len() <= LONGEST_HEADING
            && !self.read_pair(text, line)
            && let Some((level, title)) = self.heading_in(text)
        {
            self.add_heading(level, title, line);
        }
    }

    fn read_pair(&mut self, text: &str, line: u32) -> bool {
        let Some((name, value)) = Pairs::split(text.trim_start_matches(['-', '*', '#', ' '])) else {
            return false;
        };
        let (name, value) = (name.trim_end_matches('*'), value.trim_start_matches(['*', ' ']));
        if let Some(fact) = serving::load_fact(name) {
            self.set_load(fact, value, line);
        } else if let Some(index) = name.strip_prefix("device ").and_then(|index| index.parse::<u8>().ok()) {
            self.devices.truncate(usize::from(index));
            self.devices.extend(value.split(',').next().map(String::from));
        } else if HARDWARE_NAMES.contains(&name) && !value.is_empty() {
            self.hardware.add(self.clue(stated(hardware_facts(value), "the text", line), String::new()));
        } else {
            return false;
        }
        self.cached = None;
        true
    }

    pub fn set_load(&mut self, fact: Fact, value: &str, line: u32) {
        let value = crate::numbers::parse(value).map(|number| number.to_string()).unwrap_or_default();
        self.load.retain(|stated| stated.fact != fact);
        self.load.extend(stated([(fact, value)], "the benchmark's log", line));
        self.cached = None;
    }

    fn heading_in<'a>(&self, text: &'a str) -> Option<(usize, &'a str)> {
        let hashes = text.len() - text.trim_start_matches('#').len();
        let item = text.trim_start_matches(['-', ' ']);
        let between =
            |open: &str, close: &str| item.split_once(open)?.1.trim_end_matches(':').strip_suffix(close);
        let words = text.split_whitespace().count();
        let (level, title) = match hashes {
            1..=6 if text[hashes..].starts_with(' ') => {
                (if self.in_fence { COMMENT } else { hashes }, &text[hashes..])
            }
            _ if item.starts_with("**") => (BOLD, between("**", "**")?),
            _ if text.contains("<summary>") => (BOLD, between("<summary>", "</summary>")?),
            _ if ["==", "--", "##"].iter().any(|rule| text.starts_with(rule) && text.ends_with(rule)) => {
                (BOLD, text)
            }
            _ if words <= 8
                && (text.ends_with(':')
                    || labels::side_of_heading(text).is_some() && !text.contains(['.', '/', '='])) =>
            {
                (CAPTION, item)
            }
            _ => return None,
        };
        let title = title.rsplit("</a>").next()?.trim_matches([' ', ':', '*', '=', '-', '#']);
        title.contains(char::is_alphanumeric).then_some((level, title))
    }

    fn add_heading(&mut self, level: usize, title: &str, line: u32) {
        let lower = title.to_lowercase();
        let is_stock = lower
            .split(|c: char| !c.is_alphanumeric())
            .all(|word| word.is_empty() || STOCK_WORDS.contains(&word));
        if is_stock && self.headings.iter().all(|heading| heading.level < level || !heading.has_result) {
            return;
        }
        self.headings.retain(|heading| heading.level < level);
        self.cached = None;
        if self.files.is_used {
            self.files = Clues::default();
        }
        if !is_stock {
            let side = labels::side_of_heading(title);
            let facts =
                hardware_facts(title).into_iter().chain(side.map(|side| (Fact::Label, side.to_string())));
            self.headings.push(Heading {
                level,
                title: text::tidy(title).into(),
                side,
                facts: stated(facts, "heading", line),
                has_result: false,
            });
        }
    }

    /// What is known here, without counting it as used.
    pub fn context(&mut self) -> Rc<Context> {
        let (side, cached) = (self.side(), self.cached.take());
        let context = cached.unwrap_or_else(|| {
            let mut facts = self.load.clone();
            facts.extend(
                [&self.launches, &self.echoes, &self.benchmarks]
                    .into_iter()
                    .flat_map(|clues| clues.agreed(side)),
            );
            facts.extend(self.headings.iter().rev().flat_map(|heading| heading.facts.iter().cloned()));
            facts.extend([&self.hardware, &self.files].into_iter().flat_map(|clues| clues.agreed(side)));
            Rc::new(Context {
                facts,
                names: self.headings.iter().map(|heading| heading.title.clone()).collect(),
                caveats: Vec::new(),
            })
        });
        self.cached.insert(context).clone()
    }

    /// Notes that a result took the context.
    pub fn mark_used(&mut self) {
        for clues in [&mut self.launches, &mut self.benchmarks, &mut self.hardware, &mut self.files] {
            clues.is_used = true;
        }
        self.headings.iter_mut().for_each(|heading| heading.has_result = true);
        if !self.load.is_empty() || !self.echoes.clues.is_empty() {
            (self.load, self.echoes, self.cached) = (Vec::new(), Clues::default(), None);
        }
    }

    /// The model that scores here are of: the evaluation's own, or that of a server launched since the last run.
    pub fn scored_model(&self) -> String {
        self.scored_model
            .as_deref()
            .or(self.launches.model().filter(|_| !self.launches.is_used))
            .unwrap_or("")
            .to_string()
    }
}
