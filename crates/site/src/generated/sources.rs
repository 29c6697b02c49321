//! The sources page: every file with its checksum, and the downloads.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use wattsheet_core::number::grouped;
use wattsheet_core::{Dataset, Fact, Result, Run};

use super::{Generator, beyond, name};
use crate::library::{FileRecord, Library};
use crate::paths;
use crate::source::Source;
use crate::text::{UniqueNames, slug};

const LISTED_SOURCES: usize = 100;
const LISTED_FILES: usize = 400;
const CHECKSUMS: &str = "data/sha256sums.txt";

type SourceFiles<'a> = Vec<(&'a String, &'a FileRecord)>;

impl Generator<'_> {
    pub(super) fn sources(&mut self, library: &Library<'_>, downloads: Value) -> Result<()> {
        let mut runs: HashMap<&str, Vec<&Run>> = HashMap::new();
        for run in library.distinct_runs() {
            runs.entry(library.record_of(&run.source().file).map_or("", |(path, _)| path))
                .or_default()
                .push(run);
        }
        // Files that only a marker names come last.
        let mut groups: BTreeMap<usize, SourceFiles<'_>> = BTreeMap::new();
        library
            .files
            .iter()
            .for_each(|file| groups.entry(file.1.source.unwrap_or(usize::MAX)).or_default().push(file));
        let files_each = LISTED_FILES / groups.len().clamp(1, LISTED_SOURCES);
        let marked = Source { name: "Files that pages name".into(), is_aside: true, ..Source::default() };
        let (mut names, mut sources) = (UniqueNames::default(), Vec::new());
        for (index, files) in &groups {
            let source = library.sources.get(*index).unwrap_or(&marked);
            let title =
                name(&if source.name.is_empty() { source.files.join(", ") } else { source.name.clone() });
            let stem =
                format!("data/{}", names.claim(format!("runs-{}", slug(&title)).trim_end_matches('-')));
            let of_file = |path: &str| runs.get(path).map_or(&[][..], Vec::as_slice);
            let mut rows = Vec::new();
            for (path, record) in files {
                let url = source.publishes_raw.then(|| self.publish_raw(&stem, path, library)).transpose()?;
                let (count, bytes) = (grouped(of_file(path).len() as f64), grouped(record.bytes as f64));
                rows.push(json!({ "name": name(path), "url": url, "runs": count, "bytes": bytes, "sha256": record.sha256 }));
            }
            rows.truncate(files_each);
            // Runs that are only compared may lack what energy needs, and then have no table to download.
            let own_downloads = source.is_aside.then(|| {
                let dataset = Dataset::of(files.iter().flat_map(|(path, _)| of_file(path)).copied());
                self.downloads(&stem, &dataset, &self.build.config.assumptions().ok()?).ok()
            });
            sources.push(json!({
                "name": title, "credit": source.credit, "url": source.url, "date": source.date, "licence": source.licence,
                "assumed": supplied(source), "files": rows, "more_files": beyond(files.len(), files_each),
                "downloads": own_downloads.flatten(),
            }));
        }
        sources.truncate(LISTED_SOURCES);
        let lines = library.files.iter().map(|(path, record)| format!("{}  {path}\n", record.sha256));
        self.files.insert(CHECKSUMS, lines.collect::<String>().into_bytes());
        let variables = json!({
            "sources": sources,
            "more_sources": beyond(groups.len(), LISTED_SOURCES),
            "downloads": downloads,
            "checksums": [{ "title": paths::file_name(CHECKSUMS), "url": CHECKSUMS }],
        });
        self.page("sources", "sources.md", variables).map(drop)
    }

    fn publish_raw(&mut self, folder: &str, path: &str, library: &Library<'_>) -> Result<String> {
        let content = library.project.read(path)?;
        let published = format!("{folder}/{}", paths::hashed(paths::file_name(path), &content));
        self.files.insert(&published, content);
        Ok(paths::url(&published))
    }
}

/// What the author says about a source's runs.
fn supplied(source: &Source) -> Vec<String> {
    let filled = source.options.fill.iter().filter(|(field, _)| field != Fact::Date.id());
    let filled = filled.map(|(field, value)| format!("{field} {value}, where a run does not state it"));
    let replaced = source.options.set.iter().map(|(field, value)| format!("{field} {value}, for every run"));
    filled.chain(replaced).map(|text| name(&text)).collect()
}
