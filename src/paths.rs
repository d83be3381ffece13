//! Path arithmetic.

use std::path::{Component, Path, PathBuf};

use crate::shell::Word;
use crate::text::printable;

/// How many symlinks in a row are followed, as on Linux.
pub const MOST_LINKS: usize = 40;

/// `path` without `.` and `..`, worked out from its text alone.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            Component::Prefix(_) | Component::RootDir | Component::Normal(_) => result.push(component),
        }
    }
    result
}

/// Where the system would end up for the absolute `path`: symlinks followed, also when its end does not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let found =
            path.ancestors().find_map(|known| Some((known.canonicalize().ok()?, path.strip_prefix(known).ok()?)));
        let Some((real, rest)) = found else { break };
        let mut missing = rest.components();
        // A link to a file that does not exist yet is still followed by a write.
        match missing.next().and_then(|first| real.join(first).read_link().ok()) {
            Some(target) => path = real.join(target).components().chain(missing).collect(),
            None => return normalized(&real.join(rest)),
        }
    }
    normalized(&path)
}

/// `path` with the links among its folders followed, but not one at its end.
pub fn entry(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) => resolved(folder).join(name),
        None => resolved(path),
    }
}

/// The path that a command in `folder` means by `word`. One that starts with an unknown stretch may be anywhere.
pub fn joined(folder: &Path, word: &str) -> PathBuf {
    if word.starts_with(Word::is_gap) { Path::new("/").join(word) } else { folder.join(word) }
}

/// `path` as a shell word. One that is not UTF-8 is unknown, since a blurred copy would name another place.
pub fn word(path: &Path) -> Word {
    path.to_str().map_or_else(|| Word::unknown(&path.to_string_lossy()), Word::from)
}

/// Whether part of `path` cannot be known.
pub fn has_gap(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.contains(Word::is_gap))
}

/// `path` for a person to read, with the home folder as `~`.
pub fn abbreviated(path: &Path, home: Option<&Path>) -> String {
    let shown = match home.and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) if rest.as_os_str().is_empty() => "~".to_owned(),
        Some(rest) => format!("~/{}", rest.display()),
        None => path.display().to_string(),
    };
    printable(&shown)
}

/// The root of the work tree that holds `folder`, going by its `.git` alone. No repository is opened.
pub fn repository_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").symlink_metadata().is_ok())
}
