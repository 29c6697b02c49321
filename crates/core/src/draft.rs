//! A run in the making: readers state facts here, and `finish` turns them into a run.

use crate::derive::{self, Derived};
use crate::error::{Error, Result};
use crate::fact::{Fact, FactKind, Facts, Text};
use crate::run::Run;
use crate::source::{Origin, Score, Source};
use crate::{check, hardware, number};

/// No real count, length or rate is outside this range, and inside it no product overflows.
const SMALLEST: f64 = 1e-9;
const LARGEST: f64 = 1e15;

/// The facts of one run as a file states them.
///
/// ```
/// use wattsheet_core::{Draft, Fact};
///
/// let mut draft = Draft::default();
/// draft.set_text(Fact::Hardware, "NVIDIA H200");
/// draft.set_number(Fact::Gpus, 8.0);
/// draft.set_number(Fact::Completed, 100.0);
/// draft.set_number(Fact::Duration, 36.0);
/// let run = draft.finish()?;
/// assert_eq!(run.text(Fact::Hardware), "h200");
/// assert!(run.missing().is_empty());
/// # Ok::<(), wattsheet_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Draft {
    /// The run's place in its file.
    pub source: Source,
    /// Quality scores of the same deployment.
    pub scores: Vec<Score>,
    /// What the file itself, or its reader, says to bear in mind.
    pub caveats: Vec<Text>,
    pub(crate) facts: Facts,
    pub(crate) origins: Vec<(Fact, Origin)>,
}

impl Draft {
    /// A run of `source` with no facts yet.
    pub fn new(source: Source) -> Self {
        Self { source, ..Self::default() }
    }

    /// A stated text fact, or an empty string.
    pub fn text(&self, fact: Fact) -> &str {
        self.facts.text(fact)
    }

    /// A stated number.
    pub fn number(&self, fact: Fact) -> Option<f64> {
        self.facts.number(fact)
    }

    /// Whether the fact is stated.
    pub fn has(&self, fact: Fact) -> bool {
        self.facts.has(fact)
    }

    /// States a text fact. Empty text withdraws it.
    pub fn set_text(&mut self, fact: Fact, text: impl Into<Text>) {
        self.facts.set_text(fact, text.into());
    }

    /// States a number. `None` and NaN withdraw it.
    pub fn set_number(&mut self, fact: Fact, value: impl Into<Option<f64>>) {
        self.facts.set_number(fact, value.into());
    }

    /// Withdraws a fact and its origin.
    pub fn withdraw(&mut self, fact: Fact) {
        self.set_text(fact, "");
        self.set_number(fact, None);
        self.origins.retain(|(other, _)| *other != fact);
    }

    /// Records that a fact did not come from the run's own record.
    pub fn set_origin(&mut self, fact: Fact, origin: Origin) {
        self.origins.retain(|(other, _)| *other != fact);
        self.origins.push((fact, origin));
    }

    /// Where a fact came from, unless from the run's own record.
    pub fn origin(&self, fact: Fact) -> Option<&Origin> {
        self.origins.iter().find(|(other, _)| *other == fact).map(|(_, origin)| origin)
    }

    /// Takes a value that a user typed. [`Origin::Set`] replaces the file's own; any other origin yields to it.
    pub fn supply(&mut self, fact: Fact, value: &str, origin: Origin) -> Result<()> {
        let number = match fact {
            _ if fact.is_text() => None,
            Fact::Isl | Fact::Osl => Some(number::parse_count(value)),
            _ if fact.kind() == FactKind::Count => Some(number::parse_count(value)),
            _ => Some(number::parse_decimal(value)),
        };
        if number == Some(None) {
            let id = fact.id();
            return Err(Error::new(format!("`{id}` must be a number, not `{value}`"))
                .fix(format!("write it as in {id}=8")));
        }
        if origin != Origin::Set && (self.has(fact) || derive::own_length(self, fact).is_some()) {
            return Ok(());
        }
        match number {
            Some(number) => self.set_number(fact, number),
            None => self.set_text(fact, value.trim()),
        }
        if fact == Fact::Hardware {
            self.set_text(Fact::HardwareName, "");
        }
        self.set_origin(fact, origin);
        Ok(())
    }

    /// Checks the facts and works out lengths, rates, speed, identity and findings.
    pub fn finish(mut self) -> Result<Run> {
        let hardware = self.text(Fact::Hardware);
        if !hardware.is_empty() && hardware::find(hardware).is_none() {
            self.set_text(Fact::Hardware, hardware::key(hardware));
        }
        let derived =
            self.derive().map_err(|error| error.in_file(&*self.source.file).at(self.source.place()))?;
        Ok(Run::new(self, derived))
    }

    fn derive(&self) -> Result<Derived> {
        for &fact in Fact::ALL {
            if let Some(value) = self.number(fact) {
                self.validate(fact, value)?;
            }
        }
        let derived = Derived::of(self);
        let is_supplied = |fact| self.origin(fact).is_some_and(Origin::is_supplied);
        if let Some((rates, lengths)) = check::ratio_gap(self, &derived)
            && (is_supplied(Fact::Isl) || is_supplied(Fact::Osl))
        {
            let (rates, lengths) = (number::plain(rates), number::plain(lengths));
            return Err(Error::new(format!(
                "the supplied lengths are {lengths}:1 input to output, but the file's token rates are {rates}:1"
            ))
            .fix(format!("supply an isl that is {rates} times the osl")));
        }
        Ok(derived)
    }

    fn validate(&self, fact: Fact, value: f64) -> Result<()> {
        let rule = match fact.kind() {
            _ if value.abs() > LARGEST => "a finite number of a believable size",
            FactKind::Count if value < 1.0 || value as u64 as f64 != value => "a whole number from 1",
            FactKind::Positive if value < SMALLEST => "above zero",
            FactKind::Amount if value < 0.0 => "zero or more",
            _ => return Ok(()),
        };
        let id = fact.id();
        let fix = if self.origin(fact).is_some_and(Origin::is_supplied) {
            format!("correct the value supplied for `{id}`")
        } else {
            "correct the value in the file, or pass --lenient to leave this run out".to_string()
        };
        let shown = if value.abs() > LARGEST { "out of range".to_string() } else { number::plain(value) };
        Err(Error::new(format!("`{id}` is {shown}, but must be {rule}")).fix(fix))
    }
}
