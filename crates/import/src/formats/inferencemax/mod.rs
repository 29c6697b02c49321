//! InferenceMAX and InferenceX rows, from artifacts and from the dashboard's API.

mod row;

use std::fmt::Write;

use rustc_hash::FxHashMap;
use wattsheet_core::{Fact, Text, hardware};

use self::row::{Field, NAMES};
pub(crate) use self::row::{Layout, Row};
use super::Format;
use crate::dates;
use crate::entry::Entry;
use crate::found::Found;
use crate::json::Object;
use crate::numbers::Decimal;
use crate::table::{self, Table};
use crate::{numbers, text};

const NUMBERS: &[(Field, Fact)] = &[
    (Field::Conc, Fact::Concurrency),
    (Field::Isl, Fact::Isl),
    (Field::Osl, Fact::Osl),
    (Field::MeanIsl, Fact::MeanIsl),
    (Field::MeanOsl, Fact::MeanOsl),
    (Field::Total, Fact::TotalRatePerGpu),
    (Field::Speed, Fact::Speed),
    (Field::Tpot, Fact::Tpot),
    (Field::MedianTpot, Fact::MedianTpot),
    (Field::Ttft, Fact::Ttft),
    (Field::MedianTtft, Fact::MedianTtft),
    (Field::E2el, Fact::E2el),
    (Field::MedianE2el, Fact::MedianE2el),
    (Field::CacheHits, Fact::CacheHitRate),
];

pub(super) fn read_object(object: &Object, found: &mut Found) -> Option<Vec<Entry>> {
    let row = Row::of_object(object);
    row.is_run().then(|| vec![found.rows.entry(&row, object.line)])
}

/// Rows that were saved as a spreadsheet.
pub(super) fn read_table(table: &Table, decimal: Decimal, found: &mut Found) -> Vec<Entry> {
    let read = |stated: &table::Row| {
        let cells: Vec<String> = stated.cells.iter().map(|cell| numbers::with_point(cell, decimal)).collect();
        let mut row = Row::default();
        table.header.iter().zip(&cells).for_each(|(name, cell)| row.put(name, cell));
        let mut entry = found.rows.entry(&row, stated.line);
        table.flaw(stated).into_iter().for_each(|flaw| entry.refuse(flaw));
        entry
    };
    table.rows.iter().filter(|row| !row.is_summary()).map(read).collect()
}

/// Makes entries of rows. It remembers texts, as an archive repeats the same few.
#[derive(Default)]
pub(crate) struct Reader {
    /// For each fact, the stored form of each value.
    texts: Vec<FxHashMap<Box<str>, Text>>,
    scratch: String,
}

impl Reader {
    pub fn entry(&mut self, row: &Row, line: u32) -> Entry {
        let mut entry = Entry::new(Format::InferenceMax, line);
        let hardware = row.or(Field::Hw, Field::Hardware);
        let texts = [
            (Fact::Hardware, hardware),
            (Fact::HardwareName, hardware),
            (Fact::Model, row.or(Field::Prefix, Field::Model)),
            (Fact::Framework, Field::Framework),
            (Fact::Precision, Field::Precision),
            (Fact::Image, Field::Image),
            (Fact::Date, Field::Date),
            (Fact::Dataset, Field::Scenario),
        ];
        texts.into_iter().for_each(|(fact, field)| self.state(&mut entry, fact, row.text(field)));
        if row.has(Field::Prefix) {
            self.state(&mut entry, Fact::ModelName, row.text(Field::Model));
        }
        self.compose(&mut entry, Fact::Features, |out| write_features(row, out));
        self.compose(&mut entry, Fact::Settings, |out| write_settings(row, out));
        for &(field, fact) in NUMBERS {
            let value = row.number(field, &mut entry);
            entry.number(fact, value);
        }
        state_gpus_and_rates(row, &mut entry);
        state_power(row, &mut entry);
        if row.text(Field::PrefillHw) != row.text(Field::DecodeHw) {
            entry.fail(
                "its prefill and decode GPUs are of different kinds, so one power figure cannot price it",
            );
        }
        entry
    }

    fn state(&mut self, entry: &mut Entry, fact: Fact, value: &str) {
        if value.is_empty() {
            return;
        }
        self.texts.resize_with(Fact::ALL.len(), Default::default);
        let known = &mut self.texts[fact as usize];
        let text = known.get(value).cloned().unwrap_or_else(|| {
            let text = stored(fact, value);
            known.insert(value.into(), text.clone());
            text
        });
        entry.draft.set_text(fact, text);
    }

    fn compose(&mut self, entry: &mut Entry, fact: Fact, write: impl FnOnce(&mut String)) {
        let mut value = std::mem::take(&mut self.scratch);
        value.clear();
        write(&mut value);
        self.state(entry, fact, value.trim_start_matches([',', ' ']));
        self.scratch = value;
    }
}

fn stored(fact: Fact, value: &str) -> Text {
    match fact {
        _ if numbers::is_blank(value) => "".into(),
        Fact::Hardware => hardware_key(&text::keyword(value)).into(),
        Fact::HardwareName => {
            Some(text::keyword(value)).filter(|name| *name != hardware_key(name)).unwrap_or_default().into()
        }
        Fact::Date => dates::lone_day(value).unwrap_or_default().into(),
        _ => text::fact_value(fact, value).into(),
    }
}

/// Runners are named after their hardware: `b200-trt`, `h200-cw`, `cluster:mi355x-amds`.
fn hardware_key(runner: &str) -> String {
    let name = runner.strip_prefix("cluster:").unwrap_or(runner);
    let shorter = name.rmatch_indices(['-', '_']).map(|(at, _)| &name[..at]).take(4);
    hardware::key(
        [name].into_iter().chain(shorter).find(|name| hardware::resolve(name).is_some()).unwrap_or(name),
    )
}

fn write_features(row: &Row, out: &mut String) {
    let spec = row.text(Field::Spec);
    if row.is_on(Field::Mtp) {
        out.push_str("mtp");
    } else if !matches!(spec, "" | "none") && text::keyword(spec) != "none" {
        out.push_str(&text::keyword(spec));
    }
    let flags: &[_] = match row.is_split() {
        true if row.has(Field::PrefillDp) => {
            &[(Field::PrefillDp, ", pfill_dp_attn"), (Field::DecodeDp, ", dec_dp_attn")]
        }
        _ => &[(row.or(Field::DpAttention, Field::DecodeDp), ", dp_attn")],
    };
    out.extend(flags.iter().filter(|(field, _)| row.is_on(*field)).map(|(_, name)| *name));
}

fn write_settings(row: &Row, out: &mut String) {
    use Field::*;
    let mut put = |name: Field, field: Field| match row.text(field) {
        "" => {}
        "1" if matches!(name, Pp | Pcp | Dcp) => {}
        "off" | "none" => {}
        value if value.bytes().all(|byte| byte.is_ascii_digit()) => {
            out.extend([" ", NAMES[name as usize], "=", value])
        }
        value => {
            _ = write!(
                out,
                " {}={}",
                NAMES[name as usize],
                numbers::parse(value).map_or(value.to_string(), |size| size.to_string())
            )
        }
    };
    if row.is_split() && row.has(PrefillTp) {
        [PrefillTp, PrefillEp, PrefillWorkers, DecodeTp, DecodeEp, DecodeWorkers]
            .into_iter()
            .for_each(|field| put(field, field));
    } else {
        put(Tp, row.or(Tp, DecodeTp));
        put(Ep, row.or(Ep, DecodeEp));
    }
    [Pp, Pcp, Dcp, Offload].into_iter().for_each(|field| put(field, field));
}

fn state_gpus_and_rates(row: &Row, entry: &mut Entry) {
    use Field::*;
    let [prefill, decode, prefill_workers, decode_workers, tp, pp, pcp, input, output] = [
        PrefillGpus,
        DecodeGpus,
        PrefillWorkers,
        DecodeWorkers,
        row.or(Tp, DecodeTp),
        Pp,
        Pcp,
        Input,
        Output,
    ]
    .map(|field| row.number(field, entry));
    let is_disagg = row.is_on(Disagg);
    // Old API rows give the whole count for each pool.
    let is_counted_twice = prefill_workers == Some(0.0) && decode_workers == Some(0.0) && prefill == decode;
    let mut shares = Some((1.0, 1.0));
    match prefill.zip(decode).filter(|_| row.is_split()) {
        Some((prefill, decode)) if !is_counted_twice => {
            let all = prefill + decode;
            entry.number(Fact::Gpus, all);
            entry.number(Fact::PrefillGpus, prefill);
            entry.number(Fact::DecodeGpus, decode);
            shares = Some((prefill / all, if decode > 0.0 { decode / all } else { 1.0 }));
        }
        pools => {
            let single_node = || Some(tp? * pp.unwrap_or(1.0) * pcp.unwrap_or(1.0));
            entry.number(Fact::Gpus, pools.map(|(whole, _)| whole).or_else(single_node));
            // Rates over pools of unknown size cannot be brought to all GPUs; only the total is usable.
            if is_disagg || (!row.has(Disagg) && entry.draft.text(Fact::Framework).starts_with("dynamo")) {
                shares = None;
            }
        }
    }
    if row.text(ChipBasis).eq_ignore_ascii_case("total") {
        shares = Some((1.0, 1.0));
    }
    entry.number(Fact::Disagg, is_disagg.then_some(1.0));
    if let Some((input_share, output_share)) = shares {
        entry.number(Fact::InputRatePerGpu, input.map(|rate| rate * input_share));
        entry.number(Fact::OutputRatePerGpu, output.map(|rate| rate * output_share));
    }
}

fn state_power(row: &Row, entry: &mut Entry) {
    if row.is_on(Field::PowerValid) {
        let watts = row.number(Field::Power, entry);
        entry.number(Fact::GpuPower, watts);
    } else if row.has(Field::Power) {
        entry.caveat("its measured power is not marked valid, so it is not used");
    }
}
