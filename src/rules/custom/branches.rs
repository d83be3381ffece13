//! `branch-guard`: branches that may not be committed or pushed to.

use std::path::Path;

use super::scene::Scene;
use crate::git::{GitError, Place, PlaceKind};
use crate::policy::custom::{Base, BranchUse, CommandPattern, Name, Selection};
use crate::trace::Action;

pub fn offence(
    scene: &Scene,
    names: &Selection<Name>,
    uses: &[BranchUse],
    by: &[CommandPattern],
    base: &Base,
    step: usize,
) -> Result<Option<String>, GitError> {
    let Action::Git(git) = &scene.steps()[step].action else { return Ok(None) };
    let command = scene.same_command_before(step).find_map(|earlier| scene.invocation(earlier));
    let is_meant = by.is_empty() || command.is_some_and(|command| by.iter().any(|pattern| pattern.matches(command)));
    if !is_meant || matches!(base, Base::Folder(folder) if !is_of_project(&git.operation.view.place, folder)) {
        return Ok(None);
    }
    for used in uses {
        let (verb, branches) = match used {
            BranchUse::Commit => ("commits to", git.commits_to()?),
            BranchUse::Push => ("pushes to", git.pushes_to().cloned().collect()),
        };
        if let Some(branch) =
            branches.iter().find(|branch| branch.word().known().is_some_and(|name| names.contains(name)))
        {
            return Ok(Some(format!("It {verb} {branch}.")));
        }
    }
    Ok(None)
}

/// Whether `place` may be the repository that the instructions in `folder` were written for, or one inside it.
fn is_of_project(place: &Place, folder: &Path) -> bool {
    let is_related = |root: &Path| root.starts_with(folder) || folder.starts_with(root);
    matches!(place.kind, PlaceKind::Unknown | PlaceKind::AddedWorktree)
        || is_related(&place.root)
        || place.disk.as_ref().is_some_and(|repository| is_related(repository.home()))
}
