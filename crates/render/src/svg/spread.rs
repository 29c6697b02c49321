//! The spread under a headline: the accelerators along one line, with the lowest and the highest at its ends.

use wattsheet_core::estimate::Median;
use wattsheet_core::number::energy;
use wattsheet_core::{Run, everyday, naming};

use super::axis::Axis;
use super::canvas::{Canvas, Lettering, Stroke};
use super::figure::Panel;
use super::panels::legend;
use super::words::Tip;

/// The line's height, in pixels down.
const LINE: f64 = 24.0;
/// The share of a phone's width that a character takes at most.
const CHARACTER: f64 = 0.026;
/// Two names of this length fit a phone.
const LONGEST_NAME: usize = 18;

/// For a page. It takes two accelerators or more.
pub(crate) fn draw(median: &Median) -> Option<Panel> {
    let [(least, low), between @ .., (most, high)] = &median.counted[..] else { return None };
    let axis = Axis::log_between(*low, *high);
    let x = |wh: f64| 0.015 + 0.97 * axis.share(wh);
    let mut canvas = Canvas::new("", None);
    canvas.line((x(*low), LINE), (x(*high), LINE), Stroke::Axis);

    let (first, last) = (name(least.fit.run()), name(most.fit.run()));
    canvas.text((0.0, LINE - 12.0), Lettering::Bold, &first);
    canvas.text((1.0, LINE - 12.0), Lettering::Figure, &last);
    let mut free = [width(&first), 1.0 - width(&last)];
    for (estimate, wh) in between {
        label_if_free(&mut canvas, &mut free, (x(*wh), LINE - 12.0), &name(estimate.fit.run()));
    }

    let (first, last) = (energy(*low), energy(*high));
    canvas.text((0.0, LINE + 21.0), Lettering::Bold, &first);
    canvas.text((1.0, LINE + 21.0), Lettering::Figure, &last);
    canvas.line((x(median.wh), LINE - 8.0), (x(median.wh), LINE + 8.0), Stroke::Mark);
    let (left, middle, right) = (width(&first), x(median.wh), 1.0 - width(&last));
    label_if_free(&mut canvas, &mut [left, right], (middle, LINE + 21.0), "median");
    let half = width("median") / 2.0;
    let mut wider_gap = if middle < 0.5 { [middle + half, right] } else { [left, middle - half] };
    let centre = wider_gap[0].midpoint(wider_gap[1]);
    label_if_free(&mut canvas, &mut wider_gap, (centre, LINE + 21.0), "log scale");

    let runs: Vec<&Run> = median.counted.iter().map(|(estimate, _)| estimate.fit.run()).collect();
    let legend = legend(&runs);
    for (run, (_, wh)) in runs.iter().zip(&median.counted) {
        if let Some(entry) = legend.iter().find(|entry| entry.key == naming::series(run)) {
            canvas.marker(
                (x(*wh), LINE),
                entry.style,
                &Tip::plain(format!("{}: {}", entry.name, energy(*wh))),
            );
        }
    }
    Some(Panel { height: LINE + 26.0, ..canvas.panel })
}

/// Labels come from left to right. `free` is the stretch that none has taken yet.
fn label_if_free(canvas: &mut Canvas, free: &mut [f64; 2], (x, y): (f64, f64), label: &str) {
    let half = width(label) / 2.0;
    if free[0] <= x - half && x + half <= free[1] {
        canvas.text((x, y), Lettering::Centred, label);
        free[0] = x + half;
    }
}

fn width(label: &str) -> f64 {
    CHARACTER * (label.chars().count() as f64 + 0.5)
}

fn name(run: &Run) -> String {
    let name = everyday::series(run);
    if name.chars().count() <= LONGEST_NAME {
        name
    } else {
        name.chars().take(LONGEST_NAME - 1).chain(['…']).collect()
    }
}
