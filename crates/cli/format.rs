//! The `--format` of the commands that print a report.

use clap::ValueEnum;
use wattsheet_core::Result;
use wattsheet_render::Document;
use wattsheet_render::json::Json;

use crate::console;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[value(alias = "markdown")]
    Md,
    Text,
    Json,
    Html,
}

impl Format {
    /// Aligned text for a person, and Markdown for a file or pipe.
    pub fn usual() -> Format {
        if console::is_terminal() { Format::Text } else { Format::Md }
    }

    /// Prints whichever of a result's two forms the format calls for.
    pub fn print<'a>(
        self,
        document: impl FnOnce() -> Document<'a>,
        json: impl FnOnce() -> Json<'a>,
    ) -> Result<()> {
        match self {
            Format::Md => console::print(document().markdown()),
            Format::Text => console::print(document().terminal()),
            Format::Html => console::print(document().html() + "\n"),
            Format::Json => console::print(json()),
        }
    }
}

#[derive(clap::Args)]
pub struct FormatArgs {
    /// What to print [default: md, or text on a terminal]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

impl FormatArgs {
    pub fn get(&self) -> Format {
        self.format.unwrap_or_else(Format::usual)
    }
}
