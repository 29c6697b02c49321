//! Each producer's own output, with the trap that it holds.

use wattsheet_core::check::Rule;

use super::*;

#[test]
fn sglang_lines_have_infinity_and_server_info() {
    let line = r#"{"backend": "sglang", "dataset_name": "random", "request_rate": Infinity, "max_concurrency": 8, "concurrency": 7.5,
        "random_input_len": 1024, "random_output_len": 1024, "duration": 36, "completed": 10, "total_input_tokens": 5000,
        "total_output_tokens": 5000, "total_output_tokens_retokenized": 2000, "server_info": SERVER}"#;
    let run = only(
        line.replace(
            "SERVER",
            r#"{"model_path": "a/b", "tp_size": 4, "dp_size": 2, "enable_dp_attention": false}"#,
        ),
        "",
    );
    assert_eq!(
        (run.workload(), run.text(Fact::Model), run.number(Fact::Gpus), run.number(Fact::Concurrency)),
        ("500/500", "a/b", Some(8.0), Some(8.0))
    );
    assert!(run.rules().contains(Rule::TokenCounts));
    let routed = line.replace("SERVER", r#"{"prefill": [{"tp_size": 1}], "decode": [{"tp_size": 1}]}"#);
    says(refusal(routed, "strict"), "may not list every");
}

#[test]
fn free_form_metadata_is_offered_not_taken() {
    let result = vllm_json(10).replace('{', r#"{"gpu": "4xNVIDIA_L40S", "#);
    says(refusal(&result, "strict"), "--map gpu=hardware");
    let run = only(&result, "strict map:gpu=hardware");
    assert_eq!(
        (run.text(Fact::Hardware), run.number(Fact::Gpus), run.text(Fact::Model)),
        ("l40s", Some(4.0), "m")
    );
}

#[test]
fn guidellm_goes_by_sums_unless_it_warmed_up() {
    let report = r#"{"args": {"model": "m"}, "benchmarks": [{"duration": 10, "warmup_duration": 0, "config": {"strategy": {"type_": "concurrent", "streams": 4}},
        "metrics": {"request_totals": {"successful": 20}, "prompt_token_count": {"successful": {"total_sum": 2000}},
        "output_token_count": {"successful": {"total_sum": 1000}}, "tokens_per_second": {"successful": {"mean": 500}},
        "output_tokens_per_second": {"successful": {"mean": 90}}, "inter_token_latency_ms": {"successful": {"mean": 20}}}}]}"#;
    let run = only(report, "");
    assert_eq!(
        [Fact::TotalRate, Fact::Concurrency, Fact::Speed].map(|fact| run.number(fact)),
        [300.0, 4.0, 50.0].map(Some)
    );
    near(only(report.replace("up_duration\": 0", "up_duration\": 2"), "").number(Fact::TotalRate), 270.0);
}

const GUIDELLM_CONSOLE: &str = "\
Benchmarks Info:
==============================================================
Metadata    || Requests Made ||| Prompt Tok Total| Output Tok Total
    Benchmark| Duration (s)| Comp| Inc| Err| Comp| Comp
-------------|-------------|-----|----|----|-----|-----
  synchronous|         10.0|   20|   0|   0| 2000| 1000
constant@8.00|         10.0|   50|   2|   0| 5000| 2500
==============================================================

Benchmarks Stats:
==============================================================
Metadata     | Tot Tok/sec| ITL (ms) |
    Benchmark|        mean| mean| median
-------------|------------|-----|-------
  synchronous|       500.0| 10.0|   10.0
constant@8.00|      1250.0| 20.0|   20.0
==============================================================
";

#[test]
fn guidellm_console_tables_join_by_position() {
    let runs = runs(GUIDELLM_CONSOLE, "");
    assert_eq!(numbers(&runs, Fact::TotalRate), [Some(300.0), Some(750.0)]);
    assert_eq!(numbers(&runs, Fact::Speed), [Some(100.0), Some(50.0)]);
    assert_eq!(numbers(&runs, Fact::RequestRate), [None, Some(8.0)]);
    says(refusal(&GUIDELLM_CONSOLE[..GUIDELLM_CONSOLE.len() - 75], ""), "cut off");
}

#[test]
fn aiperf_counts_reasoning_and_reads_units() {
    let json = r#"{"request_count": {"avg": 10}, "benchmark_duration": {"unit": "sec", "avg": 10}, "total_output_tokens": {"avg": 50},
        "input_sequence_length": {"avg": 1000}, "output_sequence_length": {"avg": 200}, "output_token_throughput": {"avg": 200},
        "inter_token_latency": {"unit": "ns", "avg": 20000000}, "warmup_metrics": {"request_count": {"avg": 1}},
        "input_config": {"endpoint": {"model_names": ["m"]}, "loadgen": {"concurrency": 4}}, "was_cancelled": false}"#;
    let csv = "Metric,avg,p50\nInput Sequence Length (tokens),\"1,000.00\",1\nOutput Sequence Length (tokens),200.00,1\nInter Token Latency (ms),20.00,20.00\n\
               Output Token Throughput Per User (tokens/sec/user),50.00,1\n\nMetric,Value\nOutput Token Throughput (tokens/sec),200.00\n";
    let console = "┃ Statistic ┃ avg ┃ max ┃\n┡━━━╇━━━╇━━━┩\n│ Input Sequence Length │ 1,000.00 │ 1 │\n│ Output Sequence Length │ 200.00 │ 1 │\n\
                   │ Inter Token Latency │ 20.00 │ 1 │\n│ (ms) │ │ │\n│ Output Token Throughput │ 50.00 │ 1 │\n│ Per User (tokens/sec/user) │ │ │\n\
                   │ Output Token Throughput (per sec) │ 200.00 │ N/A │\n└───┴───┴───┘\n";
    for run in [json, csv, console].map(|content| only(content, "")) {
        assert_eq!(
            (run.number(Fact::TotalRate), run.number(Fact::Speed), &*run.source().format),
            (Some(1200.0), Some(50.0), "aiperf")
        );
    }
    says(refusal(json.replace("false", "true"), ""), "cancelled");
}

#[test]
fn old_trtllm_token_throughput_is_output_only() {
    let report = "= ENGINE DETAILS\n===========\nModel:\t\tm\nQuantization:\tFP8\n\n= WORLD + RUNTIME INFORMATION\n===========\nTP Size:\t4\nPP Size:\t2\nEP Size: 4\n\
                  [TRT-LLM] [I] Benchmark started.\n===========\n= PERFORMANCE OVERVIEW\n===========\nNumber of requests:\t100\nAverage Input Length (tokens):\t300.0000\n\
                  Average Output Length (tokens):\t100.0000\nToken Throughput (tokens/sec):\t1000.0000\nTotal Latency (ms):\t10000.0000\n";
    let run = only(report, "");
    assert_eq!(
        (run.number(Fact::TotalRate), run.number(Fact::Gpus), run.text(Fact::Precision)),
        (Some(4000.0), Some(8.0), "fp8")
    );
    for lost in [8, 40, 250] {
        says(refusal(&report[..report.len() - lost], ""), "cut off");
    }
    let json = r#"{"engine": {"model": "m"}, "world_info": {"world_size": 2}, "request_info": {"num_requests": 100, "avg_input_length": 300,
        "avg_output_length": 100}, "performance": {"system_output_throughput_tok_s": 1000, "total_latency_ms": 10000}}"#;
    near(only(json, "").gpu_seconds(), 0.2);
}

#[test]
fn llama_bench_adds_times_not_rates() {
    let table = "  Device 0: NVIDIA GeForce RTX 4090, compute capability 8.9\n| model | backend | ngl | test | t/s |\n|---|---|---|---|---|\n\
                 | llama 7B Q4_0 | CUDA | 99 | pp 512 | 1024.00 ± 1.00 |\n| llama 7B Q4_0 | CUDA | 99 | tg 128 | 64.00 ± 0.10 |\n\
                 | llama 7B Q4_0 | CUDA | 99 | pp512+tg128 | 320.00 ± 0.10 |\n| llama 7B Q4_0 | CUDA | 99 | tg128 @ d4096 | 50.00 ± 0.10 |\n";
    let loaded = load(table, "strict");
    let runs = loaded.dataset.runs();
    assert_eq!(runs.iter().map(Run::gpu_seconds).collect::<Vec<_>>(), [Some(2.5), Some(2.0)]);
    assert_eq!((runs[0].text(Fact::Hardware), runs[0].number(Fact::Speed)), ("rtx4090", Some(64.0)));
    says(&loaded.warnings[0], "no partner");
    let csv = "gpu_info,n_prompt,n_gen,avg_ts\n\"A40, A40\",\"512\",\"0\",\"1024.0\"\n\"A40, A40\",\"0\",\"128\",\"64.0\"\n";
    assert_eq!(only(csv, "strict").gpu_seconds(), Some(5.0));
    let lines = r#"{"gpu_info": "A40", "n_prompt": 512, "n_gen": 0, "avg_ts": 1024} {"avg_ts": 64, "n_gen": 128, "n_prompt": 0, "gpu_info": "a40"}"#;
    assert_eq!(only(lines, "strict").gpu_seconds(), Some(2.5));
}

#[test]
fn mlperf_needs_only_samples_and_leaves_out_invalid_results() {
    let summary = "MLPerf Results Summary\nScenario : Server\nCompleted samples per second : 10\nCompleted tokens per second: 3000\nResult is : VALID\n\
                   Additional Stats\nScheduled samples per second : 99\nMean Time to Output Token (ns) : 50000000\nTest Parameters Used\ntarget_qps : 99\n";
    let run = only(summary, "strict hardware=8xH200");
    assert_eq!(
        [run.gpu_seconds(), run.number(Fact::Osl), run.number(Fact::Speed)],
        [0.8, 300.0, 20.0].map(Some)
    );
    says(refusal(summary.replace("VALID", "INVALID"), ""), "INVALID");
    says(refusal(&summary[..summary.len() - 42], ""), "cut off");
}

#[test]
fn llmperf_mean_output_throughput_is_the_whole_runs() {
    let summary = r#"{"model": "m", "mean_input_tokens": 9, "results_num_completed_requests": 10, "results_number_errors": 5,
        "results_number_input_tokens_mean": 300, "results_number_output_tokens_mean": 100, "results_mean_output_throughput_token_per_s": 50}"#;
    let run = only(summary, "");
    assert_eq!(run.number(Fact::TotalRate), Some(200.0));
    assert!(run.rules().contains(Rule::Failed));
}

#[test]
fn our_own_rows_keep_their_ids() {
    let original = only(
        format!(
            "vllm serve a/m -tp 2\nvllm bench serve --random-input-len 110 --random-output-len 110\n{}",
            block(10)
        ),
        "hardware=h200",
    );
    let (id, config) = (original.id(), original.config());
    let facts = r#""model": "a/m", "hardware": "h200", "framework": "vllm", "settings": "tp=2", "gpus": 2, "ttft_s": 0.1205"#;
    let exact = format!(
        r#"{{"schema": 1, "assumptions": {{}}, "runs": [{{"id": "", "wh": 1, "facts": {{{facts}, "isl": 110, "osl": 110, "completed": 10, "duration_s": 36,
        "total_input_tokens": 1000, "total_output_tokens": 1000}}, "origins": {{"hardware": "assumed (fill)"}}, "caveats": ["c"],
        "scores": [{{"task": "t", "metric": "m", "value": 0.5, "stderr": null}}]}}, {{"id": "", "config": "", "wh": 1, "between": ["a", "b"]}}], "skipped": [{{"source": {{}}, "reason": ""}}]}}"#
    );
    let loaded = load(&exact, "strict");
    let run = &loaded.dataset.runs()[0];
    assert_eq!(
        (run.id(), run.scores().len(), run.caveats().len(), run.origins()[0].1.is_supplied()),
        (id, 1, 1, true)
    );
    says(&loaded.warnings[0], "interpolated");
    let rate = original.number(Fact::TotalRatePerGpu).unwrap();
    let csv = format!(
        "id,config,workload,model,hardware,framework,settings,gpus,isl,osl,total_tok_s_per_gpu,ttft_s,notes,wh\n{id},{config},110/110,a/m,h200,vllm,tp=2,2,100,100,{rate},0.1205,'=1+1,1\n"
    );
    let run = only(csv, "strict");
    assert_eq!((run.id(), run.gpu_seconds(), run.text(Fact::Notes)), (id, original.gpu_seconds(), "=1+1"));
    says(refusal(exact.replace("\"schema\": 1", "\"schema\": 2"), ""), "later wattsheet");
}

#[test]
fn a_forced_format_reads_nothing_else() {
    let both = format!("{}\n| isl | osl | output tok/s |\n|-|-|-|\n| 1 | 1 | 5 |\n", block(10));
    assert_eq!(
        [runs(&both, "").len(), runs(&both, "from:vllm").len(), runs(&both, "from:table").len()],
        [2, 1, 1]
    );
    says(refusal(&both, "from:mlperf"), "no mlperf results");
    says(refusal(&both, "from:vlm"), "did you mean `vllm`");
}

#[test]
fn fill_yields_and_set_replaces() {
    let file = row(r#""tp": 8, "tput_per_gpu": 100"#);
    assert_eq!(only(&file, "hardware=b200").text(Fact::Hardware), "h200");
    assert_eq!(only(&file, "set:hardware=MI300X").text(Fact::Hardware), "mi300x");
    for (words, message) in
        [("gpu=8", "did you mean `gpus`"), ("gpus=0", "whole number"), ("gpus=N", "must be a number")]
    {
        let error = refusal(&file, words);
        assert_eq!(error.file, "");
        says(error, message);
    }
}

#[test]
fn a_newer_guidellm_console_implies_its_request_count() {
    let report = "ℹ Run Summary Info\n|========|\n| Benchmark | Timings || Input Tokens | Output Tokens |\n| Strategy | Dur | Warm | Comp | Comp |\n\
                  | | Sec | Sec | Tot | Tot |\n|--------|\n| concurrent | 10.0 | 0.0 | 2000.0 | 1000.0 |\n|========|\n\n\
                  ℹ Server Throughput Statistics\n|========|\n| Benchmark | Output Tok || ITL |\n| Strategy | Per Req || ms |\n\
                  | | Mdn | p95 | Mean |\n|--------|\n| concurrent | 50.0 | 50.0* | 20.0 ± 0.4 |\n|========|\n";
    let loaded = load(report, "gpus=1");
    let run = &loaded.dataset.runs()[0];
    assert_eq!(
        (run.gpu_seconds(), run.number(Fact::Speed), loaded.warnings.len()),
        (Some(0.5), Some(50.0), 0)
    );
    says(&load(report.replace("50.0*", "90.0"), "").warnings[0], "estimated");
}

#[test]
fn a_sheet_of_vllm_fields_has_its_duration_in_seconds() {
    near(only("completed,duration,total_input_tokens\n10,36,1000\n", "gpus=1").gpu_seconds(), 3.6);
    says(refusal("completed,duration\n10,36\n", ""), "has no unit");
}
