//! The key parser, one `key=value` a line, and the table that the keys then ask for.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut view = wattsheet_core::View::default();
    for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
        _ = view.set(key, value);
    }
    wattsheet_fuzz::tabulate(wattsheet_fuzz::sample(), &view);
});
