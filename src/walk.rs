//! Listing all that lies below a folder.

use std::fs;
use std::path::{Path, PathBuf};

/// Folders that tools fill and empty, whose contents are nobody's own files.
const MACHINE_MADE: [&str; 8] =
    [".git", "node_modules", "target", ".venv", "venv", "__pycache__", ".pytest_cache", ".next"];

/// Whether `folder` holds only what tools have put there.
pub fn is_machine_made(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| MACHINE_MADE.iter().any(|known| name == *known))
}

/// Every file and folder below `root`. Symlinks and machine-made folders are listed but not entered.
pub fn below(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    // What we cannot list, a command of the same user cannot list either.
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let mut pending: Vec<_> = if is_machine_made(root) { Vec::new() } else { entries(root).collect() };
    std::iter::from_fn(move || {
        let entry = pending.pop()?;
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_machine_made(&path) {
            pending.extend(entries(&path));
        }
        Some(path)
    })
}
