//! `gitflow-hooks init`.

use super::{CommandError, Status, Ui, current_repository};
use crate::atomic;
use crate::deny_entries::DenyEntries;
use crate::environment::Environment;
use crate::git::Repository;
use crate::paths;
use crate::platform::Mode;
use crate::policy::{Model, Policy, PolicyFile, REPOSITORY_FILE, Reason, starter};
use crate::report::policy as report;

/// Write this repository's policy file
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  gitflow-hooks init\n  gitflow-hooks init --model github-flow\n  gitflow-hooks init --off"
)]
pub struct InitArgs {
    /// The branching model [default: suggested by the repository's branches]
    #[arg(long, ignore_case = true)]
    model: Option<Model>,
    /// List this repository as unmanaged in your own policy instead
    #[arg(long, conflicts_with = "model")]
    off: bool,
}

pub fn run(args: &InitArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let repository = current_repository(env)?;
    let policy = Policy::load(&repository)?;
    if args.off {
        return turn_off(&repository, policy.as_ref(), env, ui);
    }
    let root =
        repository.work_tree().ok_or_else(|| CommandError::new("a bare repository has no place for a policy file"))?;
    let path = root.join(REPOSITORY_FILE);
    if let Some(own) = PolicyFile::load(&path)? {
        if args.model.is_some_and(|model| Some(model) != own.project.branching_model) {
            return Err(CommandError::new(format!("{REPOSITORY_FILE} is already there, with another model"))
                .hint("change `branching-model` in it"));
        }
        ui.message(format_args!("{REPOSITORY_FILE} is already there. Nothing was changed."));
        return Ok(Status::Clean);
    }
    let (model, why) =
        args.model.map_or_else(|| starter::suggest_model(&repository), |model| Ok((model, "you asked for it")))?;
    atomic::write(&path, starter::repository_policy(model).as_bytes(), Mode::Shared)?;
    ui.result(format_args!("Wrote {REPOSITORY_FILE} with the {model} model, since {why}."))?;
    ui.message("Commit it. `gitflow-hooks install --scope project` also gives your teammates the hooks.");
    Ok(Status::Clean)
}

fn turn_off(
    repository: &Repository,
    policy: Option<&Policy>,
    env: &Environment,
    ui: &Ui,
) -> Result<Status, CommandError> {
    if let Some(policy) = policy.filter(|policy| policy.reason != Reason::User) {
        let error = CommandError::new(format!(
            "this repository stays managed, because {}",
            report::reason(&policy.reason, env.home())
        ));
        return Err(error.hint(format!("turn single rules off under `[rules]` in {REPOSITORY_FILE}")));
    }
    let path =
        env.user_policy_file().ok_or_else(|| CommandError::new("there is no home folder to keep your policy in"))?;
    let file = PolicyFile::load(&path)?.unwrap_or_else(|| PolicyFile { path: path.clone(), ..PolicyFile::default() });
    if !file.leaves_alone(repository.home(), env.home()) {
        atomic::write(&path, starter::with_unmanaged(&file, repository.home(), env.home())?.as_bytes(), Mode::Shared)?;
    }
    let shown = |path| paths::abbreviated(path, env.home());
    ui.result(format_args!("{} is listed as unmanaged in {}.", shown(repository.home()), shown(&path)))?;
    let entries = DenyEntries::load(env, repository.root()).about_git();
    ui.result(report::still_denied(&entries))?;
    ui.message(report::how_to_skip(&entries, &shown(&path)));
    Ok(Status::Clean)
}
