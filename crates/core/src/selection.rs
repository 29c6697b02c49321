//! Which runs a view keeps.

use crate::column::Column;
use crate::error::{Error, Result};
use crate::fact::Fact;
use crate::number::{self, plain};
use crate::order::{distinct, sorted_indices};
use crate::reference::model_title;
use crate::run::Run;
use crate::{hardware, naming};

const SHORTEST_ID: usize = 4;
const MOST_VALUES_LISTED: usize = 20;

/// The selection keys, parsed. Change them through [`View::set`](crate::View::set).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// Keep only each configuration's newest run.
    pub latest: bool,
    /// Keep only undominated runs.
    pub frontier: bool,
    /// Give one row a series, at this speed.
    pub at_speed: Option<f64>,
    /// Columns to sort by, each with whether it descends.
    pub sort: Vec<(Column, bool)>,
    /// The most rows to keep.
    pub limit: Option<usize>,
    pub(crate) columns: Vec<Column>,
    filters: Vec<Filter>,
}

#[derive(Clone, Debug, PartialEq)]
struct Filter {
    key: &'static str,
    written: String,
    test: Test,
}

#[derive(Clone, Debug, PartialEq)]
enum Test {
    Ids(Vec<String>),
    Text(Fact, Vec<String>),
    Workloads(Vec<String>),
    Counts(Fact, Vec<f64>),
    Between(Fact, f64, f64),
    Words(Vec<String>),
}

impl Selection {
    pub(crate) fn set(&mut self, key: &'static str, text: &str, number: f64) -> Result<()> {
        let items = || text.split(',').map(str::trim).filter(|item| !item.is_empty());
        match key {
            "latest" => self.latest = number == 1.0,
            "frontier" => self.frontier = number == 1.0,
            "at-speed" => self.at_speed = Some(number),
            "limit" => self.limit = Some(number as usize),
            "columns" => self.columns = items().map(Column::parse).collect::<Result<_>>()?,
            "sort" => {
                let read =
                    |item: &str| Ok((Column::parse(item.trim_start_matches('-'))?, item.starts_with('-')));
                self.sort = items().map(read).collect::<Result<_>>()?;
            }
            _ => {
                let test = Test::read(key, text, items().collect(), number)?;
                self.filters.retain(|filter| filter.key != key);
                self.filters.push(Filter { key, written: text.into(), test });
            }
        }
        Ok(())
    }

    /// Equal for selections that keep the same runs.
    pub(crate) fn fingerprint(&self) -> String {
        let filters = self.filters.iter().flat_map(|filter| [filter.key, "=", &filter.written, "\0"]);
        filters.chain(self.latest.then_some("latest")).collect()
    }

    /// For each run, whether the filters and `latest` keep it. Keeping none is an error that says what there is.
    pub(crate) fn keeps(&self, runs: &[Run]) -> Result<Vec<bool>> {
        let mut kept = vec![true; runs.len()];
        for filter in &self.filters {
            if let Test::Ids(ids) = &filter.test
                && let Some(id) = ids.iter().find(|id| !runs.iter().any(|run| run.id().starts_with(id)))
            {
                return Err(Error::new(format!("no run has the id `{id}`"))
                    .fix("list the ids with --columns id,details,wh; an id changes with the run's facts, supplied ones too"));
            }
            // A reader's own runs show beside whatever the author selected.
            let passes = |(run, kept): (&Run, &bool)| *kept && (run.is_readers() || filter.test.passes(run));
            let narrowed: Vec<bool> = runs.iter().zip(&kept).map(passes).collect();
            if !narrowed.contains(&true) {
                let left: Vec<&Run> =
                    runs.iter().zip(&kept).filter(|(_, kept)| **kept).map(|(run, _)| run).collect();
                return Err(filter.matches_nothing(&left, left.len() < runs.len()));
            }
            kept = narrowed;
        }
        if self.latest {
            keep_latest(runs, &mut kept);
        }
        Ok(kept)
    }
}

fn keep_latest(runs: &[Run], kept: &mut [bool]) {
    let configuration =
        |index: usize| (runs[index].config(), runs[index].workload(), naming::pool(&runs[index]));
    let age = |index: usize| (kept[index], runs[index].text(Fact::Date), runs[index].id());
    let newest_first = sorted_indices(runs.len(), &|a, b| {
        (runs[a].config().cmp(&runs[b].config()))
            .then_with(|| (configuration(a), age(b)).cmp(&(configuration(b), age(a))))
    });
    for pair in newest_first.windows(2) {
        if configuration(pair[0]) == configuration(pair[1]) {
            kept[pair[1]] = false;
        }
    }
}

impl Test {
    fn read(key: &str, text: &str, items: Vec<&str>, number: f64) -> Result<Test> {
        let each = |read: &dyn Fn(&str) -> String| items.iter().map(|item| read(item)).collect::<Vec<_>>();
        Ok(match key {
            "id" if !is_id_list(text) => {
                return Err(Error::new(format!("`{text}` is not a list of run ids")).fix(format!(
                    "give {SHORTEST_ID} to 12 hexadecimal digits of each; --columns id shows them"
                )));
            }
            "id" => Test::Ids(each(&str::to_string)),
            "workload" => Test::Workloads(each(&standard_workload)),
            "hardware" => Test::Text(Fact::Hardware, each(&hardware::key)),
            "search" => Test::Words(text.split_ascii_whitespace().map(str::to_ascii_lowercase).collect()),
            "min-speed" => Test::Between(Fact::Speed, number, f64::MAX),
            "max-e2el" => Test::Between(Fact::E2el, 0.0, number),
            "max-ttft" => Test::Between(Fact::Ttft, 0.0, number),
            "gpus" | "concurrency" => {
                let counts = items.iter().map(|item| number::parse_count(item)).collect::<Option<_>>();
                let error =
                    || Error::new(format!("`{key}` must be numbers, not `{text}`")).fix("write it as in 4,8");
                Test::Counts(Fact::parse(key)?, counts.ok_or_else(error)?)
            }
            // A name may itself hold a comma, so the whole text is a candidate too.
            _ => Test::Text(
                Fact::parse(key)?,
                each(&str::to_string).into_iter().chain([text.into()]).collect(),
            ),
        })
    }

    fn passes(&self, run: &Run) -> bool {
        let is_any =
            |values: &[String], text: &str| values.iter().any(|value| value.eq_ignore_ascii_case(text));
        match self {
            Test::Ids(ids) => ids.iter().any(|id| run.id().starts_with(id)),
            Test::Text(Fact::Date, dates) => dates.iter().any(|date| run.text(Fact::Date).starts_with(date)),
            Test::Text(Fact::Model, models) => {
                let model = run.text(Fact::Model);
                [model, model_title(model), run.text(Fact::ModelName)].iter().any(|name| is_any(models, name))
            }
            Test::Text(fact, values) => is_any(values, run.text(*fact)),
            Test::Workloads(names) => is_any(names, run.workload()),
            Test::Counts(fact, counts) => run.number(*fact).is_some_and(|count| counts.contains(&count)),
            Test::Between(fact, least, most) => {
                run.number(*fact).is_some_and(|value| (*least..=*most).contains(&value))
            }
            Test::Words(words) => {
                let mut text =
                    [&naming::workload(run), " ", &naming::details(run), " ", run.text(Fact::Model)].concat();
                text.make_ascii_lowercase();
                words.iter().all(|word| text.contains(word))
            }
        }
    }
}

impl Filter {
    fn matches_nothing(&self, runs: &[&Run], is_narrowed: bool) -> Error {
        let Filter { key, written, test } = self;
        let others = if is_narrowed { " together with the other keys" } else { "" };
        let error = Error::new(format!("no run matches {key}={written}{others}"));
        let numbers = |fact| {
            crate::order::sorted(runs.iter().filter_map(|run| run.number(fact)).collect(), &f64::total_cmp)
        };
        let texts = |text: &dyn Fn(&Run) -> &str| {
            distinct(&mut runs.iter().map(|run| text(run))).into_iter().map(str::to_string).collect()
        };
        let (mut present, field): (Vec<String>, &str) = match test {
            Test::Ids(_) | Test::Words(_) => return error.fix(format!("loosen or remove `{key}`")),
            Test::Text(fact, _) => (texts(&|run| run.text(*fact)), fact.id()),
            Test::Workloads(_) => (texts(&Run::workload), "isl=N --fill osl"),
            Test::Counts(fact, _) => (numbers(*fact).into_iter().map(plain).collect(), fact.id()),
            Test::Between(fact, ..) => {
                let values = numbers(*fact);
                let range = values.first().zip(values.last());
                (
                    range
                        .map(|(low, high)| format!("{} to {}", plain(*low), plain(*high)))
                        .into_iter()
                        .collect(),
                    fact.id(),
                )
            }
        };
        if present.is_empty() {
            let example = if matches!(test, Test::Workloads(_) | Test::Between(..)) { "N" } else { written };
            return error.fix(format!(
                "these runs do not state it; `{key}` only selects, --fill {field}={example} supplies"
            ));
        }
        present.dedup();
        if present.len() > MOST_VALUES_LISTED {
            present.truncate(MOST_VALUES_LISTED);
            present.push("...".into());
        }
        error.fix(format!("the values present are {}", present.join(", ")))
    }
}

/// Whether `text` could be the value of the `id` key.
pub fn is_id_list(text: &str) -> bool {
    let is_id =
        |id: &str| (SHORTEST_ID..=12).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.split(',').map(str::trim).all(is_id)
}

/// `1024/8192` and `1k8k` are both `1k/8k`.
fn standard_workload(text: &str) -> String {
    let sides = text.split_once('/').or_else(|| text.find('k').map(|end| text.split_at(end + 1)));
    let side = |side: &str| number::parse_count(side).map_or(side.to_string(), number::tokens);
    sides.map_or(text.to_string(), |(input, output)| format!("{}/{}", side(input), side(output)))
}
