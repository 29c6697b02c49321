//! Markdown to HTML: heading anchors, links between pages, and tables that need no inline style.

use std::ops::Range;

use pulldown_cmark::{Alignment, CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};
use serde::Serialize;
use wattsheet_render::escape;

use crate::text::{UniqueNames, anchor};
use crate::{links, slot};

pub(crate) const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

/// A page's HTML, still with stand-ins for its figures.
pub(crate) struct Rendered {
    /// What comes before the first heading, table or chart.
    pub lead: String,
    pub body: String,
    pub headings: Vec<Heading>,
}

#[derive(Serialize)]
pub(crate) struct Heading {
    pub level: usize,
    pub id: String,
    pub text: String,
}

/// The text and the bytes of the top-level heading that `markdown` opens with.
pub(crate) fn opening_title(markdown: &str) -> Option<(String, Range<usize>)> {
    let mut events = Parser::new_ext(markdown, OPTIONS).into_offset_iter();
    let (Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }), range) = events.next()? else {
        return None;
    };
    let inside: Vec<Event<'_>> =
        events.map(|(event, _)| event).take_while(|event| !ends_heading(event)).collect();
    Some((plain_text(&inside), range))
}

fn ends_heading(event: &Event<'_>) -> bool {
    matches!(event, Event::End(TagEnd::Heading(_)))
}

fn plain_text(events: &[Event<'_>]) -> String {
    let text = |event: &Event<'_>| match event {
        Event::Text(text) | Event::Code(text) => slot::strip(text),
        Event::SoftBreak => " ".into(),
        _ => String::new(),
    };
    events.iter().map(text).collect()
}

/// Renders the page at `path`. `is_block` tells the figures that stand by themselves from those in a sentence.
pub(crate) fn render(markdown: &str, path: &str, is_block: &dyn Fn(usize) -> bool) -> Rendered {
    let mut events: Vec<Event<'_>> = Parser::new_ext(markdown, OPTIONS).collect();
    let headings = anchor_headings(&mut events);
    lift_blocks(&mut events, is_block);
    let split = end_of_lead(&events);
    let mut tables = Tables::default();
    let divider = Event::Html(LEAD_END.into());
    let body = events.split_off(split);
    let events = events.into_iter().chain([divider]).chain(body);
    let mut text = String::new();
    html::push_html(&mut text, events.map(|event| tables.restyle(relink(event, path))));
    let (lead, body) = text.split_once(LEAD_END).unwrap_or(("", &text));
    Rendered { lead: lead.into(), body: body.into(), headings }
}

/// Both parts are written in one pass, as footnotes are numbered across them. A parser never emits this byte.
const LEAD_END: &str = "\0\n";

fn anchor_headings(events: &mut [Event<'_>]) -> Vec<Heading> {
    let mut names = UniqueNames::default();
    // The layout's own anchors.
    ["content", "assumptions-panel"].into_iter().for_each(|name| drop(names.claim(name)));
    let mut headings = Vec::new();
    for start in 0..events.len() {
        let Event::Start(Tag::Heading { level, id, .. }) = events[start].clone() else { continue };
        let end = start + events[start..].iter().position(ends_heading).unwrap_or(0);
        let text = plain_text(&events[start..end]);
        let id = names.claim(&id.map_or_else(|| anchor(&text), CowStr::into_string));
        let (target, label) = (escape::html(&id).to_string(), escape::html(&text).to_string());
        events[start] = Event::Html(format!("<{level} id=\"{target}\">").into());
        let link = format!("<a class=\"anchor\" href=\"#{target}\" aria-label=\"Link to: {label}\"></a>");
        events[end] = Event::Html(format!("{link}</{level}>\n").into());
        headings.push(Heading { level: level as usize, id, text });
    }
    headings
}

/// Takes each table or chart out of the paragraph that its stand-in made.
fn lift_blocks(events: &mut [Event<'_>], is_block: &dyn Fn(usize) -> bool) {
    for start in 0..events.len() {
        if let [Event::Start(Tag::Paragraph), Event::Text(text), Event::End(TagEnd::Paragraph), ..] =
            &events[start..]
            && slot::index(text).is_some_and(is_block)
        {
            events[start] = Event::Html(FIGURE.into());
            events[start + 2] = Event::Html("</div>\n".into());
        }
    }
}

const FIGURE: &str = "<div class=\"figure\">";

/// The first heading or figure outside any list, quotation or `<div>`.
fn end_of_lead(events: &[Event<'_>]) -> usize {
    let (mut depth, mut open_tags) = (0, 0);
    let starts_body = |event: &Event<'_>| {
        match event {
            Event::Html(html) if depth == 0 && open_tags == 0 => return html.starts_with('<'),
            Event::Start(Tag::Table(_)) if depth == 0 && open_tags == 0 => return true,
            Event::Html(html) if depth > 0 => open_tags += container_balance(html),
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        false
    };
    events.iter().position(starts_body).unwrap_or(events.len())
}

fn container_balance(html: &str) -> isize {
    let count = |text: String| html.matches(&text).count() as isize;
    let balance = |tag: &str| count(format!("<{tag}")) - count(format!("</{tag}"));
    ["div", "details", "section", "figure", "aside", "blockquote"].into_iter().map(balance).sum()
}

fn relink<'a>(mut event: Event<'a>, path: &str) -> Event<'a> {
    if let Event::Start(Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. }) =
        &mut event
        && *link_type != pulldown_cmark::LinkType::Email
    {
        *dest_url = links::rewrite(dest_url, path, "html").into();
    }
    event
}

/// Writes table tags with classes, as the `style` attributes of the usual ones break a strict CSP.
#[derive(Default)]
struct Tables {
    count: usize,
    alignments: Vec<Alignment>,
    column: usize,
    in_head: bool,
}

impl Tables {
    fn restyle<'a>(&mut self, event: Event<'a>) -> Event<'a> {
        let html = match event {
            Event::Start(Tag::Table(alignments)) => {
                (self.alignments, self.count) = (alignments, self.count + 1);
                let label = format!("Table {}", self.count);
                format!("<section class=\"table\" tabindex=\"0\" aria-label=\"{label}\"><table>")
            }
            Event::End(TagEnd::Table) => "</tbody></table></section>\n".into(),
            Event::Start(Tag::TableHead) => self.row(true, "<thead><tr>"),
            Event::End(TagEnd::TableHead) => "</tr></thead><tbody>\n".into(),
            Event::Start(Tag::TableRow) => self.row(false, "<tr>"),
            Event::Start(Tag::TableCell) => self.cell(),
            Event::End(TagEnd::TableCell) => if self.in_head { "</th>" } else { "</td>" }.into(),
            other => return other,
        };
        Event::Html(html.into())
    }

    fn row(&mut self, in_head: bool, tags: &str) -> String {
        (self.in_head, self.column) = (in_head, 0);
        tags.into()
    }

    fn cell(&mut self) -> String {
        let class = match self.alignments.get(self.column) {
            Some(Alignment::Right) => " class=\"right\"",
            Some(Alignment::Center) => " class=\"center\"",
            _ => "",
        };
        self.column += 1;
        if self.in_head { format!("<th scope=\"col\"{class}>") } else { format!("<td{class}>") }
    }
}

/// What to put before each later line of a block that starts after `before`, to stay in its list or quotation.
/// `None` if `before` has words in it.
pub(crate) fn continuation(before: &str) -> Option<String> {
    let is_bullet = |word: &str| {
        let number = word.strip_suffix(['.', ')']).filter(|digits| !digits.is_empty());
        matches!(word, "-" | "*" | "+")
            || number.is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_digit()))
    };
    let before = before.trim_start_matches('\u{feff}');
    let is_margin = before.replace('>', " ").split_whitespace().all(is_bullet);
    is_margin.then(|| before.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect())
}

/// `text` with `margin` at the start of every line but the first, and `line_end` between lines.
pub(crate) fn indented(text: &str, margin: &str, line_end: &str) -> String {
    let mut lines = text.split('\n').peekable();
    let mut result = lines.next().unwrap_or_default().to_string();
    while let Some(line) = lines.next() {
        let is_blank = line.is_empty() && lines.peek().is_some();
        result.extend([line_end, if is_blank { margin.trim_end() } else { margin }, line]);
    }
    result
}

/// The bytes of `text` that are code.
pub(crate) fn code_ranges(text: &str) -> Vec<Range<usize>> {
    let is_code = |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    Parser::new_ext(text, OPTIONS)
        .into_offset_iter()
        .filter(|(event, _)| is_code(event))
        .map(|(_, range)| range)
        .collect()
}

/// Whether `offset` is in one of `ranges`, which are in order.
pub(crate) fn is_within(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges
        .get(ranges.partition_point(|range| range.end <= offset))
        .is_some_and(|range| range.contains(&offset))
}

/// `text` with no two empty lines together outside code. Templates leave them.
pub(crate) fn without_spare_lines(text: &str) -> String {
    let code = code_ranges(text);
    let is_spare = |offset: usize| text[..offset].ends_with("\n\n") && !is_within(&code, offset);
    text.char_indices().filter(|&(offset, c)| c != '\n' || !is_spare(offset)).map(|(_, c)| c).collect()
}
