//! The guarded files that a step on a whole folder reaches.

use std::path::{Path, PathBuf};

use super::effect::Effect;
use super::instructions;
use super::target::{self, Guarded, IN_REPOSITORY, Owner, Target};
use crate::environment::Environment;
use crate::trace::{Change, FileAction};
use crate::{paths, walk};

/// Each guarded file or folder that `action` on a folder changes, with what happens to it.
pub fn reached(action: &FileAction, effect: &Effect, env: &Environment) -> Vec<(Guarded, Effect)> {
    let folder = paths::resolved(&action.path);
    let itself = target::identify(&action.path, effect, env);
    match effect {
        Effect::Write(Change::CopyOf(source)) if source.is_dir() => {
            let copied = within(&folder, true, env).into_iter().filter_map(|guarded| {
                let from = source.join(paths::entry(&guarded.path).strip_prefix(&folder).ok()?);
                from.is_file().then_some((guarded, Effect::Write(Change::CopyOf(from))))
            });
            copied.collect()
        }
        Effect::Delete | Effect::Revoke { .. } if action.recursive => {
            // A whole clone or worktree may go, and its own guard with it.
            let inner = within(&folder, !matches!(effect, Effect::Delete), env);
            let existing = inner.into_iter().filter(|guarded| guarded.path.exists());
            existing.chain(itself).map(|guarded| (guarded, effect.clone())).collect()
        }
        // Without recursion, only an empty folder can be removed.
        Effect::Delete => Vec::new(),
        Effect::Write(_) | Effect::Substitute(_) | Effect::Reformat | Effect::Revoke { .. } => {
            Vec::from_iter(itself.map(|guarded| (guarded, effect.clone())))
        }
    }
}

/// The guarded files below `folder`, whether or not they exist. Those of a repository rooted there count if `rooted`.
fn within(folder: &Path, rooted: bool, env: &Environment) -> Vec<Guarded> {
    let is_below = |path: &Path| paths::entry(path).starts_with(folder) || paths::resolved(path).starts_with(folder);
    let roots = folder.ancestors().take(3).skip(usize::from(!rooted));
    let patterns = roots.flat_map(|root| IN_REPOSITORY.iter().map(|(name, _)| root.join(name)));
    let scripts = env.claude_dir().map(|claude| claude.join("hooks/*"));
    let named = patterns.chain(scripts).filter(|path| path.starts_with(folder)).flat_map(listed);
    let named = named.filter_map(|path| target::identify(&path, &Effect::Delete, env));
    let from = folder.parent().filter(|_| !rooted).unwrap_or(folder);
    let prose = instructions::files(from, env).unwrap_or_default().into_iter().filter(|path| is_below(path));
    let prose = prose.map(|path| Guarded { target: Target::Prose, owner: Owner::User, path });
    target::of_user(env).filter(|guarded| is_below(&guarded.path)).chain(named).chain(prose).collect()
}

/// `path`, or for `folder/*` what is in that folder.
fn listed(path: PathBuf) -> Vec<PathBuf> {
    match path.parent().filter(|_| path.ends_with("*")) {
        Some(folder) => walk::below(folder).collect(),
        None => vec![path],
    }
}
