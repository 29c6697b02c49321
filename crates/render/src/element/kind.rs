//! The kinds of element.

use wattsheet_core::number::UNKNOWN;
use wattsheet_core::{Chart, Error, Result, View, value};

use super::parts;
use crate::markup::{Html, html};

/// The kinds of element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A table of runs.
    Table,
    /// A chart.
    Chart,
    /// One figure in a sentence.
    Value,
    /// Before against after.
    Compare,
    /// The reader's assumptions.
    Controls,
    /// The reader's own query.
    Estimate,
    /// The reader's own results.
    Import,
    /// A usage export's footprint.
    Usage,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Kind; 8] = [
        Kind::Table,
        Kind::Chart,
        Kind::Value,
        Kind::Compare,
        Kind::Controls,
        Kind::Estimate,
        Kind::Import,
        Kind::Usage,
    ];

    /// The name in a marker, and after `wattsheet-` in a tag.
    pub fn name(self) -> &'static str {
        ["table", "chart", "value", "compare", "controls", "estimate", "import", "usage"][self as usize]
    }

    /// Whether it shows a comparison under `view`, as a table or as a chart.
    pub fn compares(self, view: &View) -> bool {
        self == Kind::Compare || (self == Kind::Chart && view.element.chart == Chart::Compare)
    }

    /// Whether its figures come from the best runs of all those that `view` selects, whatever their day.
    pub fn takes_best_runs(self, view: &View) -> bool {
        match self {
            Kind::Estimate | Kind::Usage => true,
            Kind::Chart => matches!(view.element.chart, Chart::Frontier | Chart::Bars | Chart::Drivers),
            Kind::Table => view.selection.takes_frontiers(),
            Kind::Value => view.selection.takes_frontiers() || value::is_estimate(view),
            _ => false,
        }
    }

    /// Whether it opens with one figure as its answer, which a reader should see before any assumption.
    pub fn precedes_controls(self) -> bool {
        matches!(self, Kind::Estimate | Kind::Usage)
    }

    /// What an element of this kind shows in place of figures that it cannot give.
    pub fn problem_html(self, error: &Error) -> String {
        self.problem(error).into_string()
    }

    /// [`problem_html`](Kind::problem_html) as markup.
    pub fn problem(self, error: &Error) -> Html {
        match self {
            Kind::Value => html!(r#"<span title="{cause}">{UNKNOWN}</span>"#, cause = error.message, UNKNOWN),
            _ => html!(r#"<div class="ws">{problem}</div>"#, problem = parts::problem(error)),
        }
    }

    /// The kind with this name, or an error that suggests the nearest.
    pub fn parse(name: &str) -> Result<Kind> {
        Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| {
            Error::new(format!("there is no kind `{name}`"))
                .fix(wattsheet_core::suggest(name, &Kind::ALL.map(Kind::name)))
        })
    }
}
