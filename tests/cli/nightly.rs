//! Results of many days.

use crate::support::Folder;

const WARNING: &str = "the figures are the best of any day, back to 2026-03-01";
const NOTE: &str = "These figures are the best of any day, and go back to 2026-03-01.";

/// One sweep on two nights. The second has this share of the first's throughput and of its speed.
fn nights(throughput: f64, speed: f64) -> Folder {
    let mut table = String::from("date,model,hardware,gpus,isl,osl,concurrency,total_tok_s,speed\n");
    for (date, throughput, speed) in [("2026-03-01", 1.0, 1.0), ("2026-03-02", throughput, speed)] {
        for (concurrency, total, per_user) in [(4, 640.0, 80.0), (32, 2560.0, 40.0)] {
            let (total, per_user) = (total * throughput, per_user * speed);
            table += &format!("{date},tiny,h200,1,1024,1024,{concurrency},{total},{per_user}\n");
        }
    }
    let folder = Folder::new();
    folder.write("runs.csv", table);
    folder
}

#[test]
fn every_command_that_takes_the_best_runs_says_when_the_newest_fell_short() {
    let folder = nights(0.8, 0.8);
    for command in [
        &["table", "--at-speed", "50"][..],
        &["table", "--frontier"],
        &["estimate", "--input-tokens", "1024", "--output-tokens", "1024"],
        &["chart"],
        &["embed", "--kind", "value", "--at-speed", "50", "--mode", "static"],
        &["build", "--out", "site"],
    ] {
        let command = [command, &["runs.csv"]].concat();
        folder.run(&command).succeeds().tells(&[WARNING, "short of 2 runs", "pass --latest"]);
        let newest = folder.run(&[&command[..], &["--latest"]].concat()).succeeds();
        assert!(!newest.stderr.contains("any day"), "{}", newest.stderr);
    }
    for command in [&["table", "runs.csv"][..], &["chart", "runs.csv", "--chart", "history"]] {
        assert!(!folder.run(command).succeeds().stderr.contains("any day"));
    }
}

#[test]
fn noise_and_progress_are_not_remarked_on() {
    for (throughput, speed, is_outdated) in
        [(0.97, 0.97, false), (1.2, 1.2, false), (0.9, 1.0, true), (1.0, 0.9, true)]
    {
        let told = nights(throughput, speed).run(&["table", "runs.csv", "--frontier"]).succeeds().stderr;
        assert_eq!(told.contains(WARNING), is_outdated, "{throughput} {speed}: {told}");
    }
}

#[test]
fn a_site_tells_its_readers_and_its_author_in_their_own_words() {
    let folder = nights(0.8, 0.8);
    let config = "[[source]]\nfiles = [\"runs.csv\"]\n";
    folder.write("wattsheet.toml", config);
    folder.run(&["build", "--out", "site"]).succeeds().tells(&[WARNING, "`latest = true`", "[selection]"]);
    for page in ["site/index.html", "site/reports/tiny-1k-1k.html"] {
        assert!(folder.read(page).contains(NOTE), "{page}");
    }

    folder.write("wattsheet.toml", format!("{config}[selection]\nlatest = true\n"));
    folder.run(&["build", "--out", "site"]).succeeds();
    assert!(!folder.read("site/index.html").contains("any day"));
}

#[test]
fn a_search_finds_a_day_from_its_year_on() {
    let folder = nights(1.0, 1.0);
    let found = |words: &str| folder.run(&["table", "runs.csv", "--format", "json", "--search", words]);
    assert_eq!(found("2026-03").runs().len(), 4);
    assert_eq!(found("h200 2026-03-02").runs().len(), 2);
    found("03").is_refused(&["search"]);
}

#[test]
fn an_embed_of_a_whole_archive_warns_of_its_weight() {
    let rows = (0..10_001).map(|run| format!("tiny,h200,1,1024,1024,{}\n", 1000 + run));
    let folder = Folder::new();
    folder.write("runs.csv", format!("model,hardware,gpus,isl,osl,total_tok_s\n{}", String::from_iter(rows)));
    folder
        .run(&["embed", "runs.csv", "--out", "up"])
        .succeeds()
        .tells(&["carries 10,001 runs", "--mode static"]);
    assert!(!folder.run(&["embed", "--demo", "--out", "up"]).succeeds().stderr.contains("carries"));
}
