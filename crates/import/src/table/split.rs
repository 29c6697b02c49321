//! Cuts text into rows and cells: CSV and its kin, pipe and box tables, and aligned columns.

use super::{Row, Table, WIDEST};
use crate::paste::lines::Lines;
use crate::{numbers, text};

const SEPARATORS: [char; 3] = ['\t', ';', ','];
const BARS: [char; 4] = ['|', '│', '┃', '║'];
const MOST_COMMENTS: usize = 32;

/// Tells whether some cells are the names of columns that a reader knows.
pub(crate) type IsHeader<'a> = &'a mut dyn FnMut(&[String]) -> bool;

fn cell(text: &str) -> String {
    let text = text.trim();
    text::tidy(text.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(text)).into_owned()
}

fn rough_cells(line: &str, separator: char) -> Vec<String> {
    line.split(separator).take(WIDEST + 1).map(cell).collect()
}

/// Passes over most lines of a log at little cost: they state values, as in `throughput: 238.7`, and names do not.
fn may_be_header(line: &str) -> bool {
    !line
        .as_bytes()
        .windows(3)
        .any(|bytes| matches!(bytes, [b':', b' ', b'0'..=b'9'] | [b'0'..=b'9', b':', b'0'..=b'9']))
}

/// Reads a delimited table if its header is the next line.
pub(crate) fn delimited(lines: &mut Lines, is_header: IsHeader) -> Option<Table> {
    let first = lines.peek().filter(|line| may_be_header(line))?;
    let mut separators = SEPARATORS;
    separators.sort_by_cached_key(|&separator| usize::MAX - first.matches(separator).count());
    let separator =
        separators.into_iter().filter(|&separator| first.contains(separator)).find(|&separator| {
            let cells = rough_cells(first, separator);
            cells.len() <= WIDEST && is_header(&cells)
        })?;
    let mut records = Records::new(lines.clone(), separator);
    let mut table = Table::new(records.next()?.0.cells, separator);
    let mut end = records.lines.clone();
    let mut asides = 0;
    while let Some((mut row, raw)) = records.next() {
        if row.cells.iter().all(String::is_empty) {
            continue;
        }
        // The first row may be one of units, and AIPerf's one run goes on under a second header.
        let is_new_header = !table.rows.is_empty()
            && !row.has_number()
            && is_header(&row.cells)
            && !row.cells[0].eq_ignore_ascii_case("metric");
        if is_new_header || raw.starts_with("```") || raw.starts_with("==") {
            break;
        }
        row.is_cut |= !raw.ends_with('\n')
            && row.cells.len() < table.header.len()
            && !row.has_number()
            && is_stump(&row, raw, &table);
        let is_aside = raw.starts_with("# ")
            || row.cells.len() == 1
            || (row.cells.len() != table.header.len() && !row.has_number());
        if is_aside && !row.is_cut {
            // One line of prose may stand between rows; a second one ends the table.
            asides += 1;
            if asides > if raw.starts_with('#') { MOST_COMMENTS } else { 1 } {
                break;
            }
            continue;
        }
        asides = 0;
        table.rows.push(row);
        end = records.lines.clone();
    }
    *lines = end;
    (!table.rows.is_empty()).then_some(table)
}

/// Whether a last line with no line end is the start of a row, and not a note below the table.
fn is_stump(row: &Row, raw: &str, table: &Table) -> bool {
    let starts_like_a_row =
        || table.rows.iter().any(|earlier| earlier.cell(Some(0)).starts_with(&row.cells[0]));
    !raw.contains(' ') || (row.cells.len() > 1 && !raw.contains(", ")) || starts_like_a_row()
}

/// CSV records, each with its line and its text.
struct Records<'a> {
    reader: csv::Reader<&'a [u8]>,
    lines: Lines<'a>,
    taken: usize,
}

impl<'a> Records<'a> {
    fn new(lines: Lines<'a>, separator: char) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator as u8);
        Self { reader: builder.from_reader(lines.rest.as_bytes()), lines, taken: 0 }
    }

    fn next(&mut self) -> Option<(Row, &'a str)> {
        let mut record = csv::StringRecord::new();
        self.reader.read_record(&mut record).ok().filter(|is_read| *is_read)?;
        let end = self.reader.position().byte() as usize;
        let blank = self.lines.rest.len() - self.lines.rest.trim_start_matches('\n').len();
        let length = (end - std::mem::replace(&mut self.taken, end)).saturating_sub(blank);
        self.lines.skip_bytes(blank);
        let (line, raw) = (self.lines.number, self.lines.rest.get(..length)?);
        self.lines.skip_bytes(length);
        let is_open = raw.matches('"').count() % 2 == 1 && raw.trim_end().contains('\n');

        let cells = record.iter().take(WIDEST + 1).map(cell).collect();
        Some((Row { line, cells, is_cut: is_open && self.lines.rest.is_empty() }, raw))
    }
}

fn is_border(line: &str) -> bool {
    let is_stroke = |c: char| matches!(c, '-' | '=' | '─' | '━' | '═');
    line.contains(is_stroke)
        && line.chars().all(|c| is_stroke(c) || matches!(c, '+' | '|' | ':' | ' ' | '\u{2500}'..='\u{257f}'))
}

fn barred_row(line: u32, text: &str) -> Row {
    let inner = text.strip_prefix(BARS);
    let is_cut = inner.is_some() && !text.ends_with(BARS);
    let inner = inner.unwrap_or(text);
    let inner = inner.strip_suffix(BARS).unwrap_or(inner).replace("\\|", "\0");
    Row {
        line,
        cells: inner.split(BARS).take(WIDEST + 1).map(|text| cell(&text.replace('\0', "|"))).collect(),
        is_cut,
    }
}

/// Reads a Markdown, grid or box table if one starts at the next line. Its first row stands as the header.
pub(crate) fn barred(lines: &mut Lines) -> Option<Table> {
    let first = lines.peek()?.trim();
    let is_underlined =
        || lines.clone().nth(1).is_some_and(|(_, next)| is_border(next) && next.contains(['|', '+']));
    if !first.contains(BARS) || is_border(first) || !(first.starts_with(BARS) || is_underlined()) {
        return None;
    }
    let header = barred_row(lines.next()?.0, first);
    let mut table = Table::new(header.cells, '|');
    let (mut ahead, mut is_parted, mut has_numbers) = (lines.clone(), false, false);
    while let Some((line, text)) = ahead.next().map(|(line, text)| (line, text.trim())) {
        if text.is_empty() || is_border(text) {
            is_parted |= text.is_empty();
            continue;
        }
        let mut row = barred_row(line, text);
        if row.is_cut && !header.is_cut && row.cells.len() == table.header.len() + 1 {
            // A remark after the last bar.
            (_, row.is_cut) = (row.cells.pop(), false);
        }
        let is_new_header = has_numbers
            && !row.has_number()
            && (row.cells == table.header || (is_parted && ahead.peek().is_some_and(is_border)));
        if !text.contains(BARS) || is_new_header || (is_parted && row.cells.len() != table.header.len()) {
            break;
        }
        // Markdown lets a row go without its last bar, so that alone marks a cut only at the very end.
        row.is_cut &= !header.is_cut && ahead.rest.trim_start().is_empty();
        has_numbers |= row.has_number();
        table.rows.extend(row.cells.iter().any(|cell| !cell.is_empty()).then_some(row));
        (*lines, is_parted) = (ahead.clone(), false);
    }
    Some(table)
}

/// Reads one more row of a table that log lines or prose broke off, if the next line is shaped like its rows.
pub(crate) fn continued(lines: &mut Lines, table: &Table) -> Option<Row> {
    let text = lines
        .peek()
        .filter(|text| table.separator != '{' && table.separator != ' ' && text.contains(table.separator))?;
    let row = match table.separator {
        '|' => barred_row(lines.number, text.trim()),
        separator => Records::new(Lines::new(text, lines.number), separator).next()?.0,
    };
    let numeric =
        |row: &Row| row.cells.iter().map(|cell| numbers::starts_with_number(cell)).collect::<Vec<_>>();
    let is_alike = row.cells.len() == table.header.len()
        && row.has_number()
        && table.rows.last().is_none_or(|last| numeric(last) == numeric(&row));
    is_alike.then(|| lines.next()).map(|_| row)
}

/// Reads columns that only spaces part, as pandas and `column -t` print them.
pub(crate) fn aligned(lines: &mut Lines, is_header: IsHeader) -> Option<Table> {
    let cells = |line: &str| -> Vec<String> {
        line.split("  ").map(cell).filter(|cell| !cell.is_empty()).take(WIDEST + 1).collect()
    };
    let header = cells(lines.peek().filter(|line| line.trim().contains("  ") && may_be_header(line))?);
    if header.iter().any(|name| numbers::starts_with_number(name) || name.ends_with(':'))
        || !is_header(&header)
    {
        return None;
    }
    let mut table = Table::new(header, ' ');
    lines.next();
    while let Some(text) = lines.peek() {
        let mut row = Row { line: lines.number, cells: cells(text), is_cut: false };
        if !is_border(text) && !row.has_number() {
            break;
        }
        if row.cells.len() == table.header.len() + 1 && row.cells[0] == table.rows.len().to_string() {
            row.cells.remove(0);
        }
        table.rows.extend((!is_border(text)).then_some(row));
        lines.next();
    }
    Some(table)
}
