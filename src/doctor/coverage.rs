//! Whether the manifest is installed, and the repository guarded.

use std::path::Path;

use super::diagnosis::Check;
use super::layers::Layer;
use crate::audit::Scope;
use crate::environment::Environment;
use crate::git::Repository;
use crate::paths;
use crate::policy::{Policy, PolicyFile, Reason};
use crate::settings::{self, Target};

/// More gaps than this in one file are counted, not listed.
const LISTED: usize = 4;

/// What of the manifest a layer with our hooks lacks.
pub fn manifest(layer: &Layer, env: &Environment) -> Vec<Check> {
    let gaps = match Target::locate(env, layer.scope, Some(&layer.path)).and_then(|target| target.selection(env)) {
        Ok(selection) => selection.gaps(layer.value()),
        Err(error) => return vec![Check::fault(error.to_string(), "correct the policy file")],
    };
    if gaps.is_empty() {
        return vec![Check::good(format!("Installed in {} ({} scope)", layer.name, layer.scope))];
    }
    let more = gaps.len().checked_sub(LISTED).filter(|more| *more > 0).map(|more| format!("{more} more are missing"));
    let messages = gaps.into_iter().take(LISTED).map(|gap| gap.message).chain(more);
    messages.map(|message| Check::fault(format!("{}: {message}", layer.name), layer.reinstall())).collect()
}

/// Our hooks in the settings at the repository's `root`, which a session in a subfolder does not load.
pub fn unloaded(folder: &Path, root: &Path, env: &Environment) -> Option<Check> {
    let path = settings::file_of(Scope::Project, env, Some(root)).filter(|_| folder != root)?;
    match Layer::read(Scope::Project, path, root, env) {
        Ok(layer) => layer.filter(|layer| layer.guard().is_some()).map(|layer| {
            Check::fault(
                format!("Claude Code does not load the repository's {} from this subfolder", layer.name),
                format!(
                    "start it in {}, or run `gitflow-hooks install` for yourself",
                    paths::abbreviated(root, env.home())
                ),
            )
        }),
        Err(problem) => Some(problem),
    }
}

/// Whether the git rules apply in `repository`.
pub fn repository(repository: &Repository) -> Check {
    let home = repository.env().home();
    let policy = match Policy::load(repository) {
        Ok(Some(policy)) => policy,
        Ok(None) if is_listed_as_unmanaged(repository) => {
            let message = "This repository is listed as unmanaged in your policy, so no git rule applies in it";
            return Check::fault(message, "to guard it, run `gitflow-hooks init`").softened();
        }
        Ok(None) => {
            let message = "This repository is not managed, so no git rule applies in it";
            return Check::fault(message, "run `gitflow-hooks init`").softened();
        }
        Err(error) => return Check::fault(error.to_string(), "correct the policy file"),
    };
    let reason = match &policy.reason {
        Reason::File(path) => paths::abbreviated(path.strip_prefix(repository.root()).unwrap_or(path), home),
        Reason::GitFlow => "its git flow settings".to_owned(),
        Reason::Superproject(root) => format!("its superproject, {}", paths::abbreviated(root, home)),
        Reason::User => "your own policy".to_owned(),
    };
    let rules = policy.model.map_or("base rules".to_owned(), |model| model.to_string());
    Check::good(format!("This repository is managed through {reason} ({rules})"))
}

fn is_listed_as_unmanaged(repository: &Repository) -> bool {
    let env = repository.env();
    matches!(PolicyFile::of_user(env), Ok(Some(user)) if user.leaves_alone(repository.home(), env.home()))
}
