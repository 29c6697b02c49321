//! Refreshes the marked figures of any Markdown file, and nothing else in it.

use std::collections::HashSet;

use wattsheet_core::{Error, Result, View};
use wattsheet_import::Options;
use wattsheet_render::Kind;

use crate::config::Config;
use crate::content::{line_before, margin};
use crate::embed::{Embedded, Host};
use crate::figure::Figure;
use crate::library::Library;
use crate::marker::{Marker, markers};
use crate::project::Project;
use crate::text::place;
use crate::{Listener, markdown};

/// Everything that a post's figures are made from.
#[non_exhaustive]
pub struct Update<'a> {
    /// How to read the files that no source of the configuration matches.
    pub reading: Options,
    /// Who made the data, for figures whose marker and sources do not say.
    pub credit: String,
    /// Where the method is explained, for figures whose marker does not say.
    pub method_url: String,
    project: &'a dyn Project,
    config: &'a Config,
    listener: &'a dyn Listener,
}

/// A post as it should be.
#[derive(Debug)]
#[non_exhaustive]
pub struct Updated {
    /// The whole post, and the files that it needs.
    pub post: Embedded,
    /// How many markers it has.
    pub markers: usize,
    /// The lines of those whose content changed.
    pub changed_lines: Vec<usize>,
}

impl<'a> Update<'a> {
    /// Markers take their assumptions, and their runs unless they name files, from `config`.
    pub fn new(project: &'a dyn Project, config: &'a Config, listener: &'a dyn Listener) -> Self {
        Update {
            reading: Options::default(),
            credit: String::new(),
            method_url: String::new(),
            project,
            config,
            listener,
        }
    }

    /// `text`, the content of the project's `file`, with every figure refreshed.
    pub fn run(&self, file: &str, text: &str, host: &Host<'_>) -> Result<Updated> {
        let found = markers(text).map_err(|error| error.in_file(file))?;
        let inside =
            |marker: &Marker| marker.inside().map_err(|error| error.in_file(file).at(place(marker.line)));
        let insides = found.iter().map(inside).collect::<Result<Vec<_>>>()?;
        let figures = self.figures(file, &found)?;
        let mut post = Post::new(host, &figures, self.config.assumptions()?);
        let line_end =
            if text.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" };
        let (mut new, mut done, mut changed_lines) = (String::new(), 0, Vec::new());
        for ((marker, figure), inside) in found.iter().zip(&figures).zip(insides) {
            let mut content = post.content(figure)?;
            if figure.is_block() {
                let margin = margin(text, marker).map_err(|error| error.in_file(file))?;
                let block = if content.is_empty() { "\n".into() } else { format!("\n\n{content}\n\n") };
                content = markdown::indented(&block, &margin, line_end);
            }
            let doubts = figure.doubt().into_iter().chain(opens_a_line(figure, text, marker));
            post.out.warnings.extend(doubts.map(|doubt| format!("{}: {doubt}", place(marker.line))));
            figure.idle_assumptions().iter().for_each(|note| self.listener.warn(note));
            changed_lines.extend((text[inside.clone()] != content).then_some(marker.line));
            new.extend([&text[done..inside.start], &content]);
            done = inside.end;
        }
        Ok(Updated { post: post.finish(new + &text[done..]), markers: found.len(), changed_lines })
    }

    fn figures(&self, file: &str, markers: &[Marker]) -> Result<Vec<Figure>> {
        let mut library = Library::new(self.project, &self.config.sources, self.listener)?;
        library.unlisted.options = self.reading.clone();
        let base = self.config.assumptions()?;
        let read = |marker: &Marker| {
            let mut figure = Figure::of_marker(marker, file, &base, &mut library)?;
            for (own, default) in
                [(&mut figure.about.credit, &self.credit), (&mut figure.about.method_url, &self.method_url)]
            {
                if own.is_empty() {
                    own.clone_from(default);
                }
            }
            figure.credit_files();
            figure.about.files.clear();
            Ok(figure)
        };
        markers.iter().map(read).collect()
    }
}

/// In Markdown, a comment at the start of a line makes the whole line HTML.
fn opens_a_line(figure: &Figure, text: &str, marker: &Marker) -> Option<String> {
    let rest = text[marker.span().end..].lines().next().unwrap_or_default();
    (!figure.is_block()
        && markdown::continuation(line_before(text, marker)).is_some()
        && !rest.trim().is_empty())
    .then(|| {
        "a value that starts a line switches off Markdown for the rest of that line; put a word before it"
            .into()
    })
}

/// What a post needs only once: the script, and a panel for each group.
struct Post<'a> {
    host: &'a Host<'a>,
    assumptions: View,
    live: Vec<&'a Figure>,
    groups_with_panel: HashSet<Option<&'a str>>,
    /// The figure that carries the script: a block if there is one, as a sentence is no place for it.
    script_bearer: Option<&'a Figure>,
    out: Embedded,
}

impl<'a> Post<'a> {
    fn new(host: &'a Host<'a>, figures: &'a [Figure], assumptions: View) -> Self {
        let is_live = |figure: &&Figure| match figure.view.value("mode") {
            "" => {
                figure.kind == Kind::Controls
                    && figures.iter().any(|other| other.view.value("mode") == "element")
            }
            mode => mode == "element",
        };
        let live: Vec<&Figure> = figures.iter().filter(is_live).collect();
        let panels = live.iter().filter(|figure| figure.kind == Kind::Controls);
        let groups_with_panel = panels.map(|figure| figure.view.get("group")).collect();
        let script_bearer = live.iter().find(|figure| figure.is_block()).or(live.first()).copied();
        Post { host, assumptions, live, groups_with_panel, script_bearer, out: Embedded::default() }
    }

    fn content(&mut self, figure: &'a Figure) -> Result<String> {
        let is_this = |other: &&Figure| std::ptr::eq(*other, figure);
        if self.live.iter().any(is_this) {
            let group = figure.view.get("group");
            let mut figures = vec![figure.among(&self.live)?];
            if figure.is_block() && self.group_uses_power(group) && self.groups_with_panel.insert(group) {
                figures.insert(0, Figure::controls(&self.panel_view(figure)?, &self.live)?);
            }
            return self.host.elements(
                &figures,
                self.script_bearer.as_ref().is_some_and(is_this),
                &mut self.out,
            );
        }
        if figure.view.value("mode") != "iframe" {
            return self.host.plain(figure, &mut self.out);
        }
        if !figure.is_block() {
            return figure.located(Err(Error::new("a value cannot be an iframe").fix("use mode=element")));
        }
        let controls =
            figure.brings_controls().then(|| Figure::controls(&figure.view, &[figure])).transpose()?;
        self.host.iframe(&controls.into_iter().chain([figure.clone()]).collect::<Vec<_>>(), &mut self.out)
    }

    fn group(&self, group: Option<&'a str>) -> impl Iterator<Item = &&'a Figure> {
        self.live.iter().filter(move |figure| figure.view.get("group") == group && figure.uses_power())
    }

    fn group_uses_power(&self, group: Option<&'a str>) -> bool {
        self.group(group).next().is_some()
    }

    /// A panel starts from the assumptions that all of its figures share, or else from the post's.
    fn panel_view(&self, figure: &'a Figure) -> Result<View> {
        let group = figure.view.get("group");
        if self.group(group).all(|other| other.view.assumptions == figure.view.assumptions) {
            return Ok(figure.view.clone());
        }
        self.assumptions.with(group.map(|group| ("group", group)))
    }

    fn finish(mut self, text: String) -> Embedded {
        if self
            .live
            .iter()
            .any(|figure| figure.uses_power() && !self.groups_with_panel.contains(&figure.view.get("group")))
        {
            let advice = "its live values have no controls; give them a line of <!-- wattsheet controls --><!-- /wattsheet -->";
            self.out.warnings.push(advice.into());
        }
        Embedded { text, ..self.out }
    }
}
