//! What each element reads of its runs, and the light pack that has just that.

use wattsheet_core::light::{self, Need};
use wattsheet_core::power::MEASURED_SET;
use wattsheet_core::{Chart, Dataset, Run, View, value};

use super::dress::Dress;
use super::{Element, Kind, PAGE_OF_ROWS};
#[cfg(feature = "extras")]
use crate::output::assets::PageModule;
use crate::svg::{MOST_DOTS_ON_A_PAGE, MOST_MARKERS};

/// A pack of a few of `whole`, from which `elements` can all be drawn exactly as from all of it, if there is one.
///
/// `whole` has the runs of each one's [`pack`](Element::pack).
pub fn light_pack(whole: &Dataset, elements: &[Element]) -> Option<Vec<u8>> {
    let needs: Vec<(Need, View)> = elements.iter().flat_map(|element| element.needs(whole)).collect();
    let pack = light::write(whole, &needs, &elements.first()?.view.assumptions.custom_sets)?;
    let dataset = &light::read(&pack).ok()?.dataset;
    let can_draw = |element: &Element| {
        Element { dataset, ..element.clone() }.content(Dress::Waiting).is_ok() && !dataset.take_miss()
    };
    elements.iter().all(can_draw).then_some(pack)
}

impl Element<'_> {
    /// The module that a site's page starts with for its sake. An estimate can wait, as the builder drew all of it.
    #[cfg(feature = "extras")]
    pub fn first_module(&self) -> PageModule {
        if self.shows_comparison() || self.kind == Kind::Usage {
            PageModule::Full
        } else if self.kind == Kind::Chart && self.view.element.chart == Chart::History {
            PageModule::Middle
        } else {
            PageModule::Small
        }
    }

    fn needs(&self, whole: &Dataset) -> Vec<(Need, View)> {
        let (view, selection) = (self.view, &self.view.selection);
        let need = match (self.kind, view.element.chart) {
            (Kind::Controls | Kind::Import | Kind::Compare, _) | (Kind::Chart, Chart::Compare) => {
                return Vec::new();
            }
            (Kind::Chart, Chart::Frontier) => Need::Dots(MOST_DOTS_ON_A_PAGE),
            (Kind::Chart, Chart::Bars) => Need::Frontiers,
            (Kind::Chart, Chart::History) => Need::History(MOST_MARKERS),
            (Kind::Chart | Kind::Estimate | Kind::Usage, _) => Need::Fits,
            (Kind::Value, _) if value::is_estimate(view) => Need::Fits,
            _ if selection.takes_frontiers() => Need::Frontiers,
            (Kind::Value, _) if view.picks_an_end() => Need::Ends,
            (Kind::Table | Kind::Value, _) => {
                Need::Rows(PAGE_OF_ROWS.min(selection.limit.unwrap_or(usize::MAX)))
            }
        };
        let mut needs = vec![(need, view.clone())];
        // To show what moves an estimate, each power set is tried.
        if need == Need::Fits
            && !matches!(self.kind, Kind::Estimate | Kind::Value)
            && whole.runs().iter().any(Run::has_measured_power)
        {
            needs.extend(measured(view).map(|view| (need, view)));
        }
        needs
    }
}

/// `view` with measured power for every accelerator.
fn measured(view: &View) -> Option<View> {
    let given_kw = view.pairs().filter(|(name, _)| name.starts_with("kw.")).map(|(name, _)| (name, ""));
    view.with(given_kw.chain([("power-set", MEASURED_SET)])).ok()
}
