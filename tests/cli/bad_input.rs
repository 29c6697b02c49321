//! Bad input ends with status 2 and a message that names the file, the place and the fix.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, Outcome, ROOT, command, fixture, inferencemax_row, wattsheet};

/// A good run, then one with `changes`.
fn table(changes: Value, flags: &[&str]) -> Outcome {
    let rows = json!([inferencemax_row(json!({"conc": 31})), inferencemax_row(changes)]);
    Folder::new().write("runs.json", format!("{rows:#}")).run(&[&["table", "runs.json"], flags].concat())
}

#[test]
fn a_cut_off_file_is_refused() {
    wattsheet(&["table", &fixture("agg_gptoss_1k1k_cut_off.json")]).is_refused(&[
        "agg_gptoss_1k1k_cut_off.json: line ",
        "cut off",
        "--lenient",
        "96 whole runs",
    ]);
}

#[test]
fn throughput_must_be_above_zero() {
    for rate in [0, -5] {
        let changes = json!({"tput_per_gpu": rate});
        table(changes.clone(), &[]).is_refused(&["runs.json: run 2 (line ", "above zero", "fix:"]);
        let lenient = table(changes, &["--lenient", "--format", "json"]).tells(&["run 2", "left out"]);
        assert_eq!(lenient.runs().len(), 1);
    }
}

#[test]
fn a_field_that_energy_needs_is_asked_for() {
    table(json!({"osl": null}), &[]).is_refused(&["runs.json", "run 2", "osl", "--fill osl=N"]);
    table(json!({"hw": null}), &[]).is_refused(&["runs.json", "run 2", "--fill hardware=NAME"]);
}

#[test]
fn hardware_without_a_power_figure_shows_the_flag_to_pass() {
    table(json!({"hw": "zx9"}), &[]).is_refused(&["--kw zx9="]);
    table(json!({"hw": "zx9"}), &["--kw", "zx9=2.17"]).succeeds().prints(&["zx9 sglang"]);
}

#[test]
fn what_cannot_be_opened_is_named() {
    wattsheet(&["table"]).is_refused(&["--demo"]);
    wattsheet(&["table", "absent.json"]).is_refused(&["absent.json: there is no such file"]);
    wattsheet(&["table", "https://example.org/a.json"]).is_refused(&["download it first"]);
    Folder::new().run(&["table", "."]).is_refused(&["the folder has no files"]);
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let folder = Folder::new();
    folder.write("huge.json", " ".repeat(100_000));
    File::options().write(true).open(folder.path("huge.json")).unwrap().set_len(2 << 30).unwrap();
    folder.run(&["table", "huge.json"]).is_refused(&["huge.json", "1 GiB"]);
    folder.run(&["estimate", "--demo", "--usage", "huge.json"]).is_refused(&["huge.json", "1 GiB"]);
}

#[test]
fn bad_values_of_keys_are_refused_with_advice() {
    let demo = |flags: &[&str]| wattsheet(&[&["table", "--demo"], flags].concat());
    demo(&["--utilization", "50"]).is_refused(&["utilization", "fix:"]);
    demo(&["--utilization", "-1"]).is_refused(&["`utilization` must be from"]);
    demo(&["--utilisation", "0.5"]).is_refused(&["--utilization"]);
    demo(&["--kw", "h100=700"]).is_refused(&["watts"]);
    demo(&["--kw", "1.5"]).is_refused(&["--kw"]);
    demo(&["--sort", "sped"]).is_refused(&["`speed`"]);
    demo(&["--hardware", "h20"]).is_refused(&["h200", "mi355x"]);
    demo(&["--power-set", "tpd"]).is_refused(&["tdp"]);
    demo(&["--fill", "gpu=8"]).is_refused(&["`gpus`"]);
}

#[test]
fn a_file_cannot_send_control_characters_to_the_terminal() {
    let name = "a\u{1b}]0;title\u{7}\u{202e}b";
    let outcomes = [
        wattsheet(&["table", name]).exits(2),
        table(json!({"hw": name}), &[]).exits(2),
        table(json!({"framework": name}), &[]).succeeds(),
    ];
    for text in outcomes.iter().flat_map(|outcome| [&outcome.stdout, &outcome.stderr]) {
        assert!(!text.contains(['\u{1b}', '\u{7}', '\u{202e}']), "{text:?}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut table = command(Path::new(ROOT));
    table.args(["table", "--demo", "--format", "json"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = table.spawn().unwrap();
    BufReader::with_capacity(16, child.stdout.take().unwrap()).fill_buf().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stderr));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let output = command(Path::new(ROOT)).args(["table", "--demo"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
}

#[test]
fn two_supplied_gpu_counts_must_agree() {
    let mut table = command(Path::new(ROOT));
    let output =
        table.args(["table", "--demo", "--set", "hardware=4xH200", "--fill", "gpus=8"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("means 4 GPUs, but gpus=8"));
}
