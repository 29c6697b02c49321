//! How well token costs predict a workload that they were not fitted on.

use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::estimate::{self, Point, TokenCosts, WORKLOADS_TO_VALIDATE};
use crate::frontier::Series;
use crate::order::{distinct, median};
use crate::row::{Reach, Row};
use crate::view::View;

/// The speeds at which each workload is held out, in tok/s per user.
pub const SPEEDS: [f64; 6] = [35.0, 45.0, 55.0, 65.0, 75.0, 85.0];

/// The errors of predicting one workload from the others.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldOut {
    /// The workload that was left out.
    pub workload: String,
    /// How many predictions were made.
    pub cases: usize,
    /// How many more were refused, as the other workloads could not split the costs.
    pub refused: usize,
    /// The median error with separate input and output costs.
    pub error_percent: f64,
    /// The median error with one flat price a token.
    pub flat_error_percent: f64,
}

struct Case {
    workload: String,
    error: Option<f64>,
    flat_error: Option<f64>,
}

/// Holds out each workload in turn, at each of [`SPEEDS`] that three or more frontiers of a deployment span.
pub fn validate(dataset: &Dataset, view: &View) -> Result<Vec<HeldOut>> {
    let mut cases = Vec::new();
    for group in estimate::deployments(Series::all(dataset, view)?) {
        for speed in SPEEDS {
            let rows = group.iter().map(|series| series.at_speed(speed, &view.assumptions));
            cases.extend(hold_out(&rows.collect::<Result<Vec<_>>>()?));
        }
    }
    let summary = |workload: &str| {
        let of_workload = || cases.iter().filter(|case| case.workload == workload);
        let errors: Vec<f64> = of_workload().filter_map(|case| case.error).collect();
        Some(HeldOut {
            workload: workload.into(),
            cases: errors.len(),
            refused: of_workload().count() - errors.len(),
            flat_error_percent: median(of_workload().filter_map(|case| case.flat_error).collect())?,
            error_percent: median(errors)?,
        })
    };
    let workloads = distinct(&mut cases.iter().map(|case| case.workload.as_str()));
    let held_out: Vec<HeldOut> = workloads.into_iter().filter_map(summary).collect();
    if held_out.is_empty() {
        return Err(Error::new("these runs cannot validate the estimate")
            .fix("give three workloads of one model, precision and hardware whose speeds overlap within 35 to 85 tok/s"));
    }
    Ok(held_out)
}

fn hold_out(rows: &[Row]) -> Vec<Case> {
    let spanning = rows.iter().filter(|row| matches!(row.reach, Reach::Measured | Reach::Interpolated));
    let (rows, points): (Vec<&Row>, Vec<Point>) =
        spanning.filter_map(|row| Some((row, estimate::point(row)?))).unzip();
    if points.len() < WORKLOADS_TO_VALIDATE {
        return Vec::new();
    }
    let case = |(index, row): (usize, &&Row)| {
        let mut others = points.clone();
        let (input, output) = others.remove(index);
        let error = |costs: TokenCosts| (costs.wh(input, output) - 1.0).abs() * 100.0;
        Case {
            workload: row.run().workload().into(),
            error: estimate::split(&others).ok().map(error),
            flat_error: estimate::flat(rows[..index].iter().chain(&rows[index + 1..]).copied()).map(error),
        }
    };
    rows.iter().enumerate().map(case).collect()
}
