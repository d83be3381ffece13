//! The file actions of one command, as they are gathered.

use std::path::{Path, PathBuf};

use crate::trace::{Access, Change, FileAction};

/// Gathers actions on paths that are relative to one folder.
pub struct Touches<'a> {
    folder: &'a Path,
    actions: Vec<FileAction>,
}

impl<'a> Touches<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, actions: Vec::new() }
    }

    pub fn into_actions(self) -> Vec<FileAction> {
        self.actions
    }

    pub fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.join(path)
    }

    pub fn read(&mut self, path: impl AsRef<Path>, recursive: bool) {
        self.add(path.as_ref(), Access::Read, recursive);
    }

    pub fn write(&mut self, path: impl AsRef<Path>, change: Change, recursive: bool) {
        self.add(path.as_ref(), Access::Write(change), recursive);
    }

    pub fn delete(&mut self, path: impl AsRef<Path>, recursive: bool) {
        self.add(path.as_ref(), Access::Delete, recursive);
    }

    /// Making a folder that is already there changes nothing.
    pub fn make_folder(&mut self, path: &str) {
        if !self.absolute(path).is_dir() {
            self.write(path, Change::Metadata, false);
        }
    }

    fn add(&mut self, path: &Path, access: Access, recursive: bool) {
        let is_stream =
            matches!(path.to_str(), Some("" | "-" | "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr"));
        if !is_stream {
            self.actions.push(FileAction { path: self.absolute(path), access, recursive });
        }
    }
}
