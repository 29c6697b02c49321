//! Errors advise in flags. Where the user wrote a marker or a configuration file, the advice is put in its terms.

use wattsheet_core::Error;
use wattsheet_core::keys::{self, KeyKind};

/// Where the user would write a setting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Config,
    Marker,
}

pub(crate) fn respelled(mut error: Error, setting: Setting) -> Error {
    let mut words = error.fix.split(' ').peekable();
    let (mut fix, mut tables) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        let Some((flag, table)) = word.strip_prefix("--").and_then(|flag| Some((flag, table_of(flag)?)))
        else {
            fix.push(word.to_string());
            continue;
        };
        let argument = words.next_if(|_| flag != "lenient").unwrap_or("true");
        let value = argument.trim_end_matches([',', ';']);
        let (key, bare) = value
            .split_once('=')
            .map_or((flag.into(), value), |(name, bare)| (format!("{flag}.{name}"), bare));
        fix.push(spelled(&key, bare, setting) + &argument[value.len()..]);
        tables.extend(Some(table).filter(|table| !tables.contains(table)));
    }
    let place = match setting {
        _ if tables.is_empty() => String::new(),
        Setting::Config => format!(" (in wattsheet.toml, under {})", tables.join(" or ")),
        Setting::Marker => " (in the marker)".into(),
    };
    error.fix = fix.join(" ") + &place;
    error
}

/// Where the configuration has the setting that `flag` gives.
fn table_of(flag: &str) -> Option<&'static str> {
    if matches!(flag, "fill" | "set" | "map" | "from" | "lenient") {
        return Some("the file's [[source]]");
    }
    keys::ALL.iter().any(|key| key.name == flag && key.kind == KeyKind::Assumption).then_some("[assumptions]")
}

fn spelled(key: &str, value: &str, setting: Setting) -> String {
    let is_bare = matches!(value, "true" | "N" | "KW") || value.parse::<f64>().is_ok();
    match setting {
        Setting::Marker => format!("{key}={value}"),
        Setting::Config if is_bare => format!("`{key} = {value}`"),
        Setting::Config => format!("`{key} = \"{value}\"`"),
    }
}
