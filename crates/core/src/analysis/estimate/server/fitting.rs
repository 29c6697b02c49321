//! Finds a configuration's times from its runs.
//!
//! The unknowns are the times' logs, which keeps every time above zero. Each run's token time is a piece of evidence,
//! and so is each workload's shortest wait for a first token. What is usual for a server is weaker evidence, which
//! decides only what the runs leave open. Gauss-Newton steps then weigh them all.

use super::configuration::{Configuration, Times};
use super::sample::Point;
use crate::base::number::{counted, exact};
use crate::run::fact::Fact;
use crate::run::{Run, naming};

const FIXED: usize = 0;
const ROOT: usize = 1;
const REQUEST: usize = 2;
const CONTEXT: usize = 3;
const START: usize = 4;
const TOKEN: usize = 5;
const PAIR: usize = 6;
const UNKNOWNS: usize = 7;

type Vector = [f64; UNKNOWNS];

/// A fixed number, so that the work is bounded and the same everywhere.
const STEPS: usize = 12;

/// How far a piece of evidence may be off, in log terms, and beyond how many times that it counts for ever less.
#[derive(Clone, Copy)]
struct Doubt(f64, f64);

const TOKEN_TIME: Doubt = Doubt(0.02, 1.0);
const FIRST_TOKEN: Doubt = Doubt(0.5, 2.0);
const LONE_FIRST_TOKEN: Doubt = Doubt(0.1, 3.0);
const GUESS: Doubt = Doubt(0.5, 3.0);

/// A time, the time that it usually follows, their usual ratio, and how far that may be off.
/// The ratios were tuned on public runs of nine models.
const USUAL_RATIOS: [(usize, usize, f64, Doubt); 6] = [
    (ROOT, FIXED, 0.09, Doubt(1.5, 3.0)),
    (REQUEST, TOKEN, 0.75, Doubt(2.5, 3.0)),
    (CONTEXT, FIXED, 5e-7, Doubt(2.0, 3.0)),
    (CONTEXT, TOKEN, 1.5e-4, Doubt(1.3, 3.0)),
    (START, TOKEN, 20.0, Doubt(0.7, 3.0)),
    (PAIR, TOKEN, 5e-6, Doubt(0.5, 3.0)),
];
/// The fixed part of a step, as a share of the shortest token time.
const USUAL_FIXED_SHARE: f64 = 0.8;
/// In the busiest run, an input token takes about this share of the time that is its due...
const USUAL_BUSY_SHARE: f64 = 0.5;
/// ...where an output token is due this many times as much.
const USUAL_OUTPUT_WEIGHT: f64 = 3.0;
/// No run of a few requests at a time is busy, so the guess stops at this share of a step's fixed part.
const MOST_USUAL_TOKEN_SHARE: f64 = 0.03;
/// Reading the prompt takes about this share of a lone request's wait for its first token...
const LONE_PROMPT_SHARE: f64 = 0.9;
/// ...and among others this share, over the fourth root of their number.
const USUAL_PROMPT_SHARE: f64 = 0.6;

/// The times, each multiplied by its weight, should add up to one.
struct Sum {
    weights: Vector,
    doubt: Doubt,
}

impl Sum {
    /// The log of the sum, and each time's share of it.
    fn at(&self, times: &Vector) -> (f64, Vector) {
        let terms: Vector = std::array::from_fn(|place| self.weights[place] * times[place]);
        let total: f64 = terms.iter().sum();
        (libm::log(total), terms.map(|term| term / total))
    }
}

/// `None` where the runs' figures are too extreme for floating point.
pub(super) fn fit(points: &[Point]) -> Option<Configuration> {
    let run = points.first()?.run;
    let pools = pools_of(run);
    let mut sums: Vec<Sum> = points.iter().map(|point| token_time(point, pools.is_some())).collect();
    if pools.is_none() {
        sums.extend(points.chunk_by(|a, b| a.workload == b.workload).filter_map(first_token));
    }
    let mut times = first_guess(points, pools);
    for place in [FIXED, TOKEN] {
        let mut weights = [0.0; UNKNOWNS];
        weights[place] = 1.0 / times[place];
        sums.push(Sum { weights, doubt: GUESS });
    }
    for _ in 0..STEPS {
        times = improved(&times, &sums);
    }

    let misses: Vec<(f64, f64)> =
        points.iter().zip(&sums).map(|(point, sum)| (1.0 / point.token_time, sum.at(&times).0)).collect();
    let is_usable =
        times.iter().all(|time| time.is_normal()) && misses.iter().all(|(_, miss)| miss.is_finite());
    let [fixed, root, request, context, start, token, pair] = times;
    is_usable.then(|| Configuration {
        name: name_of(run),
        gpus: pools.map(|pools| pools.decode).or(run.stated(Fact::Gpus)),
        is_disaggregated: pools.is_some(),
        times: Times { fixed, root, request, context, start, token, pair },
        batches: (least(points, &|point| point.batch), -least(points, &|point| -point.batch)),
        misses,
    })
}

/// The GPUs that only read prompts, and those that only write answers.
#[derive(Clone, Copy)]
struct Pools {
    prefill: f64,
    decode: f64,
}

fn pools_of(run: &Run) -> Option<Pools> {
    let (prefill, decode) = (run.stated(Fact::PrefillGpus)?, run.stated(Fact::DecodeGpus)?);
    let are_apart = prefill > 0.0 && decode > 0.0 && run.stated(Fact::Gpus) == Some(prefill + decode);
    are_apart.then_some(Pools { prefill, decode })
}

/// Such as `b200 sglang, 8 GPUs, tp=8 ep=8`.
fn name_of(run: &Run) -> String {
    let gpus = match pools_of(run) {
        Some(Pools { prefill, decode }) => {
            format!("{} prefill and {} decode GPUs", exact(prefill), exact(decode))
        }
        None => run.stated(Fact::Gpus).map(|gpus| counted(gpus as usize, "GPU")).unwrap_or_default(),
    };
    let engine = naming::words(&[naming::hardware(run), run.text(Fact::Framework)]);
    let parts = [&engine, &gpus, run.text(Fact::Features), run.text(Fact::Settings), run.text(Fact::Label)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

fn least(points: &[Point], of: &dyn Fn(&Point) -> f64) -> f64 {
    points.iter().map(of).fold(f64::INFINITY, f64::min)
}

fn token_time(point: &Point, is_disaggregated: bool) -> Sum {
    let Point { batch, input, output, .. } = *point;
    let prompts = if is_disaggregated { 0.0 } else { (batch - 1.0).max(0.0) / output };
    let context = batch * (input + output / 2.0);
    let amounts = [1.0, batch.sqrt(), batch, context, prompts, prompts * input, prompts * input * input];
    Sum { weights: amounts.map(|amount| amount / point.token_time), doubt: TOKEN_TIME }
}

/// A prompt's time, by the shortest wait of one workload's runs. A request that is served alone all but measures it.
fn first_token(points: &[Point]) -> Option<Sum> {
    let concurrency = |point: &Point| point.run.stated(Fact::Concurrency).unwrap_or(point.batch);
    let wait = |point: &Point| point.first_token.unwrap_or(f64::INFINITY);
    let alone = least(points, &|point| if concurrency(point) < 1.5 { wait(point) } else { f64::INFINITY });
    let (prompt, doubt) = if alone.is_finite() {
        (LONE_PROMPT_SHARE * alone, LONE_FIRST_TOKEN)
    } else {
        (
            USUAL_PROMPT_SHARE * least(points, &|point| wait(point) / concurrency(point).sqrt().sqrt()),
            FIRST_TOKEN,
        )
    };
    let input = points[0].input;
    let weights = [0.0, 0.0, 0.0, 0.0, 1.0, input, input * input].map(|amount| amount / prompt);
    prompt.is_finite().then_some(Sum { weights, doubt })
}

fn first_guess(points: &[Point], pools: Option<Pools>) -> Vector {
    let mut times = [0.0; UNKNOWNS];
    times[FIXED] = USUAL_FIXED_SHARE * least(points, &|point| point.token_time);
    times[TOKEN] = least(points, &|point| match pools {
        // In the busiest run, the prefill GPUs are taken to be full.
        Some(Pools { prefill, decode }) => prefill / decode / point.requests_per_s / point.input,
        None => USUAL_BUSY_SHARE / point.requests_per_s / (point.input + USUAL_OUTPUT_WEIGHT * point.output),
    });
    if pools.is_none() {
        times[TOKEN] = times[TOKEN].min(MOST_USUAL_TOKEN_SHARE * times[FIXED]);
    }
    for (place, other, ratio, _) in USUAL_RATIOS {
        times[place] = ratio * times[other];
    }
    times
}

/// One Gauss-Newton step, which changes no time by more than a factor of e.
fn improved(times: &Vector, sums: &[Sum]) -> Vector {
    let mut equations = NormalEquations::default();
    for sum in sums {
        let (miss, shares) = sum.at(times);
        equations.add(miss, &shares, sum.doubt);
    }
    for (place, other, ratio, doubt) in USUAL_RATIOS {
        let mut slopes = [0.0; UNKNOWNS];
        (slopes[place], slopes[other]) = (1.0, -1.0);
        equations.add(libm::log(times[place] / times[other] / ratio), &slopes, doubt);
    }
    let change = equations.solve();
    let largest = change.iter().fold(1.0, |largest: f64, each| largest.max(each.abs()));
    std::array::from_fn(|place| times[place] * libm::exp(change[place] / largest))
}

/// Weighted least squares. Each row ends with its right-hand side.
#[derive(Default)]
struct NormalEquations([[f64; UNKNOWNS + 1]; UNKNOWNS]);

impl NormalEquations {
    /// Asks that the changes, times `slopes`, cancel `miss`. A wild miss counts in proportion, not by its square.
    fn add(&mut self, miss: f64, slopes: &Vector, Doubt(usual, wild): Doubt) {
        let wildness = miss / (usual * wild);
        let weight = 1.0 / (usual * usual * (1.0 + wildness * wildness).sqrt());
        for (row, slope) in self.0.iter_mut().zip(slopes) {
            for (cell, other) in row.iter_mut().zip(slopes) {
                *cell += weight * slope * other;
            }
            row[UNKNOWNS] -= weight * slope * miss;
        }
    }

    /// By elimination. The guesses make the equations positive definite, so no pivot is zero.
    fn solve(self) -> Vector {
        let mut rows = self.0;
        for place in 0..UNKNOWNS {
            let pivot = rows[place];
            for (_, row) in rows.iter_mut().enumerate().filter(|(other, _)| *other != place) {
                let factor = row[place] / pivot[place];
                for (cell, above) in row.iter_mut().zip(pivot) {
                    *cell -= factor * above;
                }
            }
        }
        std::array::from_fn(|place| rows[place][UNKNOWNS] / rows[place][place])
    }
}
