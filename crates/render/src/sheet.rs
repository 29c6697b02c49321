//! A grid of finished cells, written once and then set as Markdown, aligned text or HTML.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;
use wattsheet_core::Table;

use crate::escape;

/// A column of a [`Sheet`].
#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub id: &'static str,
    pub text: String,
    pub is_numeric: bool,
}

impl Heading {
    pub fn text(id: &'static str, text: impl Into<String>) -> Heading {
        Heading { id, text: text.into(), is_numeric: false }
    }

    pub fn number(id: &'static str, text: impl Into<String>) -> Heading {
        Heading { id, text: text.into(), is_numeric: true }
    }

    pub fn class(&self) -> &'static str {
        if self.is_numeric { r#" class="ws-number""# } else { "" }
    }
}

/// Headings over rows of text. Cells are made on demand, so a long table is never held twice.
pub struct Sheet<'a> {
    headings: Vec<Heading>,
    len: usize,
    cell: Box<dyn Fn(usize, usize) -> String + Sync + 'a>,
}

impl<'a> Sheet<'a> {
    /// A table's rows under its columns.
    pub fn of_table(table: &'a Table) -> Sheet<'a> {
        let cell =
            |row: usize, column: usize| table.columns[column].cell(&table.rows[row], &table.assumptions);
        Sheet { headings: headings(table), len: table.rows.len(), cell: Box::new(cell) }
    }

    /// Leaves out each column that is empty in every row.
    pub(crate) fn new(headings: Vec<Heading>, rows: Vec<Vec<String>>) -> Sheet<'a> {
        let used: Vec<usize> =
            (0..headings.len()).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
        let headings = used.iter().map(|&column| headings[column].clone()).collect();
        Sheet {
            headings,
            len: rows.len(),
            cell: Box::new(move |row, column| rows[row][used[column]].clone()),
        }
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.len
    }

    /// A Markdown table.
    pub fn markdown(&self) -> String {
        self.markdown_head() + &self.markdown_rows(0..self.len)
    }

    /// The Markdown table's first two lines.
    pub fn markdown_head(&self) -> String {
        let line = |cell: &dyn Fn(&Heading) -> String| {
            format!("| {} |\n", self.headings.iter().map(cell).collect::<Vec<_>>().join(" | "))
        };
        line(&|heading| escape::markdown(&heading.text).into())
            + &line(&|heading| if heading.is_numeric { "---:" } else { "---" }.into())
    }

    /// Some of the Markdown table's rows, so that threads can share a long one.
    pub fn markdown_rows(&self, rows: Range<usize>) -> String {
        let mut out = String::with_capacity(rows.len() * 128);
        for row in rows {
            for column in 0..self.headings.len() {
                out.push_str("| ");
                out.push_str(&escape::markdown(&(self.cell)(row, column)));
                out.push(' ');
            }
            out.push_str("|\n");
        }
        out
    }

    /// Aligned columns for a terminal.
    pub fn terminal(&self) -> String {
        let columns = 0..self.headings.len();
        let safe = |text: &str| escape::terminal(text).into_owned();
        let mut lines: Vec<Vec<String>> =
            vec![self.headings.iter().map(|heading| safe(&heading.text)).collect()];
        lines.extend(
            (0..self.len).map(|row| columns.clone().map(|column| safe(&(self.cell)(row, column))).collect()),
        );
        let widths: Vec<usize> =
            columns.map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0)).collect();
        lines.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
        let aligned = |line: Vec<String>| {
            let cells = line.iter().zip(&widths).zip(&self.headings).map(|((cell, width), heading)| {
                let padding = " ".repeat(width - cell.width());
                if heading.is_numeric { padding + cell } else { cell.clone() + &padding }
            });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_string() + "\n"
        };
        lines.into_iter().map(aligned).collect()
    }

    /// An HTML table with no blank line in it.
    pub fn html(&self) -> String {
        let mut out = String::from("<table><thead><tr>");
        for heading in &self.headings {
            put!(
                out,
                r#"<th scope="col" data-col="{}"{}>{}</th>"#,
                heading.id,
                heading.class(),
                escape::html(&heading.text)
            );
        }
        out.push_str("</tr></thead><tbody>");
        for row in 0..self.len {
            out.push_str("\n<tr>");
            for (column, heading) in self.headings.iter().enumerate() {
                put!(
                    out,
                    r#"<td data-col="{}"{}>{}</td>"#,
                    heading.id,
                    heading.class(),
                    escape::html(&(self.cell)(row, column))
                );
            }
            out.push_str("</tr>");
        }
        out + "</tbody></table>"
    }
}

pub(crate) fn headings(table: &Table) -> Vec<Heading> {
    let heading = |column: &wattsheet_core::Column| Heading {
        id: column.id(),
        text: column.heading(&table.assumptions),
        is_numeric: column.is_numeric(),
    };
    table.columns.iter().map(heading).collect()
}
