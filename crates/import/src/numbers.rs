//! Numbers, lengths and dates as files write them.

use wattsheet_core::number::{parse_count, parse_decimal};

use crate::text;

/// What stands in a cell that has no value.
const BLANKS: &[&str] = &["", "-", "--", "–", "—", "n/a", "na", "[n/a]", "nan", "none", "null", "not set"];

/// The mark between whole and fraction. The other of the two separates thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub fn named(name: &str) -> Option<Decimal> {
        match name.trim().to_ascii_lowercase().as_str() {
            "point" | "." => Some(Decimal::Point),
            "comma" | "," => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// Reads a bare number. Thousands must come in threes, so `12,5` is never 125.
    pub fn parse(self, digits: &str) -> Option<f64> {
        let (mark, other) = if self == Decimal::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let mut groups = whole.split([other, ' ', '\'', '_']);
        let first = groups.next()?;
        let rest: Vec<&str> = groups.collect();
        let leading = first.trim_start_matches(['-', '+']);
        let is_grouped = (1..=3).contains(&leading.len())
            && !leading.starts_with('0')
            && rest.iter().all(|group| group.len() == 3);
        if !rest.is_empty() && !is_grouped {
            return None;
        }
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{first}{}{point}{fraction}", rest.concat()).parse().ok()
    }
}

pub(crate) fn is_blank(cell: &str) -> bool {
    let cell = cell.trim();
    BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(cell))
}

/// A number that a program wrote, perhaps as a string and with thousands separators.
pub(crate) fn parse(value: &str) -> Option<f64> {
    value.parse().ok().or_else(|| Decimal::Point.parse(&ascii(value))).filter(|number: &f64| !number.is_nan())
}

/// A cell with a decimal point, for [`parse`]. One that is no number in the file's style stays as it is.
pub(crate) fn with_point(cell: &str, decimal: Decimal) -> String {
    decimal.parse(&ascii(cell)).map_or_else(|| cell.to_string(), |number| number.to_string())
}

pub(crate) fn starts_with_number(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+', '.']).starts_with(char::is_numeric)
}

fn ascii(value: &str) -> String {
    text::tidy(value).chars().map(text::narrow).collect()
}

/// Splits a cell such as `12.5 ms` or `942.5 ± 1.3` into its digits and what follows them.
pub(crate) fn split_unit(cell: &str) -> (String, String) {
    let cell = ascii(cell);
    let bytes = cell.as_bytes();
    let is_digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is_part = |at: usize| match bytes[at] {
        b'0'..=b'9' | b'.' | b',' => true,
        b' ' | b'\'' | b'_' => is_digit_at(at + 1),
        b'e' | b'E' => at > 0 && (is_digit_at(at + 1) || is_digit_at(at + 2)),
        b'-' | b'+' => at == 0 || bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        _ => false,
    };
    let end = (0..bytes.len()).find(|&at| !is_part(at)).unwrap_or(bytes.len());
    (cell[..end].to_string(), cell[end..].trim().to_string())
}

/// Input and output length from `1k/8k`, `1k8k`, `128, 2048` or `1024x128`.
pub(crate) fn length_pair(value: &str) -> Option<(f64, f64)> {
    let value = text::keyword(value);
    let halves = ["/", ", ", "x", ":", "-"].iter().find_map(|mark| value.split_once(mark));
    let (isl, osl) = halves.or_else(|| Some(value.split_at(value.find('k')? + 1)))?;
    Some((parse_count(isl.trim())?, parse_count(osl.trim())?))
}

/// Seconds ahead of UTC from `-8`, `5.5`, `+05:30` or `+0530`.
pub(crate) fn utc_offset(value: &str) -> Option<f64> {
    let value = value.trim();
    let size = value.trim_start_matches(['+', '-']);
    let packed = || size.split_at_checked(2).filter(|_| size.len() == 4 && !size.contains('.'));
    let (hours, minutes) = size.split_once(':').or_else(packed).unwrap_or((size, "0"));
    let seconds = parse_decimal(hours)? * 3600.0 + parse_decimal(minutes)? * 60.0;
    (seconds <= 14.0 * 3600.0).then_some(if value.starts_with('-') { -seconds } else { seconds })
}

/// The year, month and day that start `2026-06-10`, `2026/06/10 21:54` or `20260610-215810`.
pub(crate) fn calendar_day(value: &str) -> Option<[u32; 3]> {
    let value = value.trim();
    let mut parts = value.split(|c: char| !c.is_ascii_digit());
    let first = parts.next()?;
    let parts = match first.len() {
        8 => [&first[..4], &first[4..6], &first[6..]],
        4 => [first, parts.next()?, parts.next()?],
        _ => return None,
    };
    let [year, month, day] = parts.map(|part| part.parse().unwrap_or(0));
    (year >= 1970 && (1..=12).contains(&month) && (1..=31).contains(&day)).then_some([year, month, day])
}

/// YYYY-MM-DD of a date that starts with its year, or of Unix seconds or milliseconds.
pub(crate) fn date(value: &str) -> Option<String> {
    let [year, month, day] = calendar_day(value).or_else(|| {
        let time = parse(value).filter(|time| (1e9..1e13).contains(time))?;
        let days = (if time < 1e11 { time } else { time / 1e3 } / 86_400.0) as i64;
        let last_start = |candidates: &mut dyn Iterator<Item = [u32; 3]>| {
            candidates.take_while(|day| unix_day(*day) <= days).last()
        };
        let [year, ..] = last_start(&mut (1970 + (days / 366) as u32..).map(|year| [year, 1, 1]))?;
        let start = last_start(&mut (1..=12).map(|month| [year, month, 1]))?;
        Some([year, start[1], (days - unix_day(start)) as u32 + 1])
    })?;
    Some(format!("{year:04}-{month:02}-{day:02}"))
}

/// Days since 1970. Counting years from March puts the leap day last.
pub(crate) fn unix_day(day: [u32; 3]) -> i64 {
    let [year, month, day] = day.map(i64::from);
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469
}
