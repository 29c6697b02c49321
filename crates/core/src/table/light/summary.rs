//! The absent runs as a page knows them, and the light pack in which that travels.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{ROUNDING, Rest, index_of};
use crate::base::error::{Error, Result};
use crate::base::order::sorted;
use crate::catalogue::power::PowerSet;
use crate::run::Run;
use crate::run::check::Rule;
use crate::run::fact::Fact;
use crate::run::identity::Id;
use crate::table::dataset::Dataset;
use crate::table::frontier::Series;
use crate::table::pack::{self, Pack, Reader, Writer};
use crate::table::row::Row;
use crate::table::sort::SteadyOrder;
use crate::view::View;
use crate::view::assumptions::Assumptions;

/// A light pack is built with the page's script, and is never in an embed, so it needs no older versions.
const MAGIC: &[u8] = b"WSL\x01";

/// Where a run stands in its series.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Standing {
    /// The series' frontier is not in the pack.
    #[default]
    Unknown,
    /// On the frontier, which beats so many runs.
    Frontier(usize),
    /// At this place among the beaten runs.
    Beaten(usize),
}

impl Standing {
    fn code(self) -> usize {
        match self {
            Standing::Unknown => 0,
            Standing::Frontier(beaten) => 2 * beaten + 1,
            Standing::Beaten(place) => 2 * place + 2,
        }
    }

    fn of_code(code: usize) -> Standing {
        match code {
            0 => Standing::Unknown,
            odd if odd % 2 == 1 => Standing::Frontier(odd / 2),
            even => Standing::Beaten(even / 2 - 1),
        }
    }
}

/// What only the absent runs could tell of one that is present.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    /// How many absent runs of its kind it stands for. None of them comes before it in the pack's order.
    pub stands_for: usize,
    /// By GPU time, and by measured power.
    standings: [Standing; 2],
}

impl Mark {
    pub fn place(&mut self, standing: Standing, assumptions: &Assumptions) {
        self.standings[usize::from(assumptions.is_measured())] = standing;
    }
}

/// Names the order of a view's rows.
pub(super) fn order_of(view: &View) -> String {
    [view.value("sort"), if view.assumptions.is_measured() { " measured" } else { "" }].concat()
}

/// A kW figure in place of a measurement ranks runs in a way that no pack holds.
pub(super) fn is_overruled(run: &Run, assumptions: &Assumptions) -> bool {
    assumptions.is_measured() && assumptions.given_kw(run.text(Fact::Hardware)).is_some()
}

#[derive(Default)]
pub(super) struct Summary {
    /// One for each run of the light dataset.
    pub marks: Vec<Mark>,
    /// The fingerprints of selections within kinds that keep every run, as an author's own do.
    pub idle_selections: Vec<String>,
    /// The order that `stands_for` goes by.
    pub order: String,
    pub has_ends: bool,
    pub answers: Vec<(Id, Vec<u8>)>,
    was_missed: AtomicBool,
}

// A derived one would reach a page's module through the trait's table of methods.
impl fmt::Debug for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Summary")
    }
}

impl Summary {
    fn require(&self, is_known: bool) -> Result<()> {
        if is_known { Ok(()) } else { Err(self.miss()) }
    }

    fn standing(&self, run: &Run, runs: &[Run], assumptions: &Assumptions) -> Standing {
        self.marks[index_of(run, runs)].standings[usize::from(assumptions.is_measured())]
    }

    /// The light pack of `runs`, which have the marks.
    pub fn write(&self, runs: &[&Run], power_sets: &[PowerSet]) -> Vec<u8> {
        let mut out = Writer::after(MAGIC);
        out.bytes(&pack::write(runs.iter().copied(), power_sets));
        for (run, mark) in runs.iter().zip(&self.marks) {
            // The run that it repeats may be absent.
            out.count(2 * mark.stands_for + usize::from(run.rules().contains(Rule::Duplicate)));
            mark.standings.iter().for_each(|standing| out.count(standing.code()));
        }
        out.count(usize::from(self.has_ends));
        out.text(&self.order);
        out.count(self.idle_selections.len());
        self.idle_selections.iter().for_each(|fingerprint| out.text(fingerprint));
        out.count(self.answers.len());
        for (key, answer) in &self.answers {
            out.bytes(&key.bits().to_le_bytes());
            out.bytes(answer);
        }
        out.into_bytes()
    }

    fn read(reader: &mut Reader, runs: &mut [Run]) -> Option<Summary> {
        let mut summary = Summary::default();
        for run in runs {
            let count = reader.count()? as usize;
            if count % 2 == 1 {
                run.rules.insert(Rule::Duplicate);
            }
            let standings = [reader.count()?, reader.count()?].map(|code| Standing::of_code(code as usize));
            summary.marks.push(Mark { stands_for: count / 2, standings });
        }
        summary.has_ends = reader.count()? == 1;
        summary.order = reader.text()?.to_string();
        for _ in 0..reader.count()? {
            summary.idle_selections.push(reader.text()?.to_string());
        }
        for _ in 0..reader.count()? {
            let key = Id::from_bits(u64::from_le_bytes(reader.bytes()?.try_into().ok()?));
            summary.answers.push((key, reader.bytes()?.into()));
        }
        Some(summary)
    }
}

/// Reads a pack, light or whole.
pub fn read(bytes: &[u8]) -> Result<Pack> {
    let Some(light) = bytes.strip_prefix(MAGIC) else { return pack::read(bytes) };
    let mut reader = Reader::of(light);
    let Pack { dataset, power_sets } = pack::read(reader.bytes().ok_or_else(pack::damaged)?)?;
    let (mut runs, _) = dataset.into_parts();
    let summary = Summary::read(&mut reader, &mut runs).ok_or_else(pack::damaged)?;
    Ok(Pack { dataset: Dataset::light(runs, Arc::new(summary)), power_sets })
}

impl Rest for Summary {
    fn miss(&self) -> Error {
        self.was_missed.store(true, Ordering::Relaxed);
        Error::new("this needs every run, and only some have been loaded")
    }

    fn take_miss(&self) -> bool {
        self.was_missed.swap(false, Ordering::Relaxed)
    }

    fn check_view(&self, dataset: &Dataset, view: &View) -> Result<()> {
        let has_readers_runs = dataset.runs().len() != self.marks.len();
        let within_kinds = view.selection.within_kinds().fingerprint();
        let keeps_kinds_whole = within_kinds.is_empty() || self.idle_selections.contains(&within_kinds);
        self.require(keeps_kinds_whole && !has_readers_runs)
    }

    fn absent(&self, wanted: &dyn Fn(usize) -> bool) -> usize {
        let marks = self.marks.iter().enumerate();
        marks.filter(|(index, _)| wanted(*index)).map(|(_, mark)| mark.stands_for).sum()
    }

    fn check_rows(&self, runs: &[Run], kept: &[bool], view: &View, rows: &[Row], count: usize) -> Result<()> {
        let stand_ins: Vec<usize> =
            (0..runs.len()).filter(|&index| kept[index] && self.marks[index].stands_for > 0).collect();
        let Some(last) = rows.last().filter(|_| !stand_ins.is_empty()) else { return Ok(()) };
        self.require(rows.len() == count && order_of(view) == self.order)?;

        // No absent run comes before its stand-in, so it is enough that those all come clearly after the last row.
        let mut contenders = vec![last.clone(), last.clone()];
        contenders[0].wh = last.wh.map(|wh| wh * (1.0 - ROUNDING));
        contenders[1].wh = last.wh.map(|wh| wh * (1.0 + ROUNDING));
        for index in stand_ins {
            self.require(!is_overruled(&runs[index], &view.assumptions))?;
            contenders.push(Row::new(&runs[index], &view.assumptions)?);
        }
        let order = SteadyOrder::new(&contenders, view, &|row| row.wh).ok_or_else(|| self.miss())?;
        let follows_last =
            |stand_in| order.compare(0, stand_in).is_lt() && order.compare(1, stand_in).is_lt();
        self.require((2..contenders.len()).all(follows_last))
    }

    fn has_ends(&self, assumptions: &Assumptions) -> bool {
        self.has_ends && !assumptions.is_measured()
    }

    fn beaten_count(
        &self,
        runs: &[Run],
        series: &Series,
        is_whole: bool,
        assumptions: &Assumptions,
    ) -> Result<usize> {
        match self.standing(series.run(), runs, assumptions) {
            Standing::Frontier(beaten) if is_whole && !is_overruled(series.run(), assumptions) => Ok(beaten),
            _ => Err(self.miss()),
        }
    }

    fn beaten_every<'a>(
        &self,
        runs: &[Run],
        series: &Series<'a>,
        stride: usize,
        assumptions: &Assumptions,
    ) -> Result<Vec<&'a Run>> {
        let mut placed = Vec::new();
        for &run in &series.beaten {
            if let Standing::Beaten(place) = self.standing(run, runs, assumptions)
                && place % stride == 0
            {
                placed.push((place, run));
            }
        }
        self.require(placed.len() == series.beaten_count().div_ceil(stride))?;
        Ok(sorted(placed, &|a, b| a.0.cmp(&b.0)).into_iter().map(|(_, run)| run).collect())
    }

    fn answer(&self, key: Id) -> Result<&[u8]> {
        let found = self.answers.iter().find(|(other, _)| *other == key);
        found.map(|(_, answer)| answer.as_slice()).ok_or_else(|| self.miss())
    }
}
