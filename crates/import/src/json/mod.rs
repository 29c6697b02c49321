//! JSON as benchmarks write it. Strict parsers refuse Python's bare `NaN` and `Infinity`, and give nothing of a
//! cut-off file, so this one is our own.

pub(crate) mod records;
mod scanner;
mod value;

pub(crate) use scanner::{Break, Scanner, Token};
pub(crate) use value::{Object, Parser, Value};

/// Whether an object, or a list that is not a log's `[tag]`, starts on the first line of `text`.
pub(crate) fn starts_here(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '\t']);
    let next = || text[1..].bytes().take(256).find(|byte| !byte.is_ascii_whitespace());
    match text.as_bytes().first() {
        Some(b'{') => matches!(next(), None | Some(b'"' | b'}')),
        Some(b'[') => matches!(next(), None | Some(b'{' | b'[' | b']')),
        _ => false,
    }
}
