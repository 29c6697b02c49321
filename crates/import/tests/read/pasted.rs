//! Results among commands, headings and scores.

use wattsheet_import::{Importer, Input};

use super::*;

fn scores(value: f64) -> String {
    format!(
        "|Tasks|Filter|Metric|Value|Stderr|\n|---|---|---|---|---|\n|gsm8k|strict-match|exact_match|{value}|N/A|\n\n"
    )
}

fn values(runs: &[Run]) -> Vec<Vec<f64>> {
    runs.iter().map(|run| run.scores().iter().map(|score| score.value).collect()).collect()
}

#[test]
fn headings_label_sides_and_twins_only() {
    let (a, b) = (block(10), block(20));
    let labels = |text: String| texts(&runs(text, ""), Fact::Label).join("|");
    assert_eq!(labels(format!("## Before this PR\nResults:\n{a}**After (fused):**\n{b}")), "before|after");
    assert_eq!(labels(format!("Before\n{a}\nAfter\n{b}")), "before|after");
    assert_eq!(labels(format!("# Speed\n## main\n{a}## fused kernel\n{b}")), "main|fused kernel");
    assert_eq!(labels(format!("Baseline:\n{a}With my patch:\n{b}")), "baseline|With my patch");
    assert_eq!(labels(format!("# Before you start\n{a}{b}")), "|");
    assert_eq!(
        labels(format!("# before\nvllm serve m -tp 2\n# after\nvllm serve m -tp 2 --fuse\n{a}{b}")),
        "|"
    );
}

#[test]
fn file_names_label_sides() {
    for (name, label) in [
        ("res_before.json", "before"),
        ("after/c32.json", "after"),
        ("before-after.json", ""),
        ("notes-after-long-run.json", ""),
        ("a.json", ""),
    ] {
        let loaded = wattsheet_import::read(name, vllm_json(10).as_bytes(), &options("")).unwrap();
        assert_eq!(loaded.dataset.runs()[0].text(Fact::Label), label, "{name}");
    }
}

#[test]
fn each_result_takes_its_own_launch_command() {
    let a = block(10);
    let gpus = |text: String| numbers(&runs(text, ""), Fact::Gpus);
    assert_eq!(
        gpus(format!("vllm serve m \\\n  --tensor_parallel_size 2\n{a}vllm serve m\n  -tp=4 -pp 2\n{a}")),
        [Some(2.0), Some(8.0)]
    );
    assert_eq!(
        gpus(format!("Before:\nvllm serve m -tp 2\nAfter:\nvllm serve m -tp 4\nBefore:\n{a}After:\n{a}")),
        [Some(2.0), Some(4.0)]
    );
    assert_eq!(gpus(format!("CUDA_VISIBLE_DEVICES=3 vllm serve m --port 1\n{a}")), [Some(1.0)]);
}

#[test]
fn a_doubtful_gpu_count_is_asked_for() {
    for commands in [
        "vllm serve m -tp 2\nvllm serve m -tp 4",
        "vllm serve m -tp 2 --port 1\nvllm serve m -tp 2 --port 2",
        "vllm serve m -tp $TP -dp 2",
        "python -m sglang.launch_server --model m --tp 8 --disaggregation-mode decode",
        "## 8xH200\nvllm serve org/m",
    ] {
        assert_eq!(only(format!("{commands}\n{}", block(10)), "").number(Fact::Gpus), None, "{commands}");
    }
}

#[test]
fn hardware_comes_from_a_heading_or_a_line_that_names_one() {
    let hardware = |above: &str| only(format!("{above}\n{}", block(10)), "").text(Fact::Hardware).to_string();
    assert_eq!(hardware("### Results on H100 PCIe"), "h100-pcie");
    assert_eq!(hardware("- **Hardware**: AMD Instinct MI300X"), "mi300x");
    assert_eq!(hardware("### H100 against H200"), "");
    assert_eq!(hardware("We do not own an H100."), "");
}

#[test]
fn a_block_states_its_own_load() {
    let unlimited = block(10).replace("Successful", "Max request concurrency: not set\nSuccessful");
    let text = format!(
        "vllm bench serve --max-concurrency 32\nMaximum request concurrency: 4\n{}{unlimited}",
        block(10)
    );
    assert_eq!(numbers(&runs(text, ""), Fact::Concurrency), [Some(4.0), None]);
}

#[test]
fn scores_go_to_their_own_run_or_to_none() {
    let (a, b, low, high) = (block(10), block(20), scores(0.1), scores(0.9));
    let eval = |model: &str| {
        format!("lm_eval --model vllm --model_args pretrained={model},dtype=auto --tasks gsm8k\n")
    };
    let attached = |text: String| values(&runs(text, ""));
    assert_eq!(attached(format!("{a}{low}{b}{high}")), [[0.1], [0.9]]);
    assert_eq!(
        attached(format!("# Quality\nBefore:\n{low}After:\n{high}# Speed\nBefore:\n{a}After:\n{b}")),
        [[0.1], [0.9]]
    );
    assert_eq!(
        attached(format!("vllm serve o/m-FP8\n{a}vllm serve o/m\n{b}{}{low}", eval("o/m-FP8"))),
        [vec![0.1], vec![]]
    );
    for text in [format!("vllm serve o/m\n{a}{b}{}{low}", eval("o/m-FP8")), format!("{a}{b}{low}{high}")] {
        let loaded = load(text, "");
        assert!(values(loaded.dataset.runs()).concat().is_empty());
        says(&loaded.warnings[0], "not attached");
    }
}

#[test]
fn a_score_file_goes_to_the_runs_of_its_model() {
    let report = |model: &str| {
        format!(
            r#"{{"results": {{"gsm8k": {{"exact_match,none": 0.5, "exact_match_stderr,none": NaN}}}}, "config": {{"model_args": "pretrained={model}"}}}}"#
        )
    };
    let mut importer = Importer::new();
    for (name, content) in [("own", report("org/m")), ("other", report("org/m-fp8")), ("run", vllm_json(10))]
    {
        importer.add(Input::bytes(name, content.as_bytes()), &options("")).unwrap();
    }
    let loaded = importer.finish().unwrap();
    assert_eq!(values(loaded.dataset.runs()), [[0.5]]);
    assert_eq!(&*loaded.dataset.skipped()[0].source.file, "other");
}

#[test]
fn a_block_cut_anywhere_is_an_error() {
    let (first, second) = (block(10), block(20));
    for end in 42..second.len() - 44 {
        let text = format!("{first}{}", &second[..end]);
        says(refusal(&text, ""), "line 9: the result that starts here is cut off");
        assert_eq!(runs(&text, "lenient").len(), 1);
    }
    assert_eq!(runs(format!("{}\n{second}", &first[..100]), "lenient").len(), 1);
}

#[test]
fn json_and_csv_are_found_in_prose() {
    let text = format!(
        "Config: {{\"a\": 1}}\n{{\"broken\": log\n\nBefore:\n```json\n{}\n```\nAfter:\n```\nisl,osl,out_tok_s\n100,100,50\n```\nThanks, all.\n",
        vllm_json(10)
    );
    assert_eq!(texts(&runs(text, ""), Fact::Label), ["before", "after"]);
}
