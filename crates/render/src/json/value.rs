//! A JSON value and its text. It is this small because it goes into the page's WASM module.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// A JSON document. It prints indented; with the `serde` feature it also serializes.
#[non_exhaustive]
pub enum Json<'a> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// A string.
    Text(Cow<'a, str>),
    /// An array of so many items, each made when it is written.
    List(usize, Box<dyn Fn(usize) -> Json<'a> + 'a>),
    /// An object, in order.
    Object(Vec<(&'a str, Json<'a>)>),
}

impl<'a> Json<'a> {
    pub(crate) fn list<T>(items: &'a [T], item: impl Fn(&'a T) -> Json<'a> + 'a) -> Json<'a> {
        Json::List(items.len(), Box::new(move |index| item(&items[index])))
    }

    pub(crate) fn texts(texts: Vec<String>) -> Json<'a> {
        Json::List(texts.len(), Box::new(move |index| texts[index].clone().into()))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        let (len, brackets) = match self {
            Json::Null => return f.write_str("null"),
            Json::Bool(value) => return write!(f, "{value}"),
            Json::Number(value) => return write!(f, "{value}"),
            Json::Text(text) => return write_string(f, text),
            Json::List(len, _) => (*len, ['[', ']']),
            Json::Object(fields) => (fields.len(), ['{', '}']),
        };
        let new_line = |f: &mut fmt::Formatter<'_>, depth| {
            f.write_char('\n').and((0..depth).try_for_each(|_| f.write_str("  ")))
        };
        f.write_char(brackets[0])?;
        for index in 0..len {
            f.write_str(if index > 0 { "," } else { "" })?;
            new_line(f, depth + 1)?;
            if let Json::Object(fields) = self {
                write_string(f, fields[index].0)?;
                f.write_str(": ")?;
                fields[index].1.write(f, depth + 1)?;
            } else if let Json::List(_, item) = self {
                item(index).write(f, depth + 1)?;
            }
        }
        if len > 0 {
            new_line(f, depth)?;
        }
        f.write_char(brackets[1])
    }
}

fn write_string(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    let mut start = 0;
    for (index, c) in
        text.char_indices().filter(|(_, c)| matches!(c, '"' | '\\') || crate::escape::is_unprintable(*c))
    {
        f.write_str(&text[start..index])?;
        if matches!(c, '"' | '\\') {
            write!(f, "\\{c}")?
        } else {
            write!(f, "\\u{:04x}", u32::from(c))?
        }
        start = index + c.len_utf8();
    }
    f.write_str(&text[start..])?;
    f.write_char('"')
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)?;
        f.write_char('\n')
    }
}

impl From<f64> for Json<'_> {
    fn from(number: f64) -> Self {
        if number.is_finite() { Json::Number(number) } else { Json::Null }
    }
}

impl<'a> From<&'a str> for Json<'a> {
    fn from(text: &'a str) -> Self {
        Json::Text(text.into())
    }
}

impl From<String> for Json<'_> {
    fn from(text: String) -> Self {
        Json::Text(text.into())
    }
}

impl From<bool> for Json<'_> {
    fn from(value: bool) -> Self {
        Json::Bool(value)
    }
}

impl<'a, T: Into<Json<'a>>> From<Option<T>> for Json<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Json::Null, Into::into)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Json<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Json::Null => serializer.serialize_none(),
            Json::Bool(value) => serializer.serialize_bool(*value),
            Json::Number(value) => serializer.serialize_f64(*value),
            Json::Text(text) => serializer.serialize_str(text),
            Json::List(len, item) => serializer.collect_seq((0..*len).map(item)),
            Json::Object(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
        }
    }
}
