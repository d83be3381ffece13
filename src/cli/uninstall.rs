//! `gitflow-hooks uninstall`.

use super::install::dialogue::{DialogueArgs, Ending};
use super::{CommandError, Status, Ui};
use crate::environment::Environment;
use crate::settings::Uninstall;

/// Remove what install added, and nothing else
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  gitflow-hooks uninstall
  gitflow-hooks uninstall --scope project --all   Undo an install that a teammate made")]
pub struct UninstallArgs {
    #[command(flatten)]
    dialogue: DialogueArgs,
    /// Also remove our hooks and files that were edited, and the manifest's entries whoever added them
    #[arg(long)]
    all: bool,
}

pub fn run(args: &UninstallArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let target = args.dialogue.target(env)?;
    let reporter = args.dialogue.reporter(&target, env);
    let uninstall = Uninstall { target: &target, all: args.all };
    ui.result(match args.dialogue.run(&reporter, &[], || uninstall.plan(env), env, ui)? {
        Ending::Stopped(status) => return Ok(status),
        Ending::NothingToDo => reporter.not_installed(),
        Ending::Written { backup } => reporter.done("Uninstalled", backup.as_deref()),
    })?;
    Ok(Status::Clean)
}
