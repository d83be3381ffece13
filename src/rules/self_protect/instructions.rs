//! The `@enforced` rules that a change to one file of text would lose.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::disk::Disk;
use crate::audit::{Weakening, WrittenRule};
use crate::directive::{self, FindError, Scan};
use crate::environment::Environment;
use crate::limits::Exceeded;
use crate::paths;
use crate::text::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Find(#[from] FindError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Exceeded(#[from] Exceeded),
}

/// The instruction files in force in `folder`, imports among them.
pub fn files(folder: &Path, env: &Environment) -> Result<Vec<PathBuf>, FindError> {
    Ok(Scan::of(env, folder)?.files().map(Path::to_owned).collect())
}

/// Whether rules can depend on `text`.
pub fn may_hold_rules(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    text.contains('@') && !(directive::rules_in(&text).is_empty() && directive::imports_in(&text).is_empty())
}

/// The rules in force around `path` that hold on the disk `before` and not `after`. A rule may move between files.
pub fn lost(path: &Path, before: &Disk, after: &Disk, env: &Environment) -> Result<Vec<Weakening>, Error> {
    let in_force = files(path.parent().unwrap_or(path), env)?;
    // What is lost gets quoted, so only files that the guard itself would read may be its source.
    let quotable: HashSet<PathBuf> = in_force.iter().map(|file| paths::resolved(file)).collect();
    let rules = |disk: &Disk, is_read: &dyn Fn(&Path) -> bool| {
        let roots = in_force.iter().chain(disk.changed()).filter(|file| directive::is_instruction_file(file));
        WrittenRule::in_markdown(roots.cloned(), env.home(), |file| {
            let bytes = if is_read(file) { disk.read(file)? } else { None };
            Ok::<_, Error>(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
        })
    };
    let old = rules(before, &|file| quotable.contains(&paths::resolved(file)))?;
    let new = rules(after, &|file| file.is_file() || !file.exists())?;
    Ok(WrittenRule::lost(&old, &new).into_iter().map(|(_, weakening)| weakening).collect())
}
