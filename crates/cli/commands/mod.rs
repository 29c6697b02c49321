//! One module for each command. Each has its `Args`, whose `run` does the work.

mod check;
mod compare;
mod completions;
mod estimate;
mod power;
mod table;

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
    Table(table::Args),
    Check(check::Args),
    Compare(compare::Args),
    Estimate(estimate::Args),
    Power(power::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Command::Table(args) => args.run(),
            Command::Check(args) => args.run(),
            Command::Compare(args) => args.run(),
            Command::Estimate(args) => args.run(),
            Command::Power(args) => args.run(),
            Command::Completions(args) => args.run(),
        }
    }
}
