//! `wattsheet table`: Wh a query for each run.

use rayon::prelude::*;
use wattsheet_core::keys::{Key, KeyKind};
use wattsheet_core::{Dataset, Result, Row, Table, View, notes};
use wattsheet_render::{Kind, Sheet, Stored, csv, json, report};

use crate::args::format::{ReportFormat, TableFormatArgs};
use crate::args::input::{InputArgs, Inputs};
use crate::args::keys::{KeyArgs, Scope};
use crate::args::measurements;
use crate::commands::Status;
use crate::io::console;

/// A thread writes this many Markdown rows at a time.
const ROWS_PER_TASK: usize = 2048;

const EXAMPLES: &str = "\
Examples:
  wattsheet table --demo --model gptoss --at-speed 50
  wattsheet table results.json --kw b200=1.0 --utilization 0.5
  wattsheet table pasted.txt --fill hardware=h200 --fill gpus=8
  wattsheet table results/ --path '{hardware}_x_{gpus}/*.json'
  wattsheet table --site my-site --at-speed 50
  wattsheet table results/ --frontier --grid FRA --format csv
  wattsheet table --demo --columns id,details,wh --limit 3    Ids, for --explain and --id";

/// Print the energy of one query for each run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    format: TableFormatArgs,

    /// Show one row's sum step by step, with the source of each number
    #[arg(long, value_name = "ID", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    explain: Option<String>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    keys: KeyArgs<Self>,
}

impl Scope for Args {
    fn takes(key: &Key) -> bool {
        matches!(key.kind, KeyKind::Assumption | KeyKind::Selection)
    }
}

impl Args {
    pub fn run(self) -> Result<Status> {
        self.input.with(|input| self.report(input))
    }

    fn report(&self, input: &Inputs<'_>) -> Result<Status> {
        let view = self.keys.view_for(input)?;
        // Freeing a large archive run by run would only delay the exit.
        let dataset: &Dataset = Box::leak(Box::new(input.load()?));
        let table = Table::new(dataset, &view)?;
        let stored = Stored::of(&table);
        match &self.explain {
            Some(id) => self.explain(table.find(id)?, &view)?,
            None => self.print(&table, &stored, dataset, &view)?,
        }
        measurements::note_ignored_in(stored.table());
        input.warn_of_assumptions(&view, &stored.table().hardware());
        input.warn_of_outdated(Kind::Table, dataset, &view);
        Ok(Status::Done)
    }

    fn explain(&self, row: &Row, view: &View) -> Result<()> {
        let format = self.format.without_csv("an explanation")?;
        let assumptions = &view.assumptions;
        format.print(|| report::explanation(row, assumptions), || json::explanation(row, assumptions))
    }

    fn print(&self, table: &Table, stored: &Stored, dataset: &Dataset, view: &View) -> Result<()> {
        let format = self.format.get();
        match format {
            None => console::print(csv::table(table, view))?,
            Some(ReportFormat::Md) => console::print(stored.markdown(&markdown_rows))?,
            Some(format) => {
                format.print(|| report::table(table), || json::table(table, dataset.skipped()))?
            }
        }
        let filtered_out = format!("[INFO] Filtered out {} result(s) based on args", table.filtered_out);
        match format {
            _ if table.filtered_out == 0 => {}
            Some(ReportFormat::Md | ReportFormat::Text) => console::print(format!("\n{filtered_out}\n"))?,
            _ => console::say(&filtered_out),
        }
        // The other formats have a caption, which says how far a real draw may be from the typical one.
        if view.assumptions.is_typical() && !matches!(format, Some(ReportFormat::Text | ReportFormat::Html)) {
            console::note(&format!("typical power is from {}", view.assumptions.set()?.source));
        }
        // Text carries these lines itself, so a person would read them twice.
        if !(format == Some(ReportFormat::Text) && console::is_terminal()) {
            report::table_notes(table).iter().for_each(|line| console::say(line));
            notes::on_embodied(table).iter().for_each(|line| console::say(line));
        }
        Ok(())
    }
}

fn markdown_rows(sheet: &Sheet) -> Vec<String> {
    let count = sheet.row_count();
    if count <= ROWS_PER_TASK {
        return vec![sheet.markdown_rows(0..count)];
    }
    let rows = |start: usize| sheet.markdown_rows(start..count.min(start + ROWS_PER_TASK));
    (0..count).into_par_iter().step_by(ROWS_PER_TASK).map(rows).collect()
}
