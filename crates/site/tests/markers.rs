//! The marker parser.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wattsheet_site::markers;

#[test]
fn keys_may_be_quoted_bare_or_on_several_lines() {
    let found =
        markers("a\n> <!--wattsheet table label=\"a b\" search='\"x\"'\n> data=c:\\r#1.json latest-->")
            .unwrap();
    let keys: Vec<_> = found[0].keys.iter().map(|(key, value)| format!("{key}:{value}")).collect();
    assert_eq!(keys, ["label:a b", "search:\"x\"", "data:c:\\r#1.json", "latest:true"]);
    assert_eq!((found[0].kind.as_str(), found[0].line, found[0].closing.clone()), ("table", 2, None));
}

#[test]
fn code_front_matter_and_other_comments_hold_no_marker() {
    let marker = "<!-- wattsheet table -->";
    let texts = [
        format!("`{marker}`"),
        format!("    {marker}"),
        format!("~~~\n{marker}\n~~~"),
        format!("- a\n\n  ```\n  {marker}\n  ```"),
        format!("---\ntitle: {marker}\n---\n"),
        format!("\\{marker}"),
        "<!-- wattsheets are good -->".into(),
    ];
    texts.iter().for_each(|text| assert_eq!(markers(text).unwrap(), [], "{text}"));
}

#[test]
fn a_closing_marker_belongs_to_the_nearest_opening_one() {
    let text = "<!-- wattsheet table -->\n\nkeep\n\n<!-- wattsheet value -->1<!-- /wattsheet -->";
    let found = markers(text).unwrap();
    assert_eq!((found[0].closing.is_some(), found[1].span().end), (false, text.len()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn markers_are_whole_comments_in_order(
        text in "(<!-- wattsheet value -->|<!-- /wattsheet -->|<!--|-->|wattsheet|```|---|[ \n\r`é\"=>\u{feff}]){0,24}"
    ) {
        let mut end = 0;
        for marker in markers(&text).unwrap_or_default() {
            let span = &text[marker.span()];
            prop_assert!(marker.span().start >= end && span.starts_with("<!--") && span.ends_with("-->"));
            end = marker.span().end;
        }
    }
}
