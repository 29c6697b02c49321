//! llama.cpp's llama-bench. It times prompt processing and generation apart, so one run is a row of each.

use std::collections::BTreeMap;

use wattsheet_core::{Fact, Result, hardware};

use super::Format;
use crate::entry::Entry;
use crate::found::Found;
use crate::numbers::{self, Decimal};
use crate::table::{Row, Table};
use crate::text;

/// Columns that are a row's result. Partners agree in all others.
const RESULTS: &[&str] =
    &["test", "t/s", "n_prompt", "n_gen", "test_time", "avg_ns", "stddev_ns", "avg_ts", "stddev_ts"];
/// Settings that are shown elsewhere, or that follow from the model.
const DESCRIBED: &[&str] = &[
    "model",
    "model_type",
    "model_filename",
    "size",
    "params",
    "model_size",
    "model_n_params",
    "n_depth",
    "gpu_info",
    "cpu_info",
    "build_commit",
    "build_number",
];
/// The settings worth keeping even where they are the same in every row.
const KEPT: &[&str] = &["ngl", "n_gpu_layers", "fa", "flash_attn"];

/// One row: tokens of prompt, generated and already in the context, and their rate.
#[derive(Clone, Copy)]
struct Test<'a> {
    row: &'a Row,
    prompt: f64,
    generated: f64,
    depth: u64,
    rate: f64,
}

pub(super) fn read_table(table: &Table, decimal: Decimal, found: &mut Found) -> Result<Vec<Entry>> {
    let mut settings: Vec<usize> =
        (0..table.header.len()).filter(|&column| !is_among(&table.header[column], RESULTS)).collect();
    settings.sort_by_key(|&column| table.header[column].to_lowercase());
    let mut groups: BTreeMap<(Vec<String>, u64), Vec<Test>> = BTreeMap::new();
    let mut entries = Vec::new();
    for row in &table.rows {
        match test_of(table, row, decimal).filter(|_| table.flaw(row).is_none()) {
            Some(test) => groups
                .entry((settings.iter().map(|&column| setting(row, column)).collect(), test.depth))
                .or_default()
                .push(test),
            None => {
                let mut entry = Entry::new(Format::LlamaBench, row.line);
                entry
                    .refuse(table.flaw(row).unwrap_or_else(|| "its test or its rate is not readable".into()));
                entries.push(entry);
            }
        }
    }
    let varies =
        |column: usize| table.rows.iter().any(|row| setting(row, column) != setting(&table.rows[0], column));
    let shown: Vec<(usize, bool)> = settings
        .iter()
        .filter(|&&column| !is_among(&table.header[column], DESCRIBED))
        .map(|&column| (column, varies(column)))
        .collect();
    for tests in groups.values() {
        let prompts: Vec<_> = tests.iter().filter(|test| test.generated == 0.0).collect();
        let generations: Vec<_> = tests.iter().filter(|test| test.prompt == 0.0).collect();
        if entries.len() + prompts.len().saturating_mul(generations.len()) > found.plan.limits().runs {
            return Err(found.plan.limits().too_many_runs());
        }
        for test in tests {
            let described = || describe(table, test, &shown);
            if test.prompt > 0.0 && test.generated > 0.0 {
                entries.push(timed(
                    described(),
                    test.prompt,
                    test.generated,
                    (test.prompt + test.generated) / test.rate,
                ));
            } else if prompts.is_empty() || generations.is_empty() {
                let mut entry = described();
                entry.fail(
                    "a query needs a pp row and a tg row of the same settings, and this row has no partner",
                );
                entries.push(entry);
            } else if test.generated == 0.0 {
                entries.extend(generations.iter().map(|generation| paired(described(), test, generation)));
            }
        }
    }
    entries.sort_by_key(|entry| entry.draft.source.line);
    Ok(entries)
}

/// A setting in one spelling, so that partners match and the id does not hang on how a file was saved.
fn setting(row: &Row, column: usize) -> String {
    let value = text::keyword(row.cell(Some(column)));
    value.strip_suffix(".0").unwrap_or(&value).to_string()
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}

fn test_of<'a>(table: &Table, row: &'a Row, decimal: Decimal) -> Option<Test<'a>> {
    let number = |name| decimal.parse(&numbers::split_unit(row.cell(table.column(name))).0);
    let name = text::keyword(row.cell(table.column("test")));
    let after =
        |mark: &str| name.split_once(mark).and_then(|(_, rest)| numbers::parse(&numbers::split_unit(rest).0));
    let (prompt, generated) =
        (number("n_prompt").or(after("pp")).unwrap_or(0.0), number("n_gen").or(after("tg")).unwrap_or(0.0));
    let depth = number("n_depth").or(after("@ d")).unwrap_or(0.0) as u64;
    let rate = number("avg_ts").or(number("t/s"))?;
    (rate > 0.0 && prompt.min(generated) >= 0.0 && prompt + generated > 0.0).then_some(Test {
        row,
        prompt,
        generated,
        depth,
        rate,
    })
}

fn paired(mut entry: Entry, prompt: &Test, generation: &Test) -> Entry {
    let first_token = prompt.prompt / prompt.rate;
    entry.number(Fact::Ttft, first_token);
    entry.number(Fact::Speed, generation.rate);
    timed(entry, prompt.prompt, generation.generated, first_token + generation.generated / generation.rate)
}

fn timed(mut entry: Entry, isl: f64, osl: f64, seconds: f64) -> Entry {
    let facts = [
        (Fact::Isl, isl),
        (Fact::Osl, osl),
        (Fact::E2el, seconds),
        (Fact::TotalRate, (isl + osl) / seconds),
        (Fact::Concurrency, 1.0),
    ];
    facts.into_iter().for_each(|(fact, value)| entry.number(fact, value));
    entry
}

fn describe(table: &Table, test: &Test, settings: &[(usize, bool)]) -> Entry {
    let cell = |names: [&str; 2]| test.row.cell(table.column(names[0]).or(table.column(names[1])));
    let mut entry = Entry::new(Format::LlamaBench, test.row.line);
    let model = cell(["model_type", "model"]);
    let is_precision = |word: &&str| {
        ["Q", "IQ", "F", "BF", "MXFP", "TQ"]
            .iter()
            .any(|start| word.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_numeric)))
    };
    entry.text(Fact::Model, model);
    entry.text(Fact::Precision, model.split(' ').rev().find(is_precision).unwrap_or(""));
    entry.text(Fact::Framework, "llama.cpp");
    entry.text(Fact::Version, cell(["build_number", "build_commit"]));
    entry.text(Fact::Date, cell(["test_time", "test_time"]));
    let written = |keep: &dyn Fn(&(usize, bool)) -> bool| -> Vec<String> {
        settings
            .iter()
            .filter(|setting| keep(setting))
            .map(|&(column, _)| {
                format!("{}={}", table.header[column].to_lowercase(), setting(test.row, column))
            })
            .collect()
    };
    entry.text(
        Fact::Settings,
        &written(&|&(column, varies)| varies || is_among(&table.header[column], KEPT)).join(" "),
    );
    entry.text(Fact::Features, &written(&|&(_, varies)| varies).join(", "));
    if test.depth > 0 {
        entry.text(Fact::Label, &format!("depth {}", test.depth));
    }
    if cell(["backends", "backend"]).eq_ignore_ascii_case("cpu") || cell(["n_gpu_layers", "ngl"]) == "0" {
        entry.doubt("it ran on the CPU, so a GPU's power is the wrong figure");
        return entry;
    }
    let listed: Vec<&str> = cell(["gpu_info", "gpu_info"])
        .split([',', '/'])
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .collect();
    state_devices(
        &mut entry,
        &if listed.is_empty() { table.devices.iter().map(String::as_str).collect() } else { listed },
        cell(["split_mode", "sm"]),
    );
    entry
}

fn state_devices(entry: &mut Entry, devices: &[&str], split_mode: &str) {
    let Some(first) = devices.first() else { return };
    entry.number(Fact::Gpus, if split_mode == "none" { 1.0 } else { devices.len() as f64 });
    entry.found(Fact::Gpus, "the devices that llama-bench found");
    if devices.len() > 1 && split_mode != "none" {
        entry.doubt("the GPU count is of the devices found, which need not all have been used");
    }
    if devices.iter().all(|device| device == first) {
        entry.text(Fact::Hardware, &hardware::key(first));
        entry.found(Fact::Hardware, "the devices that llama-bench found");
    }
}
