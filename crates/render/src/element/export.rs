//! Taking a view away: links, commands, snippets and files.

use wattsheet_core::estimate::Estimates;
use wattsheet_core::keys::{self, Form, KeyKind};
use wattsheet_core::power::{self, Basis};
use wattsheet_core::{Error, Result, Table, View};

use super::field::{self, folded};
use super::{Dress, Element, Kind, estimate};
use crate::{csv, escape, json};

/// Beyond this many runs a snippet is too long to paste into a post.
const MOST_EMBEDDED_RUNS: usize = 5000;

/// A way to take an element's figures away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// The page's address with the view in it.
    Link,
    /// Markdown with the assumptions.
    Markdown,
    /// The `wattsheet` command that gives the same.
    Command,
    /// A snippet for another page.
    Embed,
    /// A CSV file.
    Csv,
    /// A JSON file.
    Json,
    /// An SVG file.
    Svg,
    /// The SVG, for the browser to turn into a PNG.
    Png,
}

const EXPORTS: [(Export, &str, &str); 8] = [
    (Export::Link, "link", "Copy link"),
    (Export::Markdown, "markdown", "Copy as Markdown"),
    (Export::Command, "command", "Copy command"),
    (Export::Embed, "embed", "Embed this"),
    (Export::Csv, "csv", "Download CSV"),
    (Export::Json, "json", "Download JSON"),
    (Export::Svg, "svg", "Download SVG"),
    (Export::Png, "png", "Download PNG"),
];

impl Export {
    /// The export that a button's `data-action` names.
    pub fn from_action(action: &str) -> Option<Export> {
        EXPORTS.iter().find(|(_, name, _)| *name == action).map(|(export, ..)| *export)
    }

    /// Whether it is saved as a file, and not copied.
    pub fn is_file(self) -> bool {
        matches!(self, Export::Csv | Export::Json | Export::Svg | Export::Png)
    }
}

impl Element<'_> {
    fn shows_comparison(&self) -> bool {
        self.kind == Kind::Compare || (self.kind == Kind::Chart && self.view.value("chart") == "compare")
    }

    fn offers(&self, export: Export) -> bool {
        match export {
            Export::Link | Export::Embed => self.live.is_none_or(|live| live.is_site),
            Export::Command => !self.about.files.is_empty(),
            Export::Csv => !self.shows_comparison() && self.kind != Kind::Estimate,
            Export::Svg | Export::Png => self.kind == Kind::Chart,
            Export::Markdown | Export::Json => true,
        }
    }

    /// The text of an export. `url` is the finished link for [`Export::Link`], and the script's for [`Export::Embed`].
    pub fn export(&self, export: Export, url: &str) -> Result<String> {
        let view = self.table_view()?;
        match export {
            Export::Link => Ok(url.into()),
            Export::Markdown => self.markdown(),
            Export::Command => self.command(),
            Export::Embed if self.dataset.selected(self.view)?.len() > MOST_EMBEDDED_RUNS => {
                Err(Error::new("this view has too many runs for a snippet")
                    .fix("narrow it with the filters first"))
            }
            Export::Embed => {
                // The snippet's author is whoever takes it, and it leaves a reader's own runs behind.
                let dataset =
                    wattsheet_core::Dataset::of(self.dataset.runs().iter().filter(|run| !run.is_readers()));
                let about = super::About {
                    anchor: String::new(),
                    csv_url: String::new(),
                    files: String::new(),
                    ..self.about.clone()
                };
                Element { dataset: &dataset, about, live: None, ..self.clone() }.snippet(url)
            }
            Export::Svg | Export::Png => self.svg(),
            Export::Csv => Ok(csv::table(&Table::new(self.dataset, &view)?, &view.with([("columns", "")])?)),
            Export::Json if self.shows_comparison() => Ok(json::comparison(&self.comparison()?).to_string()),
            Export::Json if self.kind == Kind::Estimate => {
                Ok(json::estimates(&Estimates::new(self.dataset, &estimate::with_query(self.view)?)?)
                    .to_string())
            }
            Export::Json => Ok(json::table(&Table::new(self.dataset, &view)?, &[]).to_string()),
        }
    }

    fn command(&self) -> Result<String> {
        let view =
            if self.kind == Kind::Estimate { estimate::with_query(self.view)? } else { self.view.clone() };
        let view = without_custom_set(view, &self.dataset.hardware())?;
        let mut command = format!("wattsheet {} {}", self.kind.name(), self.about.files);
        for (name, value) in view.pairs() {
            let Some(key) = keys::find(name) else { continue };
            let applies = match key.kind {
                KeyKind::Query => self.kind == Kind::Estimate,
                KeyKind::Element => {
                    (name == "chart" && self.kind == Kind::Chart)
                        || (name == "baseline" && self.shows_comparison())
                }
                _ => true,
            };
            match (key.form, name.split_once('.')) {
                _ if !applies || (key.form == Form::Switch && value == "false") => {}
                (Form::Switch, _) => put!(command, " --{name}"),
                (_, Some((family, member))) => {
                    put!(command, " --{family} {}", escape::shell(&format!("{member}={value}")))
                }
                _ => put!(
                    command,
                    " --{name}{}{}",
                    if value.starts_with('-') { "=" } else { " " },
                    escape::shell(value)
                ),
            }
        }
        Ok(command)
    }
}

/// A reader does not have the author's own power set, so its figures go into the command one by one.
fn without_custom_set(view: View, hardware: &[&str]) -> Result<View> {
    if power::built_in().iter().any(|set| set.name == view.assumptions.power_set) {
        return Ok(view);
    }
    let mut spelt_out = view.with([("power-set", "")])?;
    for key in hardware {
        if let Some(power) =
            view.assumptions.hardware_power(key).ok().filter(|power| power.basis != Basis::Given)
        {
            spelt_out.set(&format!("kw.{key}"), &power.facility_kw.to_string())?;
        }
    }
    Ok(spelt_out)
}

/// Keys and values as a URL's query, with its `?`; empty where there are none.
pub fn link_query(pairs: &mut dyn Iterator<Item = (&str, &str)>) -> String {
    let mut query = String::new();
    for (name, value) in pairs {
        let separator = if query.is_empty() { '?' } else { '&' };
        put!(query, "{separator}{}={}", escape::url(name), escape::url(value));
    }
    query
}

pub(super) fn menu(element: &Element, dress: Dress) -> String {
    if dress == Dress::Plain {
        return String::new();
    }
    let offered = EXPORTS.iter().filter(|(export, ..)| element.offers(*export));
    let buttons: String = offered.map(|(_, action, label)| dress.button(action, "", "", label)).collect();
    let copied = match &element.state().copied {
        // Line ends are kept, as this text is copied by hand where the clipboard is closed.
        Some(Ok(text)) => {
            let lines: Vec<String> = text.split('\n').map(|line| escape::html(line).to_string()).collect();
            format!(
                r#"<textarea readonly rows="3" aria-label="The text to copy">{}</textarea>"#,
                lines.join("\n")
            )
        }
        Some(Err(error)) => field::problem(error),
        None => String::new(),
    };
    let content = format!(
        r#"<div class="ws-bar">{buttons}</div><p class="ws-help ws-copied" role="status"></p><div data-swap>{copied}</div>"#
    );
    folded("Share and download", &content)
}
