//! A figure for someone else's page.

use std::rc::Rc;

use wattsheet_core::number::counted;
use wattsheet_core::token_counts::TokenCounts;
use wattsheet_core::{Advice, Dataset, Error, Medium, Mode, Result, Setting, View, Warning};
use wattsheet_render::Kind;

use crate::config::COMMAND_LINE;
use crate::figures::figure::{Figure, Origin};
use crate::figures::keys;
use crate::figures::request::Runs;
use crate::gate::Gate;
use crate::output::host::{Embedded, Host};

/// At about 200 bytes a run, these are 2 MB.
const MOST_RUNS_UNREMARKED: usize = 10_000;

/// One figure to embed. The view's `mode` says how: `element` (the default), `iframe` or `static`.
#[non_exhaustive]
pub struct Embed {
    /// Who made the data.
    pub credit: String,
    /// Where the method is explained.
    pub method_url: String,
    /// Whether a live figure brings the assumptions panel. Tables and charts do by default.
    pub with_controls: bool,
    /// The view as it was given.
    view: View,
    /// The figure of what has passed the gate.
    figure: Figure,
    gate: Gate,
    /// Why the gate let nothing pass.
    refusal: Option<Error>,
    /// What it withheld.
    warnings: Vec<String>,
}

impl Embed {
    /// A figure of `kind` over the runs that `view` selects.
    pub fn new(kind: Kind, dataset: Dataset, view: View) -> Embed {
        Embed::with_built_in(kind, dataset, view, &|_| false)
    }

    /// The same where some of the runs' files came with the program. The author is not warned about those.
    pub fn with_built_in(
        kind: Kind,
        dataset: Dataset,
        view: View,
        is_built_in: &dyn Fn(&str) -> bool,
    ) -> Embed {
        let gate = Gate::default();
        let passed = gate.figure(kind.compares(&view), dataset, &view, is_built_in);
        let refusal = passed.as_ref().err().cloned();
        let (public_view, runs) = passed.unwrap_or_default();
        let figure = Figure::new(kind, &Runs::of(runs), public_view, Origin::Settings(Medium::Terminal));
        Embed {
            credit: String::new(),
            method_url: String::new(),
            with_controls: figure.brings_controls(),
            view,
            figure,
            refusal,
            warnings: gate.take_warnings(),
            gate,
        }
    }

    /// Says which of the view's keys were given for this figure. The rest are its site's.
    ///
    /// Its author is then warned of those that it ignores, and a value leaves out the site's query.
    pub fn set_own_keys(&mut self, names: Vec<String>) -> Result<()> {
        let view = &self.figure.view;
        let own = names.iter().filter_map(|name| Some((name.as_str(), view.get(name)?)));
        if self.figure.kind == Kind::Value {
            self.figure.view = keys::inherited(Kind::Value, view)?.with(own)?;
        }
        self.figure.set_own_keys(names)
    }

    /// Gives a usage report its export. Only the grouped sums are kept.
    pub fn report_on(&mut self, counts: &TokenCounts) -> Result<()> {
        if self.figure.kind != Kind::Usage {
            let error = Error::new(format!("a {} cannot show a usage export", self.figure.kind.name()));
            return Err(error.fix(Advice::new().pass(Setting::flag("kind", "usage"))));
        }
        self.figure.usage = Some(Rc::new(self.gate.usage(counts, &self.view, "the usage report")?));
        self.warnings.extend(self.gate.take_warnings());
        Ok(())
    }

    /// The snippet to paste into a post.
    pub fn snippet(&self, host: &Host<'_>) -> Result<Embedded> {
        let (figures, mut out) = self.start(host)?;
        let is_main = |figure: &&Figure| figure.kind == self.figure.kind;
        let text = match self.figure.mode() {
            Some(Mode::Static) => {
                host.plain(figures.iter().find(is_main).unwrap_or(&self.figure), &mut out)?
            }
            Some(Mode::Iframe) => host.iframe(&figures, &mut out)?,
            _ => host.elements(&figures, true, &mut out)?,
        };
        if text.is_empty() {
            return Err(Error::new("this kind has no static form").fix(leave_out_mode()));
        }
        Ok(Embedded { text: text + "\n", ..out })
    }

    /// A live page that needs no other file.
    pub fn page(&self, host: &Host<'_>) -> Result<Embedded> {
        if self.figure.mode().is_some_and(|mode| mode != Mode::Element) {
            return Err(Error::new("a self-contained page has no other mode").fix(leave_out_mode()));
        }
        let (figures, out) = self.start(host)?;
        Ok(Embedded { text: host.whole_page(&figures, self.method_url.is_empty())?, ..out })
    }

    /// The figure with its panel, if it has one, and an outcome that holds its warnings.
    fn start(&self, host: &Host<'_>) -> Result<(Vec<Figure>, Embedded)> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let mut figure = self.figure.clone();
        figure.about.credit = self.gate.typed(&self.credit, COMMAND_LINE, "`credit`");
        figure.about.method_url = self.gate.address(&self.method_url, COMMAND_LINE, "`method`");
        self.gate.address(&host.url, COMMAND_LINE, "`assets`");
        figure.credit_files();

        let warnings =
            [self.warnings.clone(), self.gate.take_warnings(), figure.own_warnings(&View::default())];
        let mut out = Embedded { warnings: warnings.concat(), ..Embedded::default() };
        out.warnings.extend(weight_warning(&figure));
        let figures = if self.with_controls { figure.with_own_controls()? } else { vec![figure] };
        Ok((figures, out))
    }
}

fn weight_warning(figure: &Figure) -> Option<String> {
    let count = figure.dataset.selected(&figure.view).map_or(0, |runs| runs.len());
    if count <= MOST_RUNS_UNREMARKED || figure.mode() == Some(Mode::Static) || figure.kind == Kind::Controls {
        return None;
    }
    let message =
        format!("this embed carries {}, so every reader downloads megabytes", counted(count, "run"));
    let advice = Advice::from("select fewer runs").or().pass(Setting::element("mode", "static"));
    Some(Warning::new(message).fix(advice).worded(Medium::Terminal))
}

fn leave_out_mode() -> Advice {
    Advice::from("leave out ").with(Setting::element("mode", ""))
}
