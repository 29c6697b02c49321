//! The parts that controls are made of.
//!
//! Every part is always there, empty if need be, so that a redraw can patch a control in place.

use wattsheet_core::Error;
use wattsheet_core::number::exact;

use super::{Dress, Element};
use crate::escape::html;

impl Dress {
    /// The attribute that keeps a control off until the page is live.
    pub(super) fn off(self) -> &'static str {
        if self == Dress::Live { "" } else { " disabled" }
    }

    /// `content` is HTML, and `attributes` starts with a space.
    pub(super) fn button(self, action: &str, value: &str, attributes: &str, content: &str) -> String {
        let value = html(value);
        format!(
            r#"<button type="button" data-action="{action}" value="{value}"{attributes}{}>{content}</button>"#,
            self.off()
        )
    }

    pub(super) fn checkbox(self, name: &str, value: &str, is_on: bool, label: &str) -> String {
        let checked = if is_on { " checked" } else { "" };
        format!(
            r#"<label class="ws-check"><input type="checkbox" name="{name}" value="{value}"{checked}{}> {}</label>"#,
            self.off(),
            html(label)
        )
    }

    /// `options` are values with their labels.
    pub(super) fn select(
        self,
        name: &str,
        attributes: &str,
        options: &[(&str, &str)],
        current: &str,
    ) -> String {
        let mut out = format!(r#"<select name="{name}"{attributes}{}>"#, self.off());
        for (value, label) in options {
            let selected = if *value == current { " selected" } else { "" };
            put!(out, r#"<option value="{}"{selected}>{}</option>"#, html(value), html(label));
        }
        out + "</select>"
    }
}

/// A labelled control with its unit, help and messages.
#[derive(Default)]
pub(super) struct Field<'f> {
    /// The key.
    pub name: &'f str,
    pub label: &'f str,
    pub unit: &'f str,
    /// The value in use.
    pub value: &'f str,
    pub placeholder: &'f str,
    /// Values with their labels, to choose from in place of typing.
    pub options: &'f [(&'f str, &'f str)],
    /// Values with their labels, offered while typing.
    pub suggestions: &'f [(&'f str, &'f str)],
    /// The least value, the greatest and the step of a slider.
    pub slider: Option<[f64; 3]>,
    pub help: &'f str,
    /// HTML on why the control has no effect or looks mistaken.
    pub remark: &'f str,
    pub is_changed: bool,
}

impl Field<'_> {
    pub fn html(&self, element: &Element, dress: Dress) -> String {
        let (name, label, unit) = (html(self.name), html(self.label), html(self.unit));
        let entry = element.state().entry(self.name);
        let value = html(entry.map_or(self.value, |entry| &entry.text));
        if dress == Dress::Plain {
            return format!(
                r#"<label>{label} <input type="text" name="{name}" value="{value}" size="4" disabled> {unit}</label> "#
            );
        }
        let id = format!("{}-{name}", html(&element.about.anchor));
        let error = entry.and_then(|entry| entry.error.as_ref());
        let described = format!(r#" id="{id}" aria-describedby="{id}-error {id}-help""#);
        let mut control = dress.select(self.name, &described, self.options, self.value);
        if self.options.is_empty() {
            let is_text = !self.suggestions.is_empty() || self.name == "currency";
            let mode = if is_text { "" } else { r#" inputmode="decimal""# };
            let list =
                if self.suggestions.is_empty() { String::new() } else { format!(r#" list="{id}-list""#) };
            control = format!(
                r#"<input type="text" name="{name}" value="{value}" placeholder="{}" autocomplete="off" aria-invalid="{}"{described}{mode}{list}{}>"#,
                html(self.placeholder),
                error.is_some(),
                dress.off()
            );
        }
        if !self.suggestions.is_empty() {
            let option =
                |(value, label): &(&str, &str)| format!(r#"<option value="{value}">{label}</option>"#);
            put!(
                control,
                r#"<datalist id="{id}-list">{}</datalist>"#,
                self.suggestions.iter().map(option).collect::<String>()
            );
        }
        let slider = self.slider.map(|range| {
            let [least, most, step] = range.map(exact);
            let value = if self.value.is_empty() { &least } else { self.value };
            format!(
                r#"<input type="range" data-key="{name}" min="{least}" max="{most}" step="{step}" value="{value}" aria-label="{label}, {unit}, slider"{}>"#,
                dress.off()
            )
        });
        let message = error.map(|error| {
            let still =
                if self.value.is_empty() { String::new() } else { format!(" Still using {}.", self.value) };
            sentence(error).replace(&format!("`{}`", self.name), "This").replace('`', "\"") + &still
        });
        format!(
            r#"<div class="ws-field{}{}"><label for="{id}">{label}</label>{}<span class="ws-entry">{control}<span class="ws-unit">{unit}</span></span><p class="ws-error" id="{id}-error" aria-live="polite">{}</p><p class="ws-help" id="{id}-help">{}</p><p class="ws-remark">{}</p></div>"#,
            if self.options.is_empty() { "" } else { " ws-choice" },
            if self.is_changed { " ws-changed" } else { "" },
            slider.unwrap_or_default(),
            html(&message.unwrap_or_default()),
            html(self.help),
            self.remark
        )
    }
}

/// An error for a reader, who has no flags to pass.
pub(super) fn sentence(error: &Error) -> String {
    let fix = if error.fix.is_empty() || error.fix.contains("--") {
        String::new()
    } else {
        format!("; {}", error.fix)
    };
    let mut text = format!("{}{fix}", error.message);
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if text.ends_with(['.', '?']) { text } else { text + "." }
}

pub(super) fn problem(error: &Error) -> String {
    format!(r#"<p class="ws-warning">{}</p>"#, html(&sentence(error)))
}

/// A link, or nothing where the URL is empty or could run a script.
pub(super) fn link(url: &str, text: &str) -> String {
    let scheme =
        url.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains(['/', '?', '#']));
    let is_safe = !url.is_empty() && matches!(scheme, None | Some("http" | "https" | "file"));
    if is_safe { format!(r#"<a href="{}">{}</a>"#, html(url), html(text)) } else { String::new() }
}

/// A part that stays folded until it is wanted.
pub(super) fn folded(summary: &str, content: &str) -> String {
    format!(
        r#"<details class="ws-fold"><summary>{summary}</summary><div class="ws-folded">{content}</div></details>"#
    )
}
