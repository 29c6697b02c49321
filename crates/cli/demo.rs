//! The 402 InferenceMAX runs that `--demo` stands for.

use include_dir::{Dir, File};
use wattsheet_core::{Fact, Result};
use wattsheet_import::{Importer, Input, Options};

use crate::embedded::SITE_TEMPLATES;
use crate::files;

/// Where the runs are in `site-templates/`.
pub const FOLDER: &str = "demo/data/inferencemax";

/// Whose they are.
pub const CREDIT: &str = "Benchmark results from InferenceMAX, by SemiAnalysis, December 2025.";

/// Reads the demo's runs into `importer`, each with the day that it was published.
pub fn add(importer: &mut Importer, options: &Options) -> Result<()> {
    let dated = |file: &'static File| {
        let name = files::name_of(file.path().strip_prefix(FOLDER).unwrap_or(file.path()));
        (if name == "agg_bmk_additional.json" { "2025-12-21" } else { "2025-12-15" }, name, file.contents())
    };
    let mut all: Vec<_> =
        SITE_TEMPLATES.get_dir(FOLDER).into_iter().flat_map(Dir::files).map(dated).collect();
    // `compare` takes the first of two equal runs as the one before.
    all.sort();
    for (date, name, content) in all {
        let mut options = options.clone();
        options.fill.push((Fact::Date.id().into(), date.into()));
        importer.add(Input::bytes(name, content), &options)?;
    }
    Ok(())
}
