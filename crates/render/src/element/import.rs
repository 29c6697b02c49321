//! "Bring your own results": a form for the reader's files and the facts that they lack.

use wattsheet_core::number::counted;
use wattsheet_core::{Dataset, Fact, Table, View};

use super::{Dress, Element, PAGE_OF_ROWS};
use crate::document::{notes_html, scrolling};
use crate::escape::html;
use crate::report::table_notes;
use crate::sheet::Sheet;

pub(super) fn html_of(element: &Element, dress: Dress) -> String {
    if dress == Dress::Plain {
        return "<p>Adding your own results needs JavaScript.</p>".into();
    }
    let (import, off) = (&element.state().import, dress.off());
    let own = element.live.map_or(&[][..], |live| live.own_runs);
    let mut form: String = import.asked.iter().map(|name| ask(name)).collect();
    if import.error.is_some() || !form.is_empty() {
        form += r#"<label>Columns<input type="text" name="map" placeholder="throughput=output_tok_s" autocomplete="off" data-free><small>Only if a column's meaning is asked for above</small></label>"#;
    }
    let status = match &import.error {
        Some(error) if !error.missing.is_empty() => {
            format!(
                "Nearly there: the results do not say {}. Fill that in below, then add them again.",
                error.missing.join(", ")
            )
        }
        Some(error) => error.to_string(),
        None if own.is_empty() => String::new(),
        None => {
            format!("Added {}, marked \"yours\" in this page's tables and charts.", counted(own.len(), "run"))
        }
    };
    let chosen =
        if import.files.is_empty() { String::new() } else { format!("Chosen: {}", import.files.join(", ")) };
    let remove =
        if own.is_empty() { String::new() } else { dress.button("forget", "", "", "Remove my runs") };
    format!(
        r#"<div class="ws-drop"><label>Paste benchmark output, or drop files here<textarea name="paste" rows="4" spellcheck="false" data-free{off}></textarea></label><label>Or choose files <input type="file" name="files" multiple data-free{off}></label><p class="ws-help">{}</p><p class="ws-help">vLLM, SGLang, InferenceMAX, GuideLLM, AIPerf, any table of runs and more. They are read in your browser: nothing is uploaded.</p></div><p class="ws-message{}" role="status">{}</p><div class="ws-facts">{form}</div><div class="ws-bar">{}{remove}</div><div>{}{}</div>"#,
        html(&chosen),
        if import.error.is_some() { " ws-warning" } else { "" },
        html(&status),
        dress.button("read", "", "", "Add my runs"),
        own_table(&Dataset::of(own), element.view),
        notes_html(&import.warnings)
    )
}

/// The form keeps what is typed in these itself, so a redraw leaves them alone.
fn ask(name: &str) -> String {
    let help = Fact::from_id(name)
        .map_or("Facility kW for one GPU, with its share of server and cooling", Fact::help);
    format!(
        r#"<label>{0}<input type="text" name="fill.{0}" autocomplete="off" data-free><small>{1}</small></label>"#,
        html(name),
        html(help)
    )
}

fn own_table(own: &Dataset, view: &View) -> String {
    match Table::first(own, view, PAGE_OF_ROWS) {
        Ok(table) if !table.rows.is_empty() => {
            scrolling("Your runs", &Sheet::of_table(&table).html()) + &notes_html(&table_notes(&table))
        }
        _ => String::new(),
    }
}
