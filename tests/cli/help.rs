use crate::support::wattsheet;

fn commands() -> Vec<String> {
    let help = wattsheet(&["--help"]).succeeds().stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(String::from).collect()
}

#[test]
fn every_command_shows_examples() {
    assert!(commands().contains(&"completions".to_string()));
    for command in commands() {
        wattsheet(&[&command, "--help"]).succeeds().prints(&["Examples:", &format!("  wattsheet {command}")]);
    }
}

#[test]
fn completions_know_every_command() {
    let commands = commands();
    let commands: Vec<&str> = commands.iter().map(String::as_str).collect();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        wattsheet(&["completions", shell]).succeeds().prints(&commands);
    }
}

#[test]
fn a_misspelt_command_is_a_usage_error() {
    wattsheet(&["completoins"]).is_refused(&["completions"]);
}
