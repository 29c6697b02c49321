//! `wattsheet update`: refreshes the marked figures of Markdown files in place.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use wattsheet_core::keys::{Key, KeyKind};
use wattsheet_core::number::counted;
use wattsheet_core::{Error, Result};
use wattsheet_site::{CONFIG_FILE, Config, Update, Updated, utf8};

use super::Status;
use crate::input::ReadingArgs;
use crate::keys::{KeyArgs, Scope};
use crate::publish::disk::Disk;
use crate::publish::host_args::{HostArgs, with_host};
use crate::publish::replace::{self, Replacement};
use crate::publish::{self, Progress};
use crate::{console, files};

const EXAMPLES: &str = "\
A post marks each figure, and everything outside the markers stays as it is:
  <!-- wattsheet table data=results/*.json limit=5 -->
  <!-- /wattsheet -->

Examples:
  wattsheet update post.md
  wattsheet update README.md docs/*.md --check                  For CI: exit status 1 if one is stale
  wattsheet update post.md --mode element --out static --assets /";

/// Refresh the marked tables and figures in Markdown files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The files to refresh
    #[arg(value_name = "POST.md", required = true, value_hint = ValueHint::FilePath)]
    posts: Vec<PathBuf>,

    /// Change nothing; exit with status 1 if a figure is out of date
    #[arg(long)]
    check: bool,

    /// Where to write the script, modules and charts [default: the post's folder]
    #[arg(long, short, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// Give markers without `data` the built-in 402 InferenceMAX runs
    #[arg(long)]
    demo: bool,

    #[command(flatten)]
    host: HostArgs,

    #[command(flatten)]
    keys: KeyArgs<PostKeys>,

    #[command(flatten)]
    reading: ReadingArgs,
}

struct PostKeys;

impl Scope for PostKeys {
    fn takes(key: &Key) -> bool {
        key.kind == KeyKind::Assumption || key.name == "mode"
    }
}

struct Post<'a> {
    path: &'a Path,
    old: String,
    updated: Updated,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let posts = self.posts.iter().map(|path| self.refresh(path)).collect::<Result<Vec<_>>>()?;
        let stale: Vec<&Post<'_>> =
            posts.iter().filter(|post| !post.updated.changed_lines.is_empty()).collect();
        if self.check {
            let mut problems = posts.iter().flat_map(|post| self.problems(post)).peekable();
            let status = if problems.peek().is_some() { Status::Findings } else { Status::Done };
            problems.for_each(|problem| console::say(&problem));
            console::say(if status == Status::Done {
                "Every figure is up to date."
            } else {
                "Run this again without --check."
            });
            return Ok(status);
        }
        let replacements =
            stale.iter().map(|post| Replacement::prepare(post.path, &post.old, &post.updated.post.text));
        let replacements = replacements.collect::<Result<Vec<_>>>()?;
        for post in &posts {
            if self.writes_files()
                && publish::write_embedded(&self.folder(post.path), &post.updated.post)?
                && self.out.is_none()
            {
                console::note(&format!(
                    "publish {} with the post",
                    files::name_of(&self.folder(post.path).join("wattsheet"))
                ));
            }
        }
        replace::commit(replacements)?;
        for Post { path, updated, .. } in &posts {
            let (changed, all) = (updated.changed_lines.len(), counted(updated.markers, "figure"));
            console::say(&format!("{}: {changed} of {all} changed", files::name_of(path)));
        }
        Ok(Status::Done)
    }

    /// With `--assets` alone, the files are said to be there already.
    fn writes_files(&self) -> bool {
        self.out.is_some() || self.host.assets.is_none()
    }

    fn folder(&self, post: &Path) -> PathBuf {
        self.out.clone().unwrap_or_else(|| folder_of(post).into())
    }

    fn problems(&self, post: &Post<'_>) -> Vec<String> {
        let name = files::name_of(post.path);
        let stale = post
            .updated
            .changed_lines
            .iter()
            .map(|line| format!("{name}: line {line}: this figure is out of date"));
        let needed = post.updated.post.files.iter().map(|(path, _)| self.folder(post.path).join(path));
        let missing = needed
            .filter(|path| !path.is_file())
            .map(|path| format!("{name}: {} is missing", files::name_of(&path)));
        stale.chain(missing).collect()
    }

    fn refresh<'a>(&self, path: &'a Path) -> Result<Post<'a>> {
        let shown = files::name_of(path);
        if files::is_standard_input(path) {
            return Err(Error::new("a post is updated in place").fix("name its file"));
        }
        let old = utf8(&shown, files::read(path)?)?;
        let (mut disk, name) = project_of(path)?;
        let mut config = Config::read(&disk)?;
        if self.demo {
            config.sources = publish::demo_sources()?;
            publish::add_demo_runs(&mut disk);
        }
        let (mut reading, progress) = (self.reading.options()?, Progress::new());
        reading.command.clear();
        config.sources.iter_mut().for_each(|source| publish::add_flags(&mut source.options, &reading));
        config.view = self.keys.over(publish::starting_view(&config, &reading)?)?;
        let mut update = Update::new(&disk, &config, &progress);
        update.reading = reading;
        update.credit = self.host.credit.clone().unwrap_or_default();
        update.method_url = self.host.method.clone().unwrap_or_default();
        let url = self.host.assets.clone().map_or_else(|| way(folder_of(path), &self.folder(path)), Ok)?;
        let updated = with_host(url, |host| update.run(&name, &old, &host)).map_err(|mut error| {
            error.file = if error.file == name { shown.clone() } else { error.file };
            error
        })?;
        if updated.markers == 0 {
            console::warn(&format!("{shown} has no marker; `wattsheet update --help` shows one"));
        }
        if !self.writes_files() && updated.post.files.iter().len() > 0 {
            return Err(Error::new("its charts or iframes have files of their own")
                .in_file(shown)
                .fix("add --out DIR"));
        }
        updated.post.warnings.iter().for_each(|warning| console::warn(&format!("{shown}: {warning}")));
        Ok(Post { path, old, updated })
    }
}

fn folder_of(post: &Path) -> &Path {
    post.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The nearest folder above the post that has a configuration, else the post's own, and the post's name there.
/// Either way the result does not depend on where the command runs.
fn project_of(post: &Path) -> Result<(Disk, String)> {
    let folder = absolute(folder_of(post))?;
    let root = folder.ancestors().find(|above| above.join(CONFIG_FILE).is_file()).unwrap_or(&folder);
    let inner = folder.strip_prefix(root).unwrap_or(&folder).join(post.file_name().unwrap_or_default());
    Ok((Disk::new(root), files::name_of(&inner)))
}

/// The relative URL from one folder to another.
fn way(from: &Path, to: &Path) -> Result<String> {
    Ok(files::name_of(&pathdiff::diff_paths(absolute(to)?, absolute(from)?).unwrap_or(to.into())))
}

/// From the root and free of `..`, whether or not the folder exists yet.
fn absolute(folder: &Path) -> Result<PathBuf> {
    let full =
        std::path::absolute(folder).map_err(|cause| files::unreadable(&files::name_of(folder), &cause))?;
    let mut plain = PathBuf::new();
    for part in full.components() {
        if part == std::path::Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
    }
    Ok(plain)
}
