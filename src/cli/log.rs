//! `gitflow-hooks log`.

use std::time::{Duration, SystemTime};

use super::{CommandError, Status, Ui, current_repository};
use crate::environment::Environment;
use crate::report;
use crate::state::log::{self, Filter, Outcome};

/// List what was denied, asked, warned about and overridden
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  gitflow-hooks log --here --since 1day\n  gitflow-hooks log --rule force-push --json"
)]
pub struct LogArgs {
    /// Only this repository
    #[arg(long)]
    here: bool,
    /// Only this rule
    #[arg(long)]
    rule: Option<String>,
    /// Only this outcome
    #[arg(long, ignore_case = true)]
    outcome: Option<Outcome>,
    /// Only the last stretch of time, such as 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    since: Option<Duration>,
    /// Only the last so many entries
    #[arg(short = 'n', long, value_name = "COUNT")]
    last: Option<usize>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: &LogArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let repository = args.here.then(|| current_repository(env)).transpose()?.map(|found| found.home().to_owned());
    let since = args.since.and_then(|since| SystemTime::now().checked_sub(since));
    let filter = Filter { outcome: args.outcome, rule: args.rule.clone(), repository, since };
    let all = log::read(env, &filter)?;
    let entries = &all[all.len().saturating_sub(args.last.unwrap_or(usize::MAX))..];
    if args.json {
        ui.result(entries.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?.join("\n"))?;
    } else if entries.is_empty() {
        ui.message(if all.is_empty() && filter == Filter::default() {
            "Nothing is logged."
        } else {
            "No entry matches."
        });
    } else {
        ui.result(report::log::table(entries, env.home()))?;
    }
    Ok(Status::Clean)
}

/// Reads a stretch of time from the command line.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text).map_err(|_| "write a number and a unit, as in 30s, 10m, 2h or 7days")
}
