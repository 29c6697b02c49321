//! Tables as CSV: unrounded, one id a column, and an empty cell for what is unknown.

use wattsheet_core::{Column, Fact, Table, Value, View};

use crate::escape;

/// The columns that come first, and always.
const LEADING: &str = "id config label model precision hardware framework workload gpus concurrency isl osl \
    total_tok_s_per_gpu speed e2el_s ttft_s kw_per_gpu wh ps5_min lengths findings nominal_isl nominal_osl mean_isl mean_osl";

/// The view's `columns` if it names any. Otherwise every fact, so that the file can be read back, and the
/// assumptions that `kw_per_gpu` does not show.
pub fn table(table: &Table, view: &View) -> String {
    let assumptions = &table.assumptions;
    let mut columns = table.columns.clone();
    let mut constants: Vec<(&str, String)> = Vec::new();
    if view.get("columns").is_none() {
        let is_stated = |fact: &&Fact| {
            table
                .rows
                .iter()
                .any(|row| row.run().stated(**fact).is_some() || !row.run().text(**fact).is_empty())
        };
        let facts = Fact::ALL.iter().filter(is_stated).copied().map(Column::Fact);
        let shown = table
            .columns
            .iter()
            .copied()
            .filter(|column| *column != Column::Details || table.at_speed.is_some());
        columns.clear();
        for column in
            LEADING.split_ascii_whitespace().filter_map(|id| Column::parse(id).ok()).chain(shown).chain(facts)
        {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        let always = ["power-set", "utilization", "idle"].map(|key| (key, view.value(key)));
        let given = ["overhead", "pue", "grid", "water", "price", "currency", "at-speed"]
            .map(|key| Some((key, view.get(key)?)));
        constants.extend(
            always
                .into_iter()
                .chain(given.into_iter().flatten())
                .map(|(key, value)| (key, escape::csv(value))),
        );
    }
    let headings = columns.iter().map(|column| column.id()).chain(constants.iter().map(|(key, _)| *key));
    let mut out = headings.collect::<Vec<_>>().join(",") + "\n";
    for row in &table.rows {
        let cell = |column: &Column| match column.value(row, assumptions) {
            Value::Number(number) => number.to_string(),
            Value::Text(text) => escape::csv(&text),
            _ => String::new(),
        };
        out += &columns
            .iter()
            .map(cell)
            .chain(constants.iter().map(|(_, value)| value.clone()))
            .collect::<Vec<_>>()
            .join(",");
        out.push('\n');
    }
    out
}
