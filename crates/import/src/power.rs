//! Measured power from nvidia-smi logs, cut to a run's window and its working GPUs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wattsheet_core::number::{counted, plain};
use wattsheet_core::power_log::{self, Trace};
use wattsheet_core::{Error, Fact, Origin, Result, Run, hardware};

use crate::dates;
use crate::numbers::{self, Decimal};
use crate::options::Plan;
use crate::paste::lines::Lines;
use crate::table::{Row, Table, split};
use crate::{text, unpack};

const DRAW: &[&str] = &["power.draw", "power.draw.average", "power.draw.instant"];
const IDENTITY: &[&str] = &["index", "uuid", "gpu_uuid", "pci.bus_id", "gpu_bus_id", "serial"];
const QUERY: &str = "log with: nvidia-smi --query-gpu=timestamp,index,name,power.draw --format=csv -l 1";
/// The share of a run that the log must cover.
const COVERED: f64 = 0.9;
/// A longer pause between samples is a gap in the log.
const LONGEST_STEP_S: f64 = 120.0;
const MOST_GPUS: usize = 4096;
const HOUR: f64 = 3600.0;

/// An nvidia-smi log, for [`Options::power_log`](crate::Options::power_log).
#[derive(Clone, Debug)]
pub struct PowerLog(Arc<Log>);

#[derive(Debug)]
struct Log {
    file: String,
    gpus: Vec<String>,
    traces: Vec<Trace>,
    hardware: Option<String>,
    /// Whether rows of several GPUs may be mixed in the one trace.
    is_mixed: bool,
}

/// A column's name without its unit.
fn query_name(name: &str) -> String {
    text::keyword(name.split(['[', '(']).next().unwrap_or(name)).replace([' ', '_'], ".")
}

fn column(header: &[String], names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| header.iter().position(|column| query_name(column) == name.replace('_', ".")))
}

pub(crate) fn is_header(header: &[String]) -> bool {
    header.iter().any(|name| name.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("power")))
        && column(header, DRAW).is_some()
}

pub(crate) fn misplaced() -> Error {
    Error::new("it is a power log, not a result")
        .fix("pass it with --power-log, beside the result that it belongs to")
}

/// Reads the CSV of `nvidia-smi --query-gpu=timestamp,index,power.draw`, with or without its header.
pub fn read_power_log(name: &str, bytes: &[u8]) -> Result<PowerLog> {
    let read = || {
        let text = text::decode(unpack::plain_text(bytes)?);
        let mut tables = tables_in(&text, 1);
        if let Some(header) = implied_header(&text).filter(|_| tables.is_empty()) {
            tables = tables_in(&format!("{header}\n{text}"), 0);
        }
        log_of(name, &tables)
    };
    read().map(|log| PowerLog(Arc::new(log))).map_err(|error: Error| error.in_file(name))
}

fn tables_in(text: &str, first_line: u32) -> Vec<Table> {
    let mut lines = Lines::new(text, first_line);
    let mut tables = Vec::new();
    while !lines.rest.is_empty() {
        match split::delimited(&mut lines, &mut is_header) {
            Some(table) => tables.push(table),
            None => _ = lines.next(),
        }
    }
    tables
}

/// Names for a `noheader` log whose cells leave no doubt: a time, an index next to it, and one figure in watts.
fn implied_header(text: &str) -> Option<String> {
    let cells: Vec<&str> = text.lines().next()?.split(',').map(str::trim).take(64).collect();
    let name = |(position, cell): (usize, &&str)| match cell {
        _ if seconds(cell).is_some() => "timestamp",
        _ if cell.ends_with(" W") => "power.draw",
        _ if position < 2 && cell.parse::<u8>().is_ok() => "index",
        _ if cell.contains(char::is_alphabetic) && hardware::resolve(cell).is_some() => "name",
        _ => "other",
    };
    let names: Vec<&str> = cells.iter().enumerate().map(name).collect();
    (names.iter().filter(|name| **name == "power.draw").count() == 1).then(|| names.join(","))
}

/// `2026/06/10 21:54:01.121` as seconds on the log's own clock, or Unix seconds as they are.
fn seconds(stamp: &str) -> Option<f64> {
    let Some((day, clock)) = stamp.trim().split_once([' ', 'T']) else {
        return numbers::parse(stamp).filter(|time| (1e9..1e10).contains(time));
    };
    let (clock, zone) = clock.split_at(clock.find(['+', '-', 'Z']).unwrap_or(clock.len()));
    let parts: Vec<f64> = clock
        .split(':')
        .map(|part| part.trim().replace(',', ".").parse().ok().filter(|part| (0.0..61.0).contains(part)))
        .collect::<Option<_>>()?;
    let [hours, minutes, seconds] = parts[..] else { return None };
    let offset = if matches!(zone, "" | "Z") { 0.0 } else { dates::utc_offset(zone)? };
    Some(
        dates::unix_day(dates::calendar_day(day)?) as f64 * 24.0 * HOUR
            + hours * HOUR
            + minutes * 60.0
            + seconds
            - offset,
    )
}

fn log_of(file: &str, tables: &[Table]) -> Result<Log> {
    let mut samples: BTreeMap<&str, Vec<(f64, f64)>> = BTreeMap::new();
    let mut names = BTreeSet::new();
    for table in tables {
        let time = column(&table.header, &["timestamp"])
            .ok_or_else(|| Error::new("the log has no timestamp column").fix(QUERY))?;
        let [draw, identity, name] =
            [DRAW, IDENTITY, &["name", "gpu_name"]].map(|names| column(&table.header, names));
        // A logger is stopped by a signal, so its last row is often a stump.
        let is_stump = |last: &Row| table.flaw(last).is_some() || !last.cell(draw).contains(['.', ',', 'W']);
        let rows = &table.rows[..table.rows.len() - usize::from(table.rows.last().is_some_and(is_stump))];
        for row in rows.iter().filter(|row| {
            !row.is_summary() && !row.cell(draw).starts_with('[') && !numbers::is_blank(row.cell(draw))
        }) {
            let (digits, unit) = numbers::split_unit(row.cell(draw));
            let watts = Decimal::Point
                .parse(&digits)
                .or(Decimal::Comma.parse(&digits))
                .filter(|watts| (0.0..1e5).contains(watts) && matches!(&*unit, "" | "W" | "w"));
            let flaw = table.flaw(row).or_else(|| {
                watts.is_none().then(|| format!("{} is not a power in watts", text::quoted(row.cell(draw))))
            });
            let (None, Some(watts), Some(time)) = (&flaw, watts, seconds(row.cell(Some(time)))) else {
                if !row.has_number() {
                    continue;
                }
                let cause = flaw.unwrap_or_else(|| {
                    format!(
                        "{} is not a time such as 2026/06/10 21:54:01",
                        text::quoted(row.cell(Some(time)))
                    )
                });
                return Err(Error::new(cause).at(format!("line {}", row.line)).fix(QUERY));
            };
            samples.entry(row.cell(identity)).or_default().push((time, watts));
            names.insert(row.cell(name));
        }
    }
    let is_mixed = samples.contains_key("");
    let (gpus, traces): (Vec<String>, Vec<Trace>) = samples
        .into_iter()
        .filter_map(|(gpu, samples)| Some((gpu.to_string(), Trace::new(samples)?)))
        .unzip();
    if traces.is_empty() || traces.len() > MOST_GPUS {
        return Err(Error::new("no GPU has a series of power.draw samples").fix(QUERY));
    }
    let hardware =
        names.first().filter(|name| names.len() == 1 && !name.is_empty()).map(|name| hardware::key(name));
    Ok(Log { file: file.into(), gpus, traces, hardware, is_mixed })
}

/// Remembers across inputs that a log's busy stretch was given to a run without times of its own.
#[derive(Default)]
pub(crate) struct Use {
    guessed_for: Vec<Arc<Log>>,
}

impl Use {
    /// Gives a run its measured power, and says what was assumed.
    pub fn measure(&mut self, PowerLog(log): &PowerLog, run: Run, plan: &Plan) -> Result<(Run, Vec<String>)> {
        let place = run.source().place();
        let mut assumed = Vec::new();
        let window = self.window(log, &run, plan, &mut assumed).map_err(|error| error.at(place))?;
        let count = run.stated(Fact::Gpus).map(|gpus| gpus as usize);
        let working = power_log::working(&log.traces, window, count);
        let watts = working.iter().map(|(_, watts)| watts).sum::<f64>() / working.len() as f64;
        let busy = power_log::working(&log.traces, window, None).len();
        match count {
            _ if log.is_mixed => {
                assumed.push("it has no index column, so all its rows are taken as the run's GPUs".into())
            }
            Some(count) if count > working.len() => assumed.push(format!(
                "it has {} of the run's {count} GPUs; the others are taken to draw the same",
                working.len()
            )),
            Some(count) if count != busy => assumed.push(format!(
                "{busy} of its GPUs look busy, but the run has {count}; the {count} busiest are taken"
            )),
            _ => {}
        }
        let mut gpus: Vec<&str> = working.iter().map(|(index, _)| log.gpus[*index].as_str()).collect();
        gpus.sort_by_key(|gpu| (gpu.len(), *gpu));
        let origin = format!(
            "{}, GPU {}, over {} s",
            log.file,
            if log.is_mixed { "unnamed".into() } else { gpus.join(", ") },
            plain(window.1 - window.0)
        );
        let assumed: Vec<String> =
            assumed.into_iter().map(|assumption| format!("{}: {assumption}", log.file)).collect();
        let mut draft = run.into_draft();
        if draft.origin(Fact::GpuPower) != Some(&Origin::Set) {
            draft.set_number(Fact::GpuPower, watts);
            draft.set_origin(Fact::GpuPower, Origin::Found(origin.into()));
        }
        if let Some(hardware) = &log.hardware {
            draft.supply(Fact::Hardware, hardware, Origin::Found(log.file.as_str().into()))?;
        }
        draft.caveats.extend(assumed.iter().map(|assumption| assumption.as_str().into()));
        Ok((draft.finish()?, assumed))
    }

    /// The run's time on the log's clock.
    fn window(
        &mut self,
        log: &Arc<Log>,
        run: &Run,
        plan: &Plan,
        assumed: &mut Vec<String>,
    ) -> Result<(f64, f64)> {
        let [start, end, duration] =
            [Fact::StartTime, Fact::EndTime, Fact::Duration].map(|fact| run.stated(fact));
        let start = start.or_else(|| Some(end? - duration?));
        if let Some(window) = start.zip(end.or_else(|| Some(start? + duration?))) {
            return log.place(window, plan.utc_offset, assumed);
        }
        const GIVE_TIMES: &str =
            "give each run its own log, or its Unix times with --fill start_time=N --fill end_time=N";
        if self.guessed_for.iter().any(|other| Arc::ptr_eq(other, log)) {
            return Err(Error::new(format!(
                "several runs have no start time, so their parts of {} cannot be told apart",
                log.file
            ))
            .fix(GIVE_TIMES));
        }
        self.guessed_for.push(log.clone());
        let whole = (f64::MIN, f64::MAX);
        let busiest = &log.traces
            [power_log::working(&log.traces, whole, Some(1)).first().map_or(0, |(index, _)| *index)];
        let window = duration.map_or_else(|| busiest.active(), |seconds| busiest.busiest(seconds));
        if duration.is_some() && !log.covers(window) {
            return Err(Error::new(format!(
                "the run lasts {} s, longer than {} covers",
                plain(window.1 - window.0),
                log.file
            ))
            .fix("give the log of this run"));
        }
        assumed.push(format!(
            "the run has no start time, so it is taken to be the log's busiest {} s",
            plain(window.1 - window.0)
        ));
        Ok(window)
    }
}

impl Log {
    fn covers(&self, window: (f64, f64)) -> bool {
        self.traces.iter().any(|trace| trace.coverage(window, LONGEST_STEP_S) >= COVERED)
    }

    /// Finds a window of Unix time in the log, whose clock is local time with no zone.
    fn place(
        &self,
        (start, end): (f64, f64),
        stated: Option<f64>,
        assumed: &mut Vec<String>,
    ) -> Result<(f64, f64)> {
        const GIVE_ZONE: &str = "check that the log is this run's, and give its clock's hours ahead of UTC as in --fill utc_offset=-8";
        let shifted = |offset: f64| (start + offset, end + offset);
        let fitting = |step: f64| {
            (-48..=56)
                .map(move |n| f64::from(n) * step)
                .filter(|offset| offset.abs() <= 14.0 * HOUR && self.covers(shifted(*offset)))
        };
        let offsets: Vec<f64> = match stated {
            Some(offset) => self.covers(shifted(offset)).then_some(offset).into_iter().collect(),
            None => [HOUR, HOUR / 4.0]
                .into_iter()
                .map(|step| fitting(step).collect::<Vec<_>>())
                .find(|offsets| !offsets.is_empty())
                .unwrap_or_default(),
        };
        match offsets[..] {
            [] => {
                Err(Error::new(format!("{} does not cover the time of this run", self.file)).fix(GIVE_ZONE))
            }
            [offset] => {
                if stated.is_none() && offset != 0.0 {
                    assumed.push(format!(
                        "its clock is taken as UTC{:+}, the only zone in which it covers the run",
                        offset / HOUR
                    ));
                }
                Ok(shifted(offset))
            }
            _ if offsets.contains(&0.0) => {
                assumed.push(
                    "its clock has no zone and is taken as UTC; if it is not, pass --fill utc_offset=HOURS"
                        .into(),
                );
                Ok(shifted(0.0))
            }
            _ => Err(Error::new(format!(
                "{} covers this run in {}",
                self.file,
                counted(offsets.len(), "time zone")
            ))
            .fix(GIVE_ZONE)),
        }
    }
}
