//! `file-guard`: files that may not be read, changed or committed.

use std::path::{Path, PathBuf};

use super::scene::Scene;
use crate::git::GitError;
use crate::policy::custom::{Base, FileUse, PathSet};
use crate::trace::{Access, Change, FileAction};

pub fn offence(
    scene: &Scene,
    paths: &PathSet,
    uses: &[FileUse],
    base: &Base,
    step: usize,
) -> Result<Option<String>, GitError> {
    let is_guarded = |path: &Path, used: FileUse| {
        let mut located = scene.locate(path, base);
        // A secret is as secret in the folder next door.
        located.names_match_outside |= used == FileUse::Read;
        uses.contains(&used) && paths.contains(&located)
    };
    let found = match scene.file(step) {
        Some(file) if uses.iter().any(|used| could_be(&file.access, *used)) => {
            let named = scene.names(step).iter().find_map(|path| offending(file, path, &is_guarded));
            named.or_else(|| reached(scene, paths, base, step, |path| offending(file, path, &is_guarded)))
        }
        None if uses.contains(&FileUse::Commit) => scene
            .staged(step)?
            .iter()
            .find(|path| is_guarded(path, FileUse::Commit))
            .map(|path| (FileUse::Commit, path.clone())),
        Some(_) | None => None,
    };
    Ok(found.map(|(used, path)| format!("It would {used} {}.", scene.shown(&path))))
}

fn could_be(access: &Access, used: FileUse) -> bool {
    match access {
        Access::Read => used == FileUse::Read,
        Access::Write(_) => matches!(used, FileUse::Create | FileUse::Edit),
        Access::Delete => used == FileUse::Delete,
    }
}

fn offending(
    file: &FileAction,
    path: &Path,
    is_guarded: &impl Fn(&Path, FileUse) -> bool,
) -> Option<(FileUse, PathBuf)> {
    let mut guarded = FileUse::WRITE
        .into_iter()
        .chain([FileUse::Read])
        .filter(|used| could_be(&file.access, *used) && is_guarded(path, *used));
    let used = guarded.find(|used| {
        !matches!(file.access, Access::Write(_)) || (*used == FileUse::Edit) == path.symlink_metadata().is_ok()
    })?;
    Some((used, path.to_owned()))
}

/// What `judge` finds among the paths below a folder that a recursive step reaches.
fn reached<T>(
    scene: &Scene,
    paths: &PathSet,
    base: &Base,
    step: usize,
    judge: impl Fn(&Path) -> Option<T>,
) -> Option<T> {
    let (file, folder) = (scene.file(step).filter(|file| file.recursive)?, scene.names(step).first()?);
    let root = scene.root(base);
    match &file.access {
        // A search of the whole project is everyday work, and is not aimed at what it may pass over.
        Access::Read if root.starts_with(folder) => None,
        Access::Read => {
            let named = paths.any.iter().filter(|pattern| !pattern.is_floating()).map(|pattern| {
                let home = pattern.as_str().strip_prefix("~/").and(scene.call.env.home());
                home.unwrap_or(root).join(pattern.example().trim_start_matches("~/"))
            });
            named.filter(|path| path.starts_with(folder)).find_map(|path| judge(&path))
        }
        // Clearing out the folder that the project is in is not the project's business, and would take long to list.
        Access::Delete | Access::Write(Change::Metadata | Change::Opaque) if !folder.starts_with(root) => None,
        Access::Write(_) | Access::Delete => scene.below(step).candidates(paths).iter().find_map(|path| judge(path)),
    }
}
