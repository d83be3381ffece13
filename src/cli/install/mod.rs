//! `gitflow-hooks install`.

pub mod dialogue;

use self::dialogue::{DialogueArgs, Ending, explained};
use super::{CommandError, Status, Ui};
use crate::audit::Scope;
use crate::directive::Scan;
use crate::doctor::Doctor;
use crate::environment::Environment;
use crate::report;
use crate::settings::{Install, Target};

/// Add the deny entries and hooks to Claude Code's settings
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  gitflow-hooks install                   For you, in every repository
  gitflow-hooks install --scope project   For the team, in files to commit
  gitflow-hooks install --dry-run         Only show the changes")]
pub struct InstallArgs {
    #[command(flatten)]
    dialogue: DialogueArgs,
    /// With --scope project, also freeze each @enforced rule in a script of its own
    #[arg(long)]
    per_rule: bool,
}

pub fn run(args: &InstallArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let target = args.dialogue.target(env)?;
    let program = std::env::current_exe()?;
    let reporter = args.dialogue.reporter(&target, env);
    let frozen = args.per_rule.then(|| rules_to_freeze(&target)).transpose()?;
    let install = Install { target: &target, program: &program, per_rule: frozen.as_ref() };
    if reporter.verbose {
        ui.result(report::install::manifest(&target.selection(env).map_err(explained)?))?;
    }
    let remarks: Vec<String> = directives_here(env).into_iter().chain([reporter.reach().to_owned()]).collect();
    match args.dialogue.run(&reporter, &remarks, || install.plan(env), env, ui)? {
        Ending::Stopped(status) => Ok(status),
        Ending::NothingToDo => ui.result(reporter.up_to_date()).map(|()| Status::Clean),
        Ending::Written { backup } => {
            ui.result(reporter.done("Installed", backup.as_deref()))?;
            let diagnosis = Doctor { env, program: &program }.smoke_test(&target)?;
            ui.result(report::doctor::checks(&diagnosis))?;
            ui.result(format_args!("\n{}", reporter.next_step(env)))?;
            Ok(if diagnosis.is_healthy() { Status::Clean } else { Status::Findings })
        }
    }
}

fn rules_to_freeze(target: &Target) -> Result<Scan, CommandError> {
    let root = target.root().filter(|_| target.scope == Scope::Project).ok_or_else(|| {
        CommandError::new("per-rule scripts belong to a project").hint("add `--scope project`, in a repository")
    })?;
    Ok(Scan::of_project(root)?)
}

/// The table of the tagged rules that the guard will hold calls in this folder to, if there are any.
fn directives_here(env: &Environment) -> Option<String> {
    match Scan::with_nested(env, env.cwd()?) {
        Ok(scan) => scan.has_tags().then(|| report::scan::table(&scan, Ui::width())),
        Err(error) => Some(report::scan::unreadable(&error)),
    }
}
