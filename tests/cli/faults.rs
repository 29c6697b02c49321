//! Mistakes that other tools have made. Power is 1 kW a GPU, so 10 requests in 36 s on one GPU are 1 Wh each.

use serde_json::{Value, json};

use crate::support::{Folder, Outcome, column, inferencemax_row, piped, rounded, rules};

const ONE_GPU: &[&str] = &["--fill", "gpus=1"];
const CONSOLE: &str = "\
============ Serving Benchmark Result ============
Successful requests:                     100
Benchmark duration (s):                  36.00
Total input tokens:                      10000
Total generated tokens:                  10000
Request throughput (req/s):              2.78
Output token throughput (tok/s):         277.78
Total token throughput (tok/s):          555.56
==================================================
";

fn table(input: impl ToString, flags: &[&str]) -> Outcome {
    let args = ["table", "-", "--format", "json", "--fill", "hardware=b200", "--kw", "b200=1"];
    piped(&[&args, flags].concat(), input.to_string())
}

fn vllm(completed: u32) -> Value {
    json!({"model_id": "m", "num_prompts": completed, "completed": completed, "duration": 36.0,
           "total_input_tokens": completed * 100, "total_output_tokens": completed * 100})
}

fn messages(run: &Value) -> String {
    run["findings"].to_string()
}

#[test]
fn rates_of_a_disaggregated_run_are_not_added_up() {
    let per_pool = json!({"hw": "b200", "conc": 8, "disagg": true, "num_prefill_gpu": 2, "num_decode_gpu": 6,
        "isl": 1000, "osl": 1000, "tput_per_gpu": 1500, "input_tput_per_gpu": 3000, "output_tput_per_gpu": 1000});
    let mut over_all = per_pool.clone();
    over_all["chip_basis"] = "total".into();
    (over_all["input_tput_per_gpu"], over_all["output_tput_per_gpu"]) = (750.into(), 750.into());
    for row in [per_pool, over_all] {
        let run = &table(json!([row]), &[]).runs()[0];
        assert_eq!((rounded(&run["gpus"], 0), rounded(&run["wh"], 3)), ("8".into(), "0.370".into()));
        assert!(rules(run).is_empty(), "{run}");
    }
}

#[test]
fn replicas_count_as_gpus_and_one_gpu_is_never_assumed() {
    let run = &table(format!("vllm serve m -tp 1 --data-parallel-size 4\n{CONSOLE}"), &[]).runs()[0];
    assert_eq!((rounded(&run["gpus"], 0), rounded(&run["wh"], 3)), ("4".into(), "0.400".into()));
    table(CONSOLE, &[]).is_refused(&["--fill gpus=N"]);
}

#[test]
fn parallelism_that_shares_gpus_is_not_multiplied_in() {
    let gpus = |input: String| column(&table(input, &[]).runs(), "gpus", 0);
    assert_eq!(gpus(json!([inferencemax_row(json!({"tp": 2, "ep": 2}))]).to_string()), ["2"]);
    let launch = "python -m sglang.launch_server --model-path m --tp 8 --dp 8";
    assert_eq!(gpus(format!("{launch} --enable-dp-attention\n{CONSOLE}")), ["8"]);
    assert_eq!(gpus(format!("{launch}\n{CONSOLE}")), ["64"]);
}

#[test]
fn a_mostly_failed_run_is_flagged() {
    let mut result = vllm(2);
    (result["num_prompts"], result["duration"]) = (200.into(), 7.2.into());
    let run = &table(&result, ONE_GPU).tells(&["failed"]).runs()[0];
    assert_eq!(rounded(&run["wh"], 2), "1.00");
    assert!(messages(run).contains("198 of 200 requests failed"));
    result["completed"] = 0.into();
    table(&result, ONE_GPU).is_refused(&["standard input"]);
}

#[test]
fn requests_cut_off_by_a_time_limit_make_an_upper_bound() {
    let tokens = json!({"successful": {"mean": 100.0, "count": 10, "total_sum": 1000.0}});
    let totals = json!({"successful": 10, "errored": 0, "incomplete": 10, "total": 20});
    let report = json!({"benchmarks": [{"type_": "generative_benchmark", "duration": 36.0, "metrics":
        {"request_totals": totals, "prompt_token_count": tokens, "output_token_count": tokens}}]});
    let run = &table(report, ONE_GPU).runs()[0];
    assert_eq!(rounded(&run["wh"], 2), "1.00");
    assert!(messages(run).contains("upper bound"));
}

#[test]
fn every_result_of_a_file_is_read() {
    for between in ["", "\n"] {
        let runs = table(format!("{}{between}{}", vllm(10), vllm(40)), ONE_GPU).runs();
        assert_eq!(column(&runs, "wh", 2), ["1.00", "0.25"]);
    }
}

fn at_a_one_kilowatt_server(flags: &[&str]) -> Value {
    let folder = Folder::new();
    let set = folder.write("rack.toml", "boundary = \"server\"\n[kw]\nb200 = 1.0\n").path("rack.toml");
    let args =
        ["table", "-", "--format", "json", "--fill", "hardware=1xB200", "--power-set", set.to_str().unwrap()];
    piped(&[&args, flags].concat(), vllm(10).to_string()).runs().remove(0)
}

#[test]
fn on_site_water_goes_by_server_energy() {
    let run = at_a_one_kilowatt_server(&["--pue", "1.5", "--water", "2"]);
    assert_eq!(
        (rounded(&run["wh"], 6), rounded(&run["water_ml"], 6)),
        ("1.500000".into(), "2.000000".into())
    );
}

#[test]
fn a_row_follows_from_its_own_columns() {
    let run = at_a_one_kilowatt_server(&["--pue", "1.2"]);
    assert_eq!(
        (rounded(&run["wh"], 6), rounded(&run["kw_per_gpu"], 6)),
        ("1.200000".into(), "1.200000".into())
    );
}

#[test]
fn an_unknown_value_is_an_empty_csv_cell() {
    let mut untimed = inferencemax_row(json!({"conc": 33, "median_e2el": null}));
    untimed["mean_e2el"] = Value::Null;
    let input = json!([inferencemax_row(json!({})), untimed]).to_string();
    let csv = piped(&["table", "-", "--format", "csv", "--sort", "concurrency"], input).succeeds().stdout;
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let latency = reader.headers().unwrap().iter().position(|name| name == "e2el_s").unwrap();
    // The reader refuses a row whose field count differs from the header's.
    let cells: Vec<String> = reader.records().map(|record| record.unwrap()[latency].to_string()).collect();
    assert_eq!(cells, ["22.643847975885727", ""]);
}

#[test]
fn an_empty_result_does_not_pass_in_silence() {
    let folder = Folder::new();
    for content in ["", "[]"] {
        for command in ["table", "check", "compare", "chart"] {
            folder
                .write("empty.json", content)
                .run(&[command, "empty.json"])
                .is_refused(&["empty.json", "fix:"]);
        }
    }
}
