//! Which repository a folder belongs to, at some point of a command line.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Config, GitError, Repository, World};
use crate::environment::Environment;
use crate::paths;

/// One work tree, which need not exist yet.
#[derive(Debug, Clone)]
pub struct Place {
    pub kind: PlaceKind,
    pub root: PathBuf,
    /// What identifies the repository across its work trees.
    pub(super) key: PathBuf,
    /// The repository on disk whose refs and config it has.
    pub disk: Option<Rc<Repository>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlaceKind {
    Existing,
    /// The command line adds it to an existing repository.
    AddedWorktree,
    /// The command line makes it with `git init`.
    Initialised,
    /// The command line clones it.
    Cloned,
    /// The folder cannot be known.
    Unknown,
    /// The folder is in no repository.
    Outside,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.root) == (other.kind, &other.root)
    }
}

impl Place {
    pub fn existing(repository: Rc<Repository>) -> Self {
        Self {
            kind: PlaceKind::Existing,
            root: repository.root().to_owned(),
            key: repository.common_dir().to_owned(),
            disk: Some(repository),
        }
    }

    /// A place with no repository on disk.
    pub fn without_disk(kind: PlaceKind, root: PathBuf) -> Self {
        Self { kind, key: root.clone(), root, disk: None }
    }

    /// The repository on disk, if this very work tree exists.
    pub fn tree_on_disk(&self) -> Option<&Repository> {
        self.disk.as_deref().filter(|_| self.kind == PlaceKind::Existing)
    }
}

/// The repositories that one call has looked at, each opened once.
#[derive(Debug)]
pub struct Repositories {
    pub env: Environment,
    by_folder: RefCell<BTreeMap<PathBuf, Option<Rc<Repository>>>>,
    outer_config: OnceCell<Config>,
}

impl Repositories {
    pub fn new(env: &Environment) -> Self {
        Self { env: env.clone(), by_folder: RefCell::default(), outer_config: OnceCell::new() }
    }

    /// The repository that git would use in the absolute `folder`.
    pub fn around(&self, folder: &Path) -> Result<Option<Rc<Repository>>, GitError> {
        if let Some(known) = self.by_folder.borrow().get(folder) {
            return Ok(known.clone());
        }
        let found = Repository::discover(folder, &self.env)?.map(|found| self.shared(found));
        self.by_folder.borrow_mut().insert(folder.to_owned(), found.clone());
        Ok(found)
    }

    /// The repository around a partly unknown `folder` such as `packages/$name`, if no other can be meant.
    pub(super) fn surely_around(&self, folder: &Path, world: &World) -> Result<Option<Rc<Repository>>, GitError> {
        let folder = paths::normalized(folder);
        let known = paths::resolved(folder.ancestors().find(|above| !paths::has_gap(above)).unwrap_or(&folder));
        let Some(repository) = self.around(&known)?.filter(|found| found.root() != known) else { return Ok(None) };
        let Ok(mut entries) = known.read_dir() else { return Ok(None) };
        let mut others = repository.submodules()?;
        others.extend(repository.work_trees()?.into_iter().map(|(root, _)| root));
        let has_other =
            others.iter().map(PathBuf::as_path).chain(world.made_folders()).any(|root| root.starts_with(&known))
                || entries.any(|entry| entry.is_ok_and(|entry| entry.path().join(".git").exists()));
        Ok((!has_other).then_some(repository))
    }

    /// The repository with this git folder.
    pub fn with_git_dir(&self, git_dir: &Path) -> Result<Option<Rc<Repository>>, GitError> {
        Ok(Repository::open(&paths::resolved(git_dir), &self.env)?.map(|found| self.shared(found)))
    }

    /// The system's and the user's git configuration.
    pub(super) fn outer_config(&self) -> Result<&Config, GitError> {
        super::repository::once(&self.outer_config, || Config::outside(&self.env))
    }

    fn shared(&self, found: Repository) -> Rc<Repository> {
        let known =
            self.by_folder.borrow().values().flatten().find(|known| known.git_dir() == found.git_dir()).cloned();
        known.unwrap_or_else(|| Rc::new(found))
    }
}
