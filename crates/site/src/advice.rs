//! Errors advise in flags. Where the user wrote a marker or a configuration file, the advice is put in its terms.

use wattsheet_core::Error;

/// Where the user would write a setting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Config,
    Marker,
}

pub(crate) fn respelled(mut error: Error, setting: Setting) -> Error {
    if !error.fix.contains("--") {
        return error;
    }
    let mut words = error.fix.split(' ');
    let (mut fix, mut place) = (Vec::new(), None);
    while let Some(word) = words.next() {
        let (flag, table) = match word {
            "--fill" | "--set" | "--map" | "--from" | "--lenient" => (&word[2..], "the file's [[source]]"),
            "--kw" | "--stand-in" | "--power-set" => (&word[2..], "[assumptions]"),
            _ => {
                fix.push(word.to_string());
                continue;
            }
        };
        let (key, value) = match words.clone().next().and_then(|next| next.split_once('=')) {
            Some((name, value)) if words.next().is_some() => (format!("{flag}.{name}"), value),
            _ => (flag.to_string(), if flag == "lenient" { "true" } else { "" }),
        };
        fix.push(spelled(&key, value, setting));
        place = Some(table);
    }
    let place = match (place, setting) {
        (None, _) => String::new(),
        (Some(table), Setting::Config) => format!(" (under {table} in wattsheet.toml)"),
        (Some(_), Setting::Marker) => " (in the marker)".into(),
    };
    error.fix = fix.join(" ") + &place;
    error
}

fn spelled(key: &str, value: &str, setting: Setting) -> String {
    let is_bare = matches!(value, "true" | "N") || value.parse::<f64>().is_ok();
    match setting {
        _ if value.is_empty() => format!("`{key}`"),
        Setting::Marker => format!("{key}={value}"),
        Setting::Config if is_bare => format!("`{key} = {value}`"),
        Setting::Config => format!("`{key} = \"{value}\"`"),
    }
}
