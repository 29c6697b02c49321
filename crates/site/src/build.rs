//! A whole site, made in memory before anything is written.

use std::collections::BTreeMap;

use wattsheet_core::{Error, Result};
use wattsheet_render::Assets;

use crate::config::Config;
use crate::content::{CONTENT, Page};
use crate::figure::Figures;
use crate::generated::Generator;
use crate::layout::Layout;
use crate::library::{Library, Request};
use crate::project::{Files, Project, visible_files};
use crate::theme::{self, Templates};
use crate::{Listener, links};

/// What a build writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Live pages.
    Html,
    /// Markdown with SVG files.
    Markdown,
}

impl Format {
    pub(crate) fn extension(self) -> &'static str {
        if self == Format::Html { "html" } else { "md" }
    }
}

/// Everything that a site is made from.
#[non_exhaustive]
pub struct Build<'a> {
    /// What to write.
    pub format: Format,
    /// The site is only result files: the project's own pages and theme are not read, and the table of every
    /// run comes first.
    pub results_only: bool,
    /// The words that give a command the runs of the report, such as `--demo`, where they are not its files.
    pub command_files: Option<String>,
    pub(crate) config: &'a Config,
    pub(crate) assets: &'a Assets,
    pub(crate) listener: &'a dyn Listener,
    project: &'a dyn Project,
    theme: &'a Files,
}

/// A finished site.
#[derive(Debug)]
#[non_exhaustive]
pub struct Site {
    /// Every file.
    pub files: Files,
    /// How many are pages.
    pub pages: usize,
    /// How many runs were read.
    pub runs: usize,
}

impl<'a> Build<'a> {
    /// A build of live pages. `theme` holds the built-in `templates/` and `static/`.
    pub fn new(
        project: &'a dyn Project,
        config: &'a Config,
        theme: &'a Files,
        assets: &'a Assets,
        listener: &'a dyn Listener,
    ) -> Self {
        Build {
            format: Format::Html,
            results_only: false,
            command_files: None,
            config,
            assets,
            listener,
            project,
            theme,
        }
    }

    /// The site, or the first thing that is wrong with it.
    pub fn run(&self) -> Result<Site> {
        let nothing = Files::default();
        let authored = if self.results_only { &nothing } else { self.project };
        let templates = Templates::new(self.theme, authored)?;
        let mut library = Library::new(self.project, &self.config.sources, self.listener)?;
        if library.has_report() {
            // First, so that a fault in a source is not blamed on whichever marker happens to need it.
            library.load(&Request::default())?;
        }
        let mut figures = Figures::default();
        let (markdown, attachments) =
            visible_files(authored, CONTENT, usize::MAX)?.into_iter().partition(|path| path.ends_with(".md"));
        let written = self.read_pages(markdown, &mut library, &mut figures)?;
        let (mut pages, mut files) = Generator::run(self, &templates, &mut library, &mut figures, written)?;
        if !pages.iter().any(|page| page.stem == "index") {
            let error = Error::new("the site has no results, and no content/index.md");
            return Err(error.fix("add result files to a [[source]] of wattsheet.toml, or try --demo"));
        }
        let theme = if self.format == Format::Html { self.theme } else { &nothing };
        let (statics, published) = theme::static_files(theme, authored)?;
        Layout::new(self, &templates, &figures, &pages, &published).write(&mut files)?;
        self.copy(&statics, attachments, &library, &mut files)?;
        links::check(
            &pages.iter_mut().flat_map(|page| std::mem::take(&mut page.links)).collect::<Vec<_>>(),
            &files,
        )?;
        Ok(Site { files, pages: pages.len(), runs: library.distinct_runs().count() })
    }

    fn read_pages(
        &self,
        paths: Vec<String>,
        library: &mut Library<'_>,
        figures: &mut Figures,
    ) -> Result<BTreeMap<String, Page>> {
        let base = self.config.assumptions()?;
        let mut pages = BTreeMap::new();
        for file in paths {
            let page = Page::read(&file, self.format.extension(), &base, library, figures);
            let Some(page) = page.map_err(|error| error.in_file(&file))? else { continue };
            page.front
                .doubts
                .iter()
                .for_each(|doubt| self.listener.warn(&doubt.clone().in_file(&file).to_string()));
            if let Some(other) = pages.insert(page.stem.clone(), page) {
                return Err(claimed_twice(&other.stem).in_file(file));
            }
        }
        Ok(pages)
    }

    /// Adds the author's other files. Results kept beside a page are not among them: a raw log may hold secrets.
    fn copy(
        &self,
        statics: &Files,
        attachments: Vec<String>,
        library: &Library<'_>,
        files: &mut Files,
    ) -> Result<()> {
        let mut add = |path: &str, content: Vec<u8>, origin: &str| match files.get(path) {
            Some(present) if present != content => Err(claimed_twice(path).in_file(origin)),
            _ => {
                files.insert(path, content);
                Ok(())
            }
        };
        statics
            .iter()
            .try_for_each(|(path, content)| add(path, content.into(), &format!("static/{path}")))?;
        let mut attachments = attachments.iter().filter(|path| !library.is_results(path));
        attachments.try_for_each(|path| add(&path[CONTENT.len() + 1..], self.project.read(path)?, path))
    }
}

pub(crate) fn claimed_twice(path: &str) -> Error {
    Error::new(format!("the site already has another `{path}`")).fix("rename this file")
}
