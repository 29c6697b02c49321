//! InferenceMAX and InferenceX rows, from artifacts and from the dashboard's API.

use std::borrow::Cow;
use std::fmt::Write;

use rustc_hash::FxHashMap;
use wattsheet_core::{Fact, Text, hardware};

use super::Format;
use crate::dates;
use crate::entry::Entry;
use crate::found::Found;
use crate::json::{Object, Scanner, Token, Value};
use crate::numbers::Decimal;
use crate::table::{self, Table};
use crate::{numbers, text};

macro_rules! fields {
    ($($field:ident $name:literal $(| $alias:literal)*,)*) => {
        #[derive(Clone, Copy)]
        enum Field { $($field,)* }

        const NAMES: &[&str] = &[$($name),*];

        impl Field {
            #[inline]
            fn named(key: &str) -> Option<Field> {
                match key {
                    $($name $(| $alias)* => Some(Field::$field),)*
                    _ => None,
                }
            }
        }
    };
}

fields! {
    Hw "hw", Hardware "hardware", Conc "conc" | "users", Image "image", Model "model", Prefix "infmax_model_prefix",
    Framework "framework", Precision "precision", Spec "spec_decoding" | "spec_method", Mtp "mtp",
    Disagg "disagg", Multinode "is_multinode", ChipBasis "chip_basis", Date "date" | "timestamp",
    Scenario "scenario_type", Offload "offload_mode" | "kv_offloading",
    Isl "isl", Osl "osl", MeanIsl "mean_input_tokens", MeanOsl "mean_output_tokens_actual",
    Tp "tp", Pp "pp", Pcp "pcp_size", Dcp "dcp_size", Ep "ep", DpAttention "dp_attention",
    PrefillTp "prefill_tp", PrefillEp "prefill_ep", PrefillDp "prefill_dp_attention",
    PrefillWorkers "prefill_num_workers", PrefillGpus "num_prefill_gpu", PrefillHw "prefill_hw",
    DecodeTp "decode_tp", DecodeEp "decode_ep", DecodeDp "decode_dp_attention",
    DecodeWorkers "decode_num_workers", DecodeGpus "num_decode_gpu", DecodeHw "decode_hw",
    Total "tput_per_gpu", Input "input_tput_per_gpu", Output "output_tput_per_gpu",
    Speed "mean_intvty", Tpot "mean_tpot", MedianTpot "median_tpot", Ttft "mean_ttft", MedianTtft "median_ttft",
    E2el "mean_e2el", MedianE2el "median_e2el", CacheHits "theoretical_cache_hit_rate",
    Power "avg_power_w", PowerValid "power_valid",
}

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

/// Where later agentic replays keep their numbers, under `request_metrics`.
const NESTED: &[(&str, Field)] = &[
    ("throughput.per_gpu.total_tput_tps", Field::Total),
    ("throughput.per_gpu.input_tput_tps", Field::Input),
    ("throughput.per_gpu.output_tput_tps", Field::Output),
    ("tokens.input.mean", Field::MeanIsl),
    ("tokens.output_actual.mean", Field::MeanOsl),
    ("latency.tpot.mean", Field::Tpot),
    ("latency.tpot.p50", Field::MedianTpot),
    ("latency.ttft.mean", Field::Ttft),
    ("latency.ttft.p50", Field::MedianTtft),
    ("latency.e2el.mean", Field::E2el),
    ("latency.e2el.p50", Field::MedianE2el),
    ("cache.theoretical_cache_hit_rate", Field::CacheHits),
];

/// The text of the fields that we use; empty where a row lacks one.
pub(crate) struct Row<'a>([&'a str; NAMES.len()]);

impl Default for Row<'_> {
    fn default() -> Self {
        Row([""; NAMES.len()])
    }
}

impl<'a> Row<'a> {
    /// Reads one row straight from JSON text and gives its line. `None` leaves it to the general reader.
    pub fn scan(&mut self, scanner: &mut Scanner<'a>, depth_left: usize) -> Option<u32> {
        scanner.take(b'{').ok().filter(|is_object| *is_object)?;
        let line = scanner.line;
        self.scan_members(scanner, depth_left.checked_sub(1)?)?;
        self.is_run().then_some(line)
    }

    fn scan_members(&mut self, scanner: &mut Scanner<'a>, depth_left: usize) -> Option<()> {
        let mut is_first = true;
        while scanner.has_item(std::mem::take(&mut is_first), b'}').ok()? {
            let key = scanner.key().ok()?;
            match scanner.token().ok()? {
                Token::Scalar(Cow::Borrowed(value)) => self.put(&key, value),
                Token::Scalar(Cow::Owned(_)) if Self::field(&key).is_some() => return None,
                Token::Object if key.eq_ignore_ascii_case("metrics") => {
                    self.scan_members(scanner, depth_left.checked_sub(1)?)?
                }
                Token::Object if key.eq_ignore_ascii_case("request_metrics") => return None,
                other => scanner.skip(&other, depth_left).ok()?,
            }
        }
        Some(())
    }

    fn of_object(object: &'a Object) -> Self {
        let mut row = Row::default();
        row.put_members(object);
        if let Some(nested) = object.object("request_metrics") {
            NESTED.iter().for_each(|(path, field)| row.0[*field as usize] = nested.text(path));
            row.0[Field::ChipBasis as usize] = "total";
        }
        row
    }

    fn put_members(&mut self, object: &'a Object) {
        for (key, value) in &object.members {
            match value {
                Value::Object(metrics) if key.eq_ignore_ascii_case("metrics") => self.put_members(metrics),
                value => self.put(key, value.text()),
            }
        }
    }

    #[inline]
    fn field(key: &str) -> Option<Field> {
        let is_capitalised = || key.as_bytes().first().is_some_and(u8::is_ascii_uppercase);
        Field::named(key).or_else(|| is_capitalised().then(|| Field::named(&key.to_ascii_lowercase()))?)
    }

    #[inline]
    fn put(&mut self, key: &str, value: &'a str) {
        if let Some(field) = Self::field(key).filter(|_| !value.is_empty()) {
            self.0[field as usize] = value;
        }
    }

    fn is_run(&self) -> bool {
        self.has(Field::Total) || (self.has(Field::Hw) && self.has(Field::Conc) && self.has(Field::Output))
    }

    fn text(&self, field: Field) -> &'a str {
        self.0[field as usize]
    }

    fn has(&self, field: Field) -> bool {
        !self.text(field).is_empty()
    }

    fn or(&self, field: Field, other: Field) -> Field {
        if self.has(field) { field } else { other }
    }

    fn is_on(&self, field: Field) -> bool {
        self.has(field) && text::flag(self.text(field)) == Some(true)
    }

    fn number(&self, field: Field, entry: &mut Entry) -> Option<f64> {
        self.has(field).then(|| entry.parse(NAMES[field as usize], self.text(field)))?
    }

    /// Whether prefill and decode are described apart. API rows repeat a single node's settings under both.
    fn is_split(&self) -> bool {
        self.is_on(Field::Disagg) || self.is_on(Field::Multinode)
    }
}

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
    texts: FxHashMap<Fact, FxHashMap<Box<str>, Text>>,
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
        let known = self.texts.entry(fact).or_default();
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
        Fact::Date => dates::day(value).unwrap_or_default().into(),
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
