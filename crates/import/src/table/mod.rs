//! Tables of any make: how they are cut into cells, what their columns mean, and the runs in their rows.

mod aliases;
mod cells;
pub(crate) mod columns;
pub(crate) mod decimal;
pub(crate) mod layout;
pub(crate) mod runs;
pub(crate) mod split;

use crate::formats::Format;
use crate::numbers;

/// No table of results has more columns.
pub(crate) const WIDEST: usize = 1024;
const SUMMARY_WORDS: &[&str] =
    &["total", "totals", "grand total", "sum", "average", "avg", "mean", "geomean", "median"];

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    /// What parted the cells; `{` for JSON records and a space for aligned columns.
    pub separator: char,
    pub format: Format,
    /// The GPUs that the log above the table lists.
    pub devices: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: u32,
    pub cells: Vec<String>,
    /// Whether the text ends in the middle of it.
    pub is_cut: bool,
}

impl Row {
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    pub fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| numbers::starts_with_number(cell))
    }

    /// Whether it sums up other rows.
    pub fn is_summary(&self) -> bool {
        let mut filled = self.cells.iter().filter(|cell| !cell.is_empty());
        let is_word = |cell: &String| {
            SUMMARY_WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell.trim_end_matches(':')))
        };
        filled.next().is_some_and(is_word)
    }
}

impl Table {
    pub fn new(header: Vec<String>, separator: char) -> Self {
        Self { header, rows: Vec::new(), separator, format: Format::Table, devices: Vec::new() }
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|column| column.eq_ignore_ascii_case(name))
    }

    /// Why a row's cells cannot be trusted to stand under their names.
    pub fn flaw(&self, row: &Row) -> Option<String> {
        let width =
            |cells: &[String]| cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let (cells, names) = (row.cells.len(), width(&self.header));
        if row.is_cut {
            return Some("the row is cut off".into());
        }
        let cause = if cells < names {
            "it may be cut off"
        } else {
            "a number or name may hold an unquoted separator"
        };
        (cells < names || width(&row.cells) > self.header.len())
            .then(|| format!("the row has {cells} cells but the header has {names}: {cause}"))
    }
}
