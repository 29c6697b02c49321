//! What must hold for any input, shared by the targets.

use std::sync::LazyLock;

use wattsheet_core::{Dataset, Fact, Table, Value, View};
use wattsheet_import::Options;

/// Lenient options, so that reading goes on past a fault, with limits small enough to be met.
pub fn options() -> Options {
    let mut options = Options::default();
    options.lenient = true;
    options.require_energy = false;
    options.limits.unpacked_bytes = 1 << 20;
    options.limits.runs = 2000;
    options
}

/// Reads `bytes` leniently and strictly. Neither may panic or give a figure that cannot be true, and strict
/// reading must not lose a run that lenient reading finds.
pub fn read(bytes: &[u8], mut options: Options) {
    let lenient = wattsheet_import::read("input", bytes, &options).unwrap_or_default();
    for run in lenient.dataset.runs() {
        assert!(run.gpu_seconds().is_none_or(|seconds| seconds.is_finite() && seconds > 0.0));
        assert!(Fact::ALL.iter().filter_map(|&fact| run.number(fact)).all(f64::is_finite));
        assert!(run.scores().iter().all(|score| score.value.is_finite()));
        run.findings();
    }
    tabulate(&lenient.dataset, &View::default());
    options.lenient = false;
    options.require_energy = true;
    if let Ok(strict) = wattsheet_import::read("input", bytes, &options) {
        assert_eq!(strict.dataset.runs().len(), lenient.dataset.runs().len());
        assert!(strict.dataset.runs().iter().all(|run| run.gpu_seconds().is_some()));
    }
}

/// A few runs to try keys and packs on.
pub fn sample() -> &'static Dataset {
    const RUNS: &str = "model,precision,hardware,gpus,conc,isl,osl,total_tok_s,tpot_ms,date\n\
                        m,fp8,h200,8,4,1024,1024,900,10,2026-01-05\n\
                        m,fp8,h200,8,64,1024,1024,5000,30,2026-01-05\n\
                        m,fp4,b200,4,8,8192,1024,9000,8,2026-01-06\n";
    static SAMPLE: LazyLock<Dataset> =
        LazyLock::new(|| wattsheet_import::read("sample", RUNS.as_bytes(), &options()).unwrap().dataset);
    &SAMPLE
}

/// Makes the table, in which no number may be NaN or infinite, and no energy negative.
pub fn tabulate(dataset: &Dataset, view: &View) {
    let Ok(table) = Table::new(dataset, view) else { return };
    table.caption();
    for (row, column) in
        table.rows.iter().flat_map(|row| table.columns.iter().map(move |column| (row, column)))
    {
        if let Value::Number(number) = column.value(row, &table.assumptions) {
            assert!(
                number.is_finite() && (number >= 0.0 || column.id() != "wh"),
                "{} is {number}",
                column.id()
            );
        }
    }
}
