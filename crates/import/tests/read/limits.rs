//! Input past a limit is refused, and says which.

use wattsheet_import::{Importer, Input, Limits};

use super::archives::{gzip, zip};
use super::*;

fn past(content: &[u8], lower: impl Fn(&mut Limits)) -> Error {
    let mut options = options("lenient");
    lower(&mut options.limits);
    Importer::new().add(Input::stream("input", content), &options).unwrap_err()
}

#[test]
fn each_limit_is_named() {
    let spaces = vec![b' '; 1 << 20];
    says(past(&spaces, |limits| limits.file_bytes = 1 << 10), "larger than the limit of 1 KiB");
    says(past(&spaces, |limits| limits.line_bytes = 1 << 10), "line is longer than the limit of 1 KiB");
    for bomb in [
        gzip(&spaces),
        zip(&[("a", &spaces)]),
        zip(&[("a", &gzip(&spaces[..3000])), ("b", &gzip(&spaces[..3000]))]),
    ] {
        says(past(&bomb, |limits| limits.unpacked_bytes = 4 << 10), "limit of 4 KiB");
    }
    says(past(&[b'['; 100_000], |_| {}), "nested deeper than the limit of 64");
    says(past(&(0..6).fold(b"x".to_vec(), |inner, _| gzip(&inner)), |_| {}), "archives are nested deeper");
    for many in [
        block(1).repeat(9),
        row(r#""tput_per_gpu": 1"#).repeat(9),
        format!("isl,out_tok_s\n{}", "1,1\n".repeat(9)),
    ] {
        says(past(many.as_bytes(), |limits| limits.runs = 4), "more runs than the limit of 4");
    }
}

#[test]
fn an_endless_stream_ends() {
    let mut options = options("");
    options.limits.file_bytes = 1 << 20;
    for byte in [0, b'a'] {
        assert_eq!(
            Importer::new().add(Input::stream("-", std::io::repeat(byte)), &options).unwrap_err().file,
            "-"
        );
    }
}
