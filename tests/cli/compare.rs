use serde_json::{Value, json};

use crate::support::{Folder, Outcome, column, data, inferencemax_row, items, wattsheet};

fn pasted(name: &str, flags: &[&str]) -> Outcome {
    wattsheet(&[&["compare", &data(&format!("pasted/{name}"))], flags].concat())
}

fn changes(report: &Value, decimals: usize) -> Vec<String> {
    column(items(&report["pairs"]), "energy_change_percent", decimals)
}

#[test]
fn a_saving_is_shown_beside_the_quality_that_it_cost() {
    pasted("vllm-before-after.txt", &[]).succeeds().prints(&[
        "-1.35%",
        "**Warning:** gsm8k strict-match fell from 0.95 to 0.00",
        "flexible-extract went from 0.95 to 0.97",
        "no noise estimate",
    ]);
}

#[test]
fn pairs_need_neither_hardware_nor_lengths() {
    let report = pasted("sglang-before-after.txt", &["--format", "json"]).succeeds().json();
    assert_eq!(column(items(&report["pairs"]), "concurrency", 0), ["1", "4", "16", "32"]);
    assert_eq!(changes(&report, 1), ["-5.4", "0.6", "-12.4", "-4.4"]);
}

#[test]
fn records_with_two_prefixes_pair_under_a_stated_assumption() {
    let report = pasted("serving-study.json", &["--format", "json"]).succeeds().json();
    assert_eq!(changes(&report, 1), ["-42.9", "-20.4", "-52.3", "-29.4"]);
    assert_eq!(items(&report["unpaired"]).len(), 9);
    pasted("serving-study.json", &[]).succeeds().prints(&["GPU count"]);
}

#[test]
fn the_demos_later_runs_are_after() {
    let report = wattsheet(&["compare", "--demo", "--format", "json"]).succeeds().json();
    let pair = &report["pairs"][0];
    assert_eq!([&pair["before"]["date"], &pair["after"]["date"]], ["2025-12-15", "2025-12-21"]);
}

#[test]
fn fail_above_tests_the_worst_pair() {
    let file = "sglang-before-after.txt";
    pasted(file, &["--fail-above", "0.5"]).exits(1).prints(&["|"]).tells(&["+0.6", "0.5%"]);
    pasted(file, &["--fail-above", "1%"]).succeeds();
    pasted("vllm-before-after.txt", &["--fail-above", "-2"]).exits(1);
    pasted(file, &["--fail-above", "NaN"]).is_refused(&["write a number"]);
}

#[test]
fn a_file_in_a_folder_never_turns_the_sides_round_and_an_argument_that_does_is_named() {
    let folder = Folder::new();
    let run =
        |tok_s: u32| format!("model,hardware,gpus,isl,osl,total_tok_s\ntiny,h200,1,1000,1000,{tok_s}\n");
    folder.write("main/run.csv", run(1000)).write("branch/baseline.csv", run(800));
    let gated = folder.run(&["compare", "main", "branch", "--fail-above", "1"]).exits(1);
    assert!(!gated.prints(&[r#"+25.00% from "main" to "branch""#]).stdout.contains("came second"));

    let files = ["compare", "main/run.csv", "branch/baseline.csv"];
    folder.run(&files).succeeds().prints(&["-20.00%", r#""branch/baseline.csv" came second"#]);
    let chosen = folder.run(&[&files[..], &["--baseline", "main/run.csv"]].concat()).succeeds();
    assert!(!chosen.prints(&["+25.00%"]).stdout.contains("came second"));
}

#[test]
fn the_baseline_chooses_the_before_side() {
    let report =
        pasted("sglang-before-after.txt", &["--baseline", "after", "--format", "json"]).succeeds().json();
    assert_eq!((&report["before"], changes(&report, 1)[0].as_str()), (&json!("after"), "5.7"));
    pasted("sglang-before-after.txt", &["--baseline", "main"]).is_refused(&["`main`", "before"]);
}

#[test]
fn two_inputs_pair_by_settings_and_not_by_position() {
    let rows = |runs: &[(u32, u32)]| {
        let row = |(conc, rate): &(u32, u32)| inferencemax_row(json!({"conc": conc, "tput_per_gpu": rate}));
        Value::from_iter(runs.iter().map(row)).to_string()
    };
    let folder = Folder::new();
    folder.write("main/a.json", rows(&[(8, 100)])).write("main/b.json", rows(&[(16, 200)]));
    folder.write("branch.json", rows(&[(32, 900), (16, 400), (8, 80)])).write("other.json", rows(&[(4, 50)]));
    let report = folder.run(&["compare", "main", "branch.json", "--format", "json"]).succeeds().json();
    assert_eq!((&report["before"], &report["after"]), (&json!("main"), &json!("branch.json")));
    assert_eq!(changes(&report, 1), ["25.0", "-50.0"]);
    assert_eq!(column(items(&report["unpaired"]), "concurrency", 0), ["32"]);
    assert_eq!(
        changes(&folder.run(&["compare", "main", "main", "--format", "json"]).json(), 1),
        ["0.0", "0.0"]
    );
    folder.run(&["compare", "main", "other.json", "--fail-above", "5"]).is_refused(&["no run of `main`"]);
}
