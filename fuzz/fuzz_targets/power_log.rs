//! Power logs, against a run with times of its own and two without.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(log) = wattsheet_import::read_power_log("input", bytes) else { return };
    let mut options = wattsheet_fuzz::options();
    options.power_log = Some(log);
    for run in [
        "req/s,start_time,duration_s\n1,1767607201,2\n",
        "req/s,gpus,duration_s\n1,2,2\n",
        "req/s,gpus\n1,1\n",
    ] {
        wattsheet_fuzz::read(run.as_bytes(), options.clone());
    }
});
