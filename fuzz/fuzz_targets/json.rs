//! The JSON readers: every producer's objects, records in groups, and the streaming reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    wattsheet_fuzz::read(bytes, wattsheet_fuzz::options());
});
