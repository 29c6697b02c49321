//! The value element: one figure in a sentence.

use wattsheet_core::{Result, Table, View, value};

use super::Element;
use super::dress::Dress;
use crate::markup::{Html, html};

impl Element<'_> {
    /// The figure of a `value` element under a view.
    pub fn value(&self, view: &View) -> Result<String> {
        if !cfg!(feature = "analyses") {
            return Table::for_value(self.dataset, view)?.value(view);
        }
        value::figure(self.dataset, &value::with_held(view, self.live.map_or(view, |live| live.author))?)
    }
}

pub(super) fn draw(element: &Element, dress: Dress) -> Result<Html> {
    let figure = element.value(element.view)?;
    if dress == Dress::Plain {
        return Ok(Html::text_in_markdown(&figure));
    }
    let mut change = Html::new();
    if let Some(author) = element.changed_from()
        && let Ok(was) = element.value(author)
        && was != figure
    {
        change = html!(r#" data-was="{was}" title="The author's figure is {was}""#, was);
    }
    Ok(html!(r#"<span class="ws-value"{change}>{figure}</span>"#, change, figure))
}
