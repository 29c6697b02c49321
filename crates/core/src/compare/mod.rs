//! Before against after: the change in energy, speed and quality between paired runs.

mod pair;
mod pairing;
mod sides;

pub use pair::{Pair, ScoreChange};

use crate::check::{Finding, Rule, Severity};
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::number::{counted, signed_percent};
use crate::order::distinct;
use crate::run::Run;
use crate::view::View;

/// How to tell a dataset's two sides apart.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Sides<'n> {
    /// By the runs' labels, else their two files, else the order of runs with equal settings.
    Detect,
    /// The first so many runs are one input and the rest another, with these names.
    Inputs(usize, [&'n str; 2]),
}

/// Paired runs and what changed between them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// The name of the before side.
    pub before: String,
    /// The name of the after side.
    pub after: String,
    /// The pairs, by workload and load. Never empty.
    pub pairs: Vec<Pair<'a>>,
    /// The runs that have no partner.
    pub unpaired: Vec<&'a Run>,
    /// The geometric mean of the pairs' energy changes; negative is less energy.
    pub energy_change_percent: f64,
    /// Quality scores that both sides have.
    pub scores: Vec<ScoreChange>,
    /// Reasons not to take the change at face value: scores that moved, check errors, and unequal measured draw.
    pub warnings: Vec<String>,
    /// What the comparison assumes, and what the runs' findings and files say to bear in mind.
    pub notes: Vec<String>,
}

impl<'a> Comparison<'a> {
    /// Pairs the selected runs by their settings. The view's `baseline` chooses the before side.
    pub fn new(dataset: &'a Dataset, sides: Sides, view: &View) -> Result<Comparison<'a>> {
        let sides = sides::split(dataset, sides, view)?;
        let (matches, unpaired) = pairing::pair(&sides.runs);
        let pairs =
            matches.into_iter().map(|runs| Pair::new(runs, &view.assumptions)).collect::<Result<Vec<_>>>()?;
        if pairs.is_empty() {
            let [before, after] = &sides.names;
            return Err(Error::new(format!("no run of `{before}` has the settings of a run of `{after}`"))
                .fix(
                    "run both sides at the same lengths and concurrency, or even out a setting with --set",
                ));
        }
        let log_ratios = pairs.iter().map(|pair| libm::log(1.0 + pair.energy_change_percent / 100.0));
        let mean_ratio = libm::exp(log_ratios.sum::<f64>() / pairs.len() as f64);
        let [before, after] = sides.runs.each_ref().map(|runs| {
            let is_paired = |run: &&Run| !unpaired.iter().any(|other| std::ptr::eq(*other, *run));
            let paired: Vec<&Run> =
                runs.iter().copied().filter(|run| !run.scores().is_empty()).filter(is_paired).collect();
            paired
        });
        let scores = pair::score_changes(&before, &after);
        let [before, after] = sides::names(sides.names, &pairs);
        let mut comparison = Comparison {
            before,
            after,
            energy_change_percent: crate::number::percent_change(1.0, mean_ratio),
            scores,
            warnings: Vec::new(),
            notes: Vec::new(),
            pairs,
            unpaired,
        };
        (comparison.warnings, comparison.notes) = (comparison.doubts(view), comparison.caveats(view));
        Ok(comparison)
    }

    /// A pair's change as reports show it. The only pair is the headline too, so it has the headline's decimals.
    pub fn pair_change(&self, pair: &Pair) -> String {
        signed_percent(pair.energy_change_percent, if self.pairs.len() == 1 { 2 } else { 1 })
    }

    /// The overall change as reports show it.
    pub fn change(&self) -> String {
        signed_percent(self.energy_change_percent, 2)
    }

    /// The largest rise in energy among the pairs, which `--fail-above` tests.
    pub fn worst_change_percent(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.energy_change_percent).fold(f64::MIN, f64::max)
    }

    fn runs(&self) -> impl Iterator<Item = &'a Run> {
        self.pairs.iter().flat_map(|pair| pair.before.iter().chain(&pair.after)).copied()
    }

    fn doubts(&self, view: &View) -> Vec<String> {
        const MOST_ERRORS: usize = 5;
        const EQUAL_DRAW_PERCENT: f64 = 2.0;
        let moved = self.scores.iter().filter(|score| score.has_moved() == Some(true));
        let mut doubts: Vec<String> = moved.map(|score| score.describe() + ".").collect();
        let errors =
            self.runs().flat_map(Run::findings).filter(|finding| finding.rule.severity() == Severity::Error);
        let broken = |error: Finding| {
            format!("{} fails a check, so the change may be wrong: {}.", error.source, error.message)
        };
        doubts.extend(errors.take(MOST_ERRORS).map(broken));
        let draws = self.pairs.iter().filter_map(|pair| pair.change_percent(Fact::GpuPower));
        let widest = draws.max_by(|a, b| a.abs().total_cmp(&b.abs()));
        if let Some(change) =
            widest.filter(|change| change.abs() > EQUAL_DRAW_PERCENT && !view.assumptions.is_measured())
        {
            doubts.push(format!(
                "The measured GPU draw changed by {}, which this figure ignores; power-set=measured counts it.",
                signed_percent(change, 1)
            ));
        }
        doubts
    }

    fn caveats(&self, view: &View) -> Vec<String> {
        let mut notes: Vec<String> =
            self.pairs.iter().flat_map(|pair| pair.assumed.iter().map(|note| note.to_string())).collect();
        notes.extend(self.pairs.iter().flat_map(Pair::differences));
        let mut notes: Vec<String> =
            distinct(&mut notes.iter().map(String::as_str)).into_iter().map(String::from).collect();
        if self.pairs.iter().any(|pair| pair.wh.is_some()) {
            notes.push(
                view.assumptions.describe(&distinct(&mut self.runs().map(|run| run.text(Fact::Hardware)))),
            );
        }
        notes.extend(crate::notes::on_supplied(&mut self.runs()));
        if self.pairs.iter().any(|pair| pair.noise_percent.is_none()) {
            notes.push("One run a side carries no noise estimate, so a small change may be chance; repeat the runs to get one.".into());
        }
        for rule in Rule::ALL.iter().filter(|rule| **rule != Rule::Duplicate) {
            let count = self.runs().filter(|run| run.rules().contains(*rule)).count();
            notes.extend(
                (count > 0)
                    .then(|| format!("In {}: {} ({}).", counted(count, "run"), rule.clause(), rule.id())),
            );
        }
        let caveats = distinct(&mut self.runs().flat_map(|run| run.caveats().iter().map(|caveat| &**caveat)));
        notes.extend(caveats.into_iter().map(|caveat| format!("Noted with the runs: {caveat}")));
        notes
    }
}
