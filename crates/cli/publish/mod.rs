//! What the publishing commands share: the disk, the terminal and the built-in files, as the site crate wants them.

pub mod disk;
pub mod host_args;
pub mod output;
pub mod preview;
pub mod record;
pub mod replace;
pub mod site_args;

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::{Duration, Instant};

use include_dir::{Dir, DirEntry};
use indicatif::ProgressBar;
use wattsheet_core::{Result, View, power};
use wattsheet_import::Options;
use wattsheet_render::escape;
use wattsheet_site::{Config, Embedded, Files, Listener, Source};

use self::disk::Disk;
use crate::embedded::SITE_TEMPLATES;
use crate::{console, files};

/// A build that is quicker than this shows no progress.
const QUICK: Duration = Duration::from_millis(300);

/// The files of a folder of `site-templates/`, named from that folder.
pub fn embedded(folder: &str) -> Files {
    let mut files = Files::default();
    let mut pending: Vec<&'static Dir<'_>> = SITE_TEMPLATES.get_dir(folder).into_iter().collect();
    while let Some(next) = pending.pop() {
        for entry in next.entries() {
            match entry {
                DirEntry::Dir(inner) => pending.push(inner),
                DirEntry::File(file) => {
                    files.insert(
                        files::name_of(file.path().strip_prefix(folder).unwrap_or(file.path())),
                        file.contents(),
                    );
                }
            }
        }
    }
    files
}

/// The sources that `--demo` stands for. They need [`add_demo_runs`].
pub fn demo_sources() -> Result<Vec<Source>> {
    Ok(Config::read(&embedded("demo"))?.sources.into_iter().filter(|source| !source.is_aside).collect())
}

/// Puts the files of [`demo_sources`] within reach of `disk`.
pub fn add_demo_runs(disk: &mut Disk) {
    let demo = embedded("demo");
    let runs = demo.iter().filter(|(path, _)| format!("demo/{path}").starts_with(crate::demo::FOLDER));
    runs.for_each(|(path, content)| disk.memory.insert(path, content.to_vec()));
}

/// Flags win over a source's own settings.
pub fn add_flags(options: &mut Options, flags: &Options) {
    options.fill.extend_from_slice(&flags.fill);
    options.set.extend_from_slice(&flags.set);
    options.map.extend_from_slice(&flags.map);
    options.from = flags.from.clone().or(options.from.take());
    options.power_log = flags.power_log.clone().or(options.power_log.take());
    options.lenient |= flags.lenient;
}

/// The configuration's view. A power log is there to be used, so it makes `measured` the default power set.
pub fn starting_view(config: &Config, flags: &Options) -> Result<View> {
    let is_logged = |source: &Source| source.power_log.is_some() && !source.is_aside;
    let has_log = flags.power_log.is_some() || config.sources.iter().any(is_logged);
    config.view.with(
        (has_log && config.view.get("power-set").is_none()).then_some(("power-set", power::MEASURED_SET)),
    )
}

/// Adds an embed's files to `folder`, and tells whether it has any.
pub fn write_embedded(folder: &Path, embedded: &Embedded) -> Result<bool> {
    let all: Files = embedded
        .runtime
        .iter()
        .chain(embedded.files.iter())
        .map(|(path, content)| (path, content.to_vec()))
        .collect();
    let has_files = all.iter().len() > 0;
    if has_files {
        output::write(folder, &all, record::Writer::Embeds)?;
    }
    Ok(has_files)
}

/// Shows each warning once, and on a terminal what a long build is doing.
pub struct Progress {
    start: Instant,
    spinner: RefCell<Option<ProgressBar>>,
    warned: RefCell<HashSet<String>>,
}

impl Progress {
    pub fn new() -> Self {
        Progress { start: Instant::now(), spinner: RefCell::default(), warned: RefCell::default() }
    }
}

impl Listener for Progress {
    fn step(&self, task: &str) {
        if io::stderr().is_terminal() && self.start.elapsed() > QUICK {
            let mut spinner = self.spinner.borrow_mut();
            let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
            spinner.set_message(escape::terminal(task).into_owned());
            spinner.enable_steady_tick(Duration::from_millis(100));
        }
    }

    fn warn(&self, message: &str) {
        if self.warned.borrow_mut().insert(message.into()) {
            match &*self.spinner.borrow() {
                Some(spinner) => spinner.suspend(|| console::warn(message)),
                None => console::warn(message),
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.spinner.get_mut().iter().for_each(ProgressBar::finish_and_clear);
    }
}
