//! Elements whose pack is light, and the rest of its runs.

use wasm_bindgen::prelude::*;
use wattsheet_core::number::counted;

use super::Page;
use super::placed::Placed;

/// An element has this attribute while it cannot follow the reader without every run. `rest.js` then fetches them.
const WAITING: &str = "data-waiting";

#[wasm_bindgen]
impl Page {
    /// How many runs the whole of a pack has, in words.
    #[wasm_bindgen(js_name = runCount)]
    pub fn run_count(&self, pack: usize) -> String {
        counted(self.packs.get(pack).map_or(0, |pack| pack.dataset.run_count()), "run")
    }

    /// Puts a whole pack in the place of the light one with the number `pack`. The middle module leaves this to the
    /// full one, so that so many runs are never read twice.
    #[cfg(feature = "extras")]
    pub fn complete(&mut self, pack: usize, bytes: &[u8]) -> Result<(), String> {
        let Some(place) = self.packs.get_mut(pack) else { return Ok(()) };
        *place = wattsheet_core::pack::read(bytes).map_err(|error| error.message)?.into();
        for placed in self.elements.iter_mut().flatten().filter(|placed| placed.mount.pack == pack) {
            placed.pack = place.clone();
            placed.show_own(&self.groups[placed.group].own_runs);
            placed.is_stale = true;
        }
        Ok(())
    }
}

impl Placed {
    /// What `work` makes of the element's runs, unless it needed some that are not here. The element then waits.
    pub(super) fn unless_waiting<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.dataset().take_miss();
        let made = work();
        let (host, is_waiting) = (&self.mount.host, self.dataset().take_miss());
        if is_waiting {
            host.set_attribute(WAITING, "");
        } else {
            host.remove_attribute(WAITING);
        }
        (!is_waiting).then_some(made)
    }
}
