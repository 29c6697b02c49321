//! `wattsheet chart`: an SVG.

mod power;

use wattsheet_core::compare::Sides;
use wattsheet_core::keys::{Key, KeyKind};
use wattsheet_core::{Advice, Chart, Error, Result, Setting, View};
use wattsheet_render::{Kind, svg};
use wattsheet_site::Gate;

use crate::args::input::{InputArgs, Inputs};
use crate::args::keys::{self, KeyArgs, Scope};
use crate::args::measurements;
use crate::commands::Status;
use crate::io::{console, demo};

const EXAMPLES: &str = "\
Examples:
  wattsheet chart --demo --model gptoss > frontier.svg
  wattsheet chart results/ --chart bars --at-speed 50 > bars.svg
  wattsheet chart --demo --chart drivers --input-words 150 --output-words 400 > drivers.svg
  wattsheet chart before.json after.json --chart compare > change.svg
  wattsheet chart measured/ --chart power > power.svg";

/// Draw an SVG: energy against speed, bars at a speed, before and after, over time, a power log, or what moves one figure
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("at-speed", keys::as_answer_speed))]
pub struct Args {
    /// Whose data it is, for the caption
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    keys: KeyArgs<Self>,
}

impl Scope for Args {
    fn takes(key: &Key) -> bool {
        keys::is_filter(key)
            || keys::is_power(key)
            || key.describes_one_query()
            || matches!(key.name, "chart" | "baseline" | "at-speed")
    }
}

impl Args {
    pub fn run(self) -> Result<Status> {
        self.input.with(|input| self.report(input))
    }

    fn report(&self, input: &Inputs<'_>) -> Result<Status> {
        let view = self.keys.view_for(input)?;
        self.refuse_idle_query(&view)?;
        let credit = self.credit(input);
        if view.element.chart == Chart::Power {
            console::print(power::draw(input, &self.input.reading, &view, &credit)?)?;
            return Ok(Status::Done);
        }
        let dataset =
            if view.element.chart == Chart::Compare { input.load_sides()? } else { input.load()? };
        // A chart is made to be published.
        let gate = Gate::default();
        let (view, dataset) = gate.chart(dataset, &view, &demo::has_file(self.input.demo))?;
        console::warn_of_all(&gate.take_warnings());
        console::print(svg::chart(&dataset, &view, Sides::Detect, &credit)?)?;
        measurements::note_ignored(&dataset, &view);
        input.warn_of_assumptions(&view, &dataset.hardware());
        input.warn_of_outdated(Kind::Chart, &dataset, &view);
        Ok(Status::Done)
    }

    /// Only the drivers are of one query. The other charts show the benchmarks' own lengths.
    fn refuse_idle_query(&self, view: &View) -> Result<()> {
        let flags = self.keys.view().unwrap_or_default();
        match flags.pairs_of(KeyKind::Query).next() {
            Some((name, _)) if view.element.chart != Chart::Drivers => {
                let error = Error::new(format!(
                    "`{name}` has no effect on the chart `{}`",
                    view.element.chart.as_str()
                ));
                Err(error.fix(Advice::new().pass(Setting::element("chart", "drivers"))))
            }
            _ => Ok(()),
        }
    }

    fn credit(&self, input: &Inputs<'_>) -> String {
        match (&self.credit, input.site_credit().as_str()) {
            (Some(credit), _) => credit.clone(),
            _ if self.input.demo => demo::CREDIT.into(),
            (_, "") => String::new(),
            (_, credit) => format!("Data: {}.", credit.trim_end_matches('.')),
        }
    }
}
