//! The files that carry a site's runs: whole packs, which pages share, and light ones for pages with many runs.

use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use flate2::Compression;
use flate2::read::GzEncoder;
use wattsheet_core::keys::KeyKind;
use wattsheet_core::{Dataset, Result, pack};
use wattsheet_render::Kind;
use wattsheet_render::assets::{Asset, data_script};
use wattsheet_render::element::light_pack;

use crate::base::project::Files;
use crate::base::shelf::Shelf;
use crate::config::without_selection;
use crate::figures::figure::Figure;

/// A page whose whole packs come to more bytes than this, which is about 1,500 runs, gets light ones.
const LIGHT_ABOVE: usize = 300_000;
const SHELVED_ABOVE: usize = 2_000_000;
/// A shelf may keep each of its files open.
const MOST_SHELVED: usize = 32;

/// Where a figure's runs are, from the top of the site.
#[derive(Clone)]
pub(crate) struct RunFiles {
    /// What the page loads at once. A light pack is gzipped.
    pub first: String,
    /// Every run, if `first` is a light pack.
    pub rest: Option<String>,
}

/// Equal for figures with the same runs.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Runs {
    dataset: *const Dataset,
    selection: Vec<(String, String)>,
}

/// Writes the packs of one site.
pub(crate) struct Packs<'a> {
    shelf: Option<&'a dyn Shelf>,
    shelved: usize,
    /// The path and the size of each whole pack that is written.
    whole: HashMap<Runs, (String, usize)>,
}

/// The files of the figures of one page.
pub(crate) struct PagePacks(HashMap<Runs, RunFiles>);

impl PagePacks {
    /// The files of a figure of the page.
    pub fn of(&self, figure: &Figure, files: &mut Files) -> Result<RunFiles> {
        match self.0.get(&runs_of(figure)).filter(|_| !takes_samples(figure)) {
            Some(known) => Ok(known.clone()),
            None => Ok(RunFiles { first: add(&whole_pack(figure)?, files), rest: None }),
        }
    }
}

impl<'a> Packs<'a> {
    pub fn new(shelf: Option<&'a dyn Shelf>) -> Self {
        Packs { shelf, shelved: 0, whole: HashMap::new() }
    }

    /// Writes what the live `figures` of a page need. Those with the same runs share their files.
    pub fn for_page(&mut self, figures: &[&Figure], files: &mut Files) -> Result<PagePacks> {
        let mut sharing: HashMap<Runs, Vec<&Figure>> = HashMap::new();
        for &figure in figures.iter().filter(|figure| !takes_samples(figure)) {
            let runs = runs_of(figure);
            if !self.whole.contains_key(&runs) {
                let written = self.write_whole(figure, files)?;
                self.whole.insert(runs.clone(), written);
            }
            sharing.entry(runs).or_default().push(figure);
        }

        let is_heavy = sharing.keys().map(|runs| self.whole[runs].1).sum::<usize>() > LIGHT_ABOVE;
        let mut page = HashMap::new();
        for (runs, figures) in sharing {
            let whole = self.whole[&runs].0.clone();
            let paths = match is_heavy.then(|| light_pack_of(&figures)).flatten() {
                Some(light) => RunFiles { first: add(&gzipped(&light), files), rest: Some(whole) },
                None => RunFiles { first: whole, rest: None },
            };
            page.insert(runs, paths);
        }
        Ok(PagePacks(page))
    }

    fn write_whole(&mut self, figure: &Figure, files: &mut Files) -> Result<(String, usize)> {
        let Asset { path, mut bytes, .. } = data_script(&figure.blamed(whole_pack(figure))?);
        let size = bytes.len();
        // Another selection may have kept the same runs.
        if files.get(&path).is_none() {
            if let Some(shelf) = self.shelf.filter(|_| size > SHELVED_ABOVE && self.shelved < MOST_SHELVED) {
                shelf.keep(&path, &|out| out.write_all(&bytes))?;
                (bytes, self.shelved) = (Vec::new(), self.shelved + 1);
            }
            files.insert(&path, bytes);
        }
        Ok((path, size))
    }
}

/// These two carry only a sample of their runs.
fn takes_samples(figure: &Figure) -> bool {
    matches!(figure.kind, Kind::Controls | Kind::Import)
}

fn runs_of(figure: &Figure) -> Runs {
    let is_selecting = |key: &str| KeyKind::Selection.covers(key.trim_start_matches("over."));
    let keys = figure.view.pairs().filter(|(key, _)| is_selecting(key) && !figure.shares_runs);
    let selection = keys.map(|(key, value)| (key.into(), value.into())).collect();
    Runs { dataset: Rc::as_ptr(&figure.dataset), selection }
}

fn whole_pack(figure: &Figure) -> Result<Vec<u8>> {
    let mut figure = figure.clone();
    if figure.shares_runs {
        figure.view = without_selection(&figure.view)?;
    }
    figure.element().pack()
}

/// `figures` have the same runs.
fn light_pack_of(figures: &[&Figure]) -> Option<Vec<u8>> {
    let elements: Vec<_> = figures.iter().map(|figure| figure.element()).collect();
    let Figure { dataset, view, shares_runs, .. } = figures[0];
    if *shares_runs || !dataset.select(view).ok()?.contains(&false) {
        return light_pack(dataset, &elements);
    }
    light_pack(&pack::read(&whole_pack(figures[0]).ok()?).ok()?.dataset, &elements)
}

/// A host's own compression finds few of the repeats once they are in base64. Whole packs would take too long.
fn gzipped(pack: &[u8]) -> Vec<u8> {
    let mut zipped = Vec::new();
    GzEncoder::new(pack, Compression::default()).read_to_end(&mut zipped).expect("a slice can be read");
    zipped
}

/// Adds a pack to the site, and gives its path.
fn add(pack: &[u8], files: &mut Files) -> String {
    let Asset { path, bytes, .. } = data_script(pack);
    files.insert(&path, bytes);
    path
}
