//! Sentences, lists and sheets in order: a report that reads the same in Markdown, a terminal and HTML.

use crate::escape;
use crate::sheet::Sheet;

pub(crate) enum Block<'a> {
    /// The answer, in bold.
    Lead(String),
    Paragraph(String),
    Warning(String),
    Notes(Vec<String>),
    /// A sheet with a name for screen readers.
    Sheet(&'static str, Sheet<'a>),
}

/// A report. The functions of [`report`](crate::report) make them.
#[derive(Default)]
pub struct Document<'a> {
    blocks: Vec<Block<'a>>,
}

impl<'a> Document<'a> {
    pub(crate) fn push(&mut self, block: Block<'a>) {
        if !matches!(&block, Block::Notes(notes) if notes.is_empty()) {
            self.blocks.push(block);
        }
    }

    /// Markdown, fit for a pull request.
    pub fn markdown(&self) -> String {
        let block = |block: &Block| match block {
            Block::Lead(text) => format!("**{}**\n", escape::markdown(text)),
            Block::Paragraph(text) => format!("{}\n", escape::markdown(text)),
            Block::Warning(text) => format!("> **Warning:** {}\n", escape::markdown(text)),
            Block::Notes(notes) => {
                notes.iter().map(|note| format!("- {}\n", escape::markdown(note))).collect()
            }
            Block::Sheet(_, sheet) => sheet.markdown(),
        };
        self.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
    }

    /// Plain text with aligned tables.
    pub fn terminal(&self) -> String {
        let block = |block: &Block| match block {
            Block::Lead(text) | Block::Paragraph(text) => format!("{}\n", escape::terminal(text)),
            Block::Warning(text) => format!("Warning: {}\n", escape::terminal(text)),
            Block::Notes(notes) => {
                notes.iter().map(|note| format!("- {}\n", escape::terminal(note))).collect()
            }
            Block::Sheet(_, sheet) => sheet.terminal(),
        };
        self.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
    }

    /// HTML with no blank line in it.
    pub fn html(&self) -> String {
        let mut out = String::new();
        for block in &self.blocks {
            match block {
                Block::Lead(text) => {
                    put!(out, r#"<p class="ws-lead"><strong>{}</strong></p>"#, escape::html(text))
                }
                Block::Paragraph(text) => put!(out, "<p>{}</p>", escape::html(text)),
                Block::Warning(text) => {
                    put!(out, r#"<p class="ws-warning"><strong>Warning:</strong> {}</p>"#, escape::html(text))
                }
                Block::Notes(notes) => out.push_str(&notes_html(notes)),
                Block::Sheet(name, sheet) => out.push_str(&scrolling(name, &sheet.html())),
            }
        }
        out
    }
}

pub(crate) fn notes_html(notes: &[String]) -> String {
    let items: String = notes.iter().map(|note| format!("<li>{}</li>", escape::html(note))).collect();
    if notes.is_empty() { items } else { format!(r#"<ul class="ws-notes">{items}</ul>"#) }
}

/// Lets a wide table scroll by itself, with the keyboard too.
pub(crate) fn scrolling(name: &str, table: &str) -> String {
    format!(
        r#"<div class="ws-scroll" role="group" aria-label="{name}" tabindex="0" data-focus="{name}">{table}</div>"#
    )
}
