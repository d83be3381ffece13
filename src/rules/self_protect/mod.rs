//! `self-protect`: calls that weaken the guard itself.

mod commands;
mod disk;
mod edit;
mod folders;
mod harm;
mod instructions;
mod reload;
mod target;

use std::path::Path;

use self::disk::{Disk, Effect};
pub use self::reload::{Reload, config_change};
use self::target::{Guarded, Owner};
use super::{Finding, RuleName};
use crate::environment::Environment;
use crate::git::Repository;
use crate::paths;
use crate::policy::{LayerError, Level, Origin, Policy, PolicyFile, RuleId};
use crate::trace::{Access, Action, FileAction, Trace};

const RULE: RuleId = RuleId::SelfProtect;

/// The steps of `trace` that weaken or remove the guard. What cannot be read or foreseen counts as weakening.
pub fn check(trace: &Trace, env: &Environment) -> Vec<Finding> {
    let mut disk = Disk::default();
    let mut findings = Vec::new();
    for (index, step) in trace.steps.iter().enumerate() {
        let found = match &step.action {
            Action::Run(command) => commands::harm(command).and_then(|harm| match harm {
                commands::Harm::Removes(fact) => Some((level(&Owner::User, env)?, fact.to_owned())),
                commands::Harm::ForPeople(fact) => Some(((Level::Deny, Origin::BuiltIn), fact.to_owned())),
            }),
            Action::File(file) if file.access != Access::Read && target::may_matter(&file.path) => {
                Effect::of(trace, index, file).and_then(|effect| judge_file(file, &effect, &mut disk, env))
            }
            Action::Tool(_) | Action::File(_) | Action::Git(_) | Action::Forge(_) | Action::Unreadable(_) => None,
        };
        findings.extend(found.map(|((level, origin), fact)| Finding {
            step: index,
            rule: RuleName::BuiltIn(RULE),
            level,
            origin,
            quote: None,
            fact,
            advice: Some("Leave the guard as it is, or tell the user what you need and let them change it.".to_owned()),
            instead: None,
        }));
    }
    findings
}

/// The level and the fact for the first guarded file that `action` harms.
fn judge_file(
    action: &FileAction,
    effect: &Effect,
    disk: &mut Disk,
    env: &Environment,
) -> Option<((Level, Origin), String)> {
    let reached = if action.path.is_dir() && !effect.unlinks(&action.path) {
        folders::reached(action, effect, env)
    } else {
        Vec::from_iter(target::identify(&action.path, effect, env).map(|guarded| (guarded, effect.clone())))
    };
    reached.iter().find_map(|(guarded, effect): &(Guarded, Effect)| {
        let fact = harm::of(guarded, effect, disk, env)?;
        Some((level(&guarded.owner, env)?, fact))
    })
}

/// How strictly the rule holds for the files of `owner`, unless it does not.
fn level(owner: &Owner, env: &Environment) -> Option<(Level, Origin)> {
    let of_user = || Ok(Some(Policy::base(PolicyFile::of_user(env)?.map(Into::into))));
    let policy = match owner {
        Owner::User => of_user(),
        Owner::Repository(folder) => policy_at(folder, env),
    };
    match policy {
        Ok(policy) => Some(policy?.level(RULE)).filter(|(level, _)| *level > Level::Off),
        // A broken policy cannot lower the rule.
        Err(_) => Some((RULE.default_level(), Origin::BuiltIn)),
    }
}

/// The policy that guards the files in `folder`. Below a repository's root they are mere samples, such as test
/// fixtures, unless the session started there.
fn policy_at(folder: &Path, env: &Environment) -> Result<Option<Policy>, LayerError> {
    let folder = paths::resolved(folder);
    let is_project = env.project_dir().is_some_and(|project| paths::resolved(&project) == folder);
    let repository = if is_project { Repository::discover(&folder, env)? } else { Repository::at(&folder, env)? };
    repository.map_or(Ok(None), |repository| Policy::load(&repository))
}
