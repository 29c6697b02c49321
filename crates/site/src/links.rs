//! Links between pages: written as paths of Markdown files, made relative, and checked.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Parser, Tag};
use wattsheet_core::{Error, Result, suggest};

use crate::project::Files;
use crate::text::{Lines, place};
use crate::{markdown, paths};

const LISTED_BROKEN: usize = 20;

/// A link that an author wrote, as the output has it.
pub(crate) struct Link {
    file: String,
    line: usize,
    page: String,
    written: String,
    url: String,
}

fn is_external(url: &str) -> bool {
    let before_path = url.split(['/', '?', '#']).next().unwrap_or_default();
    url.starts_with("//") || before_path.contains(':')
}

/// The path of a URL, and its query and fragment.
fn split(url: &str) -> (&str, &str) {
    url.split_at(url.find(['?', '#']).unwrap_or(url.len()))
}

/// `url` for the page at `page`: relative, and naming a file, so that it also works from disk.
pub(crate) fn rewrite(url: &str, page: &str, extension: &str) -> String {
    let (path, rest) = split(url);
    if is_external(url) || path.is_empty() {
        return url.into();
    }
    let from_root = path.strip_prefix("@/").or(path.strip_prefix('/'));
    let mut path = from_root.map_or(path.into(), |path| format!("{}{path}", paths::to_root(page)));
    if matches!(paths::file_name(&path), "" | "." | "..") {
        path = paths::join(&path, "index.md");
    }
    match path.strip_suffix(".md") {
        Some(stem) => format!("{stem}.{extension}{rest}"),
        None => format!("{path}{rest}"),
    }
}

/// `markdown` with its links rewritten for Markdown output.
pub(crate) fn rewrite_markdown(markdown: &str, page: &str) -> String {
    let parser = Parser::new_ext(markdown, markdown::OPTIONS);
    let definitions = parser.reference_definitions().iter();
    let mut links: Vec<(String, Range<usize>)> =
        definitions.map(|(_, link)| (link.dest.to_string(), link.span.clone())).collect();
    links.extend(
        parser.into_offset_iter().filter_map(|(event, range)| Some((destination(&event)?.into(), range))),
    );
    let mut places: Vec<(usize, String)> = links
        .into_iter()
        .filter_map(|(url, range)| Some((range.start + markdown[range].rfind(&url)?, url)))
        .collect();
    places.sort();
    let (mut text, mut done) = (String::new(), 0);
    for (start, url) in places {
        if start >= done {
            text.extend([&markdown[done..start], &rewrite(&url, page, "md")]);
            done = start + url.len();
        }
    }
    text + &markdown[done..]
}

fn destination<'a>(event: &'a Event<'_>) -> Option<&'a str> {
    match event {
        Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => None,
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    }
}

/// The internal links of a Markdown file, but for those in the `skipped` bytes, which are in order.
pub(crate) fn collect(
    file: &str,
    text: &str,
    page: &str,
    extension: &str,
    skipped: &[Range<usize>],
) -> Vec<Link> {
    let lines = Lines::new(text);
    let body = crate::front_matter::body_start(text);
    let mut links = Vec::new();
    for (event, range) in Parser::new_ext(&text[body..], markdown::OPTIONS).into_offset_iter() {
        let start = body + range.start;
        if markdown::is_within(skipped, start) {
            continue;
        }
        let mut add = |written: &str, url: String| {
            links.push(Link {
                file: file.into(),
                line: lines.number(start),
                page: page.into(),
                written: written.into(),
                url,
            });
        };
        if let Some(url) = destination(&event) {
            add(url, rewrite(url, page, extension));
        } else if let Event::Html(html) | Event::InlineHtml(html) = &event {
            attributes(html, "href").chain(attributes(html, "src")).for_each(|url| add(url, url.into()));
        }
    }
    links.retain(|link| !is_external(&link.url));
    links
}

/// The values of the attribute `name` in the tags of `html`.
fn attributes<'a>(html: &'a str, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let opening = format!(" {name}=\"");
    let tags = html.split('<').skip(1).filter(|tag| tag.starts_with(|c: char| c.is_ascii_alphabetic()));
    tags.filter_map(move |tag| tag.split('>').next()?.split_once(&opening)?.1.split('"').next())
}

/// One error for all the links that lead nowhere in `files`.
pub(crate) fn check(links: &[Link], files: &Files) -> Result<()> {
    let mut anchors = HashMap::new();
    let mut broken = links.iter().filter_map(|link| {
        let error = link.check(files, &mut anchors).err()?;
        Some(error.in_file(&link.file).at(place(link.line)))
    });
    let Some(mut first) = broken.next() else { return Ok(()) };
    first.fix.extend(broken.take(LISTED_BROKEN).map(|error| format!("\n{error}")));
    Err(first)
}

impl Link {
    fn check(&self, files: &Files, anchors: &mut HashMap<String, HashSet<String>>) -> Result<()> {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (path, rest) = split(&self.url);
        let target = match path {
            "" => self.page.clone(),
            _ => paths::join(paths::folder(&self.page), &decode(path)),
        };
        let content = files.get(&target).ok_or_else(|| self.leads_nowhere(&target, files))?;
        let fragment = rest.split_once('#').map(|(_, fragment)| decode(fragment)).unwrap_or_default();
        if fragment.is_empty() || fragment == "top" || !(target.ends_with(".html") || target.ends_with(".md"))
        {
            return Ok(());
        }
        let known = anchors.entry(target.clone()).or_insert_with(|| anchors_of(&target, content));
        if known.contains(&fragment) {
            return Ok(());
        }
        let mut known: Vec<&str> = known.iter().map(String::as_str).collect();
        known.sort_unstable();
        Err(Error::new(format!("the link to `{}` names no heading of {target}", self.written))
            .fix(nearest(&fragment, &known).unwrap_or("link to a heading that the page has".into())))
    }

    fn leads_nowhere(&self, target: &str, files: &Files) -> Error {
        let known: Vec<&str> = files.iter().map(|(path, _)| path).collect();
        let advice = nearest(target, &known);
        Error::new(format!("the link to `{}` is broken: the site has no {target}", self.written))
            .fix(advice.unwrap_or("name a page as in other.md, or a file under content/ or static/".into()))
    }
}

fn nearest(word: &str, known: &[&str]) -> Option<String> {
    Some(suggest(word, known)).filter(|advice| advice.ends_with('?'))
}

fn anchors_of(path: &str, content: &[u8]) -> HashSet<String> {
    let mut html = String::from_utf8_lossy(content).into_owned();
    if path.ends_with(".md") {
        let page = markdown::render(&html, path, &|_| false);
        html = page.lead + &page.body;
    }
    attributes(&html, "id").chain(attributes(&html, "name")).map(String::from).collect()
}
