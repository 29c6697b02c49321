//! One module for each command. Each has its `Args`, whose `run` does the work.

mod completions;

use clap::Subcommand;
use wattsheet_core::Result;

/// How a command ended, short of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done,
    /// It worked, and found what should fail a CI job.
    Findings,
}

#[derive(Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Command::Completions(args) => args.run(),
        }
    }
}
