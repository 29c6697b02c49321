//! Lines, names and hashes of text.

use std::collections::HashSet;

use sha2::{Digest, Sha256};
use wattsheet_core::{Error, Result};

const LONGEST_SLUG: usize = 60;

/// Finds the line of a byte offset, so that a long file with many markers is scanned once.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    /// The line of `offset`, from 1.
    pub fn number(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }

    pub fn place(&self, offset: usize) -> String {
        place(self.number(offset))
    }
}

pub(crate) fn place(line: usize) -> String {
    format!("line {line}")
}

/// The bytes of `file` as text, or an error with the line of the first that is not UTF-8.
pub fn utf8(file: &str, bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        Error::new("the text is not UTF-8").fix("save the file as UTF-8").in_file(file).at(place(line))
    })
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A short hash of `bytes`, for names that change with the content.
pub fn fingerprint(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes)[..8])
}

/// A name that is safe in a path and a URL on every system: lower-case ASCII letters, digits and hyphens.
pub(crate) fn slug(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let mut slug = words.join("-").to_ascii_lowercase();
    slug.truncate(LONGEST_SLUG);
    slug.trim_end_matches('-').to_string()
}

/// A heading's anchor as GitHub makes it, so that links work in both output formats.
pub(crate) fn anchor(heading: &str) -> String {
    let keep = |c: char| match c {
        ' ' => Some('-'),
        _ => (c.is_alphanumeric() || c == '-' || c == '_').then_some(c),
    };
    let anchor: String = heading.trim().to_lowercase().chars().filter_map(keep).collect();
    if anchor.is_empty() { "section".into() } else { anchor }
}

/// Hands out each name once, numbering repeats.
#[derive(Default)]
pub(crate) struct UniqueNames(HashSet<String>);

impl UniqueNames {
    pub fn claim(&mut self, name: &str) -> String {
        let mut unique = name.to_string();
        let mut repeat = 0;
        while !self.0.insert(unique.clone()) {
            repeat += 1;
            unique = format!("{name}-{repeat}");
        }
        unique
    }
}
