//! The `wattsheet` command: arguments, files, the terminal and the preview server.

mod commands;
mod console;
mod demo;
mod embedded;
mod files;
mod format;
mod input;
mod keys;
mod publish;

use std::process::ExitCode;

use clap::Parser;

use commands::{Command, Status};

const EXAMPLES: &str = "\
Examples:
  wattsheet build --demo                  A site from the built-in runs
  wattsheet table --demo --at-speed 50    Wh a query at 50 tok/s per user
  wattsheet table results/ --fill hardware=8xH200
  wattsheet compare before.json after.json

`wattsheet COMMAND --help` shows a command's flags and more examples.
Exit status: 0 done, 1 findings, 2 bad input or usage.";

/// Energy per LLM query, from serving benchmark results.
#[derive(Parser)]
#[command(name = "wattsheet", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Findings) => ExitCode::from(1),
        Err(error) => {
            console::error(&error);
            ExitCode::from(2)
        }
    }
}
