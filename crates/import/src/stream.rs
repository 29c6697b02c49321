//! Reads a list of InferenceMAX rows in batches, on every core, without holding the file or a tree of it.
//!
//! A batch is cut into pieces where a row seems to start. That is a guess, as a string may hold `}, {`, so a piece
//! counts only if the one before it was read to its very end. At anything unusual, such as a syntax error, the
//! rest of the file goes to the general reader, which therefore words every such error.

use wattsheet_core::{Result, Text};

use crate::collect::{FileRuns, Outcome};
use crate::formats::Format;
use crate::formats::inferencemax::{Layout, Reader, Row};
use crate::json::Scanner;
use crate::options::Plan;
use crate::unpack::Bounded;

const BATCH_BYTES: usize = 4 << 20;
const PIECE_BYTES: usize = 256 << 10;

/// Where the general reader takes over.
#[derive(Clone, Copy)]
pub(crate) struct Resume {
    pub line: u32,
    /// Whether a top-level list is open there.
    pub in_list: bool,
}

/// The rows at the start of some bytes.
#[derive(Default)]
struct Piece {
    outcomes: Vec<Outcome>,
    bytes: usize,
    lines: u32,
}

/// Takes the leading rows of `buffer` and `content`, and leaves in `buffer` what it read but could not use.
pub(crate) fn read(content: &mut Bounded, buffer: &mut Vec<u8>, runs: &mut FileRuns) -> Result<Resume> {
    let (plan, name) = (runs.plan, runs.name.clone());
    let Some((start, mut resume)) = first_row(buffer, plan) else {
        return Ok(Resume { line: 1, in_list: false });
    };
    buffer.drain(..start);
    let in_list = resume.in_list;
    let parse = |bytes: &[u8]| parse_piece(bytes, in_list, &name, plan);
    let (mut ready, mut ahead) = (Vec::new(), Vec::new());
    content.append(buffer, BATCH_BYTES)?;
    loop {
        // The next batch is read while this one is parsed, behind a copy of what seems to be the unfinished row.
        let unfinished = (0..buffer.len()).rfind(|&at| starts_row(buffer, at)).unwrap_or(0);
        ahead.clear();
        ahead.extend_from_slice(&buffer[unfinished..]);
        let starts = piece_starts(buffer);
        let (mut pieces, kept) = parse_while(buffer, &starts, &parse, || {
            keep(std::mem::take(&mut ready), &mut resume, runs)?;
            content.append(&mut ahead, BATCH_BYTES)
        });
        kept?;
        let is_whole = |(piece, ends): &(&Piece, &[usize])| ends[0] + piece.bytes == ends[1];
        let whole = pieces.iter().zip(starts.windows(2)).take_while(is_whole).count();
        if whole + 1 < pieces.len() {
            pieces.truncate(whole);
            pieces.push(parse(&buffer[starts[whole]..]));
        }
        let used: usize = pieces.iter().map(|piece| piece.bytes).sum();
        match used.checked_sub(unfinished) {
            Some(past) => drop(ahead.drain(..past)),
            None => drop(ahead.splice(..0, buffer[used..unfinished].iter().copied())),
        }
        std::mem::swap(buffer, &mut ahead);
        if used == 0 {
            return Ok(resume);
        }
        ready = pieces;
    }
}

/// The offset of the first row, if the file starts with InferenceMAX rows.
fn first_row(head: &[u8], plan: &Plan) -> Option<(usize, Resume)> {
    let mut scanner = Scanner::new(head.utf8_chunks().next()?.valid(), 1);
    scanner.at = if head.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let in_list = scanner.take(b'[').ok()?;
    let start = (scanner.at, Resume { line: scanner.line, in_list });
    let is_row = Row::default()
        .scan(&mut scanner, &mut Layout::default(), plan.limits().nesting.saturating_sub(1))
        .is_some();
    (is_row && plan.allows(Format::InferenceMax) && plan.options.map.is_empty()).then_some(start)
}

/// Whether a row seems to start `at`: there is a `{`, and it follows a `}`.
fn starts_row(batch: &[u8], at: usize) -> bool {
    let is_mark = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != b',';
    batch[at] == b'{' && batch[..at].iter().rev().take(64).find(is_mark) == Some(&b'}')
}

/// Offsets that cut `batch` into pieces, from 0 to its length. A row seems to start at each inner one.
fn piece_starts(batch: &[u8]) -> Vec<usize> {
    let mut starts = vec![0];
    let mut from = PIECE_BYTES;
    while let Some(start) = (from..batch.len()).find(|&at| starts_row(batch, at)) {
        starts.push(start);
        from = start + PIECE_BYTES;
    }
    starts.push(batch.len());
    starts
}

/// Parses the pieces on other threads while this one does `meanwhile`.
#[cfg(feature = "parallel")]
fn parse_while<T>(
    batch: &[u8],
    starts: &[usize],
    parse: &(impl Fn(&[u8]) -> Piece + Sync),
    meanwhile: impl FnOnce() -> T,
) -> (Vec<Piece>, T) {
    use rayon::prelude::*;

    if starts.len() < 5 {
        return parse_in_turn(batch, starts, parse, meanwhile);
    }
    let mut pieces = Vec::new();
    let done = rayon::in_place_scope(|scope| {
        scope.spawn(|_| pieces = starts.par_windows(2).map(|ends| parse(&batch[ends[0]..ends[1]])).collect());
        meanwhile()
    });
    (pieces, done)
}

#[cfg(not(feature = "parallel"))]
use parse_in_turn as parse_while;

fn parse_in_turn<T>(
    batch: &[u8],
    starts: &[usize],
    parse: &impl Fn(&[u8]) -> Piece,
    meanwhile: impl FnOnce() -> T,
) -> (Vec<Piece>, T) {
    let done = meanwhile();
    (starts.windows(2).map(|ends| parse(&batch[ends[0]..ends[1]])).collect(), done)
}

fn parse_piece(bytes: &[u8], in_list: bool, file: &Text, plan: &Plan) -> Piece {
    let valid_start = || bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let mut scanner = Scanner::new(std::str::from_utf8(bytes).unwrap_or_else(|_| valid_start()), 0);
    let depth = plan.limits().nesting.saturating_sub(usize::from(in_list));
    // Texts of its own keep threads from contending for one reference count.
    let (file, format): (Text, Text) = (Text::from(&**file), Format::InferenceMax.name().into());
    let (mut reader, mut layout) = (Reader::default(), Layout::default());
    let mut piece = Piece { outcomes: Vec::with_capacity(bytes.len() / 1024), ..Piece::default() };
    loop {
        let mut row = Row::default();
        let Some(line) = row.scan(&mut scanner, &mut layout, depth) else { return piece };
        if in_list && scanner.take(b',') != Ok(true) {
            return piece;
        }
        let mut entry = reader.entry(&row, line);
        (entry.draft.source.file, entry.draft.source.format) = (file.clone(), format.clone());
        piece.outcomes.push(Outcome::of(entry, plan));
        _ = scanner.peek();
        (piece.bytes, piece.lines) = (scanner.at, scanner.line);
    }
}

/// Hands over the pieces in order, now that their first lines are known.
fn keep(pieces: Vec<Piece>, resume: &mut Resume, runs: &mut FileRuns) -> Result<()> {
    for piece in pieces {
        for mut outcome in piece.outcomes {
            let source = outcome.source_mut();
            source.line = source.line.map(|line| line.saturating_add(resume.line));
            runs.accept(outcome)?;
        }
        resume.line = resume.line.saturating_add(piece.lines);
    }
    Ok(())
}
