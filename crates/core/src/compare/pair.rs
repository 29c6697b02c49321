//! The change between two sides of one pair.

use super::pairing::{changeable, setting};
use crate::assumptions::Assumptions;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::naming;
use crate::number::percent_change;
use crate::power::Basis;
use crate::row::Row;
use crate::run::Run;
use crate::source::Score;

/// Measures of throughput, best first, with whether each is already per GPU. With equal lengths each is
/// proportional to queries a second.
const THROUGHPUTS: [(Fact, bool); 5] = [
    (Fact::Requests, false),
    (Fact::TotalRatePerGpu, true),
    (Fact::OutputRatePerGpu, true),
    (Fact::TotalRate, false),
    (Fact::OutputRate, false),
];

/// Runs with the same settings, before and after.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pair<'a> {
    /// The before side's repeats. Never empty.
    pub before: Vec<&'a Run>,
    /// The after side's repeats. Never empty.
    pub after: Vec<&'a Run>,
    /// The change in energy a query; negative is less.
    pub energy_change_percent: f64,
    /// The standard error of that change, where both sides have repeats.
    pub noise_percent: Option<f64>,
    /// Wh a query before and after, where the hardware and lengths are known.
    pub wh: Option<[f64; 2]>,
    pub(super) assumed: Vec<&'static str>,
}

impl<'a> Pair<'a> {
    pub(super) fn new(sides: [Vec<&'a Run>; 2], assumptions: &Assumptions) -> Result<Pair<'a>> {
        let runs = || sides.iter().flatten();
        let first = sides[0][0];
        let all_have = |fact| runs().all(|run| run.number(fact).is_some());
        let Some((rate, is_per_gpu)) = THROUGHPUTS.into_iter().find(|(fact, _)| all_have(*fact)) else {
            return Err(Error::new("the two sides share no measure of throughput")
                .fix("supply the lengths and GPU count with --fill isl=N --fill osl=N --fill gpus=N")
                .in_file(&*first.source().file)
                .at(first.source().place()));
        };
        let counts_gpus = !is_per_gpu && all_have(Fact::Gpus);
        let is_named = runs().all(|run| !run.text(Fact::Hardware).is_empty());
        let is_mixed = is_named && runs().any(|run| run.text(Fact::Hardware) != first.text(Fact::Hardware));
        let counts_power = is_mixed || assumptions.is_measured();

        let energy = |run: &&Run| -> Result<f64> {
            let gpus = run.number(Fact::Gpus).filter(|_| counts_gpus).unwrap_or(1.0);
            let kw = if counts_power { comparable_kw(run, assumptions)? } else { 1.0 };
            Ok(kw * gpus / run.number(rate).unwrap_or(1.0))
        };
        let [before, after] =
            sides.each_ref().map(|runs| runs.iter().map(energy).collect::<Result<Vec<f64>>>());
        let (before, after) = (before?, after?);
        let ratio = mean(&after) / mean(&before);
        let spread = relative_variance_of_mean(&before).zip(relative_variance_of_mean(&after));
        let wh = |runs: &[&Run]| {
            let each = runs.iter().map(|run| Row::new(run, assumptions).ok()?.wh);
            each.collect::<Option<Vec<f64>>>().map(|each| mean(&each))
        };
        let assumed = [
            (!counts_power, "Assumes the same hardware, drawing the same power, on both sides."),
            (
                !counts_gpus && !is_per_gpu,
                "Assumes equal GPU counts on both sides, as the runs do not state them.",
            ),
            (!all_have(Fact::Osl), "Assumes equal lengths on both sides, as the runs do not state them."),
        ];
        let (wh_before, wh_after) = (wh(&sides[0]), wh(&sides[1]));
        let [before, after] = sides;
        Ok(Pair {
            before,
            after,
            energy_change_percent: percent_change(1.0, ratio),
            noise_percent: spread.map(|(before, after)| ratio * libm::sqrt(before + after) * 100.0),
            wh: wh_before.zip(wh_after).map(<[f64; 2]>::from),
            assumed: assumed.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect(),
        })
    }

    /// A fact's mean before and after, where every run has it.
    pub fn means(&self, fact: Fact) -> Option<[f64; 2]> {
        let of = |runs: &[&Run]| {
            runs.iter().map(|run| run.number(fact)).collect::<Option<Vec<f64>>>().map(|each| mean(&each))
        };
        Some([of(&self.before)?, of(&self.after)?])
    }

    /// The change in a fact, such as speed or latency.
    pub fn change_percent(&self, fact: Fact) -> Option<f64> {
        self.means(fact)
            .map(|[before, after]| percent_change(before, after))
            .filter(|change| change.is_finite())
    }

    /// What the pair's runs have in common, to name it.
    pub fn title(&self) -> String {
        let run = self.after[0];
        let details = naming::details(run);
        let details = details.strip_suffix(run.text(Fact::Label)).unwrap_or(&details).trim_end();
        let bare = details.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
        Some(naming::words(&[&naming::workload(run), bare.unwrap_or(details)]))
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| run.source().place())
    }

    /// The pair's lengths and load, where a full title has no room.
    pub fn load(&self) -> String {
        let run = self.after[0];
        let stated = |name: &str, fact| {
            run.stated(fact)
                .map(|value| format!("{name} {}", crate::number::plain(value)))
                .unwrap_or_default()
        };
        naming::words(&[
            run.workload(),
            &stated("conc", Fact::Concurrency),
            &stated("rate", Fact::RequestRate),
        ])
    }

    /// A sentence for each setting that both sides state and that differs.
    pub(super) fn differences(&self) -> Vec<String> {
        let difference = |fact: Fact| {
            let (before, after) = (setting(self.before[0], fact), setting(self.after[0], fact));
            let differs = before != after && !before.is_empty() && !after.is_empty();
            differs.then(|| format!("The sides differ in {}: {before} before, {after} after.", fact.id()))
        };
        changeable().filter_map(difference).collect()
    }
}

/// A rating set against a measurement would show a saving that is not there.
fn comparable_kw(run: &Run, assumptions: &Assumptions) -> Result<f64> {
    let power = assumptions.power(run)?;
    if assumptions.is_measured() && power.basis == Basis::Rated {
        return Err(Error::new("this run has no measured power to compare")
            .fix("supply it with --fill gpu_power_w=WATTS or --power-log, or choose another power set")
            .in_file(&*run.source().file)
            .at(run.source().place()));
    }
    Ok(power.facility_kw)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn relative_variance_of_mean(values: &[f64]) -> Option<f64> {
    let (mean, count) = (mean(values), values.len() as f64);
    let squares: f64 = values.iter().map(|value| (value / mean - 1.0) * (value / mean - 1.0)).sum();
    (values.len() > 1).then(|| squares / (count - 1.0) / count)
}

/// A quality score before and after.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoreChange {
    /// The score before.
    pub before: Score,
    /// The score after.
    pub after: Score,
}

impl ScoreChange {
    /// Whether the score moved by more than its two standard errors together; `None` without them.
    pub fn has_moved(&self) -> Option<bool> {
        Some((self.after.value - self.before.value).abs() > self.before.stderr? + self.after.stderr?)
    }

    /// The change in words: `gsm8k strict-match fell from 0.95 to 0.00, beyond its standard errors`.
    pub fn describe(&self) -> String {
        let (before, after) = (self.before.value, self.after.value);
        let is_coarse = [before, after].iter().all(|value| crate::number::fixed(*value, 4).ends_with("00"));
        let [from, to] =
            [before, after].map(|value| crate::number::fixed(value, if is_coarse { 2 } else { 4 }));
        let (verb, verdict) = match self.has_moved() {
            Some(true) => (if after < before { "fell" } else { "rose" }, "beyond its standard errors"),
            Some(false) => ("went", "within its standard errors"),
            None => ("went", "with no standard error to judge by"),
        };
        let (metric, filter) = self.before.metric.split_once(',').unwrap_or((&self.before.metric, ""));
        let name = if matches!(filter, "" | "none") { metric } else { filter };
        format!("{} {name} {verb} from {from} to {to}, {verdict}", self.before.task)
    }
}

/// The scores that both sides have, each once.
pub(super) fn score_changes(before: &[&Run], after: &[&Run]) -> Vec<ScoreChange> {
    let mut changes: Vec<ScoreChange> = Vec::new();
    let is_same = |a: &Score, b: &Score| (&a.task, &a.metric) == (&b.task, &b.metric);
    for score in before.iter().flat_map(|run| run.scores()) {
        if !changes.iter().any(|change| is_same(&change.before, score))
            && let Some(later) = after.iter().flat_map(|run| run.scores()).find(|other| is_same(other, score))
        {
            changes.push(ScoreChange { before: score.clone(), after: later.clone() });
        }
    }
    changes
}
