//! The HTML inside an element's tag, whatever its kind.

use wattsheet_core::{Result, Wording};

use super::dress::Dress;
use super::{
    Element, Kind, PAGE_OF_ROWS, chart, controls, drivers, estimate, import, parts, share, table, usage,
    value,
};
use crate::markup::{Html, html};
use crate::output::report;

impl Element<'_> {
    /// Plain HTML that needs no script, with the assumptions in a caption. Controls have none.
    pub fn static_html(&self) -> Result<String> {
        self.to_static_html().map(Html::into_string)
    }

    /// [`static_html`](Element::static_html), to go into more markup.
    pub fn to_static_html(&self) -> Result<Html> {
        match self.kind {
            Kind::Controls | Kind::Import => Ok(Html::new()),
            Kind::Usage if self.usage.is_none() => Ok(Html::new()),
            Kind::Table => Ok(self.framed(&table::plain(self, usize::MAX)?)),
            _ => self.content(Dress::Plain),
        }
    }

    /// The HTML inside the element in a browser. A view that selects nothing shows why, and keeps its controls.
    pub fn live_html(&self) -> String {
        self.to_live_html().into_string()
    }

    /// [`live_html`](Element::live_html) as markup.
    pub fn to_live_html(&self) -> Html {
        self.content(Dress::Live).unwrap_or_else(|error| self.kind.problem(&error))
    }

    pub(super) fn content(&self, dress: Dress) -> Result<Html> {
        let body = match self.kind {
            Kind::Value => return value::draw(self, dress),
            Kind::Table if dress == Dress::Plain => table::plain(self, PAGE_OF_ROWS)?,
            Kind::Table => table::draw(self, dress)?,
            Kind::Chart if self.shows_drivers() => drivers::draw(self, dress)?,
            Kind::Chart => chart::draw(self, dress)?,
            Kind::Controls => controls::draw(self, dress)?,
            Kind::Estimate if cfg!(feature = "analyses") => estimate::draw(self, dress)?,
            Kind::Import if cfg!(feature = "extras") => import::draw(self, dress),
            Kind::Compare if cfg!(feature = "extras") => {
                let comparison = self.comparison()?.worded(Wording::Everyday, &self.view.assumptions);
                let mut body = share::menu(self, dress);
                body.push(report::comparison_in(Wording::Everyday, &comparison, PAGE_OF_ROWS).to_html());
                body.push(parts::footer(self, "", "", dress));
                body
            }
            Kind::Usage if cfg!(feature = "extras") => usage::draw(self, dress)?,
            Kind::Estimate | Kind::Import | Kind::Compare | Kind::Usage => Html::new(),
        };
        Ok(self.framed(&body))
    }

    /// Its words are English and its axes run rightwards, whichever way the page around it is written.
    fn framed(&self, body: &Html) -> Html {
        html!(r#"<div class="ws ws-{kind}" dir="ltr">{body}</div>"#, kind = self.kind.name(), body)
    }
}
