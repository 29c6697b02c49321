//! Days and time zones as files write them.

use wattsheet_core::number::parse_decimal;

use crate::numbers;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/// Spreadsheets count days from the end of 1899. These are 2009 to 2064.
const RECENT_SERIALS: std::ops::Range<f64> = 40_000.0..60_000.0;
const SERIAL_OF_1970: i64 = 25_569;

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
pub(crate) fn day(value: &str) -> Option<String> {
    let from_unix = || {
        let time = numbers::parse(value).filter(|time| (1e9..1e13).contains(time))?;
        from_unix_day((if time < 1e11 { time } else { time / 1e3 } / 86_400.0) as i64)
    };
    calendar_day(value).or_else(from_unix).map(written)
}

/// The same of a date in any spelling, with no others beside it to tell the order of day and month.
pub(crate) fn lone_day(value: &str) -> Option<String> {
    Order::of([value].into_iter()).day(value)
}

fn written([year, month, day]: [u32; 3]) -> String {
    format!("{year:04}-{month:02}-{day:02}")
}

fn from_unix_day(days: i64) -> Option<[u32; 3]> {
    let last_start = |candidates: &mut dyn Iterator<Item = [u32; 3]>| {
        candidates.take_while(|day| unix_day(*day) <= days).last()
    };
    let [year, ..] = last_start(&mut (1970 + (days / 366) as u32..).map(|year| [year, 1, 1]))?;
    let start = last_start(&mut (1..=12).map(|month| [year, month, 1]))?;
    Some([year, start[1], (days - unix_day(start)) as u32 + 1])
}

/// Whether a spreadsheet's dates, such as `05/01/2026`, start with the day.
#[derive(Clone, Copy, Default)]
pub(crate) struct Order {
    is_day_first: Option<bool>,
}

impl Order {
    /// Decides once for a column, by any date that reads only one way. Dates with dots always start with the day.
    pub fn of<'a>(mut cells: impl Iterator<Item = &'a str>) -> Order {
        let tells = |cell: &str| match year_last(cell)? {
            [first, ..] if first > 12 || cell.split(' ').next()?.contains('.') => Some(true),
            [_, second, _] => (second > 12).then_some(false),
        };
        Order { is_day_first: cells.find_map(tells) }
    }

    /// YYYY-MM-DD of a cell, unless it is no date or reads two ways.
    pub fn day(self, cell: &str) -> Option<String> {
        let numeric = || {
            let [first, second, year] = year_last(cell)?;
            Some(if first == second || self.is_day_first? {
                [year, second, first]
            } else {
                [year, first, second]
            })
        };
        let serial = || {
            from_unix_day(
                numbers::parse(cell).filter(|days| RECENT_SERIALS.contains(days))? as i64 - SERIAL_OF_1970,
            )
        };
        day(cell).or_else(|| day(&written(with_month_name(cell).or_else(numeric).or_else(serial)?)))
    }
}

fn year_last(cell: &str) -> Option<[u32; 3]> {
    let mut parts = cell.trim().split(['/', '.', '-', ' ']).map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??]).filter(|[.., year]| *year >= 1970)
}

/// `5 Jan 2026` or `January 5, 2026`.
fn with_month_name(cell: &str) -> Option<[u32; 3]> {
    let words: Vec<&str> = cell.split([' ', '-', ',', '.']).filter(|word| !word.is_empty()).take(3).collect();
    let month = words.iter().find_map(|word| {
        MONTHS.iter().position(|month| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(month)))
    })?;
    let mut numbers = words.iter().filter_map(|word| word.parse().ok());
    let (day, year) = (numbers.next()?, numbers.next()?);
    Some([year, month as u32 + 1, day])
}

/// Days since 1970. Counting years from March puts the leap day last.
pub(crate) fn unix_day(day: [u32; 3]) -> i64 {
    let [year, month, day] = day.map(i64::from);
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469
}
