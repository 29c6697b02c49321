//! The fields of a row that we use, taken from JSON text or from a tree.

use crate::entry::Entry;
use crate::json::{Object, Scanner, Token, Value};
use crate::text;
use std::borrow::Cow;

macro_rules! fields {
    ($($field:ident $name:literal $(| $alias:literal)*,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Field { $($field,)* }

        pub(super) const NAMES: &[&str] = &[$($name),*];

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

/// Far more members than a row has. Any further ones share the last lead.
const MOST_LEADS: usize = 512;

/// The text of the fields that we use; empty where a row lacks one.
pub(crate) struct Row<'a>([&'a str; NAMES.len()]);

impl Default for Row<'_> {
    fn default() -> Self {
        Row([""; NAMES.len()])
    }
}

/// What stands between one value and the next: a comma, white space, a name and its colon.
struct Lead<'a> {
    text: &'a str,
    lines: u32,
    is_first: bool,
    key: Cow<'a, str>,
    field: Option<Field>,
}

/// The leads of the last row. Rows mostly repeat them, and comparing one is faster than scanning it again.
#[derive(Default)]
pub(crate) struct Layout<'a> {
    leads: Vec<Lead<'a>>,
    next: usize,
}

impl<'a> Layout<'a> {
    /// Steps to the next member's value. The inner `None` is the end of the object.
    #[inline(always)]
    fn step(&mut self, scanner: &mut Scanner<'a>, is_first: bool) -> Option<Option<&Lead<'a>>> {
        let index = self.next.min(MOST_LEADS);
        let repeats = |lead: &Lead| lead.is_first == is_first && scanner.take_text(lead.text, lead.lines);
        if !self.leads.get(index).is_some_and(repeats) {
            let (start, line) = (scanner.at, scanner.line);
            if !scanner.has_item(is_first, b'}').ok()? {
                return Some(None);
            }
            let key = scanner.key().ok()?;
            scanner.peek().ok()?;
            let (text, lines) = (scanner.since(start), scanner.line - line);
            let lead = Lead { text, lines, is_first, field: Row::field(&key), key };
            match self.leads.get_mut(index) {
                Some(old) => *old = lead,
                None => self.leads.push(lead),
            }
        }
        self.next += 1;
        Some(self.leads.get(index))
    }
}

impl<'a> Row<'a> {
    /// Reads one row straight from JSON text and gives its line. `None` leaves it to the general reader.
    pub fn scan(
        &mut self,
        scanner: &mut Scanner<'a>,
        layout: &mut Layout<'a>,
        depth_left: usize,
    ) -> Option<u32> {
        scanner.take(b'{').ok().filter(|is_object| *is_object)?;
        let line = scanner.line;
        layout.next = 0;
        self.scan_members(scanner, layout, depth_left.checked_sub(1)?)?;
        self.is_run().then_some(line)
    }

    fn scan_members(
        &mut self,
        scanner: &mut Scanner<'a>,
        layout: &mut Layout<'a>,
        depth_left: usize,
    ) -> Option<()> {
        let mut is_first = true;
        while let Some(Lead { key, field, .. }) = layout.step(scanner, std::mem::take(&mut is_first))? {
            match scanner.token().ok()? {
                Token::Scalar(Cow::Borrowed(value)) => self.put_field(*field, value),
                Token::Scalar(Cow::Owned(_)) if field.is_some() => return None,
                Token::Object if key.eq_ignore_ascii_case("metrics") => {
                    self.scan_members(scanner, layout, depth_left.checked_sub(1)?)?
                }
                Token::Object if key.eq_ignore_ascii_case("request_metrics") => return None,
                other => scanner.skip(&other, depth_left).ok()?,
            }
        }
        Some(())
    }

    pub fn of_object(object: &'a Object) -> Self {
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

    pub fn put(&mut self, key: &str, value: &'a str) {
        self.put_field(Self::field(key), value);
    }

    #[inline]
    fn put_field(&mut self, field: Option<Field>, value: &'a str) {
        if let Some(field) = field.filter(|_| !value.is_empty()) {
            self.0[field as usize] = value;
        }
    }

    pub fn is_run(&self) -> bool {
        self.has(Field::Total) || (self.has(Field::Hw) && self.has(Field::Conc) && self.has(Field::Output))
    }

    pub fn text(&self, field: Field) -> &'a str {
        self.0[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        !self.text(field).is_empty()
    }

    pub fn or(&self, field: Field, other: Field) -> Field {
        if self.has(field) { field } else { other }
    }

    pub fn is_on(&self, field: Field) -> bool {
        self.has(field) && text::flag(self.text(field)) == Some(true)
    }

    pub fn number(&self, field: Field, entry: &mut Entry) -> Option<f64> {
        self.has(field).then(|| entry.parse(NAMES[field as usize], self.text(field)))?
    }

    /// Whether prefill and decode are described apart. API rows repeat a single node's settings under both.
    pub fn is_split(&self) -> bool {
        self.is_on(Field::Disagg) || self.is_on(Field::Multinode)
    }
}
