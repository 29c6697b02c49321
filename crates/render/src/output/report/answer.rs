//! The median of the accelerators and what moves it, in everyday words. Pages, pictures and Markdown share them.

use wattsheet_core::estimate::{Bar, Drivers, Median, QueryKind, Tokens};
use wattsheet_core::number::{self, counted, energy, grouped, plain, significant};
use wattsheet_core::{Fact, Run, everyday, notes, reference};

use super::wh_range;
use crate::output::document::{Block, Document};
use crate::output::sheet::{Heading, Sheet};

pub(crate) const PUBLISHED_TITLE: &str = "What others have published";
pub(crate) const PUBLISHED_CAVEAT: &str =
    "Their models, lengths and boundaries differ, so they give a scale and not a ranking.";
pub(crate) const DRIVERS_EXPLAINED: &str =
    "Each bar changes one thing alone, like against like, on a logarithmic scale.";

/// The query in two parts, of which the second is the model: `A short question to` and `DeepSeek R1`.
pub(crate) fn subject(median: &Median) -> (&'static str, String) {
    let all = &median.all;
    let tokens = Tokens { input: all.input_tokens, cached: all.cached_tokens, output: all.output_tokens };
    (QueryKind::of(tokens).map_or("One query to", |kind| kind.subject), model(median.run()))
}

/// A run that does not name its model is known by its file.
pub(crate) fn model(run: &Run) -> String {
    let name = everyday::model(run);
    match run.text(Fact::Model) {
        "" if name.is_empty() => "an unnamed model".into(),
        "" => format!("the model of {name}"),
        _ => name,
    }
}

/// `A short question to DeepSeek R1 takes about 0.89 Wh.`
pub(crate) fn headline(median: &Median) -> String {
    let (query, model) = subject(median);
    format!("{query} {model} takes about {}.", energy(median.wh))
}

/// What the figure is, and what it holds for.
pub(crate) fn scope(median: &Median) -> String {
    let all = &median.all;
    let which = match &median.counted[..] {
        [(only, _)] => format!("On one accelerator, the {}", everyday::series(only.fit.run())),
        several if median.too_slow().is_empty() => {
            format!("The median of {} accelerators (AI chips)", several.len())
        }
        several => format!("The median of {} accelerators (AI chips) that are fast enough", several.len()),
    };
    let cached = if all.cached_tokens > 0.0 {
        format!(" ({} cached)", grouped(all.cached_tokens))
    } else {
        String::new()
    };
    format!(
        "{which}, for {} in{cached} and {} out, at {} tokens a second, {}.",
        counted(all.input_tokens as usize, "token"),
        grouped(all.output_tokens),
        plain(all.speed),
        all.assumptions.load_in_words()
    )
}

/// Who is at each end, where there are two ends.
pub(crate) fn spread(median: &Median) -> Option<String> {
    let [(least, low), .., (most, high)] = &median.counted[..] else { return None };
    let [least, most] = [least, most].map(|estimate| everyday::series(estimate.fit.run()));
    Some(format!("From {} on the {least} to {} on the {most}.", energy(*low), energy(*high)))
}

/// How sure the figure is, and what it leaves out.
pub(crate) fn remarks(median: &Median) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(range) = median.range.map(wh_range).filter(|range| *range != number::wh(median.wh)) {
        remarks.push(format!("For the estimate's own error, allow {range} Wh."));
    }
    if median.counted.iter().any(|(estimate, _)| estimate.wh.is_none()) {
        remarks.push("It takes one flat price a token, as these runs cannot tell input from output.".into());
    }
    let too_slow: Vec<String> = median.too_slow().into_iter().map(everyday::hardware_name).collect();
    if !too_slow.is_empty() {
        remarks.push(format!("Left out as too slow: {}.", too_slow.join(", ")));
        remarks.push("At a lower speed more would count, which can raise the median.".into());
    }
    remarks.extend(on_precisions(median));
    remarks
}

fn on_precisions(median: &Median) -> Option<String> {
    let runs = median.counted.iter().map(|(estimate, _)| estimate.fit.run());
    let others: Vec<String> = runs
        .filter(|run| run.text(Fact::Precision) != median.precision)
        .map(|run| format!("the {} at {}", everyday::series(run), precision(run.text(Fact::Precision))))
        .collect();
    let usual = precision(&median.precision);
    match others.len() {
        0 if median.precision.is_empty() => None,
        0 => Some(format!("The model runs at {usual} precision.")),
        all if all == median.counted.len() => Some(format!("Precision: {}.", others.join(", "))),
        _ => Some(format!("Precision: {}, the rest at {usual}.", others.join(", "))),
    }
}

fn precision(id: &str) -> String {
    if id.is_empty() { "an unstated one".into() } else { everyday::precision_name(id) }
}

/// The assumptions behind the median.
pub(crate) fn assumed(median: &Median) -> String {
    let all = &median.all;
    let mut runs = median.counted.iter().flat_map(|(each, _)| &each.fit.rows).flat_map(|row| row.rests_on());
    let mut text = all.assumptions.in_words(&median.hardware());
    text.extend(notes::on_wall(&mut runs, &all.assumptions).into_iter().flat_map(|note| [" ", note]));
    text
}

/// A chart's title, which names the figure that its bars move.
pub(crate) fn drivers_title(median: &Median) -> String {
    let (query, model) = subject(median);
    format!("{query} {model}: what moves it")
}

/// A bar's ends in words, with what holds for both.
pub(crate) fn ends(Bar { driver, scope, .. }: &Bar) -> String {
    let comma = if scope.is_empty() { "" } else { ", " };
    // The unit that both ends have is said once: `25 to 75 tokens a second`.
    let (low, high) = (&driver.low.choice, &driver.high.choice);
    let low = match (low.split_once(' '), high.split_once(' ')) {
        (Some((figure, unit)), Some((_, other))) if driver.id == "at-speed" && unit == other => figure,
        _ => low,
    };
    format!("From {low} to {high}{comma}{scope}")
}

/// Such as `2.1×`.
pub(crate) fn ratio(bar: &Bar) -> String {
    let ratio = bar.driver.ratio();
    significant(ratio, if ratio < 1.1 { 3 } else { 2 }) + "×"
}

/// Names each driver that has no bar, with the reason; or nothing.
pub(crate) fn untold(drivers: &Drivers) -> String {
    let each: Vec<String> = drivers
        .untold
        .iter()
        .map(|untold| format!("{} ({})", untold.name.to_ascii_lowercase(), untold.reason))
        .collect();
    if each.is_empty() { String::new() } else { format!("Not shown: {}.", each.join("; ")) }
}

/// How far each choice and assumption moves the median, and the published figures.
pub fn drivers(drivers: &Drivers) -> Document<'static> {
    let headings = vec![
        Heading::text("driver", "What changes"),
        Heading::number("low_wh", "Down to"),
        Heading::number("high_wh", "Up to"),
        Heading::number("ratio", "Ratio"),
        Heading::text("choices", "Between"),
    ];
    let row = |bar: &Bar| {
        vec![
            bar.driver.name.into(),
            energy(bar.driver.low.wh),
            energy(bar.driver.high.wh),
            ratio(bar),
            ends(bar),
        ]
    };
    let median = &drivers.median;
    let mut document = Document::default();
    document.push(Block::Paragraph([headline(median), scope(median)].join(" ")));
    if !drivers.bars.is_empty() {
        document.push(Block::Sheet(
            "What moves it",
            Sheet::new(headings, drivers.bars.iter().map(row).collect()),
        ));
    }
    document.push(Block::Paragraph([untold(drivers), assumed(median)].join(" ").trim().into()));
    document.push(Block::Paragraph(format!("{PUBLISHED_TITLE}. {PUBLISHED_CAVEAT}")));
    let line = |figure: reference::Published| {
        format!("{}: {}, {}. {}", published_wh(&figure), figure.who, figure.date, figure.boundary)
    };
    document.push(Block::Notes(reference::published().map(line).collect()));
    document
}

pub(crate) fn published_wh(figure: &reference::Published) -> String {
    significant(figure.wh, 2) + " Wh"
}
