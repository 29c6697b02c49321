use serde_json::json;

use crate::support::{Folder, data, inferencemax_row, items, wattsheet};

#[test]
fn the_demo_has_19_stalls_and_no_error() {
    let report = wattsheet(&["check", "--demo", "--format", "json"]).succeeds().json();
    let findings = items(&report["findings"]);
    assert_eq!(findings.len(), 19);
    for finding in findings {
        assert_eq!((&finding["rule"], &finding["severity"]), (&json!("stall"), &json!("warning")));
        assert!(finding["message"].is_string() && finding["source"]["index"].is_u64());
    }
    wattsheet(&["table", "--demo"]).succeeds().tells(&["19", "stall"]);
}

#[test]
fn a_doubled_output_rate_is_an_error() {
    let rows = json!([inferencemax_row(json!({"output_tput_per_gpu": 642.3}))]);
    let folder = Folder::new();
    folder.write("runs.json", rows.to_string()).run(&["check", "runs.json"]).exits(1).prints(&[
        "runs.json, run 1",
        "error",
        "input to output throughput is 0.4984:1, but the lengths are 1:1",
    ]);
}

#[test]
fn checking_needs_neither_hardware_nor_power() {
    wattsheet(&["check", &data("pasted/sglang-sharegpt-sweep.json")]).succeeds().prints(&["below capacity"]);
    wattsheet(&["check", &data("pasted/vllm-before-after.txt")])
        .succeeds()
        .prints(&["2 runs", "0 errors, 0 warnings"]);
}

#[test]
fn a_file_given_twice_is_found_out() {
    let file = data("inferencemax/agg_bmk_additional.json");
    wattsheet(&["check", &file, &file]).succeeds().prints(&["duplicate"]);
}
