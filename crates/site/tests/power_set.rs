//! Power sets in TOML.

use wattsheet_site::read_power_set;

#[test]
fn a_file_holds_the_keys_alone_or_one_named_table() {
    let keys = "date = 2026-03-01\nboundary = 'server'\nsource = 'Our meters'\nkw.H200 = 1.1\n";
    for (text, name) in [(keys.to_string(), "rack"), (format!("[power-sets.ours]\n{keys}"), "ours")] {
        let set = read_power_set("sets/rack.toml", &text).unwrap();
        assert_eq!((set.name.as_str(), set.date.as_str(), set.get("h200")), (name, "2026-03-01", Some(1.1)));
    }
}

#[test]
fn a_slip_names_the_file_and_line() {
    let error = read_power_set("rack.toml", "boundary = 'gpu'\nkw.h100 = 700").unwrap_err().to_string();
    assert!(error.starts_with("rack.toml: line 2") && error.contains("watts"), "{error}");
}
