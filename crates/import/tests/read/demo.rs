//! The demo's files, whose figures are known.

use wattsheet_core::check::Rule;
use wattsheet_core::{Table, View};
use wattsheet_import::{Importer, Input};

use super::*;

fn pasted(name: &str) -> Vec<u8> {
    repository_file(&format!("site-templates/demo/data/pasted/{name}"))
}

#[test]
fn vllm_before_and_after_keep_their_scores() {
    let runs = runs(pasted("vllm-before-after.txt"), "strict hardware=mi355x");
    assert_eq!(runs.len(), 2);
    near(wh(&runs[0], 2.65), 3.47);
    near(wh(&runs[1], 2.65), 3.42);
    let scores = |run: &Run| {
        run.scores()
            .iter()
            .map(|score| format!("{} {} {}", score.task, score.metric, score.value))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        scores(&runs[0]),
        ["gsm8k exact_match,flexible-extract 0.95", "gsm8k exact_match,strict-match 0.95"]
    );
    assert_eq!(
        scores(&runs[1]),
        ["gsm8k exact_match,flexible-extract 0.97", "gsm8k exact_match,strict-match 0"]
    );
    assert!(
        runs[0]
            .origins()
            .iter()
            .any(|(fact, origin)| *fact == Fact::Gpus && origin.as_str() == "launch command, line 2")
    );
}

#[test]
fn sglang_grids_are_labelled_and_need_lengths() {
    let file = pasted("sglang-before-after.txt");
    let found = runs(&file, "strict hardware=h200 isl=1024 osl=16");
    assert_eq!(texts(&found, Fact::Label), [["before"; 4], ["after"; 4]].concat());
    near(wh(&found[0], 1.73), 1.090);
    assert!(found.iter().all(|run| run.scores().is_empty() && run.rules().is_empty()));

    let error = refusal(&file, "strict");
    assert_eq!(error.missing, ["hardware", "isl", "osl"]);
    says(&error, "64:1");
    says(&error, "roughly 16 output tokens");
    says(&error.fix, "--fill hardware=NAME --fill isl=N --fill osl=N");
    assert!(
        runs(&file, "strict hardware=h200 isl=4096 osl=64")
            .iter()
            .all(|run| run.rules().contains(Rule::Lengths))
    );
    says(refusal(&file, "isl=1024 osl=1024"), "the file's token rates are 64:1");
}

#[test]
fn the_sweep_is_one_workload_and_slow_rates_are_below_capacity() {
    let runs = runs(pasted("sglang-sharegpt-sweep.json"), "strict hardware=h200 gpus=8");
    assert_eq!(runs.len(), 11);
    assert!(runs.iter().all(|run| run.workload() == runs[0].workload() && run.text(Fact::Label).is_empty()));
    assert_eq!(runs[5].number(Fact::Concurrency), Some(128.0));
    near(wh(&runs[5], 1.73), 0.268);
    let flagged = runs.iter().filter(|run| run.rules().contains(Rule::BelowCapacity));
    assert_eq!(
        flagged.filter_map(|run| run.number(Fact::RequestRate)).collect::<Vec<_>>(),
        [1.0, 2.0, 4.0, 8.0]
    );
}

#[test]
fn the_study_has_groups_and_pairs() {
    let file = pasted("serving-study.json");
    let runs = runs(&file, "strict hardware=h200 gpus=8");
    assert_eq!(runs.len(), 17);
    near(wh(&runs[0], 1.73), 0.2141);
    assert_eq!(runs[5].number(Fact::Gpus), Some(4.0));
    near(wh(&runs[5], 1.73), 119.6);
    assert_eq!(texts(&runs[8..11], Fact::Label), ["", "aggregate", "historical_pd"]);
    says(&runs[9].caveats()[0], "No energy telemetry");
    assert!(runs[0].caveats().iter().all(|caveat| !caveat.contains("No energy telemetry")));
    says(refusal(&file, "strict hardware=h200"), "gpus (8 of 17 runs)");
}

#[test]
fn the_cut_off_file_needs_leniency() {
    let file = repository_file("tests/fixtures/agg_gptoss_1k1k_cut_off.json");
    says(refusal(&file, "strict"), "--lenient to take its 96 whole runs");
    let loaded = load(&file, "strict lenient");
    assert_eq!(loaded.dataset.runs().len(), 96);
    says(&loaded.warnings[0], "cut off");
}

#[test]
fn the_402_runs_have_stalls_but_no_error() {
    let mut importer = Importer::new();
    for name in ["bmk_additional", "dsr1_1k1k", "dsr1_1k8k", "dsr1_8k1k", "gptoss_1k1k"] {
        let file = repository_file(&format!("site-templates/demo/data/inferencemax/agg_{name}.json"));
        importer.add(Input::bytes(name, &file), &options("strict")).unwrap();
    }
    let (runs, skipped) = importer.finish().unwrap().dataset.into_parts();
    assert_eq!((runs.len(), skipped.len()), (402, 0));
    assert!(runs.iter().all(|run| !run.rules().has_error() && run.text(Fact::Label).is_empty()));
    assert_eq!(runs.iter().filter(|run| run.rules().contains(Rule::Stall)).count(), 19);
}

#[test]
fn one_error_lists_what_every_file_lacks() {
    let mut options = options("strict");
    options.command = "wattsheet table a b".into();
    let mut importer = Importer::new();
    importer.add(Input::bytes("a", &pasted("vllm-before-after.txt")), &options).unwrap();
    importer.add(Input::bytes("b", &pasted("sglang-sharegpt-sweep.json")), &options).unwrap();
    let error = importer.finish().unwrap_err();
    assert_eq!(error.fix, "wattsheet table a b --fill hardware=NAME --fill gpus=N");
    says(error, "2 files");
}

#[test]
fn our_own_json_and_csv_read_back_as_the_same_runs() {
    let inferencemax = repository_file("site-templates/demo/data/inferencemax/agg_dsr1_8k1k.json");
    let odd_label =
        format!("label,isl,osl,out_tok_s\n\"=SUM(1,\"\"2\"\") | x\",100,100,50\n{}", block(10)).into_bytes();
    let names = ["vllm-before-after.txt", "serving-study.json", "sglang-sharegpt-sweep.json"];
    let files = names.map(pasted).into_iter().chain([inferencemax, odd_label]).map(|file| (file, ""));
    let supplied =
        [(pasted("sglang-before-after.txt"), "osl=16"), (block(10).into_bytes(), "set:isl=90 set:osl=90")];
    for (file, words) in files.chain(supplied) {
        let (original, view) =
            (load(file, &format!("hardware=h200 gpus=8 {words}")).dataset, View::default());
        let table = Table::new(&original, &view).unwrap();
        let originals = || table.rows.iter().map(|row| row.run());
        let figures = |run: &Run| (run.id(), run.config(), run.gpu_seconds(), run.workload().to_string());
        let whole = |run: &Run| {
            let facts: Vec<_> = Fact::ALL.iter().map(|&fact| (run.text(fact), run.stated(fact))).collect();
            format!("{:?}", (figures(run), facts, run.origins(), run.scores(), run.caveats(), run.rules()))
        };
        let json = runs(wattsheet_render::json::table(&table, &[]).to_string(), "strict");
        assert_eq!(json.iter().map(whole).collect::<Vec<_>>(), originals().map(whole).collect::<Vec<_>>());
        let csv = runs(wattsheet_render::csv::table(&table, &view), "strict");
        assert_eq!(csv.iter().map(figures).collect::<Vec<_>>(), originals().map(figures).collect::<Vec<_>>());
    }
}
