//! The rules that find doubtful runs. A run keeps only which it breaks; messages are written on demand.

use crate::derive::{self, Derived, Lengths};
use crate::draft::Draft;
use crate::fact::{Fact, FactKind};
use crate::number::{fixed, plain};
use crate::run::Run;
use crate::source::Source;

const RATIO_TOLERANCE: f64 = 0.10;
const SUM_TOLERANCE: f64 = 0.01;
const BUSY_SHARE: std::ops::RangeInclusive<f64> = 0.6..=1.1;
const STALL_FACTOR: f64 = 10.0;
const IMPLIED_LENGTH_FACTOR: f64 = 2.0;
const RECOUNT_TOLERANCE: f64 = 0.10;
const RATE_TOLERANCE: f64 = 0.05;
const KEEPS_UP_SHARE: f64 = 0.95;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing before quoting the figure.
    Warning,
    /// The run contradicts itself, so it never enters a frontier.
    Error,
}

impl Severity {
    /// `warning` or `error`.
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

macro_rules! rules {
    ($($rule:ident $id:literal $severity:ident $summary:literal,)*) => {
        /// A reason to doubt a figure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $summary] $rule,)*
        }

        impl Rule {
            /// Every rule, errors first.
            pub const ALL: &[Rule] = &[$(Rule::$rule),*];

            /// The name in JSON and messages.
            pub fn id(self) -> &'static str {
                [$($id),*][self as usize]
            }

            /// How much breaking it matters.
            pub fn severity(self) -> Severity {
                [$(Severity::$severity),*][self as usize]
            }

            /// What breaking it means, in one line.
            pub fn summary(self) -> &'static str {
                [$($summary),*][self as usize]
            }
        }
    };
}

rules! {
    Ratio "ratio" Error "Input to output throughput is over 10% from the ratio of the lengths",
    Sum "sum" Error "Input plus output throughput is over 1% from the total",
    Impossible "impossible" Error "A value cannot be true",
    Concurrency "concurrency" Warning "Rate and latency do not fit the stated concurrency",
    Stall "stall" Warning "Mean time to first token is over ten times its median",
    Lengths "lengths" Warning "The output length contradicts the latencies",
    Failed "failed" Warning "Some requests failed",
    Incomplete "incomplete" Warning "Some requests were cut off, so the figure is an upper bound",
    TokenCounts "token-counts" Warning "Two counts of the same tokens disagree",
    Duplicate "duplicate" Warning "Another run has the same settings and measurements",
    PrefixCache "prefix-cache" Warning "Some input came from the prefix cache",
    BelowCapacity "below-capacity" Warning "The server kept up with the offered load, so it was not full",
    RatedPower "rated-power" Warning "The power set lacks this hardware, so its board rating stands in",
    LongWait "long-wait" Warning "A run behind this interpolated figure waits over 10 s for its first token",
    WideGap "wide-gap" Warning "The two runs behind this interpolated figure differ over 2x in energy",
}

/// A set of rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules(u32);

impl Rules {
    pub(crate) fn insert(&mut self, rule: Rule) {
        self.0 |= 1 << rule as u32;
    }

    /// Whether `rule` is in the set.
    pub fn contains(self, rule: Rule) -> bool {
        self.0 & (1 << rule as u32) != 0
    }

    /// Whether the set is empty.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The rules in the set.
    pub fn iter(self) -> impl Iterator<Item = Rule> {
        Rule::ALL.iter().copied().filter(move |&rule| self.contains(rule))
    }

    /// Whether any of them is an error.
    pub fn has_error(self) -> bool {
        !self.is_empty() && self.iter().any(|rule| rule.severity() == Severity::Error)
    }
}

/// A broken rule with its numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// What was found.
    pub message: String,
    /// The run that it was found in.
    pub source: Source,
}

pub(crate) fn broken_rules(run: &Run) -> Rules {
    let mut rules = Rules::default();
    Rule::ALL.iter().filter(|rule| rule.evidence(run).is_some()).for_each(|&rule| rules.insert(rule));
    rules
}

impl Rule {
    /// The two numbers that show the rule broken.
    fn evidence(self, run: &Run) -> Option<(f64, f64)> {
        let stated = |fact| run.stated(fact);
        let some_of_all =
            |fact| stated(fact).map(|count| (count, count + stated(Fact::Completed).unwrap_or(0.0)));
        match self {
            Rule::Ratio => ratio_gap(&run.draft, &run.derived),
            Rule::Sum => [derive::PER_GPU, derive::WHOLE].into_iter().find_map(|[input, output, total]| {
                apart(stated(input)? + stated(output)?, stated(total)?, SUM_TOLERANCE)
            }),
            Rule::Impossible => impossible_fact(run).and_then(stated).map(|value| (value, 0.0)),
            Rule::Concurrency => {
                let limit = stated(Fact::Concurrency)?;
                let busy = stated(Fact::E2el)? * run.number(Fact::Requests)?;
                let is_rate_limited = stated(Fact::RequestRate).is_some() && busy < limit;
                (!is_rate_limited && !BUSY_SHARE.contains(&(busy / limit))).then_some((busy, limit))
            }
            Rule::Stall => Some((stated(Fact::Ttft)?, stated(Fact::MedianTtft)?))
                .filter(|&(mean, median)| median > 0.0 && mean > STALL_FACTOR * median),
            Rule::Lengths => {
                // Without a latency the estimate assumes a full queue, too rough to doubt a file's own lengths.
                let is_testable = stated(Fact::E2el).is_some() || run.lengths() == Lengths::Assumed;
                let (osl, implied) = (run.number(Fact::Osl)?, implied_osl(run).filter(|_| is_testable)?);
                (osl.max(implied) > IMPLIED_LENGTH_FACTOR * osl.min(implied)).then_some((osl, implied))
            }
            Rule::Failed => some_of_all(Fact::Failed).filter(|(failed, _)| *failed > 0.0),
            Rule::Incomplete => some_of_all(Fact::Incomplete).filter(|(cut_off, _)| *cut_off > 0.0),
            Rule::TokenCounts => {
                let counted = stated(Fact::OutputTokens)?;
                let by_rate =
                    || apart(stated(Fact::OutputRate)? * stated(Fact::Duration)?, counted, RATE_TOLERANCE);
                stated(Fact::RetokenizedTokens)
                    .and_then(|again| apart(again, counted, RECOUNT_TOLERANCE))
                    .or_else(by_rate)
            }
            Rule::PrefixCache => {
                stated(Fact::CacheHitRate).filter(|share| *share > 0.0).map(|share| (share, 0.0))
            }
            Rule::BelowCapacity => {
                let (offered, served) = (stated(Fact::RequestRate)?, run.number(Fact::Requests)?);
                (served >= KEEPS_UP_SHARE * offered).then_some((served, offered))
            }
            Rule::Duplicate | Rule::RatedPower | Rule::LongWait | Rule::WideGap => None,
        }
    }

    /// The summary, to go inside a sentence.
    pub(crate) fn clause(self) -> String {
        let (first, rest) = self.summary().split_at(1);
        first.to_ascii_lowercase() + rest
    }

    pub(crate) fn finding(self, run: &Run) -> Finding {
        let message = self.describe(run).unwrap_or_else(|| self.clause());
        Finding { rule: self, message, source: run.source().clone() }
    }

    fn describe(self, run: &Run) -> Option<String> {
        let (first, second) = self.evidence(run)?;
        let (a, b) = (plain(first), plain(second));
        Some(match self {
            Rule::Ratio => format!("input to output throughput is {a}:1, but the lengths are {b}:1"),
            Rule::Sum => format!("input and output throughput add up to {a} tok/s, but the total is {b}"),
            Rule::Impossible => format!("`{}` cannot be {a}", impossible_fact(run)?.id()),
            Rule::Concurrency => {
                format!("rate and latency imply {a} requests in flight, but concurrency is {b}")
            }
            Rule::Stall => {
                format!("mean time to first token is {a} s against a median of {b} s: the server stalled")
            }
            Rule::Lengths => {
                format!("the output length is {a} tokens, but the latencies imply about {}", fixed(second, 0))
            }
            Rule::Failed => format!("{a} of {b} requests failed; their energy is charged to the rest"),
            Rule::Incomplete => format!("{a} of {b} requests were cut off, so the figure is an upper bound"),
            Rule::TokenCounts => format!("{b} output tokens were counted, but another count gives {a}"),
            Rule::PrefixCache => format!(
                "up to {}% of input came from the prefix cache, so fresh input costs more",
                plain(first * 100.0)
            ),
            Rule::BelowCapacity => format!(
                "it served {a} of {b} offered requests/s, so it ran below capacity; a full server uses less a query"
            ),
            _ => return None,
        })
    }
}

fn apart(value: f64, reference: f64, tolerance: f64) -> Option<(f64, f64)> {
    ((value / reference - 1.0).abs() > tolerance).then_some((value, reference))
}

/// The ratio of the token rates and that of the lengths, where they disagree.
pub(crate) fn ratio_gap(draft: &Draft, derived: &Derived) -> Option<(f64, f64)> {
    apart(derive::rate_ratio(draft)?, derived.isl? / derived.osl?, RATIO_TOLERANCE)
}

fn impossible_fact(run: &Run) -> Option<Fact> {
    let is_negative = |fact: &&Fact| {
        fact.kind() == FactKind::Reading && run.stated(**fact).is_some_and(|value| value < 0.0)
    };
    let exceeds = |fact, limit: Option<f64>| (run.stated(fact)? > limit? * 1.001).then_some(fact);
    (Fact::ALL.iter().find(is_negative).copied())
        .or_else(|| exceeds(Fact::Ttft, run.stated(Fact::E2el)))
        .or_else(|| exceeds(Fact::CacheHitRate, Some(1.0)))
        .or_else(|| exceeds(Fact::OutputRate, run.stated(Fact::TotalRate)))
        .or_else(|| exceeds(Fact::OutputRatePerGpu, run.stated(Fact::TotalRatePerGpu)))
}

/// Solves latency = first token + (osl - 1) x time per token. Where the file has no latency, it is
/// concurrency x osl / output rate (Little's law).
pub(crate) fn implied_osl(run: &Run) -> Option<f64> {
    let (ttft, tpot) = (run.stated(Fact::Ttft)?, run.stated(Fact::Tpot).filter(|tpot| *tpot > 0.0)?);
    let osl = match run.stated(Fact::E2el) {
        Some(e2el) => (e2el - ttft) / tpot + 1.0,
        None => (ttft - tpot) / (run.stated(Fact::Concurrency)? / run.number(Fact::OutputRate)? - tpot),
    };
    (1.0..1e9).contains(&osl).then_some(osl)
}
