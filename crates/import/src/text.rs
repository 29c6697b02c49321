//! Text as people save it: encodings, line ends, colour codes and stray marks.

use std::borrow::Cow;

use wattsheet_core::Fact;

/// Windows-1252 where it differs from Latin-1.
const WINDOWS_HIGH: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
const LONGEST_FACT: usize = 1000;
const LONGEST_QUOTE: usize = 60;

/// The width of a UTF-16 or UTF-32 unit, and whether it is big-endian.
fn wide_encoding(bytes: &[u8]) -> Option<(usize, bool)> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] => Some((4, false)),
        [0, 0, 0xfe, 0xff, ..] => Some((4, true)),
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, 1..=127, 0, ..] => Some((2, false)),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => Some((2, true)),
        _ => None,
    }
}

/// Whether a file's first bytes are something other than text.
pub(crate) fn is_binary(head: &[u8]) -> bool {
    let head = &head[..head.len().min(1024)];
    let odd = head.iter().filter(|byte| matches!(byte, 0..=6 | 14..=26)).count();
    wide_encoding(head).is_none() && odd > 2 && odd * 20 > head.len()
}

/// A file's text with Unix line ends and no colour codes.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = match wide_encoding(bytes) {
        Some((width, is_big)) => Cow::Owned(decode_wide(bytes, width, is_big)),
        None => std::str::from_utf8(bytes).map_or_else(|_| Cow::Owned(decode_mixed(bytes)), Cow::Borrowed),
    };
    if text.contains(['\r', '\x1b', '\0', '\u{feff}', '\u{a0}', '\u{202f}', '\u{200b}']) {
        Cow::Owned(clean(&text))
    } else {
        text
    }
}

fn decode_wide(bytes: &[u8], width: usize, is_big: bool) -> String {
    let join = |value: u32, byte: &u8| value << 8 | u32::from(*byte);
    let units = bytes
        .chunks_exact(width)
        .map(|unit| if is_big { unit.iter().fold(0, join) } else { unit.iter().rev().fold(0, join) });
    if width == 4 {
        return units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    }
    char::decode_utf16(units.map(|unit| unit as u16))
        .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// UTF-8 where it is valid, and Windows-1252 for the other bytes.
fn decode_mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let letter =
            |&byte: &u8| WINDOWS_HIGH.chars().nth(usize::from(byte & 0x7f)).unwrap_or(char::from(byte));
        text.extend(chunk.invalid().iter().map(letter));
    }
    text
}

fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let body = line.trim_end_matches(['\r', '\n']);
        let mut parts = body.split('\r').peekable();
        while let Some(part) = parts.next() {
            let is_last = parts.peek().is_none();
            // A progress bar redraws its line; counting each state would put every later line number off.
            if is_last || !(part.contains("%|") || (part.is_empty() && body.starts_with('\r'))) {
                push_visible(&mut cleaned, part);
                cleaned.extend((!is_last || body.len() < line.len()).then_some('\n'));
            }
        }
    }
    cleaned
}

/// Appends `text` without colour codes and invisible marks.
fn push_visible(out: &mut String, text: &str) {
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\x1b' => match chars.next() {
                Some('[') => _ = chars.find(|c| ('@'..='~').contains(c)),
                Some(']') => _ = chars.find(|c| matches!(c, '\x07' | '\\')),
                Some('(') => _ = chars.next(),
                _ => {}
            },
            '\0' | '\u{feff}' | '\u{200b}' => {}
            '\u{a0}' | '\u{202f}' => out.push(' '),
            _ => out.push(c),
        }
    }
}

/// A value on one line, without colour codes, outer spaces or Markdown emphasis.
pub(crate) fn tidy(value: &str) -> Cow<'_, str> {
    if value.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return Cow::Borrowed(unemphasised(value));
    }
    let mut visible = String::new();
    push_visible(&mut visible, value);
    Cow::Owned(unemphasised(&visible.replace(char::is_control, " ")).to_string())
}

fn unemphasised(value: &str) -> &str {
    [("**", "**"), ("`", "`"), ("<b>", "</b>")].iter().fold(value.trim(), |value, (open, close)| {
        value.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).map_or(value, str::trim)
    })
}

/// Full-width letters, digits and brackets as ASCII.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '\u{2212}' => '-',
        _ => c,
    }
}

/// No name is this long, and one line of a file may be copied to every run in it.
pub(crate) fn shortened(value: &str) -> &str {
    &value[..value.floor_char_boundary(LONGEST_FACT)]
}

/// A text fact as it is stored. Keywords lose their letter case, so that `FP8` and `fp8` pool.
pub(crate) fn fact_value(fact: Fact, value: &str) -> Cow<'_, str> {
    let value = tidy(shortened(value));
    match fact {
        Fact::Hardware => value.chars().map(narrow).collect(),
        Fact::Precision | Fact::Framework => match keyword(&value).as_str() {
            "bfloat16" => "bf16".into(),
            "float16" | "half" => "fp16".into(),
            "float32" => "fp32".into(),
            "auto" | "none" => "".into(),
            other => other.to_string().into(),
        },
        _ => value,
    }
}

/// A word in lower case and ASCII, without a closing full stop.
pub(crate) fn keyword(value: &str) -> String {
    tidy(value).trim_end_matches('.').chars().map(narrow).collect::<String>().to_lowercase()
}

/// Reads a yes or a no.
pub(crate) fn flag(value: &str) -> Option<bool> {
    match value {
        "true" => Some(true),
        "false" => Some(false),
        _ => match keyword(value).as_str() {
            "true" | "yes" | "on" | "1" | "1.0" => Some(true),
            "false" | "no" | "off" | "0" | "0.0" => Some(false),
            _ => None,
        },
    }
}

/// The start of a file's text, fit for a message.
pub(crate) fn quoted(value: &str) -> String {
    let start: String = value.chars().take(LONGEST_QUOTE).collect();
    format!("`{}{}`", tidy(&start), if start.len() < value.len() { "..." } else { "" })
}

/// A limit in the unit that it was set in.
pub(crate) fn size(bytes: u64) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|(shift, _)| bytes > 0 && bytes.is_multiple_of(1 << shift));
    unit.map_or_else(|| format!("{bytes} bytes"), |(shift, unit)| format!("{} {unit}", bytes >> shift))
}
