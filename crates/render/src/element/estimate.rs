//! "My query": the energy of the reader's own lengths, beside published figures.

use wattsheet_core::estimate::{CAVEAT, Estimate, Estimates};
use wattsheet_core::number::{self, grouped};
use wattsheet_core::{Result, View, naming, reference};

use super::field::{self, Field, folded};
use super::{Dress, Element, PAGE_OF_ROWS};
use crate::document::scrolling;
use crate::escape::html;
use crate::report;

/// Names with their input and output tokens. The first is the default.
const PRESETS: [[&str; 3]; 4] = [
    ["A page in, a page out", "1024", "1024"],
    ["Short chat", "200", "300"],
    ["Long document", "8192", "1024"],
    ["Reasoning answer", "1024", "8192"],
];
const FIELDS: [[&str; 2]; 3] =
    [["input-tokens", "Input tokens"], ["output-tokens", "Output tokens"], ["queries", "Queries a day"]];

/// The view with a query and a grid, where it has none.
pub(super) fn with_query(view: &View) -> Result<View> {
    let defaults = [("input-tokens", PRESETS[0][1]), ("output-tokens", PRESETS[0][2]), ("grid", "WORLD")];
    view.with(defaults.into_iter().filter(|(key, _)| view.get(key).is_none()))
}

pub(super) fn markdown(element: &Element) -> Result<String> {
    let view = with_query(element.view)?;
    let estimates = Estimates::new(element.dataset, &view)?;
    Ok(format!(
        "{}\n{}\n",
        report::query_sheet(&estimates, "A day", false, usize::MAX).markdown(),
        crate::escape::markdown(&caption(&estimates))
    ))
}

fn caption(estimates: &Estimates) -> String {
    format!("{} {CAVEAT}", estimates.caption())
}

pub(super) fn html_of(element: &Element, dress: Dress) -> Result<String> {
    let view = with_query(element.view)?;
    let estimates = Estimates::new(element.dataset, &view)?;
    let sheet = report::query_sheet(&estimates, "A day", false, PAGE_OF_ROWS).html();
    let answer = format!(r#"<p class="ws-lead" role="status">{}</p>"#, answer(&estimates));
    let footer = element.footer(&caption(&estimates), dress);
    if dress == Dress::Plain {
        return Ok(answer + &sheet + &footer);
    }
    let preset = |[name, input, output]: [&str; 3]| {
        let pressed = format!(
            r#" aria-pressed="{}""#,
            [input, output] == [view.value("input-tokens"), view.value("output-tokens")]
        );
        dress.button("set", &format!("input-tokens={input} output-tokens={output}"), &pressed, name)
    };
    let field = |[name, label]: [&str; 2]| {
        Field { name, label, value: view.value(name), ..Field::default() }.html(element, dress)
    };
    let published = |figure: reference::Published| {
        let who = field::link(figure.url, figure.who);
        format!(
            "<li><strong>{} Wh</strong><span>{who}, {}. {}</span></li>",
            number::significant(figure.wh, 2),
            figure.date,
            html(figure.boundary)
        )
    };
    Ok(format!(
        r#"<div class="ws-presets" role="group" aria-label="Kinds of query">{}</div><div class="ws-query">{}</div>{answer}{}<p class="ws-title"><strong>Published figures, for scale</strong></p><ul class="ws-published">{}</ul>{footer}"#,
        PRESETS.map(preset).concat(),
        FIELDS.map(field).concat(),
        folded("By model and hardware", &scrolling("Estimates", &sheet)),
        reference::published().map(published).collect::<String>()
    ))
}

/// The range over all models and hardware, in a sentence or two.
fn answer(estimates: &Estimates) -> String {
    let (counted, splits) = (estimates.firmest(), estimates.estimates.iter().any(|each| each.wh.is_some()));
    let (Some(&(least, low)), Some(&(most, high))) = (counted.first(), counted.last()) else {
        return format!("No run reaches {} tok/s per user.", number::plain(estimates.speed));
    };
    let span = |describe: &dyn Fn(f64) -> String| match (describe(low), describe(high)) {
        (low, high) if low == high => low,
        (low, high) => format!("{low} to {high}"),
    };
    let name = |each: &Estimate| {
        format!("{} on {}", html(&naming::model(each.fit.run())), html(&naming::series(each.fit.run())))
    };
    let ends = if counted.len() == 1 {
        format!(", for {}", name(least))
    } else {
        format!(", from {} to {}", name(least), name(most))
    };
    let assumptions = &estimates.assumptions;
    let daily = |describe: &dyn Fn(f64) -> String| span(&|wh| describe(estimates.total(wh)));
    let place = assumptions.grid.map(|grid| grid.name).filter(|name| !name.is_empty());
    let mut text = format!(
        "One such query takes an estimated <strong>{} Wh</strong>{}{}. {} a day comes to {} and {}{}, as much as {}.",
        span(&number::wh),
        if splits { "" } else { " at a flat price a token, as these runs cannot split input from output" },
        ends,
        if estimates.queries == 1.0 { "One".into() } else { grouped(estimates.queries) },
        daily(&number::energy),
        daily(&|wh| assumptions.gco2e(wh).map(number::carbon).unwrap_or_default()),
        place.map(|name| format!(" ({name} grid)")).unwrap_or_default(),
        assumptions.equivalent.describe_range(estimates.total(low), estimates.total(high)),
    );
    if least.is_extrapolated {
        text += " The query is outside the benchmarked lengths, so this is rougher.";
    }
    let rougher =
        estimates.estimates.iter().filter(|each| each.wh.or(each.flat_wh).is_some()).count() - counted.len();
    if rougher > 0 {
        put!(
            text,
            " The range leaves out {}, which may be lower or higher; see below.",
            number::counted(rougher, "rougher figure")
        );
    }
    text
}
