//! From power and time to every figure of a row.

use wattsheet_core::check::Rule;
use wattsheet_core::power::{Basis, Boundary};
use wattsheet_core::power_log::{Trace, working};
use wattsheet_core::{Column, Fact, PowerSet, Reach, Row, Table, View, reference};

use crate::support::{assert_close, dataset, energies, run, view};

/// A query of 300 tokens in and 100 out that takes 3 s of one GPU.
const QUERY: &str = "gpus=3 isl=300 osl=100 total_tok_s=400";

#[test]
fn every_column_follows_from_wh_by_its_own_formula() {
    let view =
        view("kw.h200=2.4 utilization=0.5 idle=0.25 pue=1.25 grid=300 water=3 price=0.2 equivalent=kettle");
    let run = run(QUERY);
    let row = Row::new(&run, &view.assumptions).unwrap();
    let kettle = reference::equivalents().find(|thing| thing.id == "kettle").unwrap();
    let figures = [
        ("kw_per_gpu", 2.4),
        ("wh", 2.5),
        ("wh_half", 3.5),
        ("wh_per_m_tokens", 6250.0),
        ("j_per_output_token", 90.0),
        ("ps5_min", 0.75),
        ("equivalent", kettle.amount(1.0) * 2.5),
        ("gco2e", 0.75),
        ("water_ml", 6.0),
        ("cost", 0.0005),
        ("nominal_isl", 300.0),
        ("nominal_osl", 100.0),
        ("gpus", 3.0),
    ];
    for (id, figure) in figures {
        assert_close(Column::parse(id).unwrap().number(&row, &view.assumptions).unwrap(), figure);
    }
    let shown: Vec<&str> = view.columns()[6..].iter().map(|column| column.id()).collect();
    assert_eq!(shown, ["equivalent", "gco2e", "water_ml", "cost"]);
    assert_eq!(View::default().columns(), Column::PUBLISHED);
}

#[test]
fn each_column_rounds_by_its_own_rule() {
    let cases = [
        ("speed", 0.0, "0.0"),
        ("speed", 0.0456, "0.046"),
        ("speed", 0.1, "0.1"),
        ("e2el_s", 12.34, "12.3"),
        ("ttft_s", 12.345678, "12.35"),
        ("gpus", 12345.6, "12346"),
        ("concurrency", 7.6, "8"),
        ("wh", 12.34, "12.3"),
        ("wh_half", 0.123, "0.12"),
        ("isl", 12.345678, "12.35"),
        ("kw_per_gpu", 1.5, "1.5"),
        ("gco2e", 0.0123456, "0.0123"),
    ];
    for (id, value, shown) in cases {
        assert_eq!(Column::parse(id).unwrap().round(value), shown, "{id}");
    }
}

#[test]
fn a_cell_says_what_is_a_median_or_unknown() {
    let runs = dataset(&["total_tok_s=1 median_tpot_s=0.04 ttft_s=1 failed=1 cache_hit_rate=0.5"]);
    let view = view("columns=speed,ttft_s,e2el_s,findings,framework,label,hardware,workload,lengths,load");
    let table = Table::new(&runs, &view).unwrap();
    let cells: Vec<String> =
        table.columns.iter().map(|column| column.cell(&table.rows[0], &view.assumptions)).collect();
    assert_eq!(
        cells.join("|"),
        "25.0 (median)|1.00|n/a|failed prefix-cache|n/a||h200|m 1k/1k|nominal|at full benchmark load"
    );
}

#[test]
fn a_power_figure_takes_only_the_factors_that_it_lacks() {
    let mut view = view("overhead=3 pue=1.5");
    for (boundary, facility_kw) in [(Boundary::Gpu, 9.0), (Boundary::Server, 3.0), (Boundary::Facility, 2.0)]
    {
        let mut set = PowerSet::new(boundary.as_str(), "2026", boundary, "a meter").unwrap();
        for (hardware, kw) in [("h200", 1.0), ("b200", 5.0), ("NVIDIA H200", 2.0)] {
            set.insert(hardware, kw).unwrap();
        }
        assert_eq!(set.kw.len(), 2);
        view.assumptions.custom_sets.push(set);
        view.set("power-set", boundary.as_str()).unwrap();
        assert_eq!(view.assumptions.hardware_power("h200").unwrap().facility_kw, facility_kw);
    }
    assert!(["", "tdp"].iter().all(|name| PowerSet::new(name, "", Boundary::Gpu, "").is_err()));
}

#[test]
fn a_given_figure_beats_a_measurement_which_beats_a_rating() {
    let cases = [
        ("gpu_power_w=400", "power-set=measured kw.h200=1", Basis::Given, 1.0),
        ("gpu_power_w=400", "power-set=measured kw.b200=1", Basis::Measured, 0.4),
        ("", "power-set=measured", Basis::Rated, 0.7),
        ("gpu_power_w=400", "power-set=tdp", Basis::Set, 0.7),
        ("gpu_power_w=400", "", Basis::Set, 1.73),
    ];
    for (facts, keys, basis, kw) in cases {
        let power = view(keys).assumptions.power(&run(facts)).unwrap();
        assert_eq!((power.basis, power.stated_kw), (basis, kw), "{keys}");
    }
    let runs = dataset(&[format!("{QUERY} hardware=h200"), format!("{QUERY} hardware=b200")]);
    assert_eq!(energies(&runs, "kw.h200=3 kw.b200=2.4 kw.h200=1.2"), [1.0, 2.0]);
}

#[test]
fn kw_is_refused_outside_what_an_accelerator_can_draw() {
    let advice = |kw: &str| View::default().set("kw.h200", kw).err().map(|error| error.fix);
    assert_eq!(["0.001", "20"].map(advice), [None, None]);
    let examples =
        ["0", "21", "20000", "20001"].map(|kw| advice(kw).unwrap().replace("give kilowatts, as in ", ""));
    assert_eq!(examples, ["1.5", "0.021", "20", "1.5"]);
    let warns = |kw: &str| view(&format!("kw.h200={kw}")).assumptions.low_kw_warning("h200").is_some();
    assert_eq!(["0.7", "0.71"].map(warns), [true, false]);
}

#[test]
fn a_speed_is_met_by_a_run_a_point_between_two_or_not_at_all() {
    let runs = dataset(&[
        "speed=20 total_tok_s=2048 e2el_s=50 ttft_s=10 gpu_power_w=600 framework=a",
        "speed=60 total_tok_s=1024 e2el_s=10 ttft_s=1 gpu_power_w=400 framework=b",
    ]);
    let row_at = |speed: u32| {
        let keys = format!("power-set=measured overhead=3 pue=1.5 at-speed={speed}");
        Table::new(&runs, &view(&keys)).unwrap().rows.remove(0)
    };
    let met = [10, 20, 60, 61].map(row_at).map(|row| (row.reach, row.speed(), row.wh.is_some()));
    assert_eq!(
        met,
        [
            (Reach::FasterThanAsked, 20.0, true),
            (Reach::Measured, 20.0, true),
            (Reach::Measured, 60.0, true),
            (Reach::OutOfReach, 60.0, false)
        ]
    );
    assert_eq!(row_at(61).wh_under(&view("").assumptions), None);

    let between = row_at(30);
    let point = between.run();
    let facts = [Fact::Speed, Fact::E2el, Fact::Ttft, Fact::TotalRatePerGpu];
    assert_eq!(facts.map(|fact| point.number(fact)), [30.0, 40.0, 10.0, 1792.0].map(Some));
    assert_eq!([Fact::Hardware, Fact::Framework].map(|fact| point.text(fact)), ["h200", ""]);
    assert_close(between.power.stated_kw, 0.55);
    assert_close(between.wh.unwrap(), 550.0 * 4.5 * 2048.0 / 1792.0 / 3600.0);
    assert!(between.rules().is_empty());
}

#[test]
fn a_gap_is_wide_past_twice_the_energy() {
    let is_wide = |rate: u32| {
        let runs = dataset(&[format!("speed=20 total_tok_s={rate}"), "speed=60 total_tok_s=256".into()]);
        let table = Table::new(&runs, &view("kw.h200=1.8 at-speed=30")).unwrap();
        table.rows[0].findings().iter().any(|finding| finding.rule == Rule::WideGap)
    };
    assert_eq!([512, 520].map(is_wide), [false, true]);
}

#[test]
fn a_table_counts_what_it_leaves_out() {
    let runs = dataset(&[
        "speed=20 total_tok_s=4",
        "speed=30 total_tok_s=3",
        "speed=25 total_tok_s=2",
        "total_tok_s=5",
        "label=other speed=90 total_tok_s=1 model=n",
    ]);
    let counts = |keys: &str, most: usize| {
        let table = Table::first(&runs, &view(&format!("model=m {keys}")), most).unwrap();
        [table.rows.len(), table.total_rows, table.filtered_out, table.unranked]
    };
    assert_eq!(counts("", 3), [3, 4, 1, 0]);
    assert_eq!(counts("limit=2", 9), [2, 2, 3, 0]);
    assert_eq!(counts("frontier=true", 9), [2, 2, 3, 1]);
    assert_eq!(counts("at-speed=25", 9), [1, 1, 1, 1]);
}

/// Idle, then 300 W from second 12 to 20, then idle.
fn trace() -> Trace {
    Trace::new(vec![(20.0, 300.0), (10.0, 100.0), (12.0, 300.0), (24.0, 100.0), (34.0, 100.0)]).unwrap()
}

#[test]
fn a_trace_is_integrated_as_straight_lines_between_samples() {
    let means = [(10.0, 12.0), (11.0, 12.0), (20.0, 21.0), (0.0, 99.0), (34.0, 40.0)]
        .map(|window| trace().mean_watts(window));
    assert_eq!(means, [Some(200.0), Some(250.0), Some(275.0), Some(4600.0 / 24.0), None]);
    assert_eq!(trace().mean_watts((20.0, 23.0)), Some(225.0));
    assert!(Trace::new(vec![(1.0, 5.0), (1.0, 6.0)]).is_none());
}

#[test]
fn a_trace_tells_where_it_worked_and_what_it_covers() {
    assert_eq!(trace().span(), (10.0, 34.0));
    assert_eq!(trace().active(), (12.0, 20.0));
    assert_eq!(
        Trace::new(vec![(0.0, 100.0), (1.0, 200.0), (2.0, 300.0), (3.0, 199.0)]).unwrap().active(),
        (1.0, 2.0)
    );
    assert_eq!(Trace::new(vec![(0.0, 1.0), (1.0, 9.0), (2.0, 1.0)]).unwrap().active(), (0.0, 2.0));
    assert_eq!(trace().busiest(8.0), (12.0, 20.0));
    assert_eq!(Trace::new(vec![(5.0, 1.0), (15.0, 1.0), (25.0, 9.0)]).unwrap().busiest(4.0), (21.0, 25.0));
    assert_eq!(trace().coverage((11.0, 31.0), 8.0), 13.0 / 20.0);
    assert_eq!(trace().coverage((6.0, 14.0), 60.0), 0.5);
    assert_eq!(trace().coverage((30.0, 38.0), 60.0), 0.5);
}

#[test]
fn the_working_gpus_are_those_near_the_busiest_unless_counted() {
    let traces = [199.0, 300.0, 201.0].map(|watts| Trace::new(vec![(0.0, watts), (2.0, watts)]).unwrap());
    assert_eq!(working(&traces, (0.0, 2.0), None), [(1, 300.0), (2, 201.0)]);
    assert_eq!(working(&traces, (0.0, 2.0), Some(1)), [(1, 300.0)]);
}

#[test]
fn an_everyday_range_has_one_figure_where_both_ends_round_alike() {
    let ps5 = reference::Equivalent::ps5();
    assert_eq!(
        [5.01, 10.0].map(|high| ps5.describe_range(5.0, high)),
        ["1.5 min of PS5 play", "1.5 to 3.0 min of PS5 play"]
    );
}

#[test]
fn a_row_names_its_run_by_id_config_workload_and_details() {
    let (runs, view) = (dataset(&[QUERY]), view(""));
    let row = &Table::new(&runs, &view).unwrap().rows[0];
    let texts = [
        row.run().id().to_string(),
        row.run().config().to_string(),
        "300/100".into(),
        "h200 (3 GPUs)".into(),
    ];
    for (column, text) in
        [Column::Id, Column::Config, Column::Workload, Column::Details].into_iter().zip(texts)
    {
        assert_eq!(column.value(row, &view.assumptions), wattsheet_core::Value::Text(text.into()));
    }
}

#[test]
fn a_whole_table_has_the_order_of_its_first_rows() {
    let lines: Vec<String> = (0..40)
        .map(|run| format!("label=l{} speed={} total_tok_s={}", run % 7, 10 + run % 3, 1 + run % 4))
        .collect();
    let runs = dataset(&lines.iter().map(String::as_str).collect::<Vec<_>>());
    for sort in ["wh", "-wh", "speed", "-speed,label", "ttft_s"] {
        let view = view(&format!("sort={sort}"));
        let order = |most| {
            Table::first(&runs, &view, most)
                .unwrap()
                .rows
                .iter()
                .map(|row| row.run().id())
                .collect::<Vec<_>>()
        };
        assert_eq!(order(40)[..39], order(39), "{sort}");
    }
}
