//! `wattsheet estimate`: the energy of the user's own query or usage export.

use std::path::PathBuf;

use clap::{ArgGroup, ValueHint};
use wattsheet_core::estimate::Estimates;
use wattsheet_core::keys::{Key, KeyKind};
use wattsheet_core::usage::UsageReport;
use wattsheet_core::{Result, View, validation};
use wattsheet_render::{Kind, csv, json, report};

use crate::args::format::TableFormatArgs;
use crate::args::input::{InputArgs, Inputs};
use crate::args::keys::{self, KeyArgs, Scope};
use crate::args::{measurements, usage};
use crate::commands::Status;
use crate::io::console;

const QUERY_KEYS: [&str; 6] =
    ["input-tokens", "output-tokens", "input-words", "output-words", "cached-tokens", "queries"];

const EXAMPLES: &str = "\
Examples:
  wattsheet estimate --demo --input-tokens 2000 --output-tokens 1500
  wattsheet estimate --demo --input-tokens 4k --output-tokens 1k --queries 1000000 --grid USA
  wattsheet estimate --demo --hardware h200 --input-tokens 60k --cached-tokens 58k --output-tokens 500 --explain
  wattsheet estimate --demo --usage export.csv --stand-in 'gpt-*=dsr1/fp8/h200'
  wattsheet estimate --demo --usage exports/ --group-by team,month --grid USA --format csv
  wattsheet estimate --demo --validate";

/// Estimate the energy of your own query, or of a usage export
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("at-speed", keys::as_answer_speed))]
#[command(mut_arg("stand-in", |flag| flag.requires("usage").conflicts_with_all(QUERY_KEYS)))]
#[command(mut_arg("group-by", |flag| flag.requires("usage").conflicts_with_all(QUERY_KEYS)))]
#[command(mut_arg("cache-in-input", |flag| flag.requires("usage").conflicts_with_all(QUERY_KEYS)))]
#[command(mut_arg("date-order", |flag| flag.requires("usage").conflicts_with_all(QUERY_KEYS)))]
#[command(group(ArgGroup::new("cache-reads").args(["usage", "cached-tokens"])))]
#[command(mut_arg("cached-cost", |flag| flag.requires("cache-reads")))]
pub struct Args {
    #[command(flatten)]
    format: TableFormatArgs,

    /// Price usage exports: files or folders of token counts, from ccusage, a provider or a log
    #[arg(long, value_name = "FILE", value_hint = ValueHint::AnyPath, conflicts_with_all = QUERY_KEYS)]
    usage: Vec<PathBuf>,

    /// Show how well the method predicts each workload when that one is left out
    #[arg(long, conflicts_with_all = QUERY_KEYS, conflicts_with_all = ["usage", "at-speed"])]
    validate: bool,

    /// Show each estimate's working: the configuration, its concurrency, and the shares of prompt and answer;
    /// with --usage, each group's tokens at each rate
    #[arg(long, conflicts_with = "validate")]
    explain: bool,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    keys: KeyArgs<Self>,
}

impl Scope for Args {
    fn takes(key: &Key) -> bool {
        (matches!(key.kind, KeyKind::Assumption | KeyKind::Query) && key.name != "length-unit")
            || keys::is_filter(key)
            || key.name == "at-speed"
    }
}

impl Args {
    pub fn run(mut self) -> Result<Status> {
        usage::take_exports(&mut self.usage, &mut self.input.files);
        self.input.with(|input| self.report(input))
    }

    fn report(&self, input: &Inputs<'_>) -> Result<Status> {
        let view = self.keys.view_for(input)?;
        let dataset = input.load()?;
        if self.validate {
            let format = self.format.without_csv("a validation")?;
            let held_out = validation::validate(&dataset, &view)?;
            format.print(|| report::validation(&held_out), || json::validation(&held_out))?;
        } else if self.usage.is_empty() {
            let format = self.format.without_csv("one query's estimate")?;
            let estimates = Estimates::new(&dataset, &view)?;
            let document = if self.explain { report::workings } else { report::estimates };
            format.print(|| document(&estimates), || json::estimates(&estimates))?;
        } else {
            let counts = usage::read(&self.usage, &view, self.input.reading.lenient)?;
            self.print_usage(&UsageReport::of_counts(&counts, &dataset, &view)?, &view)?;
        }
        measurements::note_ignored(&dataset, &view);
        input.warn_of_assumptions(&view, &dataset.hardware());
        if !self.validate {
            input.warn_of_outdated(Kind::Estimate, &dataset, &view);
        }
        Ok(Status::Done)
    }

    fn print_usage(&self, usage: &UsageReport, view: &View) -> Result<()> {
        let Some(format) = self.format.get() else {
            console::print(csv::usage(usage, view))?;
            // The file has no room for them.
            console::say(&usage.caption);
            usage.notes.iter().for_each(|note| console::say(note));
            return Ok(());
        };
        let document = if self.explain { report::usage_with_working } else { report::usage };
        format.print(|| document(usage), || json::usage(usage))
    }
}
