use wattsheet_core::compare::{Comparison, Sides};

use crate::support::{assert_close, dataset, view};

fn changes(runs: &[&str], keys: &str) -> (Vec<f64>, usize) {
    let runs = dataset(runs);
    let comparison = Comparison::new(&runs, Sides::Detect, &view(keys)).unwrap();
    (
        comparison.pairs.iter().map(|pair| pair.energy_change_percent.round()).collect(),
        comparison.unpaired.len(),
    )
}

#[test]
fn runs_pair_by_their_settings_and_not_their_order() {
    let runs = [
        "label=new concurrency=8 total_tok_s=400",
        "label=new concurrency=1 total_tok_s=50",
        "label=new concurrency=2 total_tok_s=1",
        "label=baseline concurrency=1 total_tok_s=100",
        "label=baseline concurrency=8 total_tok_s=200",
    ];
    assert_eq!(changes(&runs, ""), (vec![100.0, -50.0], 1));
    assert_eq!(changes(&runs, "baseline=new"), (vec![-50.0, 100.0], 1));
}

#[test]
fn other_hardware_and_gpu_counts_count_by_their_power() {
    let runs = ["label=before total_tok_s=100", "label=after hardware=b200 gpus=2 total_tok_s=400"];
    assert_eq!(changes(&runs, "kw.h200=2 kw.b200=3"), (vec![-25.0], 0));
}

#[test]
fn repeats_give_a_mean_and_its_noise() {
    let energies = [("before-1", 9.0), ("before-2", 11.0), ("after-1", 5.0), ("after-2", 5.0)];
    let runs =
        dataset(&energies.map(|(label, energy)| format!("label={label} total_tok_s={}", 1000.0 / energy)));
    let comparison = Comparison::new(&runs, Sides::Detect, &view("")).unwrap();
    assert_close(comparison.pairs[0].energy_change_percent, -50.0);
    assert_close(comparison.pairs[0].noise_percent.unwrap(), 5.0);
    assert!(!comparison.notes.concat().contains("no noise estimate"));
}

#[test]
fn different_changes_are_not_pooled_as_repeats() {
    let runs = ["label=before total_tok_s=100", "label=tp4 total_tok_s=200", "label=tp8 total_tok_s=400"];
    assert_eq!(changes(&runs, ""), (vec![-50.0, -75.0], 0));
}

#[test]
fn runs_of_other_lengths_do_not_pair() {
    let runs = dataset(&["label=before total_tok_s=100", "label=after osl=8192 total_tok_s=100"]);
    assert!(
        Comparison::new(&runs, Sides::Detect, &view("")).unwrap_err().message.contains("has the settings of")
    );
}

#[test]
fn measured_power_is_counted_on_both_sides_or_warned_of() {
    let both =
        ["label=before total_tok_s=100 gpu_power_w=300", "label=after total_tok_s=100 gpu_power_w=600"];
    assert_eq!(changes(&both, "power-set=measured"), (vec![100.0], 0));
    let runs = dataset(&both);
    assert!(
        Comparison::new(&runs, Sides::Detect, &view("")).unwrap().warnings[0].contains("changed by +100.0%")
    );
    let one = dataset(&[both[0], "label=after total_tok_s=100"]);
    let error = Comparison::new(&one, Sides::Detect, &view("power-set=measured")).unwrap_err();
    assert_eq!(error.message, "this run has no measured power to compare");
}

#[test]
fn a_check_error_is_a_warning_beside_the_change() {
    let runs = dataset(&[
        "label=before total_tok_s=100",
        "label=after total_tok_s=9000 input_tok_s=50 output_tok_s=50",
    ]);
    assert!(Comparison::new(&runs, Sides::Detect, &view("")).unwrap().warnings[0].contains("fails a check"));
}
