//! Usage exports. Each holds 600 computed input tokens, 400 read from the cache, and 50 of output.

use wattsheet_core::usage::UsageRecord;
use wattsheet_import::read_usage;

use super::*;

pub fn sums(records: &[UsageRecord]) -> [f64; 3] {
    records.iter().fold([0.0; 3], |[input, cached, output], record| {
        [input + record.input_tokens, cached + record.cached_tokens, output + record.output_tokens]
    })
}

#[test]
fn every_layout_gives_the_same_counts() {
    let counts =
        r#""inputTokens": 100, "cacheCreationTokens": 500, "cacheReadTokens": 400, "outputTokens": 50"#;
    let day = format!(
        r#"{{"date": "2026-01-05", {counts}, "totalTokens": 1050, "modelBreakdowns": [{{"modelName": "m", {counts}}}]}}"#
    );
    let layouts = [
        format!(r#"{{"daily": [{day}], "monthly": [{day}], "totals": {{{counts}}}}}"#),
        format!(r#"{{"projects": {{"p": [{day}]}}, "totals": {{{counts}}}}}"#),
        format!(r#"{{"type": "daily", "data": [{{"date": "2026-01-05", "modelsUsed": ["m"], {counts}}}], "summary": {{{counts}}}}}"#),
        "start_time\tnum_model_requests\tmodel\tinput_tokens\toutput_tokens\tinput_cached_tokens\tinput_uncached_tokens\n1767571200\t10.0\tm\t1000.0\t50.0\t400.0\t600.0\n1767657600\t\t\t\t\t\t\t\t\n".into(),
        r#"{"data": [{"start_time": 1767571200, "results": [{"model": "m", "input_tokens": 1000, "input_cached_tokens": 400, "output_tokens": 50}]}]}"#.into(),
        r#"{"created": 1767571200, "model": "m", "usage": {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050,
            "prompt_tokens_details": {"cached_tokens": 400}, "completion_tokens_details": {"reasoning_tokens": 30}}}"#.into(),
        "usage_date_utc,model_version,usage_input_tokens_no_cache,usage_input_tokens_cache_write_5m,usage_input_tokens_cache_write_1h,usage_input_tokens_cache_read,usage_output_tokens\n2026-01-05 12:00,m,100,300,200,400,50\n".into(),
        r#"{"timestamp": "2026-01-05T10:00:00Z", "message": {"id": "msg_1", "model": "m", "usage": {"input_tokens": 100, "cache_creation_input_tokens": 500,
            "cache_creation": {"ephemeral_5m_input_tokens": 500}, "cache_read_input_tokens": 400, "output_tokens": 50}}}"#.repeat(2),
        "Date;Model;Input Tokens;Cached Tokens;Output Tokens;Reasoning Tokens;Total Tokens\n2026/01/05;m;600;400;20;30;1.050\nTotal;;600;400;20;30;1.050\n".into(),
        "| day | model | prompt tokens | cache read tokens | completion tokens | total tokens |\n|-|-|-|-|-|-|\n| 2026-01-05 | m | 1,000 | 400 | 50 | 1,050 |\n".into(),
    ];
    for layout in layouts {
        let records = read_usage("usage", layout.as_bytes()).unwrap();
        assert_eq!(sums(&records), [600.0, 400.0, 50.0], "{layout}");
        assert_eq!(
            (records.len(), &*records[0].date, &*records[0].model),
            (1, "2026-01-05", "m"),
            "{layout}"
        );
    }
}

#[test]
fn a_bad_export_is_refused() {
    for (export, message) in [
        ("input_tokens,output_tokens\n5,-1\n", "line 2: `output_tokens` is `-1`"),
        ("input_tokens,output_tokens,model\n5,1,m\n5,1", "cut off"),
        (r#"{"daily": [{"inputTokens": 1, "outputTokens": 1}, {"inp"#, "cut off"),
        ("a,b\n1,2\n", "no token counts"),
    ] {
        says(read_usage("usage", export.as_bytes()).unwrap_err(), message);
    }
    says(refusal("date,input_tokens,output_tokens\n2026-01-05,1,1\n", ""), "--usage");
}
