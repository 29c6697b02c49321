//! `wattsheet embed`: a snippet for a post, and the files that it needs.

use std::path::{self, Path, PathBuf};

use clap::builder::{ArgPredicate, PossibleValuesParser, TypedValueParser};
use clap::{ValueEnum, ValueHint};
use wattsheet_core::keys::Key;
use wattsheet_core::usage::UsageSums;
use wattsheet_core::{Advice, Error, Mode, Result, Setting};
use wattsheet_render::Kind;
use wattsheet_site::{Embed, Embedded, Files};

use crate::args::host::{HostArgs, with_host};
use crate::args::input::{InputArgs, Inputs};
use crate::args::keys::{KeyArgs, Scope};
use crate::args::usage;
use crate::commands::Status;
use crate::io::paths::{folder_of, name_of};
use crate::io::record::Writer;
use crate::io::{console, demo, output};

const EXAMPLES: &str = "\
Examples:
  wattsheet embed runs.json --limit 5 --out static --assets /    A live table
  wattsheet embed --demo --kind chart --model gptoss --mode iframe --out upload
  wattsheet embed nightly/ --kind chart --chart history --model dsr1 --out static
  wattsheet embed runs.json --kind value --at-speed 50 --pick range --out static
  wattsheet embed --demo --usage export.csv --group-by team,month --inline > report.html
  wattsheet embed runs.json --mode static                        Markdown, for GitHub
  wattsheet embed runs.json --inline > table.html                One file that needs no other";

/// Print a table, chart, value or comparison to paste into a post
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(|flag| match usage::KEYS.contains(&flag.get_id().as_str()) {
    true => flag.requires("usage"),
    false => flag,
}))]
pub struct Args {
    /// What to show
    #[arg(long, default_value = "table", value_parser = kind_parser())]
    #[arg(default_value_if("usage", ArgPredicate::IsPresent, "usage"))]
    kind: Kind,

    /// Report on usage exports, of which only the grouped sums are published
    #[arg(long, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    usage: Vec<PathBuf>,

    /// Where to write the files to upload; with --inline, it may name the .html file
    #[arg(long, short, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// One self-contained HTML page, in place of a snippet
    #[arg(long, conflicts_with = "assets")]
    inline: bool,

    /// The markup of --mode static [default: md]
    #[arg(long, value_enum)]
    format: Option<StaticFormat>,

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
enum StaticFormat {
    #[value(alias = "markdown")]
    Md,
    Html,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name)).try_map(|name| Kind::parse(&name))
}

struct EmbedKeys;

impl Scope for EmbedKeys {
    fn takes(key: &Key) -> bool {
        key.name != "data"
    }
}

impl Args {
    pub fn run(mut self) -> Result<Status> {
        usage::take_exports(&mut self.usage, &mut self.input.files);
        self.input.with(|input| self.report(input))
    }

    fn report(&self, input: &Inputs<'_>) -> Result<Status> {
        let embed = self.embed(input)?;
        let embedded = with_host(self.host.assets.clone().unwrap_or_default(), |mut host| {
            host.wants_html = self.format == Some(StaticFormat::Html);
            if self.inline { embed.page(&host) } else { embed.snippet(&host) }
        })?;
        console::warn_of_all(&embedded.warnings);
        match &self.out {
            Some(out) if self.inline => self.write_page(out, embedded.text)?,
            Some(out) if names_a_page(out) => {
                let error = Error::new("this names a page, but a snippet's files go into a folder");
                let advice = Advice::from("name a folder").or().pass(Setting::flag("inline", ""));
                return Err(error.in_file(name_of(out)).fix(advice.say(" for one page that needs no other")));
            }
            Some(out) => {
                self.write_files(out, &embedded)?;
                console::print(&embedded.text)?;
            }
            None if !embedded.files.is_empty() => {
                return Err(Error::new("this embed has files of its own").fix(
                    Advice::from("add ").with(Setting::flag("out", "DIR")).say(", and upload that folder"),
                ));
            }
            None => {
                if !embedded.runtime.is_empty() && self.host.assets.is_none() {
                    console::warn(
                        "the snippet goes live only with its script; add --out DIR to get the files",
                    );
                }
                console::print(&embedded.text)?;
            }
        }
        Ok(Status::Done)
    }

    fn embed(&self, input: &Inputs<'_>) -> Result<Embed> {
        let (kind, view) = (self.kind, self.keys.view_for(input)?);
        if self.format == Some(StaticFormat::Md) && view.element.mode != Some(Mode::Static) {
            return Err(Error::new("only a static embed can be Markdown")
                .fix(Advice::from("add ").with(Setting::element("mode", "static"))));
        }
        let dataset = if kind.compares(&view) { input.load_sides()? } else { input.load()? };
        let page_view = UsageSums::page_view(&view)?;
        let mut embed = Embed::with_built_in(kind, dataset, view, &demo::has_file(self.input.demo));
        embed.set_own_keys(self.keys.names())?;
        if !self.usage.is_empty() {
            embed.report_on(&usage::read(&self.usage, &page_view, self.input.reading.lenient)?)?;
        }
        embed.credit = self.credit(input)?;
        embed.method_url = self.host.method.clone().unwrap_or_default();
        embed.with_controls &= !self.no_controls;
        Ok(embed)
    }

    fn credit(&self, input: &Inputs<'_>) -> Result<String> {
        if let Some(credit) = &self.host.credit {
            return Ok(credit.clone());
        }
        let sources = if self.input.demo { demo::sources()? } else { Vec::new() };
        Ok(sources.first().map_or_else(|| input.site_credit(), |source| source.credit.clone()))
    }

    fn write_files(&self, out: &Path, embedded: &Embedded) -> Result<()> {
        if output::write_embedded(out, embedded)? {
            let place = self.host.assets.as_ref().map_or("beside the page".into(), |url| format!("at {url}"));
            let name = name_of(out);
            console::say(&format!(
                "Wrote the snippet's files to `{name}`. It expects that folder's content {place}."
            ));
        }
        Ok(())
    }

    fn write_page(&self, out: &Path, page: String) -> Result<()> {
        let default_name = format!("wattsheet-{}.html", self.kind.name());
        let path = if names_a_page(out) { out.into() } else { out.join(default_name) };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        output::write(folder_of(&path), &Files::from_iter([(name, page.into_bytes())]), Writer::Embeds)?;
        console::say(&format!("Wrote {}, which needs no other file.", name_of(&path)));
        Ok(())
    }
}

/// Whether `out` is meant as an HTML file, and not as a folder.
fn names_a_page(out: &Path) -> bool {
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    let is_folder = out.is_dir() || out.to_string_lossy().ends_with(path::is_separator);
    (extension == "html" || extension == "htm") && !is_folder
}
