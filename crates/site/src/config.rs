//! `wattsheet.toml`.

use serde_json::{Map, Value};
use wattsheet_core::keys::{self, KeyKind};
use wattsheet_core::power::Boundary;
use wattsheet_core::{Error, PowerSet, Result, USABLE_SPEED, View};

use crate::project::Project;
use crate::source::{Source, web_address};
use crate::text::utf8;
use crate::toml_table::{Entry, Section};

/// The name of a site's configuration.
pub const CONFIG_FILE: &str = "wattsheet.toml";

const VERSION: f64 = 1.0;
const KEYS: &[&str] = &[
    "version",
    "title",
    "description",
    "base-url",
    "language",
    "image",
    "usable-speed",
    "assumptions",
    "selection",
    "power-sets",
    "source",
    "extra",
];
const POWER_SET_KEYS: &[&str] = &["name", "date", "boundary", "source", "kw"];

/// A site's settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The site's name.
    pub title: String,
    /// The author's assumptions, and the selection of the generated pages.
    pub view: View,
    /// The result files.
    pub sources: Vec<Source>,
    pub(crate) description: String,
    /// Empty, or ends in `/`.
    pub(crate) base_url: String,
    pub(crate) language: String,
    pub(crate) image: Option<String>,
    pub(crate) usable_speed: f64,
    pub(crate) extra: Map<String, Value>,
}

impl Default for Config {
    fn default() -> Self {
        Config {
            title: "Energy per LLM query".into(),
            view: View::default(),
            sources: Vec::new(),
            description: String::new(),
            base_url: String::new(),
            language: "en".into(),
            image: None,
            usable_speed: USABLE_SPEED,
            extra: Map::new(),
        }
    }
}

impl Config {
    /// The project's configuration, or the defaults if it has none.
    pub fn read(project: &dyn Project) -> Result<Config> {
        if !project.has(CONFIG_FILE) {
            return Ok(Config::default());
        }
        Config::parse(&utf8(CONFIG_FILE, project.read(CONFIG_FILE)?)?)
            .map_err(|error| error.in_file(CONFIG_FILE))
    }

    fn parse(text: &str) -> Result<Config> {
        let mut section = Section::parse(text)?;
        // A newer file's keys must not be called misspelt, and assumptions may name a power set from further down.
        section.0.sort_by_key(|entry| (entry.key != "version", entry.key != "power-sets"));
        let mut config = Config::default();
        section.each(|entry| config.set(entry))?;
        Ok(config)
    }

    /// Says where the site will be published.
    pub fn set_base_url(&mut self, url: &str) -> Result<()> {
        if url.contains(['?', '#']) {
            return Err(Error::new(format!("the base URL `{url}` is not a folder's"))
                .fix("leave out the ? or # part"));
        }
        self.base_url =
            if url.is_empty() { url.into() } else { format!("{}/", web_address(url)?.trim_end_matches('/')) };
        Ok(())
    }

    fn set(&mut self, entry: &Entry) -> Result<()> {
        match entry.key.as_str() {
            "version" if entry.positive()? == VERSION => {}
            "version" => {
                let error =
                    Error::new(format!("this wattsheet reads version {VERSION}, not {}", entry.text()?));
                return Err(error.fix("install a newer wattsheet"));
            }
            "title" => self.title = entry.text()?,
            "description" => self.description = entry.text()?,
            "base-url" => self.set_base_url(&entry.text()?)?,
            "language" => self.language = entry.text()?,
            "image" => self.image = Some(entry.text()?),
            "usable-speed" => {
                View::default().set("at-speed", &entry.text()?)?;
                self.usable_speed = entry.positive()?;
            }
            "assumptions" | "selection" => {
                Section(entry.table()?.flattened()).each(|key| self.set_key(&entry.key, key))?
            }
            "power-sets" => entry.table()?.each(|set| {
                self.view.assumptions.custom_sets.push(power_set(&set.key, set.table()?)?);
                Ok(())
            })?,
            "source" => {
                for item in entry.items() {
                    let section = item
                        .table()
                        .map_err(|error| error.fix("start each source with a line of [[source]]"))?;
                    self.sources.push(Source::parse(section, item.line)?);
                }
            }
            "extra" => self.extra = entry.table()?.to_json(),
            key => {
                let table =
                    keys::ALL.iter().find(|known| known.name == key).and_then(|known| table_of(known.kind));
                return Err(table.map_or(entry.unknown(KEYS), |table| misplaced(entry, table)));
            }
        }
        Ok(())
    }

    fn set_key(&mut self, table: &str, entry: &Entry) -> Result<()> {
        if KEYS.contains(&entry.key.as_str()) {
            return Err(entry.unknown(KEYS).fix("move it to the top of the file, above every [table]"));
        }
        match table_of(keys::parse(&entry.key)?.kind) {
            Some(home) if home == table => self.view.set(&entry.key, &entry.text()?),
            Some(home) => Err(misplaced(entry, home)),
            None => Err(entry.unknown(KEYS).fix("it belongs in a marker")),
        }
    }

    /// The keys that hold for every figure: the view without its selection.
    pub(crate) fn assumptions(&self) -> Result<View> {
        crate::figure::without_selection(&self.view)
    }
}

fn table_of(kind: KeyKind) -> Option<&'static str> {
    match kind {
        KeyKind::Assumption | KeyKind::Query => Some("assumptions"),
        KeyKind::Selection => Some("selection"),
        _ => None,
    }
}

fn misplaced(entry: &Entry, table: &str) -> Error {
    entry.unknown(KEYS).fix(format!("move it under [{table}]"))
}

/// Reads a file that holds one power set: either its keys alone, named after the file, or one `[power-sets.NAME]`.
pub fn read_power_set(file: &str, text: &str) -> Result<PowerSet> {
    let read = || {
        let section = Section::parse(text)?;
        let Some(sets) = section.0.iter().find(|entry| entry.key == "power-sets") else {
            return power_set(crate::paths::file_name(file).trim_end_matches(".toml"), &section);
        };
        match &sets.table()?.0[..] {
            [set] => power_set(&set.key, set.table()?),
            _ => {
                Err(Error::new("the file must hold exactly one power set").fix("give each a file of its own"))
            }
        }
    };
    read().map_err(|error| error.in_file(file))
}

fn power_set(name: &str, section: &Section) -> Result<PowerSet> {
    let (mut name, mut date, mut source) = (name.to_string(), String::new(), String::new());
    let (mut boundary, mut figures) = (None, Section::default());
    section.each(|entry| {
        match entry.key.as_str() {
            "name" => name = entry.text()?,
            "date" => date = entry.text()?,
            "source" => source = entry.text()?,
            "boundary" => boundary = Some(Boundary::parse(&entry.text()?)?),
            "kw" => figures = entry.table()?.clone(),
            _ => return Err(entry.unknown(POWER_SET_KEYS)),
        }
        Ok(())
    })?;
    let lacks = |key: &str, fix: &str| Error::new(format!("the power set `{name}` has no `{key}`")).fix(fix);
    let boundary = boundary.ok_or_else(|| {
        lacks("boundary", "say what its figures cover: boundary = \"gpu\", \"server\" or \"facility\"")
    })?;
    if figures.0.is_empty() {
        return Err(lacks("kw", "add its figures, as in kw.h200 = 1.4"));
    }
    let mut set = PowerSet::new(&name, &date, boundary, &source)?;
    figures.each(|entry| set.insert(&entry.key, entry.positive()?))?;
    Ok(set)
}
