//! Finds the instruction files that Claude Code reads.
//!
//! This runs before every tool call, so a folder with no such file costs four failed `stat`s and nothing else.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{imports, tag};
use crate::environment::{CLAUDE_FOLDER, Environment};
use crate::limits::{Exceeded, Limit};
use crate::policy::custom::Base;
use crate::text::{self, ReadError};
use crate::{paths, platform};

const NAMES: [&str; 3] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"];

/// The rules cannot all be known.
#[derive(Debug, thiserror::Error)]
pub enum FindError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{} is {cause}", path.display())]
    TooMany { path: PathBuf, cause: Exceeded },
}

/// An instruction file.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    pub base: Base,
    pub text: String,
}

/// Something that stands where instructions would, and is not read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unread {
    pub path: PathBuf,
    pub reason: String,
}

/// Which files to keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Tagged,
    All,
}

/// Gathers instruction files, each once.
#[derive(Debug)]
pub struct Finder<'a> {
    home: Option<&'a Path>,
    keep: Keep,
    /// The folders that have been looked in, and the files that have been read.
    seen: BTreeSet<PathBuf>,
    count: usize,
    pub sources: Vec<Source>,
    pub unread: Vec<Unread>,
}

/// Whether Claude Code reads a file at `path` as instructions without its being imported.
pub fn is_instruction_file(path: &Path) -> bool {
    let is_rule = || {
        path.extension().is_some_and(|extension| extension == "md")
            && path.ancestors().any(|folder| folder.ends_with(".claude/rules"))
    };
    NAMES.iter().any(|name| path.ends_with(name)) || is_rule()
}

impl<'a> Finder<'a> {
    pub fn new(home: Option<&'a Path>, keep: Keep) -> Self {
        Self { home, keep, seen: BTreeSet::new(), count: 0, sources: Vec::new(), unread: Vec::new() }
    }

    /// The machine's files and the user's.
    pub fn add_personal(&mut self, env: &Environment) -> Result<(), FindError> {
        let folders = [PathBuf::from(platform::MANAGED_SETTINGS_DIR)].into_iter().chain(env.claude_dir());
        folders.into_iter().try_for_each(|folder| self.add_claude_folder(&folder, &Base::Anywhere))
    }

    /// The files of `folder`, whose symlinks have been followed, and of every folder above it.
    pub fn add_upwards(&mut self, folder: &Path) -> Result<(), FindError> {
        let new: Vec<&Path> = folder.ancestors().take_while(|folder| !self.seen.contains(*folder)).collect();
        new.into_iter().rev().try_for_each(|folder| self.add_folder(folder))
    }

    /// The files of `folder` itself.
    pub fn add_folder(&mut self, folder: &Path) -> Result<(), FindError> {
        if !self.seen.insert(folder.to_owned()) {
            return Ok(());
        }
        let base = Base::Folder(folder.to_owned());
        NAMES.iter().try_for_each(|name| self.add_file(&folder.join(name), &base))?;
        self.add_claude_folder(&folder.join(CLAUDE_FOLDER), &base)
    }

    fn add_claude_folder(&mut self, folder: &Path, base: &Base) -> Result<(), FindError> {
        if self.seen.contains(folder) || !folder.is_dir() {
            return Ok(());
        }
        self.add_file(&folder.join(NAMES[0]), base)?;
        let mut pending = vec![folder.join("rules")];
        while let Some(path) = pending.pop() {
            if !path.is_dir() {
                if path.extension().is_some_and(|extension| extension == "md") {
                    self.add_file(&path, base)?;
                }
            } else if let Some(real) = self.admit(&path, base) {
                let listed = fs::read_dir(&real)
                    .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
                let mut listed = listed.map_err(|cause| ReadError { path, cause })?;
                listed.sort_by(|a, b| b.cmp(a));
                pending.append(&mut listed);
            }
        }
        // The user's folder is also the `.claude` of the home folder.
        self.seen.extend((*base == Base::Anywhere).then(|| folder.to_owned()));
        Ok(())
    }

    /// The file at `path`, if there is one, and all that it imports.
    pub fn add_file(&mut self, path: &Path, base: &Base) -> Result<(), FindError> {
        let mut next = self.read(path, base)?;
        let mut pending: Vec<PathBuf> = Vec::new();
        loop {
            if let Some(source) = next {
                pending.extend(self.imports(&source).into_iter().rev());
                self.sources.extend((self.keep == Keep::All || tag::is_in(source.text.as_bytes())).then_some(source));
            }
            let Some(import) = pending.pop() else { return Ok(()) };
            next = self.read(&import, base)?;
        }
    }

    fn read(&mut self, path: &Path, base: &Base) -> Result<Option<Source>, FindError> {
        use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound, PermissionDenied};
        let reason = match fs::metadata(path) {
            Ok(found) if found.is_file() => None,
            // Claude Code finds no text in a FIFO or a loop of symlinks either, so there is no rule to miss.
            Ok(_) => Some("it is not a regular file".to_owned()),
            Err(error)
                if matches!(
                    error.kind(),
                    NotFound | NotADirectory | PermissionDenied | InvalidFilename | InvalidInput
                ) =>
            {
                return Ok(None);
            }
            Err(error) => Some(error.to_string()),
        };
        if let Some(reason) = reason {
            self.unread.push(Unread { path: path.to_owned(), reason });
            return Ok(None);
        }
        let bytes = text::read_bytes(path);
        if matches!(&bytes, Ok(Some(bytes)) if !self.could_matter(bytes)) {
            return Ok(None);
        }
        let Some(real) = self.admit(path, base) else { return Ok(None) };
        let Some(bytes) = bytes? else { return Ok(None) };
        self.count += 1;
        Limit::Imports.admit(self.count).map_err(|cause| FindError::TooMany { path: real.clone(), cause })?;
        // As in Claude Code, a stray byte spoils only itself. In UTF-16, though, no rule would be found.
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if memchr::memchr(0, &bytes).is_some() && !tag::is_in(&bytes) && tag::is_in(text.replace('\0', "").as_bytes()) {
            return Err(ReadError::not_utf8(&real).into());
        }
        Ok(Some(Source { path: real, base: base.clone(), text }))
    }

    /// Without an `@` a file has neither a tag nor an import.
    fn could_matter(&self, bytes: &[u8]) -> bool {
        self.keep == Keep::All || memchr::memchr(b'@', bytes).is_some()
    }

    /// Where `path` really is, unless it has been seen or lies outside the repository that `base` is in.
    fn admit(&mut self, path: &Path, base: &Base) -> Option<PathBuf> {
        let real = paths::resolved(path);
        if let Base::Folder(folder) = base
            && !real.starts_with(folder)
            && paths::repository_root(folder).is_some_and(|root| !real.starts_with(root))
        {
            self.unread
                .push(Unread { path: paths::normalized(path), reason: "it leads outside the repository".to_owned() });
            return None;
        }
        self.seen.insert(real.clone()).then_some(real)
    }

    fn imports(&self, source: &Source) -> Vec<PathBuf> {
        let path_of = |word: &str| imports::import_path(word, &source.path, self.home);
        // Telling an import from an example takes the Markdown parser, which most files never need.
        let could_add = |word: &str| {
            let path = path_of(word);
            path.is_file() && !matches!(text::read_bytes(&path), Ok(Some(bytes)) if !self.could_matter(&bytes))
        };
        let words: BTreeSet<&str> = imports::candidates(&source.text).filter(|word| !imports::is_tag(word)).collect();
        if !words.into_iter().any(could_add) {
            return Vec::new();
        }
        imports::imports_in(&source.text).iter().map(|word| path_of(word)).filter(|path| path.is_file()).collect()
    }
}
