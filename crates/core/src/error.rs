//! The one error type: what went wrong, where, and what to do about it.

use std::fmt;

/// A problem that the user can fix. It prints as `file: place: message`, then the fix on its own line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file at fault, or empty.
    pub file: String,
    /// Where in the file, such as `line 12` or `run 3`, or empty.
    pub place: String,
    /// The cause.
    pub message: String,
    /// What to do, or empty.
    pub fix: String,
    /// Ids of the facts or keys whose values would resolve the error.
    pub missing: Vec<String>,
}

/// A result that fails with [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error with only its cause.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// Says what to do.
    #[must_use]
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = fix.into();
        self
    }

    /// Names the file, unless the error already has one.
    #[must_use]
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        if self.file.is_empty() {
            self.file = file.into();
        }
        self
    }

    /// Names the place in the file, unless the error already has one.
    #[must_use]
    pub fn at(mut self, place: impl Into<String>) -> Self {
        if self.place.is_empty() {
            self.place = place.into();
        }
        self
    }

    /// Lists the facts or keys to ask the user for.
    #[must_use]
    pub fn needing(mut self, missing: Vec<String>) -> Self {
        self.missing = missing;
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in [&self.file, &self.place] {
            if !part.is_empty() {
                write!(f, "{part}: ")?;
            }
        }
        f.write_str(&self.message)?;
        if !self.fix.is_empty() {
            write!(f, "\n  fix: {}", self.fix)?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Advice for a misspelt name: the nearest of `known`, or the whole list when none is near.
pub fn suggest(word: &str, known: &[&str]) -> String {
    let typed: Vec<u8> = word.bytes().take(64).map(|byte| byte.to_ascii_lowercase()).collect();
    let distance = |name: &str| strsim::generic_levenshtein(&typed, &name.as_bytes().to_vec());
    match known.iter().min_by_key(|name| distance(name)) {
        Some(name) if distance(name) <= 1 + typed.len() / 3 => format!("did you mean `{name}`?"),
        _ => format!("use one of: {}", known.join(", ")),
    }
}
