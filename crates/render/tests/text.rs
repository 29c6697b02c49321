//! Users' text stays text in every format.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, Options, Parser};
use wattsheet_core::{Dataset, Draft, Fact, Table, View};
use wattsheet_render::element::Changes;
use wattsheet_render::json::Json;
use wattsheet_render::markup::Html;
use wattsheet_render::{Element, Kind, Sheet, Stored, csv, escape, json};

fn named(name: &str) -> Dataset {
    let run = |(label, speed): (&str, f64)| {
        let mut draft = Draft::default();
        [Fact::Model, Fact::Framework, Fact::Precision]
            .into_iter()
            .for_each(|fact| draft.set_text(fact, name));
        draft.source.file = name.into();
        draft.set_text(Fact::Label, format!("{label} {name}"));
        draft.set_text(Fact::Hardware, "h200");
        draft.set_text(Fact::Date, "2026-01-01");
        let numbers = [
            (Fact::Isl, 8.0),
            (Fact::Osl, 8.0),
            (Fact::TotalRatePerGpu, 900.0 / speed),
            (Fact::Speed, speed),
        ];
        numbers.into_iter().for_each(|(fact, value)| draft.set_number(fact, value));
        draft.finish().unwrap()
    };
    Dataset::new([("before", 40.0), ("after", 60.0)].map(run).into(), Vec::new())
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = r#"a é 1 _ * ** ` ~~ [ ]( ) ! | \ <b> &amp; $ {{ " ' # - :"#.split(' ').chain([" "]).collect::<Vec<_>>();
    prop::collection::vec(prop::sample::select(pieces), 0..10)
        .prop_map(|pieces| format!("x{}x", pieces.concat()))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_markdown_cell_reads_back_as_its_text(name in awkward_text()) {
        let (runs, view) = (named(&name), View::default().with([("columns", "model"), ("limit", "1")]).unwrap());
        let markdown = Sheet::of_table(&Table::new(&runs, &view).unwrap()).markdown();
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
        let text = |event| if let Event::Text(text) = event { Some(text.to_string()) } else { None };
        prop_assert_eq!(Parser::new_ext(&markdown, options).filter_map(text).collect::<String>(), format!("Model{name}"));
    }

    #[test]
    fn json_reads_back_as_its_text(characters in prop::collection::vec(any::<char>(), 1..12)) {
        let name: String = characters.into_iter().collect();
        let runs = named(&name);
        let text = json::table(&Table::new(&runs, &View::default()).unwrap(), &[]).to_string();
        prop_assert_eq!(&serde_json::from_str::<serde_json::Value>(&text).unwrap()["runs"][0]["model"], &name);
    }
}

#[test]
fn no_element_lets_a_name_become_markup_or_a_template() {
    let runs = named("\"'></script><i>{{ 1+1 }}{% x %}\n\n    code");
    for chart in ["frontier", "bars", "compare", "history"] {
        let view = View::default()
            .with([("chart", chart), ("column", "model"), ("id", &runs.runs()[0].id().to_string())])
            .unwrap();
        let both = view.with([("id", "")]).unwrap();
        for kind in Kind::ALL {
            let mut element = Element::new(kind, &runs, if kind == Kind::Value { &view } else { &both });
            element.about.credit = runs.runs()[0].text(Fact::Model).into();
            element.about.method_url = "javascript:alert(1)".into();
            let mut outputs = vec![element.site_html("runs.js"), element.embed_html(), element.static_html()];
            outputs.extend((kind == Kind::Chart).then(|| element.svg()));
            for output in outputs.into_iter().map(Result::unwrap) {
                let found = ["<i>", "</script", "{{", "{%", "\n\n", "href=\"javascript"]
                    .into_iter()
                    .find(|text| output.contains(text));
                assert_eq!(found, None, "{} {chart}", kind.name());
            }
        }
    }
}

#[test]
fn a_formula_is_text_in_a_spreadsheet() {
    let (runs, view) =
        (named("=1+1"), View::default().with([("columns", "model,e2el_s,speed"), ("limit", "1")]).unwrap());
    assert_eq!(csv::table(&Table::new(&runs, &view).unwrap(), &view), "model,e2el_s,speed\n'=1+1,,40\n");
    assert_eq!(escape::csv("a;=\"b\""), "\"a;=\"\"b\"\"\"");
}

#[test]
fn terminals_shells_and_urls_get_harmless_text() {
    assert_eq!(escape::terminal("a\x1b[2J\u{202e}b\n"), "a\u{fffd}[2J\u{fffd}b ");
    assert_eq!(escape::shell("it's $(x)"), r"'it'\''s $(x)'");
    assert_eq!(escape::url("a&b=c#é"), "a%26b%3Dc%23%C3%A9");
}

#[test]
fn json_keeps_its_layout_and_its_spelling_of_numbers_and_control_characters() {
    let numbers = [8.0, -0.0, 1e-7, 1e21, f64::NAN];
    let json = Json::Object(vec![
        ("numbers", Json::List(numbers.len(), Box::new(|index| numbers[index].into()))),
        ("a\"\\/", "\x08\t\n\x0c\r\x1b\x7f\u{9b}\u{202e}é".into()),
        ("none", Json::List(0, Box::new(|_| Json::Null))),
        ("empty", Json::Object(Vec::new())),
    ]);
    let expected = r#"{
  "numbers": [
    8,
    -0,
    0.0000001,
    1000000000000000000000,
    null
  ],
  "a\"\\/": "\u0008\u0009\u000a\u000c\u000d\u001b\u007f\u009b\u202eé",
  "none": [],
  "empty": {}
}
"#;
    assert_eq!(json.to_string(), expected);
}

#[test]
fn long_json_keeps_its_characters_whole() {
    let (short, long) = ("€".repeat(333), "€".repeat(10_000));
    let text = |index: usize| if index == 50 { long.as_str() } else { short.as_str() };
    let written = Json::List(100, Box::new(|index| text(index).into())).to_string();
    assert_eq!(
        serde_json::from_str::<Vec<String>>(&written).unwrap(),
        (0..100).map(text).collect::<Vec<_>>()
    );
}

#[test]
fn text_is_harmless_in_links_scripts_and_sentences() {
    for url in ["", "javascript:alert(1)", " javascript:x", "data:text/html,x"] {
        assert!(Html::link(url, "Method").is_empty(), "{url}");
    }
    assert_eq!(Html::link("a/b:c?\"", "<").as_str(), r#"<a href="a/b:c?&quot;">&lt;</a>"#);
    assert_eq!(Html::script("'</script><!--'").as_str(), r"<script>'<\/script><\!--'</script>");
    assert_eq!(Html::lines("<a\n\nb").as_str(), "&lt;a\n\nb");
    assert_eq!(Html::text_in_markdown("*a*<").as_str(), "&#42;a&#42;&lt;");
}

#[test]
fn a_table_that_is_written_in_stored_order_comes_out_in_its_own() {
    let runs = named("two\nlines\r\nor three");
    for sort in ["speed", "-speed"] {
        let table = Table::new(&runs, &View::default().with([("sort", sort)]).unwrap()).unwrap();
        let row_by_row = |sheet: &Sheet| vec![sheet.markdown_rows(0..1), sheet.markdown_rows(1..2)];
        assert_eq!(Stored::of(&table).markdown(&row_by_row), Sheet::of_table(&table).markdown());
    }
}

#[test]
fn the_bar_of_changes_names_a_grid_in_words() {
    for (value, said) in [("FRA", "Grid: France"), ("310", "Grid: 310")] {
        let mut changes = Changes::default();
        changes.add("grid", value);
        assert!(changes.to_html("").as_str().contains(said), "{value}");
    }
}
