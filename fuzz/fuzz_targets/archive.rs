//! Zip and gzip files, and wide encodings.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    wattsheet_fuzz::read(bytes, wattsheet_fuzz::options());
});
