//! `self-protect`: calls that weaken the guard itself.

mod commands;
mod disk;
mod edit;
mod effect;
mod folders;
mod harm;
mod instructions;
mod reload;
mod target;
mod unasked;

use std::path::Path;

use self::disk::Disk;
use self::effect::Effect;
use self::harm::{Attempt, Means};
pub use self::reload::{Reload, config_change};
use self::target::Owner;
pub use self::unasked::{PermissionMode, deny_lost_questions};
use super::{Finding, RuleName};
use crate::environment::Environment;
use crate::git::Repository;
use crate::paths;
use crate::policy::{LayerError, Level, Origin, Policy, PolicyFile, RuleId};
use crate::trace::{Access, Action, FileAction, Trace};

const RULE: RuleId = RuleId::SelfProtect;

const ADVICE: &str = "Leave the guard as it is, or tell the user what you need and let them change it.";

/// What is wrong with a step, as a sentence.
enum Harm {
    /// It weakens what guards this owner, whose policy decides.
    To(Owner, String),
    /// Only a person may do it, whatever the level of the rule.
    ForPeople(&'static str),
}

/// The steps of `trace` that weaken or remove the guard. What cannot be read or foreseen counts as weakening.
pub fn check(trace: &Trace, env: &Environment) -> Vec<Finding> {
    let mut disk = Disk::default();
    let findings = trace.steps.iter().enumerate().filter_map(|(index, step)| match &step.action {
        Action::Run(command) => finding(index, commands::harm(command, &step.folder)?, env),
        Action::File(file) if file.access != Access::Read && target::may_matter(&file.path) => {
            judge_file(trace, index, file, &mut disk, env)
        }
        Action::Tool(_) | Action::File(_) | Action::Git(_) | Action::Forge(_) | Action::Unreadable(_) => None,
    });
    findings.collect()
}

/// The finding for the first guarded file that `action`, step `index` of `trace`, harms.
fn judge_file(trace: &Trace, index: usize, action: &FileAction, disk: &mut Disk, env: &Environment) -> Option<Finding> {
    let effect = Effect::of(trace, index, action)?;
    let reached = if action.path.is_dir() && !effect.unlinks(&action.path) {
        folders::reached(action, &effect, env)
    } else {
        vec![(target::identify(&action.path, &effect, env)?, effect)]
    };
    // A file tool's one action has the source of the call itself.
    let means = if trace.steps[index].source == trace.steps[0].source { Means::FileTool } else { Means::Shell };
    reached.iter().find_map(|(guarded, effect)| {
        let fact = Attempt { guarded, effect, means, env }.harm(disk)?;
        finding(index, Harm::To(guarded.owner.clone(), fact), env)
    })
}

fn finding(step: usize, harm: Harm, env: &Environment) -> Option<Finding> {
    let ((level, origin), fact) = match harm {
        Harm::To(owner, fact) => (level(&owner, env)?, fact),
        Harm::ForPeople(fact) => ((Level::Deny, Origin::BuiltIn), fact.to_owned()),
    };
    let advice = Some(ADVICE.to_owned());
    Some(Finding { step, rule: RuleName::BuiltIn(RULE), level, origin, quote: None, fact, advice, instead: None })
}

/// How strictly the rule holds for the files of `owner`, unless it does not.
fn level(owner: &Owner, env: &Environment) -> Option<(Level, Origin)> {
    let of_user = || Ok(Some(Policy::base(PolicyFile::of_user(env)?.map(Into::into))));
    let policy = match owner {
        Owner::User => of_user(),
        Owner::Repository(folder) => policy_at(folder, env),
    };
    match policy {
        Ok(policy) => Some(policy?.level_and_origin(RULE)).filter(|(level, _)| *level > Level::Off),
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
