//! What a chart says about a row.

use wattsheet_core::{Reach, Row, number};

pub(super) const FLAGGED: &str = "flagged";

pub(super) fn figure(row: &Row) -> String {
    row.wh.map_or(row.reach.as_str().into(), |wh| number::wh(wh) + " Wh")
}

pub(super) fn remark(row: &Row) -> String {
    let remarks = [
        (row.reach == Reach::FasterThanAsked, row.reach.as_str()),
        (row.wh.is_some() && !row.rules().is_empty(), FLAGGED),
    ];
    let remarks: Vec<&str> =
        remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark).collect();
    if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) }
}

pub(super) fn figure_with_remark(row: &Row) -> String {
    figure(row) + &remark(row)
}

pub(super) fn tip(row: &Row) -> String {
    let flags: String = row.rules().iter().map(|rule| format!("; {FLAGGED}: {}", rule.id())).collect();
    format!("{} at {} tok/s: {}{flags}", figure(row), number::fixed(row.speed(), 1), row.details())
}
