//! Runs the real binary, as a user would.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The full path of a file under the demo's data, such as `pasted/serving-study.json`.
pub fn data(name: &str) -> String {
    format!("{ROOT}/site-templates/demo/data/{name}")
}

/// The full path of a file under `tests/fixtures`.
pub fn fixture(name: &str) -> String {
    format!("{ROOT}/tests/fixtures/{name}")
}

/// The binary, to run in `folder`.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wattsheet"));
    command.current_dir(folder).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// Runs `wattsheet` in the repository's root.
pub fn wattsheet(args: &[&str]) -> Outcome {
    Outcome::of(&mut command(Path::new(ROOT)), args, b"")
}

/// The same with `input` on standard input.
pub fn piped(args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    Outcome::of(&mut command(Path::new(ROOT)), args, input.as_ref())
}

/// A temporary folder to work in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Runs `wattsheet` here.
    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut command(self.0.path()), args, b"")
    }
}

/// What a run printed, and how it ended.
#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command, args: &[impl AsRef<OsStr>], input: &[u8]) -> Self {
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Exit status 2, no result, and a message with each of `parts`.
    #[track_caller]
    #[expect(clippy::wrong_self_convention, reason = "an assertion in a chain, like its neighbours")]
    pub fn is_refused(self, parts: &[&str]) -> Self {
        assert_eq!(self.stdout, "");
        self.exits(2).tells(parts)
    }

    /// Standard output holds each of `parts`.
    #[track_caller]
    pub fn prints(self, parts: &[&str]) -> Self {
        assert_holds(&self.stdout, parts);
        self
    }

    /// Standard error holds each of `parts`.
    #[track_caller]
    pub fn tells(self, parts: &[&str]) -> Self {
        assert_holds(&self.stderr, parts);
        self
    }

    /// The runs of a successful `table --format json`, in the order of their file.
    #[track_caller]
    pub fn runs(self) -> Vec<Value> {
        let mut runs = items(&self.succeeds().json()["runs"]).to_vec();
        runs.sort_by_key(|run| run["source"]["index"].as_u64());
        runs
    }

    /// Standard output, parsed.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:?}"))
    }
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// The cells of the rows of the first Markdown table in `text`, header included.
pub fn cells(text: &str) -> Vec<Vec<String>> {
    let lines =
        text.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    let split =
        |line: &str| line.trim_matches('|').split(" | ").map(|cell| cell.trim().to_string()).collect();
    lines.filter(|line| !line.chars().all(|c| "|-: ".contains(c))).map(split).collect()
}

/// The items of a JSON list.
#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

/// A JSON number, rounded.
#[track_caller]
pub fn rounded(number: &Value, decimals: usize) -> String {
    format!("{:.decimals$}", number.as_f64().unwrap_or_else(|| panic!("not a number: {number}")))
}

/// One rounded field of each of `records`.
#[track_caller]
pub fn column(records: &[Value], field: &str, decimals: usize) -> Vec<String> {
    records.iter().map(|record| rounded(&record[field], decimals)).collect()
}

/// The ids of the rules that a run of the JSON export breaks.
pub fn rules(run: &Value) -> Vec<&str> {
    items(&run["findings"]).iter().map(|finding| finding["rule"].as_str().unwrap()).collect()
}

/// The first demo run, a B200 at concurrency 32, with `changes`. A null removes a field.
pub fn inferencemax_row(changes: Value) -> Value {
    let rows: Value =
        serde_json::from_slice(&fs::read(data("inferencemax/agg_dsr1_1k1k.json")).unwrap()).unwrap();
    let mut row = rows[0].as_object().unwrap().clone();
    row.extend(changes.as_object().unwrap().clone());
    row.retain(|_, value| !value.is_null());
    row.into()
}
