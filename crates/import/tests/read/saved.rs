//! Files as people save them give the clean result.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn samples() -> [String; 4] {
    let list = format!(
        "[\n{},\n{}\n]\n",
        row(r#""tp": 8, "tput_per_gpu": 100.5"#),
        row(r#""tp": 8, "tput_per_gpu": 7"#)
    );
    let paste = format!("vllm serve org/modèle \\\n  -tp 2\n{}", block(1000));
    [list, paste, vllm_json(10), "model,gpus,isl,osl,out_tok_s\nmodèle,8,1024,128,1500.25\n".into()]
}

#[track_caller]
fn same(saved: impl AsRef<[u8]>, clean: &str) {
    let ids = |runs: Vec<Run>| runs.iter().map(Run::id).collect::<Vec<_>>();
    assert_eq!(ids(runs(saved, "")), ids(runs(clean, "")), "{clean}");
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    for clean in samples() {
        let marked = format!("\u{feff}{clean}");
        same(&marked, &clean);
        same(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &clean);
        same(clean.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), &clean);
        same(clean.chars().map(|c| c as u8).collect::<Vec<_>>(), &clean);
        same(clean.replace('\n', "\r\n"), &clean);
        same(clean.replace('\n', "\r"), &clean);
        same(format!("```\n{clean}\n```\n"), &clean);
    }
}

#[test]
fn log_prefixes_and_colours_change_nothing() {
    let prefixes = [
        "2026-01-05T10:00:00.1234567Z ",
        "bench\tRun it\t2026-01-05T10:00:00.1234567Z ",
        "(APIServer pid=158) INFO 09-02 13:08:10 [serve.py:123] ",
        "2026-01-05 10:00:00,123 - INFO - ",
        "[rank0]: ",
        "bench-1  | ",
        "> ",
        "\x1b[1;32m",
    ];
    for clean in samples() {
        for prefix in prefixes {
            same(clean.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>(), &clean);
        }
    }
    same(block(10).lines().map(|line| format!("node7 says {line}\n")).collect::<String>(), &block(10));
}

#[test]
fn spelling_of_values_changes_nothing() {
    let [list, paste, ..] = samples();
    same(list.replace("100.5", "\"100.5\", \"std_intvty\": NaN, \"mean_intvty\": Infinity"), &list);
    same(list.replace("h200", " H200").replace("fp8", "FP8").replace("\"tp\": 8", "\"TP\": 8.0"), &list);
    same(paste.replace("100000", "100,000").replace("Total input", "TOTAL INPUT"), &paste);
}

#[test]
fn json_cut_anywhere_gives_no_partial_run() {
    let [list, _, result, _] = samples();
    for whole in [list.trim_end().to_string(), format!("{result}\n{result}")] {
        for end in (1..whole.len()).filter(|&end| whole[..end].trim_end() != result) {
            refusal(&whole[..end], "");
            let taken = wattsheet_import::read("input", &whole.as_bytes()[..end], &options("lenient"))
                .map_or(0, |loaded| loaded.dataset.runs().len());
            assert_eq!(taken, whole[..end].matches('}').count(), "{}", &whole[..end]);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_json_string_and_number_read_as_a_strict_parser_reads_them(label in ".{1,20}", rate in 1e-3..1e9f64) {
        let file = serde_json::json!([{"id": "", "facts": {"label": label, "total_tok_s": rate}}]).to_string();
        let run = only(file, "");
        prop_assert_eq!(run.stated(Fact::TotalRate), Some(rate));
        prop_assume!(!label.contains(['\u{feff}', '\u{a0}', '\u{202f}', '\u{200b}']));
        prop_assert_eq!(run.text(Fact::Label), label);
    }

    #[test]
    fn a_damaged_file_never_gives_an_impossible_figure(which in 0..4usize, edits in prop::collection::vec((0..400usize, any::<u8>()), 1..4)) {
        let mut bytes = samples()[which].clone().into_bytes();
        let length = bytes.len();
        edits.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        let loaded = wattsheet_import::read("input", &bytes, &options("lenient gpus=1")).unwrap_or_default();
        prop_assert!(loaded.dataset.runs().iter().filter_map(Run::gpu_seconds).all(|seconds| seconds.is_finite() && seconds > 0.0));
    }
}
