//! Mistakes that other tools have made, at 1 kW a GPU.

use wattsheet_core::check::Rule;

use super::*;

#[test]
fn disaggregated_rates_are_not_added_up() {
    let pools = r#""disagg": true, "num_prefill_gpu": 2, "num_decode_gpu": 6, "tput_per_gpu": 1500"#;
    let per_pool = row(&format!(r#"{pools}, "input_tput_per_gpu": 3000, "output_tput_per_gpu": 1000"#));
    let over_all = row(&format!(
        r#"{pools}, "input_tput_per_gpu": 750, "output_tput_per_gpu": 750, "chip_basis": "total""#
    ));
    for run in [only(per_pool, ""), only(over_all, "")] {
        assert_eq!(run.number(Fact::Gpus), Some(8.0));
        near(wh(&run, 1.0), 0.370);
        assert!(run.rules().is_empty());
    }
}

#[test]
fn replicas_count_and_one_gpu_is_never_assumed() {
    let run = only(format!("vllm serve m -tp 1 --data-parallel-size 4\n{}", block(100)), "");
    near(wh(&run, 1.0), 0.400);
    assert_eq!(refusal(block(100), "strict hardware=h200").missing, ["gpus"]);
}

#[test]
fn parallelism_that_shares_gpus_adds_none() {
    assert_eq!(only(row(r#""tp": 2, "ep": 2, "tput_per_gpu": 1"#), "").number(Fact::Gpus), Some(2.0));
    for (flag, gpus) in [("--enable-dp-attention", 8.0), ("", 64.0)] {
        let text =
            format!("python -m sglang.launch_server --model-path m --tp 8 --dp 8 {flag}\n{}", block(1));
        assert_eq!(only(text, "").number(Fact::Gpus), Some(gpus));
    }
}

#[test]
fn a_mostly_failed_run_is_flagged() {
    let result = r#"{"num_prompts": 200, "completed": 2, "duration": 7.2, "total_input_tokens": 200, "total_output_tokens": 200}"#;
    let run = only(result, "gpus=1");
    near(wh(&run, 1.0), 1.0);
    says(&run.findings()[0].message, "198 of 200");
    says(refusal(result.replace("d\": 2", "d\": 0"), "gpus=1"), "no request succeeded");
}

#[test]
fn requests_cut_off_by_a_time_limit_make_an_upper_bound() {
    let run = only(
        r#"{"benchmarks": [{"duration": 36, "request_totals": {"successful": 10, "incomplete": 10, "errored": 0}}]}"#,
        "gpus=1",
    );
    near(wh(&run, 1.0), 1.0);
    assert!(run.rules().contains(Rule::Incomplete));
}

#[test]
fn every_appended_result_is_read() {
    for between in ["", "\n", ",", ",\n", "\nResult: "] {
        let runs = runs(vllm_json(10) + between + &vllm_json(40), "gpus=1");
        assert_eq!(runs.len(), 2, "{between:?}");
        near(wh(&runs[0], 1.0), 1.0);
        near(wh(&runs[1], 1.0), 0.25);
    }
}

#[test]
fn an_empty_result_is_an_error_that_names_the_file() {
    for content in ["", "[]", "{}", " \n"] {
        assert_eq!(refusal(content, "").file, "input");
    }
}

#[test]
fn a_doubled_output_rate_is_caught() {
    let run = only(
        row(r#""tp": 8, "tput_per_gpu": 200, "input_tput_per_gpu": 100, "output_tput_per_gpu": 200"#),
        "",
    );
    assert!(run.rules().contains(Rule::Ratio) && run.rules().contains(Rule::Sum));
}
