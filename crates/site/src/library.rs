//! Loads the runs that sources and markers name, each set once, and keeps a checksum of every file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::{self, Read};
use std::rc::Rc;

use sha2::{Digest, Sha256};
use wattsheet_core::{Dataset, Error, Result, Run, Skipped};
use wattsheet_import::{Importer, Input, read_power_log};
use wattsheet_render::escape;

use crate::advice::{Setting, respelled};
use crate::config::CONFIG_FILE;
use crate::project::{self, Found, Project};
use crate::source::Source;
use crate::text::{hex, place};
use crate::{Listener, paths};

const LISTED_CREDITS: usize = 4;
const MOST_FILES_IN_COMMAND: usize = 12;

/// The runs that a figure asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    /// Patterns as the marker has them. With none, the sources of the report.
    pub patterns: Vec<String>,
    /// The folder of the file with the marker.
    pub folder: String,
    /// The marker's keys on how to read the files.
    pub reading: Vec<(String, String)>,
    /// A comparison holds without knowing the hardware.
    pub is_relative: bool,
}

/// A dataset, with what a figure says about where it came from.
#[derive(Clone, Default)]
pub(crate) struct Runs {
    pub dataset: Rc<Dataset>,
    pub credit: String,
    /// The words that give a command the same runs, or none.
    pub command_files: String,
}

/// A file that was read.
pub(crate) struct FileRecord {
    pub source: Option<usize>,
    pub bytes: u64,
    pub sha256: String,
    /// The first of [`Library::datasets`] that has it.
    pub dataset: usize,
}

/// A file, and the source that matches it.
type SourceFile = (Found, Option<usize>);

pub(crate) struct Library<'a> {
    pub project: &'a dyn Project,
    pub sources: &'a [Source],
    pub files: BTreeMap<String, FileRecord>,
    pub datasets: Vec<Rc<Dataset>>,
    pub listener: &'a dyn Listener,
    /// How to read the files that no source matches.
    pub unlisted: Source,
    /// Each source's files. A file that two sources match belongs to the first.
    matches: Vec<SourceFile>,
    owners: HashMap<String, usize>,
    answers: HashMap<Request, Runs>,
    withheld: HashSet<String>,
}

impl<'a> Library<'a> {
    pub fn new(project: &'a dyn Project, sources: &'a [Source], listener: &'a dyn Listener) -> Result<Self> {
        let (mut matches, mut owners) = (Vec::new(), HashMap::new());
        for (index, source) in sources.iter().enumerate() {
            for pattern in &source.files {
                for found in source_files(project, source, pattern)? {
                    if *owners.entry(found.path.clone()).or_insert(index) == index {
                        matches.push((found, Some(index)));
                    }
                }
            }
        }
        let (files, datasets, answers, unlisted, withheld) = Default::default();
        Ok(Library {
            project,
            sources,
            files,
            datasets,
            listener,
            unlisted,
            matches,
            owners,
            answers,
            withheld,
        })
    }

    /// Whether any source gives runs to the generated pages.
    pub fn has_report(&self) -> bool {
        self.report_files().next().is_some()
    }

    fn report_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.matches.iter().filter(|(_, source)| source.is_some_and(|source| !self.sources[source].is_aside))
    }

    pub fn load(&mut self, request: &Request) -> Result<Runs> {
        let mut request = request.clone();
        request.patterns = request
            .patterns
            .iter()
            .map(|pattern| self.resolve(&request.folder, pattern))
            .collect::<Result<_>>()?;
        request.folder.clear();
        let stricter = Request { is_relative: false, ..request.clone() };
        if let Some(runs) = self.answers.get(&stricter).or(self.answers.get(&request)) {
            return Ok(runs.clone());
        }
        let files = self.requested_files(&request)?;
        let dataset = Rc::new(self.import(&files, &request)?);
        self.datasets.push(Rc::clone(&dataset));
        let runs = Runs {
            dataset,
            credit: self.credit(&files),
            command_files: self.command_files(&files, &request),
        };
        self.answers.insert(request, runs.clone());
        Ok(runs)
    }

    fn credit(&self, files: &[SourceFile]) -> String {
        let credits = files.iter().filter_map(|(_, source)| Some(self.sources[(*source)?].credit.as_str()));
        let credits: BTreeSet<&str> = credits.filter(|credit| !credit.is_empty()).collect();
        let more = (credits.len() > LISTED_CREDITS).then_some("and others");
        credits.into_iter().take(LISTED_CREDITS).chain(more).collect::<Vec<_>>().join("; ")
    }

    /// Flags hold for all files of a command, so files that are read in different ways have no such words.
    fn command_files(&self, files: &[SourceFile], request: &Request) -> String {
        let flags = |(_, source): &SourceFile| self.source_for(*source, request).reading_as_flags();
        let is_simple =
            files.len() <= MOST_FILES_IN_COMMAND && files.iter().all(|file| flags(file) == flags(&files[0]));
        let words = files.iter().map(|(found, _)| escape::shell(&found.path));
        if is_simple { words.collect::<Vec<_>>().join(" ") + &flags(&files[0]) } else { String::new() }
    }

    /// A marker's pattern starts from its own file, and failing that from the folder of the configuration.
    fn resolve(&self, folder: &str, pattern: &str) -> Result<String> {
        let has_config = self.sources.iter().any(|source| source.line.is_some());
        for start in std::iter::once(folder).chain(has_config.then_some("")) {
            let candidate = paths::join(start, pattern);
            if !project::find(self.project, &candidate)?.is_empty() {
                return Ok(candidate);
            }
        }
        Err(Error::new(format!("no file matches `{pattern}`"))
            .fix("`data` starts from the folder of this file"))
    }

    fn requested_files(&self, request: &Request) -> Result<Vec<SourceFile>> {
        let mut files: Vec<_> =
            self.report_files().filter(|_| request.patterns.is_empty()).cloned().collect();
        for pattern in &request.patterns {
            let with_owner = |found: Found| (found.clone(), self.owners.get(&found.path).copied());
            files.extend(project::find(self.project, pattern)?.into_iter().map(with_owner));
        }
        let mut seen = HashSet::new();
        files.retain(|(found, _)| seen.insert(found.path.clone()));
        if files.is_empty() {
            return Err(
                Error::new("there are no results to show").fix("name the files, as in data=results/*.json")
            );
        }
        Ok(files)
    }

    fn import(&mut self, files: &[SourceFile], request: &Request) -> Result<Dataset> {
        let advise = |error: Error| match files
            .iter()
            .find_map(|(_, source)| *source)
            .map(|index| &self.sources[index])
        {
            Some(source) if source.line.is_some() => respelled(error, Setting::Config),
            Some(_) => error,
            None => respelled(error, Setting::Marker),
        };
        let (mut importer, mut records) = (Importer::new(), Vec::new());
        for group in files.chunk_by(|a, b| a.1 == b.1) {
            let mut source = self.source_for(group[0].1, request);
            if let Some(path) = &source.power_log {
                source.options.power_log = Some(read_power_log(path, &self.project.read(path)?)?);
            }
            for (found, owner) in group {
                self.listener.step(&format!("reading {}", found.path));
                let (bytes, sha256) = self.add(&mut importer, found, &source).map_err(advise)?;
                records.push((
                    found.path.clone(),
                    FileRecord { source: *owner, bytes, sha256, dataset: self.datasets.len() },
                ));
            }
        }
        let loaded = importer.finish().map_err(advise)?;
        loaded.warnings.iter().for_each(|warning| self.listener.warn(warning));
        records.into_iter().for_each(|(path, record)| _ = self.files.entry(path).or_insert(record));
        Ok(loaded.dataset)
    }

    /// A source with the marker's own keys added.
    fn source_for(&self, source: Option<usize>, request: &Request) -> Source {
        let mut source = source.map_or(&self.unlisted, |index| &self.sources[index]).clone();
        request.reading.iter().for_each(|(key, value)| _ = source.read_marker_key(key, value));
        source.options.require_energy = !request.is_relative;
        source
    }

    /// Reads one file into `importer`, and gives its length and checksum.
    fn add(&self, importer: &mut Importer, found: &Found, source: &Source) -> Result<(u64, String)> {
        let (content, size) = self.project.open(&found.path)?;
        let mut content = Hashing { content, hash: Sha256::new(), bytes: 0 };
        let input = Input::stream(&found.path, &mut content).in_folder(found.in_folder);
        importer.add(if let Some(size) = size { input.size(size) } else { input }, &source.options)?;
        let unreadable = |cause| Error::new(format!("cannot be read: {cause}")).in_file(&found.path);
        io::copy(&mut content, &mut io::sink()).map_err(unreadable)?;
        Ok((content.bytes, hex(&content.hash.finalize())))
    }

    /// Counts a marker's files as results without reading them, as for a draft.
    pub fn withhold(&mut self, folder: &str, pattern: &str) {
        let found = self.resolve(folder, pattern).and_then(|pattern| project::find(self.project, &pattern));
        self.withheld.extend(found.into_iter().flatten().map(|found| found.path));
    }

    /// Whether a source or a marker names the file.
    pub fn is_results(&self, path: &str) -> bool {
        let is_log =
            |source: &Source| source.power_log.as_ref().is_some_and(|log| paths::join("", log) == path);
        let is_named =
            self.owners.contains_key(path) || self.files.contains_key(path) || self.withheld.contains(path);
        is_named || self.sources.iter().any(is_log)
    }

    /// Every run that was read, once, however many figures asked for its file.
    pub fn distinct_runs(&self) -> impl Iterator<Item = &Run> {
        self.datasets.iter().enumerate().flat_map(move |(index, dataset)| {
            let by_file = dataset.runs().chunk_by(|a, b| a.source().file == b.source().file);
            by_file.filter(move |runs| self.is_first_read(&runs[0].source().file, index)).flatten()
        })
    }

    /// The same for what was left out.
    pub fn distinct_skipped(&self) -> impl Iterator<Item = &Skipped> {
        self.datasets.iter().enumerate().flat_map(move |(index, dataset)| {
            dataset.skipped().iter().filter(move |skipped| self.is_first_read(&skipped.source.file, index))
        })
    }

    fn is_first_read(&self, name: &str, dataset: usize) -> bool {
        self.record_of(name).is_none_or(|(_, record)| record.dataset == dataset)
    }

    /// The file that has the run with this source name, which for a zip is longer than the file's own.
    pub fn record_of(&self, name: &str) -> Option<(&String, &FileRecord)> {
        let archives = name.rmatch_indices(['/', ':', '!']).map(|(end, _)| &name[..end]);
        std::iter::once(name).chain(archives).find_map(|name| self.files.get_key_value(name))
    }
}

/// A pattern that finds nothing is a slip, unless it names a folder that is kept ready for results.
fn source_files(project: &dyn Project, source: &Source, pattern: &str) -> Result<Vec<Found>> {
    let locate = |error: Error| match source.line {
        Some(line) => error.in_file(CONFIG_FILE).at(place(line)),
        None => error,
    };
    let found = project::find(project, pattern).map_err(locate)?;
    if found.is_empty() && (source.line.is_none() || !project.has_folder(pattern)) {
        return Err(locate(Error::new(format!("no file matches `{pattern}`")).fix("check the path")));
    }
    Ok(found)
}

struct Hashing<R> {
    content: R,
    hash: Sha256,
    bytes: u64,
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.read(buffer)?;
        self.hash.update(&buffer[..count]);
        self.bytes += count as u64;
        Ok(count)
    }
}
