//! `wattsheet update`.

use std::fs;

use crate::sites::{assert_has, between, result, site, tree};
use crate::support::{Folder, data};

const CLOSE: &str = "<!-- /wattsheet -->";

/// `post` without what lies between its markers.
fn outside(post: &str) -> String {
    let mut pieces: Vec<&str> = post.split(CLOSE).collect();
    let last = pieces.pop().unwrap();
    let up_to_opening = |piece: &str| {
        let opening = piece.rfind("<!-- wattsheet").unwrap();
        piece[..opening + piece[opening..].find("-->").unwrap() + 3].to_string() + CLOSE
    };
    pieces.into_iter().map(up_to_opening).collect::<String>() + last
}

fn post() -> String {
    format!(
        "# Post\n\nIt takes <!-- wattsheet value pick=range -->?{CLOSE} Wh.\n\n<!-- wattsheet table -->\n{CLOSE}\nEnd"
    )
}

#[test]
fn only_what_is_inside_the_markers_changes_and_only_once() {
    let folder = site();
    let code = "\n\n```\n<!-- wattsheet table -->\n```  \t\r\n";
    for old in [post() + code, format!("\u{feff}---\ntitle: é\n---\n{}", post()).replace('\n', "\r\n")] {
        folder.write("post.md", &old).run(&["update", "post.md"]).succeeds().tells(&["2 of 2 figures"]);
        let new = folder.read("post.md");
        assert_eq!(outside(&new), outside(&old));
        assert_has(&new, &["-->0.25 to 1.00<!--", "| 0.25 |", "full benchmark load"]);
        assert!(!old.starts_with('\u{feff}') || !new.replace("\r\n", "").contains('\n'));
        let written = || fs::metadata(folder.path("post.md")).unwrap().modified().unwrap();
        let before = written();
        folder.run(&["update", "post.md"]).succeeds().tells(&["0 of 2 figures"]);
        assert_eq!((folder.read("post.md"), written()), (new, before));
    }
}

#[test]
fn a_post_gets_hand_picked_runs_of_two_files_and_their_range() {
    let folder = Folder::new();
    let mut picked = Vec::new();
    for (name, file) in [("a", "agg_dsr1_1k1k.json"), ("b", "agg_dsr1_8k1k.json")] {
        let file = data(&format!("inferencemax/{file}"));
        folder.write(&format!("blog/{name}.json"), fs::read(&file).unwrap());
        picked.push(folder.run(&["table", &file, "--format", "json"]).runs().remove(20));
    }
    let keys = format!(
        "data=a.json,b.json id={},{}",
        picked[0]["id"].as_str().unwrap(),
        picked[1]["id"].as_str().unwrap()
    );
    let old = format!(
        "From <!-- wattsheet value {keys} pick=range -->{CLOSE} Wh.\n\n<!-- wattsheet table {keys} -->{CLOSE}\n"
    );
    folder.write("blog/post.md", old).run(&["update", "blog/post.md"]).succeeds();
    let new = folder.read("blog/post.md");
    let [low, high] = [0, 1].map(|index| wattsheet_core::number::wh(picked[index]["wh"].as_f64().unwrap()));
    assert_has(&new, &[&format!("-->{low} to {high}<!--"), &format!("| {low} |"), &format!("| {high} |")]);
    assert_eq!(new.lines().filter(|line| line.contains("DS R1")).count(), 2);
}

#[test]
fn check_reports_stale_figures_and_writes_nothing() {
    let folder = site();
    folder.write("post.md", post()).run(&["update", "post.md"]).succeeds();
    folder.run(&["update", "post.md", "--check"]).succeeds();
    folder.write("results/slow.json", result("tiny", 20, 40.0).to_string());
    let before = tree(&folder.path(""));
    folder.run(&["update", "post.md", "--check"]).exits(1).tells(&["post.md: line 3", "post.md: line 5"]);
    assert!(tree(&folder.path("")) == before);
}

#[test]
fn one_error_leaves_every_file_alone() {
    let folder = site();
    let cases = [
        (
            format!("<!-- wattsheet table -->\n\nMy words\n\n<!-- wattsheet table -->{CLOSE}"),
            "line 1: the `table` marker is never closed",
        ),
        (
            format!("{}\n<!-- wattsheet table data=gone.json -->{CLOSE}", post()),
            "line 8: no file matches `gone.json`",
        ),
        (format!("<!-- wattsheet table data=../wattsheet.toml -->{CLOSE}"), "line 1: wattsheet.toml"),
        (format!("<!-- wattsheet table data=../raw.json -->{CLOSE}"), "fill.hardware=NAME"),
    ];
    folder.write("raw.json", result("tiny", 10, 10.0).to_string());
    for (bad, message) in cases {
        folder.write("good.md", post()).write("posts/bad.md", bad);
        let before = tree(&folder.path(""));
        folder
            .run(&["update", "good.md", "posts/bad.md", "--mode", "element"])
            .is_refused(&["posts/bad.md: line", message]);
        assert!(tree(&folder.path("")) == before);
    }
}

#[cfg(unix)]
#[test]
fn the_mode_and_a_symbolic_link_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = site();
    folder.write("real/post.md", post());
    fs::set_permissions(folder.path("real/post.md"), fs::Permissions::from_mode(0o754)).unwrap();
    symlink("real/post.md", folder.path("link.md")).unwrap();
    folder.run(&["update", "link.md"]).succeeds();
    assert!(folder.path("link.md").is_symlink() && folder.read("real/post.md").contains("| 0.25 |"));
    assert_eq!(fs::metadata(folder.path("real/post.md")).unwrap().permissions().mode() & 0o777, 0o754);
    assert_eq!(tree(&folder.path("real")).len(), 1);
}

#[test]
fn live_figures_get_one_script_and_one_panel() {
    let folder = site();
    let count = |part: &str| folder.read("posts/post.md").matches(part).count();
    let old = format!(
        "{}\n\n<!-- wattsheet chart -->{CLOSE}\n\n<!-- wattsheet table mode=static -->{CLOSE}\n",
        post()
    );
    folder
        .write("posts/post.md", &old)
        .run(&["update", "posts/post.md", "--mode", "element", "--out", "static"])
        .succeeds();
    assert_eq!(outside(&folder.read("posts/post.md")), outside(&old));
    assert_eq!(["<script", "<wattsheet-controls", "<wattsheet-table", "| 0.25 |"].map(count), [1; 4]);
    assert_eq!(
        between(&folder.read("posts/post.md"), "<script src=\"", "\""),
        ["../static/wattsheet/embed.js"]
    );
    assert!(folder.path("static/wattsheet/embed.js").is_file());

    let old = format!(
        "{}\n\n<!-- wattsheet controls -->{CLOSE}\n",
        post().replace(" -->?", " mode=element -->").replace("table", "table mode=element")
    );
    folder.write("posts/post.md", old).run(&["update", "posts/post.md", "--assets", "/"]).succeeds();
    assert_eq!(["src=\"/wattsheet/embed.js\"", "<wattsheet-controls"].map(count), [1; 2]);
    assert!(folder.read("posts/post.md").split("End").nth(1).unwrap().contains("<wattsheet-controls"));
    assert!(!folder.path("posts/wattsheet").exists());
    folder.run(&["update", "posts/post.md", "--assets", "/", "--check"]).succeeds();
}

#[test]
fn a_table_stays_in_its_list_or_quotation_and_a_chart_becomes_a_picture() {
    let folder = site();
    let old = format!(
        "> 1. <!-- wattsheet table -->{CLOSE}\n\n<!-- wattsheet chart -->{CLOSE}\n\n<!-- wattsheet value limit=1 -->{CLOSE} *Wh*"
    );
    folder.write("post.md", old).run(&["update", "post.md"]).succeeds().tells(&["line 5", "starts a line"]);
    let new = folder.read("post.md");
    assert_has(&new, &["-->\n>\n>    | Workload", &format!("\n>\n>    {CLOSE}")]);
    let chart = between(&new, "](", ")")[0];
    assert!(folder.read(chart).starts_with("<svg"));
    folder.run(&["update", "post.md", "--check"]).succeeds();
    fs::remove_file(folder.path(chart)).unwrap();
    folder.run(&["update", "post.md", "--check"]).exits(1).tells(&[chart, "missing"]);
}
