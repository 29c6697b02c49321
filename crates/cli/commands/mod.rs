//! One module for each command. Each has its `Args`, whose `run` does the work.

mod build;
mod chart;
mod check;
mod compare;
mod completions;
mod embed;
mod estimate;
mod init;
mod power;
mod serve;
mod table;
mod update;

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
    Chart(chart::Args),
    Power(power::Args),
    Init(init::Args),
    Serve(serve::Args),
    Build(build::Args),
    Embed(embed::Args),
    Update(update::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Command::Table(args) => args.run(),
            Command::Check(args) => args.run(),
            Command::Compare(args) => args.run(),
            Command::Estimate(args) => args.run(),
            Command::Chart(args) => args.run(),
            Command::Power(args) => args.run(),
            Command::Init(args) => args.run(),
            Command::Serve(args) => args.run(),
            Command::Build(args) => args.run(),
            Command::Embed(args) => args.run(),
            Command::Update(args) => args.run(),
            Command::Completions(args) => args.run(),
        }
    }
}
