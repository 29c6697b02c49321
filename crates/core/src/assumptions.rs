//! The assumptions that turn a run into energy, carbon, water and cost.

use crate::error::{Error, Result, suggest};
use crate::fact::Fact;
use crate::keys::default_number;
use crate::number::plain;
use crate::power::{self, Basis, Boundary, Power, PowerSet};
use crate::reference::{Equivalent, Grid};
use crate::run::Run;
use crate::{hardware, keys};

/// Everything that a figure assumes. Change it through [`View::set`](crate::View::set).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assumptions {
    /// The name of the power set.
    pub power_set: String,
    /// The user's own sets, which `power_set` may name.
    pub custom_sets: Vec<PowerSet>,
    /// Facility kW per GPU that replace the set's, by hardware key.
    pub kw: Vec<(String, f64)>,
    /// Server power over board power.
    pub overhead: f64,
    /// Facility power over server power.
    pub pue: f64,
    /// Share of time at the benchmarked load.
    pub utilization: f64,
    /// Share of power drawn the rest of the time.
    pub idle: f64,
    /// The electricity's carbon intensity.
    pub grid: Option<Grid>,
    /// On-site litres per kWh of server energy.
    pub water: Option<f64>,
    /// Price of a kWh.
    pub price: Option<f64>,
    /// The price's currency.
    pub currency: String,
    /// The everyday equivalent.
    pub equivalent: Equivalent,
}

impl Default for Assumptions {
    fn default() -> Self {
        Self {
            power_set: power::DEFAULT_SET.into(),
            custom_sets: Vec::new(),
            kw: Vec::new(),
            overhead: default_number("overhead"),
            pue: default_number("pue"),
            utilization: default_number("utilization"),
            idle: default_number("idle"),
            grid: None,
            water: None,
            price: None,
            currency: keys::find("currency").map_or("", |key| key.default).into(),
            equivalent: Equivalent::ps5(),
        }
    }
}

impl Assumptions {
    /// The built-in sets and the user's own.
    pub fn power_sets(&self) -> impl Iterator<Item = &PowerSet> {
        power::built_in().iter().chain(&self.custom_sets)
    }

    /// The power set in use.
    pub fn set(&self) -> Result<&PowerSet> {
        self.power_sets().find(|set| set.name == self.power_set).ok_or_else(|| {
            let names: Vec<&str> = self.power_sets().map(|set| set.name.as_str()).collect();
            Error::new(format!("there is no power set `{}`", self.power_set))
                .fix(suggest(&self.power_set, &names))
        })
    }

    /// Whether each run's own measured draw is in use.
    pub fn is_measured(&self) -> bool {
        self.power_set == power::MEASURED_SET
    }

    /// The power of one of a run's GPUs.
    pub fn power(&self, run: &Run) -> Result<Power> {
        let key = run.text(Fact::Hardware);
        match run.stated(Fact::GpuPower) {
            Some(watts) if self.is_measured() && self.given_kw(key).is_none() => {
                Ok(self.chain(watts / 1000.0, Boundary::Gpu, Basis::Measured))
            }
            _ => self
                .hardware_power(key)
                .map_err(|error| error.in_file(&*run.source().file).at(run.source().place())),
        }
    }

    /// The power of one GPU of an accelerator, without any measurement.
    pub fn hardware_power(&self, key: &str) -> Result<Power> {
        let set = self.set()?;
        if let Some(kw) = self.given_kw(key) {
            Ok(self.chain(kw, Boundary::Facility, Basis::Given))
        } else if let Some(kw) = set.get(key) {
            Ok(self.chain(kw, set.boundary, Basis::Set))
        } else if let Some(board) = hardware::find(key) {
            Ok(self.chain(board.board_watts / 1000.0, Boundary::Gpu, Basis::Rated))
        } else if key.is_empty() {
            Err(Error::new("the hardware is not known")
                .fix("pass --fill hardware=NAME")
                .needing(vec!["hardware".into()]))
        } else {
            Err(Error::new(format!("there is no power figure for the hardware `{key}`"))
                .fix(format!(
                    "pass --kw {key}=KW, the facility kW for one GPU; or --set hardware=NAME if `wattsheet power` \
                     lists it by another name"
                ))
                .needing(vec![format!("kw.{key}")]))
        }
    }

    /// The value of `kw.NAME` for a hardware key.
    pub fn given_kw(&self, key: &str) -> Option<f64> {
        self.kw.iter().find(|(other, _)| other == key).map(|(_, kw)| *kw)
    }

    fn chain(&self, kw: f64, boundary: Boundary, basis: Basis) -> Power {
        Power::new(kw, boundary, basis, self.overhead, self.pue)
    }

    /// What time away from the benchmarked load multiplies energy by.
    pub fn idle_factor(&self) -> f64 {
        idle_factor(self.utilization, self.idle)
    }

    /// Wh for a query that holds one GPU of `facility_kw` for `gpu_seconds`.
    pub fn wh(&self, facility_kw: f64, gpu_seconds: f64) -> f64 {
        facility_kw * 1000.0 * gpu_seconds / 3600.0 * self.idle_factor()
    }

    /// What `wh` becomes at half the utilization.
    pub fn at_half_utilization(&self, wh: f64) -> f64 {
        wh / self.idle_factor() * idle_factor(self.utilization / 2.0, self.idle)
    }

    /// Grams of CO2e for `wh` at the facility.
    pub fn gco2e(&self, wh: f64) -> Option<f64> {
        self.grid.map(|grid| grid.grams(wh))
    }

    /// Millilitres of on-site water for `wh` at the facility. Water goes by server energy.
    pub fn water_ml(&self, wh: f64) -> Option<f64> {
        self.water.map(|litres_per_kwh| wh / self.pue * litres_per_kwh)
    }

    /// The price of `wh` at the facility.
    pub fn cost(&self, wh: f64) -> Option<f64> {
        self.price.map(|price| wh * price / 1000.0)
    }

    /// The load in words: `at full benchmark load`, or the utilization.
    pub fn load(&self) -> String {
        if self.utilization == 1.0 {
            return "at full benchmark load".to_string();
        }
        let (busy, idle) = (plain(self.utilization * 100.0), plain(self.idle * 100.0));
        format!("at {busy}% utilization, idling at {idle}% power")
    }

    /// The assumptions as one sentence for a caption, with the kW of each of `hardware`.
    pub fn describe(&self, hardware: &[&str]) -> String {
        let mut set = format!("power set {}", self.power_set);
        let (mut figures, mut narrowest) = (Vec::new(), Boundary::Facility);
        for key in hardware {
            let Ok(power) = self.hardware_power(key) else { continue };
            narrowest = narrowest.min(power.boundary);
            let remark = match power.basis {
                Basis::Rated if self.is_measured() => continue,
                Basis::Rated => " (from its board rating)",
                Basis::Given => " (given)",
                Basis::Set | Basis::Measured => "",
            };
            figures.push(format!("{key} {}{remark}", plain(power.facility_kw)));
        }
        if narrowest == Boundary::Gpu {
            set += &format!(", overhead {}", plain(self.overhead));
        }
        if narrowest != Boundary::Facility || self.water.is_some() {
            set += &format!(", PUE {}", plain(self.pue));
        }
        let mut parts = vec![format!("Facility energy {}", self.load()), set];
        parts.extend((!figures.is_empty()).then(|| format!("kW per GPU: {}", figures.join(", "))));
        parts.extend(self.grid.map(|grid| match grid.name {
            "" => format!("grid {} gCO2e/kWh", plain(grid.grams_per_kwh)),
            name => format!("grid {} gCO2e/kWh ({name}, Ember 2024)", plain(grid.grams_per_kwh)),
        }));
        parts.extend(self.water.map(|water| format!("on-site water {} L/kWh", plain(water))));
        parts.extend(self.price.map(|price| format!("{} {} a kWh", plain(price), self.currency)));
        parts.join("; ") + "."
    }

    /// Why `overhead`, `pue` or `idle` leaves the Wh of `hardware` unchanged, if it does.
    pub fn unused(&self, key: &str, hardware: &[&str]) -> Option<Unused> {
        let powers = || hardware.iter().filter_map(|key| self.hardware_power(key).ok());
        let needs = match key {
            "idle" => {
                let reason = "at utilization 1 the servers never idle".to_string();
                return (self.utilization == 1.0)
                    .then_some(Unused { reason, switch: Some(("utilization", "0.5")) });
            }
            "overhead" => (Boundary::Gpu, "the rest of the server"),
            "pue" => (Boundary::Server, "cooling"),
            _ => return None,
        };
        if hardware.is_empty() || powers().any(|power| power.boundary <= needs.0) {
            return None;
        }
        Some(if powers().all(|power| power.basis == Basis::Given) {
            Unused { reason: format!("a given kW figure already includes {}", needs.1), switch: None }
        } else {
            let reason = format!("the {} figures already include {}", self.power_set, needs.1);
            Unused { reason, switch: Some(("power-set", power::RATED_SET)) }
        })
    }

    /// A warning for a `kw.NAME` that leaves nothing for the server and cooling.
    pub fn low_kw_warning(&self, key: &str) -> Option<String> {
        let (kw, board) = (self.given_kw(key)?, hardware::find(key)?);
        (kw * 1000.0 <= board.board_watts).then(|| {
            format!(
                "{} kW is no more than the {key} board rating of {} W; it should also cover the server and cooling",
                plain(kw),
                plain(board.board_watts)
            )
        })
    }
}

/// Why an assumption has no effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unused {
    /// The reason.
    pub reason: String,
    /// The key and value that would make it count.
    pub switch: Option<(&'static str, &'static str)>,
}

fn idle_factor(utilization: f64, idle: f64) -> f64 {
    1.0 + idle * (1.0 / utilization - 1.0)
}
