//! Power logs against runs.

use wattsheet_import::read_power_log;

use super::*;

/// 2026-01-05 10:01:00 UTC.
const START: &str = "start_time=1767607260";

/// Four GPUs at 80 W for three minutes from `hour`; two of them draw 400 W for 36 s after the first minute.
fn log(hour: u32) -> String {
    let row = |(second, gpu): (u32, u32)| {
        let watts = if gpu % 2 == 1 && (60..=96).contains(&second) { 400 } else { 80 };
        format!(
            "2026/01/05 {hour}:{:02}:{:02}.000, {gpu}, NVIDIA H200, {watts}.00 W\n",
            second / 60,
            second % 60
        )
    };
    let rows: String = (0..180).flat_map(|second| (0..4).map(move |gpu| (second, gpu))).map(row).collect();
    format!("timestamp, index, name, power.draw [W]\n{rows}")
}

fn measure(log: &str, result: &str, words: &str) -> Result<(Option<f64>, String), Error> {
    let mut options = options(words);
    options.power_log = Some(read_power_log("power.csv", log.as_bytes())?);
    let loaded = wattsheet_import::read("input", result.as_bytes(), &options)?;
    Ok((loaded.dataset.runs()[0].number(Fact::GpuPower), loaded.warnings.concat()))
}

#[test]
fn only_the_runs_window_and_working_gpus_count() {
    let whole = log(10);
    let without_header = whole.split_once('\n').unwrap().1;
    for log in [
        &whole,
        &whole.replace(" W\n", "\n"),
        without_header,
        &whole[..whole.len() - 6],
        &whole.replacen("80.00 W", "[N/A]", 3),
    ] {
        assert_eq!(
            measure(log, &vllm_json(10), &format!("strict gpus=2 {START}")),
            Ok((Some(400.0), String::new()))
        );
    }
    let (watts, warning) = measure(&whole, &vllm_json(10), &format!("gpus=4 {START}")).unwrap();
    assert_eq!(watts, Some(240.0));
    says(warning, "2 of its GPUs look busy");
}

#[test]
fn the_clocks_zone_is_found_and_said() {
    let (watts, warning) = measure(&log(12), &vllm_json(10), &format!("gpus=2 {START}")).unwrap();
    assert_eq!(watts, Some(400.0));
    says(warning, "UTC+2");
    says(measure(&log(12), &vllm_json(10), &format!("utc_offset=1 {START}")).unwrap_err(), "does not cover");
    let twice = log(11) + &log(12);
    says(measure(&twice, &vllm_json(10), START).unwrap_err(), "2 time zones");
    assert_eq!(
        measure(&twice, &vllm_json(10), &format!("utc_offset=+0100 {START}")),
        Ok((Some(400.0), String::new()))
    );
}

#[test]
fn a_run_without_times_takes_the_busiest_stretch_and_says_so() {
    let (watts, warning) = measure(&log(10), &block(10), "gpus=2").unwrap();
    assert_eq!(watts, Some(400.0));
    says(warning, "busiest 36 s");
    says(
        measure(&log(10), &(block(10) + &block(20)), "gpus=2").unwrap_err(),
        "several runs have no start time",
    );
}

#[test]
fn a_limit_is_not_a_draw() {
    says(measure(&log(10).replace("power.draw", "power.limit"), &block(10), "").unwrap_err(), "power.draw");
    says(refusal(log(10), ""), "--power-log");
}
