//! Reads what the streaming reader left of a file.

use wattsheet_core::{Error, Result};

use crate::collect::FileRuns;
use crate::formats::inferencemax::{Reader, Row};
use crate::json::{Parser, Value};
use crate::stream::Resume;

pub(crate) fn read(bytes: &[u8], resume: Resume, runs: &mut FileRuns) -> Result<()> {
    let text = crate::text::decode(bytes);
    let mut parser = Parser::new(&text, resume.line, runs.plan.limits());
    let value = if resume.in_list { parser.open_list() } else { parser.value() };
    for object in value.items().iter().filter_map(Value::object) {
        runs.add(Reader::default().entry(&Row::of_object(object), object.line))?;
    }
    if runs.seen == 0 {
        return runs.collected.pass_over(
            &runs.name,
            runs.in_folder,
            Error::new("no benchmark results were found"),
        );
    }
    parser.broke.map_or(Ok(()), |_| runs.damaged(parser.scanner.line, "the file is cut off"))
}
