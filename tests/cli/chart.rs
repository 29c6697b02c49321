use crate::support::{data, wattsheet};

fn chart(args: &[&str], parts: &[&str]) -> String {
    let svg = wattsheet(&[&["chart"], args].concat()).succeeds().prints(parts).stdout;
    assert!(svg.starts_with("<svg xmlns=") && svg.ends_with("</svg>\n") && !svg.contains("NaN"));
    svg
}

#[test]
fn a_chart_names_its_axes_assumptions_and_data() {
    let parts = ["tok/s per user", "Wh", "mi355x", "inferencemax-2025", "SemiAnalysis"];
    let all = chart(&["--demo"], &parts);
    assert!(
        all.contains("DS R1 0528") && !chart(&["--demo", "--model", "gptoss"], &parts).contains("DS R1 0528")
    );
}

#[test]
fn bars_show_the_tables_figure() {
    let view =
        ["--demo", "--workload", "8k/1k", "--precision", "fp8", "--hardware", "h200", "--at-speed", "50"];
    wattsheet(&[&["table", "--kw", "h200=3.46"], &view[..]].concat()).prints(&["| 12.3 |"]);
    chart(&[&["--chart", "bars", "--kw", "h200=3.46"], &view[..]].concat(), &["12.3", "(given)"]);
}

#[test]
fn a_comparison_needs_no_hardware() {
    let file = data("pasted/sglang-before-after.txt");
    chart(&[&file, "--chart", "compare", "--credit", "<Ours>"], &["-12.4%", "&lt;Ours&gt;"]);
    wattsheet(&["chart", &file]).is_refused(&["--fill hardware=NAME"]);
    wattsheet(&["chart", &file, "--chart", "bar"]).is_refused(&["`bars`"]);
}
