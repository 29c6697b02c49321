//! Results as engineers paste them.

use serde_json::Value;

use crate::support::{Outcome, column, data, fixture, items, rounded, rules, wattsheet};

fn table(name: &str, fills: &[&str]) -> Outcome {
    let file = data(&format!("pasted/{name}"));
    let mut args = vec!["table", &file, "--format", "json"];
    args.extend(fills.iter().flat_map(|fill| ["--fill", fill]));
    wattsheet(&args)
}

fn scores(run: &Value) -> &[Value] {
    run["scores"].as_array().map_or(&[], |scores| scores)
}

#[test]
fn vllm_console_output_takes_its_gpus_from_the_launch_command() {
    let runs = table("vllm-before-after.txt", &["hardware=mi355x"]).runs();
    assert_eq!(column(&runs, "wh", 2), ["3.47", "3.42"]);
    assert_eq!(column(&runs, "gpus", 0), ["8", "8"]);
    assert_eq!(column(scores(&runs[0]), "value", 2), ["0.95", "0.95"]);
    assert_eq!(column(scores(&runs[1]), "value", 2), ["0.97", "0.00"]);
}

#[test]
fn missing_hardware_is_asked_for_with_a_command_to_edit() {
    table("vllm-before-after.txt", &[]).is_refused(&[
        "vllm-before-after.txt: the file does not say",
        "fix: wattsheet table ",
        " --format json --fill hardware=NAME",
    ]);
}

#[test]
fn sglang_grids_are_labelled_and_keep_no_score_of_another_model() {
    let runs = table("sglang-before-after.txt", &["hardware=h200", "isl=1024", "osl=16"]).runs();
    let labels: Vec<&str> = runs.iter().map(|run| run["label"].as_str().unwrap()).collect();
    assert_eq!(labels, [["before"; 4], ["after"; 4]].concat());
    assert_eq!(
        (rounded(&runs[0]["concurrency"], 0), rounded(&runs[0]["wh"], 3)),
        ("1".into(), "1.090".into())
    );
    assert!(runs.iter().all(|run| scores(run).is_empty() && !rules(run).contains(&"lengths")));
}

#[test]
fn sglang_grids_tell_what_they_can_of_their_lengths() {
    let file = "sglang-before-after.txt";
    table(file, &["hardware=h200"]).is_refused(&[
        "64:1",
        "roughly 16 output tokens",
        "--fill isl=N --fill osl=N",
    ]);
    table(file, &["hardware=h200", "isl=1024", "osl=1024"]).is_refused(&["64:1"]);
    let runs = table(file, &["hardware=h200", "isl=4096", "osl=64"]).tells(&["lengths"]).runs();
    assert!(rules(&runs[0]).contains(&"lengths"));
}

#[test]
fn a_sweep_is_one_workload_and_its_slow_rates_are_below_capacity() {
    let runs = table("sglang-sharegpt-sweep.json", &["hardware=h200", "gpus=8"]).runs();
    assert_eq!(runs.len(), 11);
    assert!(runs.iter().all(|run| run["workload"] == runs[0]["workload"]));
    let crowded = runs.iter().find(|run| run["concurrency"] == 128).unwrap();
    assert_eq!(rounded(&crowded["wh"], 3), "0.268");
    let idle: Vec<Value> = runs
        .iter()
        .filter(|run| rules(run).contains(&"below-capacity"))
        .map(|run| run["facts"].clone())
        .collect();
    assert_eq!(column(&idle, "request_rate", 0), ["1", "2", "4", "8"]);
}

#[test]
fn a_study_keeps_the_gpu_counts_that_it_states() {
    let runs = table("serving-study.json", &["hardware=h200", "gpus=8"]).runs();
    assert_eq!(runs.len(), 17);
    assert_eq!(rounded(&runs[0]["wh"], 4), "0.2141");
    assert_eq!((rounded(&runs[5]["gpus"], 0), rounded(&runs[5]["wh"], 1)), ("4".into(), "119.6".into()));
}

#[test]
fn lenient_takes_the_whole_runs_of_a_cut_off_file() {
    let file = fixture("agg_gptoss_1k1k_cut_off.json");
    let outcome =
        wattsheet(&["table", &file, "--lenient", "--format", "json"]).tells(&["cut off", "96 whole runs"]);
    assert_eq!(items(&outcome.json()["skipped"]).len(), 1);
    assert_eq!(outcome.runs().len(), 96);
}
