//! The demo's runs give the tables that were published from them.

use std::fs;

use crate::support::{cells, data, fixture, wattsheet};

/// Ours as plain text, like the published copy: a line a row, then whatever follows the table.
fn plain_lines(args: &[&str]) -> Vec<String> {
    let markdown = wattsheet(args).succeeds().stdout;
    let rows = cells(&markdown).into_iter().map(|row| row.join(" "));
    rows.chain(markdown.lines().skip_while(|line| line.starts_with('|')).map(String::from)).collect()
}

fn published(name: &str) -> Vec<String> {
    let text = fs::read_to_string(fixture(&format!("published-tables/{name}_result.txt"))).unwrap();
    text.trim_end().lines().map(String::from).collect()
}

#[test]
fn all_402_runs_give_their_published_rows_in_order() {
    let mut rows = 0;
    let mut compare = |ours: Vec<String>, published: Vec<String>| {
        assert_eq!(ours, published);
        rows += ours.iter().filter(|line| line.starts_with("fp")).count();
    };
    for workload in ["1k1k", "1k8k", "8k1k"] {
        let file = data(&format!("inferencemax/agg_dsr1_{workload}.json"));
        for precision in ["fp4", "fp8"] {
            let published = published(&format!("agg_dsr1_{workload}_{precision}"));
            assert!(published.last().unwrap().starts_with("[INFO] Filtered out"));
            compare(plain_lines(&["table", &file, "--precision", precision]), published);
        }
    }
    compare(
        plain_lines(&["table", &data("inferencemax/agg_bmk_additional.json")]),
        published("agg_bmk_additional"),
    );

    // Only 97 of this table's 129 runs were kept.
    let ours = plain_lines(&["table", &data("inferencemax/agg_gptoss_1k1k.json")]);
    let kept = published("agg_gptoss_1k1k").into_iter().filter(|line| ours.contains(line)).collect();
    compare(ours, kept);
    assert_eq!(rows, 402);
}

#[test]
fn the_demo_is_those_files_with_their_dates() {
    assert_eq!(plain_lines(&["table", "--demo"]), plain_lines(&["table", &data("inferencemax")]));
    let later = plain_lines(&["table", "--demo", "--date", "2025-12-21"]);
    assert_eq!(later[..later.len() - 2], published("agg_bmk_additional"));
    let earlier = plain_lines(&["table", "--demo", "--date", "2025-12-15"]);
    assert_eq!(earlier.len() + later.len(), 402 + 2 * 3);
}
