//! Before against after: the change in energy, speed and quality between paired runs.

mod doubts;
mod file_names;
mod pair;
mod pairing;
mod repeats;
mod scores;
mod sides;

pub use file_names::subject;
pub use pair::Pair;
pub use scores::ScoreChange;

use crate::analysis::compare::pairing::Pairing;
use crate::base::advice::Advice;
use crate::base::error::{Error, Result};
use crate::base::number::{percent_change, signed_percent};
use crate::base::setting::Setting;
use crate::run::Run;
use crate::run::wording::Wording;
use crate::table::dataset::Dataset;
use crate::view::View;
use crate::view::assumptions::Assumptions;

/// How to tell a dataset's two sides apart.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Sides<'n> {
    /// By the inputs of [`Dataset::of_sides`], else the runs' labels, else their two files, else the order of runs
    /// with equal settings.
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
    /// The before side came second, and was chosen by its name.
    is_turned: bool,
}

impl<'a> Comparison<'a> {
    /// Pairs the selected runs by their settings. The view's `baseline` chooses the before side.
    pub fn new(dataset: &'a Dataset, sides: Sides, view: &View) -> Result<Comparison<'a>> {
        let split = sides::split(dataset, sides, view)?;
        let Pairing { partners, unpaired } = pairing::pair(&split)?;
        if partners.is_empty() {
            return Err(no_partners(&split.names));
        }
        let mut pairs = Vec::new();
        for each in partners {
            let mut runs = split.runs.iter().flatten().copied();
            let pair = Pair::new(each, &view.assumptions);
            pairs.push(pair.map_err(|error| view.assumptions.naming_all_unknown(error, &mut runs))?);
        }

        let [scored_before, scored_after] =
            split.runs.each_ref().map(|runs| scored_and_paired(runs, &unpaired));
        let [before, after] = sides::names(split.names, &pairs);
        let comparison = Comparison {
            before,
            after,
            energy_change_percent: mean_change_percent(&pairs),
            scores: scores::changes(&scored_before, &scored_after),
            warnings: Vec::new(),
            notes: Vec::new(),
            is_turned: split.is_turned,
            pairs,
            unpaired,
        };
        Ok(comparison.worded(Wording::Compact, &view.assumptions))
    }

    /// The same with its warnings and notes in `wording`.
    #[must_use]
    pub fn worded(mut self, wording: Wording, assumptions: &Assumptions) -> Comparison<'a> {
        self.warnings = doubts::warnings(&self, assumptions, wording);
        self.notes = doubts::notes(&self, assumptions, wording);
        self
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
}

fn no_partners([before, after]: &[String; 2]) -> Error {
    let advice = Advice::from("run both sides at the same lengths and concurrency")
        .or()
        .say("even out a setting with ")
        .with(Setting::set("FIELD", ""));
    Error::new(format!("no run of `{before}` has the settings of a run of `{after}`")).fix(advice)
}

/// The geometric mean, so that a halving and a doubling cancel.
fn mean_change_percent(pairs: &[Pair]) -> f64 {
    let log_ratios = pairs.iter().map(|pair| libm::log(1.0 + pair.energy_change_percent / 100.0));
    percent_change(1.0, libm::exp(log_ratios.sum::<f64>() / pairs.len() as f64))
}

fn scored_and_paired<'a>(runs: &[&'a Run], unpaired: &[&Run]) -> Vec<&'a Run> {
    let is_unpaired = |run: &Run| unpaired.iter().any(|other| std::ptr::eq(*other, run));
    runs.iter().copied().filter(|run| !run.scores().is_empty() && !is_unpaired(run)).collect()
}
