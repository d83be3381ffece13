//! `gitflow-hooks install`.

pub mod dialogue;

use self::dialogue::{DialogueArgs, Ending, explained};
use super::{CommandError, Status, Ui};
use crate::doctor::Doctor;
use crate::environment::Environment;
use crate::report;
use crate::settings::Install;

/// Add the deny entries and hooks to Claude Code's settings
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  gitflow-hooks install                   For you, in every repository
  gitflow-hooks install --scope project   For the team, in files to commit
  gitflow-hooks install --dry-run         Only show the changes")]
pub struct InstallArgs {
    #[command(flatten)]
    dialogue: DialogueArgs,
}

pub fn run(args: &InstallArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let target = args.dialogue.target(env)?;
    let program = std::env::current_exe()?;
    let reporter = args.dialogue.reporter(&target, env);
    let install = Install { target: &target, program: &program, per_rule: None };
    if reporter.verbose {
        ui.result(report::install::manifest(&target.selection(env).map_err(explained)?))?;
    }
    let remarks = [reporter.reach().to_owned()];
    match args.dialogue.run(&reporter, &remarks, || install.plan(env), env, ui)? {
        Ending::Stopped(status) => Ok(status),
        Ending::NothingToDo => ui.result(reporter.up_to_date()).map(|()| Status::Clean),
        Ending::Written { backup } => {
            ui.result(reporter.done("Installed", backup.as_deref()))?;
            let diagnosis = Doctor { env, program: &program }.smoke_test(&target)?;
            ui.result(report::doctor::checks(&diagnosis))?;
            ui.result(format_args!("\n{}", reporter.next_step()))?;
            Ok(if diagnosis.is_healthy() { Status::Clean } else { Status::Findings })
        }
    }
}
