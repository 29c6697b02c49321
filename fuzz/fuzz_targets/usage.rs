//! Usage exports.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for record in wattsheet_import::read_usage("input", bytes).unwrap_or_default() {
        let counts = [record.input_tokens, record.cached_tokens, record.output_tokens];
        assert!(counts.iter().all(|count| count.is_finite() && *count >= 0.0));
    }
});
