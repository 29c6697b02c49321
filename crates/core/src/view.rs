//! A view: keys and values, parsed once for flags, config, links, markers and attributes.

use crate::assumptions::Assumptions;
use crate::column::Column;
use crate::error::{Error, Result, suggest};
use crate::keys::{self, Form, Key, KeyKind};
use crate::number::{self, plain};
use crate::reference::{self, Grid};
use crate::selection::Selection;
use crate::{hardware, power};

/// The speed that an answer is given at unless one is asked for, in tok/s per user.
pub const USABLE_SPEED: f64 = 50.0;

const DIRTIEST_GRID: f64 = 2000.0;

/// Assumptions, a selection and a query. Later values replace earlier ones.
///
/// ```
/// let mut view = wattsheet_core::View::default();
/// view.set("kw.b200", "1,5")?;
/// assert_eq!(view.get("kw.b200"), Some("1.5"));
/// assert!(view.set("kw.b200", "700").is_err());
/// # Ok::<(), wattsheet_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// How runs become energy.
    pub assumptions: Assumptions,
    /// Which rows show, and how.
    pub selection: Selection,
    pairs: Vec<(String, String)>,
}

impl View {
    /// Sets one key; an empty value unsets it. After an error the view is as it was.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let key = keys::parse(name)?;
        let name = match name.strip_prefix("kw.") {
            Some(member) => format!("kw.{}", hardware::key(member)),
            None => name.to_string(),
        };
        keys::parse(&name)?;
        if value.trim().is_empty() {
            return self.unset(&name);
        }
        let (text, number) = read(key, &name, value.trim())?;
        match key.kind {
            KeyKind::Assumption => self.assume(&name, &text, number)?,
            KeyKind::Selection => self.selection.set(key.name, &text, number)?,
            KeyKind::Query | KeyKind::Element => check_setting(key.name, &text)?,
        }
        match self.pairs.iter_mut().find(|(other, _)| *other == name) {
            Some(pair) => pair.1 = text,
            None => self.pairs.push((name, text)),
        }
        Ok(())
    }

    /// This view with more keys set.
    pub fn with<'a>(&self, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<View> {
        let mut view = self.clone();
        pairs.into_iter().try_for_each(|(name, value)| view.set(name, value))?;
        Ok(view)
    }

    /// The keys that were set, with their values in standard form.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The keys of one kind that were set.
    pub fn pairs_of(&self, kind: KeyKind) -> impl Iterator<Item = (&str, &str)> {
        self.pairs().filter(move |(name, _)| keys::find(name).is_some_and(|key| key.kind == kind))
    }

    /// A key's value, if it was set.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.pairs().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    /// A key's value, its default, or an empty string.
    pub fn value(&self, name: &str) -> &str {
        self.get(name).or(keys::find(name).map(|key| key.default)).unwrap_or("")
    }

    /// A numeric key's value or default.
    pub fn number(&self, name: &str) -> Option<f64> {
        number::parse_decimal(self.value(name))
    }

    /// The speed to answer at: `at-speed`, else [`USABLE_SPEED`].
    pub fn speed(&self) -> f64 {
        self.selection.at_speed.unwrap_or(USABLE_SPEED)
    }

    /// The columns to show: `columns`, else the published ones and those that an assumption asks for.
    pub fn columns(&self) -> Vec<Column> {
        if !self.selection.columns.is_empty() {
            return self.selection.columns.clone();
        }
        let Assumptions { grid, water, price, equivalent, .. } = &self.assumptions;
        let asked_for = [
            (Column::Equivalent, *equivalent != reference::Equivalent::ps5()),
            (Column::Gco2e, grid.is_some()),
            (Column::WaterMl, water.is_some()),
            (Column::Cost, price.is_some()),
        ];
        let asked_for = asked_for.into_iter().filter(|(_, is_asked)| *is_asked).map(|(column, _)| column);
        Column::PUBLISHED.into_iter().chain(asked_for).collect()
    }

    fn unset(&mut self, name: &str) -> Result<()> {
        let mut view = View::default();
        view.assumptions.custom_sets.clone_from(&self.assumptions.custom_sets);
        for (other, value) in self.pairs().filter(|(other, _)| *other != name) {
            view.set(other, value)?;
        }
        *self = view;
        Ok(())
    }

    fn assume(&mut self, name: &str, text: &str, number: f64) -> Result<()> {
        let assumptions = &mut self.assumptions;
        match name {
            "power-set" => {
                let names: Vec<&str> = assumptions.power_sets().map(|set| set.name.as_str()).collect();
                one_of(name, text, &names)?;
                assumptions.power_set = text.into();
            }
            "overhead" => assumptions.overhead = number,
            "pue" => assumptions.pue = number,
            "utilization" => assumptions.utilization = number,
            "idle" => assumptions.idle = number,
            "grid" => assumptions.grid = Some(read_grid(text)?),
            "water" => assumptions.water = Some(number),
            "price" => assumptions.price = Some(number),
            "currency" if text.chars().count() > 8 => {
                return Err(Error::new("`currency` is too long").fix("give a code or sign, such as EUR"));
            }
            "currency" => assumptions.currency = text.into(),
            "equivalent" => {
                let all: Vec<_> = reference::equivalents().collect();
                let ids: Vec<&str> = all.iter().map(|equivalent| equivalent.id).collect();
                assumptions.equivalent = all[one_of(name, text, &ids)?];
            }
            _ => {
                let key = name.trim_start_matches("kw.");
                power::check_kw(key, number)?;
                assumptions.kw.retain(|(other, _)| other != key);
                assumptions.kw.push((key.into(), number));
            }
        }
        Ok(())
    }
}

/// A value in standard form, and as a number where it is one.
fn read(key: &Key, name: &str, value: &str) -> Result<(String, f64)> {
    let (number, least, most) = match key.form {
        Form::Number(least, most) => match value.strip_suffix('%') {
            Some(percent) if most == 1.0 => {
                (number::parse_decimal(percent).map(|percent| percent / 100.0), least, most)
            }
            _ => (number::parse_decimal(value), least, most),
        },
        Form::Count(least, most) if !key.name.ends_with("-tokens") => {
            (number::parse_tally(value), least, most)
        }
        Form::Count(least, most) => (number::parse_count(value), least, most),
        Form::Family if key.name == "kw" => (number::parse_decimal(value), f64::MIN, f64::MAX),
        Form::Switch => {
            let is_on = one_of(name, value, &["false", "true", "0", "1", "no", "yes", "off", "on"])? % 2 == 1;
            return Ok((is_on.to_string(), f64::from(u8::from(is_on))));
        }
        _ => return Ok((value.to_string(), f64::NAN)),
    };
    let Some(number) = number else {
        return Err(Error::new(format!("`{name}` must be a number, not `{value}`"))
            .fix("write digits, without a unit"));
    };
    let is_count = matches!(key.form, Form::Count(..));
    if !(least..=most).contains(&number) || (is_count && number as u64 as f64 != number) {
        let what = if is_count { "a whole number " } else { "" };
        let error = Error::new(format!(
            "`{name}` must be {what}from {} to {}, not {value}",
            plain(least),
            plain(most)
        ));
        let might_be_percent = most == 1.0 && number > 1.0 && number <= 100.0;
        return Err(if might_be_percent {
            error.fix(format!("for {value}% write {}", plain(number / 100.0)))
        } else {
            error
        });
    }
    // Adding zero turns -0 into 0, which would otherwise print as a negative figure.
    let number = number + 0.0;
    Ok((number::exact(number), number))
}

fn read_grid(text: &str) -> Result<Grid> {
    let intensity = number::parse_count(text).filter(|grams| (0.0..=DIRTIEST_GRID).contains(grams));
    if let Some(kilograms) = intensity.filter(|grams| *grams > 0.0 && *grams < DIRTIEST_GRID / 1000.0) {
        return Err(Error::new(format!("`grid` is {text} gCO2e/kWh, which looks like kilograms"))
            .fix(format!("give grams, as in {}", plain(kilograms * 1000.0))));
    }
    Grid::find(text).or(intensity.map(|grams| Grid::of_intensity(grams + 0.0))).ok_or_else(|| {
        let codes: Vec<&str> = reference::grids().map(|grid| grid.code).collect();
        Error::new(format!(
            "`grid` must be a known place or 0 to {} gCO2e/kWh, not `{text}`",
            plain(DIRTIEST_GRID)
        ))
        .fix(format!("the places are {}", codes.join(", ")))
    })
}

fn check_setting(name: &str, text: &str) -> Result<()> {
    match name {
        "mode" => one_of(name, text, &["element", "iframe", "static"]).map(drop),
        "chart" => one_of(name, text, &["frontier", "bars", "compare", "history"]).map(drop),
        "pick" => one_of(name, text, &["lowest", "highest", "range"]).map(drop),
        "column" => Column::parse(text).map(drop),
        "stand-in" if text.matches('/').count() < 2 => {
            Err(Error::new(format!("the stand-in `{text}` is incomplete"))
                .fix("write it as model/precision/hardware"))
        }
        _ => Ok(()),
    }
}

fn one_of(name: &str, text: &str, choices: &[&str]) -> Result<usize> {
    let error = || Error::new(format!("`{name}` cannot be `{text}`")).fix(suggest(text, choices));
    choices.iter().position(|choice| *choice == text).ok_or_else(error)
}
