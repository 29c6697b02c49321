//! InferenceMAX rows.

#[test]
fn reads_the_demo() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../site-templates/demo/data/inferencemax/agg_gptoss_1k1k.json"
    );
    let loaded = wattsheet_import::read("a", &std::fs::read(path).unwrap(), &Default::default()).unwrap();
    assert_eq!(loaded.dataset.runs().len(), 97);
}
