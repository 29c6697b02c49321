//! `wattsheet embed`: a snippet for a post, and the files that it needs.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{ValueEnum, ValueHint};
use wattsheet_core::keys::{Key, KeyKind};
use wattsheet_core::{Error, Result};
use wattsheet_render::Kind;
use wattsheet_site::{Embed, Embedded, Files};

use super::Status;
use crate::input::InputArgs;
use crate::keys::{KeyArgs, Scope};
use crate::publish::host_args::{HostArgs, with_host};
use crate::publish::record::Writer;
use crate::publish::{self, output};
use crate::{console, files};

const EXAMPLES: &str = "\
Examples:
  wattsheet embed runs.json --limit 5 --out static --assets /    A live table
  wattsheet embed --demo --kind chart --model gptoss --mode iframe --out upload
  wattsheet embed runs.json --kind value --at-speed 50 --pick range --out static
  wattsheet embed runs.json --mode static                        Markdown, for GitHub
  wattsheet embed runs.json --inline > table.html                One file that needs no other";

/// Print a table, chart, value or comparison to paste into a post
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to show
    #[arg(long, default_value = "table", value_parser = PossibleValuesParser::new(Kind::ALL.map(Kind::name)))]
    kind: String,

    /// Where to write the files to upload; with --inline, it may name the .html file
    #[arg(long, short, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// One self-contained HTML page, in place of a snippet
    #[arg(long, conflicts_with = "assets")]
    inline: bool,

    /// The markup of --mode static [default: md]
    #[arg(long, value_enum)]
    format: Option<Markup>,

    /// Leave out the assumptions panel, where the post already has one
    #[arg(long)]
    no_controls: bool,

    #[command(flatten)]
    host: HostArgs,

    #[command(flatten)]
    keys: KeyArgs<EmbedKeys>,

    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Markup {
    #[value(alias = "markdown")]
    Md,
    Html,
}

struct EmbedKeys;

impl Scope for EmbedKeys {
    fn takes(key: &Key) -> bool {
        match key.kind {
            KeyKind::Query => !matches!(key.name, "cached-cost" | "stand-in"),
            _ => key.name != "data",
        }
    }
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let embed = self.embed()?;
        let embedded = with_host(self.host.assets.clone().unwrap_or_default(), |mut host| {
            host.wants_html = self.format == Some(Markup::Html);
            if self.inline { embed.page(&host) } else { embed.snippet(&host) }
        })?;
        embedded.warnings.iter().for_each(|warning| console::warn(warning));
        match &self.out {
            Some(out) if self.inline => self.write_page(out, embedded.text)?,
            Some(out) => {
                self.write_files(out, &embedded)?;
                console::print(&embedded.text)?;
            }
            None if embedded.files.iter().len() > 0 => {
                return Err(Error::new("this embed has files of its own")
                    .fix("add --out DIR, and upload that folder"));
            }
            None => {
                if embedded.runtime.iter().len() > 0 && self.host.assets.is_none() {
                    console::warn(
                        "the snippet goes live only with its script; add --out DIR to get the files",
                    );
                }
                console::print(&embedded.text)?;
            }
        }
        Ok(Status::Done)
    }

    fn embed(&self) -> Result<Embed> {
        let (kind, view) = (Kind::parse(&self.kind)?, self.keys.view_for(&self.input)?);
        if self.format == Some(Markup::Md) && view.value("mode") != "static" {
            return Err(Error::new("only a static embed can be Markdown").fix("add --mode static"));
        }
        let is_relative = kind == Kind::Compare || (kind == Kind::Chart && view.value("chart") == "compare");
        let dataset = if is_relative { self.input.load_without_energy()? } else { self.input.load()? };
        let mut embed = Embed::new(kind, dataset, view);
        let demo_credit =
            publish::demo_sources()?.into_iter().find(|_| self.input.demo).map(|source| source.credit);
        embed.credit = self.host.credit.clone().or(demo_credit).unwrap_or_default();
        embed.method_url = self.host.method.clone().unwrap_or_default();
        embed.with_controls &= !self.no_controls;
        Ok(embed)
    }

    fn write_files(&self, out: &Path, embedded: &Embedded) -> Result<()> {
        if publish::write_embedded(out, embedded)? {
            let place = self.host.assets.as_ref().map_or("beside the page".into(), |url| format!("at {url}"));
            let name = files::name_of(out);
            console::say(&format!(
                "Wrote the snippet's files to `{name}`. It expects that folder's content {place}."
            ));
        }
        Ok(())
    }

    fn write_page(&self, out: &Path, page: String) -> Result<()> {
        let is_file = out.extension().is_some_and(|extension| extension == "html") && !out.is_dir();
        let path = if is_file { out.into() } else { out.join(format!("wattsheet-{}.html", self.kind)) };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        output::write(folder, &Files::from_iter([(name, page.into_bytes())]), Writer::Embeds)?;
        console::say(&format!("Wrote {}, which needs no other file.", files::name_of(&path)));
        Ok(())
    }
}
