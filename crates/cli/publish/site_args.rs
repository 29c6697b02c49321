//! The arguments that say which site to build, for `build` and `serve`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use wattsheet_core::keys::{Key, KeyKind};
use wattsheet_core::{Error, Result};
use wattsheet_import::Options;
use wattsheet_site::{Build, CONFIG_FILE, Config, Format, Site, Source};

use super::disk::Disk;
use super::{Progress, add_flags};
use crate::files;
use crate::input::ReadingArgs;
use crate::keys::{KeyArgs, Scope};

/// A site's folder or its result files, and the flags that go over its configuration.
#[derive(Args)]
pub struct SiteArgs {
    /// A site's folder, or result files, folders and zips [default: this folder]
    #[arg(value_name = "DIR or FILE", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// The built-in demo site; with files, its 402 runs beside yours
    #[arg(long)]
    demo: bool,

    /// The site's name
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Where the site will be published; adds a sitemap and a 404 page
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    base_url: Option<String>,

    #[command(flatten)]
    reading: ReadingArgs,

    #[command(flatten)]
    keys: KeyArgs<SiteKeys>,
}

struct SiteKeys;

impl Scope for SiteKeys {
    fn takes(key: &Key) -> bool {
        matches!(key.kind, KeyKind::Assumption | KeyKind::Selection)
    }
}

enum Input<'a> {
    Demo,
    Folder(&'a Path),
    Results,
}

impl SiteArgs {
    fn input(&self) -> Result<Input<'_>> {
        let is_site = |folder: &Path| folder.join(CONFIG_FILE).is_file() || folder.join("content").is_dir();
        Ok(match (&self.paths[..], self.demo) {
            ([], true) => Input::Demo,
            ([], false) if is_site(Path::new("")) => Input::Folder(Path::new("")),
            ([], false) => {
                let error = Error::new(format!("this folder has no {CONFIG_FILE}"));
                return Err(error.fix("name result files, start a site with `wattsheet init`, or try --demo"));
            }
            ([folder], false) if is_site(folder) => Input::Folder(folder),
            ([config], false) if config.ends_with(CONFIG_FILE) && config.is_file() => {
                Input::Folder(config.parent().unwrap_or(config))
            }
            _ => Input::Results,
        })
    }

    /// Where the site's files are.
    pub fn disk(&self) -> Result<Disk> {
        let mut disk = Disk::new(Path::new(""));
        match self.input()? {
            Input::Demo => disk = Disk::in_memory(super::embedded("demo")),
            Input::Folder(folder) => disk = Disk::new(folder),
            Input::Results => {
                let is_file =
                    |path: &&PathBuf| !files::is_standard_input(path) && !files::name_of(path).contains('*');
                for path in self.paths.iter().filter(is_file) {
                    path.metadata().map_err(|cause| files::unreadable(&files::name_of(path), &cause))?;
                }
                for path in self.paths.iter().filter(|path| files::is_standard_input(path)).take(1) {
                    disk.memory.insert(files::name_of(path), files::read(path)?);
                }
                if self.demo {
                    super::add_demo_runs(&mut disk);
                }
            }
        }
        Ok(disk)
    }

    /// The inputs that the command line names, which a build may not have had to read.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        self.paths.iter().chain(&self.reading.power_log).cloned().collect()
    }

    pub fn build(&self, disk: &Disk, format: Format) -> Result<Site> {
        // However early the build fails, a preview must notice when these come back or change.
        disk.watch(&disk.root().join(CONFIG_FILE));
        self.reading.power_log.iter().for_each(|log| _ = disk.watch(log));
        let results_only = matches!(self.input()?, Input::Results);
        let flags = self.reading.options()?;
        let mut config = if results_only { Config::default() } else { Config::read(disk)? };
        config.sources.iter_mut().for_each(|source| add_flags(&mut source.options, &flags));
        if results_only {
            config.sources = self.sources(flags.clone())?;
        }
        config.view = self.keys.over(super::starting_view(&config, &flags)?)?;
        config.title = self.title.clone().unwrap_or(config.title);
        self.base_url.iter().try_for_each(|url| config.set_base_url(url))?;
        let (theme, assets, progress) =
            (super::embedded("theme"), crate::embedded::assets(), Progress::new());
        let mut build = Build::new(disk, &config, &theme, &assets, &progress);
        (build.format, build.results_only) = (format, results_only);
        build.command_files = matches!(self.input()?, Input::Demo).then(|| "--demo".into());
        build.run()
    }

    fn sources(&self, flags: Options) -> Result<Vec<Source>> {
        let mut sources = if self.demo { super::demo_sources()? } else { Vec::new() };
        sources.iter_mut().for_each(|source| add_flags(&mut source.options, &flags));
        let names: Vec<String> = self.paths.iter().map(|path| files::name_of(path)).collect();
        let mut own = Source::new(names, flags);
        own.name = "Result files".into();
        sources.push(own);
        Ok(sources)
    }
}
