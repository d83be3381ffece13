//! `gitflow-hooks banner`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use super::{CommandError, Status, Ui, guard};
use crate::environment::Environment;
use crate::hook::{self, Event, Payload};
use crate::overview::Overview;
use crate::platform;
use crate::report::banner;

/// How long to wait for a payload on a pipe that may never give one.
const PATIENCE: Duration = Duration::from_secs(1);
const USUAL_WIDTH: usize = 80;

/// Show the rules in force here and how the branch stands
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  gitflow-hooks banner\n  gitflow-hooks banner --line")]
pub struct BannerArgs {
    /// Print one line, for a status line
    #[arg(long)]
    line: bool,
}

pub fn run(args: &BannerArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let is_fed = !io::stdin().is_terminal() && platform::has_input(PATIENCE);
    // By hand there is no payload, and the working directory is meant.
    let payload = is_fed.then(Payload::read).and_then(Result::ok).unwrap_or_default();
    if matches!(payload.event, Event::SessionStart | Event::SubagentStart) {
        return Ok(guard::send(&hook::greet(&payload, env)));
    }
    let width = Ui::width().or_else(|| env.columns()).unwrap_or(USUAL_WIDTH);
    match Overview::of(&payload.folder(env), env) {
        Some(overview) if args.line => ui.result(banner::line(&overview))?,
        Some(overview) => ui.result(banner::boxed(&overview, width))?,
        None if Ui::is_interactive() && !args.line => {
            ui.message("No rules are in force here. `gitflow-hooks init` writes a policy.");
        }
        None => {}
    }
    Ok(Status::Clean)
}
