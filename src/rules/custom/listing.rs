//! What a recursive step reaches, listed once for all rules.

use std::path::{Path, PathBuf};

use crate::policy::custom::{PathPattern, PathSet};
use crate::trace::{Access, Change, FileAction};
use crate::walk;

#[derive(Default)]
pub struct Listing {
    paths: Vec<PathBuf>,
    /// The folder's own path, then each name below it, in lower case.
    names: Vec<u8>,
}

impl Listing {
    /// What will be touched below `folder`, which is where `file` really is.
    pub fn of(file: &FileAction, folder: &Path) -> Self {
        let paths: Vec<PathBuf> = if let Access::Write(Change::CopyOf(source)) = &file.access {
            walk::below(source).filter_map(|path| Some(folder.join(path.strip_prefix(source).ok()?))).collect()
        } else {
            walk::below(folder).collect()
        };
        let mut names = folder.as_os_str().as_encoded_bytes().to_vec();
        for name in paths.iter().filter_map(|path| path.file_name()) {
            names.push(b'/');
            names.extend(name.as_encoded_bytes());
        }
        names.make_ascii_lowercase();
        Self { paths, names }
    }

    /// The paths, unless the names alone show that none is in `set`. That spares most rules a pass over them.
    pub fn candidates(&self, set: &PathSet) -> &[PathBuf] {
        let is_named = |piece: &str| memchr::memmem::find(&self.names, piece.to_ascii_lowercase().as_bytes()).is_some();
        let could_match = |pattern: &PathPattern| pattern.fixed_pieces().all(is_named);
        if set.any.is_empty() || set.any.iter().any(could_match) { &self.paths } else { &[] }
    }
}
