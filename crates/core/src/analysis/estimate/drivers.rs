//! What moves the median: each choice and assumption changed alone, with the same accelerators at both ends.

use super::median::narrowed;
use super::{Distance, Fit, Median, QueryKind, Tokens, with_lengths};
use crate::analysis::driver::{Case, Driver, case};
use crate::base::error::Result;
use crate::base::number::{exact, plain};
use crate::base::order::{self, distinct, sorted};
use crate::catalogue::power::Basis;
use crate::run::everyday;
use crate::run::fact::Fact;
use crate::table::dataset::Dataset;
use crate::table::row::{Reach, Row};
use crate::view::View;

/// The speeds that may be a bar's ends, as multiples of the speed in use, slowest first.
const SPEEDS: [f64; 6] = [0.5, 0.7, 1.0, 1.2, 1.5, 2.0];
/// The place of the speed in use among them.
const IN_USE: usize = 2;

/// One bar of the chart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bar {
    /// Its ends.
    pub driver: Driver,
    /// What holds for both ends, such as `all at FP8`; empty where they differ from the median in nothing else.
    pub scope: String,
}

/// A driver that the runs cannot tell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Untold {
    /// The key that sets it.
    pub id: &'static str,
    /// Its name in a report.
    pub name: &'static str,
    /// Why, as a clause.
    pub reason: &'static str,
}

/// How far each choice and assumption moves the median of the accelerators.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drivers<'a> {
    /// The figure that they move.
    pub median: Median<'a>,
    /// Those that the runs can tell, the largest ratio first.
    pub bars: Vec<Bar>,
    /// The others.
    pub untold: Vec<Untold>,
}

/// A driver's cases and its scope, or why there are none.
type Finding = std::result::Result<(Vec<Case>, String), &'static str>;

impl<'a> Drivers<'a> {
    /// For the view's query, or the usual one, on the first of its [`models`](super::models).
    pub fn new(dataset: &'a Dataset, view: &View) -> Result<Drivers<'a>> {
        let view = with_lengths(view)?;
        let median = Median::new(dataset, &view)?;
        let view = narrowed(&view, median.run())?;
        let trial = Trial { median: &median, dataset, view: &view, query: Tokens::of(&view) };
        let findings = [
            ("hardware", "Accelerator", trial.accelerators()),
            ("at-speed", "Speed", trial.speeds()),
            ("length", "Length", trial.lengths()),
            ("precision", "Precision", trial.precisions()),
            ("utilization", "Utilization", trial.loads()),
            ("power-set", "Power basis", trial.power_sets()),
        ];
        let (mut bars, mut untold) = (Vec::new(), Vec::new());
        for (id, name, finding) in findings {
            let bar = finding.and_then(|(cases, scope)| match Driver::between(id, name, cases) {
                Some(driver) if driver.low.wh > 0.0 && driver.span() > 0.0 => Ok(Bar { driver, scope }),
                _ => Err("it changes nothing here"),
            });
            match bar {
                Ok(bar) => bars.push(bar),
                Err(reason) => untold.push(Untold { id, name, reason }),
            }
        }
        let bars = sorted(bars, &|a, b| b.driver.ratio().total_cmp(&a.driver.ratio()));
        Ok(Drivers { median, bars, untold })
    }
}

/// Prices the median's query on its accelerators, with one thing changed.
struct Trial<'t> {
    median: &'t Median<'t>,
    dataset: &'t Dataset,
    view: &'t View,
    query: Tokens,
}

impl<'t> Trial<'t> {
    fn accelerators(&self) -> Finding {
        let Median { counted, precision, .. } = self.median;
        let alike = counted.iter().filter(|(each, _)| each.fit.run().text(Fact::Precision) == precision);
        let cases: Vec<Case> = alike.map(|(each, wh)| case(everyday::series(each.fit.run()), *wh)).collect();
        match (counted.len(), cases.len()) {
            (1, _) => Err("only one has a figure"),
            (_, 0 | 1) => Err("no two have a figure at the same precision"),
            (all, alike) if all == alike => Ok((cases, String::new())),
            _ => Ok((cases, format!("both at {}", everyday::precision_name(precision)))),
        }
    }

    /// The widest span around the speed in use that half of the accelerators ran; or else that any did.
    fn speeds(&self) -> Finding {
        let speeds = SPEEDS.map(|times| self.view.speed() * times);
        let fits = speeds.map(|speed| self.refitted(&[("at-speed", &exact(speed))]));
        let mut spans = Vec::new();
        for (slow, fast) in (0..=IN_USE).flat_map(|slow| (IN_USE..SPEEDS.len()).map(move |fast| (slow, fast)))
        {
            let is_told = |(slower, faster): &(&Fit, &Fit)| {
                // Runs that are faster than asked say nothing of what less speed would save.
                let is_faster = |row: &Row| row.reach == Reach::FasterThanAsked;
                let is_blind =
                    (slow < IN_USE && slower.rows.iter().any(is_faster)) || faster.rows.iter().all(is_faster);
                slow < fast && !is_blind && faster.can_price() && reached(slower).eq(reached(faster))
            };
            let (slower, faster): (Vec<&Fit>, Vec<&Fit>) =
                fits[slow].iter().zip(&fits[fast]).filter(is_told).unzip();
            let end = |at: usize, fits: &[&Fit]| {
                Some(case(format!("{} tokens a second", plain(speeds[at])), median_of(fits, self.query)?))
            };
            if let Some((low, high)) = end(slow, &slower).zip(end(fast, &faster)) {
                let rank = (2 * slower.len() >= self.median.counted.len(), SPEEDS[fast] / SPEEDS[slow]);
                spans.push((rank, (vec![low, high], self.scope(&slower, "that ran both"))));
            }
        }
        best(spans).ok_or("the runs cover too few speeds")
    }

    /// Among the kinds of query and the benchmarks' own lengths, as far as the runs carry.
    fn lengths(&self) -> Finding {
        let mut fits = self.fits();
        fits.retain(|fit| reached(fit).count() > 1);
        let first = fits.first().ok_or("the runs are of only one length")?;

        let mut queries: Vec<(String, Tokens)> =
            QueryKind::ALL.iter().map(|kind| (kind.name.to_ascii_lowercase(), kind.tokens)).collect();
        for run in first.rows.iter().map(|row| row.run()) {
            if let Some((input, output)) = run.number(Fact::Isl).zip(run.number(Fact::Osl)) {
                queries.push((everyday::lengths(run.workload()), Tokens { input, cached: 0.0, output }));
            }
        }
        let is_far =
            |fit: &Fit, query| fit.price(query).is_none_or(|price| price.distance == Distance::FarOutside);
        queries.retain(|(_, query)| 2 * fits.iter().filter(|fit| is_far(fit, *query)).count() < fits.len());
        let cases =
            queries.into_iter().filter_map(|(name, query)| Some(case(name, median_of(&fits, query)?)));
        Ok((cases.collect(), self.scope(&fits, "that ran several lengths")))
    }

    /// Between the two precisions that the most accelerators have figures for; of several such pairs, the widest.
    fn precisions(&self) -> Finding {
        let mut fits: Vec<&Fit> = self.median.all.estimates.iter().map(|each| &each.fit).collect();
        fits.retain(|fit| fit.can_price() && !fit.run().is_readers());
        let names = distinct(&mut fits.iter().map(|fit| fit.run().text(Fact::Precision)));
        let at = |precision: &str, hardware: &str| {
            let is_it = |fit: &&Fit| {
                [precision, hardware] == [Fact::Precision, Fact::Hardware].map(|fact| fit.run().text(fact))
            };
            fits.iter().copied().find(is_it)
        };
        let mut pairs = Vec::new();
        for (index, first) in names.iter().enumerate() {
            for second in &names[index + 1..] {
                let both = |hardware: &&str| at(first, hardware).zip(at(second, hardware));
                let (firsts, seconds): (Vec<&Fit>, Vec<&Fit>) =
                    self.median.hardware().iter().filter_map(both).unzip();
                if let Some((one, other)) =
                    median_of(&firsts, self.query).zip(median_of(&seconds, self.query))
                {
                    let cases = [(first, one), (second, other)]
                        .map(|(name, wh)| case(everyday::precision_name(name), wh));
                    let rank = (firsts.len(), (one / other).max(other / one));
                    pairs.push((rank, (cases.into(), self.scope(&firsts, "that ran both"))));
                }
            }
        }
        best(pairs).ok_or("no accelerator has figures at two precisions")
    }

    /// From full load to half of the load in use.
    fn loads(&self) -> Finding {
        let (assumptions, wh) = (&self.view.assumptions, self.median.wh);
        let half = format!("busy {}% of the time", plain(assumptions.utilization * 50.0));
        let cases = vec![
            case("always busy", wh / assumptions.idle_factor()),
            case(half, assumptions.at_half_utilization(wh)),
        ];
        Ok((cases, String::new()))
    }

    /// Among the power in use, and each set that has figures of its own for every accelerator.
    fn power_sets(&self) -> Finding {
        let assumptions = &self.view.assumptions;
        let kw_keys: Vec<String> = assumptions.kw.iter().map(|(key, _)| format!("kw.{key}")).collect();
        let mut cases = Vec::new();
        for set in assumptions.power_sets() {
            let mut keys = vec![("power-set", set.name.as_str())];
            keys.extend(kw_keys.iter().map(|key| (key.as_str(), "")));
            let fits = self.refitted(&keys);
            if fits.iter().flat_map(|fit| &fit.rows).all(|row| row.power.basis != Basis::Rated) {
                cases.extend(
                    median_of(&fits.iter().collect::<Vec<_>>(), self.query).map(|wh| case(&set.title, wh)),
                );
            }
        }
        if cases.is_empty() {
            return Err("no other power figures cover these accelerators");
        }
        cases.push(case("the power in use", self.median.wh));
        Ok((cases, String::new()))
    }

    fn fits(&self) -> Vec<&'t Fit<'t>> {
        self.median.counted.iter().map(|(each, _)| &each.fit).collect()
    }

    /// The median's own fits under other keys, in their order: all of them, or none.
    fn refitted(&self, keys: &[(&str, &str)]) -> Vec<Fit<'t>> {
        let all = self
            .view
            .with(keys.iter().copied())
            .and_then(|view| Fit::all(self.dataset, &view))
            .unwrap_or_default();
        let name = |fit: &Fit| (everyday::model_and_precision(fit.run()), everyday::series(fit.run()));
        let again = |fit: &Fit| all.iter().find(|other| name(other) == name(fit)).cloned();
        self.fits().into_iter().map(again).collect::<Option<_>>().unwrap_or_default()
    }

    /// Names the accelerators of `fits`, unless they are all those of the median.
    fn scope(&self, fits: &[&Fit], why: &str) -> String {
        match fits {
            _ if fits.len() == self.median.counted.len() => String::new(),
            [only] => format!("on the {}, the only one {why}", everyday::series(only.run())),
            _ => format!("on the {} chips {why}", fits.len()),
        }
    }
}

/// The first of those with the highest rank.
fn best<R: PartialOrd, T>(ranked: Vec<(R, T)>) -> Option<T> {
    ranked.into_iter().reduce(|best, other| if other.0 > best.0 { other } else { best }).map(|(_, best)| best)
}

/// The workloads that have a figure at the fit's speed.
fn reached<'f>(fit: &'f Fit) -> impl Iterator<Item = &'f str> {
    fit.rows.iter().filter(|row| row.wh.is_some()).map(|row| row.run().workload())
}

/// `None` unless each of `fits` has a figure.
fn median_of(fits: &[&Fit], query: Tokens) -> Option<f64> {
    order::median(fits.iter().map(|fit| Some(fit.price(query)?.wh)).collect::<Option<_>>()?)
}
