//! Tables of every make, with a mapped column and filled lengths.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = wattsheet_fuzz::options();
    options.map.push(("wait".into(), "ttft_ms".into()));
    options.fill.push(("workload".into(), "1k/1k".into()));
    wattsheet_fuzz::read(bytes, options);
});
