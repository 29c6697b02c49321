//! Lines of text: a cursor over them, their log prefixes, and `name: value` pairs.

use std::borrow::Cow;

use crate::dates;
use crate::text;

const LEVELS: &[&str] = &["INFO", "DEBUG", "WARNING", "WARN", "ERROR"];
const MOST_PAIRS: usize = 256;

/// The lines from some point on. A clone looks ahead.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    pub rest: &'a str,
    /// The number of the next line.
    pub number: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, number: u32) -> Self {
        Self { rest: text, number }
    }

    pub fn peek(&self) -> Option<&'a str> {
        (!self.rest.is_empty()).then(|| self.rest.split_once('\n').map_or(self.rest, |(line, _)| line))
    }

    pub fn skip_bytes(&mut self, count: usize) {
        let (passed, rest) = self.rest.split_at_checked(count).unwrap_or((self.rest, ""));
        self.number = self.number.saturating_add(passed.bytes().filter(|&byte| byte == b'\n').count() as u32);
        self.rest = rest;
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (u32, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let (number, line) = (self.number, self.peek()?);
        self.rest = self.rest.get(line.len() + 1..).unwrap_or("");
        self.number = number.saturating_add(1);
        Some((number, line))
    }
}

/// Whether a line is a rule drawn with `stroke`.
pub(crate) fn is_rule(line: &str, stroke: char) -> bool {
    let line = line.trim().trim_end_matches('`');
    line.len() >= 8 && line.chars().all(|c| c == stroke)
}

/// The `name: value` lines of a console report, by name in lower case.
#[derive(Default)]
pub(crate) struct Pairs(Vec<(String, String)>);

impl Pairs {
    pub fn split(line: &str) -> Option<(String, &str)> {
        let (name, value) = line.split_once(':').filter(|(name, _)| name.len() < 100)?;
        Some((text::keyword(name).split_whitespace().collect::<Vec<_>>().join(" "), value.trim()))
    }

    /// Adds a line, and tells whether it was a pair.
    pub fn add(&mut self, line: &str) -> bool {
        let Some((name, value)) = Pairs::split(line) else { return false };
        if self.0.len() < MOST_PAIRS {
            self.0.push((name, value.to_string()));
        }
        true
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|(other, _)| other == name)
    }

    /// The last value under a name, or an empty string.
    pub fn get(&self, name: &str) -> &str {
        self.iter().rfind(|(other, _)| *other == name).map_or("", |(_, value)| value)
    }
}

/// The text without what CI, containers, loggers and quoting put before each line.
pub(crate) fn without_prefixes(text: &str) -> Cow<'_, str> {
    if text.lines().all(|line| strip(line).len() == line.len()) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.split_inclusive('\n').map(strip).collect())
}

fn strip(line: &str) -> &str {
    (0..6).try_fold(line, |line, _| strip_one(line).ok_or(line)).unwrap_or_else(|line| line)
}

fn strip_one(line: &str) -> Option<&str> {
    let end = line.bytes().take(160).position(|byte| byte == b' ' || byte == b'\n')?;
    let (word, rest) = (&line[..end], line[end..].strip_prefix(' ').unwrap_or(&line[end..]));
    let enclosed = |close: char| {
        let (inside, rest) = line
            .get(1..)?
            .split_once(close)
            .filter(|(inside, _)| inside.len() < 80 && !inside.contains(['"', '{', '[', '\n']))?;
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        Some((inside, rest.strip_prefix(' ').or(rest.starts_with(['\n', '[']).then_some(rest))?))
    };
    match word.as_bytes().first()? {
        b'>' if word == ">" => Some(rest),
        b'[' => enclosed(']').filter(|(inside, _)| !inside.is_empty()).map(|(_, rest)| rest),
        b'(' => enclosed(')').filter(|(inside, _)| inside.contains("pid=")).map(|(_, rest)| rest),
        _ if word.ends_with('Z')
            && word.contains('T')
            && dates::calendar_day(word).is_some()
            && !word.contains([',', ';', '\t']) =>
        {
            Some(rest)
        }
        _ => after_level(line).or_else(|| after_job(line)).or_else(|| after_service(word, rest)),
    }
}

/// `INFO 09-02 13:08:10 `, or `2026-01-02 03:04:05,678 - INFO - `.
fn after_level(line: &str) -> Option<&str> {
    let is_stamp = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_digit() || b"-:/.,|TZ".contains(&byte))
            && word.contains(['-', ':', '|', '/'])
    };
    let (mut length, mut has_level) = (0, false);
    for word in line.split_inclusive(' ').take(7) {
        let is_level = LEVELS.contains(&word.trim_end().trim_matches([':', '[', ']']));
        if !is_level && !is_stamp(word.trim_end())
            || word.ends_with('\n')
            || word.starts_with("--")
            || (has_level && word.starts_with('|'))
        {
            break;
        }
        has_level |= is_level;
        length += word.len();
    }
    has_level.then(|| &line[length..])
}

/// `job<TAB>step<TAB>` before a timestamp, as `gh run view --log` prints it.
fn after_job(line: &str) -> Option<&str> {
    let rest = line.splitn(3, '\t').nth(2)?;
    let stamp = rest.split([' ', '\n']).next()?;
    (stamp.ends_with('Z')
        && stamp.contains('.')
        && !stamp.contains('\t')
        && dates::calendar_day(stamp).is_some())
    .then_some(rest)
}

/// `bench-1  | `, as Docker Compose prints it.
fn after_service<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    let (_, replica) = word.rsplit_once(['-', '_'])?;
    let rest = rest.strip_prefix(" |").filter(|_| replica.parse::<u8>().is_ok_and(|replica| replica < 10))?;
    (!rest.contains('|') || rest.starts_with(" |")).then(|| rest.strip_prefix(' ').unwrap_or(rest))
}
