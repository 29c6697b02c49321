//! A reader's own results, once the second module has read them.

use wasm_bindgen::prelude::*;
use wattsheet_core::{Error, Row, Run, pack};

use super::Page;

#[wasm_bindgen]
impl Page {
    /// Shows which files the reader chose, and starts the form afresh.
    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files(&mut self, id: usize, names: Vec<String>) {
        self.change(id, &mut |placed| {
            placed.state.import = Default::default();
            placed.state.import.files.clone_from(&names);
        });
    }

    /// Puts the runs of a pack beside the author's, unless one lacks a power figure.
    #[wasm_bindgen(js_name = addOwnRuns)]
    pub fn add_own_runs(&mut self, id: usize, bytes: &[u8], warnings: Vec<String>) {
        let Some(placed) = self.get(id) else { return };
        let group = placed.group;
        let bad_entry = placed.state.entries.iter().find_map(|entry| entry.error.clone());
        let runs = bad_entry.map_or_else(|| pack::read(bytes), Err).and_then(|pack| {
            let (view, (runs, _)) = (placed.view(&self.groups[group])?, pack.dataset.into_parts());
            runs.iter().try_for_each(|run| Row::new(run, &view.assumptions).map(drop))?;
            Ok(runs)
        });
        match runs {
            Ok(runs) => {
                self.set_own_runs(group, runs);
                self.change(id, &mut |placed| placed.state.import.warnings.clone_from(&warnings));
            }
            Err(error) => self.refuse(id, &error.to_string(), error.missing),
        }
    }

    /// Says why the results cannot be added, and asks for the `missing` facts.
    pub fn refuse(&mut self, id: usize, message: &str, missing: Vec<String>) {
        self.change(id, &mut |placed| {
            placed.state.entries.clear();
            let import = &mut placed.state.import;
            for name in &missing {
                if !import.asked.contains(name) {
                    import.asked.push(name.clone());
                }
            }
            import.error = Some(Error::new(message).needing(missing.clone()));
        });
    }
}

impl Page {
    pub(super) fn set_own_runs(&mut self, group: usize, runs: Vec<Run>) {
        self.change_group(group, &mut |placed| {
            placed.show_own(&runs);
            placed.state.import.error = None;
            placed.state.import.warnings.clear();
        });
        self.groups[group].own_runs = runs;
        self.gather_hardware(group);
    }
}
