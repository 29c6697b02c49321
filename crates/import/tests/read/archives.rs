//! Zips, gzip and files from folders.

use std::io::{Cursor, Write};

use super::*;

pub fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_zip_is_read_in_name_order_and_other_files_are_named() {
    let inner = zip(&[("c.log", block(30).as_bytes())]);
    let members: [(&str, &[u8]); 5] = [
        ("b.json.gz", &gzip(vllm_json(20).as_bytes())),
        ("a.json", &vllm_json(10).into_bytes()),
        ("in.zip", &inner),
        ("README", b"Hello"),
        ("x.png", &[0; 64]),
    ];
    let loaded = load(zip(&members), "");
    let files: Vec<&str> = loaded.dataset.runs().iter().map(|run| &*run.source().file).collect();
    assert_eq!(files, ["input/a.json", "input/b.json.gz", "input/in.zip/c.log"]);
    assert_eq!(loaded.dataset.skipped().len(), 2);
    says(&loaded.warnings[0], "input/README: skipped");
}

#[test]
fn a_cut_off_result_in_a_zip_is_not_passed_over() {
    let archive = zip(&[("a.json", vllm_json(10).as_bytes()), ("b.json", &vllm_json(20).as_bytes()[..50])]);
    assert_eq!(refusal(&archive, "").file, "input/b.json");
    assert_eq!(runs(&archive, "lenient").len(), 1);
}

#[test]
fn cut_off_archives_are_errors() {
    let lines: String = (1..=2000).map(|requests| vllm_json(requests) + "\n").collect();
    let packed = gzip(lines.as_bytes());
    says(refusal(&packed[..packed.len() / 2], ""), "gzip file is cut off");
    assert!((1..2000).contains(&runs(&packed[..packed.len() / 2], "lenient").len()));
    says(refusal(&zip(&[("a", lines.as_bytes())])[..200], ""), "zip file is cut off");
}

#[test]
fn a_workbook_is_refused_with_the_way_out() {
    says(refusal(zip(&[("[Content_Types].xml", b"<x/>")]), ""), "save the sheet as CSV");
}
