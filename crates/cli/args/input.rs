//! The arguments that say which runs to read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use wattsheet_core::{Dataset, Error, Medium, Result, View, history, notes};
use wattsheet_import::measurement::{LOG_FILE, TIMELINE_FILE};
use wattsheet_import::{Importer, Loaded, Options};
use wattsheet_render::Kind;
use wattsheet_site::{CONFIG_FILE, SourceFile};

use crate::args::config::{prefer_measured_power, reports_logged_power};
use crate::args::reading::ReadingArgs;
use crate::args::sources::Sources;
use crate::io::paths::name_of;
use crate::io::{console, demo, files};

/// Files, and how to read them.
#[derive(Args, Clone, Debug)]
pub struct InputArgs {
    /// Result files, folders or zips, or - for standard input [default: the site's sources]
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,

    /// Use the built-in 402 InferenceMAX runs of December 2025
    #[arg(long)]
    pub demo: bool,

    /// Take sources, facts and assumptions from this site [default: without FILE, this folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub site: Option<PathBuf>,

    #[command(flatten)]
    pub reading: ReadingArgs,
}

impl InputArgs {
    /// Does a command's `work` on what the arguments name.
    pub fn with<T>(&self, work: impl FnOnce(&Inputs<'_>) -> Result<T>) -> Result<T> {
        let is_here = self.files.is_empty() && !self.demo && Path::new(CONFIG_FILE).is_file();
        let site = self.site.as_deref().or(is_here.then_some(Path::new("")));
        let inputs = Inputs { args: self, site: site.map(Sources::open).transpose()? };
        work(&inputs).map_err(|error| inputs.advise(error))
    }
}

/// What the arguments name.
pub struct Inputs<'a> {
    args: &'a InputArgs,
    site: Option<Sources>,
}

/// One place that runs come from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Demo,
    Site(&'a Sources),
    /// A file, a folder or `-`.
    Path(&'a Path),
}

impl Inputs<'_> {
    /// The keys that come with the runs, for flags to go over.
    pub fn view(&self) -> Result<View> {
        let mut view = self.site_view()?;
        let has_logged_power = self.site.as_ref().is_some_and(|site| {
            self.site_files().into_iter().any(|file| reports_logged_power(site.source_of(file)))
        });
        if self.args.reading.power_log.is_some() || has_logged_power {
            prefer_measured_power(&mut view)?;
        }
        Ok(view)
    }

    /// Reads the runs and prints the importer's warnings. Every run has what its energy needs.
    pub fn load(&self) -> Result<Dataset> {
        self.read(&self.origins(), &self.flags(true)?)
    }

    /// Reads runs that may lack their hardware, GPU count or lengths.
    pub fn load_without_energy(&self) -> Result<Dataset> {
        self.read(&self.origins(), &self.flags(false)?)
    }

    /// The same, with the logs that measured them.
    pub fn load_with_logs(&self) -> Result<Loaded> {
        self.read_whole(&self.origins(), &self.flags(false)?)
    }

    /// Whether any results are named, by the arguments or a site.
    pub fn has_results(&self) -> bool {
        !self.origins().is_empty()
    }

    /// Reads runs to compare. Where exactly two inputs are named, each is one side.
    pub fn load_sides(&self) -> Result<Dataset> {
        let [Origin::Path(first), Origin::Path(second)] = self.origins()[..] else {
            return self.load_without_energy();
        };
        let flags = self.flags(false)?;
        let side = |path| Ok((name_of(path), self.read(&[Origin::Path(path)], &flags)?));
        Ok(Dataset::of_sides([side(first)?, side(second)?]))
    }

    /// Whom the site credits for the runs, or nothing.
    pub fn site_credit(&self) -> String {
        let Some(site) = &self.site else { return String::new() };
        let mut credits: BTreeSet<&str> =
            self.site_files().into_iter().map(|file| site.source_of(file).credit.as_str()).collect();
        credits.remove("");
        Vec::from_iter(credits).join("; ")
    }

    /// Warns of assumptions that do nothing for `hardware`, or look mistaken, in the words that they were given in.
    pub fn warn_of_assumptions(&self, view: &View, hardware: &[&str]) {
        let of_site = notes::assumption_warnings(&self.site_view().unwrap_or_default(), hardware);
        for warning in notes::assumption_warnings(view, hardware) {
            let medium = if of_site.contains(&warning) { Medium::Config } else { Medium::Terminal };
            console::warn(&warning.worded(medium));
        }
    }

    /// Warns if a figure of `kind` rests on runs that their newest tests fell short of.
    pub fn warn_of_outdated(&self, kind: Kind, dataset: &Dataset, view: &View) {
        if kind.takes_best_runs(view)
            && let Some(outdated) = history::outdated(dataset, view)
        {
            console::warn(&outdated.warning().worded(Medium::Terminal));
        }
    }

    /// `error`, in the site's words if a power figure is missing there. Other keys are for this command alone.
    fn advise(&self, error: Error) -> Error {
        let needs_power = error.missing.iter().any(|key| key.starts_with("kw."));
        if needs_power { error.worded_for(self.medium()) } else { error }
    }

    fn site_view(&self) -> Result<View> {
        self.site.as_ref().map_or(Ok(View::default()), |site| site.config.assumptions())
    }

    /// The site's files that are among the inputs.
    fn site_files(&self) -> Vec<&SourceFile> {
        match &self.site {
            None => Vec::new(),
            Some(site) if self.args.files.is_empty() => site.reported().collect(),
            Some(site) => self.args.files.iter().flat_map(|path| site.within(path)).collect(),
        }
    }

    /// Where the user says how the files are read: in the site, if it has them all and no flag has a say.
    fn medium(&self) -> Medium {
        let InputArgs { files, demo, reading, .. } = self.args;
        let has_all = |site: &Sources| files.iter().all(|path| !site.within(path).is_empty());
        let is_up_to_site = self.site.as_ref().is_some_and(has_all) && !demo && !reading.is_given();
        if is_up_to_site { Medium::Config } else { Medium::Terminal }
    }

    fn flags(&self, requires_energy: bool) -> Result<Options> {
        let mut options = self.args.reading.options()?;
        options.require_energy = requires_energy;
        options.medium = self.medium();
        // A measurement's own timeline places its runs better than its log alone could.
        if let (Some(log), [folder]) = (&self.args.reading.power_log, &self.args.files[..])
            && *log == folder.join(LOG_FILE)
            && folder.join(TIMELINE_FILE).is_file()
        {
            options.power_log = None;
        }
        Ok(options)
    }

    /// Where the runs come from, in the order that they are read.
    fn origins(&self) -> Vec<Origin<'_>> {
        let mut origins = Vec::new();
        if self.args.demo {
            origins.push(Origin::Demo);
        }
        if self.args.files.is_empty() {
            origins.extend(self.site.as_ref().map(Origin::Site));
        }
        origins.extend(self.args.files.iter().map(|path| Origin::Path(path)));
        origins
    }

    fn read(&self, origins: &[Origin<'_>], flags: &Options) -> Result<Dataset> {
        Ok(self.read_whole(origins, flags)?.dataset)
    }

    fn read_whole(&self, origins: &[Origin<'_>], flags: &Options) -> Result<Loaded> {
        if origins.is_empty() {
            return Err(Error::new("no results were named")
                .fix(demo::or_try_it("name a file, a folder or - for standard input")));
        }
        let loaded = self.import(origins, flags).and_then(Importer::finish);
        let loaded = loaded.map_err(|error| error.worded_for(flags.medium))?;
        for warning in &loaded.advised_warnings {
            console::warn(&warning.worded(flags.medium));
        }
        Ok(loaded)
    }

    fn import(&self, origins: &[Origin<'_>], flags: &Options) -> Result<Importer> {
        let of_sources = self.site.as_ref().map_or(Ok(Vec::new()), |site| site.options(flags))?;
        let mut importer = Importer::new();
        for &origin in origins {
            match origin {
                Origin::Demo if origins.len() == 1 => demo::add(&mut importer, flags)?,
                Origin::Demo => demo::add(&mut importer, &demo::beside_others(flags))?,
                Origin::Site(site) => site.add_reported(&mut importer, &of_sources)?,
                Origin::Path(path) => files::each(path, &mut |path, input| match self
                    .site
                    .as_ref()
                    .and_then(|site| site.within(path).pop())
                {
                    Some(file) => importer.add(input.path(&file.path), &of_sources[file.source]),
                    None => importer.add(input, flags),
                })?,
            }
        }
        Ok(importer)
    }
}
