//! The energy of any query, from separate costs of an input and an output token.

use crate::assumptions::Assumptions;
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::frontier::Series;
use crate::naming;
use crate::number::plain;
use crate::order::sorted;
use crate::row::{Reach, Row};
use crate::run::Run;
use crate::view::View;

/// Workloads closer than this in isl:osl cannot tell the two costs apart.
const LEAST_RATIO_SPREAD: f64 = 4.0;
/// A fit can be tested only with a workload to spare.
pub(crate) const WORKLOADS_TO_VALIDATE: usize = 3;

/// What every estimate should be read with.
pub const CAVEAT: &str = "These are estimates from benchmarks of open models, not a provider's bill. \
    Input cost is the weak half of the fit, so long prompts are the least certain.";

/// Wh for one token of each kind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TokenCosts {
    /// Wh for an input token.
    pub input: f64,
    /// Wh for an output token.
    pub output: f64,
}

impl TokenCosts {
    /// Wh for so many tokens.
    pub fn wh(&self, input_tokens: f64, output_tokens: f64) -> f64 {
        self.input * input_tokens + self.output * output_tokens
    }

    /// Wh for a million input tokens and for a million output tokens.
    pub fn per_million(&self) -> (f64, f64) {
        (self.wh(1e6, 0.0), self.wh(0.0, 1e6))
    }
}

/// A workload's lengths, each over its Wh. Least squares on these minimises relative error.
pub(crate) type Point = (f64, f64);

pub(crate) fn point(row: &Row) -> Option<Point> {
    Some((row.run().number(Fact::Isl)? / row.wh?, row.run().number(Fact::Osl)? / row.wh?))
}

/// Fits Wh = a x isl + b x osl, or says why not.
pub(crate) fn split(points: &[Point]) -> std::result::Result<TokenCosts, &'static str> {
    let ratios = || points.iter().map(|(input, output)| input / output);
    if points.len() < 2 {
        return Err("one workload cannot split input from output cost");
    }
    if ratios().fold(0.0, f64::max) < LEAST_RATIO_SPREAD * ratios().fold(f64::MAX, f64::min) {
        return Err("the workloads are too alike to split input from output cost");
    }
    let sum = |term: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(x, y)| term(x, y)).sum::<f64>();
    let (xx, xy, yy) = (sum(&|x, _| x * x), sum(&|x, y| x * y), sum(&|_, y| y * y));
    let (x, y) = (sum(&|x, _| x), sum(&|_, y| y));
    let determinant = xx * yy - xy * xy;
    let costs =
        TokenCosts { input: (x * yy - y * xy) / determinant, output: (y * xx - x * xy) / determinant };
    let is_usable = |cost: f64| cost >= 0.0 && cost.is_finite();
    if is_usable(costs.input) && is_usable(costs.output) {
        Ok(costs)
    } else {
        Err("the fit gives a negative token cost, so it cannot split")
    }
}

/// One price for every token: the workloads' Wh over their tokens.
pub(crate) fn flat<'r>(rows: impl Iterator<Item = &'r Row<'r>>) -> Option<TokenCosts> {
    let query = |row: &Row| Some((row.wh?, row.run().number(Fact::Isl)? + row.run().number(Fact::Osl)?));
    let (wh, tokens) = rows.filter_map(query).reduce(|sum, query| (sum.0 + query.0, sum.1 + query.1))?;
    Some(TokenCosts { input: wh / tokens, output: wh / tokens })
}

/// The series of each model, precision and hardware.
pub(crate) fn deployments<'a>(all: Vec<Series<'a>>) -> Vec<Vec<Series<'a>>> {
    let name = |series: &Series| (naming::model(series.run()), naming::series(series.run()));
    let mut groups: Vec<Vec<Series>> = Vec::new();
    for series in sorted(all, &|a, b| name(a).cmp(&name(b))) {
        match groups.last_mut() {
            Some(group) if name(&group[0]) == name(&series) => group.push(series),
            _ => groups.push(vec![series]),
        }
    }
    groups
}

/// The token costs of one model, precision and hardware at a speed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit<'a> {
    /// Separate input and output costs, where the workloads can tell them apart.
    pub costs: Option<TokenCosts>,
    /// One flat price a token, offered only where `costs` is not.
    pub flat: Option<TokenCosts>,
    /// Whether there are workloads enough to test the fit on one left out.
    pub is_validated: bool,
    /// Each workload's row at the speed. Never empty.
    pub rows: Vec<Row<'a>>,
    /// What to bear in mind.
    pub notes: Vec<String>,
}

impl<'a> Fit<'a> {
    /// The fits of every selected model, precision and hardware, by name.
    pub fn all(dataset: &'a Dataset, view: &View) -> Result<Vec<Fit<'a>>> {
        let fit = |group: Vec<Series<'a>>| {
            let rows = group.iter().map(|series| series.at_speed(view.speed(), &view.assumptions));
            rows.collect::<Result<_>>().map(Fit::of)
        };
        deployments(Series::all(dataset, view)?).into_iter().map(fit).collect()
    }

    fn of(rows: Vec<Row<'a>>) -> Fit<'a> {
        let points: Vec<Point> = rows.iter().filter_map(point).collect();
        let fitted = split(&points);
        let is_validated = fitted.is_ok() && points.len() >= WORKLOADS_TO_VALIDATE;
        let mut notes = Vec::new();
        match fitted {
            Err(_) if rows.iter().all(|row| row.wh.is_some()) && points.is_empty() => {
                notes.push("the runs lack lengths".into())
            }
            Err(_) if points.is_empty() => {}
            Err(reason) => notes.push(format!("{reason}; only a flat figure")),
            Ok(_) if !is_validated => notes.push("not validated: it rests on two workloads".into()),
            Ok(_) => {}
        }
        let mut note_workloads = |what: &str, applies: &dyn Fn(&Row) -> bool| {
            let names: Vec<&str> =
                rows.iter().filter(|row| applies(row)).map(|row| row.run().workload()).collect();
            notes.extend((!names.is_empty()).then(|| format!("{what} for {}", names.join(", "))));
        };
        for reach in [Reach::FasterThanAsked, Reach::OutOfReach] {
            note_workloads(reach.as_str(), &|row| row.reach == reach);
        }
        note_workloads("runs with warnings", &|row| row.wh.is_some() && !row.rules().is_empty());
        Fit {
            costs: fitted.ok(),
            flat: fitted.err().and_then(|_| flat(rows.iter())),
            is_validated,
            rows,
            notes,
        }
    }

    /// A run that stands for the model, precision and hardware.
    pub fn run(&self) -> &Run {
        self.rows[0].run()
    }

    /// `model/precision/hardware`, as `stand-in.NAME` names it.
    pub fn name(&self) -> String {
        [Fact::Model, Fact::Precision, Fact::Hardware].map(|fact| self.run().text(fact)).join("/")
    }

    fn covers(&self, side: Fact, tokens: f64) -> bool {
        let lengths =
            || self.rows.iter().filter(|row| row.wh.is_some()).filter_map(|row| row.run().number(side));
        lengths().any(|length| length <= tokens) && lengths().any(|length| length >= tokens)
    }
}

/// The energy of the user's query on one model, precision and hardware.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate<'a> {
    /// The token costs behind it.
    pub fit: Fit<'a>,
    /// Wh for one query, where the costs split.
    pub wh: Option<f64>,
    /// Wh for one query at a flat price a token, only where they do not.
    pub flat_wh: Option<f64>,
    /// Whether the query is shorter or longer than every benchmarked workload.
    pub is_extrapolated: bool,
}

/// Estimates for one query, lowest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimates<'a> {
    /// One for each model, precision and hardware. Those with only a flat figure come after the rest.
    pub estimates: Vec<Estimate<'a>>,
    /// The query's input tokens.
    pub input_tokens: f64,
    /// The query's output tokens.
    pub output_tokens: f64,
    /// How many such queries.
    pub queries: f64,
    /// The least tok/s per user.
    pub speed: f64,
    /// The assumptions behind every figure.
    pub assumptions: Assumptions,
}

impl<'a> Estimates<'a> {
    /// Estimates for the view's `input-tokens` and `output-tokens`.
    pub fn new(dataset: &'a Dataset, view: &View) -> Result<Estimates<'a>> {
        let Some((input_tokens, output_tokens)) =
            view.number("input-tokens").zip(view.number("output-tokens"))
        else {
            return Err(Error::new("an estimate needs the query's lengths")
                .fix("pass --input-tokens N --output-tokens N, or --usage FILE"));
        };
        let estimate = |fit: Fit<'a>| {
            let wh = |costs: TokenCosts| costs.wh(input_tokens, output_tokens);
            let is_covered = fit.covers(Fact::Isl, input_tokens) && fit.covers(Fact::Osl, output_tokens);
            let is_extrapolated = fit.costs.or(fit.flat).is_some() && !is_covered;
            Estimate { wh: fit.costs.map(wh), flat_wh: fit.flat.map(wh), is_extrapolated, fit }
        };
        let rank = |wh: Option<f64>| wh.unwrap_or(f64::INFINITY);
        let estimates =
            sorted(Fit::all(dataset, view)?.into_iter().map(estimate).collect(), &|a: &Estimate, b| {
                rank(a.wh).total_cmp(&rank(b.wh)).then(rank(a.flat_wh).total_cmp(&rank(b.flat_wh)))
            });
        let (queries, speed) = (view.number("queries").unwrap_or(1.0), view.speed());
        Ok(Estimates {
            estimates,
            input_tokens,
            output_tokens,
            queries,
            speed,
            assumptions: view.assumptions.clone(),
        })
    }

    /// The estimates that a headline may span, with their Wh, lowest first: those within the benchmarked lengths,
    /// else the extrapolated ones, else the flat figures.
    pub fn firmest(&self) -> Vec<(&Estimate<'a>, f64)> {
        let roughness = |each: &Estimate| (each.wh.is_none(), each.is_extrapolated);
        let priced = || self.estimates.iter().filter_map(|each| Some((each, each.wh.or(each.flat_wh)?)));
        let least = priced().map(|(each, _)| roughness(each)).min();
        priced().filter(|(each, _)| Some(roughness(each)) == least).collect()
    }

    /// What `wh` a query comes to over all the queries.
    pub fn total(&self, wh: f64) -> f64 {
        wh * self.queries
    }

    /// The query, speed and assumptions, as a caption.
    pub fn caption(&self) -> String {
        let hardware = crate::order::distinct(
            &mut self.estimates.iter().map(|each| each.fit.run().text(Fact::Hardware)),
        );
        format!(
            "Estimated for {} input and {} output tokens at {} tok/s per user or more. {}",
            crate::number::grouped(self.input_tokens),
            crate::number::grouped(self.output_tokens),
            plain(self.speed),
            self.assumptions.describe(&hardware)
        )
    }
}

impl Estimate<'_> {
    /// The fit's notes, and whether the query lies outside the benchmarks.
    pub fn notes(&self) -> Vec<String> {
        let outside = self.is_extrapolated.then(|| "outside the benchmarked lengths".to_string());
        self.fit.notes.iter().cloned().chain(outside).collect()
    }
}
