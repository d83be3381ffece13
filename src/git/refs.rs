//! A repository's refs, in either of git's formats.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Display;
use std::path::Path;

use super::GitError;
use super::query::{query, unless_no};
use crate::environment::Environment;

/// What a ref points at.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// An object, in hex.
    Object(String),
    /// Another ref, by its full name.
    Symbolic(String),
}

#[derive(Debug)]
pub(super) enum Refs {
    Files(Box<Files>),
    /// A reftable, which only git can read, listed once.
    Listed(BTreeMap<String, Target>),
}

/// Loose and packed refs. Each question is put to the disk once.
#[derive(Debug)]
pub(super) struct Files {
    store: gix_ref::file::Store,
    found: RefCell<BTreeMap<String, Option<Target>>>,
    listed: RefCell<BTreeMap<(String, usize), Vec<String>>>,
}

impl Refs {
    pub fn files(git_dir: &Path, common_dir: &Path, object_format: Option<&str>) -> Self {
        let hash = if object_format == Some("sha256") { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 };
        let store = if git_dir == common_dir {
            gix_ref::file::Store::at(git_dir.to_owned(), hash)
        } else {
            gix_ref::file::Store::for_linked_worktree(git_dir.to_owned(), common_dir.to_owned(), hash)
        };
        Self::Files(Box::new(Files { store, found: RefCell::default(), listed: RefCell::default() }))
    }

    pub fn listed(git_dir: &Path, env: &Environment) -> Result<Self, GitError> {
        let listing =
            query(git_dir, env, &["--git-dir=.", "for-each-ref", "--format=%(refname) %(objectname) %(symref)"])?;
        let mut refs = BTreeMap::new();
        for line in String::from_utf8_lossy(&listing).lines() {
            let mut fields = line.split(' ').map(str::to_owned);
            if let (Some(name), Some(object), Some(symbolic)) = (fields.next(), fields.next(), fields.next()) {
                refs.insert(
                    name,
                    if symbolic.is_empty() { Target::Object(object) } else { Target::Symbolic(symbolic) },
                );
            }
        }
        if let Some(head) = unless_no(query(git_dir, env, &["--git-dir=.", "symbolic-ref", "--quiet", "HEAD"]))? {
            refs.insert("HEAD".to_owned(), Target::Symbolic(String::from_utf8_lossy(&head).trim_end().to_owned()));
        }
        Ok(Self::Listed(refs))
    }

    /// The ref with exactly this full name.
    pub fn find(&self, name: &str) -> Result<Option<Target>, GitError> {
        match self {
            Self::Listed(refs) => Ok(refs.get(name).cloned()),
            Self::Files(files) => remembered(&files.found, name.to_owned(), || files.find(name)),
        }
    }

    /// The full names of at most `most` refs below `prefix`, which ends with a slash.
    pub fn names(&self, prefix: &str, most: usize) -> Result<Vec<String>, GitError> {
        match self {
            Self::Listed(refs) => Ok(refs.keys().filter(|name| name.starts_with(prefix)).take(most).cloned().collect()),
            Self::Files(files) => remembered(&files.listed, (prefix.to_owned(), most), || files.names(prefix, most)),
        }
    }
}

impl Files {
    fn find(&self, name: &str) -> Result<Option<Target>, GitError> {
        let Ok(valid) = <&gix_ref::PartialNameRef>::try_from(name) else { return Ok(None) };
        let found = self.store.try_find(valid).map_err(|error| self.broken(name, &error))?;
        Ok(found.filter(|found| found.name.as_bstr() == name).map(|found| match found.target {
            gix_ref::Target::Object(id) => Target::Object(id.to_string()),
            gix_ref::Target::Symbolic(name) => Target::Symbolic(name.as_bstr().to_string()),
        }))
    }

    fn names(&self, prefix: &str, most: usize) -> Result<Vec<String>, GitError> {
        let Ok(valid) = prefix.try_into() else { return Ok(Vec::new()) };
        let platform = self.store.iter().map_err(|error| self.broken(prefix, &error))?;
        let found = platform.prefixed(valid).map_err(|error| self.broken(prefix, &error))?;
        // Git also passes over a ref that is broken.
        Ok(found.flatten().take(most).map(|found| found.name.as_bstr().to_string()).collect())
    }

    fn broken(&self, name: &str, error: &dyn Display) -> GitError {
        GitError::unreadable(&self.store.git_dir().join(name), error)
    }
}

fn remembered<K: Ord, V: Clone>(
    answers: &RefCell<BTreeMap<K, V>>,
    question: K,
    read: impl FnOnce() -> Result<V, GitError>,
) -> Result<V, GitError> {
    Ok(match answers.borrow_mut().entry(question) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(unknown) => unknown.insert(read()?).clone(),
    })
}
