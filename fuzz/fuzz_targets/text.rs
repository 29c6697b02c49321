//! Pasted text: console reports, commands, headings and scores.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = wattsheet_fuzz::options();
    options.fill.push(("hardware".into(), "8xH200".into()));
    wattsheet_fuzz::read(bytes, options);
});
