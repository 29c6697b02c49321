//! Facts from commands and lines that wait for the result that they belong to.

use wattsheet_core::Fact;

use crate::found::Stated;

const MOST_CLUES: usize = 16;
/// The facts of one command or line, and the side that it stood under.
pub(super) struct Clue {
    pub facts: Vec<Stated>,
    pub side: Option<&'static str>,
    pub seat: String,
}

/// The clues of one kind since the last result that used them.
#[derive(Default)]
pub(super) struct Clues {
    pub clues: Vec<Clue>,
    pub is_used: bool,
}

impl Clues {
    pub fn add(&mut self, clue: Clue) {
        if std::mem::take(&mut self.is_used) {
            self.clues.clear();
        } else if self.clues.len() == MOST_CLUES {
            self.clues = vec![Clue { facts: self.agreed(None), side: None, seat: String::new() }];
        }
        self.clues.push(clue);
    }

    /// Of several commands in a row, any may be a result's own, so only what they agree on is known.
    pub fn agreed(&self, side: Option<&str>) -> Vec<Stated> {
        let has_own = side.is_some() && self.clues.iter().any(|clue| clue.side == side);
        let clues: Vec<&Clue> = self.clues.iter().filter(|clue| !has_own || clue.side == side).collect();
        let Some(last) = clues.last() else { return Vec::new() };
        let are_replicas = clues.iter().any(|clue| clue.seat != last.seat && clue.side == last.side);
        let is_shared = |stated: &Stated| {
            let is_in = |clue: &&Clue| {
                clue.facts.iter().any(|other| other.fact == stated.fact && other.value == stated.value)
            };
            clues.iter().all(is_in) && !(are_replicas && stated.fact == Fact::Gpus)
        };
        last.facts
            .iter()
            .map(|stated| {
                if is_shared(stated) {
                    stated.clone()
                } else {
                    Stated { value: String::new(), ..stated.clone() }
                }
            })
            .collect()
    }

    pub fn model(&self) -> Option<&str> {
        self.clues
            .last()?
            .facts
            .iter()
            .find(|stated| stated.fact == Fact::Model)
            .map(|stated| stated.value.as_str())
    }
}
