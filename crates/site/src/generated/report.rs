//! Runs grouped by model and workload, each group with the name of its page.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::{Value, json};
use wattsheet_core::number::grouped;
use wattsheet_core::{Dataset, Fact, Run, View, Wording, everyday, reference};

use crate::base::hash::fingerprint;
use crate::base::names::{anchor, slug};
use crate::generated::shown_name;

const LISTED_HARDWARE: usize = 12;

/// What the runs of a report have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Subject<'a> {
    model: &'a str,
    /// Empty unless the model is unknown, as such runs never pool across files.
    file: &'a str,
    workload: &'a str,
}

impl<'a> Subject<'a> {
    fn of(run: &'a Run) -> Self {
        let model = run.text(Fact::Model);
        let file = if model.is_empty() { &*run.source().file } else { "" };
        Subject { model, file, workload: run.workload() }
    }

    fn stem(&self) -> String {
        let words = [self.model, self.file, self.workload].map(slug).join("-");
        format!("reports/{}", words.replace("--", "-").trim_matches('-'))
    }

    /// Tells apart subjects with the same stem. It is part of published addresses, so it must not change.
    fn suffix(&self) -> String {
        let spelt = format!("{:?}", (self.model, self.file, self.workload));
        format!("-{}", &fingerprint(spelt.as_bytes())[..8])
    }
}

/// The runs of one model and workload.
pub(super) struct Report {
    /// The model's title, or the file's name where the model is unknown.
    pub model: String,
    /// Markdown keeps the compact names.
    wording: Wording,
    pub dataset: Rc<Dataset>,
    pub stem: String,
}

impl Report {
    /// The reports of `runs`, by model and then from short queries to long.
    pub fn all<'a>(runs: impl IntoIterator<Item = &'a Run>, wording: Wording) -> Vec<Report> {
        let mut groups: BTreeMap<_, Vec<&Run>> = BTreeMap::new();
        for run in runs {
            groups.entry(Subject::of(run)).or_default().push(run);
        }
        let mut uses: HashMap<String, usize> = HashMap::new();
        for subject in groups.keys() {
            *uses.entry(subject.stem()).or_default() += 1;
        }
        let mut reports = Vec::new();
        for (subject, runs) in groups {
            let mut stem = subject.stem();
            if uses[&stem] > 1 || subject.workload.is_empty() {
                stem += &subject.suffix();
            }
            let model = shown_name(&wording.pick(compact_model(runs[0]), everyday::model(runs[0])));
            reports.push(Report { model, wording, stem, dataset: Rc::new(Dataset::of(runs)) });
        }
        reports.sort_by_cached_key(|report| {
            (report.model.to_lowercase(), report.length(Fact::Isl), report.length(Fact::Osl))
        });
        reports
    }

    fn length(&self, side: Fact) -> Option<u64> {
        self.first().number(side).map(|tokens| tokens as u64)
    }

    pub fn first(&self) -> &Run {
        &self.dataset.runs()[0]
    }

    pub fn size(&self) -> usize {
        self.dataset.runs().len()
    }

    /// The keys that select these runs from all, so that a reader can repeat the figure on the command line.
    pub fn keys<'a>(&'a self, more: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
        [&[("model", self.first().text(Fact::Model)), ("workload", self.first().workload())], more].concat()
    }

    /// `all` the runs, if the keys select just these from them, and otherwise these alone. A page that loads them all
    /// then needs no second file.
    pub fn within<'a>(&'a self, all: &'a Rc<Dataset>) -> &'a Rc<Dataset> {
        let selected = View::default().with(self.keys(&[])).and_then(|view| all.selected(&view));
        if selected.is_ok_and(|runs| runs.len() == self.size()) { all } else { &self.dataset }
    }

    pub fn workload(&self) -> &str {
        Some(self.first().workload()).filter(|name| !name.is_empty()).unwrap_or("lengths unknown")
    }

    fn lengths(&self) -> String {
        self.wording.pick(self.workload().into(), everyday::lengths(self.first().workload()))
    }

    pub fn title(&self) -> String {
        format!("{}{} {}", self.model, self.wording.pick(",", ":"), self.lengths())
    }

    /// The title of its runs at one precision, or of them all.
    pub fn title_at(&self, precision: &str) -> String {
        match self.wording {
            _ if precision.is_empty() => self.title(),
            Wording::Compact => format!("{precision} {}", self.title()),
            _ => format!("{} ({}): {}", self.model, everyday::precision_name(precision), self.lengths()),
        }
    }

    /// The anchor of a heading with that title. It is part of published addresses, so it goes by the compact names.
    pub fn anchor_at(&self, precision: &str) -> String {
        anchor(&format!("{precision} {}, {}", shown_name(&compact_model(self.first())), self.workload()))
    }

    /// `model`, `workload` and `hardware` stay compact, for the templates of release 0.1.
    pub fn summary(&self) -> Value {
        json!({
            "model": shown_name(&compact_model(self.first())),
            "workload": self.workload(),
            "hardware": self.hardware(Wording::Compact),
            "model_name": self.model,
            "lengths": self.lengths(),
            "hardware_names": self.hardware(self.wording),
            "title": self.title(),
            "url": format!("{}.md", self.stem),
            "runs": grouped(self.size() as f64),
        })
    }

    fn hardware(&self, wording: Wording) -> String {
        let keys = self.dataset.hardware();
        let names: Vec<String> = keys.iter().take(LISTED_HARDWARE).map(|key| wording.hardware(key)).collect();
        shown_name(&names.join(", ")) + if keys.len() > LISTED_HARDWARE { " and more" } else { "" }
    }

    pub fn precisions(&self) -> BTreeSet<&str> {
        self.dataset.runs().iter().map(|run| run.text(Fact::Precision)).collect()
    }

    pub fn lengths_in_words(&self) -> String {
        match self.workload().split_once('/') {
            Some(_) if self.wording != Wording::Compact => self.lengths().replace(", ", " and "),
            Some((input, output)) => format!("{input} tokens in and {output} out"),
            None => "queries of unknown length".into(),
        }
    }
}

fn compact_model(run: &Run) -> String {
    let subject = Subject::of(run);
    [reference::model_title(subject.model), subject.file].concat()
}
