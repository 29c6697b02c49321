//! The arguments that say which runs to read, and how.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueHint};
use wattsheet_core::compare::Sides;
use wattsheet_core::{Dataset, Error, Result};
use wattsheet_import::{FORMATS, Importer, Options, read_power_log};
use wattsheet_render::escape;

use crate::{console, demo, files};

/// Files, and how to read them.
#[derive(Args, Clone, Debug)]
pub struct InputArgs {
    /// Result files, folders or zips, or - for standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,

    /// Use the built-in 402 InferenceMAX runs of December 2025
    #[arg(long)]
    pub demo: bool,

    #[command(flatten)]
    pub reading: ReadingArgs,
}

/// How to read files.
#[derive(Args, Clone, Debug)]
pub struct ReadingArgs {
    /// Supply a fact that the files lack, such as hardware=h200 or gpus=8
    #[arg(long, value_name = "FIELD=VALUE", value_parser = pair, help_heading = HEADING)]
    pub fill: Vec<(String, String)>,

    /// Replace a fact that the files state
    #[arg(long, value_name = "FIELD=VALUE", value_parser = pair, help_heading = HEADING)]
    pub set: Vec<(String, String)>,

    /// Say which field a table's column is, such as throughput=output_tok_s
    #[arg(long, value_name = "COLUMN=FIELD", value_parser = column_pair, help_heading = HEADING)]
    pub map: Vec<(String, String)>,

    /// Read the files as this format, whatever they look like
    #[arg(long, value_name = "FORMAT", value_parser = PossibleValuesParser::new(FORMATS), ignore_case = true)]
    #[arg(help_heading = HEADING)]
    pub from: Option<String>,

    /// Leave out unreadable runs, and take the whole runs of a cut-off file
    #[arg(long, help_heading = HEADING)]
    pub lenient: bool,

    /// Take each run's measured power from an nvidia-smi CSV log
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = HEADING)]
    pub power_log: Option<PathBuf>,
}

const HEADING: &str = "Reading";

impl ReadingArgs {
    /// The importer's options. They refuse runs that lack a fact that energy needs.
    pub fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        (options.fill, options.set, options.map) = (self.fill.clone(), self.set.clone(), self.map.clone());
        options.from = self.from.as_deref().map(str::to_ascii_lowercase);
        options.lenient = self.lenient;
        options.command = command_line();
        if let Some(path) = &self.power_log {
            options.power_log = Some(read_power_log(&files::name_of(path), &files::read(path)?)?);
        }
        Ok(options)
    }
}

impl InputArgs {
    /// Reads the runs and prints the importer's warnings. Every run has what its energy needs.
    pub fn load(&self) -> Result<Dataset> {
        self.load_with(&self.reading.options()?)
    }

    /// Reads runs that may lack their hardware, GPU count or lengths.
    pub fn load_without_energy(&self) -> Result<Dataset> {
        let mut options = self.reading.options()?;
        options.require_energy = false;
        self.load_with(&options)
    }

    /// Reads runs to compare. Where exactly two inputs are named, each is one side.
    pub fn load_sides(&self) -> Result<Sided> {
        let ([first, second], false) = (&self.files[..], self.demo) else {
            return Ok(Sided { dataset: self.load_without_energy()?, inputs: None });
        };
        let load =
            |path: &PathBuf| InputArgs { files: vec![path.clone()], ..self.clone() }.load_without_energy();
        let ((mut runs, mut skipped), (more_runs, more_skipped)) =
            (load(first)?.into_parts(), load(second)?.into_parts());
        let inputs = Some((runs.len(), [first, second].map(|path| files::name_of(path))));
        runs.extend(more_runs);
        skipped.extend(more_skipped);
        Ok(Sided { dataset: Dataset::new(runs, skipped), inputs })
    }

    fn load_with(&self, options: &Options) -> Result<Dataset> {
        if self.files.is_empty() && !self.demo {
            return Err(Error::new("no results were named")
                .fix("name a file, a folder or - for standard input, or try --demo"));
        }
        let mut importer = Importer::new();
        if self.demo {
            demo::add(&mut importer, options)?;
        }
        for path in &self.files {
            files::add(&mut importer, path, &files::name_of(path), options)?;
        }
        finish(importer)
    }
}

/// The runs of both sides of a comparison.
pub struct Sided {
    pub dataset: Dataset,
    /// The first input's number of runs, and both inputs' names.
    inputs: Option<(usize, [String; 2])>,
}

impl Sided {
    pub fn sides(&self) -> Sides<'_> {
        self.inputs
            .as_ref()
            .map_or(Sides::Detect, |(count, [first, second])| Sides::Inputs(*count, [first, second]))
    }
}

/// The importer's runs, after printing its warnings.
pub fn finish(importer: Importer) -> Result<Dataset> {
    let loaded = importer.finish()?;
    loaded.warnings.iter().for_each(|warning| console::warn(warning));
    Ok(loaded.dataset)
}

/// Splits `NAME=VALUE` at its first `=`.
pub fn pair(text: &str) -> std::result::Result<(String, String), String> {
    owned(text.split_once('='))
}

/// A column's name may hold `=`, and a field's never does.
fn column_pair(text: &str) -> std::result::Result<(String, String), String> {
    owned(text.rsplit_once('='))
}

fn owned(pair: Option<(&str, &str)>) -> std::result::Result<(String, String), String> {
    match pair {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.trim().into())),
        _ => Err("write a name, then `=`, then its value".into()),
    }
}

/// What the user typed, ready to paste again.
fn command_line() -> String {
    let words = std::env::args_os().skip(1).map(|word| escape::shell(&word.to_string_lossy()));
    std::iter::once("wattsheet".into()).chain(words).collect::<Vec<_>>().join(" ")
}
