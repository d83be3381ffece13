//! The settings files that a session reads.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::target::{DROP_INS, file_of};
use crate::audit::Scope;
use crate::environment::Environment;
use crate::paths;

/// Every file for a session in `folder`, with those of the `managed` folder unless it cannot be listed.
pub fn session_files(env: &Environment, folder: &Path, root: &Path, managed: &Path) -> Vec<(Scope, PathBuf)> {
    [own_files(env, folder, root), managed_files(managed).unwrap_or_default()].concat()
}

/// The files of the user and the project for a session in `folder`, from the weakest to the strongest.
///
/// Of the repository at `root`, a session in a subfolder reads only the local file.
pub fn own_files(env: &Environment, folder: &Path, root: &Path) -> Vec<(Scope, PathBuf)> {
    let places = [(Scope::User, root), (Scope::Project, folder), (Scope::Local, folder), (Scope::Local, root)];
    let mut files: Vec<(Scope, PathBuf)> = Vec::new();
    for (scope, base) in places {
        // In the home folder, the project's file is the user's.
        let is_new = |path: &PathBuf| files.iter().all(|(_, known)| paths::resolved(known) != paths::resolved(path));
        let file = file_of(scope, env, Some(base)).filter(is_new);
        files.extend(file.map(|path| (scope, path)));
    }
    files
}

/// The managed files in `folder`, from the weakest to the strongest.
pub fn managed_files(folder: &Path) -> io::Result<Vec<(Scope, PathBuf)>> {
    let mut drop_ins = match fs::read_dir(folder.join(DROP_INS)) {
        Ok(entries) => entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        Err(error) => return Err(error),
    };
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    drop_ins.retain(|path| path.extension() == Some("json".as_ref()) && !is_hidden(path));
    drop_ins.sort();
    Ok([folder.join("managed-settings.json")].into_iter().chain(drop_ins).map(|path| (Scope::Managed, path)).collect())
}
