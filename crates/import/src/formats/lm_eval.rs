//! lm-evaluation-harness: scores, not runs.

use wattsheet_core::Score;

use crate::json::Object;
use crate::scores::Scored;
use crate::table::Table;
use crate::{numbers, text};

fn finite(value: &str) -> Option<f64> {
    numbers::parse(value).filter(|value| value.is_finite())
}

fn metric_name(metric: &str, filter: &str) -> String {
    if matches!(filter, "" | "none") {
        text::tidy(metric).into()
    } else {
        text::tidy(&format!("{metric},{filter}")).into()
    }
}

/// The model in `--model_args`, or in the line that the harness prints above its table.
pub(crate) fn model_in(arguments: &str) -> Option<&str> {
    let mut words =
        arguments.split([',', ' ', '(', ')', '{', '}', '"', '\'', '=', ':']).filter(|word| !word.is_empty());
    words.find(|word| matches!(*word, "pretrained" | "model"))?;
    words.next().filter(|name| !name.contains('$'))
}

pub(super) fn read_object(object: &Object) -> Option<Scored> {
    let tasks = object.object("results").filter(|_| {
        ["versions", "n-shot", "configs", "config.model_args", "model_name"]
            .iter()
            .any(|mark| object.has(mark))
    })?;
    let mut scores = Vec::new();
    for (task, metrics) in tasks.members.iter().filter_map(|(task, metrics)| Some((task, metrics.object()?)))
    {
        for (key, value) in metrics.members.iter().take(64) {
            let Some((metric, filter)) =
                key.split_once(',').filter(|(metric, _)| !metric.ends_with("_stderr"))
            else {
                continue;
            };
            let stderr =
                metrics.member(&format!("{metric}_stderr,{filter}")).and_then(|stderr| finite(stderr.text()));
            scores.extend(
                finite(value.text())
                    .map(|value| Score::new(text::tidy(task), metric_name(metric, filter), value, stderr)),
            );
        }
    }
    let names = [
        model_in(object.text("config.model_args")).unwrap_or(""),
        object.text("config.model_args.pretrained"),
        object.text("config.model_args.model"),
        object.text("model_name"),
    ];
    let model = names.into_iter().find(|name| !name.is_empty()).unwrap_or("").to_string();
    (!scores.is_empty()).then(|| Scored { line: object.line, model, scores, ..Scored::default() })
}

/// The scores of a console table. Its `Groups` table only repeats some of them.
pub(crate) fn read_table(table: &Table) -> Option<Scored> {
    let (tasks, metric, value) =
        (table.column("tasks").or(table.column("task"))?, table.column("metric")?, table.column("value")?);
    let (filters, stderr) = (table.column("filter"), table.column("stderr"));
    let (mut task, mut filter) = ("", "");
    let mut scores = Vec::new();
    for row in table.rows.iter().filter(|row| !row.is_cut) {
        task = Some(row.cell(Some(tasks)).trim_start_matches(['-', ' ']))
            .filter(|name| !name.is_empty())
            .unwrap_or(task);
        filter = Some(row.cell(filters)).filter(|name| !name.is_empty()).unwrap_or(filter);
        let name = metric_name(row.cell(Some(metric)), filter);
        scores.extend(
            finite(row.cell(Some(value)))
                .map(|value| Score::new(task, name, value, finite(row.cell(stderr)))),
        );
    }
    Some(Scored { line: table.rows.first()?.line, scores, ..Scored::default() })
}
