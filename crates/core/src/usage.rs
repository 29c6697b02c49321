//! Energy of a usage export: token counts by day and model.

use crate::assumptions::Assumptions;
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::estimate::Fit;
use crate::fact::Fact;
use crate::number::{counted, plain};
use crate::order::{distinct, sorted};
use crate::view::View;

/// Token counts that do not overlap: each token is in exactly one of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct UsageRecord {
    /// The day as YYYY-MM-DD, or empty.
    pub date: String,
    /// The export's name for the model, or empty.
    pub model: String,
    /// Input that was computed, cache writes included.
    pub input_tokens: f64,
    /// Output, reasoning included.
    pub output_tokens: f64,
    /// Input that was read from the cache.
    pub cached_tokens: f64,
    /// The number of requests, where the export has it.
    pub requests: Option<f64>,
}

/// The least and the most that a figure may be. They are equal where one benchmark stands in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// On the benchmark that uses least.
    pub low: f64,
    /// On the benchmark that uses most.
    pub high: f64,
}

impl Range {
    fn plus(self, other: Range) -> Range {
        Range { low: self.low + other.low, high: self.high + other.high }
    }
}

/// The tokens and energy of one day and model, or of the whole export.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct UsageLine {
    /// The tokens.
    pub usage: UsageRecord,
    /// The benchmark that stands in for the model; without one, figures span all benchmarks.
    pub stand_in: Option<String>,
    /// Wh of computed input and of output.
    pub fresh_wh: Range,
    /// Wh of cache reads, at `cached-cost` of fresh input.
    pub cached_wh: Range,
}

impl UsageLine {
    /// Wh in all.
    pub fn wh(&self) -> Range {
        self.fresh_wh.plus(self.cached_wh)
    }
}

/// A usage export with its energy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UsageReport {
    /// One line for each day and model.
    pub lines: Vec<UsageLine>,
    /// The sum of the lines.
    pub total: UsageLine,
    /// The least tok/s per user.
    pub speed: f64,
    /// The energy of a cache read as a share of fresh input.
    pub cached_cost: f64,
    /// What to bear in mind.
    pub notes: Vec<String>,
    /// The assumptions behind every figure.
    pub assumptions: Assumptions,
    /// The speed and the assumptions in words.
    pub caption: String,
}

impl UsageReport {
    /// Prices `records` by the benchmarks that the view selects.
    pub fn new(records: Vec<UsageRecord>, dataset: &Dataset, view: &View) -> Result<UsageReport> {
        let fits = Fit::all(dataset, view)?;
        let any_splits = fits.iter().any(|fit| fit.costs.is_some());
        let candidates: Vec<&Fit> =
            fits.iter().filter(|fit| if any_splits { fit.costs } else { fit.flat }.is_some()).collect();
        if candidates.is_empty() {
            return Err(
                Error::new("no selected run reaches the speed and has lengths").fix("lower --at-speed")
            );
        }
        let stand_ins = stand_ins(view, &fits)?;
        let cached_cost = view.number("cached-cost").unwrap_or(0.0);
        let (mut lines, mut total, mut notes) = (Vec::new(), UsageLine::default(), Vec::new());
        let mut used: Vec<&Fit> = Vec::new();
        for usage in by_day_and_model(records) {
            let stand_in =
                stand_ins.iter().find(|(pattern, _)| is_match(pattern, &usage.model)).map(|(_, fit)| *fit);
            let fits = stand_in.as_ref().map_or(&candidates[..], std::slice::from_ref);
            let line = price(usage, fits, stand_in.map(Fit::name), cached_cost);
            for fit in fits {
                if !used.iter().any(|other| std::ptr::eq(*other, *fit)) {
                    used.push(fit);
                }
            }
            add(&mut total.usage, &line.usage, lines.is_empty());
            (total.fresh_wh, total.cached_wh) =
                (total.fresh_wh.plus(line.fresh_wh), total.cached_wh.plus(line.cached_wh));
            lines.push(line);
        }
        if lines.iter().any(|line| line.stand_in.is_none()) {
            notes.push(format!(
                "Models without a stand-in show the range over {}. Name one with --stand-in NAME={}.",
                counted(candidates.len(), "benchmark"),
                candidates[0].name()
            ));
        }
        if !any_splits {
            notes.push(
                "The runs cannot split input from output cost, so these are flat figures: one price a token."
                    .into(),
            );
        }
        for (pattern, fit) in &stand_ins {
            if !lines.iter().any(|line| is_match(pattern, &line.usage.model)) {
                notes.push(format!(
                    "The export has no model `{pattern}`; end a name with * to match its start."
                ));
            } else if !fit.notes.is_empty() {
                notes.push(format!("{}: {}.", fit.name(), fit.notes.join("; ")));
            }
        }
        let hardware = distinct(&mut used.iter().map(|fit| fit.run().text(Fact::Hardware)));
        let caption = format!(
            "Estimated at {} tok/s per user or more; a cache read is assumed to cost {} of fresh input. {}",
            plain(view.speed()),
            plain(cached_cost),
            view.assumptions.describe(&hardware)
        );
        Ok(UsageReport {
            lines,
            total,
            speed: view.speed(),
            cached_cost,
            notes,
            assumptions: view.assumptions.clone(),
            caption,
        })
    }
}

/// Each `stand-in.NAME` with its benchmark, the most specific first.
fn stand_ins<'v, 'f>(view: &'v View, fits: &'f [Fit<'f>]) -> Result<Vec<(&'v str, &'f Fit<'f>)>> {
    let mut found = Vec::new();
    for (pattern, name) in view.pairs().filter_map(|(key, name)| Some((key.strip_prefix("stand-in.")?, name)))
    {
        let usable = || fits.iter().filter(|fit| fit.costs.or(fit.flat).is_some());
        let fit = usable().find(|fit| fit.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<String> = usable().map(Fit::name).collect();
            Error::new(format!("no benchmark `{name}` reaches {} tok/s per user", plain(view.speed())))
                .fix(format!("use one of: {}", names.join(", ")))
        })?;
        found.push((pattern, fit));
    }
    let generality = |pattern: &str| (pattern.ends_with('*'), usize::MAX - pattern.len());
    Ok(sorted(found, &|a, b| generality(a.0).cmp(&generality(b.0))))
}

fn is_match(pattern: &str, model: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(start) => model.get(..start.len()).is_some_and(|model| model.eq_ignore_ascii_case(start)),
        None => model.eq_ignore_ascii_case(pattern),
    }
}

fn by_day_and_model(records: Vec<UsageRecord>) -> Vec<UsageRecord> {
    let mut merged: Vec<UsageRecord> = Vec::new();
    for record in sorted(records, &|a, b| (&a.date, &a.model).cmp(&(&b.date, &b.model))) {
        match merged.last_mut() {
            Some(last) if (&last.date, &last.model) == (&record.date, &record.model) => {
                add(last, &record, false)
            }
            _ => merged.push(record),
        }
    }
    merged
}

fn add(sum: &mut UsageRecord, record: &UsageRecord, is_first: bool) {
    sum.input_tokens += record.input_tokens;
    sum.output_tokens += record.output_tokens;
    sum.cached_tokens += record.cached_tokens;
    sum.requests =
        if is_first { record.requests } else { sum.requests.zip(record.requests).map(|(a, b)| a + b) };
}

fn price(usage: UsageRecord, fits: &[&Fit], stand_in: Option<String>, cached_cost: f64) -> UsageLine {
    let costs = fits.iter().filter_map(|fit| fit.costs.or(fit.flat));
    let parts = costs.map(|costs| {
        (costs.wh(usage.input_tokens, usage.output_tokens), costs.wh(usage.cached_tokens * cached_cost, 0.0))
    });
    let parts = sorted(parts.collect(), &|a: &(f64, f64), b| (a.0 + a.1).total_cmp(&(b.0 + b.1)));
    let [low, high] = [parts.first(), parts.last()].map(|part| part.copied().unwrap_or_default());
    UsageLine {
        usage,
        stand_in,
        fresh_wh: Range { low: low.0, high: high.0 },
        cached_wh: Range { low: low.1, high: high.1 },
    }
}
