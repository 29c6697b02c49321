//! The assumptions panel.

use wattsheet_core::number::{exact, plain};
use wattsheet_core::order::distinct;
use wattsheet_core::power::{Basis, MEASURED_SET};
use wattsheet_core::{Fact, Result, View, keys, reference};

use super::field::{Field, folded};
use super::{Dress, Element, power_samples};
use crate::document::notes_html;
use crate::escape::html;

/// The key, label, unit and source of each assumption under "more".
const MORE: [[&str; 4]; 8] = [
    ["overhead", "Server overhead", "×", "DGX H100 and B200 ratings give 1.8"],
    [
        "pue",
        "PUE",
        "×",
        "InferenceX assumes 1.3 for air cooling, Google reports 1.09, and the industry average is 1.54",
    ],
    ["idle", "Idle power", "share", "1 is the cautious case: an idle server draws as much as a busy one"],
    ["grid", "Grid", "gCO2e/kWh", "Countries are Ember's life-cycle figures for 2024"],
    ["water", "Water", "L/kWh", "Google reports 0.99 and Microsoft's US sites 0.57, by EcoLogits"],
    ["price", "Price", "per kWh", "Take it from your own tariff"],
    ["currency", "Currency", "", "A label only: nothing is converted"],
    ["equivalent", "Equivalent", "", ""],
];

struct Panel<'e> {
    element: &'e Element<'e>,
    hardware: Vec<&'e str>,
    has_measured: bool,
    dress: Dress,
}

pub(super) fn html_of(element: &Element, dress: Dress) -> Result<String> {
    // In a browser the dataset is already the page's accelerators.
    let runs = if element.live.is_some() {
        element.dataset.runs().iter().collect()
    } else {
        element.dataset.selected(element.view)?
    };
    let samples = power_samples(&mut runs.into_iter());
    let hardware = distinct(&mut samples.iter().map(|run| run.text(Fact::Hardware)));
    let has_measured = samples.iter().any(|run| run.stated(Fact::GpuPower).is_some());
    let panel = Panel { element, hardware, has_measured, dress };
    let kw: String = panel.hardware.iter().map(|key| panel.kw(key)).collect();
    if dress == Dress::Plain {
        return Ok(format!("<p>{kw}{}</p>", panel.utilization()));
    }
    let more: String = MORE.iter().map(|more| panel.more(more)).collect();
    Ok(format!(
        r#"{}<div class="ws-main">{}{}</div><fieldset><legend>Power for one GPU</legend><p class="ws-help">With its share of the server, network and cooling.</p><div class="ws-kw">{kw}</div></fieldset>{}"#,
        panel.status(),
        panel.utilization(),
        panel.power_set(),
        folded("More assumptions", &more)
    ))
}

impl Panel<'_> {
    fn status(&self) -> String {
        let state = self.element.state();
        let is_changed = self.element.changed_from().is_some();
        let status = match (self.dress, is_changed) {
            (Dress::Live, true) => "Your assumptions, not the author's.",
            (Dress::Live, false) => "Change any assumption, and every figure follows.",
            _ => "The controls need JavaScript.",
        };
        let can_reset = is_changed || state.entries.iter().any(|entry| entry.error.is_some());
        let reset = if can_reset { self.dress } else { Dress::Waiting }.button("reset", "", "", "Reset");
        format!(
            r#"<div class="ws-head{}"><p class="ws-status" tabindex="-1">{status}</p>{reset}</div><div class="ws-notice" role="status">{}</div><p class="ws-announce" role="status" aria-live="polite">{}</p>"#,
            if is_changed { " ws-changed" } else { "" },
            notes_html(&state.notices),
            html(&state.announcement)
        )
    }

    fn field<'f>(&'f self, name: &'f str, label: &'f str, unit: &'f str) -> Field<'f> {
        let value = self.element.view.value(name);
        Field {
            name,
            label,
            unit,
            value,
            is_changed: value != self.element.author().value(name),
            ..Field::default()
        }
    }

    /// The key's help, its default on this page, and where that comes from.
    fn help(&self, name: &str, source: &str) -> String {
        let default =
            Some(self.element.author().value(name)).filter(|value| !value.is_empty()).unwrap_or("none");
        format!("{}. Default: {default}. {source}.", keys::find(name).map_or("", |key| key.help))
    }

    fn utilization(&self) -> String {
        let help = self.help("utilization", "Benchmarks keep a server fuller than real traffic does");
        let field = self.field("utilization", "Utilization", "share");
        Field { slider: Some([0.05, 1.0, 0.05]), help: &help, ..field }.html(self.element, self.dress)
    }

    fn power_set(&self) -> String {
        let assumptions = &self.element.view.assumptions;
        let usable = assumptions.power_sets().filter(|set| set.name != MEASURED_SET || self.has_measured);
        let options: Vec<(&str, &str)> = usable.map(|set| (set.name.as_str(), set.name.as_str())).collect();
        let source = assumptions.set().map_or("", |set| &set.source);
        let help = format!("Default: {}. In use: {source}.", self.element.author().value("power-set"));
        Field { options: &options, help: &help, ..self.field("power-set", "Power set", "") }
            .html(self.element, self.dress)
    }

    fn kw(&self, key: &str) -> String {
        let power = |view: &View| view.assumptions.hardware_power(key).ok();
        let shown = |view: &View| match power(view) {
            Some(power) if power.basis == Basis::Given => exact(power.facility_kw),
            Some(power) if !view.assumptions.is_measured() => plain(power.facility_kw),
            _ => String::new(),
        };
        let (view, author) = (self.element.view, self.element.author());
        let (name, value, authors) = (format!("kw.{key}"), shown(view), shown(author));
        let is_rated = power(view).is_some_and(|power| power.basis == Basis::Rated) && !value.is_empty();
        let rated = is_rated.then(|| "The power set lacks it, so this is from its board rating".to_string());
        let remark =
            view.assumptions.low_kw_warning(key).or(rated).map(|remark| html(&(remark + ".")).to_string());
        let top = (power(author).map_or(2.0, |power| power.facility_kw) * 2.0).ceil().min(20.0);
        Field {
            name: &name,
            label: key,
            unit: "kW",
            value: &value,
            placeholder: if view.assumptions.is_measured() { "per run" } else { "" },
            slider: Some([0.05, top, 0.01]),
            help: &format!("Default: {}", if authors.is_empty() { "none" } else { &authors }),
            remark: &remark.unwrap_or_default(),
            is_changed: value != authors,
            ..Field::default()
        }
        .html(self.element, self.dress)
    }

    fn more(&self, &[name, label, unit, source]: &[&str; 4]) -> String {
        let assumptions = &self.element.view.assumptions;
        let field = self.field(name, label, unit);
        if name == "equivalent" {
            let options: Vec<_> =
                reference::equivalents().map(|equivalent| (equivalent.id, equivalent.heading)).collect();
            let help = format!(
                "An everyday thing to compare with. Default: {}. In use: {}.",
                self.element.author().value(name),
                assumptions.equivalent.basis
            );
            return Field { options: &options, help: &help, ..field }.html(self.element, self.dress);
        }
        let grids: Vec<_> =
            reference::grids().filter(|_| name == "grid").map(|grid| (grid.code, grid.name)).collect();
        let remark = assumptions.unused(name, &self.hardware).map(|unused| {
            let switch = match unused.switch {
                Some((key, value)) => self.dress.button(
                    "set",
                    &format!("{key}={value}"),
                    "",
                    &format!("Set {} to {value}", key.replace('-', " ")),
                ),
                None => self.dress.button("clear-kw", "", "", "Use the power set's kW"),
            };
            format!("No effect on Wh now: {}. {switch}", html(&unused.reason))
        });
        let (help, remark) = (self.help(name, source), remark.unwrap_or_default());
        Field { suggestions: &grids, placeholder: "none", help: &help, remark: &remark, ..field }
            .html(self.element, self.dress)
    }
}
